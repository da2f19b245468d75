package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// plan is a transition. Actions refer to each other by index, and each comes
// after those that it waits for.
type plan struct {
	Actions []action `json:"actions"`
	// Critical is the chain of actions whose timeouts add up to most.
	Critical []int `json:"critical"`
}

type action struct {
	Verb     string `json:"verb"`
	Resource string `json:"resource,omitempty"`
	Node     string `json:"node,omitempty"`
	// Count is set if this stands for several like actions of one node.
	Count    int          `json:"count,omitempty"`
	Class    actionClass  `json:"class,omitempty"`
	Fate     actionFate   `json:"fate,omitempty"`
	Reason   string       `json:"reason,omitempty"`
	Interval model.Millis `json:"interval,omitempty"`
	Timeout  model.Millis `json:"timeout,omitempty"`
	After    []int        `json:"after,omitempty"`

	depth int
}

// actionClass marks the actions that a reader may want out of sight.
type actionClass string

const (
	pseudo  actionClass = "pseudo"
	routine actionClass = "routine" // monitors, probes and notifications
)

// actionFate is empty for an action that runs and succeeds.
type actionFate string

const (
	actionFails   actionFate = "fails"
	actionBlocked actionFate = "blocked"
	actionSkipped actionFate = "never runs"
)

// foldAbove is the size of a transition beyond which routine actions are folded.
// A first start probes every resource on every node.
const foldAbove = 2000

func planOf(result *pengine.Result) plan {
	fates := map[int]actionFate{}
	for _, a := range result.Transition.Actions {
		fates[a.ID] = actionSkipped
	}
	for _, step := range result.Steps {
		if fates[step.Action] = ""; step.Failed {
			fates[step.Action] = actionFails
		}
	}
	p, index := plan{Actions: []action{}}, map[int]int{}
	for i, s := range byDepth(result.Transition) {
		a := actionOf(s.Action, fates[s.ID])
		for _, id := range s.After {
			// In a loop, one action has to come before what it waits for.
			if first, ok := index[id]; ok {
				a.After = append(a.After, first)
			}
		}
		a.depth, index[s.ID] = s.depth, i
		p.Actions = append(p.Actions, a)
	}
	if p.Critical = criticalPath(p.Actions); len(p.Actions) > foldAbove {
		p.foldRoutine()
	}
	return p
}

// foldRoutine makes one action of the like routine ones that a node runs at one
// depth, except on the critical path.
func (p *plan) foldRoutine() {
	type likeness struct {
		verb, node string
		fate       actionFate
		depth      int
	}
	var kept []action
	folds, index := map[likeness]int{}, make([]int, len(p.Actions))
	for i, a := range p.Actions {
		for k, first := range a.After {
			a.After[k] = index[first]
		}
		_, critical := slices.BinarySearch(p.Critical, i)
		key, foldable := likeness{a.Verb, a.Node, a.Fate, a.depth}, a.Class == routine && !critical
		if at, ok := folds[key]; ok && foldable {
			into := &kept[at]
			into.Count, into.Timeout, into.After = max(into.Count, 1)+1, max(into.Timeout, a.Timeout), append(into.After, a.After...)
			into.Resource, into.Reason, into.Interval, index[i] = "", "", 0, at
			continue
		}
		if index[i], kept = len(kept), append(kept, a); foldable {
			folds[key] = index[i]
		}
	}
	for i := range kept {
		slices.Sort(kept[i].After)
		kept[i].After = slices.Compact(kept[i].After)
	}
	for k, i := range p.Critical {
		p.Critical[k] = index[i]
	}
	p.Actions = kept
}

func actionOf(a *pengine.Action, fate actionFate) action {
	shown := action{Verb: string(a.Operation), Resource: a.Resource, Node: a.Node, Fate: fate, Reason: a.Reason, Interval: a.Interval}
	if a.State != pengine.Scheduled {
		shown.Fate = actionBlocked
	}
	if a.Kind != pengine.PseudoAction {
		shown.Timeout = a.Detail.Timeout
	}
	switch {
	case a.Fence == pengine.FenceOn:
		shown.Verb = "unfence"
	case a.Fence != "":
		shown.Verb = "fence"
	case a.Kind == pengine.PseudoAction:
		shown.Class = pseudo
	case a.Operation == model.Monitor && a.Interval == 0:
		shown.Verb, shown.Class = "probe", routine
	case a.Operation == model.Monitor, a.Operation == model.Notify, a.Operation == "cancel":
		shown.Class = routine
	}
	// A notification's key, such as "db:0_pre_notify_start_0", says what it is of.
	if when, task, ok := strings.Cut(strings.TrimPrefix(a.Key, a.Resource+"_"), "_notify_"); ok {
		shown.Verb += " " + strings.TrimPrefix(when, "confirmed-") + "-" + strings.TrimSuffix(task, "_0")
	}
	return shown
}

type rankedAction struct {
	*pengine.Action
	depth int
}

// byDepth sorts the scheduled and blocked actions by the length of the longest
// chain that leads to each.
func byDepth(t *pengine.Transition) []rankedAction {
	var sorted []rankedAction
	depths := map[int]int{}
	var visit func(a *pengine.Action) int
	visit = func(a *pengine.Action) int {
		if a == nil || a.State != pengine.Scheduled && a.State != pengine.Blocked {
			return 0
		}
		depth, seen := depths[a.ID]
		if seen {
			return depth
		}
		depths[a.ID] = 0 // ends a loop
		for _, id := range a.After {
			depth = max(depth, visit(t.Action(id)))
		}
		depth++
		depths[a.ID], sorted = depth, append(sorted, rankedAction{a, depth})
		return depth
	}
	for _, actions := range [...][]pengine.Action{t.Actions, t.Unscheduled} {
		for i := range actions {
			visit(&actions[i])
		}
	}
	slices.SortStableFunc(sorted, func(a, b rankedAction) int { return cmp.Compare(a.depth, b.depth) })
	return sorted
}

// criticalPath finds the chain of executed actions that ends last if each takes
// all of its timeout.
func criticalPath(actions []action) []int {
	ends, previous := make([]model.Millis, len(actions)), make([]int, len(actions))
	last, latest := -1, model.Millis(0)
	for i, a := range actions {
		if previous[i] = -1; a.Fate != "" && a.Fate != actionFails {
			continue
		}
		for _, first := range a.After {
			if ends[first] > ends[i] {
				ends[i], previous[i] = ends[first], first
			}
		}
		if ends[i] += a.Timeout; ends[i] > latest {
			last, latest = i, ends[i]
		}
	}
	path := []int{}
	for i := last; i >= 0; i = previous[i] {
		path = append(path, i)
	}
	slices.Reverse(path)
	return path
}
