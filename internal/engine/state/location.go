package state

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Welcome is what the location constraints alone say of a resource on a node.
type Welcome struct {
	// Allowed is false if they add up to less than zero or, in an opt-in cluster, if
	// none names the node.
	Allowed bool
	// Constraint is the ID of the one with the lowest score, if that is negative.
	Constraint string
}

// WelcomeOf adds up the locations of a resource and of all that it is in. The
// constraints must have been read.
func (w *World) WelcomeOf(r *sched.Resource, n *sched.Node) Welcome {
	var (
		welcome     Welcome
		sum, lowest model.Score
	)
	named := w.Symmetric
	for ; r != nil; r = r.Parent {
		for _, location := range r.Locations {
			if location.Cause.Kind != model.CauseLocationConstraint || location.Role == sched.Promoted {
				continue
			}
			for _, pair := range location.Scores {
				if pair.Node != n {
					continue
				}
				named, sum = true, sum.Add(pair.Score)
				if pair.Score < lowest {
					lowest, welcome.Constraint = pair.Score, location.Cause.Name
				}
			}
		}
	}
	welcome.Allowed = named && sum >= 0
	return welcome
}
