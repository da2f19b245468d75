package state

import (
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Extra is what only a few actions have.
type Extra struct {
	// Meta overrides the configured meta-attributes.
	Meta sched.Settings
	// Lists are the notification lists, shared within a clone.
	Lists sched.Settings
	// MadeAsCancel is set for the cancellation of an action that was not running.
	MadeAsCancel bool
	// Anchor is the pseudo-action that a notification first followed.
	Anchor *ordering.Action
	// Fence is set for a fencing action, and FenceReason is the first one given.
	Fence       config.FenceAction
	FenceReason sched.FenceReason
}

// Extra returns an action's extras, for changing.
func (w *World) Extra(a *ordering.Action) *Extra {
	if missing := int(a.ID) + 1 - len(w.extras); missing > 0 {
		w.extras = append(w.extras, make([]*Extra, missing)...)
	}
	if w.extras[a.ID] == nil {
		w.extras[a.ID] = w.extraSlab.New()
	}
	return w.extras[a.ID]
}

// ExtraOf returns an action's extras, for reading.
func (w *World) ExtraOf(a *ordering.Action) Extra {
	if int(a.ID) < len(w.extras) && w.extras[a.ID] != nil {
		return *w.extras[a.ID]
	}
	return Extra{}
}

// Call returns what selects the configured settings of a resource's action.
func (w *World) Call(a *ordering.Action) config.Call {
	task := a.Task
	if task == ordering.Cancel && !w.ExtraOf(a).MadeAsCancel {
		task = a.Key.Task
	}
	// Pacemaker looks for the word in the whole key, resource ID included.
	name := a.Resource.Name
	notification := a.Key.Notice != ordering.NoNotice || strings.Contains(name, "_notify_") || strings.HasSuffix(name, "_notify")
	return config.Call{Name: w.Graph.TaskName(task), Every: model.Millis(a.Key.Interval), Notification: notification}
}

// Want finds or makes an action of a resource, without making it required. The
// node may be nil. Like every request, this works the action's flags out anew.
func (w *World) Want(r *sched.Resource, key ordering.Key, n *sched.Node) *ordering.Action {
	return w.Request(r, key, n, false, sched.Cause{})
}

// Require is like Want, but makes the action required.
func (w *World) Require(r *sched.Resource, key ordering.Key, n *sched.Node, cause sched.Cause) *ordering.Action {
	return w.Request(r, key, n, true, cause)
}

// Request is Want or Require.
func (w *World) Request(r *sched.Resource, key ordering.Key, n *sched.Node, required bool, cause sched.Cause) *ordering.Action {
	a := w.Graph.Find(r, key, n)
	if a == nil {
		a = w.Graph.Add(r, key, n)
		switch a.Task {
		case ordering.ClearHistory:
			a.Flags |= ordering.OnDC
		case ordering.Start, ordering.Promote:
			if r.Is(sched.NeedsFencing) {
				a.Flags |= ordering.NeedsFencing
			} else if r.Is(sched.NeedsQuorum) {
				a.Flags |= ordering.NeedsQuorum
			}
		}
	}
	// Nothing but recurring operations is done to an unmanaged resource.
	if !r.Is(sched.Managed) && a.Node != nil && !a.Is(ordering.Pseudo) && !a.Recurring() {
		a.Flags |= ordering.Optional
	} else if required {
		w.Graph.Require(a, cause)
	}
	w.UpdateRunnable(a)
	return a
}

// UpdateRunnable works out whether a resource's action can run, as things stand.
func (w *World) UpdateRunnable(a *ordering.Action) {
	r, n := a.Resource, a.Node
	unavailable := sched.Cause{Kind: model.CauseNodeUnavailable, Node: n}
	switch {
	case a.Is(ordering.Pseudo):
	case n == nil:
		w.Graph.Block(a, sched.Cause{Kind: model.CauseNotAssigned, Resource: r})
	case !n.Is(sched.Online) && !a.Is(ordering.OnDC) && (!n.Guest() || n.Is(sched.NeedsReset)):
		w.Graph.Block(a, unavailable)
		if a.Task == ordering.Stop && r.Is(sched.Managed) && !n.Is(sched.Unclean) {
			w.MarkForFencing(n, sched.FenceReason{Condition: sched.StopUnrunnable}, sched.Cause{Kind: model.CauseActiveOnLostNode, Resource: r, Node: n})
		}
	case n.Is(sched.Pending) && !a.Is(ordering.OnDC):
		w.Graph.Block(a, unavailable)
	case !a.Is(ordering.NeedsQuorum | ordering.NeedsFencing):
		// Stopping needs no quorum, but in a guest it needs a host that can be fenced.
		a.Reason = ordering.Reason{}
		if n.Guest() && !w.CanFence(n) {
			w.Graph.Block(a, sched.Cause{Kind: model.CauseUnfenceable, Node: n})
		} else {
			a.Flags |= ordering.Runnable
		}
	default:
		w.applyQuorumPolicy(a)
	}
}

func (w *World) applyQuorumPolicy(a *ordering.Action) {
	r, policy := a.Resource, w.Policy
	if policy == config.QuorumDemote {
		policy = config.QuorumStop
		if r.Role >= sched.Unpromoted {
			policy = config.QuorumIgnore
			r.SetNextRole(min(r.NextRole, sched.Unpromoted), w.NoQuorum())
		}
	}
	switch policy {
	case config.QuorumStop:
		w.Graph.Block(a, w.NoQuorum())
		a.Reason = ordering.Reason{Text: "no quorum"}
	case config.QuorumFreeze:
		if !r.MayBeRunning() || r.NextRole > r.Role {
			w.Graph.Block(a, w.NoQuorum())
			a.Reason = ordering.Reason{Text: "quorum freeze"}
		}
	default:
		a.Flags |= ordering.Runnable
	}
}

// Pseudo finds or makes a runnable pseudo-action of a resource.
func (w *World) Pseudo(r *sched.Resource, key ordering.Key) *ordering.Action {
	a := w.Graph.Find(r, key, nil)
	if a == nil {
		a = w.Graph.Add(r, key, nil)
	}
	a.Flags |= ordering.Pseudo | ordering.Runnable
	return a
}

// Cancel turns a recurring action into its own cancellation.
func (w *World) Cancel(r *sched.Resource, key ordering.Key, n *sched.Node, cause sched.Cause) *ordering.Action {
	running := w.Graph.Find(r, key, n) != nil
	a := w.Require(r, key, n, cause)
	a.Task = ordering.Cancel
	extra := w.Extra(a)
	extra.MadeAsCancel = extra.MadeAsCancel || !running
	extra.Meta.Set("operation", string(w.Graph.TaskName(key.Task)))
	return a
}

// ClearFailures has a resource's fail count on a node cleared. The count that
// this simulation sees stays.
func (w *World) ClearFailures(r *sched.Resource, n *sched.Node, cause sched.Cause) *ordering.Action {
	a := w.Require(r, ordering.ClearFailures.Key(), n, cause)
	w.Extra(a).Meta.Set("op_no_wait", "true")
	return a
}

// Order records that a task of one resource comes before a task of another.
func (w *World) Order(first *sched.Resource, firstTask ordering.Task, then *sched.Resource, thenTask ordering.Task, relation ordering.Relation) {
	w.Graph.Record(ordering.Each(first, firstTask), ordering.Each(then, thenTask), relation)
}

// KeyOf returns the key of the action that a history entry records.
func (w *World) KeyOf(entry *model.HistoryEntry) ordering.Key {
	return ordering.Key{Task: w.Graph.Task(entry.Operation), Interval: uint32(entry.Interval)}
}
