package explain

import (
	"slices"

	"github.com/pacesim/pacesim/sched"
)

// whyDrawnAlong tells why a primary, or its promoted role, has changed its place, if it has.
func (d *diagnosis) whyDrawnAlong(primary *sched.Resource, promoted bool) (reasons []*reason) {
	leaf := firstLeaf(primary)
	if !promoted {
		if primary.Kind < sched.Clone && leaf.Assigned != nil && d.isNewcomer(leaf) {
			return d.whyCame(leaf)
		}
		return nil
	}
	for _, m := range d.story.threadOf(primary).acts {
		if m.at < d.at && len(reasons) == 0 {
			earlier := d.story.diagnose(m)
			if found := earlier.named[primary.ConfigName]; found != nil {
				reasons = earlier.whyRoleIsFree(cloneOf(found[0]))
			}
		}
	}
	return also(reasons, d.whyRoleIsFree(cloneOf(primary))...)
}

// isNewcomer reports whether a primitive that is given a node has come there from another.
func (d *diagnosis) isNewcomer(r *sched.Resource) bool {
	return len(r.Active) > 0 && !r.ActiveOn(r.Assigned) || d.hasMoved(r)
}

// hasMoved reports whether an earlier transition has brought a primitive to its node from another.
func (d *diagnosis) hasMoved(r *sched.Resource) bool {
	f, acts := d.story.fates[r.ConfigName], d.story.acts[r.ConfigName]
	return f != nil && len(acts) > 0 && acts[0].at < d.at && r.Top().Kind < sched.Clone &&
		len(f.was.Nodes)+len(f.was.InDoubt) > 0 && !slices.Contains(f.was.Nodes, r.Assigned.Name)
}

// whyCame tells why a primitive has left its old node, in this transition or an earlier one.
func (d *diagnosis) whyCame(r *sched.Resource) []*reason {
	if !d.hasMoved(r) {
		return d.whyMoved(r)
	}
	earlier := d.story.diagnose(d.story.acts[r.ConfigName][0])
	if found := earlier.named[r.Name]; found != nil {
		return earlier.whyMoved(found[0])
	}
	return nil
}
