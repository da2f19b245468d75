package cibxml

import (
	"cmp"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// constraint leaves out the settings that have no effect beside sets, since the
// schema refuses them there.
func (enc *encoder) constraint(constraint model.Constraint) *element {
	switch c := constraint.(type) {
	case *model.Location:
		return enc.location(c)
	case *model.Colocation:
		plain := len(c.Sets) == 0
		return xmldoc.New("rsc_colocation", "id", c.ID, "rsc", c.Resource, "rsc-role", textIf(plain, roleText(c.Role)),
			"with-rsc", c.With, "with-rsc-role", textIf(plain, roleText(c.WithRole)), "score", c.Score.String(),
			"node-attribute", textIf(plain, c.NodeAttribute), "influence", string(c.Influence)).
			Add(each(c.Sets, enc.resourceSet)...)
	case *model.Order:
		plain := len(c.Sets) == 0
		return xmldoc.New("rsc_order", "id", c.ID, "first", c.First, "first-action", textIf(plain, string(c.FirstAction)),
			"then", c.Then, "then-action", textIf(plain, string(c.ThenAction)), "kind", string(c.Kind),
			"symmetrical", boolText(c.Symmetrical), "require-all", boolText(c.RequireAll)).
			Add(each(c.Sets, enc.resourceSet)...)
	case *model.TicketDependency:
		return xmldoc.New("rsc_ticket", "id", c.ID, "ticket", c.Ticket, "rsc", c.Resource,
			"rsc-role", textIf(len(c.Sets) == 0, roleText(c.Role)), "loss-policy", string(c.LossPolicy)).
			Add(each(c.Sets, enc.resourceSet)...)
	}
	return nil
}

func (enc *encoder) location(l *model.Location) *element {
	e := xmldoc.New("rsc_location", "id", l.ID, "rsc", l.Resource, "rsc-pattern", l.Pattern, "role", textIf(len(l.Sets) == 0, roleText(l.Role)),
		"node", l.Node, "score", textIf(l.Node != "", l.Score.String()), "resource-discovery", string(l.Discovery))
	for _, set := range l.Sets {
		set.Role = cmp.Or(set.Role, l.Role) // with sets, the schema has no other place for it
		e.Add(enc.resourceSet(set))
	}
	if l.Rule != nil {
		e.Add(enc.rule(l.Rule, true))
	}
	return e
}

func (enc *encoder) resourceSet(set model.ResourceSet) *element {
	e := xmldoc.New("resource_set", "id", set.ID, "sequential", boolText(set.Sequential), "require-all", boolText(set.RequireAll),
		"ordering", string(set.Ordering), "action", string(set.Action), "role", roleText(set.Role), "kind", string(set.Kind))
	if set.Score != nil {
		e.Set("score", set.Score.String())
	}
	return enc.mark(e.Add(mentions("resource_ref", set.Resources)...), set.Ref)
}

func (enc *encoder) rule(r *model.Rule, ofLocation bool) *element {
	scored := r.ScoreAttribute == "" && (ofLocation || r.Score != 0 || enc.scored[r.ID])
	e := xmldoc.New("rule", "id", r.ID, "boolean-op", string(r.Op), "role", string(r.Role),
		"score", textIf(scored, r.Score.String()), "score-attribute", r.ScoreAttribute).
		Add(each(r.Conditions, enc.condition)...)
	if len(e.Children) == 0 { // it passes, but the schema wants a condition
		e.Add(enc.condition(&model.Expression{Attribute: noSuchAttribute, Op: model.NotDefined}))
	}
	return enc.mark(e, r.Ref)
}

func (enc *encoder) condition(condition model.Condition) *element {
	switch c := condition.(type) {
	case *model.Rule:
		return enc.rule(c, false)
	case *model.Expression:
		e := xmldoc.New("expression", "id", c.ID, "attribute", c.Attribute, "operation", string(c.Op),
			"type", string(c.Type), "value-source", string(c.Source))
		if takesValue(c.Op) || c.Value != "" {
			e.Set("value", c.Value)
		}
		return e
	case *model.DateExpression:
		e := xmldoc.New("date_expression", "id", c.ID, "operation", string(c.Op), "start", c.Start, "end", c.End)
		if c.Duration != nil {
			e.Add(encodeFields("duration", durationFields(c.Duration)))
		}
		if c.Spec != nil {
			e.Add(encodeFields("date_spec", dateSpecFields(c.Spec)))
		}
		return e
	case *model.ResourceExpression:
		return xmldoc.New("rsc_expression", "id", c.ID, "class", c.Agent.Class, "provider", c.Agent.Provider, "type", c.Agent.Type)
	case *model.OperationExpression:
		return xmldoc.New("op_expression", "id", c.ID, "name", string(c.Name), "interval", c.Interval)
	}
	return nil
}

func encodeFields(name string, fields []field) *element {
	e := xmldoc.New(name)
	for _, f := range fields {
		e.With(f.name, *f.text)
	}
	return e
}
