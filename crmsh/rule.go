package crmsh

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

const (
	comparisons = "lt gt lte gte eq ne"
	// dateFields are the parts of a date or a duration that the crm shell knows.
	dateFields = "hours monthdays weekdays yearsdays months weeks years weekyears moon"
	// allDateFields adds Pacemaker's others, for where no pair can follow a rule.
	allDateFields = dateFields + " yeardays days minutes seconds"
)

func (p *parser) rule(fields string) *element {
	rule := newElement("rule", p.take("a rule").at)
	for p.seesPair() {
		if p.identity(rule, "$id-ref id-ref") {
			return rule
		}
		switch name, value, _ := p.pair("$id id $role role"); name {
		case "id":
			rule.Set("id", p.id(value))
		case "role":
			p.role(value)
			rule.Set("role", value.text)
		default:
			p.expected(`a condition such as "#uname eq node1"`, "$id $role $id-ref")
		}
	}
	if label, ok := p.label(); !ok {
		rule.Set("score", "INFINITY")
	} else if score, ok := readScore(label.text); ok {
		rule.Set("score", score)
	} else {
		rule.Set("score-attribute", label.text)
	}

	rule.Add(p.expression(fields))
	joiner := p.peek().lower()
	for p.sees("and or") {
		w := p.take("")
		if w.lower() != joiner {
			p.fail(w, `a rule cannot mix "and" with "or"; nested rules need an xml statement`)
		}
		rule.Add(p.expression(fields))
	}
	if joiner == "or" {
		rule.Set("boolean-op", "or")
	}
	return rule
}

func (p *parser) expression(fields string) *element {
	first := p.take("a condition")
	if pasted.IsOneOf(first.lower(), "defined not_defined") {
		return newElement("expression", first.at, "attribute", p.take("an attribute").text, "operation", first.lower())
	}
	if first.lower() == "date" {
		return p.dateExpression(first.at, fields)
	}
	e := newElement("expression", first.at, "attribute", first.text)
	test := p.take("a comparison")
	if kind, comparison, typed := strings.Cut(test.text, ":"); typed {
		e.Set("type", p.choice(word{text: kind, at: test.at}, "a type", "string number integer version"))
		test.text = comparison
	}
	e.Set("operation", p.choice(test, "a comparison", comparisons))
	value := p.take("a value").text
	if source, name, ok := strings.Cut(value, "{"); ok && pasted.IsOneOf(source, "param meta") && strings.HasSuffix(name, "}") {
		e.Set("value-source", source)
		value = strings.TrimSuffix(name, "}")
	}
	e.Set("value", value)
	return e
}

func (p *parser) dateExpression(at position, fields string) *element {
	e := newElement("date_expression", at)
	switch p.choice(p.take("a test of the date"), "a test of the date", "lt gt in in_range spec date_spec") {
	case "lt":
		e.Set("operation", "lt")
		e.Set("end", strings.TrimPrefix(p.take("a date").text, "end="))
	case "gt":
		e.Set("operation", "gt")
		e.Set("start", strings.TrimPrefix(p.take("a date").text, "start="))
	case "in", "in_range":
		e.Set("operation", "in_range")
		for name, value, ok := p.pair("start end " + fields); ok; name, value, ok = p.pair("start end " + fields) {
			if pasted.IsOneOf(name, "start end") {
				e.Set(name, value.text)
			} else {
				ensure(e, "duration", at).Set(name, value.text)
			}
		}
		if !e.Has("start") && !e.Has("end") {
			p.expected("start=DATE", "start end")
		}
	default:
		e.Set("operation", "date_spec")
		if spec := add(e, newElement("date_spec", at)); !p.attributes(spec, fields) {
			p.expected("a part of the date, such as hours=9-16", fields)
		}
	}
	return e
}

// attributes reads pairs with the given names into e, and reports if any came.
func (p *parser) attributes(e *element, names string) bool {
	start := p.next
	for name, value, ok := p.pair(names); ok; name, value, ok = p.pair(names) {
		e.Set(name, value.text)
	}
	return p.next > start
}
