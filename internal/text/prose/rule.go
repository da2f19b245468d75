package prose

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
)

// Rule writes the conditions of a rule much as the cluster's shells do, such as
// "not_defined pingd or pingd lte 0". It hides what a secret attribute is compared with.
func Rule(rule *model.Rule) string { return ruleText(rule, secret.Value) }

// RuleWithSecrets is like [Rule], but hides nothing, so that rules can be compared.
func RuleWithSecrets(rule *model.Rule) string {
	return ruleText(rule, func(_, value string) string { return value })
}

func ruleText(rule *model.Rule, shown func(attribute, value string) string) string {
	parts := make([]string, len(rule.Conditions))
	for i, condition := range rule.Conditions {
		switch c := condition.(type) {
		case *model.Rule:
			parts[i] = ruleText(c, shown)
			if len(c.Conditions) != 1 {
				parts[i] = "(" + parts[i] + ")"
			}
		case *model.Expression:
			parts[i] = expressionText(c, shown(c.Attribute, c.Value))
		case *model.DateExpression:
			parts[i] = dateText(c)
		case *model.ResourceExpression:
			parts[i] = "resource " + c.Agent.String()
		case *model.OperationExpression:
			parts[i] = "op " + string(c.Name) + pairs("interval", c.Interval)
		}
	}
	return strings.Join(parts, " "+string(cmp.Or(rule.Op, model.And))+" ")
}

func expressionText(x *model.Expression, value string) string {
	if x.Op == model.Defined || x.Op == model.NotDefined {
		return string(x.Op) + " " + x.Attribute
	}
	test := string(x.Op)
	isDefault := x.Type == "" || x.Type == model.AsString && (x.Op == model.Eq || x.Op == model.Ne)
	if !isDefault {
		test = string(x.Type) + ":" + test
	}
	if x.Source == model.FromParam || x.Source == model.FromMeta {
		value = string(x.Source) + "{" + x.Value + "}"
	}
	return x.Attribute + " " + test + " " + value
}

func dateText(d *model.DateExpression) string {
	switch d.Op {
	case model.AfterStart:
		return "date gt " + d.Start
	case model.BeforeEnd:
		return "date lt " + d.End
	}
	text := "date " + strings.TrimPrefix(string(cmp.Or(d.Op, model.InRange)), "date_") + pairs("start", d.Start, "end", d.End)
	if p := d.Duration; p != nil {
		text += pairs("years", p.Years, "months", p.Months, "weeks", p.Weeks, "days", p.Days, "hours", p.Hours, "minutes", p.Minutes, "seconds", p.Seconds)
	}
	if s := d.Spec; s != nil {
		text += pairs("years", s.Years, "months", s.Months, "monthdays", s.MonthDays, "yeardays", s.YearDays, "weekyears", s.WeekYears,
			"weeks", s.Weeks, "weekdays", s.Weekdays, "hours", s.Hours, "minutes", s.Minutes, "seconds", s.Seconds)
	}
	return text
}

// pairs returns " name=value" for each name that is followed by a value.
func pairs(namesAndValues ...string) string {
	var text strings.Builder
	for i := 0; i < len(namesAndValues); i += 2 {
		if name, value := namesAndValues[i], namesAndValues[i+1]; value != "" {
			text.WriteString(" " + name + "=" + value)
		}
	}
	return text.String()
}
