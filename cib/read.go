// Package cib reads and writes the XML of Pacemaker's Cluster Information Base:
// what "cibadmin --query" prints, and what pe-input files hold.
//
// A document of any release since Pacemaker 1.0 is read as Pacemaker 3.0 sees
// it, after the same upgrades. The cluster remembers its document, so [Write]
// also keeps what the model leaves out, such as ACLs, alerts and comments.
package cib

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Every error from reading is a [*model.ReadError] that wraps one of these.
var (
	// ErrMalformed is input that is missing, is not well-formed XML, or is
	// XML of some other kind.
	ErrMalformed = errors.New("not a readable CIB")
	// ErrInvalid is a CIB that Pacemaker's schema does not allow.
	ErrInvalid = errors.New("invalid CIB")
)

// Option changes how a CIB is read.
type Option func(*options)

type options struct{ lenient bool }

// Lenient turns departures from the schema into warnings, as the attribute
// validate-with="none" does. A constraint that names a missing resource is kept.
func Lenient() Option { return func(o *options) { o.lenient = true } }

// ReadFile reads a CIB from a file, which may be compressed with bzip2 or gzip.
func ReadFile(path string, opts ...Option) (*model.Cluster, error) {
	text, err := input.ReadFile(path)
	if err != nil {
		return nil, unreadable(err)
	}
	return Parse(path, text, opts...)
}

// Read is [ReadFile] for a stream.
func Read(r io.Reader, opts ...Option) (*model.Cluster, error) {
	text, err := input.Read(r)
	if err != nil {
		return nil, unreadable(err)
	}
	return Parse("", text, opts...)
}

// Parse reads a CIB from UTF-8 text, which the cluster's strings then share.
// The name stands for the file in messages.
func Parse(name, text string, opts ...Option) (*model.Cluster, error) {
	r := &reader{source: &source{name: name, text: text}}
	for _, opt := range opts {
		if opt != nil {
			opt(&r.options)
		}
	}
	return r.read()
}

func unreadable(err error) error {
	if located, ok := errors.AsType[*model.ReadError](err); ok {
		located.Err = fmt.Errorf("%w: %w", ErrMalformed, located.Err)
	}
	return err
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
	// lineEnds holds the offsets of the line ends before the offset counted.
	lineEnds []int
	counted  int
	err      error // the first
}

func (r *reader) read() (*model.Cluster, error) {
	if r.scan(); r.err != nil {
		return nil, r.err
	}
	r.schema = r.readLabel()
	if r.upgrade(); r.err != nil {
		return nil, r.err
	}
	if r.validate(); r.err != nil {
		return nil, r.err
	}
	r.index = &index{root: r.root}
	cluster := r.cluster()
	if r.err != nil {
		return nil, r.err
	}
	cluster.Source = r.source
	return cluster, nil
}

// refuse ends the reading with an error of the given kind.
func (r *reader) refuse(kind error, offset int, format string, args ...any) {
	if r.err == nil {
		r.err = &model.ReadError{Position: r.position(offset), Err: fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))}
	}
}

func (r *reader) warn(kind model.WarningKind, e *element, format string, args ...any) {
	at := model.Position{File: r.name}
	if e != nil && e.Offset > 0 { // an element that the upgrade made has no place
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
	case r.lenient:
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
	if r.decoded += 1 + len(e.Children); r.decoded > maxCopies+len(r.text)/4 {
		r.refuse(ErrInvalid, e.Offset, "id-ref attributes make more than %d copies of elements", maxCopies)
	}
	return r.err == nil
}
