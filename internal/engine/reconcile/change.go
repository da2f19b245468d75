package reconcile

import (
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

const definitionChange = "resource definition change"

func (c check) changed(entry *model.HistoryEntry) sched.Cause {
	return sched.Cause{Kind: model.CauseDefinitionChanged, Name: history.Key(entry), Resource: c.r, Node: c.n}
}

// entry acts on one entry. A change also forgives the resource's failures.
func (c check) entry(entry *model.HistoryEntry) {
	changed := c.update(entry)
	if changed && c.FailCount(c.r, c.n, nil).Effective != 0 {
		c.ClearFailures(c.r, c.n, c.changed(entry))
	}
}

// update schedules what an entry's difference from the configuration calls for,
// and reports whether there is any.
func (c check) update(entry *model.HistoryEntry) bool {
	// A one-time operation stands for the start. A recurring one may be gone.
	key := ordering.Start.Key()
	if entry.Interval > 0 {
		key = c.KeyOf(entry)
		if c.Def(c.r).Operation(entry.Operation, entry.Interval, false) == nil {
			if c.StopOrphanActions {
				c.cancel(entry)
			}
			return true
		}
	}
	difference := c.Compare(c.r, c.n, entry)
	switch {
	case difference == state.Same:
		return false
	case c.OnlyPrivateChanged(c.r, c.n, entry):
		c.Note("Only 'private' parameters to " + value.ReadableInterval(entry.Interval) + "-interval " +
			string(c.Graph.TaskName(key.Task)) + " for " + c.r.Name + " on " + c.n.Name + " changed: " + entry.TransitionMagic)
		return false
	case difference == state.NeedsRestart, entry.Interval == 0 && entry.RestartDigest == "":
		// The action gets its node when it is planned.
		c.Require(c.r, key, nil, c.changed(entry)).Reason = ordering.Reason{Text: definitionChange}
		c.unfence(sched.DeviceRestarted)
	case entry.Interval > 0:
		c.unfence(sched.DeviceRescheduled)
		c.Want(c.r, key, c.n).Flags |= ordering.Reschedule
	default:
		c.unfence(sched.DeviceReloaded)
		c.reload(c.changed(entry))
	}
	return true
}

func (c check) reload(cause sched.Cause) {
	r := c.r
	switch {
	case !r.Is(sched.Managed) || r.Is(sched.Failed):
	case r.Is(sched.StartPending):
		c.Require(r, ordering.Stop.Key(), c.n, cause)
	default:
		r.Flags |= sched.Reload
		reload := c.Require(r, ordering.Reload.Key(), c.n, cause)
		if reload.Reason.Text == "" {
			reload.Reason.Text = definitionChange
		}
		for _, instead := range [...]ordering.Task{ordering.Stop, ordering.Demote} {
			c.Graph.Record(ordering.This(reload), ordering.Each(r, instead), ordering.Ordered|ordering.ThenCancelsFirst)
		}
	}
}

func (c check) cancel(entry *model.HistoryEntry) {
	cancellation := c.Cancel(c.r, c.KeyOf(entry), c.n, sched.Cause{Kind: model.CauseRecurring})
	c.Extra(cancellation).Meta.Set("call-id", strconv.Itoa(int(entry.CallID)))
	c.Graph.Record(ordering.Each(c.r, ordering.Stop), ordering.This(cancellation), ordering.Ordered)
}

// cleanUp has the resource's history on the node deleted, once it has stopped.
func (c check) cleanUp(cause sched.Cause) {
	if c.r.Is(sched.Failed) || !c.n.Clean() {
		return
	}
	c.Require(c.r, ordering.Delete.Key(), c.n, cause)
	c.Order(c.r, ordering.Stop, c.r, ordering.Delete, ordering.Ordered)
	c.Order(c.r, ordering.Delete, c.r, ordering.Start, ordering.Ordered)
}

// unfence has nodes unfenced again because a fence device has changed.
func (c check) unfence(change sched.Condition) {
	if !c.Unfencing || !c.r.Is(sched.FenceDevice) {
		return
	}
	nodes := []*sched.Node{c.n}
	if !state.CanUnfence(c.n) {
		nodes = sched.NewTableOrder(c.NodesByID).Of(&c.r.Allowed)
	}
	for _, n := range nodes {
		if state.CanUnfence(n) {
			c.Fence(n, config.FenceOn, true, sched.FenceReason{Condition: change})
		}
	}
}
