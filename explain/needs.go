package explain

import (
	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/sched"
)

// Need is something without which a resource cannot run, or cannot be promoted.
type Need struct {
	// Resource is the one in need: that which was asked about, or its group or clone.
	Resource string `json:"resource"`
	// AnyOf are configured resources, of which one will do. Mostly there is only one.
	AnyOf []string `json:"any_of"`
	// Beside is set if the two must share a place, and After if the other must come first.
	Beside bool `json:"beside,omitempty"`
	After  bool `json:"after,omitempty"`
	// Promoted is set if the other must be promoted, and ToPromote if only the
	// resource's own promotion has the need.
	Promoted  bool `json:"promoted,omitempty"`
	ToPromote bool `json:"to_promote,omitempty"`
	// Constraint is empty if a group, or a meta-attribute, makes the need.
	Constraint string `json:"constraint,omitempty"`
}

// Needs returns what a resource directly cannot do without: what it, or a group or clone
// that it is in, must run with or start after. A wish is no need, nor is an order on a
// stop, or a constraint that has no effect.
func (e *Explainer) Needs(resource string) ([]Need, error) {
	r, _, err := e.subject(resource, "")
	if err != nil {
		return nil, err
	}
	var all []Need
	for owner := r; owner != nil; owner = owner.Parent {
		for _, n := range e.story.rest.needsOf(owner) {
			need := Need{Resource: owner.ConfigName, Beside: n.Beside, After: !n.Beside, Promoted: n.Promoted, ToPromote: n.ToPromote}
			if !implied(n.Constraint) {
				need.Constraint = n.Constraint
			}
			for _, other := range n.AnyOf {
				need.AnyOf = append(need.AnyOf, other.ConfigName)
			}
			need.AnyOf = prose.Distinct(need.AnyOf)
			all = append(all, need)
		}
	}
	return all, nil
}

// needsOf returns those that r itself has.
func (d *diagnosis) needsOf(r *sched.Resource) []needs.Need {
	if d.needs == nil {
		d.needs = needs.In(d.w)
	}
	return d.needs[r]
}
