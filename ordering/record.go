package ordering

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Side is one end of an ordering: a particular action, or all those that a
// resource will have under a key.
type Side struct {
	resource *sched.Resource
	action   *Action
	key      Key
}

// Each returns the side that stands for all of a resource's actions with a task.
func Each(r *sched.Resource, task Task) Side { return Side{resource: r, key: task.Key()} }

// This returns the side that stands for one action.
func This(a *Action) Side { return Side{a.Resource, a, a.Key} }

func (s Side) task() Task {
	if s.action != nil {
		return s.action.Task
	}
	return s.key.Task
}

type ordering struct {
	first, then Side
	relation    Relation
	constraint  *string
}

// Record notes an implicit ordering. It becomes edges only in [Graph.Settle],
// once all actions exist.
func (g *Graph) Record(first, then Side, relation Relation) { g.Constrain(first, then, relation, nil) }

// Constrain is like Record, for an ordering that the constraint with the given
// ID asks for.
func (g *Graph) Constrain(first, then Side, relation Relation, id *string) {
	g.orderings.Add(ordering{first, then, relation, id})
	a, b := first.resource, then.resource
	if b != nil && b.Is(sched.Migratable) && a != nil && a != b && !a.Contains(b) && !b.Contains(a) {
		g.orderMigration(a, first.task(), b, then.task(), id)
	}
}

// orderMigration makes a migration of b wait for whatever b's start or stop does.
func (g *Graph) orderMigration(a *sched.Resource, first Task, b *sched.Resource, then Task, id *string) {
	add := func(first, then Task, relation Relation) {
		g.orderings.Add(ordering{Each(a, first), Each(b, then), relation, id})
	}
	relation := Ordered
	switch {
	case first == then && (then == Start || then == Stop):
		if a.Is(sched.Migratable) {
			relation |= IfFirstUnmigratable
			if then == Start {
				add(MigrateFrom, MigrateTo, Ordered)
			}
		}
	case first == Promote && then == Start, first == Demote && then == Stop:
	default:
		return
	}
	add(first, MigrateTo, relation)
	if then == Stop && b.MigrationTarget != nil {
		add(first, MigrateFrom, relation)
	}
}

// matches appends the actions that a side stands for, oldest first.
func (g *Graph) matches(list []*Action, s Side) []*Action {
	if s.action != nil {
		return append(list, s.action)
	}
	for _, a := range g.candidates(s.resource, s.key) {
		if a.Key == s.key {
			list = append(list, a)
		}
	}
	return list
}

// resolve turns the orderings into edges, in the order they were recorded.
func (g *Graph) resolve() {
	g.edgeSlab.Reserve(g.orderings.Len() / 2)
	var firsts, thens []*Action
	for o := range g.orderings.All() {
		firsts = g.matches(firsts[:0], o.first)
		if len(firsts) == 0 {
			standIn := g.standIn(o)
			if standIn == nil {
				continue
			}
			firsts = append(firsts, standIn)
		}
		thens = g.matches(thens[:0], o.then)
		for _, first := range firsts {
			relation := o.relation
			if first.Is(MigrationAbort) && first.Resource == o.then.resource {
				relation &^= FirstImpliesThen // the copy on the target is not restarted
			}
			for _, then := range thens {
				g.link(first, then, relation, o.constraint)
			}
		}
	}
}

// standIn makes the action that an ordering waits for and that nobody planned.
// It cannot run, which is how a resource that will not start blocks others.
func (g *Graph) standIn(o *ordering) *Action {
	r, key := o.first.resource, o.first.key
	if r == o.then.resource ||
		key.Task == Stop && r.OverallRole() == sched.Stopped ||
		key.Task == Demote && r.OverallRole() == sched.Unpromoted {
		return nil
	}
	a := g.Add(r, key, nil)
	g.Block(a, sched.Cause{Kind: model.CauseNotScheduled, Resource: r})
	return a
}
