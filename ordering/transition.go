package ordering

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/sched"
)

// Synapse is an action of the transition, with what comes before it.
type Synapse struct {
	Action *Action
	Inputs []Input
}

// Input is all the edges from one action into another, merged.
type Input struct {
	First    *Action
	Relation Relation
	// Awaited is set if the transition makes the other action wait for First.
	Awaited bool
}

// Synapses returns the transition, in the order its actions were accepted.
func (g *Graph) Synapses() []Synapse { return g.synapses }

// Offer puts an action in the transition, if it is to run and is not there yet.
// Its inputs are judged by their flags as they are now.
func (g *Graph) Offer(a *Action) {
	if a.scheduled || !willRun(a) {
		return
	}
	if g.synapses == nil {
		g.synapses = make([]Synapse, 0, g.countRunning())
	}
	a.scheduled = true
	inputs := g.Inputs(a)
	for i := range inputs {
		in := &inputs[i]
		in.Awaited = awaited(in.First, a, &in.Relation)
	}
	g.synapses = append(g.synapses, Synapse{a, inputs})
}

// countRunning is about the size of the transition: notifications come later.
func (g *Graph) countRunning() (count int) {
	for _, a := range g.actions {
		if willRun(a) {
			count++
		}
	}
	return count
}

// Inputs returns the enabled edges into an action, merged, oldest action first.
func (g *Graph) Inputs(a *Action) []Input {
	inputs := g.inputSlab.Slice(int(a.inCount))[:0]
	for e := a.inputs; e != nil; e = e.nextInput {
		if e.relation != 0 {
			inputs = append(inputs, Input{First: e.first, Relation: e.relation})
		}
	}

	// Sorting brings the edges from one action together.
	slices.SortFunc(inputs, func(a, b Input) int { return cmp.Compare(a.First.ID, b.First.ID) })
	merged := inputs[:0]
	for _, in := range inputs {
		if last := len(merged) - 1; last >= 0 && merged[last].First == in.First {
			merged[last].Relation |= in.Relation
		} else {
			merged = append(merged, in)
		}
	}
	return merged
}

func willRun(a *Action) bool {
	switch n := a.Node; {
	case !a.Is(Runnable), a.Flags&(Optional|AlwaysInGraph) == Optional:
		return false
	case a.Resource != nil && !a.Resource.Is(sched.Managed) && a.Task != Monitor && !a.Recurring():
		return false
	case a.Is(Pseudo), a.Task == Fence, a.Task == Shutdown:
		return true
	case n == nil:
		return false
	default:
		return a.Is(OnDC) || n.Guest() && !n.Is(sched.NeedsReset) || n.Clean()
	}
}

// awaited reports whether then must wait for first. It disables a relation that
// turns out not to apply to the two nodes.
func awaited(first, then *Action, relation *Relation) bool {
	const sequencing = Ordered | FirstImpliesThenGraphed | ThenImpliesFirstGraphed
	keepIf := func(applies bool) bool {
		if !applies {
			*relation = 0
		}
		return applies
	}
	switch r := *relation; {
	case r == 0,
		!first.Is(Runnable) && (r&^sequencing == 0 || r&(MinRunnable|UnmigratableThenBlocks) != 0),
		first.Is(Migratable) && (r&IfFirstUnmigratable != 0 || r == Ordered && first.Key.isStop()):
		return false
	case r == IfOnSameNodeOrTarget && then.Task == MigrateTo:
		return keepIf(first.Node != nil && first.Node == then.Resource.Assigned)
	case r == IfOnSameNodeOrTarget:
		return keepIf(first.Node != nil && first.Node == then.Node && first.Required())
	case r == IfRequiredOnSameNode:
		return keepIf((first.Node == nil || then.Node == nil || first.Node == then.Node) && first.Required())
	case first.Key.isStop() && first.Resource.Flags&(sched.Failed|sched.Managed) == sched.Failed &&
		then.Resource != nil && then.Resource != first.Resource && then.Resource.Kind == sched.Clone:
		return false // one stuck instance does not hold up its clone
	}
	return first.Required() || first.Is(AlwaysInGraph)
}
