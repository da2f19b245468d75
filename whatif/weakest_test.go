package whatif_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

func weakestOf(t *testing.T, live *whatif.Live, options whatif.WeakestOptions) *whatif.Weaknesses {
	t.Helper()
	w, err := live.Weakest(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestWeakestEqualsBruteForce(t *testing.T) {
	var services, argued int
	for seed := range seeds(24) {
		utilization := seed%4 == 3
		d := newDraft(seed, 4+seed%3, utilization)
		for range 2 + d.IntN(4) {
			if utilization {
				d.add(d.demand())
			} else {
				d.add("")
			}
		}
		live := openedWith(t, d.String(), d.corosync)
		all, err := live.Sweep(t.Context(), whatif.SweepOptions{Nodes: len(d.nodes)})
		if err != nil {
			continue // nothing runs
		}
		fewest, losers := map[string]int{}, map[string][]string{}
		for _, scenario := range all.Scenarios {
			losers[fmt.Sprint(slices.Sorted(slices.Values(scenario.FailedNodes)))] = scenario.Unmet
			for _, id := range scenario.Unmet {
				if fewest[id] == 0 || len(scenario.FailedNodes) < fewest[id] {
					fewest[id] = len(scenario.FailedNodes)
				}
			}
		}

		// With a single try, all proof beyond single failures is by argument.
		for _, tries := range []int{1, 0} {
			w := weakestOf(t, live, whatif.WeakestOptions{Tries: tries})
			if len(w.Weakest) != len(fewest) {
				t.Errorf("seed %d: got %d services, want %d\n%s", seed, len(w.Weakest), len(fewest), d)
			}
			for _, got := range w.Weakest {
				size, want := len(got.FailedNodes), fewest[got.Resource]
				isTrue := slices.Contains(losers[fmt.Sprint(got.FailedNodes)], got.Resource) && got.AtLeast <= want
				if !isTrue || got.Proven && size != want || tries == 0 && !got.Proven {
					t.Errorf("seed %d, %d tries: %s takes %d, but got %v, at least %d, proven %t\n%s",
						seed, tries, got.Resource, want, got.FailedNodes, got.AtLeast, got.Proven, d)
				}
				if tries == 1 && want > 2 {
					services++
					if got.Proven {
						argued++
					}
				}
			}
		}
	}
	if argued == 0 {
		t.Errorf("none of %d services was proven by argument", services)
	}
}

func nodes(count int, rest string) string {
	var config strings.Builder
	for i := range count {
		fmt.Fprintf(&config, "node n%d %s\n", i+1, rest)
	}
	return config.String()
}

// only confines a resource to some nodes.
func only(id, nodes string) string {
	return fmt.Sprintf("location %[1]s-only %[1]s rule -inf: #uname ne %s\n", id, strings.Join(strings.Fields(nodes), " and #uname ne "))
}

// These are too large for every set to be tried.
func TestWeakestOfManyNodes(t *testing.T) {
	const (
		fence = "primitive fence stonith:fence_xvm\n"
		x     = "primitive x Dummy\n"
		y     = "primitive y Dummy\n"
	)
	many := nodes(21, "")
	for name, test := range map[string]struct{ config, want string }{
		"quorum":     {many + fence + x, "11 proven quorum"},
		"confined":   {many + fence + x + only("x", "n4 n9 n15 n20"), "[n4 n9 n15 n20] proven"},
		"colocated":  {many + fence + x + y + only("y", "n2 n4 n9 n15 n20") + "location no x -inf: n2\ncolocation c inf: x y", "[n4 n9 n15 n20] proven"},
		"ordered":    {many + fence + x + y + only("y", "n4 n9 n15 n20") + "order o Mandatory: y x", "[n4 n9 n15 n20] proven"},
		"fencers":    {many + fence + only("fence", "n5 n6 n7") + x + "location home x 10: n20", "[n5 n6 n7 n20]"},
		"rivals":     {many + fence + x + y + only("x", "n2 n4 n9 n15 n20") + only("y", "n2 n4 n9 n15 n20") + "colocation c -inf: x y", "4"},
		"no quorum":  {many + fence + x + "property no-quorum-policy=ignore", "21 proven"},
		"frozen":     {many + fence + x + "location home x 10: n20\nproperty no-quorum-policy=freeze", "11 proven quorum"},
		"connection": {many + fence + x + "primitive far ocf:pacemaker:remote\nprimitive near ocf:pacemaker:remote\n" + only("x", "far near"), "[far near] proven"},
		"promotable": {
			many + fence + x + "primitive db ocf:pacemaker:Stateful\nclone dbs db meta promotable=true\ncolocation c inf: x dbs:Promoted\n" +
				"location leaders dbs rule $role=Promoted -inf: #uname ne n4 and #uname ne n9 and #uname ne n15 and #uname ne n20",
			"[n4 n9 n15 n20]",
		},
		"capacity": {
			nodes(17, "utilization memory=4") + "node b1 utilization memory=8\nnode b2 utilization memory=8\nnode b3 utilization memory=9\nnode b4 utilization memory=8\n" +
				fence + "primitive x Dummy utilization memory=8\nproperty placement-strategy=balanced",
			"[b1 b2 b3 b4] proven",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := weakestOf(t, opened(t, test.config), whatif.WeakestOptions{Require: []string{"x"}, Tries: 100})
			x := w.Weakest[0]
			got := fmt.Sprint(x.FailedNodes)
			if test.want[0] != '[' {
				got = fmt.Sprint(len(x.FailedNodes))
			}
			if x.Proven {
				got += " proven"
			}
			if x.OnlyQuorum {
				got += " quorum"
			}
			if got != test.want || x.Reason == "" {
				t.Errorf("got %s because %q, want %s", got, x.Reason, test.want)
			}
		})
	}
}

func TestWeakestAtLeast(t *testing.T) {
	// The reluctance keeps it from being proven by argument.
	const rest = "primitive fence stonith:fence_xvm\nprimitive x Dummy\nlocation rather-not x -5: n1\n"
	live := opened(t, nodes(7, "")+rest)
	for wanted, holds := range map[int]bool{1: true, 4: true, 5: false} {
		if w := weakestOf(t, live, whatif.WeakestOptions{AtLeast: wanted, Tries: 1}); w.Holds() != holds {
			t.Errorf("at least %d: %v", wanted, w.Verdict())
		}
	}
	w, err := opened(t, nodes(48, "")+rest).Weakest(t.Context(), whatif.WeakestOptions{AtLeast: 10, Tries: 1})
	if !errors.Is(err, pengine.ErrTooLarge) || w.Holds() {
		t.Errorf("what cannot be proven gave %v, %v", w.Verdict(), err)
	}
}

func TestWeakestAfterEvents(t *testing.T) {
	live := opened(t, shop+pinned)
	w := weakestOf(t, live, whatif.WeakestOptions{Given: []model.Event{model.NodeStandby{Node: "n3"}}, AtLeast: 1})
	if first := w.Weakest[0]; first.Resource != "tape" || len(first.FailedNodes) > 0 || !first.Proven || w.Holds() {
		t.Errorf("got %+v, and %v", first, w.Verdict())
	}
}

func TestWeakestIgnoresWorkersAndHeedsCancellation(t *testing.T) {
	live := opened(t, shop+pinned+edge)
	one, several := weakestOf(t, live, whatif.WeakestOptions{Workers: 1}), weakestOf(t, live, whatif.WeakestOptions{Workers: 5})
	if diff := cmp.Diff(one, several); diff != "" {
		t.Error(diff)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w, err := live.Weakest(ctx, whatif.WeakestOptions{Progress: func(done, _ int) {
		if done == len(live.Status().Nodes) {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || !w.Interrupted || len(w.Weakest) == 0 || len(w.Unbroken) == 0 {
		t.Errorf("got %+v, %v", w, err)
	}
}

func BenchmarkWeakest(b *testing.B) {
	for _, shape := range []synth.Shape{synth.VMs, synth.Stacks, synth.Chains} {
		b.Run(string(shape), func(b *testing.B) {
			live, err := whatif.Open(b.Context(), synthetic(b, synth.Spec{Shape: shape, Nodes: 48, Resources: 1000}), whatif.Options{})
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := live.Weakest(b.Context(), whatif.WeakestOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
