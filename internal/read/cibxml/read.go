// Package cibxml is the one place that knows what the XML of a CIB means: its
// schema, its upgrades, and its counterpart in package model. Package cib is its
// public face. The readers of crm and pcs text hand it trees.
package cibxml

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// The kinds of [Fault], as package cib describes them.
var (
	ErrMalformed = errors.New("not a readable CIB")
	ErrInvalid   = errors.New("invalid CIB")
)

// Fault is why a document is refused.
type Fault struct {
	// Kind is [ErrMalformed] or [ErrInvalid].
	Kind  error
	Cause string
	// Offset is that of the element at fault.
	Offset int
}

func (f *Fault) Error() string { return f.Kind.Error() + ": " + f.Cause }

// Unwrap returns the kind.
func (f *Fault) Unwrap() error { return f.Kind }

// Options say how strictly a document is read.
type Options struct {
	// Lenient turns departures from the schema into warnings.
	Lenient bool
}

// Parse reads a CIB from text. Any error is a [*model.ReadError] around a [*Fault].
func Parse(name, text string, options Options) (*model.Cluster, error) {
	return (&reader{source: &source{Options: options, name: name, text: text}}).read()
}

// element is a node of the document's tree.
type element = xmldoc.Element

// reader holds the state of one reading.
type reader struct {
	*source
	// histories holds the content of each lrm element, which is not in the tree.
	histories map[*element][]model.ResourceHistory
	index     *index
	// rules are those being decoded, outermost first.
	rules []*element
	// decoded counts items, so that references cannot multiply them without end.
	decoded int
	// typed says that the document stands for commands that someone typed, and that
	// a cluster would have refused for an invalid value, however lenient the reading.
	typed bool
	// placeOf, for a document that has no text, tells where an offset is.
	placeOf func(offset int) model.Position
	// lineEnds holds the offsets of the line ends before the offset counted.
	lineEnds []int
	counted  int
	fault    *Fault // the first
}

func (r *reader) read() (*model.Cluster, error) {
	r.scan()
	if r.fault == nil {
		r.schema = r.readLabel()
	}
	cluster := r.decode()
	if r.fault != nil {
		return nil, &model.ReadError{Position: r.position(r.fault.Offset), Err: r.fault}
	}
	cluster.Source = r.source
	return cluster, nil
}

// decode upgrades and validates the tree, and returns its cluster. That is of no
// use if there has been a fault.
func (r *reader) decode() *model.Cluster {
	r.upgrade()
	if r.fault == nil {
		r.validate()
	}
	if r.fault != nil {
		return nil
	}
	r.index = &index{root: r.root}
	return r.cluster()
}

// refuse ends the reading with a fault of the given kind.
func (r *reader) refuse(kind error, offset int, format string, args ...any) {
	if r.fault == nil {
		r.fault = &Fault{Kind: kind, Cause: fmt.Sprintf(format, args...), Offset: offset}
	}
}

func (r *reader) warn(kind model.WarningKind, e *element, format string, args ...any) {
	at := model.Position{File: r.name}
	switch {
	case e == nil || e.Offset == 0: // an element that the upgrade made has no place
	case r.placeOf != nil:
		at = r.placeOf(e.Offset)
	default:
		at.Line = r.lineAt(e.Offset)
	}
	r.warnings = append(r.warnings, model.Warning{Kind: kind, Position: at, Element: e.ID(), Message: fmt.Sprintf(format, args...)})
}

// lineAt returns the line of an offset, without counting any stretch of the text
// twice, however many warnings there are.
func (r *reader) lineAt(offset int) int {
	for ; r.counted < offset; r.counted++ {
		if r.text[r.counted] == '\n' {
			r.lineEnds = append(r.lineEnds, r.counted)
		}
	}
	before, _ := slices.BinarySearch(r.lineEnds, offset)
	return before + 1
}

// reject refuses the document for a fault of e or, if lenient, warns of it.
func (r *reader) reject(kind model.WarningKind, e *element, format string, args ...any) {
	switch id := e.ID(); {
	case r.Lenient && (!r.typed || kind != model.InvalidValue):
		r.warn(kind, e, format, args...)
	case id == "":
		r.refuse(ErrInvalid, e.Offset, format, args...)
	default:
		r.refuse(ErrInvalid, e.Offset, "%q: %s", id, fmt.Sprintf(format, args...))
	}
}

// spend accounts for the items in e, and reports whether reading may go on. A
// document has fewer items than a quarter of its bytes, unless they are copies.
func (r *reader) spend(e *element) bool {
	const maxCopies = 1_000_000
	r.decoded += 1 + len(e.Children)
	if r.decoded > maxCopies+len(r.text)/4 {
		r.refuse(ErrInvalid, e.Offset, "id-ref attributes make more than %d copies of elements", maxCopies)
	}
	return r.fault == nil
}
