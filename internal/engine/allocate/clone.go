package allocate

import (
	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/pacemaker/mergesort"
	"github.com/pacesim/pacesim/sched"
)

func (a *Allocator) assignClone(clone *sched.Resource) {
	if clone.Is(sched.Decided | sched.Assigning) {
		return
	}
	clone.Flags |= sched.Assigning
	if clone.Is(sched.Promotable) {
		a.promoter.Attract(clone)
	}
	// The instances apply these colocations themselves.
	for _, c := range a.w.Colocations.Primaries(clone) {
		a.assign(c.Primary, request{})
	}
	a.heedDependents(clone, sched.Unknown)
	a.w.LogTables(clone)

	mergesort.Sort(clone.Children, a.PlacementOrder(clone))
	a.placeInstances(clone, clone.Children, make([]int32, len(a.w.Nodes)))
	if clone.Is(sched.Promotable) {
		a.promoter.Choose(clone, a)
	}
	clone.Flags = clone.Flags&^sched.Assigning | sched.Decided
}

// heedDependents merges into a clone's table the preferences of what depends on
// one of its roles, or on any if that is Unknown.
func (a *Allocator) heedDependents(clone *sched.Resource, role sched.Role) {
	for _, c := range a.w.Colocations.Dependents(clone) {
		if (role == sched.Unknown || c.PrimaryRole == role) && c.Influences(c.Primary) {
			a.w.Colocations.MergeDependent(&clone.Allowed, clone, c, colocation.NonNegative)
		}
	}
}

// FollowPrimaries implements [promote.Constraints].
func (a *Allocator) FollowPrimaries(instance *sched.Resource) {
	for _, c := range a.w.Colocations.Primaries(instance) {
		a.w.Colocations.Apply(instance, c, a)
	}
}

// Isolate implements [promote.Constraints].
func (a *Allocator) Isolate(clone *sched.Resource) func() { return a.w.Colocations.Exclude(clone) }

// Constrain implements [promote.Constraints].
func (a *Allocator) Constrain(clone *sched.Resource) {
	a.heedDependents(clone, sched.Promoted)
	for _, cause := range a.w.Facts(clone).MissingTickets {
		clone.BanFrom(cause, a.w.Nodes...)
	}
}
