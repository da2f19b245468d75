// Package edit changes a cluster as an administrator would. Each function
// returns a new cluster that shares all it did not touch with the original.
//
// Names are not checked: an edit of something that is not there changes nothing.
package edit

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

// Option sets a cluster option. It changes every pair that sets the option,
// under either of its names, or adds one.
func Option(c *model.Cluster, name, value string) *model.Cluster {
	options, found := slices.Clone(c.Options), false
	newer := vocab.NewerOptionName(name)
	for i := range options {
		set := &options[i]
		set.Attrs = slices.Clone(set.Attrs)
		for k, attr := range set.Attrs {
			if attr.Name == name || attr.Name == newer {
				set.Attrs[k].Value, set.Attrs[k].Ref = value, false
				found = found || set.Rule == nil
			}
		}
	}
	if !found {
		i := slices.IndexFunc(options, func(set model.AttrSet) bool { return set.ID == rule.BootstrapSet && set.Rule == nil })
		if i < 0 {
			i, options = len(options), append(options, model.AttrSet{ID: rule.BootstrapSet})
		}
		options[i].Attrs = append(options[i].Attrs, model.Attr{ID: rule.BootstrapSet + "-" + name, Name: name, Value: value})
	}
	edited := *c
	edited.Options = options
	return &edited
}

// HasOption reports whether any pair sets a cluster option, under either of its names.
func HasOption(c *model.Cluster, name string) bool {
	newer := vocab.NewerOptionName(name)
	return Has(c.Options, func(a model.Attr) bool { return a.Name == name || a.Name == newer })
}

// Node lets change alter a copy of a node. It must replace the node's slices
// rather than write into them. A node that is not listed is added as a remote
// one, since only those need no entry.
func Node(c *model.Cluster, name string, change func(*model.Node)) *model.Cluster {
	edited := *c
	edited.Nodes = slices.Clone(c.Nodes)
	i := slices.IndexFunc(c.Nodes, func(n model.Node) bool { return n.Name == name })
	if i < 0 {
		i, edited.Nodes = len(c.Nodes), append(edited.Nodes, model.Node{ID: name, Name: name, Remote: true})
	}
	change(&edited.Nodes[i])
	return &edited
}

// NodeAttribute sets a permanent attribute of a node or, if the value is empty,
// removes it.
func NodeAttribute(c *model.Cluster, node, name, value string) *model.Cluster {
	return Node(c, node, func(n *model.Node) { n.Attributes = Setting(n.Attributes, name, value) })
}

// AddConstraint adds a constraint, in place of any with the same ID.
func AddConstraint(c *model.Cluster, constraint model.Constraint) *model.Cluster {
	id := constraint.ConstraintID()
	edited := RemoveConstraints(c, func(old model.Constraint) bool { return id != "" && old.ConstraintID() == id })
	edited.Constraints = append(edited.Constraints, constraint)
	return edited
}

// RemoveConstraint removes the constraint with an ID.
func RemoveConstraint(c *model.Cluster, id string) *model.Cluster {
	return RemoveConstraints(c, func(old model.Constraint) bool { return old.ConstraintID() == id })
}

// RemoveConstraints removes the constraints that unwanted picks.
func RemoveConstraints(c *model.Cluster, unwanted func(model.Constraint) bool) *model.Cluster {
	edited := *c
	edited.Constraints = slices.DeleteFunc(slices.Clone(c.Constraints), unwanted)
	return &edited
}

// ResourceDefault sets a default meta-attribute or, if the value is empty,
// removes it.
func ResourceDefault(c *model.Cluster, name, value string) *model.Cluster {
	edited := *c
	edited.ResourceDefaults = Setting(c.ResourceDefaults, name, value)
	return &edited
}

// Options sets cluster options, in order.
func Options(cluster *model.Cluster, options []model.Attr) *model.Cluster {
	for _, option := range options {
		cluster = Option(cluster, option.Name, option.Value)
	}
	return cluster
}
