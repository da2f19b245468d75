package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func missingPromoteOrders(c *checker) {
	for _, k := range c.layout.colocations {
		if !k.binds() || k.PrimaryRole != model.Promoted || k.DependentRole == model.Promoted || promotable(k.primary) == nil {
			continue
		}
		// An order either way round shows that the matter was thought about.
		timeline := c.layout.timeline()
		primary, members := leaves(k.primary)[0], leaves(k.dependent)
		if timeline.path(moment{primary, model.Promote, true}, moment{members[len(members)-1], model.Start, false}) != nil ||
			timeline.path(moment{members[0], model.Start, true}, moment{primary, model.Promote, false}) != nil {
			continue
		}
		dependent, clone := k.dependent.ConfigName, k.primary.ConfigName
		onlyAddresses := c.layout.onlyAddresses(k.dependent)
		consequence := "start too early and fail"
		if onlyAddresses {
			consequence = "let clients in before there is a primary"
		}
		d := c.report(k.ID, "%s puts %s with the promoted %s, but no order makes it wait for the promote, so it can %s", k.ID, dependent, clone, consequence)
		d.fix("add an order: promote %s, then start %s", clone, dependent)
		for _, o := range c.layout.orders {
			if o.first == k.primary && o.then.Top() == k.dependent.Top() && o.FirstAction == model.Start {
				d.fix("%s waits only for the start of %s: give it first-action=promote and then-action=start", o.ID, clone)
			}
		}
		// The guides for HANA have no such order: its address waits for nothing.
		d.lowerIf(onlyAddresses && slices.ContainsFunc(c.layout.within[k.primary], func(p *primitive) bool { return p.spec.IsHANA() }), Note)
	}
}

func isAddress(p *primitive) bool { return p.spec.Address }

// onlyAddresses reports whether a resource does no more than lead clients to its node.
func (l *layout) onlyAddresses(r *sched.Resource) bool {
	return len(l.within[r]) > 0 && len(filter(l.within[r], isAddress)) == len(l.within[r])
}

// awaitsPromote reports whether an order starts something once a clone is promoted.
func (o order) awaitsPromote() bool {
	return o.FirstAction == model.Promote && o.ThenAction == model.Start && promotable(o.first) != nil && o.Kind != model.Serialize
}

// missingPromoteColocations must tell what serves the promoted instance, and
// belongs beside it, from a client, which may run anywhere.
func missingPromoteColocations(c *checker) {
	l := c.layout
	for _, o := range l.orders {
		if !o.awaitsPromote() || c.placedByRole(o.then, o.first) {
			continue
		}
		// With several of either, there is no one node that the two should share.
		if o.then.Top().Kind >= sched.Clone || spread(o.first, model.Promoted) > 1 {
			continue
		}
		// Another rule knows better what a mount of DRBD needs.
		if slices.ContainsFunc(l.within[o.then.Top()], func(p *primitive) bool { return len(l.mirrorsUnder(p)) > 0 }) {
			continue
		}
		roleless := filter(l.colocations, func(k colocation) bool {
			return k.attracts() && k.dependent.Top() == o.then.Top() && k.primary.Top() == o.first.Top()
		})
		follower, clone := o.then.ConfigName, o.first.ConfigName
		d := c.report(o.ID, "%s starts %s after the promote of %s, but no colocation puts it with the promoted instance, so it can run on another node", o.ID, follower, clone)
		if len(roleless) > 0 {
			d.fix("give %s the role Promoted for %s", roleless[0].ID, clone)
			continue
		}
		// Clients reach a promoted instance through something that follows it.
		hasFollower := slices.ContainsFunc(l.Resources, func(r *sched.Resource) bool { return r != o.first.Top() && c.placedByRole(r, o.first) })
		d.fix("colocate %s with the Promoted role of %s, unless it only connects to that over the network", follower, clone).
			lowerIf((hasFollower || o.Kind == model.Optional) && !l.onlyAddresses(o.then), Note)
	}
}

// placedByRole reports whether the roles of a clone's instances have a say in
// where r runs: through a colocation, or a rule on what the clone's agent writes.
func (c *checker) placedByRole(r, clone *sched.Resource) bool {
	l := c.layout
	if l.attracted().keeps(r, clone, model.Promoted) || l.attracted().keeps(r, clone, model.Unpromoted) {
		return true
	}
	if slices.ContainsFunc(l.colocations, func(k colocation) bool {
		return k.dependent.Top() == r.Top() && k.primary.Top() == clone.Top() && k.PrimaryRole != ""
	}) {
		return true
	}
	var written []string
	for _, p := range l.within[clone] {
		written = append(written, vocab.PromotionScore(p.ConfigName))
		written = append(written, p.spec.Writes(p.instance())...)
	}
	for part := range r.Top().Tree() {
		for _, location := range l.locations[part] {
			if slices.ContainsFunc(rule.Attributes(l.configuredLocations[location.ID].Rule), func(name string) bool { return covers(written, name) }) {
				return true
			}
		}
	}
	return false
}

func earlyAddressRemovals(c *checker) {
	l := c.layout
	for _, o := range l.orders {
		if !o.awaitsPromote() || !o.Symmetrical || !slices.ContainsFunc(l.within[o.then], isAddress) {
			continue
		}
		isPAF := slices.ContainsFunc(l.within[o.first], func(p *primitive) bool { return p.spec.Type == agentspec.PAF })
		if isPAF && l.attracted().keeps(o.then, o.first, model.Promoted) {
			c.report(o.ID, "%s is symmetrical, so %s is removed before %s is demoted, and standbys that stream through that address miss the last writes",
				o.ID, o.then.ConfigName, o.first.ConfigName).
				fix("set symmetrical=false on %s, and add a second such order: demote %s, then stop %s", o.ID, o.first.ConfigName, o.then.ConfigName)
		}
	}
}
