package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// ruleContext says where a rule stands, which decides what it may test.
type ruleContext int

const (
	inLocation ruleContext = iota
	inDefaults
)

// rule reads all remaining words as an expression.
func (c *command) rule(context ruleContext) *model.Rule {
	if len(c.words) == 1 {
		c.words = c.splitRule(c.words[0])
	}
	condition := c.expression(context, 1)
	c.finish("and", "or")
	if rule, ok := condition.(*model.Rule); ok {
		return rule
	}
	return &model.Rule{Conditions: []model.Condition{condition}}
}

// splitRule splits an expression that was given as one word. It has quotes of
// its own, and its parentheses need no blanks around them.
func (c *command) splitRule(w word) []word {
	var words []word
	for rest := strings.TrimSpace(w.text); rest != ""; rest = strings.TrimSpace(rest) {
		var text strings.Builder
		if rest[0] == '(' || rest[0] == ')' {
			words, rest = append(words, w.with(rest[:1])), rest[1:]
			continue
		}
		for rest != "" && !strings.ContainsAny(rest[:1], " \t\n()") {
			first := rest[:1]
			rest = rest[1:]
			if first == `"` || first == "'" {
				var closed bool
				first, rest, closed = strings.Cut(rest, first)
				if !closed {
					c.failf(w, "a quote within the rule is not closed")
				}
			}
			text.WriteString(first)
		}
		words = append(words, w.with(text.String()))
	}
	return words
}

// expression reads terms joined by "and" and "or", which have equal rank and
// group from the left.
func (c *command) expression(context ruleContext, depth int) model.Condition {
	left := c.term(context, depth)
	var run *model.Rule
	for c.at("and", "or") {
		op := model.BooleanOp(c.next("").text)
		if run == nil || run.Op != op {
			run = &model.Rule{Op: op, Conditions: []model.Condition{left}}
			left = run
			depth++
		}
		run.Conditions = append(run.Conditions, c.term(context, depth))
	}
	return left
}

func (c *command) term(context ruleContext, depth int) model.Condition {
	first := c.next("an expression")
	if depth > maxRuleDepth {
		c.failf(first, "the rule is nested more than %d deep", maxRuleDepth)
	}
	switch keyword := first.text; {
	case keyword == "(":
		inner := c.expression(context, depth+1)
		c.expect(")")
		return inner
	case keyword == "defined" || keyword == "not_defined":
		return &model.Expression{Op: model.Comparison(keyword), Attribute: c.next("an attribute").text}
	case keyword == "date" && c.at("gt", "lt", "in_range"):
		return c.dateTerm()
	case keyword == "date-spec":
		return c.dateSpec()
	case (keyword == "resource" || keyword == "op") && !isComparison(c.peek(0)):
		if context != inDefaults {
			c.failf(first, "only the rules of defaults can test for %q", keyword)
		}
		if keyword == "op" {
			return &model.OperationExpression{Name: model.Action(c.next("an operation").text), Interval: c.options("interval")["interval"].text}
		}
		return c.agentTerm()
	}
	e := &model.Expression{Attribute: first.text, Op: model.Comparison(c.expect(comparisons()...))}
	if c.at("string", "integer", "number", "version") && !slices.Contains([]string{"", "and", "or", ")"}, c.peek(1)) {
		e.Type = model.ValueType(c.next("").text)
	}
	if !c.more() {
		c.missing("a value")
	}
	e.Value = c.next("").text
	return e
}

func comparisons() []string { return []string{"eq", "ne", "lt", "lte", "gt", "gte"} }

func isComparison(text string) bool { return slices.Contains(comparisons(), text) }

func (c *command) dateTerm() *model.DateExpression {
	e := &model.DateExpression{Op: model.DateTest(c.next("").text)}
	switch e.Op {
	case model.AfterStart:
		e.Start = c.next("a date").text
	case model.BeforeEnd:
		e.End = c.next("a date").text
	default:
		if !c.at("to") {
			e.Start = c.next("a date").text
		}
		c.expect("to")
		if e.Start == "" && c.at("duration") {
			c.failf(c.next(""), "a duration needs a date to start from")
		}
		if !c.accept("duration") {
			e.End = c.next("a date").text
			break
		}
		opts := c.dateOptions([]string{"years", "months", "weeks", "days", "hours", "minutes", "seconds"},
			"monthdays", "weekdays", "yeardays", "yearsdays", "weekyears", "moon")
		e.Duration = &model.Duration{
			Years: opts["years"].text, Months: opts["months"].text, Weeks: opts["weeks"].text, Days: opts["days"].text,
			Hours: opts["hours"].text, Minutes: opts["minutes"].text, Seconds: opts["seconds"].text,
		}
	}
	return e
}

func (c *command) dateSpec() *model.DateExpression {
	opts := c.dateOptions([]string{"years", "months", "monthdays", "hours", "minutes", "seconds", "yeardays", "weekyears", "weeks", "weekdays"},
		"yearsdays", "moon")
	return &model.DateExpression{Op: model.MatchesSpec, Spec: &model.DateSpec{
		Years: opts["years"].text, Months: opts["months"].text, MonthDays: opts["monthdays"].text,
		Hours: opts["hours"].text, Minutes: opts["minutes"].text, Seconds: opts["seconds"].text,
		YearDays: opts["yeardays"].text, WeekYears: opts["weekyears"].text, Weeks: opts["weeks"].text, Weekdays: opts["weekdays"].text,
	}}
}

// dateOptions takes the parts of a date, and warns of those that pcs accepts and
// Pacemaker ignores.
func (c *command) dateOptions(names []string, ignored ...string) options {
	opts := c.options(slices.Concat(names, ignored)...)
	if len(opts) == 0 {
		c.finish()
		c.missing("a part of a date, such as hours=9")
	}
	for _, name := range ignored {
		if w, ok := opts[name]; ok {
			c.Warnf(model.Ignored, w.at.Line(), "Pacemaker ignores %s here", name)
		}
	}
	return opts
}

func (c *command) agentTerm() *model.ResourceExpression {
	w := c.next("CLASS:PROVIDER:TYPE")
	parts := strings.SplitN(w.text, ":", 3)
	if len(parts) < 3 {
		c.failf(w, "expected CLASS:PROVIDER:TYPE, any of which may be empty, found %q", w.text)
	}
	return &model.ResourceExpression{Agent: model.Agent{Class: parts[0], Provider: parts[1], Type: parts[2]}}
}

// nameConditions gives IDs to all that is within a rule from the given line.
func (cfg *config) nameConditions(rule *model.Rule, line int) {
	name := func(parts ...string) string {
		id := cfg.ids.generate(without(parts, "")...)
		cfg.Define(id, line)
		return id
	}
	for _, condition := range rule.Conditions {
		switch e := condition.(type) {
		case *model.Rule:
			e.ID = name(rule.ID, "rule")
			cfg.nameConditions(e, line)
		case *model.Expression:
			e.ID = name(rule.ID, "expr")
		case *model.DateExpression:
			e.ID = name(rule.ID, "expr")
			if e.Duration != nil {
				e.Duration.ID = name(e.ID, "duration")
			}
			if e.Spec != nil {
				e.Spec.ID = name(e.ID, "datespec")
			}
		case *model.ResourceExpression:
			e.ID = name(rule.ID, "rsc", e.Agent.Class, e.Agent.Provider, e.Agent.Type)
		case *model.OperationExpression:
			e.ID = name(rule.ID, "op", string(e.Name))
		}
	}
}
