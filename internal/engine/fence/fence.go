// Package fence schedules what happens to whole nodes, fencing and shutdown,
// and makes actions on remote nodes wait for their connections.
package fence

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/notify"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

type fencer struct{ *state.World }

// Nodes fences the unclean nodes and shuts down those that asked. The DC, which
// runs the transition, goes last.
func Nodes(w *state.World) {
	f := fencer{w}
	managed := slices.ContainsFunc(w.All, func(r *sched.Resource) bool { return r.Is(sched.Managed) })
	var dc *ordering.Action
	var fencings, shutdowns []*ordering.Action
	for _, n := range w.Nodes {
		var a *ordering.Action
		switch fenceable := managed && w.CanFence(n); {
		case n.Guest():
			if fenceable && n.Is(sched.NeedsReset) {
				f.guest(n)
			}
		case n.Is(sched.Unclean) && fenceable:
			a = w.Fence(n, w.FenceAction, true, sched.FenceReason{Condition: sched.NodeUnclean})
			f.standInFor(a)
			if !n.Is(sched.DC) {
				// One at a time, the list holds only the last, which waits for the others.
				if len(fencings) > 0 && !w.ConcurrentFencing {
					w.Graph.Link(fencings[0], a, ordering.Ordered)
					fencings = nil
				}
				fencings = append(fencings, a)
			}
		case n.Is(sched.Online) && n.Is(sched.ShuttingDown) && !n.Is(sched.Remote):
			a = f.shutdown(n)
			if !n.Is(sched.DC) {
				shutdowns = append(shutdowns, a)
			}
		case n.Is(sched.Unclean):
			n.Mark(0, sched.Cause{Kind: model.CauseUnfenceable, Node: n})
			w.Warn(model.Unsafe, n.Name, "this node is unclean and cannot be fenced")
		}
		if a != nil && n.Is(sched.DC) {
			dc = a
		}
	}

	// The DC waits for the other fencings and, if it is shutting down, for the other
	// shutdowns.
	if dc != nil && dc.Task == ordering.Shutdown {
		fencings = append(fencings, shutdowns...)
	}
	for _, a := range slices.Backward(fencings) {
		w.Graph.Link(a, dc, ordering.Ordered)
	}
}

// guest fences a guest node, by stopping its launcher or fencing its host.
func (f fencer) guest(n *sched.Node) {
	launcher, action := n.Launcher(), config.FenceOff
	if f.Graph.Newest(launcher, ordering.Start, nil) != nil {
		action = config.FenceReboot
	}
	fencing := f.Fence(n, action, true, sched.FenceReason{Condition: sched.GuestUnclean})
	fencing.Flags |= ordering.Pseudo | ordering.Runnable

	// The fencing is done once the launcher has stopped or, if that stop is itself
	// implied, once the host is fenced.
	const implied = ordering.UnrunnableFirstBlocks | ordering.FirstImpliesThen
	switch stop := f.Graph.Newest(launcher, ordering.Stop, nil); {
	case stop == nil:
		f.Graph.Link(f.Graph.Newest(n.Connection, ordering.Stop, nil), fencing, ordering.Ordered)
	case stop.Is(ordering.Pseudo):
		f.Graph.Link(f.Fence(stop.Node, f.FenceAction, true, sched.FenceReason{}), fencing, implied)
	default:
		f.Graph.Link(stop, fencing, implied)
	}
	f.standInFor(fencing)
}

// standInFor makes a fencing stand in for the stops on its node, and has starts
// anywhere wait for it.
func (f fencer) standInFor(fencing *ordering.Action) {
	for r := range f.Primitives() {
		if r.Is(sched.Managed) {
			f.holdStarts(r, fencing)
			f.implyStops(r, fencing)
		}
	}
}

func (f fencer) holdStarts(r *sched.Resource, fencing *ordering.Action) {
	n := fencing.Node
	known := r.Known.Has(n) || r.Parent != nil && r.Parent.AnonymousClone() && r.Parent.Known.Has(n)
	for a := range f.Graph.Of(r) {
		if a.Is(ordering.NeedsFencing) {
			f.Graph.Link(fencing, a, ordering.Ordered)
		} else if a.Is(ordering.NeedsQuorum) && a.Task == ordering.Start && r.Allowed.Has(n) && !known {
			// It may be running there for all that is known.
			f.Graph.Link(fencing, a, ordering.Ordered|ordering.UnrunnableFirstBlocks)
		}
	}
}

func (f fencer) implyStops(r *sched.Resource, fencing *ordering.Action) {
	n := fencing.Node
	waits := r.Is(sched.NeedsFencing) || n.Guest()
	for stop := range f.Graph.Matching(r, ordering.Stop.Key(), n) {
		stop.Flags |= ordering.Pseudo | ordering.Runnable
		if waits {
			if !r.Is(sched.Bundled) {
				f.Graph.Link(fencing, stop, ordering.GuestAllowed)
			}
			f.Graph.Link(fencing, f.Graph.Newest(r.Outermost(), ordering.Stop, nil), ordering.GuestAllowed)
		}
		if r.Is(sched.Notify) {
			notify.AfterFencing(f.World, stop, fencing)
		}
	}

	// A node that is still up demotes its healthy instances for real.
	for demote := range f.Graph.Matching(r, ordering.Demote.Key(), n) {
		if n.Clean() && !r.Is(sched.Failed) {
			continue
		}
		demote.Flags |= ordering.Pseudo | ordering.Runnable
		if waits && !r.Is(sched.Bundled) {
			f.Graph.Link(fencing, demote, ordering.GuestAllowed|ordering.Ordered)
		}
	}
}

func (f fencer) shutdown(n *sched.Node) *ordering.Action {
	cause := sched.Cause{Kind: model.CauseNodeShutdown, Node: n}
	shutdown, _ := f.Graph.Labelled("do_shutdown-"+n.Name, ordering.Shutdown, n)
	f.Graph.Require(shutdown, cause)
	f.Extra(shutdown).Meta.Set("op_no_wait", "true")
	if n.Is(sched.NodeMaintenance) {
		return shutdown
	}
	for _, a := range slices.Backward(f.Graph.Actions()) {
		if a.Task == ordering.Stop && a.Node == n && !a.Resource.Is(sched.Maintenance) && a.Resource.Is(sched.Managed|sched.Blocked) {
			f.Graph.Require(a, cause)
			f.Graph.Record(ordering.This(a), ordering.This(shutdown), ordering.Ordered|ordering.UnrunnableFirstBlocks)
		}
	}
	return shutdown
}
