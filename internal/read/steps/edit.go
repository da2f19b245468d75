// Package steps turns commands into the steps that a running cluster would see. It
// has what the crm shell and pcs share, and reads Pacemaker's own tools itself.
package steps

import (
	"slices"
	"time"

	"github.com/pacesim/pacesim/change"

	"github.com/pacesim/pacesim/model"
)

// Edit works out the effect of a step.
type Edit func(current *model.Cluster, now time.Time) (change.Effect, error)

// checked returns an edit that first refuses what is no cluster.
func (e Edit) checked() Edit {
	return func(current *model.Cluster, now time.Time) (change.Effect, error) {
		if err := current.Check(); err != nil {
			return change.Effect{}, err
		}
		return e(current, now)
	}
}

// Cause returns the edit that only causes events.
func Cause(events ...model.Event) Edit {
	return func(current *model.Cluster, _ time.Time) (change.Effect, error) {
		return change.Effect{Cluster: current, Events: slices.Clone(events)}, nil
	}
}

// ForEachNode returns the edit that causes an event for every cluster node.
func ForEachNode(event func(node string) model.Event) Edit {
	return func(current *model.Cluster, _ time.Time) (change.Effect, error) {
		effect := change.Effect{Cluster: current}
		for _, node := range current.Nodes {
			if !node.Remote {
				effect.Events = append(effect.Events, event(node.Name))
			}
		}
		return effect, nil
	}
}

// together returns the edit that makes several at once.
func together(edits []Edit) Edit {
	return func(current *model.Cluster, now time.Time) (change.Effect, error) {
		all := change.Effect{Cluster: current}
		for _, edit := range edits {
			effect, err := edit(all.Cluster, now)
			if err != nil {
				return change.Effect{}, err
			}
			all.Cluster = effect.Cluster
			all.Events = append(all.Events, effect.Events...)
			all.Warnings = append(all.Warnings, effect.Warnings...)
			all.Assumptions = append(all.Assumptions, effect.Assumptions...)
		}
		return all, nil
	}
}
