package constrain

import (
	"slices"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// implicit adds the constraints that resources imply.
type implicit struct {
	*state.World
	// mayDelete is set if any history might be of an agent that is not configured.
	mayDelete bool
	remotes   sched.Closure
}

// Implicit adds the constraints that follow from what each resource is.
func Implicit(w *state.World) {
	mayDelete := slices.ContainsFunc(w.Outlines, func(outlines []state.Outline) bool {
		return slices.ContainsFunc(outlines, func(o state.Outline) bool { return !o.SameAgent })
	})
	remotes := sched.NewClosure(w.NodesByID, func(n *sched.Node) bool { return n.Connection != nil })
	for _, r := range w.Resources {
		implicit{w, mayDelete, remotes}.resource(r)
	}
	w.Colocations.Seal()
}

func (w implicit) resource(r *sched.Resource) {
	switch r.Kind {
	case sched.Primitive:
		w.primitive(r)
	case sched.Group:
		w.group(r)
	case sched.Clone:
		w.clone(r)
	case sched.Bundle:
		w.bundle(r)
	}
}

func (w implicit) colocate(id string, dependent, primary *sched.Resource, score model.Score, influence bool) {
	w.Colocations.Add(colocation.Colocation{ID: id, Dependent: dependent, Primary: primary, Score: score, Influence: influence})
}

func (w implicit) primitive(r *sched.Resource) {
	if !r.Is(sched.Managed) {
		return
	}
	w.Order(r, ordering.Stop, r, ordering.Start, ordering.Ordered|ordering.FirstImpliesThen|ordering.IntermediateStop)
	if r.Outermost().Is(sched.Promotable) || r.Role == sched.Promoted {
		w.Order(r, ordering.Demote, r, ordering.Stop, ordering.PromotedThenImpliesFirst)
		w.Order(r, ordering.Start, r, ordering.Promote, ordering.UnrunnableFirstBlocks)
	}
	// A probe will overwrite the history that was to be cleared. Where there is no
	// clearing, Pacemaker takes a deletion for it.
	if w.ShutdownLock && w.Graph.Newest(r, ordering.ClearHistory, nil) != nil {
		w.Order(r, ordering.ClearHistory, r, ordering.Monitor, ordering.IfOnSameNode|ordering.ThenCancelsFirst)
	} else if w.mayDelete {
		w.Order(r, ordering.Delete, r, ordering.Monitor, ordering.IfOnSameNode|ordering.ThenCancelsFirst)
	}
	if r.Is(sched.NeedsUnfencing) && w.Unfencing {
		w.restartOnUnfencing(r)
	}
	if len(r.Utilization) > 0 && w.Strategy != model.DefaultStrategy {
		w.awaitCapacity(r)
	}
	if r.Launcher != nil {
		w.launched(r)
	}
	if r.Is(sched.Connection | sched.FenceDevice) {
		w.banFromRemotes(r)
	}
}

func (w implicit) restartOnUnfencing(r *sched.Resource) {
	for _, n := range w.Nodes {
		if r.Allowed.Has(n) {
			unfencing := ordering.This(w.UnfencingOf(n))
			w.Graph.Record(ordering.Each(r, ordering.Stop), unfencing, ordering.Ordered|ordering.IfOnSameNode)
			w.Graph.Record(unfencing, ordering.Each(r, ordering.Start), ordering.FirstImpliesSameNodeThen|ordering.IfOnSameNode)
		}
	}
}

// awaitCapacity makes a resource arrive on a node only after those that leave
// it have stopped.
func (w implicit) awaitCapacity(r *sched.Resource) {
	for _, n := range r.Active {
		w.Graph.Record(ordering.Each(r, ordering.Stop), ordering.This(w.loadStopped(n)), ordering.IfOnSameNodeOrTarget)
	}
	// Only the ordering for the node that r goes to has any effect, so planning
	// adds just that one.
	w.Facts(r).AwaitsCapacity = !w.AllActions
	for _, n := range w.Nodes {
		if !r.Allowed.Has(n) {
			continue
		}
		if stopped := ordering.This(w.loadStopped(n)); w.AllActions {
			w.Graph.Record(stopped, ordering.Each(r, ordering.Start), ordering.IfOnSameNodeOrTarget)
			w.Graph.Record(stopped, ordering.Each(r, ordering.MigrateTo), ordering.IfOnSameNodeOrTarget)
		}
	}
}

func (w implicit) loadStopped(n *sched.Node) *ordering.Action {
	facts := w.NodeFacts(n)
	if facts.LoadStopped == nil {
		facts.LoadStopped, _ = w.Graph.Labelled("load_stopped_"+n.Name, ordering.Marker, n)
		w.Graph.Require(facts.LoadStopped, sched.Cause{Kind: model.CauseLoadStopped, Node: n})
	}
	return facts.LoadStopped
}

func (w implicit) launched(r *sched.Resource) {
	launcher, score := r.Launcher, model.Infinity
	if r.Is(sched.Connection) {
		if r.Is(sched.Bundled) {
			score = 10_000 // its container may be on a remote node, where it cannot
		} else {
			w.banFromRemotes(launcher)
		}
		w.Order(launcher, ordering.Monitor, r, ordering.Stop, ordering.Ordered)
	} else if connection := connectionOf(launcher); connection == launcher || connection != nil && w.HasRemoteNodes() {
		// The launcher is a node, and r is to run on it.
		inside := w.NodeNamed(connection.Name)
		for _, n := range w.Nodes {
			if n != inside {
				r.Allowed.Ban(n, sched.Cause{Kind: model.CauseInsideLauncher, Resource: launcher, Node: inside})
			}
		}
		return
	}

	// Otherwise r runs beside its launcher, and only while that does.
	w.Order(launcher, ordering.Start, r, ordering.Start, ordering.FirstImpliesThen|ordering.UnrunnableFirstBlocks)
	w.Order(r, ordering.Stop, launcher, ordering.Stop, ordering.ThenImpliesFirst)
	w.colocate("#resource-with-container", r, launcher, score, true)
}

// connectionOf returns a resource if it is a connection, or else the first
// connection that it launches, or nil.
func connectionOf(r *sched.Resource) *sched.Resource {
	if r.Is(sched.Connection) {
		return r
	}
	if i := slices.IndexFunc(r.Launched, func(r *sched.Resource) bool { return r.Is(sched.Connection) }); i >= 0 {
		return r.Launched[i]
	}
	return nil
}

func (w implicit) banFromRemotes(r *sched.Resource) {
	r.Allowed.BanWhere(w.NodesByID, w.remotes, sched.Grounds{
		Why:   func(*sched.Node) sched.Cause { return sched.Cause{Kind: model.CauseRemoteNode, Resource: r} },
		Alike: func(_, _ *sched.Node) bool { return true },
	})
}
