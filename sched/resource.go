package sched

import (
	"iter"
	"slices"

	"github.com/pacesim/pacesim/model"
)

// ResourceID numbers the resources of a simulation from zero.
type ResourceID int32

// Kind is the kind of a resource. All but Primitive are collectives.
type Kind uint8

// The kinds of resource.
const (
	Primitive Kind = iota
	Group
	Clone
	Bundle
)

// Flags is a set of facts about a resource.
type Flags uint32

// The facts that the configuration settles.
const (
	Managed Flags = 1 << iota
	Maintenance
	// Unique resources are not interchangeable with their siblings.
	Unique
	Promotable
	Notify
	Critical
	Migratable
	Interleave
	// Ordered collectives start their children one after another.
	Ordered
	// Colocated groups keep their members on one node.
	Colocated
	FenceDevice
	Connection
	// Reconnects marks a connection that is retried after an interval.
	Reconnects
	NeedsQuorum
	NeedsFencing
	NeedsUnfencing
	// HostAttributes resources read a guest node's attributes from its host.
	HostAttributes
	// Bundled resources are a bundle or anything in one.
	Bundled
	// ExclusiveDiscovery resources are probed and run only where a location says.
	ExclusiveDiscovery

	// The facts that the history settles.

	// Removed resources have history but are no longer configured.
	Removed
	Failed
	// StopIfFailed resources recover by a stop, rather than by a demotion.
	StopIfFailed
	Blocked
	IgnoreFailure
	StartPending
	Reload

	// The facts that change while a resource is scheduled.

	// Decided resources have been assigned, if only to no node.
	Decided
	// Assigning resources are on the stack of assignments.
	Assigning
	// Ranked clones have begun to rank their instances for promotion.
	Ranked
	// StopUnexpected resources stop only where they should not be running.
	StopUnexpected
)

// Resource is a resource during one simulation.
type Resource struct {
	ID    ResourceID
	Flags Flags
	Kind  Kind
	// Role is what the history shows, and NextRole the goal.
	Role, NextRole Role
	// Number is the number of an instance or a replica, or -1.
	Number     int32
	Priority   model.Score
	Stickiness model.Score
	// AssignedScore is the score that the assigned node had when it was chosen.
	AssignedScore model.Score
	// Name ends in an instance number inside a clone, and ConfigName does not.
	// HistoryName is the name of the resource's history if that is not Name.
	Name, ConfigName, HistoryName string

	Parent   *Resource
	Children []*Resource
	// Limits is set for clones and bundles, and Replicas for bundles.
	Limits   Limits
	Replicas []Replica
	// Launcher is the resource that this one runs in, and Inner the instance
	// that runs in this one if it is a bundle's container.
	Launcher, Inner *Resource
	// Launched lists the resources whose launcher this one is.
	Launched    []*Resource
	Utilization Settings

	// Active lists the nodes where the history shows the resource running.
	Active []*Node
	// Known holds the nodes on which its state is known.
	Known NodeSet
	// MigrationSource and MigrationTarget describe a half-done migration.
	MigrationSource, MigrationTarget *Node

	// Allowed holds the resource's score for each node it might run on.
	Allowed Table
	// Locations are those that name the resource itself, oldest first.
	Locations []*Location
	// Assigned is the node chosen for a primitive.
	Assigned *Node

	// Trace is nil unless causes are recorded.
	Trace *Trace
}

// Limits says how many instances a clone or bundle may run.
type Limits struct{ Max, NodeMax, PromotedMax, PromotedNodeMax int32 }

// Replica is one replica of a bundle. All but the container may be nil.
type Replica struct {
	IP, Container, Connection, Instance *Resource
	Node                                *Node
}

// Parts returns the replica's resources in the order Pacemaker reports them.
func (r Replica) Parts() []*Resource {
	parts := []*Resource{r.IP, r.Container, r.Connection, r.Instance}
	return slices.DeleteFunc(parts, func(part *Resource) bool { return part == nil })
}

// Is reports whether any of the flags is set.
func (r *Resource) Is(flags Flags) bool { return r.Flags&flags != 0 }

// Fail marks the resource as failed, to be recovered by a stop.
func (r *Resource) Fail(cause Cause) {
	r.Flags |= Failed | StopIfFailed
	r.Trace.Note(AboutFailure, cause)
}

// Unmanage makes the cluster leave the resource alone, and sets further flags.
func (r *Resource) Unmanage(further Flags, cause Cause) {
	r.Flags = r.Flags&^Managed | further
	r.Trace.Note(AboutManagement, cause)
}

// SetNextRole changes the resource's goal.
func (r *Resource) SetNextRole(role Role, cause Cause) {
	if r.NextRole != role {
		r.NextRole = role
		r.Trace.Note(AboutRole, cause)
	}
}

// Top returns the resource's highest ancestor, or the resource itself.
func (r *Resource) Top() *Resource {
	for r.Parent != nil {
		r = r.Parent
	}
	return r
}

// Outermost is like Top, but stops short of a bundle.
func (r *Resource) Outermost() *Resource {
	for r.Parent != nil && r.Parent.Kind != Bundle {
		r = r.Parent
	}
	return r
}

// Contains reports whether r is an ancestor of other.
func (r *Resource) Contains(other *Resource) bool {
	for p := other.Parent; p != nil; p = p.Parent {
		if p == r {
			return true
		}
	}
	return false
}

// AnonymousClone reports whether the resource is a clone of interchangeable
// instances.
func (r *Resource) AnonymousClone() bool { return r.Kind == Clone && !r.Is(Unique) }

// Tree yields the resource and its descendants, each before its children.
func (r *Resource) Tree() iter.Seq[*Resource] {
	return func(yield func(*Resource) bool) { r.walk(yield) }
}

func (r *Resource) walk(yield func(*Resource) bool) bool {
	if !yield(r) {
		return false
	}
	for _, child := range r.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Leaves yields the primitives at or below the resource.
func (r *Resource) Leaves() iter.Seq[*Resource] {
	return func(yield func(*Resource) bool) { r.walkLeaves(yield) }
}

func (r *Resource) walkLeaves(yield func(*Resource) bool) bool {
	if r.Kind == Primitive {
		return yield(r)
	}
	for _, child := range r.Children {
		if !child.walkLeaves(yield) {
			return false
		}
	}
	return true
}

// Any reports whether the resource or any descendant has any of the flags.
func (r *Resource) Any(flags Flags) bool {
	return r.Is(flags) || slices.ContainsFunc(r.Children, func(c *Resource) bool { return c.Any(flags) })
}

// Instances returns a bundle's containers, or any other resource's children.
func (r *Resource) Instances() []*Resource {
	if r.Kind != Bundle {
		return r.Children
	}
	containers := make([]*Resource, len(r.Replicas))
	for i := range r.Replicas {
		containers[i] = r.Replicas[i].Container
	}
	return containers
}

// InnerClone returns the clone of a bundle's primitive, or nil.
func (r *Resource) InnerClone() *Resource {
	if r.Kind == Bundle && len(r.Children) > 0 {
		if last := r.Children[len(r.Children)-1]; last.Kind == Clone {
			return last
		}
	}
	return nil
}

// Part returns the primitive with the given configured name within an instance.
func (r *Resource) Part(configName string) *Resource {
	if r.ConfigName == configName {
		return r
	}
	for _, member := range r.Children {
		if member.ConfigName == configName {
			return member
		}
	}
	return nil
}
