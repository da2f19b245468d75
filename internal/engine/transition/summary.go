package transition

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Verb is a kind of change, as Pacemaker prints it.
type Verb string

// Change is what happens to one primitive.
type Change struct {
	Verb     Verb
	Resource *sched.Resource
	From, To *sched.Node
	// Main decides whether the change is blocked, and Cause gives the reason.
	Main, Cause *ordering.Action
}

// Fencings returns the required fencing actions that have a reason, newest first.
func Fencings(w *state.World) (fencings []*ordering.Action) {
	for _, a := range slices.Backward(w.Graph.Actions()) {
		if a.Task == ordering.Fence && a.Required() && a.Reason.Text != "" {
			fencings = append(fencings, a)
		}
	}
	return fencings
}

// Changes boils the actions down to one change for each primitive, in the order
// of the resources. It belongs to the engine, and not to a renderer, because it
// has effects: looking an action up by node gives it that node, which shows in
// the graph.
func Changes(w *state.World) (changes []Change) {
	for _, top := range w.Resources {
		if top.Kind != sched.Bundle {
			for r := range top.Leaves() {
				changes = appendChanges(changes, w.Graph, r)
			}
		}
		for _, replica := range top.Replicas {
			for _, r := range replica.Parts() {
				changes = appendChanges(changes, w.Graph, r)
			}
		}
	}
	return changes
}

// actions is a primitive with the actions that tell its story. Any may be nil.
type actions struct {
	*ordering.Graph
	r                            *sched.Resource
	from, to                     *sched.Node
	start, stop, promote, demote *ordering.Action
}

func (a *actions) find(task ordering.Task, n *sched.Node) *ordering.Action {
	return a.Find(a.r, task.Key(), n)
}

func runnable(a *ordering.Action) bool { return a != nil && a.Is(ordering.Runnable) }
func required(a *ordering.Action) bool { return a != nil && a.Required() }

func appendChanges(changes []Change, g *ordering.Graph, r *sched.Resource) []Change {
	if len(r.Active) > 0 && r.Role == sched.Stopped {
		r.Role = sched.Started
	}
	a := actions{Graph: g, r: r, from: r.CurrentNode(), to: r.Assigned}
	if !r.Is(sched.Managed) || a.from == nil && (a.to == nil || r.Is(sched.Removed)) {
		return changes
	}

	// The stop that counts is the one on the present node, if the resource comes back.
	// Otherwise any will do.
	a.start = a.find(ordering.Start, a.to)
	if runnable(a.start) {
		a.stop = a.find(ordering.Stop, a.from)
	}
	if a.stop == nil && (!runnable(a.start) || r.Is(sched.StopUnexpected)) {
		a.stop = a.find(ordering.Stop, nil)
	}
	a.promote, a.demote = a.find(ordering.Promote, a.to), a.find(ordering.Demote, a.to)

	var change Change
	switch {
	case r.Role == r.NextRole:
		change = a.keepingRole()
	case a.stop != nil && (r.NextRole == sched.Stopped || a.start != nil && !runnable(a.start)):
		for _, n := range r.Active {
			if stop := a.find(ordering.Stop, n); stop != nil {
				changes = append(changes, a.stopping(n, stop))
			}
		}
	default:
		change = a.changingRole()
	}
	if change.Main != nil {
		changes = append(changes, change)
	}
	return changes
}

func (a *actions) change(verb Verb, main, cause *ordering.Action) Change {
	return Change{verb, a.r, a.from, a.to, main, cause}
}

func (a *actions) stopping(n *sched.Node, stop *ordering.Action) Change {
	cause := a.start
	if stop != nil && stop.Reason.Text != "" {
		cause = stop
	}
	return Change{"Stop", a.r, n, nil, stop, cause}
}

func (a *actions) moving() bool { return a.from != nil && a.to != nil && a.from != a.to }

func (a *actions) keepingRole() Change {
	failed := a.r.Is(sched.Failed)
	switch {
	case a.to == nil:
	case runnable(a.find(ordering.MigrateFrom, a.to)) && a.from != nil:
		return a.change("Migrate", a.start, a.start)
	case a.r.Is(sched.Reload):
		return a.change("Reload", a.start, a.start)
	case !required(a.start):
		if required(a.demote) && required(a.promote) {
			return a.change("Re-promote", a.promote, a.demote)
		}
	case !runnable(a.start):
		return a.stopping(a.from, a.stop)
	case failed:
		if !a.moving() {
			a.to = nil
		}
		return a.change("Recover", a.stop, a.stop)
	case a.moving():
		return a.change("Move", a.stop, a.stop)
	default:
		return a.change("Restart", a.start, a.start)
	}
	return Change{}
}

func (a *actions) changingRole() Change {
	switch r := a.r; {
	case a.stop != nil && r.Is(sched.Failed) && r.Is(sched.StopIfFailed):
		if a.start == nil {
			return a.change("Recover", a.stop, a.stop)
		}
		return a.change("Recover", a.stop, a.start)
	case a.moving():
		return a.change("Move", a.stop, a.stop)
	case r.Is(sched.Reload):
		return a.change("Reload", a.start, a.start)
	case required(a.stop):
		return a.change("Restart", a.start, a.start)
	case r.Role == sched.Promoted:
		return a.change("Demote", a.demote, a.demote)
	case r.NextRole == sched.Promoted:
		return a.change("Promote", a.promote, a.promote)
	case r.Role == sched.Stopped && r.NextRole > sched.Stopped:
		return a.change("Start", a.start, a.start)
	}
	return Change{}
}
