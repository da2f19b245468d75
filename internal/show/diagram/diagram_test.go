package diagram_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/show/diagram"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/pengine"
)

// draw makes the diagram of the primitives a to h, under some constraints.
func draw(t *testing.T, constraints string) *diagram.Diagram {
	t.Helper()
	text := "node n1\n"
	for _, id := range "abcdefgh" {
		text += fmt.Sprintf("primitive %c Dummy\n", id)
	}
	cluster, _, err := load.Reader(strings.NewReader(text+constraints), "test")
	if err != nil {
		t.Fatal(err)
	}
	engine, err := pengine.New(cluster, pengine.WithTrace())
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return diagram.New(result.Trace)
}

func TestSentences(t *testing.T) {
	for constraint, want := range map[string]string{
		"colocation x inf: a b":                           "a must run with b",
		"colocation x -inf: a b":                          "a must run apart from b",
		"colocation x -5: a b node-attribute=rack":        "a prefers to run on a different rack from b (-5)",
		"order x Optional: a:stop b:start":                "b starts after a stops (optional)",
		"order x Serialize: a b":                          "b takes turns with a",
		"clone m a\norder x Mandatory: m:promote b:start": "b starts after m is promoted",
		"primitive in Dummy meta container=a":             "in must run with a",
	} {
		if d := draw(t, constraint); len(d.Arrows) != 1 || d.Arrows[0].Terms[0].Sentence != want {
			t.Errorf("%s: got %+v, want %q", constraint, d.Arrows, want)
		}
	}
}

func TestStacked(t *testing.T) {
	for _, test := range []struct{ name, constraints, want string }{
		{"a chain", "order o Mandatory: a b c d e f g\ncolocation x -5: h c", "abcdefg h"},
		{"too short", "order o Mandatory: a b c d e", "a b c d e f g h"},
		{"a fork ends it", "order o Mandatory: a b c d e f g\norder p Mandatory: f h", "abcdef g h"},
		{"another kind of link ends it", "order o Mandatory: a b c d e f\ncolocation x inf: g f", "abcdef g h"},
		{"a loop", "order o Mandatory: a b c d e f g\norder p Mandatory: g a", "a b c d e f g h"},
	} {
		whole := draw(t, test.constraints)
		stacked := whole.Stacked()
		var boxes []string
		for _, box := range stacked.Boxes {
			boxes = append(boxes, box.ID+strings.Join(box.Members, ""))
		}
		if got := strings.Join(boxes, " "); got != test.want {
			t.Errorf("%s: got boxes %q, want %q", test.name, got, test.want)
		}
		if diff := cmp.Diff(pairs(whole), pairs(stacked)); diff != "" {
			t.Errorf("%s: stacking changed who depends on whom:\n%s", test.name, diff)
		}
	}
}

func pairs(d *diagram.Diagram) map[string]bool {
	all := map[string]bool{}
	for _, a := range d.Arrows {
		for _, term := range a.Terms {
			all[d.Boxes[a.From].ID+term.FromMember+d.Boxes[a.To].ID+term.ToMember] = true
		}
	}
	return all
}
