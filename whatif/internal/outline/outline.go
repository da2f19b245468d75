// Package outline reduces a configuration to named elements with flat settings,
// and compares such outlines. It leaves out what differs between two spellings of
// one configuration: the IDs of sets, pairs and rules, and the order of settings.
package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// Outline is a configuration without its structure.
type Outline struct {
	Elements []Element
	// Order has the IDs of the top-level resources.
	Order []string
}

// Element is a node, a resource, a constraint, or one of the sections that a
// configuration has once, which have no ID.
type Element struct {
	Kind, ID string
	// Settings are sorted by name, and no name is repeated.
	Settings []Setting
	// nameless says that nothing refers to the ID, so any other would do.
	nameless bool
}

// Setting is one value of an element.
type Setting struct {
	Name, Value string
	// Param is the name that the agent knows, if the setting is a parameter.
	Param string
	// Secret says that the value may hold a password.
	Secret bool
}

// Of outlines a cluster's configuration.
func Of(c *model.Cluster) *Outline {
	o := &Outline{}
	for _, section := range []struct {
		kind string
		sets model.Sets
	}{{"options", c.Options}, {"resource-defaults", c.ResourceDefaults}, {"operation-defaults", c.OperationDefaults}} {
		var s settings
		s.sets("", section.sets)
		o.add(Element{Kind: section.kind}, s)
	}
	o.add(Element{Kind: "corosync"}, corosyncSettings(c.Corosync))
	for _, node := range c.Nodes {
		// An entry that only repeats what a connection implies comes and goes.
		if node.Remote && len(node.Attributes)+len(node.Utilization) == 0 && node.Score == 0 {
			continue
		}
		name := cmp.Or(node.Name, node.ID)
		node.Name = ""
		o.add(Element{Kind: "node", ID: name}, flatten(node))
	}
	for _, template := range c.Templates {
		o.add(Element{Kind: "template", ID: template.ID}, flatten(template))
	}
	for resource := range c.AllResources() {
		o.add(Element{Kind: kindOf(resource), ID: resource.ResourceID()}, flatten(resource))
	}
	for _, resource := range c.Resources {
		if resource != nil {
			o.Order = append(o.Order, resource.ResourceID())
		}
	}
	for _, constraint := range c.Constraints {
		if constraint != nil {
			o.add(Element{Kind: kindOf(constraint), ID: constraint.ConstraintID(), nameless: true}, flatten(constraint))
		}
	}
	for _, tag := range c.Tags {
		o.add(Element{Kind: "tag", ID: tag.ID}, flatten(tag))
	}
	for _, level := range c.FencingLevels {
		o.add(Element{Kind: "fencing-level", ID: level.ID, nameless: true}, flatten(level))
	}
	return o
}

// corosyncSettings leaves out what the tools set up unasked, which is also what is assumed
// of a cluster that does not say.
func corosyncSettings(corosync *model.Corosync) (s settings) {
	if corosync == nil {
		return nil
	}
	c := *corosync
	if c.AutoTieBreaker != nil && !*c.AutoTieBreaker {
		c.AutoTieBreaker = nil
	}
	if c.TwoNode != nil && *c.TwoNode == (len(c.Nodes) == 2 && c.Device == nil && c.AutoTieBreaker == nil) {
		c.TwoNode = nil
	}
	for _, n := range c.Nodes {
		if n.Votes != nil && *n.Votes != 1 {
			s.add("votes of "+cmp.Or(n.Name, n.Address), strconv.Itoa(*n.Votes))
		}
	}
	if c.Device != nil {
		s.add("device", "")
	}
	if c.SBD != nil {
		s.add("sbd", "")
	}
	c.Nodes, c.Position = nil, model.Position{}
	return append(s, flatten(c)...)
}

func kindOf[T any](element T) string {
	switch any(element).(type) {
	case *model.Primitive:
		return "primitive"
	case *model.Group:
		return "group"
	case *model.Clone:
		return "clone"
	case *model.Bundle:
		return "bundle"
	case *model.Location:
		return "location"
	case *model.Colocation:
		return "colocation"
	case *model.Order:
		return "order"
	}
	return "ticket"
}

// add appends an element. A name that is set twice gets both values, since which
// of them wins depends on their order.
func (o *Outline) add(e Element, s settings) {
	slices.SortStableFunc(s, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	for _, setting := range s {
		if last := len(e.Settings) - 1; last >= 0 && e.Settings[last].Name == setting.Name {
			e.Settings[last].Value += ", " + setting.Value
			continue
		}
		e.Settings = append(e.Settings, setting)
	}
	o.Elements = append(o.Elements, e)
}

// Detach copies the outline's texts, so that it does not keep a whole file in memory.
func (o *Outline) Detach() {
	for i := range o.Elements {
		e := &o.Elements[i]
		e.ID = strings.Clone(e.ID)
		for k := range e.Settings {
			s := &e.Settings[k]
			s.Name, s.Value, s.Param = strings.Clone(s.Name), strings.Clone(s.Value), strings.Clone(s.Param)
		}
	}
	for i, id := range o.Order {
		o.Order[i] = strings.Clone(id)
	}
}

// Fingerprint returns a text that is equal for equal outlines.
func (o *Outline) Fingerprint() string {
	var text strings.Builder
	for _, e := range o.Elements {
		text.WriteString(strconv.Quote(e.ID) + e.content() + "\n")
	}
	return text.String() + strings.Join(o.Order, "\n")
}

// content returns a text that is equal for elements that differ only by ID.
func (e *Element) content() string {
	text := []byte(e.Kind)
	for _, s := range e.Settings {
		text = strconv.AppendQuote(strconv.AppendQuote(text, s.Name), s.Value)
	}
	return string(text)
}

// operationName tells an operation from the others of its resource.
func operationName(op model.Operation) string {
	name := "op " + string(op.Name)
	if interval, valid := value.Interval(op.Interval); valid && interval > 0 {
		name += " " + value.ReadableInterval(interval)
	} else if !valid && op.Interval != "" {
		name += " " + op.Interval
	}
	return name
}
