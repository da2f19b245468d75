// Package transition picks the actions that will run, in Pacemaker's order, and
// describes them as its graph does.
package transition

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/notify"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Build fills the transition, and returns the time by which the cluster must be
// scheduled again, or zero. With detailed, notifications carry their lists.
func Build(w *state.World, detailed bool) (recheckBy int64) {
	if w.ActionsReadClock() {
		noteDateRules(w)
	}
	recheckBy = w.RecheckBy // what the graph itself evaluates comes too late

	b := builder{w, detailed}
	for _, r := range w.Resources {
		b.add(r)
	}
	if len(maintenanceChanges(w)) > 0 {
		a, _ := w.Graph.Labelled(maintenanceLabel, ordering.Marker, nil)
		a.Flags |= ordering.AlwaysInGraph
	}
	for _, a := range slices.Backward(w.Graph.Actions()) {
		w.Graph.Offer(a)
	}
	return recheckBy
}

// noteDateRules evaluates the settings of every action, which Pacemaker does as
// it makes them, for the sake of the recheck time.
func noteDateRules(w *state.World) {
	for _, a := range w.Graph.Actions() {
		if a.Resource == nil {
			continue
		}
		w.ActionMeta(a.Resource, w.Call(a), a.Node)
		if a.Node != nil {
			w.OperationParams(a.Resource, w.Call(a), a.Node)
		}
	}
}

type builder struct {
	*state.World
	detailed bool
}

func (b builder) add(r *sched.Resource) {
	switch r.Kind {
	case sched.Primitive, sched.Group:
		b.offerOwn(r)
		for _, member := range r.Children {
			b.offerOwn(member)
		}
	case sched.Clone:
		b.Graph.Refresh(r)
		notify.Clone(b.World, r, b.detailed)
		for _, instance := range r.Children {
			b.add(instance)
		}
		b.offerOwn(r)
	case sched.Bundle:
		// The bundle's own actions wait for the final sweep.
		if clone := r.InnerClone(); clone != nil {
			b.add(clone)
		}
		for _, replica := range r.Replicas {
			for _, part := range replica.Parts() {
				b.offerOwn(part)
			}
		}
	}
}

func (b builder) offerOwn(r *sched.Resource) {
	for a := range b.Graph.Of(r) {
		b.Graph.Offer(a)
	}
}

const maintenanceLabel = "maintenance_nodes"

// maintenanceChanges lists the remote nodes that have yet to be told that they
// have entered maintenance ("1") or left it ("0").
func maintenanceChanges(w *state.World) (changes []model.Attr) {
	for _, n := range w.Nodes {
		switch {
		case !n.Is(sched.Remote) || n.Is(sched.NodeMaintenance) == n.Is(sched.RecordedMaintenance):
		case n.Is(sched.NodeMaintenance):
			changes = append(changes, model.Pair(n.UUID, "1"))
		default:
			changes = append(changes, model.Pair(n.UUID, "0"))
		}
	}
	return changes
}
