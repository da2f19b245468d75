package explain

import (
	"cmp"
	"iter"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
)

// conditions yields a rule's conditions at every depth.
func conditions(rule *model.Rule) iter.Seq[model.Condition] {
	return func(yield func(model.Condition) bool) {
		for _, c := range rule.Conditions {
			if !yield(c) {
				return
			}
			if nested, ok := c.(*model.Rule); ok {
				for c := range conditions(nested) {
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}

func readsClock(rule *model.Rule) bool {
	for c := range conditions(rule) {
		if _, ok := c.(*model.DateExpression); ok {
			return true
		}
	}
	return false
}

// attributesIn returns the node attributes that a location's rule reads.
func attributesIn(rule *model.Rule) (names []string) {
	for c := range conditions(rule) {
		if x, ok := c.(*model.Expression); ok {
			names = append(names, x.Attribute)
		}
	}
	if rule.ScoreAttribute != "" {
		names = append(names, rule.ScoreAttribute)
	}
	return prose.Distinct(names)
}

// ruleText writes a rule much as the cluster's shells do.
func ruleText(rule *model.Rule, nested bool) string {
	parts := make([]string, len(rule.Conditions))
	for i, condition := range rule.Conditions {
		switch c := condition.(type) {
		case *model.Rule:
			parts[i] = ruleText(c, true)
		case *model.Expression:
			parts[i] = expressionText(c)
		case *model.DateExpression:
			parts[i] = dateText(c)
		case *model.ResourceExpression:
			parts[i] = "resource " + c.Agent.String()
		case *model.OperationExpression:
			parts[i] = "op " + string(c.Name)
		}
	}
	text := strings.Join(parts, " "+string(cmp.Or(rule.Op, model.And))+" ")
	switch {
	case nested && len(parts) > 1:
		return "(" + text + ")"
	case !nested && rule.ScoreAttribute != "":
		return "score-attribute=" + rule.ScoreAttribute + " " + text
	}
	return text
}

func expressionText(x *model.Expression) string {
	test := string(x.Op)
	if x.Type != "" && x.Type != model.AsString {
		test = string(x.Type) + ":" + test
	}
	switch {
	case x.Op == model.Defined || x.Op == model.NotDefined:
		return string(x.Op) + " " + x.Attribute
	case x.Source == model.FromParam || x.Source == model.FromMeta:
		return x.Attribute + " " + test + " " + string(x.Source) + "{" + x.Value + "}"
	}
	return x.Attribute + " " + test + " " + secret.Value(x.Attribute, x.Value)
}

func dateText(d *model.DateExpression) string {
	words := []string{"date", strings.TrimPrefix(string(cmp.Or(d.Op, model.InRange)), "date_")}
	add := func(pairs ...string) {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i+1] != "" {
				words = append(words, pairs[i]+"="+pairs[i+1])
			}
		}
	}
	switch d.Op {
	case model.AfterStart:
		return "date gt " + d.Start
	case model.BeforeEnd:
		return "date lt " + d.End
	}
	add("start", d.Start, "end", d.End)
	if p := d.Duration; p != nil {
		add("years", p.Years, "months", p.Months, "weeks", p.Weeks, "days", p.Days, "hours", p.Hours, "minutes", p.Minutes, "seconds", p.Seconds)
	}
	if s := d.Spec; s != nil {
		add("years", s.Years, "months", s.Months, "monthdays", s.MonthDays, "yeardays", s.YearDays, "weekyears", s.WeekYears,
			"weeks", s.Weeks, "weekdays", s.Weekdays, "hours", s.Hours, "minutes", s.Minutes, "seconds", s.Seconds)
	}
	return strings.Join(words, " ")
}
