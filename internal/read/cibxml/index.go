package cibxml

import "slices"

// scope lists the elements within which an id-ref can see. Nil is the whole
// document. Pacemaker reads a cloned, bundled or template-based resource from a
// copy of its XML, where a reference finds nothing else.
type scope []*element

// key identifies an element.
type key struct{ name, id string }

// index finds elements by name and ID. It is built on first use, since most
// documents have no references.
type index struct {
	root *element
	// hidden, if not nil, leaves out elements and all that they contain.
	hidden  map[*element]bool
	byKey   map[key][]*element
	parents map[*element]*element
}

func (x *index) build() {
	if x.byKey != nil {
		return
	}
	x.byKey, x.parents = map[key][]*element{}, map[*element]*element{}
	var add func(parent *element)
	add = func(parent *element) {
		for e := range parent.Elements() {
			if x.hidden[e] {
				continue
			}
			if k := (key{e.Name, e.ID()}); k.id != "" {
				x.byKey[k] = append(x.byKey[k], e)
			}
			x.parents[e] = parent
			add(e)
		}
	}
	add(x.root)
}

// all returns every element with the given name and ID.
func (x *index) all(name, id string) []*element {
	x.build()
	return x.byKey[key{name, id}]
}

// find returns the one such element in sight, or nil if there are none or several.
func (x *index) find(name, id string, within scope) (found *element) {
	for _, e := range x.all(name, id) {
		if x.sees(within, e) {
			if found != nil {
				return nil
			}
			found = e
		}
	}
	return found
}

func (x *index) sees(within scope, e *element) bool {
	for within != nil && e != nil && !slices.Contains(within, e) {
		e = x.parents[e]
	}
	return e != nil
}

// follow returns what e stands for: itself, or the target of its id-ref, or nil.
func (x *index) follow(e *element, within scope) *element {
	if id, isRef := e.Lookup("id-ref"); isRef {
		return x.find(e.Name, id, within)
	}
	return e
}

// inside returns the scope of the references in e, a child of parent, whose own
// scope is given.
func (x *index) inside(e, parent *element, outer scope) scope {
	switch isResource := e.Name == "primitive" || e.Name == "group"; {
	case e.Name == "primitive" && e.Has("template"):
		return scope{e, x.find("template", e.Get("template"), nil)}
	case e.Name == "template", isResource && (parent.Name == "clone" || parent.Name == "bundle"):
		return scope{e}
	}
	return outer
}
