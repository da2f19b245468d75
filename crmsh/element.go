package crmsh

import (
	"fmt"
	"iter"
	"slices"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

// element is a piece of the CIB, whose offset is its place in the text. The crm shell
// is a notation for these, so both reading and writing go through them, and leave
// their meaning to package cibxml.
type element = xmldoc.Element

// newElement returns an element with attributes given as names and values, which may be empty.
func newElement(name string, at position, pairs ...string) *element {
	e := &element{Name: name, Offset: int(at)}
	for i := 0; i < len(pairs); i += 2 {
		e.Set(pairs[i], pairs[i+1])
	}
	return e
}

func placeOf(e *element) position { return position(e.Offset) }

// setIfAny sets an attribute unless the value is empty.
func setIfAny(e *element, name, value string) {
	if value != "" {
		e.Set(name, value)
	}
}

// add appends a child and returns it.
func add(parent, child *element) *element {
	parent.Add(child)
	return child
}

// childrenOf returns the children that have one of the blank-separated names.
func childrenOf(e *element, names string) []*element {
	var found []*element
	for _, child := range e.Children {
		if pasted.IsOneOf(child.Name, names) {
			found = append(found, child)
		}
	}
	return found
}

// ensure returns the first child of that name, adding one if there is none.
func ensure(e *element, name string, at position) *element {
	if child := e.Child(name); child != nil {
		return child
	}
	return add(e, newElement(name, at))
}

// tree yields e and all that it holds, parents first.
func tree(e *element) iter.Seq[*element] {
	var walk func(*element, func(*element) bool) bool
	walk = func(e *element, yield func(*element) bool) bool {
		return yield(e) && !slices.ContainsFunc(e.Children, func(child *element) bool { return !walk(child, yield) })
	}
	return func(yield func(*element) bool) { walk(e, yield) }
}

// parseXML reads one element, every part of which is said to be at one place.
func parseXML(text string, at position) (*element, error) {
	root, err := xmldoc.Parse(text)
	if err != nil {
		return nil, err
	}
	for e := range tree(root) {
		if e.Name == xmldoc.TextName {
			return nil, fmt.Errorf("unexpected text %s", quoted(e.Content))
		}
		e.Offset = int(at)
		dropComments(e)
	}
	return root, nil
}

func dropComments(e *element) {
	e.Remove(func(child *element) bool { return child.Name == xmldoc.CommentName })
}
