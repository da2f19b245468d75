package crmsh

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
)

const setElements = "instance_attributes meta_attributes utilization"

// setElement returns the kind of set that a keyword opens.
func setElement(keyword string) string {
	switch keyword {
	case "meta", "op_meta":
		return "meta_attributes"
	case "utilization":
		return "utilization"
	}
	return "instance_attributes"
}

// clauses reads the rest of a node or resource, whose parts start with the
// keywords. Pairs before any keyword are parameters, or a node's attributes.
func (p *parser) clauses(owner *element, keywords string) {
	if _, description, ok := p.pair("description"); ok {
		owner.Set("description", description.text)
	}
	if p.more() && !p.sees(keywords) {
		owner.Add(p.set("instance_attributes", keywords))
	}
	for p.more() {
		switch {
		case !p.sees(keywords):
			p.expected("one of: "+keywords, keywords)
		case p.accept("op"):
			p.operation(owner)
		case p.accept("operations"):
			p.operations(owner)
		default:
			owner.Add(p.set(setElement(p.take("").lower()), keywords))
		}
	}
}

// set reads a name/value set, up to the next of the keywords.
func (p *parser) set(name, keywords string) *element {
	set := newElement(name, p.peek().at)
	if p.identity(set, "$id $id-ref") {
		return set
	}
	if score, ok := p.label(); ok {
		set.Set("score", p.score(score))
	}
	p.setContents(set, keywords)
	return set
}

// identity reads an element's id, if it has one, and reports whether that makes
// it a reference.
func (p *parser) identity(e *element, names string) bool {
	name, id, ok := p.pair(names)
	if ok {
		e.Set(name, p.id(id))
	}
	return name == "id-ref"
}

// namedSet reads a set that is a statement of its own.
func (p *parser) namedSet(name, defaultID string) *element {
	set := newElement(name, p.peek().at)
	if p.identity(set, "$id $id-ref") {
		return set
	}
	for label, ok := p.label(); ok; label, ok = p.label() {
		if _, isScore := readScore(label.text); set.Has("id") || isScore && !xmlid.Valid(label.text) {
			set.Set("score", p.score(label))
		} else {
			set.Set("id", p.id(label))
		}
	}
	if !set.Has("id") {
		set.Set("id", defaultID)
	}
	p.setContents(set, "")
	return set
}

func (p *parser) setContents(set *element, keywords string) {
	for p.sees("rule") {
		if len(set.Children) > 0 {
			p.fail(p.peek(), `a set of values can have only one rule; join the conditions with "and" or "or"`)
		}
		set.Add(p.rule(dateFields))
	}
	for p.more() && (keywords == "" || !p.sees(keywords)) {
		set.Add(p.nvpair(keywords))
	}
}

func (p *parser) nvpair(keywords string) *element {
	w := p.take("name=value")
	pair := newElement("nvpair", w.at)
	name, value, hasValue := strings.Cut(w.text, "=")
	if reference, ok := strings.CutPrefix(w.text, "@"); ok && !hasValue {
		id, name, _ := strings.Cut(reference, ":")
		pair.Set("id-ref", p.id(word{text: id, at: w.at}))
		setIfAny(pair, "name", name)
		return pair
	}
	if named, ok := strings.CutPrefix(name, "$"); ok {
		var id string
		id, name, ok = strings.Cut(named, ":")
		if !ok {
			p.fail(w, "unexpected %s: $id and $id-ref come first in a set, and variables are not expanded", quoted(w.text))
		}
		pair.Set("id", p.id(word{text: id, at: w.at}))
	}
	pair.Set("name", name)
	switch {
	case name == "":
		p.fail(w, `%s has no name; write name=value without blanks around "="`, quoted(w.text))
	case hasValue:
		pair.Set("value", value)
	default:
		p.valuelessName(w, keywords)
	}
	return pair
}

// valuelessName lets a lone name pass, as the crm shell does, unless it is
// evidently a keyword that is mistyped or out of place.
func (p *parser) valuelessName(w word, keywords string) {
	meant := ""
	if len(w.text) > len("op") { // any short word is close to "op"
		meant = hint(w.lower(), strings.Replace(keywords+" ", " op ", " ", 1))
	}
	switch {
	case meant != "":
		p.fail(w, "expected name=value, found %s%s", quoted(w.text), meant)
	case pasted.IsOneOf(w.lower(), statementKeywords):
		p.fail(w, "expected name=value, found %s; is there a stray backslash, or a missing word, before it?", quoted(w.text))
	case pasted.IsOneOf(w.lower(), operationClauses+" attributes rule and or"):
		p.fail(w, "%s is out of place here", quoted(w.text))
	default:
		p.valueless = append(p.valueless, w)
	}
}
