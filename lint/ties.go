package lint

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// ties tells what colocations keep together, directly or through others. It takes
// a top-level resource and all that is in it for one.
type ties struct{ network[occupant, struct{}] }

func wholeOf(r *sched.Resource, role model.Role) occupant { return occupantOf(r.Top(), role) }

// tiesBy follows the colocations that pass a test.
func (l *layout) tiesBy(counts func(colocation) bool) *ties {
	t := new(ties)
	for _, k := range l.colocations {
		dependent, primary := wholeOf(k.dependent, k.DependentRole), wholeOf(k.primary, k.PrimaryRole)
		if dependent.resource == primary.resource || !counts(k) {
			continue
		}
		t.link(dependent, primary, struct{}{})
		if primary.single() {
			t.link(primary, dependent, struct{}{})
		}
		// Where an instance has a role, there is an instance.
		for _, o := range []occupant{dependent, primary} {
			if o.role != "" {
				t.link(o, occupant{o.resource, ""}, struct{}{})
			}
		}
	}
	return t
}

// keeps reports whether wherever r runs, other does too, in a role if one is given.
func (t *ties) keeps(r, other *sched.Resource, role model.Role) bool {
	return r.Top() == other.Top() || t.path(wholeOf(r, ""), wholeOf(other, role)) != nil
}

// attracted follows all positive colocations.
func (l *layout) attracted() *ties {
	if l.attractions == nil {
		l.attractions = l.tiesBy(colocation.attracts)
	}
	return l.attractions
}

// bound follows only the mandatory ones.
func (l *layout) bound() *ties {
	if l.bonds == nil {
		l.bonds = l.tiesBy(colocation.binds)
	}
	return l.bonds
}
