package constrain

import (
	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// colocations is the reading of one colocation constraint.
type colocations struct {
	constraint
	*model.Colocation
}

func (c constraint) colocation(configured *model.Colocation) {
	reading := colocations{c, configured}
	sets := c.expand(configured.Sets)
	if len(sets) == 0 {
		sets = reading.simple()
	}
	for i, set := range sets {
		reading.within(set)
		if i > 0 {
			reading.between(sets[i-1], set)
		}
	}
}

// simple reads a colocation without sets. If a side is a tag or a template, it
// returns the two sets that the constraint amounts to.
func (c colocations) simple() []model.ResourceSet {
	dependents, dependent, ok := c.side(c.Resource)
	if !ok {
		return nil
	}
	primaries, primary, ok := c.side(c.With)
	switch {
	case !ok:
		return nil
	case dependent != nil && primary != nil:
		c.add(dependent, c.Role, primary, c.WithRole, c.Score, c.NodeAttribute, dependent)
		return nil
	case dependent != nil:
		dependents.Resources = []string{c.Resource}
	case primary != nil:
		primaries.Resources = []string{c.With}
	default:
		c.Warn(model.Ignored, *c.id, "a colocation with tags or templates on both sides is ignored")
		return nil
	}
	dependents.Role, primaries.Role = c.Role, c.WithRole
	return []model.ResourceSet{dependents, primaries}
}

func (c colocations) within(set model.ResourceSet) {
	score := c.Score
	if set.Score != nil {
		score = *set.Score
	}
	if score == 0 || !set.Sequential.Or(true) {
		return
	}
	var previous *sched.Resource
	for _, name := range set.Resources {
		r := c.resource(name)
		switch {
		case r == nil:
			return
		case score < 0:
			// A clone that is named by its primitive is never reached, and so avoids
			// the whole set, itself included.
			for _, name := range set.Resources {
				other := c.find(name)
				if name == r.Name || other == nil {
					break
				}
				c.add(r, set.Role, other, set.Role, score, "", r)
			}
		case previous == nil:
		case set.Ordering == "" || set.Ordering == model.GroupOrdering:
			c.add(r, set.Role, previous, set.Role, score, "", r)
		default:
			c.add(previous, set.Role, r, set.Role, score, "", r)
		}
		previous = r
	}
}

// between makes the earlier set follow the later one.
func (c colocations) between(earlier, later model.ResourceSet) {
	dependents, primaries := earlier.Resources, later.Resources
	if earlier.Sequential.Or(true) {
		dependents = dependents[:min(len(dependents), 1)]
	}
	if later.Sequential.Or(true) {
		primaries = primaries[max(len(primaries)-1, 0):]
	}
	for _, name := range dependents {
		dependent := c.resource(name)
		for _, name := range primaries {
			if primary := c.resource(name); dependent != nil && primary != nil {
				c.add(dependent, earlier.Role, primary, later.Role, c.Score, "", dependent)
			}
		}
	}
}

// add makes one colocation. Unless the constraint says, it has influence if the
// resource judge is critical.
func (c colocations) add(dependent *sched.Resource, role model.Role, primary *sched.Resource, withRole model.Role,
	score model.Score, attribute string, judge *sched.Resource,
) {
	dependentRole, ok := c.role(role)
	primaryRole, alsoOK := c.role(withRole)
	if !ok || !alsoOK {
		return
	}
	c.Colocations.Add(colocation.Colocation{
		ID: *c.id, Dependent: dependent, DependentRole: dependentRole, Primary: primary, PrimaryRole: primaryRole,
		Score: score.Add(0), Attribute: attribute, Influence: c.Influence.Or(judge.Is(sched.Critical)), Explicit: true,
	})
	if score <= -model.Infinity {
		c.makeWay(dependent, dependentRole, primary, primaryRole)
		c.makeWay(primary, primaryRole, dependent, dependentRole)
	}
}

// makeWay has one resource leave its role on a node before another, which must
// not be with it, enters its own there.
func (c colocations) makeWay(leaver *sched.Resource, leaving sched.Role, comer *sched.Resource, entering sched.Role) {
	exits, entries := []ordering.Task{ordering.Stop}, []ordering.Task{ordering.Start}
	switch leaving {
	case sched.Promoted:
		exits[0] = ordering.Demote
	case sched.Unpromoted:
		exits = append(exits, ordering.Promote)
	}
	switch entering {
	case sched.Promoted:
		entries[0] = ordering.Promote
	case sched.Unpromoted:
		entries = append(entries, ordering.Demote)
	}
	for _, exit := range exits {
		for _, entry := range entries {
			c.Graph.Constrain(ordering.Each(leaver, exit), ordering.Each(comer, entry), ordering.IfRequiredOnSameNode, c.id)
		}
	}
}
