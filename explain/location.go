package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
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
		if unset := d.unsetAttributes(l.Rule); len(unset) > 0 {
			said.Text += " (no node has the attribute " + strconv.Quote(unset[0]) + ")"
		} else if names := nodeAttributesIn(l.Rule); len(names) == 1 {
			said.Text += " (" + valuesOf(names[0], nodes) + ")"
		}
		d.describeRule(said, l.Rule, nodes)
		if f[0].Amount < 0 {
			// The rule stays a root cause beside what its attributes stand for.
			said.besides(d.whyWrittenSo(l.Rule, nodes)...)
		}
	}
	switch {
	case vocab.IsMoveOrBan(id):
		said.detail("A manual move or ban left it behind.")
	case strings.HasPrefix(id, "drbd-fence-by-"):
		said.detail("DRBD's fence-peer handler made it, and should remove it once the data is in sync again.")
		return said // removing it by hand can promote stale data
	}
	return said.mendedBy(func() []remedy { return d.mender().relocate(l, f) })
}

// namesNodes reports whether a rule does no more than list nodes that exist.
func (d *diagnosis) namesNodes(rule *model.Rule) bool {
	return rule.ScoreAttribute == "" && !slices.ContainsFunc(rule.Conditions, func(c model.Condition) bool {
		x, ok := c.(*model.Expression)
		return !ok || x.Attribute != "#uname" || x.Op != model.Eq || d.w.NodeNamed(x.Value) == nil
	})
}

// describeRule adds a rule's text, and the values that it found on the nodes.
func (d *diagnosis) describeRule(said *reason, rule *model.Rule, nodes []*sched.Node) {
	text := prose.Rule(rule)
	if rule.ScoreAttribute != "" {
		text = "score-attribute=" + rule.ScoreAttribute + " " + text
	}
	said.detail("Its rule is: %s.", text)
	for _, name := range nodeAttributesIn(rule) {
		said.Setting = cmp.Or(said.Setting, name)
		if slices.Contains(d.attributeNames(), name) {
			if values := valuesOf(name, nodes); !strings.Contains(said.Text, values) {
				said.detail("%s.", values)
			}
		} else {
			if !strings.Contains(said.Text, strconv.Quote(name)) {
				said.detail("No node has the attribute %q.", name)
			}
			didYouMean(said, name, d.attributeNames())
		}
	}
	for condition := range conditions(rule) {
		if x, ok := condition.(*model.Expression); ok && x.Attribute == "#uname" && x.Value != "" && x.Source == "" && d.w.NodeNamed(x.Value) == nil {
			didYouMean(said.detail("There is no node %s.", x.Value), x.Value, d.w.NodeNames())
		}
	}
	if readsClock(rule) {
		said.detail("The time is %s.", d.w.Now.Format("Monday 2006-01-02 15:04:05 MST"))
	}
}

// nodeAttributesIn returns those that a rule reads by a fixed name, apart from the node's own.
func nodeAttributesIn(rule *model.Rule) []string {
	return only(attributesIn(rule), func(name string) bool { return name != "#uname" && !strings.Contains(name, "%") })
}

// valuesOf returns "pingd is 0 on n1, not set on n2".
func valuesOf(attribute string, nodes []*sched.Node) string {
	return attribute + " is " + perNode(nodes, func(n *sched.Node) string {
		if value, ok := n.Attributes.Lookup(attribute); ok {
			return cmp.Or(secret.Value(attribute, value), "empty")
		}
		return "not set"
	})
}

// attributeNames returns the names of all the attributes that any node has.
func (d *diagnosis) attributeNames() []string {
	if d.attributes == nil {
		for _, n := range d.w.Nodes {
			for _, attr := range n.Attributes {
				d.attributes = append(d.attributes, attr.Name)
			}
		}
		d.attributes = prose.Distinct(d.attributes)
	}
	return d.attributes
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
	return said.setting("symmetric-cluster").since(d.idleLocationAsides(r, nodes)...).mendedBy(func() []remedy { return d.mender().allow(r.Top(), nodes) })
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
	return said.setting("resource-discovery").detail("It may run only on the nodes that an exclusive location names.")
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
				said := fact(model.CauseLocationConstraint, owner, nil, "location %s has no effect: there is no node %s", l.ID, l.Node)
				idle = append(idle, didYouMean(said, l.Node, config.Names(d.w.Nodes)).constraint(l.ID))
			case l.Rule != nil && (d.all || d.looksMistyped(l.Rule) || l.Rule.Score >= 0 && len(nodes) < len(d.w.Nodes)) && owner.Name == owner.ConfigName:
				said := fact(model.CauseLocationConstraint, owner, nil, "location %s applies to no node", l.ID).constraint(l.ID)
				d.describeRule(said, l.Rule, nodes)
				idle = append(idle, said)
			}
		}
	}
	return asides(idle...)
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

// looksMistyped reports whether a rule has a near miss of an attribute or a node.
func (d *diagnosis) looksMistyped(rule *model.Rule) bool {
	for c := range conditions(rule) {
		if x, ok := c.(*model.Expression); ok && x.Attribute == "#uname" && d.w.NodeNamed(x.Value) == nil && meant(x.Value, d.w.NodeNames()) != "" {
			return true
		}
	}
	return slices.ContainsFunc(attributesIn(rule), func(name string) bool { return meant(name, d.attributeNames()) != "" })
}

// unsetAttributes returns those that a rule reads and no node has.
func (d *diagnosis) unsetAttributes(rule *model.Rule) []string {
	return only(attributesIn(rule), func(name string) bool {
		return !slices.Contains(d.attributeNames(), name) && !strings.Contains(name, "%")
	})
}

func (d *diagnosis) healthReason(f influence) *reason {
	c, nodes := f.cause(), f.nodes()
	if c.Name == "" {
		return fact(c.Kind, nil, nodes, "node-health-base gives every resource %s", amounts(f)).setting("node-health-base")
	}
	said := fact(c.Kind, nil, nodes, "the health attribute %s is %s", c.Name, perNode(nodes, func(n *sched.Node) string { return f.on(n).Cause.Value }))
	return said.setting(c.Name).detail("Under node-health-strategy=%s, that gives every resource %s.",
		d.optionValue("node-health-strategy"), amounts(f))
}
