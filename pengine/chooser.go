package pengine

import (
	"errors"
	"fmt"

	"github.com/pacesim/pacesim/internal/engine/allocate"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
	"github.com/pacesim/pacesim/utilization"
)

// ErrBadChoice means that a [Chooser] returned an index that is not among its nodes.
var ErrBadChoice = errors.New("the chooser's index is out of range")

// Chooser picks the node for a primitive, and returns its index in nodes. The resource
// is named as in a [Change], so an instance ends in its number, as "db:1" does.
//
// There is at least one node. The first is Pacemaker's choice, and the others follow
// in its order of merit. Nodes that are banned, unavailable or, under a
// placement-strategy, too full are left out, so no choice breaks a constraint.
//
// A chooser is asked in every transition, also about what runs already: unless it
// favours [Candidate.Current], the cluster may never settle. It is not asked about an
// unmanaged resource, a migration under way, or an instance that stays where it runs.
// It must give the same answer to the same question, and be safe to call from as many
// goroutines as use the engine.
type Chooser func(resource string, nodes []Candidate) int

// Candidate is a node that can run a resource.
type Candidate struct {
	Node string
	// Score is the resource's for the node, with its stickiness and the preferences of
	// what depends on it.
	Score model.Score
	// Load counts the primitives that this transition has placed on the node so far.
	Load int
	// Free is the capacity that those have left, by name. It is nil in a cluster that has
	// no utilization.
	Free map[string]int
	// Current is set if the resource is active on the node now.
	Current bool
}

// WithChooser tries out another scheduler: one that is Pacemaker's, but for the choice
// among the nodes that can run a resource. Where the two differ, the cause is
// [model.CauseChooser]. Nil leaves every choice to Pacemaker.
func WithChooser(choose Chooser) Option { return func(o *options) { o.chooser = choose } }

// Chooser returns the one that took part in the decisions, or nil.
func (t *Trace) Chooser() Chooser {
	if t == nil {
		return nil
	}
	return t.chooser
}

// adapt returns the chooser in the engine's terms.
func (choose Chooser) adapt() allocate.Chooser {
	if choose == nil {
		return nil
	}
	return func(r *sched.Resource, nodes []*sched.Node, ledger *utilization.Ledger) (*sched.Node, error) {
		candidates := make([]Candidate, len(nodes))
		for i, n := range nodes {
			candidates[i] = Candidate{Node: n.Name, Score: r.Allowed.Score(n), Load: int(n.Load), Free: ledger.Free(n), Current: r.ActiveOn(n)}
		}
		i := choose(r.Name, candidates)
		if i < 0 || i >= len(nodes) {
			return nil, fmt.Errorf("%w: it gave %d for %s, and the last is %d", ErrBadChoice, i, r.Name, len(nodes)-1)
		}
		return nodes[i], nil
	}
}
