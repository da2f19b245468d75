package pengine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// invariants hold from the end of a phase on, and later phases rely on them.
var invariants = []struct {
	from  string
	check func(*state.World) error
}{
	{"unpack", treeIsWhole},
	{"unpack", nodesKnowWhatRuns},
	{"unpack", scoresAreInRange},
	{"unpack", actionsAreListed},
	{"allocate", loadsAddUp},
	{"allocate", bansHold},
	{"allocate", clonesKeepTheirLimits},
	{"transition", graphCanRun},
}

func TestInvariantsHoldBetweenPhases(t *testing.T) {
	for seed, c := range randomCases() {
		passed := map[string]bool{}
		err := prepare(t, c.Cluster).Inspect(t.Context(), c.Events, func(phase string, w *state.World) {
			passed[phase] = true
			for _, invariant := range invariants {
				if !passed[invariant.from] {
					continue
				}
				if err := invariant.check(w); err != nil {
					t.Fatalf("seed %d, after %s: %v", seed, phase, err)
				}
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, invariant := range invariants {
			if !passed[invariant.from] {
				t.Fatalf("there is no phase %s", invariant.from)
			}
		}
	}
}

func treeIsWhole(w *state.World) error {
	count := 0
	for _, top := range w.Resources {
		for r := range top.Tree() {
			count++
			switch {
			case w.All[r.ID] != r:
				return fmt.Errorf("%s is not at its ID", r.Name)
			case r.Parent != nil && !slices.Contains(r.Parent.Children, r):
				return fmt.Errorf("%s is not among its parent's children", r.Name)
			case r.Is(sched.Assigning):
				return fmt.Errorf("%s is still being assigned", r.Name)
			}
		}
	}
	if count > len(w.All) {
		return fmt.Errorf("the tree has %d resources, and there are only %d", count, len(w.All))
	}
	return nil
}

func nodesKnowWhatRuns(w *state.World) error {
	for r := range w.Primitives() {
		for _, n := range w.Nodes {
			if r.ActiveOn(n) != slices.Contains(w.NodeFacts(n).Running, r) {
				return fmt.Errorf("%s and %s disagree on whether it runs there", r.Name, n.Name)
			}
		}
	}
	return nil
}

func scoresAreInRange(w *state.World) error {
	for _, r := range w.All {
		for id, score := range r.Allowed.Scores() {
			if score != sched.Absent && (score < -model.Infinity || score > model.Infinity) {
				return fmt.Errorf("%s scores %d on %s", r.Name, score, w.NodesByID[id].Name)
			}
		}
	}
	return nil
}

func actionsAreListed(w *state.World) error {
	for id, a := range w.Graph.Actions() {
		if int(a.ID) != id || a.Resource != nil && !slices.Contains(slices.Collect(w.Graph.Of(a.Resource)), a) {
			return fmt.Errorf("%s cannot be found", w.Graph.Text(a))
		}
	}
	return nil
}

func loadsAddUp(w *state.World) error {
	loads := map[*sched.Node]int32{}
	for r := range w.Primitives() {
		loads[r.Assigned]++
	}
	for _, n := range w.Nodes {
		if n.Load != loads[n] {
			return fmt.Errorf("%s has a load of %d, and %d primitives", n.Name, n.Load, loads[n])
		}
	}
	return nil
}

// bansHold passes over remote nodes, whose state follows from the placement itself.
func bansHold(w *state.World) error {
	for r := range w.Primitives() {
		if n := r.Assigned; n != nil && r.Is(sched.Managed) && (r.AssignedScore < 0 || !n.Is(sched.Remote) && !n.Available()) {
			return fmt.Errorf("%s was given %s, which it cannot use", r.Name, n.Name)
		}
	}
	return nil
}

// clonesKeepTheirLimits passes over unmanaged instances, which stay wherever they are.
func clonesKeepTheirLimits(w *state.World) error {
	unmanaged := func(r *sched.Resource) bool { return r.Kind != sched.Primitive || !r.Is(sched.Managed) }
	for _, clone := range w.Resources {
		if clone.Kind != sched.Clone || slices.ContainsFunc(clone.Children, unmanaged) {
			continue
		}
		var placed, promoted, fullest int32
		counts := map[*sched.Node]int32{}
		for _, instance := range clone.Children {
			if instance.Assigned == nil {
				continue
			}
			placed++
			counts[instance.Assigned]++
			fullest = max(fullest, counts[instance.Assigned])
			if instance.NextRole == sched.Promoted {
				promoted++
			}
		}
		if limits := clone.Limits; placed > limits.Max || fullest > limits.NodeMax || promoted > limits.PromotedMax {
			return fmt.Errorf("%s has %d instances, %d on one node and %d promoted, against %+v", clone.Name, placed, fullest, promoted, limits)
		}
	}
	return nil
}

func graphCanRun(w *state.World) error {
	for _, s := range w.Graph.Synapses() {
		a := s.Action
		awaitsItself := slices.ContainsFunc(s.Inputs, func(in ordering.Input) bool { return in.Awaited && in.First == a })
		switch {
		case !a.Scheduled(), awaitsItself:
			return fmt.Errorf("%s is in the graph, and cannot be", w.Graph.Text(a))
		case a.Node == nil && !a.Is(ordering.Pseudo):
			return fmt.Errorf("%s has no node to run on", w.Graph.Text(a))
		}
	}
	return nil
}
