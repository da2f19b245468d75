package explain

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/sched"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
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

// looseOrderAsides tells of the optional orders that let r run on, although what it is ordered
// after stops or restarts.
func (d *diagnosis) looseOrderAsides(r *sched.Resource) (remarks []*reason) {
	for owner := r; owner != nil && len(r.Active) > 0; owner = owner.Parent {
		for _, o := range d.ordersOn(owner) {
			isDown := o.First.Kind < sched.Clone && (len(d.hosts(o.First)) == 0 || len(d.story.acts[firstLeaf(o.First).ConfigName])+len(d.changes[firstLeaf(o.First).Name]) > 0)
			if o.Kind == model.Optional && o.FirstAction == model.Start && o.ThenAction == model.Start && isDown {
				said := fact(model.CauseOrdering, owner, nil, "order %s is optional, so %s does not stop or restart with %s", o.ID, nameOf(owner), nameOf(o.First))
				remarks = append(remarks, said.constraint(o.ID))
			}
		}
	}
	return asides(remarks...)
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
