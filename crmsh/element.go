package crmsh

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

// element is a piece of the CIB. The crm shell is a notation for these, so both
// reading and writing go through them and leave their meaning to package cib.
type element struct {
	name     string
	attrs    []attribute
	children []*element
	parent   *element
	at       position
}

type attribute struct{ name, value string }

// newElement returns an element with attributes given as names and values.
func newElement(name string, at position, pairs ...string) *element {
	e := &element{name: name, at: at}
	for i := 0; i < len(pairs); i += 2 {
		e.set(pairs[i], pairs[i+1])
	}
	return e
}

func (e *element) lookup(name string) (string, bool) {
	for _, a := range e.attrs {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

func (e *element) get(name string) string {
	value, _ := e.lookup(name)
	return value
}

func (e *element) has(name string) bool {
	_, found := e.lookup(name)
	return found
}

func (e *element) id() string { return e.get("id") }

func (e *element) set(name, value string) {
	for i, a := range e.attrs {
		if a.name == name {
			e.attrs[i].value = value
			return
		}
	}
	e.attrs = append(e.attrs, attribute{name, value})
}

// setIfAny sets an attribute unless the value is empty.
func (e *element) setIfAny(name, value string) {
	if value != "" {
		e.set(name, value)
	}
}

func (e *element) unset(name string) {
	e.attrs = slices.DeleteFunc(e.attrs, func(a attribute) bool { return a.name == name })
}

// add appends a child and returns it.
func (e *element) add(child *element) *element {
	child.parent = e
	e.children = append(e.children, child)
	return child
}

func (e *element) removeFunc(unwanted func(*element) bool) {
	e.children = slices.DeleteFunc(e.children, unwanted)
}

// all returns the children that have one of the blank-separated names.
func (e *element) all(names string) []*element {
	var found []*element
	for _, child := range e.children {
		if isOneOf(child.name, names) {
			found = append(found, child)
		}
	}
	return found
}

// child returns the first child of that name, or nil.
func (e *element) child(name string) *element {
	for _, child := range e.children {
		if child.name == name {
			return child
		}
	}
	return nil
}

// ensure returns the first child of that name, adding one if there is none.
func (e *element) ensure(name string, at position) *element {
	if child := e.child(name); child != nil {
		return child
	}
	return e.add(newElement(name, at))
}

// tree yields e and all that it holds, parents first.
func (e *element) tree() iter.Seq[*element] {
	return func(yield func(*element) bool) { e.walk(yield) }
}

func (e *element) walk(yield func(*element) bool) bool {
	return yield(e) && !slices.ContainsFunc(e.children, func(child *element) bool { return !child.walk(yield) })
}

// parseXML reads one element, every part of which is said to be at one place.
func parseXML(text string, at position) (*element, error) {
	scanner := xmldoc.NewScanner(text)
	document := &element{}
	open := document
	for kind := scanner.Next(); kind != xmldoc.Done; kind = scanner.Next() {
		switch kind {
		case xmldoc.Start:
			open = open.add(newElement(scanner.Name, at))
			for _, a := range scanner.Attrs {
				open.attrs = append(open.attrs, attribute{a.Name, a.Value})
			}
		case xmldoc.End:
			open = open.parent
		case xmldoc.Text:
			return nil, fmt.Errorf("unexpected text %s", quoted(scanner.Content))
		}
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	root := document.children[0]
	root.parent = nil
	return root, nil
}

// print passes emit the element's tags, one at a time, with their depth.
func (e *element) print(depth int, emit func(tag string, depth int, of *element)) {
	var tag strings.Builder
	tag.WriteString("<" + e.name)
	for _, a := range e.attrs {
		tag.WriteString(" " + a.name + `="`)
		escape(&tag, a.value)
		tag.WriteByte('"')
	}
	if len(e.children) == 0 {
		emit(tag.String()+"/>", depth, e)
		return
	}
	emit(tag.String()+">", depth, e)
	for _, child := range e.children {
		child.print(depth+1, emit)
	}
	emit("</"+e.name+">", depth, e)
}

// escape also protects what an xml statement would lose: runs of blanks, and
// white space of other kinds.
func escape(out *strings.Builder, value string) {
	var previous rune
	for _, r := range value {
		switch {
		case r == '&':
			out.WriteString("&amp;")
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '"':
			out.WriteString("&quot;")
		case !unicode.IsPrint(r), r == '\\', r == ' ' && previous == ' ':
			out.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		default:
			out.WriteRune(r)
		}
		previous = r
	}
}
