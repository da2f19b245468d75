// Package constrain applies the constraints, both those that are configured and
// those that the resources imply. It changes scores, and records colocations
// and orderings for the later phases.
package constrain

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// constraint is the reading of one configured constraint.
type constraint struct {
	*state.World
	id *string
}

// Configured reads the configured constraints, and applies all that is known of
// where resources may run.
func Configured(ctx context.Context, w *state.World) {
	w.Scheduling = true
	w.Colocations = colocation.NewGraph(ctx, w.NodesByID, len(w.All))
	recordHealth(w)
	for i, configured := range w.Cluster.Constraints {
		// A constraint without an ID goes by its kind and position.
		named := func(id *string) constraint {
			if *id == "" {
				id = new(w.Cluster.ConstraintName(i))
			}
			return constraint{w, id}
		}
		switch c := configured.(type) {
		case *model.Location:
			named(&c.ID).location(c)
		case *model.Colocation:
			named(&c.ID).colocation(c)
		case *model.Order:
			named(&c.ID).order(c)
		case *model.TicketDependency:
			named(&c.ID).ticket(c)
		}
	}

	// Locations have only been recorded so far. Pacemaker applies the newest first.
	applyShutdownLocks(w)
	for _, location := range slices.Backward(w.Locations) {
		applyLocation(w, location.Resource, location)
	}
	applyStickiness(w)
	applyBans(w)
}

// find returns the resource that a constraint means by a name, or nil. The name
// under which an instance has history stands for its whole clone.
func (c constraint) find(name string) *sched.Resource {
	r := c.Find(name)
	if r != nil && r.Name != name {
		return r.Outermost()
	}
	return r
}

// resource is like find, but warns if there is none.
func (c constraint) resource(name string) *sched.Resource {
	r := c.find(name)
	if r != nil {
		return r
	}
	if members, known := c.Members(name); known && len(members) == 0 {
		c.Warn(model.Ignored, *c.id, "%s stands for no resource, so the constraint is ignored", name)
	} else if known {
		c.Warn(model.Ignored, *c.id, "%s is not expanded here, so the constraint is not fully applied", name)
	} else if cloned := c.Cloned(name); cloned != nil {
		c.Warn(model.Ignored, *c.id, "%s is inside a clone and has no history, so the constraint is ignored; name %s instead", name, cloned.Top().Name)
	} else {
		c.Warn(model.UnknownReference, *c.id, "%v", model.UnknownName(model.ResourceName, name, c.ResourceNames()))
	}
	return nil
}

// side resolves a name in a constraint without sets. A tag or a template makes
// a set of its members; a resource makes one of itself.
func (c constraint) side(name string) (set model.ResourceSet, r *sched.Resource, ok bool) {
	r = c.find(name)
	if r != nil {
		return model.ResourceSet{}, r, true
	}
	if members, _ := c.Members(name); len(members) > 0 {
		return model.ResourceSet{Resources: members, Sequential: model.False}, nil, true
	}
	return model.ResourceSet{}, c.resource(name), false
}

// maxExpansion bounds the references that the tags of one constraint stand for,
// which is how a tag that contains itself is caught.
const maxExpansion = 200_000

// expand replaces tags and templates in sets by their members. If anything in
// any set is invalid, nothing is replaced.
func (c constraint) expand(sets []model.ResourceSet) []model.ResourceSet {
	expanded, budget := slices.Clone(sets), maxExpansion
	for i, set := range sets {
		if set.Ref {
			continue
		}

		// pending is a stack, so that a tag's members take its place in the set.
		var names []string
		pending := slices.Clone(set.Resources)
		slices.Reverse(pending)
		for len(pending) > 0 {
			name := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if c.find(name) != nil {
				names = append(names, name)
				continue
			}
			members, _ := c.Members(name)
			if len(members) == 0 {
				c.resource(name)
				return sets
			}
			budget -= len(members)
			if budget < 0 {
				c.Warn(model.Conflict, *c.id, "tag %s contains itself, or far too much", name)
				return sets
			}
			for _, member := range slices.Backward(members) {
				pending = append(pending, member)
			}
		}
		expanded[i].Resources = names
	}
	return expanded
}

// role reads a role filter. Started means none.
func (c constraint) role(text model.Role) (role sched.Role, ok bool) {
	role = sched.RoleOf(text)
	if role == sched.Unknown && text != "" {
		c.Warn(model.InvalidValue, *c.id, "%q is not a role, so the constraint is ignored", text)
		return role, false
	}
	if role == sched.Started {
		role = sched.Unknown
	}
	return role, true
}
