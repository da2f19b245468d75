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

	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/model"
)

// Every error from reading is a [*model.ReadError] that wraps one of these.
var (
	// ErrMalformed is input that is missing, is not well-formed XML, or is
	// XML of some other kind.
	ErrMalformed = cibxml.ErrMalformed
	// ErrInvalid is a CIB that Pacemaker's schema does not allow.
	ErrInvalid = cibxml.ErrInvalid
)

// Option changes how a CIB is read.
type Option func(*options)

type options struct{ cibxml.Options }

// Lenient turns departures from the schema into warnings, as the attribute
// validate-with="none" does. A constraint that names a missing resource is kept.
func Lenient() Option { return func(o *options) { o.Lenient = true } }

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
	var o options
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	return cibxml.Parse(name, text, o.Options)
}

func unreadable(err error) error {
	if located, ok := errors.AsType[*model.ReadError](err); ok {
		located.Err = fmt.Errorf("%w: %w", ErrMalformed, located.Err)
	}
	return err
}

// Write writes a cluster as XML for Pacemaker 3.0.
//
// If this package read the cluster, or the one it was derived from, the output
// is that document, upgraded, with the cluster's differences applied. All else
// in it is kept. Otherwise the document is new, IDs are made up where they are
// empty, invalid or taken, and a nil status becomes an empty one.
//
// A cluster that the schema cannot hold, such as one with a constraint on a
// missing resource, gives [ErrInvalid], unless it was read without validation.
// Nothing is written then.
func Write(w io.Writer, c *model.Cluster) error { return cibxml.Write(w, c) }
