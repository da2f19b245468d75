package load

import (
	"errors"
	"fmt"
	"io"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/pcs"
)

// Changes reads commands that are meant for a running cluster, from a stream that
// messages call name. They may be those of pcs or of the crm shell, among those of
// Pacemaker's own tools, in a script or a transcript.
//
// A cluster acts on each step before it sees the next, so apply each to the cluster
// as it has settled after the one before. Deleting a resource is two steps, the first
// of which stops it. What is done in a shadow, or with "pcs -f", is one step when it is
// pushed. Any error is a [*model.ReadError].
func Changes(r io.Reader, name string) (*change.Script, error) {
	text, err := input.Read(r)
	if err != nil {
		return nil, inFile(name, err)
	}
	parse := pcs.ParseChanges
	if detect(text) == CRM {
		parse = crmsh.ParseChanges
	}
	script, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	if len(script.Steps) == 0 {
		return nil, inFile(name, noSteps(script))
	}
	return script, nil
}

// noSteps keeps a text that was not understood from passing for a harmless one.
func noSteps(script *change.Script) error {
	const cause = "it has no command that would change a cluster"
	if len(script.Warnings) == 0 {
		return errors.New(cause)
	}
	return fmt.Errorf("%s (%s)", cause, script.Warnings[0])
}
