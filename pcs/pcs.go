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
// from "pcs cluster setup" or, failing that, from a comment as above. A text with
// neither is a fragment: the nodes and resources that it names are assumed to exist.
package pcs

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

// Limits, far above real use, that bound time and memory.
const (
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
// installed: the only operation it adds is a monitor, where none was given. The
// lifetime of a move or ban counts from the start of 2025, where the scheduler's clock
// stands unless it is set.
func Parse(name, text string) (*model.Cluster, error) {
	return ParseAt(name, text, time.Unix(value.DefaultTime, 0))
}

// ParseAt is [Parse] for commands that are given at a certain time.
func ParseAt(name, text string, now time.Time) (cluster *model.Cluster, err error) {
	defer catch(&err)
	cfg, commands := readCommands(name, text, now)

	// Nodes exist from the start, wherever the text declares them.
	for _, c := range commands {
		if c.declaresNodes() {
			cfg.run(c)
		}
	}
	if len(cfg.nodes) == 0 {
		cfg.declareListedNodes()
	}
	cfg.fragment = len(cfg.nodes) == 0
	for _, c := range commands {
		if !c.done {
			cfg.run(c)
		}
	}
	return cfg.cluster(cibxml.AnyRelease), nil
}

func tools() script.Tools { return script.Tools{"pcs": changes} }

// readCommands returns the pcs commands of a script or a transcript, and an empty
// configuration for them.
func readCommands(name, text string, now time.Time) (*config, []*command) {
	lines, err := script.New(name, text)
	check(err)
	doc := &document{lines}
	doc.refuseListing()
	doc.FindRootPrompts(tools(), func(string) bool { return false })
	calls, err := script.NewShell(lines, tools()).ReadAll()
	check(err)
	if len(calls) == 0 {
		doc.failf(word{}, "the text has no pcs commands")
	}
	commands := make([]*command, len(calls))
	for i, call := range calls {
		commands[i] = newCommand(doc, call)
	}
	cfg := newConfig(doc, now)
	cfg.prompted = doc.IsTranscript()
	return cfg, commands
}

// refuseListing fails on what "pcs config" prints, unless it only shows the
// result of commands that are in the text too.
func (d *document) refuseListing() {
	isListed := func(l pasted.Line) bool {
		return strings.HasPrefix(strings.TrimSpace(l.Text), "Resource: ") && strings.Contains(l.Text, "(class=")
	}
	creates := func(l pasted.Line) bool { return strings.Contains(l.Text, " create ") }
	if i := slices.IndexFunc(d.Lines, isListed); i >= 0 && !slices.ContainsFunc(d.Lines, creates) {
		d.failf(word{at: script.At(i+1, 0)}, `this is a listing from "pcs config", and not pcs commands`)
	}
}
