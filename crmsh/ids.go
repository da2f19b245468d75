package crmsh

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// definesID reports whether an element's id is its own, rather than the name of
// another element or of a node.
func definesID(e *element) bool {
	return e.id() != "" && !isOneOf(e.name, "node resource_ref obj_ref")
}

// idStem returns the id that the crm shell gives an element within the one
// called parent, unless that is taken. It is empty for those that need none.
func idStem(e *element, parent string) string {
	switch e.name {
	case "instance_attributes", "meta_attributes", "utilization", "rule", "duration", "date_spec":
		return parent + "-" + e.name
	case "expression", "date_expression":
		return parent + "-expression"
	case "nvpair":
		return parent + "-" + e.get("name")
	case "op":
		return parent + "-" + e.get("name") + "-" + e.get("interval")
	case "resource_set", "port-mapping", "storage-mapping":
		return parent
	case "fencing-level":
		return "fencing"
	}
	return ""
}

// sanitize makes text fit to be an id.
func sanitize(text string) string {
	const longest = 500 // a long id would otherwise be repeated in all below it
	text = strings.Map(func(r rune) rune {
		if isIDChar(r) {
			return r
		}
		return '.'
	}, text[:min(len(text), longest)])
	if !isID(text) {
		return "num-" + text
	}
	return text
}

// namer hands out ids.
type namer struct {
	owners map[string]*element
	// suffixes holds the next suffix to try for each stem.
	suffixes map[string]int
}

// assignIDs gives every element that needs an id the one the crm shell would,
// and returns the elements by id.
func assignIDs(objects []*element) (map[string]*element, error) {
	n := namer{owners: map[string]*element{}, suffixes: map[string]int{}}
	for _, object := range objects {
		for e := range object.tree() {
			if !definesID(e) {
				continue
			}
			if other := n.owners[e.id()]; other != nil {
				return nil, problemAt(e.at, "the id %s is also used on line %d", quoted(e.id()), other.at.line)
			}
			n.owners[e.id()] = e
		}
	}
	for _, object := range objects {
		n.name(object, "")
	}
	return n.owners, nil
}

func (n *namer) name(e *element, parent string) {
	if stem := idStem(e, parent); stem != "" && !e.has("id") && !e.has("id-ref") {
		stem = sanitize(stem)
		id := stem
		for n.owners[id] != nil {
			id = stem + "-" + strconv.Itoa(n.suffixes[stem])
			n.suffixes[stem]++
		}
		e.set("id", id)
		n.owners[id] = e
	}
	for _, child := range e.children {
		n.name(child, cmp.Or(e.get("uname"), e.id(), parent))
	}
}

// resolveReferences checks every id-ref and template. A reference to a resource
// or constraint is turned to its first element of the kind wanted.
func (c *config) resolveReferences(objects []*element, owners map[string]*element) error {
	for _, object := range objects {
		for e := range object.tree() {
			if e.name == "primitive" && e.has("template") {
				if _, err := c.find(word{text: e.get("template"), at: e.at}, "template", "template"); err != nil {
					return err
				}
			}
			if !e.has("id-ref") {
				continue
			}
			target := owners[e.get("id-ref")]
			if target != nil && target.name != e.name {
				c.steps += len(target.children)
				if target = target.child(e.name); target != nil && target.name == "operations" && !target.has("id-ref") && !target.has("id") {
					nameOperations(target, owners)
				}
			}
			if target == nil || target == e {
				return danglingReference(e, owners)
			}
			e.set("id-ref", cmp.Or(target.id(), target.get("id-ref")))
			if err := c.checkLimits(e.at); err != nil {
				return err
			}
		}
	}
	return nil
}

// nameOperations gives a list of operations an id, so that it can be shared.
func nameOperations(list *element, owners map[string]*element) {
	id := list.parent.id() + "-operations"
	for owners[id] != nil {
		id += "-0"
	}
	list.set("id", id)
	owners[id] = list
}

func danglingReference(e *element, owners map[string]*element) error {
	var candidates []string
	for id, owner := range owners {
		if owner.name == e.name {
			candidates = append(candidates, id)
		}
	}
	return unknown(word{text: e.get("id-ref"), at: e.at}, e.name+" with the id", candidates)
}

// essence returns a text that is the same for two elements if they mean the
// same. Ids that would be generated count only if they are among those needed.
func essence(e *element, needed map[string]bool) string {
	var text strings.Builder
	writeEssence(&text, e, needed)
	return text.String()
}

func writeEssence(text *strings.Builder, e *element, needed map[string]bool) {
	text.WriteString("<" + e.name)
	attrs := slices.SortedFunc(slices.Values(e.attrs), func(a, b attribute) int { return cmp.Compare(a.name, b.name) })
	for _, a := range attrs {
		if !isImplied(e, a, needed) {
			text.WriteString(" " + a.name + "=" + strconv.Quote(a.value))
		}
	}
	children := slices.Clone(e.children)
	if e.name != "rule" {
		slices.SortStableFunc(children, func(a, b *element) int { return cmp.Compare(a.name, b.name) })
	}
	for _, child := range children {
		if !isOneOf(child.name, "operations network storage") || len(child.children) > 0 || child.has("id-ref") || len(child.attrs) > 0 && !child.has("id") || needed[child.id()] {
			writeEssence(text, child, needed)
		}
	}
	text.WriteByte('>')
}

// isImplied reports whether an attribute could be left out without effect.
func isImplied(e *element, a attribute, needed map[string]bool) bool {
	switch a.name {
	case "id":
		return !needed[a.value] && hasFreeID(e)
	case "boolean-op":
		return a.value == "and" || a.value == "or" && len(e.children) == 1
	case "score":
		if e.name == "rule" {
			return !scoreMatters(e, needed)
		}
		return a.value == "0" && isOneOf(e.name, setElements+" cluster_property_set")
	case "sequential", "require-all":
		return a.value == "true" && e.name == "resource_set"
	case "value-source":
		return a.value == "literal"
	case "type":
		return a.value == "member" && e.name == "node"
	}
	return false
}

// hasFreeID reports whether an element's id is only there because it must be.
func hasFreeID(e *element) bool {
	isDefaults := e.parent != nil && strings.HasSuffix(e.parent.name, "_defaults")
	return !isDefaults && (e.name == "operations" || idStem(e, "-") != "")
}

func scoreMatters(rule *element, needed map[string]bool) bool {
	return needed[rule.id()] || rule.parent != nil && rule.parent.name == "rsc_location"
}
