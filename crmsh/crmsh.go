// Package crmsh reads and writes a cluster's configuration in the syntax of the
// crm shell, old and new spellings alike:
//
//	node alpha
//	node beta
//	primitive ip IPaddr2 params ip=192.0.2.10 op monitor interval=10s
//	primitive site apache
//	group web ip site
//	location web-on-alpha web 50: alpha
//
// The text may be a listing, as "crm configure show" prints it, or a script or a
// pasted transcript of crm commands. Nothing in it is ever executed.
package crmsh

import (
	"fmt"
	"io"
	"strings"

	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// Limits, far above real use, that bound time and memory.
const (
	maxText     = 16 << 20
	maxLines    = 1_000_000
	maxWords    = 100_000 // of one statement or shell line
	maxWarnings = 1_000
	maxElements = 500_000 // of the CIB that the text stands for
	// maxSteps bounds the elements that a transcript's edits look at.
	maxSteps = 20_000_000
)

// ReadFile is [Parse] for a file, which may be compressed with bzip2 or gzip.
func ReadFile(path string) (*model.Cluster, error) {
	text, err := input.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Read is [ReadFile] for a stream.
func Read(r io.Reader) (*model.Cluster, error) {
	text, err := input.Read(r)
	if err != nil {
		return nil, err
	}
	return Parse("", text)
}

// Parse returns the configuration that text describes, as Pacemaker 3.0 would
// see it once the crm shell had stored it: with the same generated IDs, with old
// forms such as "ms" converted, and with no status. Messages call the text name.
// Any error is a [*model.ReadError].
//
// A constraint may name a resource that does not exist. Parse adds nothing that
// the text does not say, such as the operations that an agent advises.
func Parse(name, text string) (*model.Cluster, error) {
	f := &file{source: &pasted.Source{File: name}}
	if len(text) > maxText || max(strings.Count(text, "\n"), strings.Count(text, "\r")) > maxLines {
		return nil, f.readError(fmt.Errorf("a text in crm syntax may have at most %d MiB and %d lines", maxText>>20, maxLines))
	}
	f.lines = pasted.Lines(text)
	s := session{config: newConfig(f)}
	err := s.read()
	if f.variables.expanded > maxText {
		err = fmt.Errorf("variables expand to more than %d MiB", maxText>>20)
	}
	if err != nil {
		return nil, f.readError(err)
	}
	cluster, err := s.cluster()
	if err != nil {
		return nil, f.readError(err)
	}
	return cluster, nil
}
