package cibxml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

// link finishes an encoded document. Each copy becomes an id-ref, if Pacemaker
// would find the same content through one, and each element gets an ID of its
// own. New IDs also avoid those that are taken.
func link(root *element, copies map[*element]bool, taken idSet) {
	targets := map[*element]*element{}
	if len(copies) > 0 {
		findTargets(&index{root: root, hidden: copies}, root, nil, targets)
	}
	root.Walk(func(parent *element) {
		for i, e := range parent.Children {
			if targets[e] == nil {
				continue
			}
			e.Attrs, e.Children = nil, nil
			if e.Name == "resource_set" {
				// The later sets are those that follow the target.
				parent.Children = append(parent.Children[:i+1], slices.DeleteFunc(parent.Children[i+1:], isResourceSet)...)
				break
			}
		}
	})
	assignIDs(root, copies, targets, taken)
	for ref, target := range targets {
		ref.Set("id-ref", target.ID())
	}
}

func isResourceSet(e *element) bool { return e.Name == "resource_set" }

// findTargets notes the definition of each copy below parent that has one.
func findTargets(x *index, parent *element, outer scope, targets map[*element]*element) {
	for _, e := range parent.Children {
		within := x.inside(e, parent, outer)
		if x.hidden[e] {
			sight := within
			if e.Name == "operations" {
				sight = nil
			}
			target := x.find(e.Name, e.ID(), sight)
			if target != nil && target.Equal(e) && slices.EqualFunc(setsFrom(target, x.parents[target]), setsFrom(e, parent), (*element).Equal) {
				targets[e] = target
				continue
			}
		}
		findTargets(x, e, within, targets)
	}
}

// setsFrom returns a resource set and those that follow it, or nil for any other
// element.
func setsFrom(e, parent *element) []*element {
	if !isResourceSet(e) {
		return nil
	}
	sets := slices.Collect(parent.Named(e.Name))
	return sets[slices.Index(sets, e):]
}

func assignIDs(root *element, copies map[*element]bool, refs map[*element]*element, ids idSet) {
	const named syntax = "primitive, group, clone, bundle, template, tag"
	config := root.Child("configuration")

	// Constraints refer to resources and tags, so those keep their IDs whatever
	// they are. Definitions choose next, and copies last.
	owners := map[string]*element{}
	var claim func(e *element, includeCopies bool)
	claim = func(e *element, includeCopies bool) {
		if copies[e] && !includeCopies {
			return
		}
		if id := e.ID(); owners[id] == nil && xmlid.Valid(id) && definesID(e) {
			owners[id] = e
		}
		for _, child := range e.Children {
			claim(child, includeCopies)
		}
	}
	config.Walk(func(e *element) {
		if named.lists(e.Name) {
			owners[e.ID()] = e
		}
	})
	claim(config, false)
	claim(config, true)

	root.Walk(func(e *element) { ids[e.ID()] = 1 })
	var assign func(parent *element, prefix string, inStatus bool)
	assign = func(parent *element, prefix string, inStatus bool) {
		for _, e := range parent.Children {
			if refs[e] != nil || e.Name == "lrm" {
				continue
			}
			id := e.ID()
			switch {
			case named.lists(e.Name) || !definesID(e):
			case id == "" && e.Name == "operations":
			case id == "" || !inStatus && owners[id] != e:
				id = ids.fresh(cmp.Or(id, wishedID(e, parent, prefix)))
				e.Unset("id")
				e.Attrs = slices.Insert(e.Attrs, 0, xmldoc.Attr{Name: "id", Value: id})
			}
			assign(e, cmp.Or(e.Get("uname"), id, prefix), inStatus || e.Name == "status")
		}
	}
	assign(root, "", false)
}

// wishedID returns a readable ID for an element, given that of its owner.
func wishedID(e, parent *element, owner string) string {
	parts := []string{cmp.Or(owner, parent.Name), e.Name}
	switch e.Name {
	case "cluster_property_set":
		if len(parent.Children) == 1 { // among several, this ID would put it first
			return "cib-bootstrap-options"
		}
	case "nvpair":
		parts[1] = e.Get("name")
	case "op":
		parts = []string{owner, e.Get("name"), e.Get("interval")}
	case "rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket":
		parts = []string{strings.TrimPrefix(e.Name, "rsc_")}
		for _, name := range []string{"rsc", "first", "node", "with-rsc", "then", "ticket"} {
			if e.Has(name) {
				parts = append(parts, e.Get(name))
			}
		}
	}
	return strings.Join(parts, "-")
}
