package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// moment is the beginning or the end of an action.
type moment struct {
	resource *sched.Resource
	action   model.Action
	end      bool
}

// wait is why one moment follows another: a constraint, a group's own order or,
// if it is zero, the nature of things.
type wait struct {
	order *order
	group *sched.Resource
	// first and then are the members, for a group.
	first, then *sched.Resource
}

func opposite(action model.Action) model.Action {
	switch action {
	case model.Start:
		return model.Stop
	case model.Stop:
		return model.Start
	case model.Promote:
		return model.Demote
	case model.Demote:
		return model.Promote
	}
	return action
}

// timeline returns what must happen before what, should everything happen at
// once. It leaves out that a restart stops before it starts, which would make
// loops of orders that are never in play together.
func (l *layout) timeline() *network[moment, wait] {
	if l.moments != nil {
		return l.moments
	}
	n := new(network[moment, wait])
	l.moments = n
	follow := func(first *sched.Resource, a model.Action, then *sched.Resource, b model.Action, why wait) {
		// A member that follows its own group waits only for that to begin.
		n.link(moment{first, a, !first.Contains(then)}, moment{then, b, false}, why)
	}
	for i, o := range l.orders {
		if o.Kind == model.Serialize {
			continue
		}
		follow(o.first, o.FirstAction, o.then, o.ThenAction, wait{order: &l.orders[i]})
		if o.Symmetrical {
			follow(o.then, opposite(o.ThenAction), o.first, opposite(o.FirstAction), wait{order: &l.orders[i]})
		}
	}
	for _, r := range l.resources {
		actions := []model.Action{model.Start, model.Stop}
		if promotable(r) != nil {
			actions = append(actions, model.Promote, model.Demote)
			follow(r, model.Start, r, model.Promote, wait{})
			follow(r, model.Demote, r, model.Stop, wait{})
		}
		for _, action := range actions {
			n.link(moment{r, action, false}, moment{r, action, true}, wait{})
			if r.Parent != nil {
				n.link(moment{r.Parent, action, false}, moment{r, action, false}, wait{group: r.Parent, then: r})
				n.link(moment{r, action, true}, moment{r.Parent, action, true}, wait{group: r.Parent, then: r})
			}
		}
		for i := 1; r.Kind == sched.Group && r.Is(sched.Ordered) && i < len(r.Children); i++ {
			why := wait{group: r, first: r.Children[i-1], then: r.Children[i]}
			follow(why.first, model.Start, why.then, model.Start, why)
			follow(why.then, model.Stop, why.first, model.Stop, why)
		}
	}
	return n
}

// startsBefore reports whether an order or a group, directly or not, has one
// resource start before another.
func (l *layout) startsBefore(first, then *sched.Resource) bool {
	return l.timeline().path(moment{first, model.Start, true}, moment{then, model.Start, false}) != nil
}

func orderingLoops(c *checker) {
	found := false
	if c.layout != nil {
		// A symmetrical loop shows twice: starting, and stopping.
		seen := map[*order]bool{}
		for _, loop := range c.layout.timeline().loops() {
			if slices.ContainsFunc(loop, func(w wait) bool { return w.order != nil && !seen[w.order] }) {
				reportOrderingLoop(c, loop)
				found = true
			}
			for _, w := range loop {
				seen[w.order] = true
			}
		}
	}
	if !found && c.result.Outcome == pengine.Stuck {
		stuckTransition(c)
	}
}

func reportOrderingLoop(c *checker, loop []wait) {
	var ids, steps, members []string
	optional := false
	for i, w := range loop {
		switch {
		case w.order != nil:
			ids = append(ids, w.order.ID)
			optional = optional || w.order.Kind == model.Optional
			steps = append(steps, w.order.ID+" puts "+actionOf(w.order.first, w.order.FirstAction)+" before "+actionOf(w.order.then, w.order.ThenAction))
			members = append(members, w.order.first.ConfigName, w.order.then.ConfigName)
		case w.first != nil:
			steps = append(steps, groupLabel(w.group)+" puts "+w.first.ConfigName+" before "+w.then.ConfigName)
			members = append(members, w.first.ConfigName, w.then.ConfigName)
		case w.group != nil && loop[max(i-1, 0)].group != w.group:
			steps = append(steps, w.then.ConfigName+" is part of "+w.group.ConfigName)
		}
	}
	c.report(ids[0], "%s %s in a loop, so the cluster gets stuck whenever all must act: %s",
		list(members), agree(members, "waits for itself", "wait for each other"), strings.Join(abridge(steps), "; ")).
		fix("remove or reverse %s", oneOf(ids)).lowerIf(optional, Warning)
}

