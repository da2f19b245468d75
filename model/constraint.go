package model

import (
	"slices"
	"strconv"
)

// Constraint is a [*Location], [*Colocation], [*Order] or [*TicketDependency].
// Wherever a constraint names a resource, it may name a tag or a template.
type Constraint interface {
	// ConstraintID returns the ID field.
	ConstraintID() string
	isConstraint()
}

// ConstraintName returns the name by which results call the i'th constraint: its ID
// or, if it has none, one such as "location-3".
func (c *Cluster) ConstraintName(i int) string {
	if c == nil || i < 0 || i >= len(c.Constraints) || isNil(c.Constraints[i]) {
		return ""
	}
	if id := c.Constraints[i].ConstraintID(); id != "" {
		return id
	}
	kind := "ticket"
	switch c.Constraints[i].(type) {
	case *Location:
		kind = "location"
	case *Colocation:
		kind = "colocation"
	case *Order:
		kind = "order"
	}
	return kind + "-" + strconv.Itoa(i+1)
}

// Location gives resources a preference for nodes. The resources are named by
// one of Resource, Pattern and Sets; the nodes by Node with Score, or by Rule.
type Location struct {
	ID       string `json:"id,omitempty"`
	Resource string `json:"resource,omitempty"`
	// Pattern is a regular expression for the IDs of top-level resources. A
	// leading "!" inverts it.
	Pattern   string        `json:"pattern,omitempty"`
	Sets      []ResourceSet `json:"sets,omitempty"`
	Role      Role          `json:"role,omitempty"`
	Node      string        `json:"node,omitempty"`
	Score     Score         `json:"score,omitempty"`
	Rule      *Rule         `json:"rule,omitempty"`
	Discovery Discovery     `json:"discovery,omitempty"`
}

// Discovery says where a resource is probed.
type Discovery string

// The discovery modes.
const (
	DiscoverAlways    Discovery = "always"
	DiscoverNever     Discovery = "never"
	DiscoverExclusive Discovery = "exclusive"
)

// Colocation places Resource according to where With runs, or does so between
// the resources of Sets. With is placed first.
type Colocation struct {
	ID       string        `json:"id,omitempty"`
	Resource string        `json:"resource,omitempty"`
	Role     Role          `json:"role,omitempty"`
	With     string        `json:"with,omitempty"`
	WithRole Role          `json:"with_role,omitempty"`
	Sets     []ResourceSet `json:"sets,omitempty"`
	Score    Score         `json:"score"`
	// NodeAttribute makes nodes with equal values of it count as one place.
	NodeAttribute string `json:"node_attribute,omitempty"`
	// Influence says whether Resource's preferences may move a running With.
	Influence Bool `json:"influence,omitempty"`
}

// Order makes an action of Then wait for an action of First, or does so between
// the resources of Sets.
type Order struct {
	ID    string `json:"id,omitempty"`
	First string `json:"first,omitempty"`
	// FirstAction defaults to Start, and ThenAction to FirstAction.
	FirstAction Action        `json:"first_action,omitempty"`
	Then        string        `json:"then,omitempty"`
	ThenAction  Action        `json:"then_action,omitempty"`
	Sets        []ResourceSet `json:"sets,omitempty"`
	// Kind defaults to Mandatory.
	Kind OrderKind `json:"kind,omitempty"`
	// Symmetrical, the default, also orders the opposite actions the other way.
	Symmetrical Bool `json:"symmetrical,omitempty"`
	// RequireAll set to false is satisfied by one instance of a clone.
	RequireAll Bool `json:"require_all,omitempty"`
}

// OrderKind says how strictly an [Order] binds.
type OrderKind string

// The kinds of ordering.
const (
	// Mandatory makes the second action depend on the first.
	Mandatory OrderKind = "Mandatory"
	// Optional orders the actions only if both happen anyway.
	Optional OrderKind = "Optional"
	// Serialize keeps the actions from running at the same time.
	Serialize OrderKind = "Serialize"
)

// TicketDependency lets resources run only while the cluster holds a ticket.
type TicketDependency struct {
	ID         string        `json:"id,omitempty"`
	Ticket     string        `json:"ticket"`
	Resource   string        `json:"resource,omitempty"`
	Role       Role          `json:"role,omitempty"`
	Sets       []ResourceSet `json:"sets,omitempty"`
	LossPolicy LossPolicy    `json:"loss_policy,omitempty"`
}

// LossPolicy is what happens to a resource whose ticket is revoked.
type LossPolicy string

// The loss policies.
const (
	LossStop   LossPolicy = "stop"
	LossDemote LossPolicy = "demote"
	LossFence  LossPolicy = "fence"
	LossFreeze LossPolicy = "freeze"
)

// ResourceSet is a list of resources within a constraint.
type ResourceSet struct {
	ID         string      `json:"id,omitempty"`
	Resources  []string    `json:"resources"`
	Sequential Bool        `json:"sequential,omitempty"`
	RequireAll Bool        `json:"require_all,omitempty"`
	Ordering   SetOrdering `json:"ordering,omitempty"`
	Action     Action      `json:"action,omitempty"`
	Role       Role        `json:"role,omitempty"`
	// Score and Kind, if set, replace the constraint's within this set.
	Score *Score    `json:"score,omitempty"`
	Kind  OrderKind `json:"kind,omitempty"`
	// Ref marks a copy of a set that another constraint defines under the same
	// ID. Pacemaker does not expand the tags in such a set.
	Ref bool `json:"ref,omitempty"`
}

// SetOrdering is the direction of the colocations within a [ResourceSet].
type SetOrdering string

// The directions.
const (
	// GroupOrdering, the default, makes each resource follow the one before.
	GroupOrdering SetOrdering = "group"
	// ListedOrdering makes each resource follow the one after.
	ListedOrdering SetOrdering = "listed"
)

// ConstraintID implements [Constraint].
func (l *Location) ConstraintID() string { return l.ID }

// ConstraintID implements [Constraint].
func (c *Colocation) ConstraintID() string { return c.ID }

// ConstraintID implements [Constraint].
func (o *Order) ConstraintID() string { return o.ID }

// ConstraintID implements [Constraint].
func (t *TicketDependency) ConstraintID() string { return t.ID }

// NamesIn returns the resources, tags and templates that a constraint names: its own, and then
// those of each of its sets, sorted. A pattern is no name.
func NamesIn(constraint Constraint) (names []string) {
	if isNil(constraint) {
		return nil
	}
	var sets []ResourceSet
	switch c := constraint.(type) {
	case *Location:
		names, sets = []string{c.Resource}, c.Sets
	case *Colocation:
		names, sets = []string{c.Resource, c.With}, c.Sets
	case *Order:
		names, sets = []string{c.First, c.Then}, c.Sets
	case *TicketDependency:
		names, sets = []string{c.Resource}, c.Sets
	}
	for _, set := range sets {
		names = append(names, slices.Sorted(slices.Values(set.Resources))...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (*Location) isConstraint()         {}
func (*Colocation) isConstraint()       {}
func (*Order) isConstraint()            {}
func (*TicketDependency) isConstraint() {}
