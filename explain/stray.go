package explain

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// This file tells of the locations that apply to nothing.

// idleLocationAsides returns, as asides, r's preferences that look as if they were
// meant to apply to the nodes, and do not.
func (d *diagnosis) idleLocationAsides(r *sched.Resource, nodes []*sched.Node) (idle []*reason) {
	d.indexConstraints()
	for owner := r; owner != nil; owner = owner.Parent {
		for _, l := range d.locations[owner.ConfigName] {
			applies := slices.ContainsFunc(owner.Locations, func(applied *sched.Location) bool {
				return applied.Cause.Name == l.ID && len(applied.Scores) > 0
			})
			switch {
			case applies || l.ID == "":
			case l.Node != "" && d.w.NodeNamed(l.Node) == nil:
				idle = append(idle, d.strayReason(owner, l))
			case l.Rule != nil && (d.all || d.looksMistyped(l.Rule) || l.Rule.Score >= 0 && len(nodes) < len(d.w.Nodes)) && owner.Name == owner.ConfigName:
				said := fact(model.CauseLocationConstraint, owner, nil, "location %s applies to no node", l.ID).constraint(l.ID)
				d.addRule(said, l.Rule, nodes)
				idle = append(idle, said)
			}
		}
	}
	return asides(idle...)
}

// strayReason tells of a location for a node that does not exist.
func (d *diagnosis) strayReason(r *sched.Resource, l *model.Location) *reason {
	said := fact(model.CauseLocationConstraint, r, nil, "location %s has no effect: there is no node %s", l.ID, l.Node).constraint(l.ID)
	return suggesting(said, d.nodeMeantBy(l.Node)).mendedBy(func() []remedy { return d.mender().renameNode(l) })
}

// whyAstray tells of r's preferences that were meant for one of some nodes, and misname it.
func (d *diagnosis) whyAstray(r *sched.Resource, nodes []*sched.Node) (reasons []*reason) {
	d.indexConstraints()
	for owner := r; owner != nil; owner = owner.Parent {
		for _, l := range d.locations[owner.Name] {
			if l.ID != "" && l.Node != "" && l.Score >= 0 && d.w.NodeNamed(l.Node) == nil && slices.Contains(config.Names(nodes), d.nodeMeantBy(l.Node)) {
				reasons = append(reasons, d.strayReason(owner, l))
			}
		}
	}
	return reasons
}

// idlePatternAsides returns, as asides, the preferences for a node whose pattern matches nothing.
func (d *diagnosis) idlePatternAsides(n *sched.Node) (idle []*reason) {
	d.indexConstraints()
	for _, l := range d.locations[""] {
		matches := func(r *sched.Resource) bool {
			return slices.ContainsFunc(r.Locations, func(applied *sched.Location) bool { return applied.Cause.Name == l.ID })
		}
		if l.Pattern != "" && l.ID != "" && l.Score >= 0 && strings.EqualFold(l.Node, n.Name) && !slices.ContainsFunc(d.w.Resources, matches) {
			said := fact(model.CauseLocationConstraint, nil, one(n), "location %s has no effect: no resource matches /%s/", l.ID, l.Pattern)
			idle = append(idle, said.constraint(l.ID))
		}
	}
	return asides(idle...)
}
