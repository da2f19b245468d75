package constrain

import (
	"cmp"
	"math"
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// style is how strictly, and which way, an ordering binds.
type style struct {
	kind      model.OrderKind
	symmetric bool
	inverse   bool
	// anyOf names the set of first actions, if one of them will do.
	anyOf string
}

func styleOf(kind model.OrderKind, symmetrical model.Bool) style {
	if kind != model.Optional && kind != model.Serialize {
		kind = model.Mandatory
	}
	return style{kind: kind, symmetric: kind != model.Serialize && symmetrical.Or(true)}
}

func (s style) inverted() style {
	s.inverse = true
	return s
}

func (s style) relation(first ordering.Task) ordering.Relation {
	switch {
	case s.kind == model.Optional:
		return ordering.Ordered
	case s.kind == model.Serialize:
		return ordering.Serialize
	case s.inverse:
		return ordering.Ordered | ordering.ThenImpliesFirst
	case !s.symmetric:
		return ordering.Ordered | ordering.Asymmetric
	case first == ordering.Start || first == ordering.Promote:
		return ordering.Ordered | ordering.FirstImpliesThen | ordering.UnrunnableFirstBlocks
	}
	return ordering.Ordered | ordering.FirstImpliesThen
}

// step is a resource with one of its tasks.
type step struct {
	r    *sched.Resource
	task ordering.Task
}

func (s step) side() ordering.Side { return ordering.Each(s.r, s.task) }
func (s step) undone() step        { return step{s.r, s.task.Inverse()} }

func (c constraint) task(action model.Action) ordering.Task {
	return c.Graph.Task(cmp.Or(action, model.Start))
}

func (c constraint) sequence(first, then step, s style) {
	if first.task == ordering.NoTask || then.task == ordering.NoTask {
		c.Warn(model.Ignored, *c.id, "its actions have no opposites, so it is not symmetrical")
		return
	}
	c.Graph.Constrain(first.side(), then.side(), s.relation(first.task), c.id)
	c.noteOrder(first, then, s)
}

func (c constraint) noteOrder(first, then step, s style) {
	if c.Trace && !s.inverse {
		c.Orders = append(c.Orders, state.Order{
			ID: *c.id, Kind: s.kind, Symmetrical: s.symmetric, AnyOf: s.anyOf,
			First: first.r, FirstAction: c.Graph.TaskName(first.task), Then: then.r, ThenAction: c.Graph.TaskName(then.task),
		})
	}
}

func (c constraint) order(o *model.Order) {
	s := styleOf(o.Kind, o.Symmetrical)
	sets := c.expand(o.Sets)
	if len(sets) == 0 {
		sets = c.simpleOrder(o, s)
	}
	var previous []step
	for i, set := range sets {
		steps := make([]step, len(set.Resources))
		for k, name := range set.Resources {
			steps[k] = step{c.resource(name), c.task(set.Action)}
			if steps[k].r == nil {
				return
			}
		}
		c.orderWithin(steps, set, o)
		if len(previous) > 0 && len(steps) > 0 {
			c.orderBetween(previous, sets[i-1], steps, set, i-1, s)
			if s.symmetric {
				c.orderBetween(undone(steps), set, undone(previous), sets[i-1], i, s.inverted())
			}
		}
		previous = steps
	}
}

func undone(steps []step) []step {
	inverses := make([]step, len(steps))
	for i, s := range steps {
		inverses[i] = s.undone()
	}
	return inverses
}

// simpleOrder reads an ordering without sets. If a side is a tag or a template,
// it returns the two sets that the constraint amounts to.
func (c constraint) simpleOrder(o *model.Order, s style) []model.ResourceSet {
	firsts, firstResource, ok := c.side(o.First)
	if !ok {
		return nil
	}
	thens, thenResource, ok := c.side(o.Then)
	if !ok {
		return nil
	}
	if firstResource == nil || thenResource == nil {
		if firstResource != nil {
			firsts.Resources = []string{o.First}
		}
		if thenResource != nil {
			thens.Resources = []string{o.Then}
		}
		firsts.Action, thens.Action = o.FirstAction, o.ThenAction
		return []model.ResourceSet{firsts, thens}
	}

	first, then := step{firstResource, c.task(o.FirstAction)}, step{thenResource, c.task(cmp.Or(o.ThenAction, o.FirstAction))}
	if minimum := c.minimumInstances(first.r, o); minimum > 0 {
		instances := make([]step, len(first.r.Children))
		for i, instance := range first.r.Children {
			instances[i] = step{instance, first.task}
		}
		c.orderAfterSome("clone-one-or-more:"+*c.id, minimum, instances, []step{then}, s)
		c.noteOrder(first, then, s)
	} else {
		c.sequence(first, then, s)
	}
	if s.symmetric {
		c.sequence(then.undone(), first.undone(), s.inverted())
	}
	return nil
}

// minimumInstances returns how many of a clone's instances satisfy an ordering,
// or zero if it waits for the clone as a whole.
func (c constraint) minimumInstances(first *sched.Resource, o *model.Order) int32 {
	if first.Kind != sched.Clone {
		return 0
	}
	if text, ok := c.Def(first).Meta.Lookup("clone-min"); ok {
		return int32(min(value.Count(text), math.MaxInt32))
	}
	if o.RequireAll != "" && !o.RequireAll.Or(false) {
		return 1
	}
	return 0
}

// orderAfterSome makes thens wait until a minimum of the firsts can run.
func (c constraint) orderAfterSome(label string, minimum int32, firsts, thens []step, s style) {
	gate, _ := c.Graph.Labelled(label, ordering.Marker, nil)
	gate.Threshold = minimum
	for _, first := range firsts {
		c.Graph.Constrain(first.side(), ordering.This(gate), ordering.MinRunnable|ordering.FirstImpliesThenGraphed, c.id)
	}
	for _, then := range thens {
		c.Graph.Constrain(ordering.This(gate), then.side(), s.relation(firsts[0].task)|ordering.UnrunnableFirstBlocks, c.id)
	}
}

func (c constraint) orderWithin(steps []step, set model.ResourceSet, o *model.Order) {
	s := styleOf(cmp.Or(set.Kind, o.Kind), o.Symmetrical)
	if set.Kind == "" && set.Score != nil {
		s.symmetric = o.Symmetrical.Or(true) // a score makes the set's own kind decide
	}
	sequential := set.Sequential.Or(true)
	for i, first := range steps {
		// A serialized set orders every pair, and a sequential one only neighbours.
		later := steps[i+1:]
		switch {
		case s.kind == model.Serialize:
		case sequential:
			later = later[:min(len(later), 1)]
		default:
			return
		}
		for _, then := range later {
			c.sequence(first, then, s)
		}
	}

	// The inverse actions run backwards.
	for i := 1; i < len(steps) && s.symmetric && sequential; i++ {
		c.sequence(steps[i].undone(), steps[i-1].undone(), s.inverted())
	}
}

// orderBetween orders the steps of one set, the constraint's number-th, before
// those of another.
func (c constraint) orderBetween(firsts []step, firstSet model.ResourceSet, thens []step, thenSet model.ResourceSet, number int, s style) {
	// With require-all=false any one is enough, except when they are going down.
	if task := firsts[0].task; !firstSet.RequireAll.Or(true) && task != ordering.Stop && task != ordering.Demote && task != ordering.NoTask {
		gate := "one-or-more:" + cmp.Or(firstSet.ID, *c.id+"-"+strconv.Itoa(number))
		c.orderAfterSome(gate, 1, firsts, thens, s)
		for _, first := range firsts {
			for _, then := range thens {
				c.noteOrder(first, then, style{kind: model.Optional, inverse: s.inverse, anyOf: gate})
			}
		}
		return
	}
	// Here, unlike within a set, a set is sequential only if it says so.
	end := func(steps []step, set model.ResourceSet, last bool) []step {
		switch {
		case !set.Sequential.Or(false):
			return steps
		case last:
			return steps[len(steps)-1:]
		}
		return steps[:1]
	}
	for _, first := range end(firsts, firstSet, !s.inverse) {
		for _, then := range end(thens, thenSet, s.inverse) {
			c.sequence(first, then, s)
		}
	}
}
