// Package lookalike adds copies of a resource to a configuration, as an administrator would
// add one more guest: with the settings of the original, and the constraints that bind it.
// Nothing comes to depend on a copy.
package lookalike

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/model"
)

// Copy maps the ID of each part of the original to that of the same part in one copy.
type Copy map[string]string

// Add returns a cluster with so many copies of one of its top-level resources, which is not
// a bundle. The size takes the place of those demands, and a group's first member bears it.
func Add(cluster *model.Cluster, original model.Resource, size []model.Attr, count int) (*model.Cluster, []Copy) {
	c := copier{Cluster: new(*cluster), taken: map[string]bool{}}
	c.Resources, c.Constraints, c.Tags = slices.Clip(c.Resources), slices.Clone(c.Constraints), slices.Clone(c.Tags)
	for resource := range cluster.AllResources() {
		c.taken[resource.ResourceID()] = true
	}
	for _, constraint := range cluster.Constraints {
		c.taken[constraint.ConstraintID()] = true
	}

	copies := make([]Copy, count)
	for i := range copies {
		c.Copy, c.suffix = Copy{}, "-copy"+strconv.Itoa(i+1)
		c.Resources = append(c.Resources, c.resource(original, size))
		for k, tag := range c.Tags {
			c.Tags[k].Members = c.joined(tag.Members)
		}
		for k := range cluster.Constraints {
			c.constrain(k, original.ResourceID())
		}
		copies[i] = c.Copy
	}
	return c.Cluster, copies
}

// copier makes one copy at a time, in a cluster of its own.
type copier struct {
	*model.Cluster
	Copy
	suffix string
	taken  map[string]bool
}

func (c *copier) freshID(id string) string {
	if id == "" {
		return ""
	}
	for id += c.suffix; c.taken[id]; {
		id += "x"
	}
	c.taken[id] = true
	return id
}

func (c *copier) rename(id string) string {
	c.Copy[id] = c.freshID(id)
	return c.Copy[id]
}

func (c *copier) resource(original model.Resource, size []model.Attr) model.Resource {
	switch r := original.(type) {
	case *model.Clone:
		clone := *r
		clone.ID, clone.Meta, clone.Of = c.rename(r.ID), ownMeta(r.Meta), c.resource(r.Of, size)
		return &clone
	case *model.Group:
		group := *r
		group.ID, group.Meta, group.Members = c.rename(r.ID), ownMeta(r.Meta), nil
		for _, member := range r.Members {
			group.Members = append(group.Members, c.primitive(member, size))
			size = zeroed(size)
		}
		return &group
	case *model.Primitive:
		return new(c.primitive(*r, size))
	}
	return original
}

func (c *copier) primitive(p model.Primitive, size []model.Attr) model.Primitive {
	p.ID, p.Meta = c.rename(p.ID), ownMeta(p.Meta)
	for _, demand := range size {
		p.Utilization = edit.Setting(p.Utilization, demand.Name, demand.Value)
	}
	return p
}

// ownMeta leaves out what is true of the original alone: that it is held back, or is a node.
func ownMeta(meta model.Sets) model.Sets {
	return edit.Without(meta, func(a model.Attr) bool {
		return slices.Contains([]string{"target-role", "is-managed", "maintenance", "remote-node"}, a.Name)
	})
}

func zeroed(size []model.Attr) (zeros []model.Attr) {
	for _, demand := range size {
		zeros = append(zeros, model.Amount(demand.Name, 0))
	}
	return zeros
}

// joined returns some IDs, followed by those of their copies.
func (c *copier) joined(ids []string) []string {
	for _, id := range ids {
		if copied := c.Copy[id]; copied != "" {
			ids = append(slices.Clip(ids), copied)
		}
	}
	return ids
}

// constrain makes the constraint at an index bind the copy as it binds the original.
func (c *copier) constrain(k int, top string) {
	switch original := c.Constraints[k].(type) {
	case *model.Location:
		l := *original
		l.Sets = c.joinedSets(l.Sets)
		c.Constraints[k] = new(l)
		if l.Pattern != "" && matches(l.Pattern, top) && !matches(l.Pattern, c.Copy[top]) {
			l.Pattern, l.Resource = "", top
		}
		if c.Copy[l.Resource] != "" {
			l.ID, l.Resource = c.freshID(l.ID), c.Copy[l.Resource]
			c.Constraints = append(c.Constraints, &l)
		}
	case *model.TicketDependency:
		t := *original
		t.Sets = c.joinedSets(t.Sets)
		c.Constraints[k] = new(t)
		if c.Copy[t.Resource] != "" {
			t.ID, t.Resource = c.freshID(t.ID), c.Copy[t.Resource]
			c.Constraints = append(c.Constraints, &t)
		}
	case *model.Order:
		o := *original
		o.Sets = c.upToCopy(o.Sets)
		if c.Copy[o.Then] != "" || o.Sets != nil {
			o.ID, o.First, o.Then = c.freshID(o.ID), c.copyOr(o.First), c.Copy[o.Then]
			c.Constraints = append(c.Constraints, &o)
		}
	case *model.Colocation:
		c.colocate(k, *original)
	}
}

func (c *copier) colocate(k int, l model.Colocation) {
	repels := l.Score < 0 || slices.ContainsFunc(l.Sets, func(set model.ResourceSet) bool { return set.Score != nil && *set.Score < 0 })
	switch {
	case repels && len(l.Sets) > 0:
		// Whatever keeps a set apart is meant for each further member.
		l.Sets = c.joinedSets(l.Sets)
		c.Constraints[k] = &l
		return
	case repels && c.Copy[l.Resource] == "":
		// It is the newcomer that has to give way.
		l.Resource, l.Role, l.With, l.WithRole = l.With, l.WithRole, l.Resource, l.Role
	}

	// In a colocation, each set depends on the next.
	l.Sets = reversed(c.upToCopy(reversed(l.Sets)))
	if c.Copy[l.Resource] != "" || l.Sets != nil {
		l.ID, l.Resource, l.With = c.freshID(l.ID), c.Copy[l.Resource], c.copyOr(l.With)
		c.Constraints = append(c.Constraints, &l)
	}
}

func (c *copier) copyOr(id string) string { return cmp.Or(c.Copy[id], id) }

func (c *copier) joinedSets(sets []model.ResourceSet) []model.ResourceSet {
	sets = slices.Clone(sets)
	for i := range sets {
		sets[i].Resources = c.joined(sets[i].Resources)
	}
	return sets
}

// upToCopy returns sets in which each depends on the one before, with the copy in place of
// the original and without what follows it. It is nil if the original is in none.
func (c *copier) upToCopy(sets []model.ResourceSet) []model.ResourceSet {
	isOriginal := func(id string) bool { return c.Copy[id] != "" }
	i := slices.IndexFunc(sets, func(set model.ResourceSet) bool { return slices.ContainsFunc(set.Resources, isOriginal) })
	if i < 0 {
		return nil
	}
	sets = slices.Clone(sets[:i+1])
	last := &sets[i]
	at := slices.IndexFunc(last.Resources, isOriginal)
	ids := []string{c.Copy[last.Resources[at]]}
	if last.Sequential.Or(true) {
		ids = slices.Concat(last.Resources[:at], ids)
	}
	last.Resources = ids
	return sets
}

func reversed(sets []model.ResourceSet) []model.ResourceSet {
	sets = slices.Clone(sets)
	slices.Reverse(sets)
	return sets
}

func matches(pattern, id string) bool {
	text, inverted := strings.CutPrefix(pattern, "!")
	matched, err := regexp.MatchString(text, id)
	return err == nil && matched != inverted
}
