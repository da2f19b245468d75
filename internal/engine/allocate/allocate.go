// Package allocate decides where each resource runs, and in what role.
//
// Assigning a resource first assigns those it is colocated with, so the work is
// a depth-first walk from the list of resources. Each choice sees the loads and
// capacities that all earlier ones have left.
package allocate

import (
	"cmp"
	"iter"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/promote"
	"github.com/pacesim/pacesim/sched"
	"github.com/pacesim/pacesim/utilization"
)

// Allocator places the resources of one simulation. It outlives that phase
// because orderings between interleaved clones can take an instance's node away.
type Allocator struct {
	w        *state.World
	ledger   *utilization.Ledger
	order    *sched.TableOrder
	promoter promote.Promoter
	// bundleCounts keeps, for each bundle, its containers per node. A bundle can
	// be assigned again, even while it is being assigned.
	bundleCounts map[*sched.Resource][]int32
	scratch      []*sched.Node
	// epoch rises whenever the state of a node, or a count of instances, may have changed
	// behind the back of a spread.
	epoch int
	// turn is the top-level resource at which the walk began.
	turn *sched.Resource
	// chooser is nil if Pacemaker's choices stand, and err is what it has failed with.
	chooser Chooser
	err     error
}

// request says how a resource is to be assigned.
type request struct {
	// prefer, if not nil, wins among the best nodes.
	prefer *sched.Node
	// tentative requests can be undone, so finding no node stops nothing.
	tentative bool
}

// Ballast stands for primitives that have been left out of a cluster. Under the name of a
// top-level resource, it has a node for each that would be placed just before that.
type Ballast map[string][]sched.NodeID

// Resources assigns every resource. The chooser and the ballast may be nil.
func Resources(w *state.World, chooser Chooser, ballast Ballast) (*Allocator, error) {
	a := &Allocator{
		w: w, chooser: chooser, ledger: utilization.NewLedger(w.NodesByID, w.All), order: sched.NewTableOrder(w.NodesByID),
		promoter: promote.Promoter{Nodes: w.NodesByID, ParseScore: w.Colors.Score, Frozen: w.Policy == config.QuorumFreeze},
	}
	if w.LogScores {
		a.promoter.Log = func(instance *sched.Resource, score model.Score) {
			w.Log = append(w.Log, state.LogEntry{Kind: state.PromotionScore, Resource: instance, Node: instance.PlannedNode(), Score: score})
		}
	}
	if w.Strategy != model.DefaultStrategy {
		a.sortResources()
	}

	a.logCapacities(state.OriginalCapacity)
	// Connections come first, since they decide which nodes are online. If cluster
	// nodes have taken all their names, Pacemaker passes them over.
	remotes := w.HasRemoteNodes()
	for _, r := range w.Resources {
		if r.Is(sched.Connection) && remotes {
			a.assign(r, request{prefer: r.MigrationTarget})
		}
	}
	for _, r := range w.Resources {
		for _, id := range ballast[r.Name] {
			w.NodesByID[id].Load++
		}
		if !r.Is(sched.Connection) {
			a.turn = r
			a.assign(r, request{})
		}
	}
	a.logCapacities(state.RemainingCapacity)
	return a, cmp.Or(a.err, w.Colocations.Err())
}

func (a *Allocator) logCapacities(kind state.LogKind) {
	if a.w.LogUtilization {
		for _, n := range a.w.Nodes {
			a.w.Log = append(a.w.Log, state.LogEntry{Kind: kind, Node: n, Amounts: a.ledger.Remaining(n)})
		}
	}
}

// assign returns the node that a primitive, or the first member of a group, got.
func (a *Allocator) assign(r *sched.Resource, req request) *sched.Node {
	switch r.Kind {
	case sched.Primitive:
		return a.assignPrimitive(r, req)
	case sched.Group:
		return a.assignGroup(r, req)
	case sched.Clone:
		a.assignClone(r)
	case sched.Bundle:
		a.assignBundle(r, req)
	}
	return nil
}

func (a *Allocator) assignGroup(g *sched.Resource, req request) (first *sched.Node) {
	if g.Is(sched.Decided | sched.Assigning) {
		return nil
	}
	g.Flags |= sched.Assigning
	g.Role = g.Children[0].Role
	a.w.LogTables(g)
	for _, member := range g.Children {
		if n := a.assignPrimitive(member, req); first == nil {
			first = n
		}
	}
	g.NextRole = g.Children[0].NextRole
	g.Flags = g.Flags&^sched.Assigning | sched.Decided
	if !g.Is(sched.Colocated) {
		return nil
	}
	return first
}

// Warn implements [colocation.Placer].
func (a *Allocator) Warn(warning model.Warning) {
	a.w.Warn(warning.Kind, warning.Element, "%s", warning.Message)
}

// Partner implements [ordering.Placement].
func (a *Allocator) Partner(r, collective *sched.Resource, current bool) *sched.Resource {
	return colocation.Match{Current: current}.Find(r, collective, a)
}

// Partners implements [ordering.Placement].
func (a *Allocator) Partners(collective *sched.Resource, current bool) func(*sched.Resource) *sched.Resource {
	if a.w.Naive {
		return func(r *sched.Resource) *sched.Resource { return a.Partner(r, collective, current) }
	}
	return colocation.Match{Current: current}.Finder(collective, a)
}

// Followers implements [ordering.Placement].
func (a *Allocator) Followers(r *sched.Resource) iter.Seq[ordering.Follower] {
	return func(yield func(ordering.Follower) bool) {
		for _, c := range a.w.Colocations.Dependents(r) {
			follower := ordering.Follower{Resource: c.Dependent, Constraint: c.ID, Role: c.DependentRole, PrimaryRole: c.PrimaryRole}
			if c.Score >= model.Infinity && !yield(follower) {
				return
			}
		}
	}
}
