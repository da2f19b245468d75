package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// expectation is a setting that takes a resource for a promotable one.
type expectation struct {
	label string
	// inherited marks an order whose second action is the same as its first, as it
	// is if left out.
	inherited bool
}

// expectations returns those that are not met, by top-level resource.
func (c *checker) expectations() map[*sched.Resource][]expectation {
	l := c.layout
	found := map[*sched.Resource][]expectation{}
	note := func(r *sched.Resource, expects bool, e expectation) {
		if expects && promotable(r) == nil {
			found[r.Top()] = append(found[r.Top()], e)
		}
	}
	isRole := func(role model.Role) bool { return role == model.Promoted || role == model.Unpromoted }
	isAction := func(action model.Action) bool { return action == model.Promote || action == model.Demote }
	for _, r := range l.resources {
		for _, name := range []string{"promoted-max", "promoted-node-max", "master-max", "master-node-max"} {
			note(r, r.Kind == sched.Clone && value.Count(l.Def(r).Meta.Get(name)) > 0, expectation{label: name})
		}
		// pcs copies these from the agent even for a resource that is not cloned.
		chosen := r.Top().Kind == sched.Clone && agentspec.GapIn(c.cluster, r.ConfigName).StandIn == ""
		for _, op := range l.Def(r).Operations {
			note(r, chosen && op.Role.Canonical() == model.Promoted, expectation{label: "the Promoted " + string(op.Name) + " of " + r.ConfigName})
		}
		for _, location := range l.locations[r] {
			note(r, isRole(location.Role) && l.configuredLocations[location.ID].Pattern == "", expectation{label: location.ID})
		}
	}
	for _, k := range l.colocations {
		note(k.dependent, isRole(k.DependentRole), expectation{label: k.ID})
		note(k.primary, isRole(k.PrimaryRole), expectation{label: k.ID})
	}
	for _, o := range l.orders {
		note(o.first, isAction(o.FirstAction), expectation{label: o.ID})
		note(o.then, isAction(o.ThenAction), expectation{o.ID, o.ThenAction == model.Promote && o.FirstAction == model.Promote && promotable(o.first) != nil})
	}
	return found
}

// mayPromote reports whether the agent has a promote action, for all that is known.
func (p *primitive) mayPromote() bool {
	return p.spec.Promotes() || !p.spec.Known() && strings.EqualFold(p.def.Agent.Class, "ocf")
}

func notPromotable(c *checker) {
	expectations := c.expectations()
	for _, r := range c.layout.Resources {
		members := c.layout.within[r]
		judgedElsewhere := func(p *primitive) bool { return p.sketched || p.needsPromotableClone() }
		if len(expectations[r]) == 0 || slices.ContainsFunc(members, judgedElsewhere) {
			continue
		}
		var labels []string
		allInherited := true
		for _, e := range expectations[r] {
			labels = append(labels, e.label)
			allInherited = allInherited && e.inherited
		}
		name := r.ConfigName
		d := c.report(name, "%s is not promotable, so it is never promoted, although %s %s it to be", name, list(labels), agree(labels, "expects", "expect"))
		switch {
		case allInherited:
			d.fix("give %s the second action start, as in then-action=start or %s:start; left out, it is the same as the first", list(labels), name)
		case !slices.ContainsFunc(members, (*primitive).mayPromote):
			d.fix("its agent cannot promote: name Started or start for %s there, and drop what is only for a promoted role", name)
		case r.Kind == sched.Clone:
			d.fix("set promotable=true on %s if its agent can promote, or else drop the roles", name)
		case r.Kind == sched.Bundle:
			d.fix("set promoted-max on the container of %s if its agent can promote, or else drop the roles", name)
		default:
			d.fix("name Started or start for %s in these constraints or, if its agent can promote, put it in a clone with promotable=true", name)
		}
	}
}

// noPromotionScore leaves a clone alone until it runs, because it is the agent
// that sets the score.
func noPromotionScore(c *checker) {
	if c.result.Transition == nil {
		return
	}
	var scored map[string]bool
	for r := range c.configured {
		if r.Kind != pengine.Clone || !r.Promotable || !r.Active || !r.Managed || r.Disabled || r.Children[0].Disabled {
			continue
		}
		if scored == nil {
			scored = c.positivelyScored()
		}
		members := r.Children[:1]
		if members[0].Kind == pengine.Group {
			members = members[0].Children
		}
		if slices.ContainsFunc(members, func(m pengine.ResourceStatus) bool { return scored[m.ConfigID] }) || !c.staysUnpromoted(r) {
			continue
		}
		attribute := vocab.PromotionScore(members[0].ConfigID)
		var values []string
		for _, n := range c.status.Nodes {
			if text, ok := sched.Settings(n.Attributes).Lookup(attribute); ok {
				values = append(values, text+" on "+n.Name+unavailable(&n))
			}
		}
		state := "is not set on any node"
		if len(values) > 0 {
			state = "is " + list(values)
		}
		c.report(r.ConfigID, "%s runs but is promoted nowhere, because no usable node has a positive promotion score: %s %s", r.ConfigID, attribute, state).
			fix("find out from the agent's log why it gives no score, which it sets with crm_attribute --promotion").
			at(members[0].ConfigID)
	}
}

func unavailable(n *pengine.NodeStatus) string {
	switch {
	case !n.Online:
		return " (offline)"
	case n.Standby:
		return " (standby)"
	}
	return ""
}

// positivelyScored returns the primitives that some usable node would promote.
func (c *checker) positivelyScored() map[string]bool {
	scored := map[string]bool{}
	for i := range c.status.Nodes {
		for _, attr := range c.status.Nodes[i].Attributes {
			if name, ok := vocab.ScoredPrimitive(attr.Name); ok && unavailable(&c.status.Nodes[i]) == "" {
				if score, _ := value.Score(attr.Value); score > 0 {
					scored[value.BaseName(name)] = true
				}
			}
		}
	}
	return scored
}

// staysUnpromoted reports whether, after the plan, a clone has an instance that
// was running already, and none that is promoted.
func (c *checker) staysUnpromoted(clone *pengine.ResourceStatus) bool {
	stays := false
	for _, instance := range clone.Children {
		if instance.Kind == pengine.Group {
			instance = instance.Children[0]
		}
		role := instance.Role
		if i := slices.IndexFunc(c.result.Changes, func(change pengine.Change) bool { return change.Resource == instance.ID }); i >= 0 {
			role = c.result.Changes[i].NextRole
		}
		if role == model.Promoted {
			return false
		}
		stays = stays || instance.Active && !instance.Failed && role != model.Stopped
	}
	return stays
}
