// Package pcs reads a cluster's configuration from pcs commands: a shell script,
// or a transcript pasted from a terminal. Nothing is ever executed.
//
//	# nodes: alpha beta
//	pcs resource create ip IPaddr2 ip=192.0.2.10 --group web
//	pcs resource create site apache --group web
//	pcs constraint location web prefers alpha=50
//
// The commands are applied in order to an empty configuration, as if --force
// were given. The spellings of pcs 0.9 to 0.12 are all understood. Nodes come
// from "pcs cluster setup" or, failing that, from a comment as above.
package pcs

import (
	"errors"
	"fmt"
	"io"

	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// Limits, far above real use, that bound time and memory.
const (
	maxText      = 16 << 20 // bytes of text, before and after variables are expanded
	maxStatement = 64 << 10 // bytes of one shell statement
	maxBrackets  = 4_000    // of one shell statement
	maxCommands  = 50_000
	maxWords     = 1_000_000
	maxList      = 1_000 // nodes, pairs of a set, operations of a resource
	maxRuleDepth = 32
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

// Parse returns the configuration that the commands in text build, with the IDs
// that pcs would generate and no status. Messages call the text name. Any error
// is a [*model.ReadError].
//
// With no agents at hand, Parse does what pcs does for an agent that is not
// installed: the only operation it adds is a monitor, where none was given.
func Parse(name, text string) (cluster *model.Cluster, err error) {
	if len(text) > maxText {
		return nil, &model.ReadError{
			Position: model.Position{File: name},
			Err:      fmt.Errorf("a script of pcs commands may have at most %d MiB", maxText>>20),
		}
	}
	doc := &document{Source: &pasted.Source{File: name}, lines: pasted.Lines(text)}
	defer func() {
		if r := recover(); r != nil {
			stop, ok := r.(bailout)
			if !ok {
				panic(r)
			}
			cluster, err = nil, stop.err
		}
	}()

	commands := readCommands(doc)
	cfg := newConfig(doc)
	// Nodes exist from the start, wherever the text declares them.
	for _, c := range commands {
		if c.declaresNodes() {
			cfg.run(c)
		}
	}
	if !cfg.setUp {
		cfg.declareListedNodes()
	}
	for _, c := range commands {
		if !c.done {
			cfg.run(c)
		}
	}
	if len(cfg.nodes) == 0 {
		return nil, &model.ReadError{Position: model.Position{File: name}, Err: errNoNodes}
	}
	return cfg.cluster(), nil
}

var errNoNodes = errors.New(`the text names no nodes: add a first line such as "# nodes: node1 node2", or a "pcs cluster setup" command`)
