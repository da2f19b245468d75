package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// whyRestarted tells why a primitive is stopped and started where it is.
func (d *diagnosis) whyRestarted(r *sched.Resource) []*reason {
	recorded, ordered := also(d.whyPrompted(r, ordering.Start), d.whyPrompted(r, ordering.Stop)...), d.whyElseRestarted(r)
	// Behind an order on a clone, the engine records any instance that acts, and not the one that matters.
	recorded = only(recorded, func(link *reason) bool { return link.Constraint == "" || !cites(ordered, link.Constraint, 1) })
	return also(recorded, ordered...)
}

// whyElseRestarted finds the mandatory orderings that would restart r even if the
// first cause, which is all that the engine records, were gone.
func (d *diagnosis) whyElseRestarted(r *sched.Resource) (reasons []*reason) {
	for owner := r; owner != nil; owner = owner.Parent {
		for _, o := range d.ordersOn(owner) {
			if !needs.Binds(o) || o.ThenAction != model.Start || !o.Symmetrical {
				continue
			}
			task, does := ordering.Start, "starts"
			if o.FirstAction == model.Promote {
				task, does = ordering.Promote, "is promoted"
			}
			for leaf := range o.First.Leaves() {
				if d.disturbs(leaf, task, r) {
					link := fact(model.CauseOrdering, owner, nil, "%s must start again after %s %s%s", nameOf(owner), nameOf(o.First), does, d.citation(o.ID))
					link.suffices = !implied(o.ID)
					because := d.whyPrompted(leaf, task)
					if !r.ActiveOn(leaf.Assigned) {
						because = d.withoutInterleave(owner, o.First, because)
					}
					reasons = also(reasons, link.constraint(o.ID).onlySince(because)...)
				}
			}
		}
	}
	return reasons
}

// disturbs reports whether a primitive takes up a role in a way that restarts r, which is
// ordered after that. An instance of a clone does so on its own node, or to a whole clone
// that is not interleaved.
func (d *diagnosis) disturbs(first *sched.Resource, task ordering.Task, r *sched.Resource) bool {
	changes := d.changes[first.Name]
	if len(changes) == 0 || changes[0].Blocked || changes[0].Verb == pengine.Migrate || !slices.ContainsFunc(d.actions(first, task), (*ordering.Action).Scheduled) {
		return false
	}
	return first.Top().Kind < sched.Clone || r.ActiveOn(first.Assigned) || r.Top().Kind == sched.Clone && !r.Top().Is(sched.Interleave)
}
