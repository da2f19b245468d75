package ordering

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Flags is a set of facts about an action.
type Flags uint16

// The facts about an action.
const (
	// Optional actions do not run, unless something makes them required.
	Optional Flags = 1 << iota
	Runnable
	// Pseudo actions call no agent.
	Pseudo
	// AlwaysInGraph actions are in the transition even while optional.
	AlwaysInGraph
	// Migratable actions are part of a live migration that is still possible.
	Migratable
	// Reschedule marks a running recurring action that must be issued again.
	Reschedule
	// MigrationAbort marks a stop that cleans up after a migration.
	MigrationAbort
	// OnDC actions can run whatever the state of their node.
	OnDC
	// ExpectsStopped and ExpectsPromoted say what a monitor should find, if not
	// that the resource simply runs.
	ExpectsStopped
	ExpectsPromoted
	// NeedsQuorum and NeedsFencing say what an action waits for.
	NeedsQuorum
	NeedsFencing
	// Urgent actions still run after the transition has been aborted.
	Urgent
	// Unfencing marks a Fence action that turns its node on.
	Unfencing
)

// Action is something that could be done. The scheduler makes one for most
// things that might happen, and lets orderings decide which do.
type Action struct {
	// ID numbers the actions of a graph from zero, oldest first.
	ID    int32
	Key   Key
	Flags Flags
	// Task is that of the key, except in a notification or a cancellation.
	Task Task
	// Threshold, if not zero, is how many MinRunnable inputs must be runnable.
	Threshold int32
	// Resource and Node may be nil. An action can gain a node, but not lose it.
	Resource *sched.Resource
	Node     *sched.Node
	// Label is the key of an action without a resource.
	Label  string
	Reason Reason
	// Trace is nil until a cause is recorded.
	Trace *Trace

	inputs, outputs   *Edge // newest first
	inCount, outCount int32
	runnableInputs    int32
	mark              uint32 // of the last walk that got here
	scheduled         bool
	view              cachedView
	viewsByNode       *[]cachedView
	changedAt         *uint64
}

// Reason is what Pacemaker prints after "due to": a text, which for a change
// that spread along an ordering is followed by the action it came from.
type Reason struct {
	Text string
	By   *Action
}

// Trace tells why an action is required, and why it cannot run.
type Trace struct{ Required, Blocked Why }

// Why is a cause, with the action that it came from, if any.
type Why struct {
	sched.Cause
	By *Action
}

// Is reports whether any of the flags is set.
func (a *Action) Is(flags Flags) bool { return a.Flags&flags != 0 }

// Required reports whether the action is not optional.
func (a *Action) Required() bool { return !a.Is(Optional) }

// Recurring reports whether the action has an interval.
func (a *Action) Recurring() bool { return a.Key.Interval > 0 }

// Scheduled reports whether the action is in the transition.
func (a *Action) Scheduled() bool { return a.scheduled }

// isStop is true of a stop, and also of the notifications before one: Pacemaker
// looks at how the key ends.
func (k Key) isStop() bool { return k.Task == Stop && k.Interval == 0 }

// Name returns the name of an action's task.
func (g *Graph) Name(a *Action) model.Action {
	if a.Task == Marker {
		return model.Action(a.Label)
	}
	return g.TaskName(a.Task)
}

// Text returns an action's key as Pacemaker writes it.
func (g *Graph) Text(a *Action) string {
	if a.Resource == nil {
		return a.Label
	}
	return g.KeyText(a.Resource.Name, a.Key)
}

// ReasonText returns an action's reason, or "".
func (g *Graph) ReasonText(a *Action) string {
	switch by := a.Reason.By; {
	case by == nil:
		return a.Reason.Text
	case by.Resource == nil:
		return a.Reason.Text + " " + string(g.Name(by))
	default:
		return a.Reason.Text + " " + by.Resource.Name + " " + string(g.Name(by))
	}
}

// Require makes an action required.
func (g *Graph) Require(a *Action, cause sched.Cause) { g.clear(a, Optional, Why{Cause: cause}) }

// Block makes an action unrunnable.
func (g *Graph) Block(a *Action, cause sched.Cause) {
	g.clear(a, Runnable, Why{Cause: cause})
	if t := a.Trace; t != nil && t.Blocked.Kind == model.CauseNotAssigned && a.Node != nil && t.Blocked.Resource.Assigned != nil {
		t.Blocked = Why{Cause: cause} // it was asked for before it had a node
	}
}

// clear takes one flag from an action, if it has it.
func (g *Graph) clear(a *Action, flag Flags, why Why) {
	if !a.Is(flag) {
		return
	}
	a.Flags &^= flag
	g.touch(a)
	if g.tracing && flag&(Optional|Runnable) != 0 {
		if a.Trace == nil {
			a.Trace = g.traceSlab.New()
		}
		if flag == Optional {
			a.Trace.Required = why
		} else {
			a.Trace.Blocked = why
		}
	}
}

func (g *Graph) set(a *Action, flag Flags) {
	if !a.Is(flag) {
		a.Flags |= flag
		g.touch(a)
	}
}

// Withdraw adjusts the actions of a primitive that is to run nowhere: it must
// stop, and can neither start nor be monitored as running.
func (g *Graph) Withdraw(r *sched.Resource, cause sched.Cause) {
	for _, a := range g.list(r).actions {
		switch {
		case a.Task == Stop:
			g.Require(a, cause)
		case a.Task == Start, a.Recurring() && !a.Is(ExpectsStopped):
			g.Block(a, cause)
		}
	}
}

// RequireFor makes a collective's action required, because one within it is.
func (g *Graph) RequireFor(a, within *Action) { g.clear(a, Optional, member(within)) }

// BlockFor makes an action unrunnable, because one that it needs is.
func (g *Graph) BlockFor(a, needed *Action) {
	g.clear(a, Runnable, Why{sched.Cause{Kind: model.CauseOrdering, Resource: needed.Resource}, needed})
}
