package cibxml

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// constraint returns nil for a constraint that Pacemaker ignores.
func (r *reader) constraint(e *element) model.Constraint {
	if e.ID() == "" {
		return r.ignore(e, "it has no id")
	}
	sets := r.resourceSets(e)
	if sets == nil && e.Child("resource_set") != nil {
		return r.ignore(e, "none of its resource sets can be used")
	}
	switch e.Name {
	case "rsc_location":
		return r.location(e, sets)
	case "rsc_colocation":
		return r.colocation(e, sets)
	case "rsc_order":
		return order(e, sets)
	case "rsc_ticket":
		return r.ticketDependency(e, sets)
	}
	return nil
}

func (r *reader) ignore(e *element, why string) model.Constraint {
	r.warn(model.Ignored, e, "<%s> is ignored: %s", e.Name, why)
	return nil
}

func hasValidScore(e *element) bool {
	_, valid := value.Score(e.Get("score"))
	return valid
}

func (r *reader) location(e *element, sets []model.ResourceSet) model.Constraint {
	l := &model.Location{
		ID:       e.ID(),
		Resource: e.Get("rsc"),
		Pattern:  e.Get("rsc-pattern"),
		Sets:     sets,
		Role:     model.Role(e.Get("role")),
	}
	if hasKeyword(e, "resource-discovery", discoveries) {
		l.Discovery = model.Discovery(keyword(e, "resource-discovery"))
	}
	if e.Has("node") && e.Has("score") {
		if !hasValidScore(e) {
			return r.ignore(e, "its score is invalid")
		}
		l.Node, l.Score = e.Get("node"), scoreOrZero(e)
		return l
	}
	written := e.Child("rule")
	switch rule := r.index.follow(written, nil); {
	case rule == nil:
		return r.ignore(e, "it has neither a node with a score nor a rule that can be found")
	case !isReadableRule(rule):
		return r.ignore(e, "its rule has no id, or an unknown boolean-op")
	case rule.Get("score-attribute") == "" && !hasValidScore(rule):
		return r.ignore(e, "its rule has no valid score")
	}
	l.Rule = r.rule(written, nil)
	return l
}

func (r *reader) colocation(e *element, sets []model.ResourceSet) model.Constraint {
	if e.Has("score") && !hasValidScore(e) {
		return r.ignore(e, "its score is invalid")
	}
	return &model.Colocation{
		ID:            e.ID(),
		Resource:      e.Get("rsc"),
		Role:          model.Role(e.Get("rsc-role")),
		With:          e.Get("with-rsc"),
		WithRole:      model.Role(e.Get("with-rsc-role")),
		Sets:          sets,
		Score:         scoreOrZero(e),
		NodeAttribute: e.Get("node-attribute"),
		Influence:     model.Bool(e.Get("influence")),
	}
}

func order(e *element, sets []model.ResourceSet) *model.Order {
	o := &model.Order{
		ID:          e.ID(),
		First:       e.Get("first"),
		FirstAction: model.Action(e.Get("first-action")),
		Then:        e.Get("then"),
		ThenAction:  model.Action(e.Get("then-action")),
		Sets:        sets,
		Kind:        orderKind(e),
		Symmetrical: model.Bool(e.Get("symmetrical")),
		RequireAll:  model.Bool(e.Get("require-all")),
	}
	if o.Kind == "" && e.Has("score") {
		o.Kind = model.Mandatory
		if scoreOrZero(e) == 0 {
			o.Kind = model.Optional
		}
	}
	return o
}

// orderKind reads the attribute "kind", where anything unknown is mandatory.
func orderKind(e *element) model.OrderKind {
	kind, found := e.Lookup("kind")
	if found && !orderKinds.lists(kind) {
		return model.Mandatory
	}
	return model.OrderKind(kind)
}

func (r *reader) ticketDependency(e *element, sets []model.ResourceSet) model.Constraint {
	if !e.Has("ticket") {
		return r.ignore(e, "it names no ticket")
	}
	t := &model.TicketDependency{
		ID:       e.ID(),
		Ticket:   e.Get("ticket"),
		Resource: e.Get("rsc"),
		Role:     model.Role(e.Get("rsc-role")),
		Sets:     sets,
	}
	if hasKeyword(e, "loss-policy", lossPolicies) {
		t.LossPolicy = model.LossPolicy(keyword(e, "loss-policy"))
	}
	return t
}

// resourceSets returns the sets of a constraint as Pacemaker walks them. After
// a set given by id-ref it does not come back: it goes on with the sets that
// follow the referenced one, in the constraint that defines it.
func (r *reader) resourceSets(constraint *element) (sets []model.ResourceSet) {
	var jumps []*element
	for rest := constraint.Children; len(rest) > 0 && r.fault == nil; rest = rest[1:] {
		e := rest[0]
		if e.Name != "resource_set" {
			continue
		}
		if e.Has("id-ref") {
			e = r.resolve(e, nil)
			if e == nil {
				break
			}
			if slices.Contains(jumps, e) {
				r.reject(model.UnknownReference, constraint, "the id-ref to resource set %q leads back to itself", e.ID())
				return nil
			}
			jumps, rest = append(jumps, e), r.index.parents[e].Children
			rest = rest[slices.Index(rest, e):]
		}
		switch {
		case e.ID() == "" && constraint.Name == "rsc_location":
			return sets
		case e.ID() == "" && constraint.Name == "rsc_colocation":
		case e.Has("score") && !hasValidScore(e) && constraint.Has("node"):
		case r.spend(e):
			sets = append(sets, resourceSet(e, jumps != nil))
		}
	}
	return sets
}

func resourceSet(e *element, isRef bool) model.ResourceSet {
	set := model.ResourceSet{
		ID:         e.ID(),
		Resources:  childIDs(e, "resource_ref"),
		Sequential: model.Bool(e.Get("sequential")),
		RequireAll: model.Bool(e.Get("require-all")),
		Ordering:   model.SetOrdering(keyword(e, "ordering")),
		Action:     model.Action(e.Get("action")),
		Role:       model.Role(e.Get("role")),
		Kind:       orderKind(e),
		Ref:        isRef,
	}
	if e.Has("ordering") && set.Ordering != model.GroupOrdering {
		set.Ordering = model.ListedOrdering
	}
	if e.Has("score") {
		set.Score = new(scoreOrZero(e))
	}
	return set
}
