package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// plan is a transition. Actions refer to each other by index, and each comes
// after those that it waits for, unless they wait in a loop.
type plan struct {
	Title   string   `json:"title"`
	Ending  string   `json:"ending,omitempty"`
	Actions []action `json:"actions"`
	// Critical are its actions on the path of the longest outage, which Path puts into words.
	Critical []int  `json:"critical,omitempty"`
	Path     string `json:"path,omitempty"`
}

type action struct {
	Verb string `json:"verb"`
	// Resource is the scheduler's name for one, and Owner the page's.
	Resource string `json:"resource,omitempty"`
	Owner    string `json:"owner,omitempty"`
	Node     string `json:"node,omitempty"`
	// Count is set if this stands for several like actions of one node.
	Count    int          `json:"count,omitempty"`
	Class    actionClass  `json:"class,omitempty"`
	Fate     actionFate   `json:"fate,omitempty"`
	Reason   string       `json:"reason,omitempty"`
	Interval model.Millis `json:"interval,omitempty"`
	Timeout  model.Millis `json:"timeout,omitempty"`
	// Takes is the expected time of an action on the critical path.
	Takes string `json:"takes,omitempty"`
	// It waits for the earlier actions in After, and for the later ones in Loop.
	After []int `json:"after,omitempty"`
	Loop  []int `json:"loop,omitempty"`

	operation model.Action
	depth     int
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

func planOf(result *pengine.Result, resources *resourceTree) plan {
	fates := map[int]actionFate{}
	for _, a := range result.Transition.Actions {
		fates[a.ID] = actionSkipped
	}
	for _, step := range result.Steps {
		fates[step.Action] = ""
		if step.Failed {
			fates[step.Action] = actionFails
		}
	}
	sorted := byDepth(result.Transition)
	index := make(map[int]int, len(sorted))
	for i, s := range sorted {
		index[s.ID] = i
	}

	var p plan
	for i, s := range sorted {
		a := actionOf(s.Action, fates[s.ID])
		a.Owner, a.depth = resources.owner(s.Resource), s.depth
		for _, id := range awaitedBy(s.Action) {
			first, shown := index[id]
			if shown && first < i {
				a.After = append(a.After, first)
			} else if shown {
				a.Loop = append(a.Loop, first)
			}
		}
		p.Actions = append(p.Actions, a)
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
		key, foldable := likeness{a.Verb, a.Node, a.Fate, a.depth}, a.Class == routine && a.Takes == ""
		if at, ok := folds[key]; ok && foldable {
			kept[at].absorb(a)
			index[i] = at
			continue
		}
		index[i], kept = len(kept), append(kept, a)
		if foldable {
			folds[key] = index[i]
		}
	}

	renumbered := func(list []int) []int {
		for k, i := range list {
			list[k] = index[i]
		}
		slices.Sort(list)
		return slices.Compact(list)
	}
	for i := range kept {
		kept[i].After, kept[i].Loop = renumbered(kept[i].After), renumbered(kept[i].Loop)
	}
	p.Actions, p.Critical = kept, renumbered(p.Critical)
}

func (a *action) absorb(other action) {
	a.Count, a.Timeout = max(a.Count, 1)+1, max(a.Timeout, other.Timeout)
	a.After, a.Loop = append(a.After, other.After...), append(a.Loop, other.Loop...)
	a.Resource, a.Owner, a.Reason, a.Interval = "", "", "", 0
}

func actionOf(a *pengine.Action, fate actionFate) action {
	shown := action{Verb: string(a.Operation), Resource: a.Resource, Node: a.Node, Fate: fate, Reason: a.Reason, Interval: a.Interval, operation: a.Operation}
	if a.State != pengine.Scheduled {
		shown.Fate = actionBlocked
	}
	// The limit on a fencing is its devices', which the transition does not know.
	if a.Detail != nil && a.Kind != pengine.PseudoAction && a.Fence == "" {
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

// awaitedBy returns the IDs of the actions that one waits for or, if it is blocked, would wait for.
func awaitedBy(a *pengine.Action) []int {
	if a.State == pengine.Scheduled || a.Detail == nil {
		return a.After
	}
	return slices.Concat(a.After, a.Detail.Related)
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
		for _, id := range awaitedBy(a) {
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
