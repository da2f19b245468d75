package explain

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// stalls are the actions of the transition that never become ready.
type stalls struct {
	// awaits gives each of them one input that is not done either.
	awaits map[*ordering.Action]*ordering.Action
	known  map[*ordering.Action][]*reason
}

func (d *diagnosis) findStalls() *stalls {
	s := &stalls{awaits: map[*ordering.Action]*ordering.Action{}, known: map[*ordering.Action][]*reason{}}
	if d.result.Outcome == pengine.Completed {
		return s
	}
	g := d.w.Graph
	pending, waiters := make([]int, len(g.Actions())), make([][]*ordering.Action, len(g.Actions()))
	var ready []*ordering.Action
	for _, synapse := range g.Synapses() {
		a := synapse.Action
		for _, in := range synapse.Inputs {
			if in.Awaited {
				pending[a.ID]++
				waiters[in.First.ID] = append(waiters[in.First.ID], a)
			}
		}
		if pending[a.ID] == 0 {
			ready = append(ready, a)
		}
	}
	for i := 0; i < len(ready); i++ {
		for _, waiter := range waiters[ready[i].ID] {
			pending[waiter.ID]--
			if pending[waiter.ID] == 0 {
				ready = append(ready, waiter)
			}
		}
	}
	for _, synapse := range g.Synapses() {
		undone := func(in ordering.Input) bool { return in.Awaited && (pending[in.First.ID] > 0 || !in.First.Scheduled()) }
		if i := slices.IndexFunc(synapse.Inputs, undone); i >= 0 {
			s.awaits[synapse.Action] = synapse.Inputs[i].First
		}
	}
	return s
}

// whyStalled tells why an action that is in the transition never runs, if so.
func (d *diagnosis) whyStalled(a *ordering.Action) []*reason {
	if d.stalls == nil {
		d.stalls = d.findStalls()
	}
	s := d.stalls
	if s.awaits[a] == nil {
		return nil
	}
	// Follow what it waits for, to a loop or to an action that is not there.
	var path []*ordering.Action
	at := map[*ordering.Action]int{}
	for s.known[a] == nil {
		if i, again := at[a]; again {
			loop := []*reason{d.loopReason(path[i:])}
			for _, member := range path[i:] {
				s.known[member] = loop
			}
			path = path[:i]
		} else if s.awaits[a] == nil {
			s.known[a] = d.whyMissing(a)
		} else {
			at[a], path, a = len(path), append(path, a), s.awaits[a]
		}
	}
	for _, waiter := range slices.Backward(path) {
		s.known[waiter] = d.throughOrdering(waiter, ordering.Why{Cause: sched.Cause{Name: constraintBetween(a, waiter)}, By: a}, false, s.known[a])
		a = waiter
	}
	return s.known[a]
}

func (d *diagnosis) whyMissing(a *ordering.Action) []*reason {
	if reasons := d.whyBlocked(a); len(rootsOf(reasons)) > 0 {
		return reasons
	}
	return []*reason{fact(model.CauseNotScheduled, a.Resource, one(a.Node), "the transition waits for %s, which is not part of it", d.w.Graph.Text(a))}
}

func constraintBetween(first, then *ordering.Action) string {
	for before, id := range then.Predecessors() {
		if before == first && id != "" {
			return id
		}
	}
	return ""
}

// loopReason tells of actions each of which waits for the next, and the last for the first.
func (d *diagnosis) loopReason(actions []*ordering.Action) *reason {
	oldest := slices.Index(actions, slices.MinFunc(actions, func(a, b *ordering.Action) int { return int(a.ID - b.ID) }))
	actions = slices.Concat(actions[oldest:], actions[:oldest])
	var members, ids, makers, waits []string
	for i, a := range actions {
		first := actions[(i+1)%len(actions)]
		id := constraintBetween(first, a)
		if a.Resource != nil && a.Resource.Kind == sched.Primitive {
			members = append(members, nameOf(a.Resource))
		}
		if id != "" {
			ids, makers = append(ids, id), append(makers, strings.Trim(d.citation(id), " ()"))
		} else if r := a.Resource; r != nil && r.Parent != nil && r.Parent.Kind == sched.Group && first.Resource != r {
			makers = append(makers, "group "+r.Parent.ConfigName)
		}
		if link := d.orderingReason(a, first, id, false); link != nil {
			waits = append(waits, link.Text)
		}
	}
	said := fact(model.CauseOrderingLoop, nil, nil, "the actions of %s wait for each other in a loop", list(prose.Distinct(members)))
	if len(members) == 0 {
		said.Text = "actions wait for each other in a loop"
	}
	slices.Sort(makers)
	if len(makers) > 0 {
		said.Text += ", made by " + list(slices.Compact(makers))
	}
	ids = prose.Distinct(ids)
	if len(ids) > 0 {
		said.Constraint = ids[0]
	}
	waits = prose.Distinct(waits)
	if len(waits) > 0 {
		said.detail("In the loop, %s.", prose.Some(waits, 12))
	}
	return said.mendedBy(func() (remedies []remedy) {
		// The newest constraint is the likeliest mistake.
		for _, c := range slices.Backward(d.w.Cluster.Constraints) {
			if slices.Contains(ids, c.ConstraintID()) {
				remedies = append(remedies, removeConstraint(c.ConstraintID(), drastic))
			}
		}
		return remedies
	})
}

// colocationLoopReasons tells of the shortest ring of mandatory colocations through a
// top-level resource, if there is one.
func (d *diagnosis) colocationLoopReasons(top *sched.Resource) []*reason {
	from := map[*sched.Resource][]*colocation.Colocation{}
	for _, c := range d.w.Colocations.All() {
		if c.Score >= model.Infinity && c.Explicit {
			from[c.Dependent.Top()] = append(from[c.Dependent.Top()], c)
		}
	}
	reachedBy := map[*sched.Resource]*colocation.Colocation{}
	for queue := []*sched.Resource{top}; len(queue) > 0 && reachedBy[top] == nil; queue = queue[1:] {
		for _, c := range from[queue[0]] {
			if next := c.Primary.Top(); reachedBy[next] == nil {
				reachedBy[next], queue = c, append(queue, next)
			}
		}
	}
	var members, ids, bonds []string
	for c := reachedBy[top]; c != nil; c = reachedBy[c.Dependent.Top()] {
		members, ids, bonds = append(members, nameOf(c.Dependent)), append(ids, c.ID), append(bonds, d.bondReason(c).Text)
		if c.Dependent.Top() == top {
			break
		}
	}
	if len(members) == 0 {
		return nil
	}
	slices.Sort(members)
	slices.Sort(ids)
	slices.Reverse(bonds)
	said := fact(model.CauseColocationLoop, nil, nil, "%s must run with each other in a loop, made by colocation %s", list(members), list(slices.Compact(ids)))
	return []*reason{said.constraint(ids[0]).detail("In the loop, %s.", prose.Some(bonds, 12)).detail("Whichever is placed first finds the next without a node.")}
}
