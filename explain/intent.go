package explain

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/sched"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// This file tells of what was evidently meant, and has no effect.

// whyApart tells what was meant to keep a resource with another, and does not, where the
// other is on one of some nodes. If those are nil, any but the resource's own will do.
// If tied is set, nothing else tells those nodes from its own.
func (d *diagnosis) whyApart(r *sched.Resource, nodes []*sched.Node, tied bool) (reasons []*reason) {
	top, own := r.Top(), r.PlannedNode()
	if own == nil || top.Kind >= sched.Clone {
		return nil
	}
	matters := func(hosts []*sched.Node) bool {
		return !slices.Contains(hosts, own) && slices.ContainsFunc(hosts, func(n *sched.Node) bool { return nodes == nil || slices.Contains(nodes, n) })
	}
	for _, c := range d.colocationsOf(top) {
		if c.Score > 0 {
			reasons = also(reasons, d.whyIdle(c, matters)...)
		}
	}
	if len(reasons) > 0 {
		return reasons
	}
	for owner := r; owner != nil; owner = owner.Parent {
		for _, o := range d.ordersOn(owner) {
			reasons = also(reasons, d.whyOnlyOrdered(o, tied, matters)...)
		}
	}
	return reasons
}

// colocationsOf returns the configured colocations in which any of a top-level resource follows another.
func (d *diagnosis) colocationsOf(top *sched.Resource) []*colocation.Colocation {
	if d.following == nil {
		d.following = map[*sched.Resource][]*colocation.Colocation{}
		for _, c := range d.w.Colocations.All() {
			if c.Explicit {
				d.following[c.Dependent.Top()] = append(d.following[c.Dependent.Top()], c)
			}
		}
	}
	return d.following[top]
}

// whyIdle tells why a colocation does not draw its dependent to where it was meant to.
func (d *diagnosis) whyIdle(c *colocation.Colocation, matters func([]*sched.Node) bool) []*reason {
	clone := cloneOf(c.Primary)
	isPromotable := clone != nil && clone.Is(sched.Promotable)
	hosts := d.promotedOn(c.Primary)
	if !isPromotable {
		hosts = d.hosts(c.Primary)
	}
	var said *reason
	switch lacking := needs.LacksRole(c); {
	case c.PrimaryRole == sched.Promoted && c.Primary.Kind >= sched.Clone && !isPromotable:
		said = d.notPromotableReason(c.Primary, clone)
		said.Text = "colocation " + c.ID + " names the promoted role, but " + said.Text
	case !matters(hosts):
		return nil
	case lacking != nil:
		said = fact(model.CausePrimary, c.Dependent, nil, "colocation %s has no effect: it names a role of %s, which is not promotable", c.ID, nameOf(lacking))
		said.mendedBy(func() []remedy { return d.mender().dropRole(c, lacking) })
	case needs.IsIdle(c):
		said = fact(model.CausePrimary, c.Dependent, nil, "colocation %s has no effect: it is mandatory, and names a group with collocated=false", c.ID)
		said.setting("collocated")
	case isPromotable && c.PrimaryRole < sched.Unpromoted:
		said = fact(model.CausePrimary, c.Dependent, nil, "colocation %s names no role, so any instance of %s will do, and not just the promoted one on %s",
			c.ID, c.Primary.Name, listNodes(hosts))
		said.mendedBy(func() []remedy { return d.mender().followPromoted(c) })
	default:
		return nil
	}
	return []*reason{said.constraint(c.ID)}
}

// whyOnlyOrdered tells of an ordering that no colocation goes with. Two plain resources are often
// meant to run apart, so those count only where a mere tie has parted them.
func (d *diagnosis) whyOnlyOrdered(o state.Order, tied bool, matters func([]*sched.Node) bool) []*reason {
	first, hosts := nameOf(o.First), d.hosts(o.First)
	if o.FirstAction == model.Promote {
		first, hosts = inRole(o.First, sched.Promoted), d.promotedOn(o.First)
	} else if !tied && o.First.Top().Kind < sched.Clone {
		return nil
	}
	// What runs on a remote node uses the clones of the cluster nodes from afar.
	isClient := o.First.Top().Kind >= sched.Clone && o.FirstAction != model.Promote && o.Then.PlannedNode() != nil && o.Then.PlannedNode().Is(sched.Remote)
	if isClient || !needs.Binds(o) || !matters(hosts) || d.areColocated(o.Then.Top(), o.First.Top()) || d.areColocated(o.First.Top(), o.Then.Top()) {
		return nil
	}
	said := fact(model.CausePrimary, o.Then, hosts, "no colocation keeps %s with %s, which is on %s", nameOf(o.Then), first, listNodes(hosts))
	said.constraint(o.ID).detail("The order %s only says which comes first, and not where.", o.ID)
	return []*reason{said.mendedBy(func() []remedy { return d.mender().colocate(o) })}
}

