// Package plan makes the actions that take each resource from its current role
// and node to its next.
//
// It also makes the actions that would restart a resource, as optional ones:
// an ordering may yet require them.
package plan

import (
	"github.com/pacesim/pacesim/internal/engine/notify"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

type planner struct{ *state.World }

// Actions plans every resource.
func Actions(w *state.World) {
	for _, r := range w.Resources {
		planner{w}.resource(r)
	}
}

func (w planner) resource(r *sched.Resource) {
	switch r.Kind {
	case sched.Primitive:
		w.primitive(r)
	case sched.Group:
		w.group(r)
	case sched.Clone:
		w.clone(r)
	case sched.Bundle:
		w.bundle(r)
	}
}

// span makes the pseudo-actions that open and close a task of a collective.
func (w planner) span(r *sched.Resource, task ordering.Task) (opening, closing *ordering.Action) {
	return w.Pseudo(r, task.Key()), w.Pseudo(r, task.Completion().Key())
}

// urgentSpan is like span, for a clone or bundle. Both actions are required if
// the action by is not nil, and the closing one survives an aborted transition.
func (w planner) urgentSpan(r *sched.Resource, task ordering.Task, by *ordering.Action) (opening, closing *ordering.Action) {
	opening, closing = w.span(r, task)
	closing.Flags |= ordering.Urgent
	if by != nil {
		w.Graph.RequireFor(opening, by)
		w.Graph.RequireFor(closing, by)
	}
	return opening, closing
}

func (w planner) group(g *sched.Resource) {
	for _, member := range g.Children {
		w.primitive(member)
	}
	w.span(g, ordering.Start)
	w.span(g, ordering.Stop)
	if g.Is(sched.Promotable) || g.Parent == nil && w.Def(g).IsTrue("promotable") {
		w.span(g, ordering.Demote)
		w.span(g, ordering.Promote)
	}
}

// required returns a required action of a primitive that has any of the flags.
func (w planner) required(r *sched.Resource, task ordering.Task, flags ordering.Flags) *ordering.Action {
	for a := range w.Graph.Matching(r, task.Key(), nil) {
		if a.Required() && (flags == 0 || a.Is(flags)) {
			return a
		}
	}
	return nil
}

func either(a, b *ordering.Action) *ordering.Action {
	if a != nil {
		return a
	}
	return b
}

// instances plans the instances of a clone or bundle, and its starting and stopping.
func (w planner) instances(r *sched.Resource) {
	var starting, stopping *ordering.Action
	active, restarting := false, false
	for _, instance := range r.Instances() {
		w.resource(instance)
		for leaf := range instance.Leaves() {
			start := w.required(leaf, ordering.Start, ordering.Runnable)
			stop := w.required(leaf, ordering.Stop, ordering.Runnable|ordering.Pseudo)
			starting, stopping = either(starting, start), either(stopping, stop)
			active, restarting = active || len(leaf.Active) > 0, restarting || start != nil && stop != nil
		}
	}

	// What waits for the collective is blocked if no instance will run, and can
	// migrate unless an instance restarts.
	if _, running := w.urgentSpan(r, ordering.Start, starting); !active && starting == nil {
		w.Graph.Block(running, sched.Cause{Kind: model.CauseNotScheduled, Resource: r})
	}
	if stop, _ := w.urgentSpan(r, ordering.Stop, stopping); !restarting {
		stop.Flags |= ordering.Migratable
	}
}

func (w planner) clone(clone *sched.Resource) {
	w.instances(clone)
	var start, stop notify.Round
	if clone.Is(sched.Notify) {
		start, stop = notify.NewRound(w.World, clone, ordering.Start), notify.NewRound(w.World, clone, ordering.Stop)
		stop.Before(w.World, start)
	}
	if !clone.Is(sched.Promotable) {
		return
	}

	// Pacemaker plans the instances a second time, and that can change them.
	var promoting, demoting *ordering.Action
	for _, instance := range clone.Children {
		w.resource(instance)
		for leaf := range instance.Leaves() {
			promoting = either(promoting, w.required(leaf, ordering.Promote, 0))
			demoting = either(demoting, w.required(leaf, ordering.Demote, 0))
		}
	}

	// The rounds of notifications run in the order demote, stop, start, promote.
	round := func(task ordering.Task, by *ordering.Action) (round notify.Round) {
		w.urgentSpan(clone, task, by)
		if clone.Is(sched.Notify) {
			round = notify.NewRound(w.World, clone, task)
		}
		return round
	}
	promote, demote := round(ordering.Promote, promoting), round(ordering.Demote, demoting)
	for _, pair := range [...][2]notify.Round{{stop, promote}, {start, promote}, {demote, promote}, {demote, start}, {demote, stop}} {
		pair[0].Before(w.World, pair[1])
	}
	for _, instance := range clone.Children {
		instance.Priority = clone.Priority // promotion had borrowed it
	}
}

func (w planner) bundle(bundle *sched.Resource) {
	for _, replica := range bundle.Replicas {
		for _, part := range [...]*sched.Resource{replica.IP, replica.Container, replica.Connection} {
			if part != nil {
				w.primitive(part)
			}
		}
	}
	w.instances(bundle)
	if clone := bundle.InnerClone(); clone != nil {
		w.clone(clone)
		if clone.Is(sched.Promotable) {
			w.urgentSpan(bundle, ordering.Promote, nil)
			w.urgentSpan(bundle, ordering.Demote, nil)
		}
	}
}
