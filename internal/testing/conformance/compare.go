package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrNoAnswer means that the reference crashed, or refused its input.
var ErrNoAnswer = errors.New("the reference gives no answer")

// Compare runs a command line that schedules with the reference and with
// [Pacesim], and returns how their exit statuses, reports, drawings and graphs
// differ, or "". It writes files in dir.
func Compare(reference Program, dir string, args ...string) (diff string, err error) {
	want, err := observe(reference, dir, args)
	if err != nil {
		return "", err
	}
	if want.status != 0 && want.graph == "" || want.status < 0 {
		return "", ErrNoAnswer
	}
	got, err := observe(Pacesim, dir, args)
	if err != nil {
		return "", err
	}
	if want.status != got.status {
		diff = fmt.Sprintf("exit status:\n- %d\n+ %d\n", want.status, got.status)
	}
	for _, level := range []struct {
		name      string
		normal    func(string) []string
		want, got string
	}{
		{"report", Lines, want.report, got.report},
		{"dot", Set, want.dot, got.dot},
		{"graph", Graph, want.graph, got.graph},
	} {
		if lines := Diff(level.normal(Clockless(level.want)), level.normal(Clockless(level.got))); lines != "" {
			diff += level.name + ":\n" + lines
		}
	}
	return diff, nil
}

// CompareSaved has both programs save the CIB before and after the transition of
// a command line, and returns how the reference's answers for those files differ.
func CompareSaved(reference Program, dir string, args ...string) (diff string, err error) {
	stages := []string{"input", "output"}
	path := func(program int, stage string) string { return filepath.Join(dir, stage+strconv.Itoa(program)) }
	for i, program := range []Program{reference, Pacesim} {
		_, status, err := program(slices.Concat(args, []string{"-I", path(i, stages[0]), "-O", path(i, stages[1])})...)
		if err != nil || status < 0 {
			return "", cmp.Or(err, ErrNoAnswer)
		}
	}
	for _, stage := range stages {
		want, status, err := reference("-RsAc", "-x", path(0, stage))
		got, _, alsoErr := reference("-RsAc", "-x", path(1, stage))
		switch theirs, ours := take(path(0, stage)), take(path(1, stage)); {
		case err != nil || alsoErr != nil:
			return "", cmp.Or(err, alsoErr)
		case strings.Count(theirs, `"internal_rsc"`) > strings.Count(ours, `"internal_rsc"`):
			// The reference writes the connections of guest nodes into its saved input,
			// and so finds two of each when it reads that.
			continue
		case status != 0:
			return "", ErrNoAnswer
		}
		if lines := Diff(Lines(Clockless(want)), Lines(Clockless(got))); lines != "" {
			diff += "saved " + stage + ":\n" + lines
		}
	}
	return diff, nil
}

// outputs is all that one run shows.
type outputs struct {
	status             int
	report, dot, graph string
}

func observe(program Program, dir string, args []string) (o outputs, err error) {
	dot, graph := filepath.Join(dir, "dot"), filepath.Join(dir, "graph")
	o.report, o.status, err = program(slices.Concat(args, []string{"-D", dot, "-G", graph})...)
	o.dot, o.graph = take(dot), take(graph)
	return o, err
}

// take reads and removes a file. One that was not written counts as empty.
func take(path string) string {
	text, _ := os.ReadFile(path)
	_ = os.Remove(path)
	return string(text)
}

var timestamp = regexp.MustCompile(`\b\d{10}\b|\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`)

// Clockless hides the times that follow from the real clock: those within a day
// of it, written as seconds or as a date.
func Clockless(text string) string {
	return timestamp.ReplaceAllStringFunc(text, func(stamp string) string {
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		when := time.Unix(seconds, 0)
		for _, layout := range []string{time.ANSIC, time.DateTime} {
			if date, err := time.Parse(layout, stamp); err == nil {
				when = date
			}
		}
		if time.Since(when).Abs() < 24*time.Hour {
			return "NOW"
		}
		return stamp
	})
}