func actionOf(r *sched.Resource, action model.Action) string {
	if action == model.Start {
		return r.ConfigName
	}
	return "the " + string(action) + " of " + r.ConfigName
}

// stuckTransition reports the loops among the actions of the plan itself.
func stuckTransition(c *checker) {
	var actions network[int, string]
	for _, a := range c.result.Transition.Actions {
		for _, before := range a.After {
			actions.link(before, a.ID, value.BaseName(a.Resource))
		}
	}
	for _, loop := range actions.loops() {
		members := slices.DeleteFunc(prose.Distinct(loop), func(name string) bool { return name == "" })
		if len(members) == 0 {
			continue
		}
		var ids []string
		for i, constraint := range c.cluster.Constraints {
			if o, ok := constraint.(*model.Order); ok {
				named := append(membersOf(o.Sets), o.First, o.Then)
				if len(slices.DeleteFunc(named, func(name string) bool { return !slices.Contains(members, name) })) > 1 {
					ids = append(ids, c.cluster.ConstraintName(i))
				}
			}
		}
		if len(ids) == 0 {
			c.report(members[0], "the actions of %s wait for each other in a loop, so the transition never ends", list(members)).
				fix("look at the orderings of these resources")
			continue
		}
		c.report(ids[0], "the actions of %s wait for each other in a loop, through %s, so the transition never ends", list(members), list(ids)).
			fix("remove or reverse %s", oneOf(ids))
	}
}

func missingInterleave(c *checker) {
	l := c.layout
	var clones []*sched.Resource
	causes := map[*sched.Resource][]order{}
	for _, o := range l.orders {
		if o.Kind != model.Mandatory || o.first.Kind < sched.Clone || o.then.Kind != sched.Clone || o.first == o.then ||
			o.then.Is(sched.Interleave) || spread(o.first, "") < 2 || spread(o.then, "") < 2 {
			continue
		}
		// Interleaving ties each instance to its own node's, which there must be.
		paired := o.FirstAction == model.Start && o.ThenAction == model.Start && len(without(c.allowance(o.then).nodes, c.allowance(o.first).nodes)) == 0 &&
			spread(o.first, "") >= min(spread(o.then, ""), len(c.allowance(o.then).nodes)) ||
			slices.ContainsFunc(l.colocations, func(k colocation) bool {
				return k.binds() && k.dependent == o.then && k.primary == o.first && spread(o.first, k.PrimaryRole) > 1 && o.ThenAction == model.Start
			})
		if paired && !c.countsInstances(o) {
			clones = append(clones, o.then)
			causes[o.then] = append(causes[o.then], o)
		}
	}
	for _, clone := range prose.Distinct(clones) {
		var firsts, ids []string
		for _, o := range causes[clone] {
			firsts = append(firsts, o.first.ConfigName)
			ids = append(ids, o.ID)
		}
		c.report(clone.ConfigName, "%s is ordered after %s (%s) without interleave=true, so when one instance of %s restarts, %s restarts on every node",
			clone.ConfigName, list(firsts), list(ids), agree(firsts, firsts[0], "those"), clone.ConfigName).
			fix("set interleave=true on %s", clone.ConfigName)
	}
}

// countsInstances reports whether an order is content with some instances of its
// first clone, wherever they are.
func (c *checker) countsInstances(o order) bool {
	return value.Count(c.layout.Def(o.first).Meta.Get("clone-min")) > 0 || slices.ContainsFunc(c.cluster.Constraints, func(k model.Constraint) bool {
		configured, ok := k.(*model.Order)
		return ok && configured.ID == o.ID && !configured.RequireAll.Or(true)
	})
}
