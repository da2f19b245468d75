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
	"io"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

// Limits, far above real use, that bound time and memory.
const (
	maxWords    = 100_000 // of one statement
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
// A constraint may name a resource that does not exist. A text without nodes is a
// fragment: the nodes and resources that it names are assumed to exist. Parse does
// not add the operations that an agent advises. The lifetime of a move or ban counts
// from the start of 2025, where the scheduler's clock stands unless it is set.
func Parse(name, text string) (*model.Cluster, error) {
	return ParseAt(name, text, time.Unix(value.DefaultTime, 0))
}

// ParseAt is [Parse] for commands that are given at a certain time.
func ParseAt(name, text string, now time.Time) (*model.Cluster, error) {
	lines, err := script.New(name, text)
	if err != nil {
		return nil, err
	}
	s := newSession(lines)
	s.shell, s.now = script.NewShell(lines, tools()), now
	cluster, err := s.build()
	return cluster, s.readError(err)
}

func (s *session) build() (*model.Cluster, error) {
	if err := s.declareNodes(); err != nil {
		return nil, err
	}
	if err := s.read(); err != nil {
		return nil, err
	}
	return s.cluster(cibxml.AnyRelease)
}
