package crmsh

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

const (
	constraintElements = "rsc_location rsc_colocation rsc_order rsc_ticket"

	roles   = "Started Stopped Master Slave Promoted Unpromoted"
	actions = "start stop promote demote"
	kinds   = "Mandatory Optional Serialize"

	// forceSets makes sets of resources that would otherwise take the plain form.
	forceSets = "_rsc_set_"
)

// slot is the pair of attributes by which the plain form of a constraint names
// a resource and its role or action.
type slot struct{ resource, suffix string }

// slots returns the slots of a kind of constraint, in the order of the text.
func slots(constraint string) []slot {
	switch constraint {
	case "rsc_colocation":
		return []slot{{"rsc", "rsc-role"}, {"with-rsc", "with-rsc-role"}}
	case "rsc_order":
		return []slot{{"first", "first-action"}, {"then", "then-action"}}
	case "rsc_ticket":
		return []slot{{"rsc", "rsc-role"}}
	}
	return []slot{{"rsc", "role"}}
}

func (p *parser) location() *element {
	location := p.object("rsc_location")
	switch w := p.peek(); {
	case strings.HasPrefix(w.text, "{"):
		p.resourceSets(location, p.braced())
	case len(w.text) > 1 && w.text[0] == '/' && strings.HasSuffix(w.text, "/"):
		location.Set("rsc-pattern", p.take("").text[1:len(w.text)-1])
	default:
		location.Set("rsc", p.id(p.take("a resource")))
	}
	p.locationOptions(location)
	if score, ok := p.label(); ok {
		location.Set("score", p.score(score))
		if p.seesPair() {
			p.expected("a node")
		}
		location.Set("node", p.take("a node").text)
	} else if !p.sees("rule") {
		p.expected(`"SCORE: NODE" or a rule`, "rule role resource-discovery")
	}
	for !location.Has("node") && p.sees("rule") {
		location.Add(p.rule(allDateFields))
	}
	p.locationOptions(location)
	if location.Has("role") && location.Child("resource_set") != nil {
		p.fail(word{at: placeOf(location)}, "a location with a set cannot have role=; put the role after each resource, as in { db:Promoted }")
	}
	return location
}

func (p *parser) locationOptions(location *element) {
	for {
		switch name, value, _ := p.pair("role $role resource-discovery $resource-discovery"); name {
		case "role":
			location.Set(name, p.role(value))
		case "resource-discovery":
			location.Set(name, p.choice(value, "a mode of discovery", "always never exclusive"))
		default:
			return
		}
	}
}

// braced returns the words between braces, which may touch them.
func (p *parser) braced() []word {
	var words []word
	for closed, first := false, true; !closed && p.problem == nil; first = false {
		w := p.take(`"}"`)
		if first {
			w.text = w.text[1:]
		}
		w.text, closed = strings.CutSuffix(w.text, "}")
		if w.text != "" {
			words = append(words, w)
		}
	}
	return words
}

func (p *parser) colocation() *element {
	colocation := p.object("rsc_colocation")
	score, ok := p.label()
	if !ok {
		p.expected(`a score with a colon and a blank after it, such as "inf: "`)
	}
	colocation.Set("score", p.score(score))
	p.resources(colocation, "node-attribute", word.lower)
	if colocation.Has("node-attribute") && len(colocation.Children) > 0 {
		p.fail(word{at: placeOf(colocation)}, "node-attribute works only between exactly two resources, without brackets")
	}
	return colocation
}

func (p *parser) order() *element {
	order := p.object("rsc_order")
	label, labelled := p.label()
	if !labelled {
		label = p.peek()
	}
	kind, isKind := spelling(label.text, kinds)
	score, isScore := readScore(label.text)
	switch {
	case !labelled && (isKind || isScore):
		p.fail(label, "%s needs a colon after it", quoted(label.text))
	case !labelled, label.text == "": // old releases show a lone colon if there is no score
	case isKind:
		order.Set("kind", kind)
	case !isScore:
		p.choice(label, "a score or a kind of order", kinds)
	case strings.Trim(score, "+-0") == "":
		order.Set("kind", "Optional")
	default:
		order.Set("kind", "Mandatory")
	}
	p.resources(order, "symmetrical", p.boolean)
	return order
}

func (p *parser) ticket() *element {
	dependency := p.object("rsc_ticket")
	ticket, ok := p.label()
	if !ok {
		p.expected("the name of a ticket with a colon after it")
	}
	dependency.Set("ticket", ticket.text)
	p.resources(dependency, "loss-policy", func(w word) string {
		return p.choice(w, "a loss policy", "stop demote fence freeze")
	})
	return dependency
}

