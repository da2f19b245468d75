package cli

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/base/stopwatch"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// profile times the scheduling of each CIB in a folder, last name first.
func (s *simulation) profile(now time.Time) error {
	entries, err := os.ReadDir(s.profileDir)
	if err != nil {
		return &exitError{fileStatus(err), err}
	}
	var lines strings.Builder
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") || !strings.HasSuffix(name, ".xml") {
			continue
		}
		err := s.profileFile(&lines, filepath.Join(s.profileDir, name), now)
		if s.cmd.Context().Err() != nil {
			return s.cmd.Context().Err()
		}
		if err != nil {
			warnf(s.cmd, "skipping %s: %v", name, err)
		}
	}
	return s.print(func(w io.Writer) error {
		if s.format == xmlFormat {
			return s.writeXML(w, "  <timings>\n"+lines.String()+"  </timings>\n")
		}
		_, err := io.WriteString(w, "Timings:\n"+lines.String())
		return err
	})
}

// profileFile adds a file's lines to the report. Reading it is not timed.
func (s *simulation) profileFile(lines *strings.Builder, file string, now time.Time) error {
	cluster, _, err := readCIB(file, nil, []load.Option{load.As(load.XML)})
	if err != nil {
		return err
	}
	var watch stopwatch.Watch
	options := append(append(s.events.options(cluster, now), s.engineOptions()...), pengine.WithLastStage(pengine.Schedule), pengine.WithObserver(watch.Begin))
	var result *pengine.Result
	costs, err := watch.Measure(s.repeat, func() error {
		engine, err := pengine.New(cluster, options...)
		if err == nil {
			result, err = engine.Simulate(s.cmd.Context())
		}
		return err
	})
	if err != nil {
		return err
	}
	total := stopwatch.Total(costs)
	total.Phase = "all"
	s.printCosts(file, append(costs, total))
	seconds := total.Time.Seconds() * float64(s.repeat)

	if s.format == xmlFormat {
		fmt.Fprintf(lines, "    <timing file=%s duration=\"%.6f\"/>\n", quoteXML(file), seconds)
		return nil
	}
	if s.show.Scores || s.show.Utilization {
		// A quiet report with scores is the bare lines of whatever was logged.
		var log strings.Builder
		if err := render.Text(&log, result, render.Options{Quiet: true, Scores: true, Utilization: true}); err != nil {
			return err
		}
		for line := range strings.Lines(log.String()) {
			lines.WriteString("  * " + line)
		}
	}
	fmt.Fprintf(lines, "  * Testing %s ... %.2f secs\n", term.Safe(file), seconds)
	return nil
}

// printCosts writes Go's benchmark format, for benchstat. It goes to standard
// error because the normal output is crm_simulate's.
func (s *simulation) printCosts(file string, costs []stopwatch.Cost) {
	for _, c := range costs {
		name := strings.Join(strings.Fields(term.Safe("BenchmarkProfile/file="+filepath.Base(file)+"/phase="+c.Phase)), "_")
		fmt.Fprintf(s.cmd.ErrOrStderr(), "%-60s %6d %12d ns/op %12d B/op %9d allocs/op\n", name, s.repeat, c.Time.Nanoseconds(), c.Bytes, c.Allocs)
	}
}

// writeXML writes the XML document of a successful run that has no result to
// report, with body in its place.
func (s *simulation) writeXML(w io.Writer, body string) error {
	var frame strings.Builder
	if err := render.XML(&frame, nil, render.XMLOptions{Command: commandLine(s.cmd)}); err != nil {
		return err
	}
	root, status, _ := strings.Cut(frame.String(), "\n")
	_, err := io.WriteString(w, root+"\n"+body+status)
	return err
}

func quoteXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return `"` + escaped.String() + `"`
}
