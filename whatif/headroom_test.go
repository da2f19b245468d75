package whatif_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/whatif"
)

func headroomOf(t *testing.T, live *whatif.Live, options whatif.HeadroomOptions) *whatif.Headroom {
	t.Helper()
	h, err := live.Headroom(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// fitByHand writes one more guest into the configuration until that goes wrong.
func fitByHand(t *testing.T, d *draft, live *whatif.Live, guest string, survive int) int {
	t.Helper()
	config := d.String()
	for count := 0; ; count++ {
		proposed, err := crmsh.Parse("more.crm", config)
		if err != nil {
			t.Fatal(err)
		}
		proposed.Corosync = d.corosync
		difference, err := live.Diff(t.Context(), proposed, whatif.DiffOptions{})
		if err != nil {
			t.Fatal(err)
		}
		evicts := slices.ContainsFunc(difference.With.Effects, func(e whatif.Effect) bool { return e.IsLoss() || e.Kind == whatif.Reduced })
		if evicts || len(difference.Unstarted) > 0 || !difference.Settled {
			return max(count-1, 0)
		}
		if result, err := difference.With.Next.Sweep(t.Context(), whatif.SweepOptions{Nodes: survive}); err == nil && !result.Survives() {
			return max(count-1, 0)
		}
		config += strings.ReplaceAll(guest, "vm", fmt.Sprint("vm-copy", count+1))
	}
}

func TestHeadroomEqualsBruteForce(t *testing.T) {
	var roomy int
	for seed := range seeds(16) {
		d := newDraft(seed, 3+seed%3, true)
		for range d.IntN(3) {
			d.add(d.demand())
		}
		before := d.Len()
		d.say("primitive vm Dummy op monitor interval=10s %s", d.demand())
		d.ban("vm", 10)
		if len(d.resources) > 0 && d.chance(40) {
			d.say("colocation vm-with %s: vm %s", d.one("inf", "-inf", "100"), d.one(d.resources...))
		}
		live, survive := openedWith(t, d.String(), d.corosync), 1+seed%3/2
		h, want := headroomOf(t, live, whatif.HeadroomOptions{Like: "vm", Survive: survive}), fitByHand(t, d, live, d.String()[before:], survive)
		if h.Fit != want || !h.Proven || len(h.Limit.Losses) == 0 && h.Limit.Unrest == nil {
			t.Errorf("seed %d: %d fit, but got %v, %+v\n%s", seed, want, h.Verdict(), h.Limit, d)
		}
		roomy += min(want, 1)
	}
	if roomy < seeds(16)/4 {
		t.Errorf("only %d clusters had any room", roomy)
	}
}

const (
	guest = "primitive vm Dummy utilization memory=8 cpu=1\n"
	hosts = `node n1 utilization memory=20 cpu=8
node n2 utilization memory=20 cpu=8
node n3 utilization memory=20 cpu=8
node n4 utilization memory=20 cpu=8
primitive fence stonith:fence_xvm
property placement-strategy=balanced
rsc_defaults resource-stickiness=100
`
)

func TestHeadroomKeepsConstraints(t *testing.T) {
	const (
		store = "primitive disk Dummy\nclone disks disk\nlocation few disks rule -inf: #uname eq n3 or #uname eq n4\n"
		other = "primitive other Dummy\n"
	)
	for name, test := range map[string]struct {
		config string
		want   int
	}{
		"none":               {guest, 5},
		"ban":                {guest + "location l vm -inf: n4", 3},
		"ban by tag":         {guest + "tag guests vm\nlocation l guests -inf: n4", 3},
		"ban by pattern":     {guest + "location l /^vm$/ -inf: n4", 3},
		"ban in a set":       {guest + other + "location l { vm other } -inf: n4", 3},
		"ban of a template":  {"rsc_template big Dummy utilization memory=8\nprimitive vm @big\nlocation l big -inf: n4", 3},
		"colocation":         {guest + store + "colocation c inf: vm disks", 1},
		"colocation of sets": {guest + store + other + "colocation c inf: [ vm other ] disks", 1},
		"dependent":          {guest + other + "colocation c inf: other vm", 5},
		"rival":              {guest + other + "colocation c -inf: other vm", 3},
		"rivals in a set":    {guest + other + "primitive third Dummy\ncolocation c -inf: other vm third", 0},
		"group":              {guest + "primitive log Dummy utilization memory=4\ngroup g log vm", 2},
		"stopped":            {"primitive vm Dummy utilization memory=8 meta target-role=Stopped", 6},
		"eviction":           {"primitive vm Dummy utilization memory=8 meta priority=9\nprimitive low Dummy utilization memory=20", 1},
	} {
		t.Run(name, func(t *testing.T) {
			if h := headroomOf(t, opened(t, hosts+test.config), whatif.HeadroomOptions{Like: "vm", Survive: 1}); h.Fit != test.want {
				t.Errorf("got %v, want %d; the limit is %+v", h.Verdict(), test.want, h.Limit)
			}
		})
	}
}

func TestHeadroomNamesTheLimit(t *testing.T) {
	live := opened(t, hosts+guest)
	h := headroomOf(t, live, whatif.HeadroomOptions{Like: "vm", Size: map[string]int{"memory": 1, "cpu": 3}, Survive: 1, Add: 7})
	got := fmt.Sprint(h.Fit, h.Holds(), h.Limit.FailedNodes, h.Limit.Dimension, h.Limit.Free, h.Limit.Command)
	if want := fmt.Sprint(6, false, []string{"n1"}, "cpu", 2, "pacesim capacity FILE --like vm --survive 1 --size cpu=3,memory=1 --add 7"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	several := headroomOf(t, live, whatif.HeadroomOptions{Like: "vm", Size: map[string]int{"memory": 1, "cpu": 3}, Survive: 1, Add: 7, Workers: 5})
	if diff := cmp.Diff(h.Limit, several.Limit); diff != "" {
		t.Error(diff)
	}
	if h := headroomOf(t, live, whatif.HeadroomOptions{Like: "vm"}); h.Fit != 7 || h.Limit.Failure != "" {
		t.Errorf("without failures, got %v", h.Verdict())
	}

	live = opened(t, hosts+guest+pinned)
	if h := headroomOf(t, live, whatif.HeadroomOptions{Like: "vm", Survive: 1}); h.Fit != 0 || h.Limit.Copies != 0 || h.Limit.Losses[0].Resource != "tape" {
		t.Errorf("got %v, %+v", h.Verdict(), h.Limit)
	}
	if h := headroomOf(t, live, whatif.HeadroomOptions{Like: "vm", Survive: 1, Require: []string{"vm"}}); h.Fit != 5 {
		t.Errorf("requiring only vm, got %v", h.Verdict())
	}
}

func TestHeadroomRefuses(t *testing.T) {
	for want, test := range map[string]struct {
		config  string
		options whatif.HeadroomOptions
	}{
		`did you mean "vm"`:     {hosts + guest, whatif.HeadroomOptions{Like: "vn"}},
		`did you mean "memory"`: {hosts + guest, whatif.HeadroomOptions{Like: "vm", Size: map[string]int{"memroy": 1}}},
		"a demand is from 0":    {hosts + guest, whatif.HeadroomOptions{Like: "vm", Size: map[string]int{"memory": -1}}},
		"demands no capacity":   {hosts + guest, whatif.HeadroomOptions{Like: "fence"}},
		"ignores capacity":      {hosts + guest + "property placement-strategy=default", whatif.HeadroomOptions{Like: "vm"}},
		"cannot be negative":    {hosts + guest, whatif.HeadroomOptions{Like: "vm", Survive: -1}},
	} {
		if _, err := opened(t, test.config).Headroom(t.Context(), test.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestHeadroomHeedsCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	h, err := opened(t, hosts+guest).Headroom(ctx, whatif.HeadroomOptions{Like: "vm", Survive: 1, Add: 1, Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) || !h.Interrupted || h.Holds() {
		t.Errorf("got %+v, %v", h, err)
	}
}
