package model

import "iter"

// AllResources yields the cluster's resources at every depth, each before those
// within it. Templates are not resources.
func (c *Cluster) AllResources() iter.Seq[Resource] {
	return func(yield func(Resource) bool) {
		for _, r := range c.Resources {
			if !walk(r, yield) {
				return
			}
		}
	}
}

func walk(resource Resource, yield func(Resource) bool) bool {
	if isNil(resource) {
		return true
	}
	if !yield(resource) {
		return false
	}
	switch r := resource.(type) {
	case *Group:
		for i := range r.Members {
			if !yield(&r.Members[i]) {
				return false
			}
		}
	case *Clone:
		return !isCloneable(r.Of) || walk(r.Of, yield)
	case *Bundle:
		return r.Primitive == nil || yield(r.Primitive)
	}
	return true
}

// Tickets lists the tickets that a constraint or the status names, perhaps with repeats.
func (c *Cluster) Tickets() (ids []string) {
	for _, constraint := range c.Constraints {
		if dependency, ok := constraint.(*TicketDependency); ok && dependency != nil {
			ids = append(ids, dependency.Ticket)
		}
	}
	if c.Status != nil {
		for _, ticket := range c.Status.Tickets {
			ids = append(ids, ticket.ID)
		}
	}
	return ids
}
