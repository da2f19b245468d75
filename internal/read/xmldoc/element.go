package xmldoc

import (
	"iter"
	"slices"
)

// Attr is an attribute, with its value decoded.
type Attr struct{ Name, Value string }

// The names of the elements that stand for other content.
const (
	TextName    = "#text"
	CommentName = "#comment"
)

// Element is a node of a document's tree. The methods that only read take a nil
// element for an empty one.
type Element struct {
	Name     string
	Attrs    []Attr
	Children []*Element
	// Content is that of a text or a comment.
	Content string
	// Offset is where the element began in the input.
	Offset int
}

// Token returns the latest token as an element without children.
func (s *Scanner) Token(kind Kind) *Element {
	e := s.elements.New()
	e.Offset = s.Offset
	switch kind {
	case Text:
		e.Name, e.Content = TextName, s.Content
	case Comment:
		e.Name, e.Content = CommentName, s.Content
	default:
		e.Name, e.Attrs = s.Name, s.attrs.Slice(len(s.Attrs))
		copy(e.Attrs, s.Attrs)
	}
	return e
}

// Element returns the latest token, with all its content if it is a Start.
func (s *Scanner) Element(kind Kind) *Element {
	e := s.Token(kind)
	if kind != Start {
		return e
	}
	first := len(s.pending)
	for kind = s.Next(); kind != End && kind != Done; kind = s.Next() {
		child := s.Element(kind)
		s.pending = append(s.pending, child)
	}
	e.Children = s.children.Slice(len(s.pending) - first)
	copy(e.Children, s.pending[first:])
	s.pending = s.pending[:first]
	return e
}

// New returns an element, with attributes as for [Element.With].
func New(name string, attrs ...string) *Element { return (&Element{Name: name}).With(attrs...) }

// With appends attributes that e does not have yet, and returns it. They are given
// as names and values in turn; those with an empty value are left out.
func (e *Element) With(attrs ...string) *Element {
	e.Attrs = slices.Grow(e.Attrs, len(attrs)/2)
	for i := 0; i < len(attrs); i += 2 {
		if attrs[i+1] != "" {
			e.Attrs = append(e.Attrs, Attr{attrs[i], attrs[i+1]})
		}
	}
	return e
}

// IsMarkup reports whether e is a true element, not a text or a comment.
func (e *Element) IsMarkup() bool { return e.Name[0] != '#' }

// Lookup returns the value of an attribute, and whether it is present.
func (e *Element) Lookup(name string) (string, bool) {
	if e != nil {
		for i := range e.Attrs {
			if e.Attrs[i].Name == name {
				return e.Attrs[i].Value, true
			}
		}
	}
	return "", false
}

// Get returns the value of an attribute, or nothing.
func (e *Element) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Has reports whether an attribute is present.
func (e *Element) Has(name string) bool {
	_, found := e.Lookup(name)
	return found
}

// ID returns the attribute "id".
func (e *Element) ID() string { return e.Get("id") }

// Set changes an attribute in place, or adds it last. It returns e.
func (e *Element) Set(name, value string) *Element {
	for i := range e.Attrs {
		if e.Attrs[i].Name == name {
			e.Attrs[i].Value = value
			return e
		}
	}
	e.Attrs = append(e.Attrs, Attr{name, value})
	return e
}

// Unset removes an attribute, and reports whether it was present.
func (e *Element) Unset(name string) bool {
	n := len(e.Attrs)
	e.Attrs = slices.DeleteFunc(e.Attrs, func(a Attr) bool { return a.Name == name })
	return len(e.Attrs) < n
}

// Add appends the children that are not nil, and returns e.
func (e *Element) Add(children ...*Element) *Element {
	for _, child := range children {
		if child != nil {
			e.Children = append(e.Children, child)
		}
	}
	return e
}

// Remove deletes the children for which unwanted is true, asking once for each,
// and reports whether there were any.
func (e *Element) Remove(unwanted func(*Element) bool) bool {
	if e == nil {
		return false
	}
	n := len(e.Children)
	e.Children = slices.DeleteFunc(e.Children, unwanted)
	return len(e.Children) < n
}

// Child returns the first child with the given name, or nil.
func (e *Element) Child(name string) *Element {
	for child := range e.Named(name) {
		return child
	}
	return nil
}

// Named yields the children with the given name.
func (e *Element) Named(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.Children {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Elements yields the children that are neither text nor comments.
func (e *Element) Elements() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.Children {
			if child.IsMarkup() && !yield(child) {
				return
			}
		}
	}
}

// Walk visits e and then its descendants, in document order. A visit may change
// the element's children.
func (e *Element) Walk(visit func(*Element)) {
	if e == nil {
		return
	}
	visit(e)
	for _, child := range e.Children {
		child.Walk(visit)
	}
}

// Clone returns a copy that shares nothing with e.
func (e *Element) Clone() *Element {
	clone := *e
	clone.Attrs, clone.Children = slices.Clone(e.Attrs), slices.Clone(e.Children)
	for i, child := range clone.Children {
		clone.Children[i] = child.Clone()
	}
	return &clone
}

// Equal reports whether two trees would be written alike.
func (e *Element) Equal(other *Element) bool {
	return e.Name == other.Name && e.Content == other.Content && slices.Equal(e.Attrs, other.Attrs) &&
		slices.EqualFunc(e.Children, other.Children, (*Element).Equal)
}

// Parse returns the root element of a document.
func Parse(text string) (*Element, error) {
	s := NewScanner(text)
	var root *Element
	for kind := s.Next(); kind != Done; kind = s.Next() {
		if kind == Start {
			root = s.Element(kind)
		}
	}
	if err := s.Err(); err != nil {
		return nil, err
	}
	return root, nil
}
