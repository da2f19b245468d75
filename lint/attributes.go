package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// attributeSet reports whether Pacemaker knows an attribute, or any node has it.
func (c *checker) attributeSet(name string) bool {
	if name == "" || strings.Contains(name, "%") || vocab.BuiltInAttributes.Has(name) || nodeAttributes.knows(name) {
		return true
	}
	for i := range c.status.Nodes {
		if sched.Settings(c.status.Nodes[i].Attributes).Has(name) {
			return true
		}
	}
	// An event may have set it since, or a rule may hide it today.
	return slices.ContainsFunc(c.cluster.Nodes, func(n model.Node) bool { return has(n.Attributes, name) }) ||
		slices.ContainsFunc(c.cluster.Status.Nodes, func(n model.NodeState) bool { return has(n.Attributes, name) })
}

// attributeUse is a constraint's or a set's reading of a node attribute.
type attributeUse struct {
	element, part, name string
	// consequence follows "so".
	consequence func() string
	// dormant marks a ban that waits for someone to set the attribute.
	dormant bool
}

// attributeUses lists every reading of a node attribute in the configuration.
func (c *checker) attributeUses() (uses []attributeUse) {
	for i, constraint := range c.cluster.Constraints {
		switch k := constraint.(type) {
		case *model.Colocation:
			if k.NodeAttribute != "" {
				consequence := func() string { return "it cannot tell one node from another" }
				uses = append(uses, attributeUse{element: c.cluster.ConstraintName(i), name: k.NodeAttribute, consequence: consequence})
			}
		case *model.Location:
			if k.Rule != nil {
				uses = append(uses, c.usesByLocation(c.cluster.ConstraintName(i), k)...)
			}
		}
	}
	c.eachSettings(func(s settings) {
		for _, set := range s.sets {
			for _, e := range conditions[*model.Expression](set.Rule) {
				consequence := func() string { return "that test gives the same answer on every node" }
				uses = append(uses, attributeUse{element: cmp.Or(s.owner, set.ID), part: e.ID, name: e.Attribute, consequence: consequence})
			}
		}
	})
	return uses
}

func (c *checker) usesByLocation(id string, l *model.Location) (uses []attributeUse) {
	consequence := func() string { return c.effectOfBlindRule(l) }
	if l.Rule.ScoreAttribute != "" {
		uses = append(uses, attributeUse{element: id, name: l.Rule.ScoreAttribute, consequence: consequence})
	}
	for _, e := range conditions[*model.Expression](l.Rule) {
		dormant := l.Rule.Score < 0 && (e.Op == model.Eq || e.Op == model.Defined)
		uses = append(uses, attributeUse{id, e.ID, e.Attribute, consequence, dormant})
	}
	return uses
}

// effectOfBlindRule says what a location does while an attribute is missing.
func (c *checker) effectOfBlindRule(l *model.Location) string {
	passes, rules := 0, c.evaluator()
	for i := range c.status.Nodes {
		rules.Attributes = c.status.Nodes[i].Attributes
		if rules.Passes(l.Rule) {
			passes++
		}
	}
	switch {
	case passes == 0 || l.Rule.ScoreAttribute != "":
		return "it does nothing for " + subjectOf(l)
	case passes == len(c.status.Nodes) && l.Rule.Score < 0 && l.Rule.Role.Canonical() == model.Promoted:
		return subjectOf(l) + " can be promoted on no node"
	case passes == len(c.status.Nodes) && l.Rule.Score < 0:
		return "it bans " + subjectOf(l) + " from every node"
	}
	return "that test gives the same answer for " + subjectOf(l) + " on every node"
}

func unknownAttributes(c *checker) {
	if len(c.status.Nodes) == 0 {
		return
	}
	for _, use := range c.attributeUses() {
		if !c.attributeSet(use.name) {
			c.checkUnset(use)
		}
	}
}

// checkUnset reports the use of an attribute that no node has, unless an agent
// may come to set it.
func (c *checker) checkUnset(use attributeUse) {
	writers := c.attributeWriters()
	if reason, fix := writers.misreading(use.name); reason != "" {
		c.report(use.element, "%s reads the node attribute %q, which is never set, so %s: %s", use.element, use.name, use.consequence(), reason).
			fix("%s", fix).at(use.part)
		return
	}
	if writers.sets(use.name) {
		return
	}
	hint := suggest.Hint(use.name, writers.suggestions)
	if hint == "" && c.hidesAttribute(use.name) {
		return
	}
	d := c.report(use.element, "%s reads the node attribute %q, which no node has and no resource sets%s, so %s",
		use.element, use.name, hint, use.consequence()).
		fix("correct the name, or set the attribute on the nodes").at(use.part).lowerIf(use.dormant && hint == "", Note)
	if hint == "" && len(writers.pings) > 0 {
		d.Fix += "; connectivity is recorded in " + list(writers.pings)
	}
}
