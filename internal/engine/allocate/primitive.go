package allocate

import (
	"slices"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
	"github.com/pacesim/pacesim/utilization"
)

func (a *Allocator) assignPrimitive(r *sched.Resource, req request) *sched.Node {
	w := a.w
	// A member or an instance gets its node when its collective is assigned.
	if r.Parent != nil && !r.Parent.Is(sched.Assigning) {
		a.assign(r.Parent, req)
	}
	if r.Is(sched.Decided) {
		return r.Assigned
	}
	if r.Is(sched.Assigning) {
		return nil // a loop of colocations
	}
	r.Flags |= sched.Assigning

	// Mandatory colocations come first, so that an optional one sees what is left.
	primaries, dependents := w.Colocations.Primaries(r), w.Colocations.Dependents(r)
	for _, mandatory := range [...]bool{true, false} {
		for _, c := range primaries {
			if c.Mandatory() == mandatory {
				a.follow(r, c)
			}
		}
		for _, c := range dependents {
			if c.Mandatory() == mandatory && c.Influences(c.Primary) {
				w.Colocations.MergeDependent(&r.Allowed, r, c, 0)
			}
		}
	}

	// The goal can rule out every node, and a frozen cluster raises no role.
	if r.NextRole == sched.Stopped {
		r.BanFrom(sched.Cause{Kind: model.CauseStoppedRole, Resource: r}, w.Nodes...)
	} else if w.Policy == config.QuorumFreeze && r.NextRole > r.Role {
		r.SetNextRole(r.Role, w.NoQuorum())
	}
	w.LogTables(r)
	a.decide(r, req)
	r.Flags &^= sched.Assigning
	if r.Is(sched.Connection) {
		a.connect(r)
	}
	return r.Assigned
}

// follow assigns a colocation's primary, and applies the outcome to r.
func (a *Allocator) follow(r *sched.Resource, c *colocation.Colocation) {
	// These must not stop r from running at all.
	revocable := c.DependentRole == sched.Promoted || c.Score < 0 && !c.Mandatory()
	var before sched.Table
	if revocable {
		before = r.Allowed.Share()
	}
	if !c.Primary.Is(sched.Decided) {
		a.assign(c.Primary, request{})
	}
	a.w.Colocations.Apply(r, c, a)
	if revocable && !slices.ContainsFunc(a.w.Nodes, r.Allowed.Usable) {
		r.Allowed = before
		r.Allowed.NoteCopies(1)
	}
}

func (a *Allocator) decide(r *sched.Resource, req request) {
	w := a.w
	if w.Fencing && !w.HasFenceDevice {
		r.Unmanage(0, sched.Cause{Kind: model.CauseNoFenceDevice})
	}
	switch {
	case !r.Is(sched.Managed):
		cause, n := sched.Cause{Kind: model.CauseLeftAlone, Resource: r}, r.CurrentNode()
		r.SetNextRole(r.Role, cause)
		a.record(r, n, req, cause)
		if n != nil {
			r.AssignedScore = n.Score
		}
	case w.StopAll:
		a.record(r, nil, req, state.Option("stop-all-resources", "true"))
	default:
		if w.Strategy != model.DefaultStrategy {
			req.prefer = a.checkCapacity(r, req.prefer)
		}
		if !r.Is(sched.Decided) {
			n, cause := a.choose(r, req.prefer)
			// A tentative request only asks whether an instance may stay, and a migration
			// that is under way can end nowhere but on its target.
			if a.chooser != nil && n != nil && !req.tentative && r.MigrationTarget == nil {
				n, cause = a.consult(r, n, cause)
			}
			a.record(r, n, req, cause)
		}
	}
}

// connect makes a remote node follow the fate of its connection.
func (a *Allocator) connect(connection *sched.Resource) {
	a.epoch++
	n := a.w.NodeNamed(connection.Name)
	switch {
	case n == nil:
	case connection.Assigned == nil || connection.NextRole == sched.Stopped:
		n.Mark(sched.ShuttingDown, sched.ConnectionState(connection, sched.ConnectionStopping))
	case n.Is(sched.Seen) || !n.Is(sched.Remote):
		n.Flags |= sched.Online
	default:
		n.Flags = n.Flags&^sched.Unclean | sched.Online
	}
}

// record gives a primitive a node, or none.
func (a *Allocator) record(r *sched.Resource, n *sched.Node, req request, cause sched.Cause) {
	a.release(r)
	r.Flags |= sched.Decided
	r.Trace.Note(sched.AboutPlacement, cause)
	if n == nil {
		if !req.tentative {
			notAssigned := sched.Cause{Kind: model.CauseNotAssigned, Resource: r}
			r.SetNextRole(sched.Stopped, notAssigned)
			a.w.Graph.Withdraw(r, notAssigned)
		}
		return
	}
	r.Assigned, r.AssignedScore = n, r.Allowed.Score(n)
	n.Load++
	if r.Trace != nil {
		r.Trace.Turn = a.turn
	}
	a.ledger.Consume(n, r)
	if a.w.LogUtilization {
		a.w.Log = append(a.w.Log, state.LogEntry{Kind: state.Utilization, Resource: r, Node: n, Amounts: utilization.InTableOrder(r.Utilization)})
	}
}

// release makes a resource, and all within it, undecided again.
func (a *Allocator) release(r *sched.Resource) {
	r.Flags &^= sched.Decided
	if n := r.Assigned; n != nil {
		r.Assigned = nil
		n.Load--
		a.ledger.Release(n, r)
	}
	for _, child := range r.Children {
		a.release(child)
	}
}

// AssignNowhere implements [colocation.Placer] and [ordering.Placement].
func (a *Allocator) AssignNowhere(r *sched.Resource, cause sched.Cause) {
	for leaf := range r.Leaves() {
		trace := leaf.Trace
		if leaf.Is(sched.Decided) && leaf.Assigned == nil {
			leaf.Trace = nil // it has a cause already
		}
		a.record(leaf, nil, request{}, cause)
		leaf.Trace = trace
	}
}