// areColocated reports whether colocations of any score lead from one top-level resource to another.
func (d *diagnosis) areColocated(from, to *sched.Resource) bool {
	seen := map[*sched.Resource]bool{from: true}
	for queue := []*sched.Resource{from}; len(queue) > 0 && !seen[to]; queue = queue[1:] {
		for _, c := range d.colocationsOf(queue[0]) {
			if next := c.Primary.Top(); !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen[to]
}

// takenNameReason tells of a connection whose remote node is configured as a cluster node, or is nil.
func (d *diagnosis) takenNameReason(r *sched.Resource) *reason {
	isEntry := func(n model.Node) bool { return !n.Remote && strings.EqualFold(n.Name, r.Name) }
	if !r.Is(sched.Connection) || !slices.ContainsFunc(d.w.Cluster.Nodes, isEntry) {
		return nil
	}
	return fact(model.CauseRemoteNode, r, one(d.w.NodeNamed(r.Name)), "a cluster node has the same name as the remote node %s", r.Name).
		detail("If %s is a remote node, remove its node entry or give that the type remote. If not, rename the resource.", r.Name)
}

// probeAsides tells of the probes of r that have failed on nodes that it may not use.
func (d *diagnosis) probeAsides(r *sched.Resource) (remarks []*reason) {
	if d.probes == nil {
		d.probes = map[string][]pengine.Failure{}
		for _, f := range d.result.Trace.Status().Failures {
			if history.IsProbe(&f.Entry) {
				d.probes[value.BaseName(f.Resource)] = append(d.probes[value.BaseName(f.Resource)], f)
			}
		}
	}
	if len(d.probes) == 0 {
		return nil
	}
	for leaf := range r.Leaves() {
		for _, f := range d.probes[leaf.ConfigName] {
			n := d.w.NodeNamed(f.Node)
			if advice := d.probeAdvice(leaf, n); advice != "" {
				said := fact(model.CauseProbe, leaf, one(n), "the probe of %s failed on %s, where it may not run", nameOf(leaf), n.Name)
				remarks = also(remarks, asides(said.setting("resource-discovery").detail("%s", advice))...)
			}
		}
	}
	return remarks
}

// probeAdvice says how to keep a primitive from being probed on a node that it may not use. It is
// empty for any other node, or for nil.
func (d *diagnosis) probeAdvice(r *sched.Resource, n *sched.Node) string {
	if n == nil {
		return ""
	}
	for owner := r; owner != nil; owner = owner.Parent {
		for _, l := range owner.Locations {
			bans := slices.ContainsFunc(l.Scores, func(pair sched.NodeScorePair) bool { return pair.Node == n && pair.Score <= -model.Infinity })
			if bans && l.Cause.Kind == model.CauseLocationConstraint && l.Discovery != sched.Never {
				return "A ban does not prevent probes: that takes resource-discovery=never on location " + l.Cause.Name + "."
			}
		}
	}
	if !d.w.Symmetric && !tableOf(r).Has(n) {
		return "symmetric-cluster=false does not prevent probes: that takes a ban with resource-discovery=never."
	}
	return ""
}

// idleLocationAsides returns, as asides, r's preferences that look as if they were
// meant to apply to the nodes, and do not.
func (d *diagnosis) idleLocationAsides(r *sched.Resource, nodes []*sched.Node) (idle []*reason) {
	d.indexConstraints()
	for owner := r; owner != nil; owner = owner.Parent {
		for _, l := range d.locations[owner.ConfigName] {
			applies := slices.ContainsFunc(owner.Locations, func(applied *sched.Location) bool {
				return applied.Cause.Name == l.ID && len(applied.Scores) > 0
			})
			switch {
			case applies || l.ID == "":
			case l.Node != "" && d.w.NodeNamed(l.Node) == nil:
				idle = append(idle, d.strayReason(owner, l))
			case l.Rule != nil && (d.all || d.looksMistyped(l.Rule) || l.Rule.Score >= 0 && len(nodes) < len(d.w.Nodes)) && owner.Name == owner.ConfigName:
				said := fact(model.CauseLocationConstraint, owner, nil, "location %s applies to no node", l.ID).constraint(l.ID)
				d.addRule(said, l.Rule, nodes)
				idle = append(idle, said)
			}
		}
	}
	return asides(idle...)
}

// strayReason tells of a location for a node that does not exist.
func (d *diagnosis) strayReason(r *sched.Resource, l *model.Location) *reason {
	said := fact(model.CauseLocationConstraint, r, nil, "location %s has no effect: there is no node %s", l.ID, l.Node).constraint(l.ID)
	return suggesting(said, d.nodeMeantBy(l.Node)).mendedBy(func() []remedy { return d.mender().renameNode(l) })
}

// whyAstray tells of r's preferences that were meant for one of some nodes, and misname it.
func (d *diagnosis) whyAstray(r *sched.Resource, nodes []*sched.Node) (reasons []*reason) {
	d.indexConstraints()
	for owner := r; owner != nil; owner = owner.Parent {
		for _, l := range d.locations[owner.Name] {
			if l.ID != "" && l.Node != "" && l.Score >= 0 && d.w.NodeNamed(l.Node) == nil && slices.Contains(config.Names(nodes), d.nodeMeantBy(l.Node)) {
				reasons = append(reasons, d.strayReason(owner, l))
			}
		}
	}
	return reasons
}

// idlePatternAsides returns, as asides, the preferences for a node whose pattern matches nothing.
func (d *diagnosis) idlePatternAsides(n *sched.Node) (idle []*reason) {
	d.indexConstraints()
	for _, l := range d.locations[""] {
		matches := func(r *sched.Resource) bool {
			return slices.ContainsFunc(r.Locations, func(applied *sched.Location) bool { return applied.Cause.Name == l.ID })
		}
		if l.Pattern != "" && l.ID != "" && l.Score >= 0 && strings.EqualFold(l.Node, n.Name) && !slices.ContainsFunc(d.w.Resources, matches) {
			said := fact(model.CauseLocationConstraint, nil, one(n), "location %s has no effect: no resource matches /%s/", l.ID, l.Pattern)
			idle = append(idle, said.constraint(l.ID))
		}
	}
	return asides(idle...)
}
