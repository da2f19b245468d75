package state

import (
	"math"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// CanFence reports whether the cluster is able and allowed to fence a node.
func (w *World) CanFence(n *sched.Node) bool { return w.canFence(n, len(w.Nodes)) }

// canFence gives up on guests that host each other, after depth steps.
func (w *World) canFence(n *sched.Node, depth int) bool {
	if launcher := n.Launcher(); launcher != nil {
		return depth > 0 && !slices.ContainsFunc(launcher.Active, func(host *sched.Node) bool {
			return !host.Is(sched.Online) && !w.canFence(host, depth-1)
		})
	}
	switch {
	case !w.Fencing || !w.HasFenceDevice:
		return false
	case w.Policy == config.QuorumIgnore:
		return true
	case n.Connection != nil && !w.FenceRemoteWithoutQuorum:
		// The other partition might hold the connection.
		return n.Is(sched.Online) && !slices.ContainsFunc(w.Nodes, func(host *sched.Node) bool {
			return n.Connection.Allowed.Has(host) && !host.Is(sched.Online)
		})
	}
	return n.Is(sched.Online)
}

// MarkForFencing notes that a node must be fenced, whether or not it can be. A
// guest is fenced by recovering its launcher.
func (w *World) MarkForFencing(n *sched.Node, reason sched.FenceReason, cause sched.Cause) {
	connection := n.Connection
	switch launcher := n.Launcher(); {
	case launcher != nil:
		if launcher.Is(sched.Managed) && !launcher.Is(sched.Failed) {
			n.Mark(sched.NeedsReset, cause)
			launcher.Fail(sched.Cause{Kind: model.CauseGuestFenced, Node: n})
		}
		return
	case connection != nil && connection.Is(sched.Removed) && w.Def(connection).Meta.Has("container"):
		connection.Fail(cause) // of a guest whose launcher is gone too
		return
	case n.Is(sched.Remote):
		if connection == nil || connection.Is(sched.Managed) {
			n.Flags |= sched.NeedsReset
		}
	case n.Is(sched.Unclean):
		return
	}
	n.Mark(sched.Unclean, cause)
	w.Fence(n, w.FenceAction, false, reason)
}

// Fence finds or makes the action that fences or unfences a node. It becomes
// required only if the node can be fenced, and keeps its first reason.
func (w *World) Fence(n *sched.Node, action config.FenceAction, required bool, reason sched.FenceReason) *ordering.Action {
	a, made := w.fenceAction(n, action)
	if made {
		extra := w.Extra(a)
		extra.Fence = action
		extra.Meta.Set("stonith_action", string(action))
		if w.Unfencing {
			changed := w.devicesChanged(n, extra)
			required = required || changed
		}
	}
	if w.PriorityFencingDelay > 0 && (reason.Condition == sched.PeerLost || w.ExtraOf(a).Meta.Has("priority-fencing-delay")) {
		w.Extra(a).Meta.Set("priority-fencing-delay", strconv.FormatInt(w.fencingDelay(n), 10))
	}
	if required && !a.Required() && w.CanFence(n) {
		w.Graph.Require(a, sched.Cause{Kind: model.CauseFencing, Condition: reason.Condition, Value: reason.String(), Node: n})
	}
	if extra := w.Extra(a); extra.FenceReason.Condition == sched.NoCondition && reason.Condition != sched.NoCondition {
		extra.FenceReason, a.Reason.Text = reason, reason.String()
	}
	return a
}

// fenceAction remembers a node's usual actions, since unfencing is asked for by
// every resource on every node.
func (w *World) fenceAction(n *sched.Node, action config.FenceAction) (a *ordering.Action, made bool) {
	known := &w.NodeFacts(n).fencing
	if action == config.FenceOn {
		known = &w.NodeFacts(n).unfencing
	}
	if *known != nil && w.Extra(*known).Fence == action {
		return *known, false
	}
	a, made = w.Graph.Labelled("stonith-"+n.Name+"-"+string(action), ordering.Fence, n)
	if action == config.FenceOn {
		a.Flags |= ordering.Unfencing
	}
	*known = a
	return a, made
}

// fencingDelay gives the node with the most important resources a head start,
// when the cluster has split and both sides are about to fence each other.
func (w *World) fencingDelay(target *sched.Node) int64 {
	members, online := 0, 0
	lowest, highest := math.MaxInt, math.MinInt
	for _, n := range w.Nodes {
		if !n.Is(sched.Remote) {
			members++
			if n.Is(sched.Online) {
				online++
			}
			priority := w.NodeFacts(n).Priority
			lowest, highest = min(lowest, priority), max(highest, priority)
		}
	}

	// Only a lost cluster node of the highest priority is spared, and only by a side
	// without a majority.
	if target.Is(sched.Remote|sched.Online) || online > members/2 || lowest == highest || w.NodeFacts(target).Priority < highest {
		return 0
	}
	return value.Seconds(w.PriorityFencingDelay)
}
