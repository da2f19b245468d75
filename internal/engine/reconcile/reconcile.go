// Package reconcile compares the history with the configuration, and schedules
// what a difference calls for: restarts, reloads, cancellations and clean-ups.
package reconcile

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// check is the comparison of one resource's history on one node.
type check struct {
	*state.World
	r *sched.Resource
	n *sched.Node
}

// History checks every record on the nodes that can act on the result.
func History(w *state.World) {
	var owners []*sched.Resource
	var sorted []*model.HistoryEntry
	for _, n := range w.Nodes {
		at := w.StateIndex(n.Name)
		if at < 0 || !n.Available() && !n.Is(sched.NodeMaintenance) {
			continue
		}
		for i, outline := range w.Outlines[at] {
			record := &w.Status.Nodes[at].History[i]
			if uneventful(w, outline, n) || len(record.Entries) == 0 {
				continue
			}
			owners = owners[:0]
			if only := soleOwner(w, outline, record.ID, n); only != nil {
				owners = append(owners, only)
			} else {
				owners = appendOwners(owners, w, record.ID)
			}
			for _, r := range slices.Backward(owners) {
				c := check{w, r, n}
				if worthComparing := c.agent(record); worthComparing {
					sorted = history.Sorted(sorted, record)
					c.entries(sorted)
				}
			}
		}
	}
}

// uneventful reports whether a history is of a resource that is not on the node
// and is configured as it was, so that there is nothing to compare.
func uneventful(w *state.World, outline state.Outline, n *sched.Node) bool {
	if !outline.SameAgent {
		return false
	}
	r := w.Named(outline)
	if !outline.Cloned {
		return !r.ActiveOn(n)
	}
	if !outline.Anonymous {
		return false
	}
	clone := r.Outermost()
	if w.Crowded(clone) {
		return !slices.ContainsFunc(w.NodeFacts(n).Running, func(other *sched.Resource) bool { return sameInClone(other, r) })
	}
	return !slices.ContainsFunc(clone.Children, func(instance *sched.Resource) bool { return instance.Part(r.ConfigName).ActiveOn(n) })
}

// sameInClone reports whether two primitives are instances of one.
func sameInClone(a, b *sched.Resource) bool {
	return a.ConfigName == b.ConfigName && a.Outermost() == b.Outermost()
}

// soleOwner returns the one instance of a crowded clone that is active on the node and
// owns a history, or nil. The others own it too but, with the same agent, have nothing
// to compare.
func soleOwner(w *state.World, outline state.Outline, name string, n *sched.Node) (only *sched.Resource) {
	first := w.Named(outline)
	if !outline.SameAgent || !outline.Anonymous || !w.Crowded(first.Outermost()) {
		return nil
	}
	for _, r := range w.NodeFacts(n).Running {
		if !sameInClone(r, first) || r.HistoryName != name {
			continue
		}
		if only != nil {
			return nil
		}
		only = r
	}
	return only
}

// appendOwners appends every primitive that has history under a name.
func appendOwners(owners []*sched.Resource, w *state.World, name string) []*sched.Resource {
	if r := w.Plain(name); r != nil {
		return append(owners, r)
	}
	if first := w.Cloned(value.BaseName(name)); first != nil {
		for _, instance := range first.Outermost().Children {
			if r := instance.Part(first.ConfigName); r.Name == name || r.HistoryName == name {
				owners = append(owners, r)
			}
		}
	}
	return append(owners, w.Orphans(name)...)
}

// agent handles a resource that is gone or has another agent, and reports
// whether its entries are worth comparing.
func (c check) agent(record *model.ResourceHistory) bool {
	r := c.r
	if r.Is(sched.Removed) {
		if !r.Outermost().AnonymousClone() {
			c.cleanUp(sched.Cause{Kind: model.CauseNotConfigured, Resource: r})
		}
		return false
	}
	active := r.ActiveOn(c.n)
	if record.Agent != c.Def(r).Agent {
		cause := sched.Cause{Kind: model.CauseDefinitionChanged, Value: record.Agent.String(), Resource: r, Node: c.n}
		c.unfence(sched.DeviceRedefined)
		if active {
			c.Require(r, ordering.Stop.Key(), c.n, cause)
			r.Flags |= sched.StartPending
		}
		c.cleanUp(cause)
	}
	return active
}

func (c check) entries(sorted []*model.HistoryEntry) {
	start, stop := history.Span(sorted)
	if start < stop {
		return
	}
	for _, entry := range sorted[max(start, 0):] {
		switch {
		case entry.Interval > 0 && (c.r.Is(sched.Maintenance) || c.n.Is(sched.NodeMaintenance)):
			c.cancel(entry)
		case entry.Interval == 0 && !standsForStart(entry.Operation):
		case c.Def(c.r).LateAddress:
			c.Deferred = append(c.Deferred, state.Check{Failure: state.Failure{Resource: c.r, Node: c.n, Entry: entry}})
		default:
			c.entry(entry)
		}
	}
}

// standsForStart reports whether an operation shows what a resource runs with.
func standsForStart(operation model.Action) bool {
	return operation == model.Start || operation == model.Monitor || operation == model.Promote || operation == model.MigrateFrom
}

// Deferred runs the checks that needed to know where containers go.
func Deferred(w *state.World) {
	for _, deferred := range slices.Backward(w.Deferred) {
		c := check{w, deferred.Resource, deferred.Node}
		if !deferred.LastFailure {
			c.entry(deferred.Entry)
		} else if w.Compare(c.r, c.n, deferred.Entry) >= state.Changed {
			w.ClearFailures(c.r, c.n, c.changed(deferred.Entry))
		}
	}
}

// Orphans has the fail counts of removed resources cleared before they stop.
func Orphans(w *state.World) {
	for _, r := range w.Resources {
		if !r.Is(sched.Removed) || !w.StopOrphans {
			continue
		}
		for _, n := range w.Nodes {
			if n.Is(sched.Online) && w.FailCount(r, n, nil).Effective != 0 {
				clearing := w.ClearFailures(r, n, sched.Cause{Kind: model.CauseNotConfigured, Resource: r})
				w.Graph.Record(ordering.This(clearing), ordering.Each(r, ordering.Stop), ordering.Ordered)
			}
		}
	}
}
