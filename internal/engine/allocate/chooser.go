package allocate

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/mergesort"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
	"github.com/pacesim/pacesim/utilization"
)

// Chooser returns one of the nodes that can run a primitive. The first is Pacemaker's
// choice. The ledger is only to be read.
type Chooser func(r *sched.Resource, nodes []*sched.Node, ledger *utilization.Ledger) (*sched.Node, error)

// consult lets the chooser overrule the node that choose has just given a primitive. If
// it agrees, Pacemaker's cause stands.
func (a *Allocator) consult(r *sched.Resource, first *sched.Node, cause sched.Cause) (*sched.Node, sched.Cause) {
	k := ranking{a, &r.Allowed, r.CurrentNode()}
	others := slices.DeleteFunc(k.entries(nil), func(n *sched.Node) bool { return n == first || !r.Allowed.Usable(n) })
	mergesort.Sort(others, k.compare)

	chosen, err := a.chooser(r, slices.Insert(others, 0, first), a.ledger)
	if err != nil {
		a.chooser, a.err = nil, err
		return first, cause
	}
	if chosen == first {
		return first, cause
	}
	return chosen, sched.Cause{Kind: model.CauseChooser, Node: chosen, Value: first.Name}
}
