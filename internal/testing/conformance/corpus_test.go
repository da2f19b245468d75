package conformance

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/testing/corpustest"
)

// clocks are the times at which Pacemaker's own suite runs these cases.
var clocks = map[string]string{
	"date-1": "2005-020",
	"date-2": "2005-020T12:30",
	"date-3": "2005-020T11:30",
	"origin": "2014-05-07 00:28:00",
}

// stale cases are in Pacemaker's repository, but its suite does not run them.
var stale = []string{"bundle-interleave-down", "bundle-order-partial"}

// corpusCase is one case of Pacemaker's regression corpus.
type corpusCase struct {
	root, name string
}

func (c corpusCase) file(kind string) string { return filepath.Join(c.root, kind, c.name+"."+kind) }

// args returns a command line that reads the case.
func (c corpusCase) args(flags ...string) []string {
	if clock, ok := clocks[c.name]; ok {
		flags = append(flags, "-t", clock)
	}
	return append(flags, "-x", c.file("xml"))
}

// corpus returns the cases in the folder that PACESIM_CORPUS names, or skips the test.
func corpus(t *testing.T) (cases []corpusCase) {
	t.Helper()
	inputs := corpustest.Inputs(t)
	for _, input := range inputs {
		if name := strings.TrimSuffix(filepath.Base(input), ".xml"); !slices.Contains(stale, name) {
			cases = append(cases, corpusCase{filepath.Dir(filepath.Dir(input)), name})
		}
	}
	return cases
}

func forCorpus(t *testing.T, test func(*testing.T, corpusCase)) {
	for _, c := range corpus(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func TestCorpus(t *testing.T) {
	forCorpus(t, func(t *testing.T, c corpusCase) {
		// A stored summary has standard error mixed in.
		noise := Lines(contents(t, c.file("stderr")))
		withoutNoise := func(text string) []string {
			return slices.DeleteFunc(Lines(text), func(line string) bool { return slices.Contains(noise, line) })
		}
		want, got := contents(t, c.file("summary")), run(t, Pacesim, c.args("-S")...)
		expect(t, "plan", Plan, want, got)
		expect(t, "summary", withoutNoise, want, got)

		dir := t.TempDir()
		dot, graph := filepath.Join(dir, "dot"), filepath.Join(dir, "graph")
		scores := run(t, Pacesim, c.args("-sSQ", "-D", dot, "-G", graph)...)
		expect(t, "scores", Sorted, contents(t, c.file("scores")), scores)
		expect(t, "dot", Set, contents(t, c.file("dot")), contents(t, dot))
		expect(t, "graph", Graph, contents(t, c.file("exp")), contents(t, graph))
	})
}

// TestCorpusOptions covers the outputs for which the corpus has no stored result.
func TestCorpusOptions(t *testing.T) {
	reference := referenceProgram(t)
	forCorpus(t, func(t *testing.T, c corpusCase) {
		dir := t.TempDir()
		report := func(diff string, err error) {
			t.Helper()
			if diff != "" || err != nil {
				t.Errorf("error %v, difference (-Pacemaker +pacesim):\n%s", err, diff)
			}
		}
		report(Compare(reference, dir, c.args("-SsUAca")...))
		report(Compare(reference, dir, c.args("-SsUAc", "--output-as=xml")...))
		report(CompareSaved(reference, dir, c.args("-S")...))
	})
}
