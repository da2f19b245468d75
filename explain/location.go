package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// locationReason puts a location constraint's scores into words.
func (d *diagnosis) locationReason(f influence) *reason {
	id, r, nodes := f.cause().Name, f.cause().Resource, f.nodes()
	l, _ := d.constraintNamed(id).(*model.Location)
	subject := nameOf(r)
	if l != nil && (l.Role.Canonical() == model.Promoted || l.Rule != nil && l.Rule.Role.Canonical() == model.Promoted) {
		subject = inRole(r, sched.Promoted)
	} else if l != nil && l.Pattern != "" {
		subject = "what matches /" + l.Pattern + "/" // so that all it matches share one cause
	}
	said := fact(model.CauseLocationConstraint, r, nodes, "location %s gives %s %s", id, subject, amounts(f)).constraint(id)
	if amount := f[0].Amount; amount <= -model.Infinity {
		said.Text = "location " + id + " bans " + subject + " from " + listNodes(nodes)
	} else if amount < 0 && r.Allowed.Score(nodes[0]) < 0 {
		said.detail("A total below zero rules a node out, even if no other is left.")
	}
	if l == nil {
		return said
	}
	if l.Rule != nil && !d.namesNodes(l.Rule) {
		d.addRule(said, l.Rule, nodes)
		if f[0].Amount < 0 {
			// The rule stays a root cause beside what its attributes stand for.
			said.besides(d.whyWrittenSo(l.Rule, nodes)...)
		}
	}
	switch {
	case vocab.IsMoveOrBan(id):
		said.detail("A manual move or ban left it behind.")
	case vocab.IsDRBDFence(id):
		said.detail("DRBD's fence-peer handler made it, and should remove it once the data is in sync again.")
		return said // removing it by hand can promote stale data
	}
	return said.mendedBy(func() []remedy { return d.mender().relocate(l, f) })
}

// notAllowedReason tells why nodes are not in r's table at all.
func (d *diagnosis) notAllowedReason(r *sched.Resource, nodes []*sched.Node) *reason {
	switch c := nodes[0].Connection; {
	case c != nil && c.Is(sched.Bundled):
		return fact(model.CauseReplicaNode, c.Top(), nodes, "%s reserved for the bundle %s", are(nodes), c.Top().Name)
	case d.w.Symmetric && c != nil && c.Is(sched.Removed):
		return fact(model.CauseNotConfigured, c, nodes, "%s no longer in the configuration", are(nodes))
	case d.w.Symmetric:
		return fact(model.CauseNoUsableNode, r, nodes, "%s not among the nodes that %s is made for", are(nodes), nameOf(r))
	}
	// What is missing for a whole group or clone is missing once, not for each member.
	for r.Parent != nil && !slices.ContainsFunc(nodes, tableOf(r.Parent).Has) {
		r = r.Parent
	}
	said := fact(model.CauseClusterOption, r, nodes, "no location allows %s on %s, as symmetric-cluster=false requires", nameOf(r), listNodes(nodes))
	because := also(d.whyAstray(r, nodes), d.idleLocationAsides(r, nodes)...)
	return said.setting("symmetric-cluster").besides(because...).mendedBy(func() []remedy { return d.mender().allow(r.Top(), nodes) })
}

func (d *diagnosis) exclusiveReason(r *sched.Resource, nodes []*sched.Node) *reason {
	var ids []string
	for owner := r; owner != nil; owner = owner.Parent {
		for _, l := range owner.Locations {
			if l.Discovery == sched.Exclusive {
				ids = append(ids, l.Cause.Name)
			}
		}
	}
	ids = prose.Distinct(ids)
	said := fact(model.CauseExclusiveLocation, r, nodes, "resource-discovery=exclusive in location %s keeps %s off %s", list(ids), nameOf(r), listNodes(nodes))
	if len(ids) > 0 {
		said.Constraint = ids[0]
	}
	said.setting("resource-discovery").detail("It may run only on the nodes that an exclusive location names.")
	if l, _ := d.constraintNamed(said.Constraint).(*model.Location); len(ids) == 1 && l != nil && l.Rule != nil {
		d.addRule(said, l.Rule, nodes)
	}
	return said
}

func (d *diagnosis) healthReason(f influence) *reason {
	c, nodes := f.cause(), f.nodes()
	if c.Name == "" {
		return fact(c.Kind, nil, nodes, "node-health-base gives every resource %s", amounts(f)).setting("node-health-base")
	}
	said := fact(c.Kind, nil, nodes, "the health attribute %s is %s", c.Name, perNode(nodes, func(n *sched.Node) string { return f.on(n).Cause.Value }))
	said.setting(c.Name).detail("Under node-health-strategy=%s, that gives every resource %s.", d.optionValue("node-health-strategy"), amounts(f))
	if author, found := d.authorOf(nodes[0], c.Name); found && !slices.Contains(d.hosts(d.named[author.Resource][0].Top()), nodes[0]) {
		said.detail("Its writer %s does not run there, so it stays as it is: see allow-unhealthy-nodes.", author.Resource)
	}
	return said
}
