package constrain

import (
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// recordHealth turns each node's health into a location for every resource.
func recordHealth(w *state.World) {
	if !w.HealthMatters {
		return
	}
	for _, n := range w.Nodes {
		// The scores add up, and the worst attribute takes the blame.
		health, cause := w.HealthBase, sched.Cause{Kind: model.CauseNodeHealth, Node: n}
		worst := model.Infinity
		for _, attr := range n.Attributes {
			if score, ok := w.Colors.Score(attr.Value); ok && vocab.IsHealth(attr.Name) {
				health = health.Add(score)
				if score <= worst {
					worst, cause.Name, cause.Value = score, attr.Name, attr.Value
				}
			}
		}
		if health == 0 {
			continue
		}
		scores := []sched.NodeScorePair{{Node: n, Score: health}}
		for _, r := range w.Resources {
			if health > 0 || !value.IsTrue(w.Def(r).Meta.Get("allow-unhealthy-nodes")) {
				record(w, &sched.Location{Cause: cause, Resource: r, Scores: scores})
			}
		}
	}
}

// applyShutdownLocks keeps resources waiting for the node that they were
// stopped on, or are about to be, for a clean shutdown.
func applyShutdownLocks(w *state.World) {
	if !w.ShutdownLock {
		return
	}
	for r := range w.Primitives() {
		if r.Top().Kind > sched.Group || r.Is(sched.FenceDevice|sched.Connection) {
			continue
		}
		facts := w.Facts(r)
		switch {
		case facts.LockNode != nil && len(r.Active) > 0:
			// It runs in spite of its lock, which is lifted.
			w.Require(r, ordering.ClearHistory.Key(), facts.LockNode, sched.Cause{Kind: model.CauseShutdownLock, Node: facts.LockNode})
			facts.LockNode, facts.LockTime = nil, 0
		case facts.LockNode == nil && len(r.Active) == 1 && r.Active[0].Flags&(sched.ShuttingDown|sched.Unclean) == sched.ShuttingDown:
			// Its node is shutting down, so the lock begins.
			facts.LockNode = r.Active[0]
			facts.LockTime, _ = value.Int(facts.LockNode.Attributes.Get("shutdown"))
			if facts.LockTime == 0 {
				facts.LockTime = w.Now.Unix()
			}
		}
		if facts.LockNode == nil {
			continue
		}
		for _, n := range w.Nodes {
			if n != facts.LockNode {
				r.BanFrom(sched.Cause{Kind: model.CauseShutdownLock, Node: facts.LockNode}, n)
			}
		}
		if w.ShutdownLockLimit > 0 {
			w.OfferRecheck(facts.LockTime + value.Seconds(w.ShutdownLockLimit) + 1)
		}
	}
}

func applyStickiness(w *state.World) {
	for _, r := range w.All {
		if r.Kind == sched.Primitive && r.Is(sched.Managed) && r.Stickiness > 0 && len(r.Active) == 1 &&
			(w.Symmetric || r.Allowed.Has(r.Active[0])) {
			r.Bump(r.Active[0], r.Stickiness, sched.Cause{Kind: model.CauseStickiness, Resource: r})
		}
	}
}

// applyBans bans resources where they have failed too often, and where their
// discovery is ruled out.
func applyBans(w *state.World) {
	for _, n := range w.Nodes {
		if !w.HasFailures(n) {
			continue
		}
		for _, top := range w.Resources {
			banIfOverThreshold(w, top, n)
		}
	}
	for _, top := range w.Resources {
		banUnlessExclusive(w, top)
	}
}

func banIfOverThreshold(w *state.World, top *sched.Resource, n *sched.Node) {
	for r := range top.Leaves() {
		count := w.OverThreshold(r, n)
		if count == 0 || w.Graph.On(r, ordering.ClearFailures.Key(), n) != nil {
			continue
		}
		cause := sched.Cause{Kind: model.CauseMigrationThreshold, Value: count.String(), Resource: r, Node: n}
		if !r.Is(sched.Unique) {
			r = r.Outermost()
		}
		r.BanFrom(cause, n)
	}
}

func banUnlessExclusive(w *state.World, r *sched.Resource) {
	if !r.Is(sched.ExclusiveDiscovery) && !r.Outermost().Is(sched.ExclusiveDiscovery) {
		return
	}
	for _, child := range r.Children {
		banUnlessExclusive(w, child)
	}
	r.Allowed.BanUnlessExclusive(w.NodesByID, sched.Cause{Kind: model.CauseExclusiveLocation, Resource: r})
}
