package pcs

import (
	"slices"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// constraint is a constraint of any kind.
type constraint struct {
	model.Constraint
	// rules are those of a location, which in pcs can have several.
	rules   []*model.Rule
	removed bool
}

// constraints is the list of constraints, indexed so that a command does not
// have to search it. All but byID may hold constraints that have been removed.
type constraints struct {
	all []*constraint
	// byID also finds a location by the IDs of its rules.
	byID map[string]*constraint
	// naming finds those that name, or once named, a resource or a tag.
	naming map[string][]*constraint
	placed map[placement][]*constraint
}

// placement is what a location is about.
type placement struct{ resource, pattern, node string }

func placementOf(l *model.Location) placement { return placement{l.Resource, l.Pattern, l.Node} }

// live returns those of list that have not been removed.
func live(list []*constraint) []*constraint {
	return slices.DeleteFunc(slices.Clone(list), func(k *constraint) bool { return k.removed })
}

// parts returns the fields in which k names resources.
func (k *constraint) parts() (plain []*string, sets *[]model.ResourceSet) {
	switch k := k.Constraint.(type) {
	case *model.Location:
		return []*string{&k.Resource}, &k.Sets
	case *model.Colocation:
		return []*string{&k.Resource, &k.With}, &k.Sets
	case *model.Order:
		return []*string{&k.First, &k.Then}, &k.Sets
	case *model.TicketDependency:
		return []*string{&k.Resource}, &k.Sets
	}
	panic("pcs: unknown kind of constraint")
}

func (cs *constraints) add(c model.Constraint) *constraint {
	k := &constraint{Constraint: c}
	cs.all = append(cs.all, k)
	cs.byID[k.ConstraintID()] = k
	plain, sets := k.parts()
	for _, id := range plain {
		cs.index(k, *id)
	}
	for _, set := range *sets {
		for _, id := range set.Resources {
			cs.index(k, id)
		}
	}
	return k
}

func (cs *constraints) index(k *constraint, id string) {
	cs.naming[id] = append(cs.naming[id], k)
	if l, ok := k.Constraint.(*model.Location); ok {
		cs.placed[placementOf(l)] = append(cs.placed[placementOf(l)], k)
	}
}

// retarget makes the constraints that name one resource name another, except in
// their sets.
func (cs *constraints) retarget(from, to string) {
	for _, k := range live(cs.naming[from]) {
		plain, _ := k.parts()
		for _, id := range plain {
			if *id == from {
				*id = to
				cs.index(k, to)
			}
		}
	}
}

func (cfg *config) removeConstraint(k *constraint) {
	if k == nil || k.removed {
		return
	}
	k.removed = true
	cfg.forget(k.ConstraintID())
	for _, rule := range k.rules {
		cfg.forget(rule.ID)
	}
}

func (cfg *config) forget(id string) {
	delete(cfg.constraints.byID, id)
	cfg.ids.release(id)
}

// unconstrain takes a resource or a tag out of all constraints.
func (cfg *config) unconstrain(id string) {
	for _, k := range live(cfg.constraints.naming[id]) {
		cfg.takeOut(k, id)
	}
	delete(cfg.constraints.naming, id)
}

// takeOut removes a resource from the sets of k, and k itself if it names the
// resource directly or has no set left. It reports whether anything changed.
func (cfg *config) takeOut(k *constraint, id string) bool {
	plain, sets := k.parts()
	if slices.ContainsFunc(plain, func(name *string) bool { return *name == id }) {
		cfg.removeConstraint(k)
		return true
	}
	changed := false
	for i := range *sets {
		set := &(*sets)[i]
		changed = changed || slices.Contains(set.Resources, id)
		set.Resources = without(set.Resources, id)
	}
	*sets = slices.DeleteFunc(*sets, func(set model.ResourceSet) bool { return len(set.Resources) == 0 })
	if changed && len(*sets) == 0 {
		cfg.removeConstraint(k)
	}
	return changed
}

// finishConstraint returns k, and one more location for each rule after its first.
func (cfg *config) finishConstraint(k *constraint) []model.Constraint {
	_, sets := k.parts()
	for i := range *sets {
		set := &(*sets)[i]
		if set.ID != "" {
			continue
		}
		set.ID = cfg.ids.generate(k.ConstraintID() + "_set")
		cfg.Define(set.ID, cfg.Locate(k.ConstraintID()).Line)
	}
	if len(k.rules) == 0 {
		return []model.Constraint{k.Constraint}
	}
	var split []model.Constraint
	for i, rule := range k.rules {
		line := cfg.Locate(rule.ID).Line
		if line > 0 { // or else it is a rule of an existing cluster
			cfg.nameConditions(rule, line)
		}
		l := *k.Constraint.(*model.Location)
		l.Rule = rule
		if i > 0 {
			l.ID = cfg.ids.generate(rule.ID, "location")
			cfg.laterRules[l.ID] = true
		}
		split = append(split, &l)
	}
	return split
}

// gatherRules puts the rules of a location back together. The model has one to a
// location, as Pacemaker 3.0 does, and it is for the upgrade to part them.
func (cfg *config) gatherRules(constraints *xmldoc.Element) {
	var first *xmldoc.Element
	constraints.Remove(func(e *xmldoc.Element) bool {
		if !cfg.laterRules[e.ID()] {
			first = e
			return false
		}
		first.Add(e.Child("rule"))
		return true
	})
}
