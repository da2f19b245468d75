package render_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func text(t *testing.T, result *pengine.Result, opts render.Options) string {
	t.Helper()
	return written(t, func(w io.Writer) error { return render.Text(w, result, opts) })
}

// formats returns each way of writing a result, by the name of its golden file.
func formats(result *pengine.Result) map[string]func(io.Writer) error {
	all := render.Options{
		Attributes: true, FailCounts: true, Scores: true, Utilization: true, Clock: "Setting effective cluster time: 2020-001",
		Arguments: []render.Argument{{Text: "1"}, {}, {}, {Text: "junk", Rejected: true}},
	}
	command := render.XMLOptions{Options: all, Command: []string{"sim", "it's here"}, ExitStatus: 1, Errors: []string{"a & b"}}
	return map[string]func(io.Writer) error{
		"report.txt":     func(w io.Writer) error { return render.Text(w, result, all) },
		"report.xml":     func(w io.Writer) error { return render.XML(w, result, command) },
		"transition.xml": func(w io.Writer) error { return render.GraphXML(w, result.Transition) },
		"transition.dot": func(w io.Writer) error { return render.DOT(w, result.Transition, render.DOTOptions{}) },
	}
}

func TestGolden(t *testing.T) {
	for name, write := range formats(failover()) {
		got, path := written(t, write), filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsAreReported(t *testing.T) {
	for name, write := range formats(failover()) {
		if err := write(fullDisk{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const odd = "<x>\"&\x1b[2J\u009b\xff"
	result := failover()
	result.Before.Nodes[0].Name = odd
	result.Log[0].Amounts = attrs("a b><", odd)
	result.Transition.Actions[0].Detail.Label = odd
	result.Transition.Actions[0].Detail.Attributes = attrs("a", odd)
	for name, write := range formats(result) {
		got := written(t, write)
		if strings.Contains(got, "\xff") || strings.ContainsAny(got, "\x1b\u009b") {
			t.Errorf("%s passes control characters on:\n%q", name, got)
		}
		if strings.HasSuffix(name, ".xml") {
			if err := xml.Unmarshal([]byte(got), new(struct{})); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestQuiet(t *testing.T) {
	result := failover()
	result.Events = nil
	for want, opts := range map[string]render.Options{
		"": {Quiet: true},
		"pcmk__group_assign: db allocation score on n1: -INFINITY\nkv:1 promotion score (inactive): 5\n\n":                       {Quiet: true, Scores: true},
		"Utilization Information:\n  * Original: n2 capacity: cpu=2\n  * pcmk__assign_resource: db utilization on n2: cpu=1\n\n": {Quiet: true, Utilization: true},
	} {
		if got := text(t, result, opts); got != want {
			t.Errorf("with %+v got %q, want %q", opts, got, want)
		}
	}
	if got := text(t, failover(), render.Options{Quiet: true}); got != "\n" {
		t.Errorf("after events got %q, want an empty line", got)
	}
}

func TestDOTNumbersActions(t *testing.T) {
	got := written(t, func(w io.Writer) error { return render.DOT(w, transition(), render.DOTOptions{IDs: true}) })
	if want := `"stonith 'reboot' n1 (1)" -> "db_stop_0 n1 (3)"`; !strings.Contains(got, want) {
		t.Errorf("no %s in\n%s", want, got)
	}
}

func TestGraphsNeedDetail(t *testing.T) {
	for _, bare := range []*pengine.Transition{nil, {Actions: []pengine.Action{{ID: 1}}}} {
		if render.DOT(io.Discard, bare, render.DOTOptions{}) == nil || render.GraphXML(io.Discard, bare) == nil {
			t.Errorf("no error for %+v", bare)
		}
	}
}

func TestJSON(t *testing.T) {
	result := failover()
	got := written(t, func(w io.Writer) error { return render.JSON(w, result) })
	if !strings.HasPrefix(got, "{\n  \"format_version\": 1,\n") || strings.Contains(got, "null") {
		t.Errorf("want a version first, and no null:\n%s", got)
	}
	var decoded pengine.Result
	if err := json.Unmarshal([]byte(got), &decoded); err != nil {
		t.Fatal(err)
	}
	result.Events = nil
	all := render.Options{Attributes: true, FailCounts: true, Scores: true, Utilization: true}
	if diff := cmp.Diff(text(t, result, all), text(t, &decoded, all)); diff != "" {
		t.Errorf("JSON loses part of the report (-want +got):\n%s", diff)
	}
}

func BenchmarkText(b *testing.B) {
	result := &pengine.Result{Before: &pengine.Snapshot{}, Transition: &pengine.Transition{}}
	for i := range 1000 {
		id := "vm" + strconv.Itoa(i)
		result.Before.Resources = append(result.Before.Resources, primitive(id, "n1"))
		result.Changes = append(result.Changes, pengine.Change{Verb: pengine.Move, Resource: id, From: "n1", To: "n2"})
		for n := range 32 {
			result.Log = append(result.Log, pengine.LogEntry{
				Kind: pengine.AllocationScore, Resource: id, Node: "n" + strconv.Itoa(n), Score: model.Score(n),
			})
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		if err := render.Text(io.Discard, result, render.Options{Scores: true}); err != nil {
			b.Fatal(err)
		}
	}
}
