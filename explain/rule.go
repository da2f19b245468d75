package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// namesNodes reports whether a rule does no more than list nodes that exist.
func (d *diagnosis) namesNodes(rule *model.Rule) bool {
	return rule.ScoreAttribute == "" && !slices.ContainsFunc(rule.Conditions, func(c model.Condition) bool {
		x, ok := c.(*model.Expression)
		return !ok || x.Attribute != "#uname" || x.Op != model.Eq || d.w.NodeNamed(x.Value) == nil
	})
}

// addRule adds a rule's text to a reason, and the values that it found on the nodes.
func (d *diagnosis) addRule(said *reason, rule *model.Rule, nodes []*sched.Node) {
	if unset := d.unsetAttributes(rule); len(unset) > 0 {
		said.Text += " (no node has the attribute " + strconv.Quote(unset[0]) + ")"
	} else if names := nodeAttributesIn(rule); len(names) == 1 {
		said.Text += " (" + valuesOf(names[0], nodes) + ")"
	}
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
			if writer := d.unreadWriterFor(name); writer != nil {
				said.Text += ", while " + writer.Resource + " writes " + strconv.Quote(writer.Publication.Attribute)
			} else {
				suggesting(said, d.attributeMeantBy(name))
			}
		}
	}
	for _, x := range expressionsIn(rule) {
		if x.Attribute == "#uname" && x.Value != "" && x.Source == "" && d.w.NodeNamed(x.Value) == nil {
			suggesting(said.detail("There is no node %s.", x.Value), d.nodeMeantBy(x.Value))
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

// looksMistyped reports whether a rule has a near miss of an attribute or a node.
func (d *diagnosis) looksMistyped(rule *model.Rule) bool {
	for _, x := range expressionsIn(rule) {
		if x.Attribute == "#uname" && d.w.NodeNamed(x.Value) == nil && d.nodeMeantBy(x.Value) != "" {
			return true
		}
	}
	return slices.ContainsFunc(attributesIn(rule), func(name string) bool { return d.attributeMeantBy(name) != "" })
}

// unsetAttributes returns those that a rule reads and no node has.
func (d *diagnosis) unsetAttributes(rule *model.Rule) []string {
	return only(attributesIn(rule), func(name string) bool {
		return !slices.Contains(d.attributeNames(), name) && !strings.Contains(name, "%")
	})
}

// expressionsIn returns a rule's tests of attributes, at every depth.
func expressionsIn(r *model.Rule) (all []*model.Expression) {
	rule.Any(r, func(c model.Condition) bool {
		if x, ok := c.(*model.Expression); ok {
			all = append(all, x)
		}
		return false
	})
	return all
}

func readsClock(r *model.Rule) bool { return rule.ReadsClock(model.Sets{{Rule: r}}) }

func attributesIn(r *model.Rule) []string { return prose.Distinct(rule.Attributes(r)) }

// watchesNodes reports whether a location goes by an attribute that is set on the nodes.
func watchesNodes(l *model.Location) bool {
	return slices.ContainsFunc(attributesIn(l.Rule), func(name string) bool { return !strings.HasPrefix(name, "#") || vocab.IsHealth(name) })
}
