package render_test

import (
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/render"
	"github.com/pacesim/pacesim/whatif"
)

func TestWhatIfReportsKeepNamesAsText(t *testing.T) {
	const node = "n\x1b[2J1"
	started, err := whatif.Start(t.Context(), &model.Cluster{
		Options:     model.Set(model.Fencing(false), model.Pair("symmetric-cluster", "false")),
		Nodes:       []model.Node{{Name: node}, {Name: "n2"}},
		Resources:   []model.Resource{&model.Primitive{ID: "x", Agent: model.Systemd("x")}},
		Constraints: []model.Constraint{&model.Location{Resource: "x", Node: node, Score: 1}},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	settlement, err := whatif.Settle(t.Context(), started.Cluster, []model.Event{model.NodeStandby{Node: node}})
	if err != nil {
		t.Fatal(err)
	}
	sweep, err := whatif.Sweep(t.Context(), started.Cluster, whatif.SweepOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := render.Settlement(&text, settlement, render.SettlementOptions{Actions: true}); err != nil {
		t.Fatal(err)
	}
	if err := sweep.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`x lost (was on n\x1b[2J1)`, `If n\x1b[2J1 fails:`, "1 of 2 failures loses a service."} {
		if got := text.String(); strings.Contains(got, "\x1b") || !strings.Contains(got, want) {
			t.Errorf("want %q, and no control character, in\n%q", want, got)
		}
	}
}
