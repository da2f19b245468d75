package assemble

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/model"
)

// merged returns a cluster with whatever another has besides. Of two settings, the
// other's stands if it is later.
func merged(basis, other *model.Cluster, isLater bool) *model.Cluster {
	c := new(*basis)
	if len(c.Nodes) == 0 {
		c.Nodes = other.Nodes
	}
	c.Corosync = cmp.Or(c.Corosync, other.Corosync)
	c.Options = mergedSets(c.Options, other.Options, isLater)
	c.ResourceDefaults = mergedSets(c.ResourceDefaults, other.ResourceDefaults, isLater)
	c.OperationDefaults = mergedSets(c.OperationDefaults, other.OperationDefaults, isLater)
	c.Templates = withNew(c.Templates, other.Templates, func(p model.Primitive) string { return p.ID })
	c.Tags = withNew(c.Tags, other.Tags, func(t model.Tag) string { return t.ID })
	c.FencingLevels = withNew(c.FencingLevels, other.FencingLevels, func(l model.FencingLevel) string {
		return fmt.Sprint(l.Index, l.Target, l.TargetPattern, l.TargetAttribute, l.TargetValue)
	})
	c.Constraints = withNew(c.Constraints, withNew(c.Constraints, other.Constraints, model.Constraint.ConstraintID)[len(c.Constraints):], gistOf)
	return withResources(c, other.Resources)
}

// checkMergeable bounds time, since each setting is merged with all the others.
func checkMergeable(other *model.Cluster) error {
	const most = 1_000
	settings := 0
	for _, set := range slices.Concat(other.Options, other.ResourceDefaults, other.OperationDefaults) {
		settings += len(set.Attrs)
	}
	if settings > most {
		return fmt.Errorf("it has more than %d properties and defaults", most)
	}
	return nil
}

// withNew returns the items, followed by those others whose key none of them has.
func withNew[T any](items, others []T, key func(T) string) []T {
	known := make(map[string]bool, len(items))
	for _, item := range items {
		known[key(item)] = true
	}
	return slices.Concat(items, slices.DeleteFunc(slices.Clone(others), func(item T) bool { return known[key(item)] }))
}

// gistOf returns what two spellings of one constraint have in common.
func gistOf(constraint model.Constraint) string {
	gist := fmt.Sprintf("%T %v", constraint, model.NamesIn(constraint))
	switch c := constraint.(type) {
	case *model.Location:
		return fmt.Sprintln(gist, c.Pattern, c.Node, c.Score, rule.Attributes(c.Rule))
	case *model.TicketDependency:
		return fmt.Sprintln(gist, c.Ticket)
	}
	return gist
}

func mergedSets(sets, others model.Sets, isLater bool) model.Sets {
	if len(sets) == 0 {
		return others
	}
	for _, set := range others {
		if set.Rule != nil {
			sets = withNew(sets, model.Sets{set}, func(s model.AttrSet) string { return s.ID })
			continue
		}
		for _, attr := range set.Attrs {
			if isLater || !edit.Has(sets, func(a model.Attr) bool { return a.Name == attr.Name }) {
				sets = edit.Setting(sets, attr.Name, attr.Value)
			}
		}
	}
	return sets
}

// withResources adds the resources that a cluster lacks. A new group or clone takes
// the place of what it holds, and a known group gets its new members.
func withResources(c *model.Cluster, others []model.Resource) *model.Cluster {
	known, loose := map[string]bool{}, map[string]model.Resource{}
	for resource := range c.AllResources() {
		known[resource.ResourceID()] = true
	}
	for _, resource := range c.Resources {
		loose[resource.ResourceID()] = resource
	}
	// claim returns what is to be within a new resource, or nil if another has it.
	var claim func(resource model.Resource) model.Resource
	claim = func(resource model.Resource) model.Resource {
		id := resource.ResourceID()
		if known[id] {
			defer delete(loose, id)
			return loose[id]
		}
		switch r := resource.(type) {
		case *model.Group:
			group := *r
			group.Members = nil
			for i := range r.Members {
				if member, isPrimitive := claim(&r.Members[i]).(*model.Primitive); isPrimitive {
					group.Members = append(group.Members, *member)
				}
			}
			if len(group.Members) == 0 {
				return nil
			}
			return &group
		case *model.Clone:
			clone := *r
			clone.Of = claim(r.Of)
			if clone.Of == nil {
				return nil
			}
			return &clone
		}
		return resource
	}

	var added []model.Resource
	for _, resource := range others {
		if !known[resource.ResourceID()] {
			if claimed := claim(resource); claimed != nil {
				added = append(added, claimed)
			}
		} else if group, isGroup := resource.(*model.Group); isGroup {
			rest := slices.DeleteFunc(slices.Clone(group.Members), func(p model.Primitive) bool { return known[p.ID] })
			c = withMembers(c, group.ID, rest)
		}
	}
	c.Resources = append(slices.DeleteFunc(slices.Clone(c.Resources), func(r model.Resource) bool { return loose[r.ResourceID()] == nil }), added...)
	return c
}

func withMembers(c *model.Cluster, id string, members []model.Primitive) *model.Cluster {
	if len(members) == 0 {
		return c
	}
	return edit.Resource(c, id, func(r model.Resource) {
		if group, isGroup := r.(*model.Group); isGroup {
			group.Members = slices.Concat(group.Members, members)
		}
	})
}
