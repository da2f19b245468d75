package rollout_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/pacesim/pacesim/rollout"
)

// project is a playbook, site.yml, followed by other files as in a txtar archive. Unless
// there is a file called hosts, the inventory is a, b and c, of which a and b are "front".
type project string

const threeHosts = "[front]\na\nb\n[back]\nc\n"

// play starts one on all hosts, which gathers no facts.
const play = "- hosts: all\n  gather_facts: no\n"

func (p project) files() fstest.MapFS {
	archive := txtar.Parse([]byte(p))
	tree := fstest.MapFS{"site.yml": {Data: archive.Comment}, "hosts": {Data: []byte(threeHosts)}}
	for _, file := range archive.Files {
		tree[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return tree
}

func (p project) predict(options rollout.Options, extraVars ...string) (*rollout.Result, error) {
	tree := p.files()
	book, err := rollout.ReadPlaybookFS(tree, "site.yml", extraVars...)
	if err != nil {
		return nil, err
	}
	sources := book.DefaultInventory()
	if sources == nil {
		sources = []string{"hosts"}
	}
	inv, err := rollout.ReadInventoryFS(tree, sources...)
	if err != nil {
		return nil, err
	}
	return rollout.Predict(book, inv, options)
}

// rule is a small project, and what must come of it. What is left empty is not checked,
// but for gaps and errors, of which there must then be none.
type rule struct {
	name    string
	project project
	options rollout.Options
	extra   []string
	// fail and unreachable are faults with semicolons between them.
	fail, unreachable string

	// batches is like "a b / c", ran has the tasks of a, b and c, as in "x,y | x | ", and
	// recap is the failed hosts, the unreachable ones and the exit status.
	batches, ran, recap string
	// says is part of the full text, and hides is none of it or of the JSON.
	says, hides string
	// gap is part of the reason or the remedy, and err of the error.
	gap, err string
	// unassuming is set if there may be no note.
	unassuming bool
}

func parseFaults(texts string) []rollout.Fault {
	var list []rollout.Fault
	for text := range strings.SplitSeq(texts, ";") {
		if fault, err := rollout.ParseFault(text); err == nil {
			list = append(list, fault)
		}
	}
	return list
}

func batchesOf(result *rollout.Result) string {
	var batches []string
	for _, batch := range result.Batches {
		batches = append(batches, strings.Join(batch, " "))
	}
	return cmp.Or(strings.Join(batches, " / "), "none")
}

func textOf(tb testing.TB, report rollout.Report) string {
	tb.Helper()
	var text strings.Builder
	if err := report.WriteText(&text); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

func checkRules(t *testing.T, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.name, r.check)
	}
}

func (r rule) check(t *testing.T) {
	r.options.Fail, r.options.Unreachable = parseFaults(r.fail), parseFaults(r.unreachable)
	result, err := r.project.predict(r.options, r.extra...)
	if err != nil || r.err != "" {
		if err == nil || r.err == "" || !strings.Contains(err.Error(), r.err) || r.hides != "" && strings.Contains(err.Error(), r.hides) {
			t.Fatalf("got the error %v, want %q", err, r.err)
		}
		return
	}
	var ran []string
	for _, host := range []string{"a", "b", "c"} {
		ran = append(ran, strings.Join(result.Ran[host], ","))
	}
	if strings.Count(r.ran, "|") == 0 { // One list stands for all three hosts.
		ran = slices.Compact(ran)
	}
	for _, c := range [][3]string{
		{"batches", batchesOf(result), r.batches},
		{"ran", strings.Join(ran, " | "), r.ran},
		{"recap", fmt.Sprint(result.Failed, result.Unreachable, result.Exit), r.recap},
	} {
		if c[2] != "" && c[1] != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], c[1], c[2])
		}
	}
	text := textOf(t, rollout.Report{Result: result, Full: true})
	if !strings.Contains(text, r.says) {
		t.Errorf("the text lacks %q", r.says)
	}
	if r.hides != "" && strings.Contains(text+fmt.Sprint(result.Ran, result.Notes), r.hides) {
		t.Errorf("the report shows %q", r.hides)
	}
	if gaps := fmt.Sprint(result.NotPredicted); (r.gap == "") != (result.NotPredicted == nil) || !strings.Contains(gaps, r.gap) {
		t.Errorf("got the gaps %s, want %q", gaps, r.gap)
	}
	if r.gap != "" && (strings.Contains(text, "would exit with") || strings.Contains(text, "goes on to the end")) {
		t.Error("the text gives a verdict")
	}
	if r.unassuming && result.Notes != nil {
		t.Errorf("got the notes %q", result.Notes)
	}
	if t.Failed() {
		t.Log(text)
	}
}
