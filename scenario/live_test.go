package scenario

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheSamplesUseEveryWord(t *testing.T) {
	more, err := os.ReadFile("testdata/live/everything.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range slices.Concat(topKeys, EventKeys(), ExpectationKeys()) {
		if !strings.Contains(sampleText(t)+string(more), word+":") {
			t.Errorf("%s is in no sample", word)
		}
	}
}

func TestTheLiveSamplePassesFromAnFS(t *testing.T) {
	if result := Run(t.Context(), "live/everything.yaml", Options{FS: os.DirFS("testdata")}); result.Status != Passed {
		t.Error(result.Problems())
	}
}

func TestWhatIsNoPass(t *testing.T) {
	const (
		pair     = "node a\nnode b\nprimitive x Dummy op monitor interval=10s\nlocation l x 1: a\n"
		fenced   = pair + "primitive f stonith:fence_xvm\n"
		unfenced = pair + "property stonith-enabled=false\n"
	)
	// Each case has what is found instead, or nothing if it passes.
	for _, test := range []struct{ cluster, events, expect, found string }{
		{fenced, "split: [a, b]", "fenced: [a, b]", "left to chance"},
		{unfenced, "split: [a, b]", "running: x", "running twice"},
		{unfenced, "split: [a, b]", "undisturbed: x", "running twice"},
		{unfenced, "split: [a, b]", "runs-on: {x: a}", "x is on a, b"},
		{unfenced, "split: [a, b]", "runs-on: {x: [a, b]}", ""},
		{fenced, "fence-fails: a, node-fail: a", "runs-on: {x: []}", ""},
		{fenced, "fence-fails: a, node-fail: a", "stopped: x", "in doubt"},
		{fenced, "node-fail: b", "runs-on: {x: []}", "x is on a"},
		{unfenced, "cannot-stop: x, resource-fail: x", "runs-on: {x: []}", "in doubt"},
		{fenced, "node-fail: a", "back-within: {x: 14s}", "x is down for 15 s"},
		{fenced, "disable: x", "back-within: {x: 1h}", "x is stopped"},
		{fenced, "node-fail: a", `running: "y*"`, `s.yaml:3: unknown name: "y*" matches no resource`},
	} {
		result := Run(t.Context(), "s.yaml", Options{FS: fstest.MapFS{
			"c.crm":  {Data: []byte(test.cluster)},
			"s.yaml": {Data: []byte("cluster: c.crm\nsteps:\n- {events: {" + test.events + "}, expect: {" + test.expect + "}}")},
		}})
		if (result.Status == Passed) != (test.found == "") || !strings.Contains(result.Problems(), test.found) {
			t.Errorf("after %s, %s: want %q, got %s", test.events, test.expect, test.found, result.Problems())
		}
	}
}
