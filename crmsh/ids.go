package crmsh

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

// definesID reports whether an element's id is its own, rather than the name of
// another element or of a node.
func definesID(e *element) bool {
	return e.ID() != "" && !pasted.IsOneOf(e.Name, "node resource_ref obj_ref")
}

// idStem returns the id that the crm shell gives an element within the one
// called parent, unless that is taken. It is empty for those that need none.
func idStem(e *element, parent string) string {
	switch e.Name {
	case "instance_attributes", "meta_attributes", "utilization", "rule", "duration", "date_spec":
		return parent + "-" + e.Name
	case "expression", "date_expression":
		return parent + "-expression"
	case "nvpair":
		return parent + "-" + e.Get("name")
	case "op":
		return parent + "-" + e.Get("name") + "-" + e.Get("interval")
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
	text = xmlid.Dotted(text[:min(len(text), longest)])
	if !xmlid.Valid(text) {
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
		for e := range tree(object) {
			if !definesID(e) {
				continue
			}
			if other := n.owners[e.ID()]; other != nil {
				return nil, problemAt(placeOf(e), "the id %s is also used on line %d", quoted(e.ID()), placeOf(other).Line())
			}
			n.owners[e.ID()] = e
		}
	}
	for _, object := range objects {
		n.name(object, "")
	}
	return n.owners, nil
}

func (n *namer) name(e *element, parent string) {
	if stem := idStem(e, parent); stem != "" && !e.Has("id") && !e.Has("id-ref") {
		stem = sanitize(stem)
		id := stem
		for n.owners[id] != nil {
			id = stem + "-" + strconv.Itoa(n.suffixes[stem])
			n.suffixes[stem]++
		}
		e.Set("id", id)
		n.owners[id] = e
	}
	for _, child := range e.Children {
		n.name(child, cmp.Or(e.Get("uname"), e.ID(), parent))
	}
}

// resolveReferences checks every id-ref and template. A reference to a resource
// or constraint is turned to its first element of the kind wanted.
func (c *config) resolveReferences(objects []*element, owners map[string]*element) error {
	for _, object := range objects {
		for e := range tree(object) {
			if e.Name == "primitive" && e.Has("template") {
				if _, err := c.find(word{text: e.Get("template"), at: placeOf(e)}, "template", "template"); err != nil {
					return err
				}
			}
			if !e.Has("id-ref") {
				continue
			}
			target := owners[e.Get("id-ref")]
			if target != nil && target.Name != e.Name {
				c.steps += len(target.Children)
				owner := target
				target = owner.Child(e.Name)
				if target != nil && target.Name == "operations" && !target.Has("id-ref") && !target.Has("id") {
					nameOperations(target, owner, owners)
				}
			}
			if target == nil || target == e {
				return danglingReference(e, owners)
			}
			e.Set("id-ref", cmp.Or(target.ID(), target.Get("id-ref")))
			if err := c.checkLimits(placeOf(e)); err != nil {
				return err
			}
		}
	}
	return nil
}

// nameOperations gives a list of operations an id, so that it can be shared.
func nameOperations(list, primitive *element, owners map[string]*element) {
	id := primitive.ID() + "-operations"
	for owners[id] != nil {
		id += "-0"
	}
	list.Set("id", id)
	owners[id] = list
}

func danglingReference(e *element, owners map[string]*element) error {
	var candidates []string
	for id, owner := range owners {
		if owner.Name == e.Name {
			candidates = append(candidates, id)
		}
	}
	return unknown(word{text: e.Get("id-ref"), at: placeOf(e)}, e.Name+" with the id", candidates)
}

// essence returns a text that is the same for two elements if they mean the
// same. Ids that would be generated count only if they are among those needed.
func essence(e *element, needed map[string]bool) string {
	var text strings.Builder
	writeEssence(&text, e, nil, needed)
	return text.String()
}

func writeEssence(text *strings.Builder, e, parent *element, needed map[string]bool) {
	text.WriteString("<" + e.Name)
	attrs := slices.SortedFunc(slices.Values(e.Attrs), func(a, b xmldoc.Attr) int { return cmp.Compare(a.Name, b.Name) })
	for _, a := range attrs {
		isScore := a.Name == "score" && e.Name == "rule" && parent != nil && parent.Name == "rsc_location"
		if isScore || !isImplied(e, a, needed) {
			text.WriteString(" " + a.Name + "=" + strconv.Quote(a.Value))
		}
	}
	children := slices.Clone(e.Children)
	if e.Name != "rule" {
		slices.SortStableFunc(children, func(a, b *element) int { return cmp.Compare(a.Name, b.Name) })
	}
	for _, child := range children {
		if !pasted.IsOneOf(child.Name, "operations network storage") || len(child.Children) > 0 || child.Has("id-ref") || len(child.Attrs) > 0 && !child.Has("id") || needed[child.ID()] {
			writeEssence(text, child, e, needed)
		}
	}
	text.WriteByte('>')
}

// isImplied reports whether an attribute could be left out without effect.
func isImplied(e *element, a xmldoc.Attr, needed map[string]bool) bool {
	switch a.Name {
	case "id":
		return !needed[a.Value] && hasFreeID(e)
	case "boolean-op":
		return a.Value == "and" || a.Value == "or" && len(e.Children) == 1
	case "score":
		if e.Name == "rule" {
			return !needed[e.ID()] // unless it is that of a location
		}
		return a.Value == "0" && pasted.IsOneOf(e.Name, setElements+" cluster_property_set")
	case "sequential", "require-all":
		return a.Value == "true" && e.Name == "resource_set"
	case "value-source":
		return a.Value == "literal"
	case "type":
		return a.Value == "member" && e.Name == "node"
	}
	return false
}

// hasFreeID reports whether an element's id is only there because it must be.
func hasFreeID(e *element) bool {
	return e.Name == "operations" || idStem(e, "-") != ""
}
