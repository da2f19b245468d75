// Package notify tells the instances of a clone, before and after, that their
// siblings start, stop, or change role.
//
// Each such change has a round of pseudo-actions, which are planned with the
// clone and take part in propagation. The notifications themselves are made
// afterwards, when it is known what will really happen.
package notify

import (
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Round is the pseudo-actions around one task. The zero value is no round.
type Round struct {
	task      ordering.Task
	pre, post phase
}

// phase is the pair of pseudo-actions that notifications come between.
type phase struct{ begin, end *ordering.Action }

func keys(task ordering.Task, notice ordering.Notice) (begin, end ordering.Key) {
	return ordering.Key{Task: task, Notice: notice}, ordering.Key{Task: task, Notice: notice + 1}
}

// NewRound surrounds a task of a clone, whose own pseudo-actions must exist.
func NewRound(w *state.World, clone *sched.Resource, task ordering.Task) Round {
	opening, closing := w.Graph.Find(clone, task.Key(), nil), w.Graph.Find(clone, task.Completion().Key(), nil)
	pre := newPhase(w, clone, ordering.Pre, opening)
	w.Graph.Link(pre.begin, pre.end, ordering.Ordered)
	w.Graph.Link(pre.end, opening, ordering.Ordered)
	post := newPost(w, clone, closing)
	w.Graph.Link(pre.end, post.begin, ordering.Ordered)
	return Round{task, pre, post}
}

func newPhase(w *state.World, r *sched.Resource, notice ordering.Notice, about *ordering.Action) phase {
	begin, end := keys(about.Task, notice)
	p := phase{w.Pseudo(r, begin), w.Pseudo(r, end)}
	if about.Required() {
		w.Graph.RequireFor(p.begin, about)
		w.Graph.RequireFor(p.end, about)
	}
	return p
}

func newPost(w *state.World, r *sched.Resource, closing *ordering.Action) phase {
	post := newPhase(w, r, ordering.Post, closing)
	for _, a := range [...]*ordering.Action{post.begin, post.end} {
		a.Flags |= ordering.Urgent
		if !closing.Is(ordering.Runnable) {
			w.Graph.BlockFor(a, closing)
		}
	}
	w.Graph.Link(closing, post.begin, ordering.FirstImpliesThen)
	w.Graph.Link(post.begin, post.end, ordering.FirstImpliesThen)
	return post
}

// Before makes one round end before another begins.
func (r Round) Before(w *state.World, next Round) {
	w.Graph.Link(r.post.end, next.pre.begin, ordering.Ordered)
}

func roundOf(w *state.World, clone *sched.Resource, task ordering.Task) Round {
	find := func(task ordering.Task, notice ordering.Notice) phase {
		begin, end := keys(task, notice)
		return phase{w.Graph.Find(clone, begin, nil), w.Graph.Find(clone, end, nil)}
	}
	return Round{task, find(task, ordering.Pre), find(task.Completion(), ordering.Post)}
}

// Clone makes a clone's notifications. Only with listed do they carry the lists
// of who does what, which are long and affect nothing.
func Clone(w *state.World, clone *sched.Resource, listed bool) {
	if !clone.Is(sched.Notify) {
		return
	}
	var lists sched.Settings
	if listed {
		lists = listsOf(w, clone)
	}
	for _, task := range [...]ordering.Task{ordering.Start, ordering.Stop, ordering.Promote, ordering.Demote} {
		round := roundOf(w, clone, task)
		if round.pre.begin == nil {
			continue
		}

		// A round is required only if some instance really carries out its task.
		acts := false
		for leaf := range clone.Leaves() {
			acts = acts || actingOn(w, leaf, task) != nil
		}
		if acts {
			for _, a := range [...]*ordering.Action{round.pre.begin, round.pre.end, round.post.begin, round.post.end} {
				w.Graph.Require(a, sched.Cause{Kind: model.CauseNotification, Resource: clone})
			}
		}
		(&sender{w, round, lists}).send(clone, acts || task == ordering.Stop)
	}
}

// AfterFencing tells a primitive's siblings that fencing has stopped it.
func AfterFencing(w *state.World, stop, fencing *ordering.Action) {
	r := stop.Resource
	lists := sched.Settings{model.Pair("notify_stop_resource", r.Name), model.Pair("notify_stop_uname", stop.Node.Name)}
	(&sender{w, Round{task: ordering.Stop, post: newPost(w, r, fencing)}, lists}).send(r.Outermost(), true)
}

// Meta returns the meta-attributes that say which notification an action is.
func Meta(w *state.World, a *ordering.Action) sched.Settings {
	key := a.Key
	if key.Notice == ordering.NoNotice {
		return nil
	}
	if anchor := w.ExtraOf(a).Anchor; anchor != nil {
		key = anchor.Key
	}
	when := ordering.Pre
	if key.Notice >= ordering.Post {
		when = ordering.Post
	}
	return sched.Settings{
		model.Pair("notify_type", when.String()),
		model.Pair("notify_operation", string(w.Graph.TaskName(Subject(a)))),
		model.Pair("notify_key_type", key.Notice.String()),
		model.Pair("notify_key_operation", string(w.Graph.TaskName(key.Task))),
	}
}

// Subject returns the task that a notification is about, or the action's own.
func Subject(a *ordering.Action) ordering.Task {
	switch {
	case a.Key.Notice == ordering.NoNotice:
		return a.Task
	case a.Key.Task == ordering.Fence:
		return ordering.Stop
	}
	return a.Key.Task.Base()
}

// actingOn returns the first node, by ID, on which a primitive will really
// carry out a task, or nil.
func actingOn(w *state.World, r *sched.Resource, task ordering.Task) (first *sched.Node) {
	for a := range w.Graph.Matching(r, task.Key(), nil) {
		if a.Node != nil && a.Required() && (a.Is(ordering.Runnable) || task == ordering.Stop && a.Node.Is(sched.Unclean)) &&
			(first == nil || a.Node.UUID < first.UUID) {
			first = a.Node
		}
	}
	return first
}
