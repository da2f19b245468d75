package render

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/pengine"
)

// stepName is the name of a step's resource as its history knows it.
func stepName(step *pengine.Step, action *pengine.Action) string {
	return cmp.Or(step.Name, action.Resource)
}

// pseudoTask is the key of a pseudo action, with its resource so named.
func pseudoTask(step *pengine.Step, action *pengine.Action) string {
	if step.Name == "" || step.Name == action.Resource {
		return action.Key
	}
	task := strings.TrimPrefix(action.Key, action.Resource)
	switch task {
	case "_post_notify_stonith_0":
		task = "_post_notify_stop_0" // a renamed notice of fencing goes by the stop that it implies
	case "_confirmed-post_notify_stonith_0":
		task = "_notified_0"
	}
	return step.Name + task
}

// pseudoNode is empty but for the fencing of a guest node: Pacemaker's graph
// names the node of no other pseudo action.
func pseudoNode(action *pengine.Action) string {
	return when(action.Fence != "", action.Node)
}

// when returns text if the condition holds, and otherwise nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// indexActions returns a transition's actions by ID, with nil in the gaps.
// Unlike [pengine.Transition.Action] it relies on exported fields alone, so it
// also serves a transition that was written by hand or decoded from JSON.
func indexActions(t *pengine.Transition) []*pengine.Action {
	var byID []*pengine.Action
	for _, actions := range [][]pengine.Action{t.Actions, t.Unscheduled} {
		for i := range actions {
			id := actions[i].ID
			if missing := id + 1 - len(byID); missing > 0 {
				byID = append(byID, make([]*pengine.Action, missing)...)
			}
			byID[id] = &actions[i]
		}
	}
	return byID
}
