package pengine

import (
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Constraints are a cluster's constraints as the scheduler understood them, with
// sets, tags, templates, patterns and rules resolved to resources and nodes.
type Constraints struct {
	// Resources are the IDs of all resources, each before its children.
	Resources []string `json:"resources"`
	// Colocations include those within groups and bundles, whose IDs start with "#".
	Colocations []Colocation `json:"colocations,omitempty"`
	// Orders are the configured ones, without their inverses.
	Orders    []Order      `json:"orders,omitempty"`
	Locations []Location   `json:"locations,omitempty"`
	Tickets   []TicketNeed `json:"tickets,omitempty"`
}

// Colocation is one resource's dependence on the place of another. A role is
// empty unless the colocation is limited to it.
type Colocation struct {
	ID            string      `json:"id"`
	Dependent     string      `json:"dependent"`
	DependentRole model.Role  `json:"dependent_role,omitempty"`
	Primary       string      `json:"primary"`
	PrimaryRole   model.Role  `json:"primary_role,omitempty"`
	Score         model.Score `json:"score"`
	NodeAttribute string      `json:"node_attribute,omitempty"`
}

// Order is one action's waiting for another. Where any one of several first
// actions will do, the order from each is given as Optional.
type Order struct {
	ID          string          `json:"id"`
	First       string          `json:"first"`
	FirstAction model.Action    `json:"first_action"`
	Then        string          `json:"then"`
	ThenAction  model.Action    `json:"then_action"`
	Kind        model.OrderKind `json:"kind"`
	Symmetrical bool            `json:"symmetrical"`
}

// Location is what one location constraint gives one resource.
type Location struct {
	ID       string      `json:"id"`
	Resource string      `json:"resource"`
	Role     model.Role  `json:"role,omitempty"`
	Scores   []NodeScore `json:"scores"`
}

// NodeScore is a score for a node.
type NodeScore struct {
	Node  string      `json:"node"`
	Score model.Score `json:"score"`
}

// TicketNeed is one resource's need for a ticket.
type TicketNeed struct {
	ID       string `json:"id"`
	Ticket   string `json:"ticket"`
	Resource string `json:"resource"`
}

func roleFilter(role sched.Role) model.Role {
	if role == sched.Unknown {
		return ""
	}
	return role.Name()
}

// Constrained reports whether the simulation got as far as the stage [Constrain].
func (t *Trace) Constrained() bool { return t != nil && t.world != nil && t.world.Colocations != nil }

// Constraints returns the constraints that the simulation applied.
func (t *Trace) Constraints() *Constraints {
	if t == nil || t.world == nil {
		return &Constraints{}
	}
	w, c := t.world, new(Constraints)
	for r := range t.status.All() {
		c.Resources = append(c.Resources, r.ID)
	}
	if w.Colocations == nil {
		return c // nothing was scheduled
	}
	for _, l := range w.Colocations.All() {
		c.Colocations = append(c.Colocations, Colocation{
			l.ID, l.Dependent.Name, roleFilter(l.DependentRole), l.Primary.Name, roleFilter(l.PrimaryRole), l.Score, l.Attribute,
		})
	}
	for _, o := range w.Orders {
		c.Orders = append(c.Orders, Order{o.ID, o.First.Name, o.FirstAction, o.Then.Name, o.ThenAction, o.Kind, o.Symmetrical})
	}
	for _, l := range w.Locations {
		if l.Cause.Kind != model.CauseLocationConstraint {
			continue
		}
		location := Location{ID: l.Cause.Name, Resource: l.Resource.Name, Role: roleFilter(l.Role)}
		for _, pair := range slices.Backward(l.Scores) {
			location.Scores = append(location.Scores, NodeScore{pair.Node.Name, pair.Score})
		}
		c.Locations = append(c.Locations, location)
	}
	for _, need := range w.TicketNeeds {
		c.Tickets = append(c.Tickets, TicketNeed{need.ID, need.Ticket, need.Resource.Name})
	}
	return c
}

// Graph returns the colocations and orders for gonum's algorithms. A node's ID is
// an index in Resources, and an edge leads from a resource to one it depends on.
// For a graph of some constraints only, leave the others out of a copy of c.
func (c *Constraints) Graph() graph.Directed {
	g, index := newDigraph(len(c.Resources)), make(map[string]int, len(c.Resources))
	for i, id := range c.Resources {
		index[id] = i
		g.add(i)
	}
	for _, l := range c.Colocations {
		g.link(index[l.Dependent], index[l.Primary])
	}
	for _, o := range c.Orders {
		g.link(index[o.Then], index[o.First])
	}
	return g.finish()
}
