package crmsh

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

const (
	topologyKeywords = "fencing_topology fencing-topology"
	// skippedKeywords start statements that have no effect on scheduling.
	skippedKeywords   = "alert role user acl_target acl_group"
	statementKeywords = "node primitive rsc_template group clone ms master bundle monitor " +
		"location colocation collocation order rsc_ticket property rsc_defaults op_defaults tag xml " +
		topologyKeywords + " " + skippedKeywords
)

// Names of elements that no CIB has: they stand in for what a statement cannot
// make without the rest of the configuration.
const (
	// memberStub names, by its id, a resource that belongs in its place.
	memberStub = "(member)"
	// monitorStub holds an operation for the primitive that its id names.
	monitorStub = "(monitor)"
	// skippedStub is all that is kept of an alert or an access rule.
	skippedStub = "(skipped)"
)

// isStatement tells statements from commands, some of which also start "node".
func isStatement(words []word) bool {
	if len(words) == 0 {
		return false
	}
	if words[0].lower() == "node" {
		return len(words) > 1 && !pasted.IsOneOf(words[1].text, nodeCommands)
	}
	return pasted.IsOneOf(words[0].lower(), statementKeywords)
}

// parseStatement returns the element that a statement makes, which is all or the end of an entry.
func (s *session) parseStatement(words []word, in *entry) (*element, error) {
	for _, guess := range in.guesses {
		s.Guess(guess)
		s.guessed[guess.At] = !strings.Contains(guess.Text, "=")
	}
	if words[0].lower() == "xml" {
		markup := slices.Clip(in.markup)
		for _, w := range words[1:] {
			markup = append(append(markup, ' '), w.text...)
		}
		return xmlStatement(markup, words[0].at)
	}
	if problem := checkText(words); problem != nil {
		return nil, problem
	}
	p := parser{words: words}
	e := p.statement()
	if p.problem != nil {
		return nil, p.problem
	}
	for _, w := range p.valueless {
		if s.guessed[w.at] {
			return nil, problemAt(w.at, "it could be any settings")
		}
		s.warn(w.at, "%s has no value, and so no effect", quoted(w.text))
	}
	return e, nil
}

func (p *parser) statement() *element {
	var e *element
	keyword := p.take("a statement")
	switch keyword.lower() {
	case "node":
		e = p.node()
	case "primitive":
		e = p.primitive("primitive")
	case "rsc_template":
		e = p.primitive("template")
	case "group":
		e = p.group()
	case "clone":
		e = p.clone("clone")
	case "ms", "master":
		e = p.clone("master")
	case "bundle":
		e = p.bundle()
	case "monitor":
		e = p.monitor()
	case "location":
		e = p.location()
	case "colocation", "collocation":
		e = p.colocation()
	case "order":
		e = p.order()
	case "rsc_ticket":
		e = p.ticket()
	case "property":
		e = p.namedSet("cluster_property_set", "cib-bootstrap-options")
	case "rsc_defaults", "op_defaults":
		e = newElement(keyword.lower(), keyword.at)
		e.Add(p.namedSet("meta_attributes", strings.TrimSuffix(e.Name, "_defaults")+"-options"))
	case "tag":
		e = p.tag()
	case "fencing_topology", "fencing-topology":
		e = p.topology(keyword.at)
	default:
		e = newElement(skippedStub, keyword.at, "id", p.take("an id").text)
		p.next = len(p.words)
	}
	if p.more() {
		p.expected("the end of the statement")
	}
	return e
}

// object starts an element with the id that comes next.
func (p *parser) object(name string) *element {
	w := p.take("an id")
	return newElement(name, w.at, "id", p.id(w))
}

func (p *parser) tag() *element {
	w := p.take("an id")
	w.text = strings.TrimSuffix(w.text, ":")
	tag := newElement("tag", w.at, "id", p.id(w))
	for first := true; first || p.more(); first = false {
		w := p.take("a resource")
		tag.Add(newElement("obj_ref", w.at, "id", p.id(w)))
	}
	return tag
}

func xmlStatement(markup []byte, at position) (*element, error) {
	e, err := parseXML(strings.Join(strings.Fields(string(markup)), " "), at)
	if err != nil {
		return nil, problemAt(at, "in the xml statement: %v", err)
	}
	const objects = "primitive template group clone master bundle tag cluster_property_set " + constraintElements
	switch {
	case e.Name == "meta_attributes":
		// This is how "show" prints a set of defaults, leaving only its id to go by.
		section := newElement("rsc_defaults", at)
		if strings.Contains(e.ID(), "op_defaults") || strings.Contains(e.ID(), "op-options") {
			section.Name = "op_defaults"
		}
		section.Add(e)
		return section, nil
	case pasted.IsOneOf(e.Name, "alert acl_role acl_user acl_target acl_group"):
		return newElement(skippedStub, at, "id", e.ID()), nil
	case e.Name == "node" && e.Get("uname") == "":
		return nil, problemAt(at, "<node> has no uname")
	case pasted.IsOneOf(e.Name, "node rsc_defaults op_defaults fencing-topology"):
	case !pasted.IsOneOf(e.Name, objects):
		return nil, problemAt(at, "an xml statement cannot hold a %s element%s", quoted(e.Name), hint(e.Name, objects+" node"))
	case e.ID() == "":
		return nil, problemAt(at, "<%s> has no id", e.Name)
	}
	return e, nil
}
