package cibxml

import (
	"slices"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// noSuchAttribute is a node attribute that no node has.
const noSuchAttribute = "#never"

// never returns a condition that cannot hold. It stands for one that Pacemaker
// fails with an error, which the model has no other way to say.
func never(id string) *model.Expression {
	return &model.Expression{ID: id, Attribute: noSuchAttribute, Op: model.Defined}
}

func (r *reader) rule(written *element, within scope) *model.Rule {
	e := r.resolve(written, within)
	switch {
	case e == nil:
	case slices.Contains(r.rules, e):
		r.reject(model.UnknownReference, e, "the rule contains itself, through an id-ref")
	case len(r.rules) == xmldoc.MaxDepth/2:
		r.refuse(ErrInvalid, e.Offset, "rules are nested more than %d deep", len(r.rules))
	case !isReadableRule(e):
		r.warn(model.InvalidValue, e, "the rule never passes: it has no id, or an unknown boolean-op")
	case r.spend(e):
		rule := r.readableRule(e, within)
		rule.Ref = e != written
		return rule
	}
	return &model.Rule{Conditions: []model.Condition{never("")}}
}

func isReadableRule(e *element) bool { return e.ID() != "" && hasKeyword(e, "boolean-op", booleanOps) }

// hasKeyword reports whether an attribute is absent or, in any case, allowed.
func hasKeyword(e *element, name string, allowed syntax) bool {
	return !e.Has(name) || allowed.lists(keyword(e, name))
}

func (r *reader) readableRule(e *element, within scope) *model.Rule {
	rule := &model.Rule{
		ID:             e.ID(),
		Op:             model.BooleanOp(keyword(e, "boolean-op")),
		Role:           model.Role(e.Get("role")),
		Score:          scoreOrZero(e),
		ScoreAttribute: e.Get("score-attribute"),
	}
	r.rules = append(r.rules, e)
	for child := range e.Elements() {
		if child.Name == "rule" {
			rule.Conditions = append(rule.Conditions, r.rule(child, within))
			continue
		}
		condition, fault := expression(child)
		if fault != "" {
			r.warn(model.InvalidValue, r.owner(child), "<%s> never passes: %s", child.Name, fault)
			condition = never(child.ID())
		}
		rule.Conditions = append(rule.Conditions, condition)
	}
	r.rules = r.rules[:len(r.rules)-1]
	return rule
}

// expression decodes any condition but a rule, or says what is wrong with it.
func expression(e *element) (_ model.Condition, fault string) {
	if e.ID() == "" {
		return nil, "it has no id"
	}
	switch e.Name {
	case "expression":
		return attributeExpression(e)
	case "date_expression":
		return dateExpression(e)
	case "rsc_expression":
		return &model.ResourceExpression{ID: e.ID(), Agent: agent(e)}, ""
	case "op_expression":
		return &model.OperationExpression{ID: e.ID(), Name: model.Action(e.Get("name")), Interval: e.Get("interval")}, ""
	}
	return nil, "it is no kind of condition"
}

func attributeExpression(e *element) (_ model.Condition, fault string) {
	x := &model.Expression{
		ID:        e.ID(),
		Attribute: e.Get("attribute"),
		Op:        model.Comparison(keyword(e, "operation")),
		Value:     e.Get("value"),
		Type:      model.ValueType(keyword(e, "type")),
		Source:    model.ValueSource(keyword(e, "value-source")),
	}
	switch needsValue := takesValue(x.Op); {
	case !e.Has("attribute"):
		return nil, "it names no attribute"
	case !comparisons.lists(string(x.Op)) || !hasKeyword(e, "type", valueTypes) || !hasKeyword(e, "value-source", valueSources):
		return nil, "its operation, type or value-source is unknown"
	case needsValue && !e.Has("value"):
		return nil, "operation " + string(x.Op) + " needs a value"
	case !needsValue && e.Has("value"):
		return nil, "operation " + string(x.Op) + " takes no value"
	}
	return x, ""
}

func takesValue(op model.Comparison) bool { return op != model.Defined && op != model.NotDefined }

func dateExpression(e *element) (_ model.Condition, fault string) {
	x := &model.DateExpression{ID: e.ID(), Op: model.DateTest(keyword(e, "operation")), Start: e.Get("start"), End: e.Get("end")}
	if !dateTests.lists(string(x.Op)) {
		return nil, "its operation is unknown"
	}
	duration, spec := e.Child("duration"), e.Child("date_spec")
	if hasEmptyField(e) || hasEmptyField(spec) || x.End == "" && hasEmptyField(duration) {
		return nil, "a date or one of its parts is empty"
	}
	if duration != nil {
		x.Duration = &model.Duration{}
		readFields(duration, durationFields(x.Duration))
	}
	if spec != nil {
		x.Spec = &model.DateSpec{}
		readFields(spec, dateSpecFields(x.Spec))
	}
	return x, ""
}

// hasEmptyField finds what the model would take for an absent attribute.
func hasEmptyField(e *element) bool {
	return e != nil && slices.ContainsFunc(e.Attrs, func(a xmldoc.Attr) bool { return a.Value == "" })
}

// field ties an attribute to the string of the model that holds it.
type field struct {
	name string
	text *string
}

func readFields(e *element, fields []field) {
	for _, f := range fields {
		*f.text = e.Get(f.name)
	}
}

func durationFields(d *model.Duration) []field {
	return []field{
		{"id", &d.ID}, {"years", &d.Years}, {"months", &d.Months}, {"weeks", &d.Weeks}, {"days", &d.Days},
		{"hours", &d.Hours}, {"minutes", &d.Minutes}, {"seconds", &d.Seconds},
	}
}

func dateSpecFields(s *model.DateSpec) []field {
	return []field{
		{"id", &s.ID}, {"years", &s.Years}, {"months", &s.Months}, {"monthdays", &s.MonthDays},
		{"hours", &s.Hours}, {"minutes", &s.Minutes}, {"seconds", &s.Seconds}, {"yeardays", &s.YearDays},
		{"weekyears", &s.WeekYears}, {"weeks", &s.Weeks}, {"weekdays", &s.Weekdays},
	}
}