// resources reads the rest of a constraint: its resources and its one option.
func (p *parser) resources(constraint *element, option string, read func(word) string) {
	var words []word
	for p.more() {
		name, _, isPair := strings.Cut(p.peek().lower(), "=")
		if _, value, ok := p.pair(option); ok {
			constraint.Set(option, read(value))
		} else if isPair && !pasted.IsOneOf(strings.TrimLeft(name, "(["), "sequential require-all") {
			p.expected("a resource or "+option+"=", option, "sequential require-all")
		} else {
			words = append(words, p.take(""))
		}
	}
	slots := slots(constraint.Name)
	if len(words) > len(slots) || slices.ContainsFunc(words, isSetSyntax) {
		p.resourceSets(constraint, words)
		return
	}
	if len(words) < len(slots) {
		p.expected("a resource")
	}
	for i, w := range words {
		id, suffix, hasSuffix := strings.Cut(w.text, ":")
		constraint.Set(slots[i].resource, p.id(word{text: id, at: w.at}))
		w.text = suffix
		switch {
		case hasSuffix && constraint.Name == "rsc_order":
			constraint.Set(slots[i].suffix, p.choice(w, "an action", actions))
		case hasSuffix:
			constraint.Set(slots[i].suffix, p.role(w))
		}
	}
}

func isSetSyntax(w word) bool { return w.text == forceSets || strings.ContainsAny(w.text, "()[]=") }

// setBuilder gathers the words of a constraint into resource sets.
type setBuilder struct {
	*parser
	constraint *element
	// current is the set that the next resource joins if it has the same suffix.
	current *element
	suffix  string
	// closer is the bracket that is awaited.
	closer string
	// unordered and anyOne stand for sequential and require-all being false.
	unordered, anyOne bool
}

func (p *parser) resourceSets(constraint *element, words []word) {
	b := setBuilder{parser: p, constraint: constraint}
	for _, w := range words {
		unopened := strings.TrimLeft(w.text, "([")
		inner := strings.TrimRight(unopened, ")]")
		for _, bracket := range w.text[:len(w.text)-len(unopened)] {
			b.open(w, bracket)
		}
		if name, value, isPair := strings.Cut(inner, "="); isPair {
			b.option(word{text: name, at: w.at}, word{text: value, at: w.at})
		} else if inner != "" && inner != forceSets {
			b.resource(word{text: inner, at: w.at})
		}
		for _, bracket := range unopened[len(inner):] {
			b.close(w, string(bracket))
		}
	}
	if b.closer != "" {
		p.expected(quoted(b.closer))
	} else if len(constraint.Children) == 0 {
		p.expected("a resource")
	}
}

func (b *setBuilder) open(w word, bracket rune) {
	if b.closer != "" {
		b.fail(w, "brackets cannot be nested")
	}
	b.current, b.closer, b.unordered = nil, ")", true
	if bracket == '[' {
		b.closer, b.anyOne = "]", true
	}
}

func (b *setBuilder) close(w word, bracket string) {
	if bracket != b.closer {
		b.fail(w, "%q closes nothing", bracket)
	} else if b.current == nil {
		b.fail(w, "there is no resource between the brackets")
	}
	*b = setBuilder{parser: b.parser, constraint: b.constraint}
}

func (b *setBuilder) option(name, value word) {
	off := b.boolean(value) == "false"
	if b.choice(name, "an option of a set", "sequential require-all") == "sequential" {
		b.unordered = off
	} else {
		b.anyOne = off
	}
	if b.current != nil {
		b.applyOptions()
	}
}

func (b *setBuilder) applyOptions() {
	b.current.Unset("sequential")
	b.current.Unset("require-all")
	if b.unordered {
		b.current.Set("sequential", "false")
	}
	if b.anyOne {
		b.current.Set("require-all", "false")
	}
}

func (b *setBuilder) resource(w word) {
	id, suffix, hasSuffix := strings.Cut(w.text, ":")
	if hasSuffix {
		suffix = b.choice(word{text: suffix, at: w.at}, "a role or an action", roles+" "+actions)
	}
	if b.current == nil || suffix != b.suffix {
		b.current, b.suffix = add(b.constraint, newElement("resource_set", w.at)), suffix
		b.applyOptions()
		if pasted.IsOneOf(suffix, actions) {
			b.current.Set("action", suffix)
		} else {
			setIfAny(b.current, "role", suffix)
		}
	}
	b.current.Add(newElement("resource_ref", w.at, "id", b.id(word{text: id, at: w.at})))
}
