// Package logs finds what happened to a cluster in the logs of Pacemaker and Corosync,
// as they write them or as syslog and the journal do.
//
// A log repeats parameters, attributes and whatever agents print, so no free text is
// taken from it: an event has names, numbers and words of this package.
package logs

import (
	"bufio"
	"bytes"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pacesim/pacesim/model"
)

// Kind is a kind of event.
type Kind uint8

// The kinds, and the fields that each sets.
const (
	// Calculated is the scheduler saving an input: Transition and Input.
	Calculated Kind = iota + 1
	// Aborted is the controller giving up the rest of a plan: Transition and Reason.
	Aborted
	// Finished is the end of a transition: Transition, Input, and OK if nothing was left.
	Finished
	// Began is an operation being sent to a node: Resource, Operation and Node.
	Began
	// Ended is its result: Resource, Operation, Node, OK, and Reason if it failed.
	Ended
	// Fenced is the result of fencing: Node, By, ID, OK, and Reason if it failed.
	Fenced
	// FencerReplied is the fencer's line about the same attempt: Node and OK. An excerpt
	// of a log may have it alone.
	FencerReplied
	// GaveUp is the controller ceasing to ask for the fencing of Node.
	GaveUp
	// Lost is Node leaving the membership.
	Lost
	// Silent is Corosync having heard nothing for some time, Silence.
	Silent
)

// Event is one line of a log.
type Event struct {
	Kind Kind
	OK   bool
	At   Stamp
	// Host wrote the line.
	Host string

	Transition int
	// Input is the path of a pe-input file.
	Input     string
	Resource  string
	Operation model.Action
	Node, By  string
	// ID is the same in each node's line about one attempt at fencing, or is empty.
	ID string
	// Reason is a phrase of this package, or is empty.
	Reason  string
	Silence time.Duration
}

// maxLine is far longer than any line of interest. The rest of a longer one is skipped.
const maxLine = 16 << 10

// Read calls found for each event of a log, in order, until that returns an error.
// Lines that it does not know are passed over.
func Read(r io.Reader, found func(Event) error) error {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 4*maxLine), 4*maxLine)
	lines.Split(lineSplitter())
	for lines.Scan() {
		event, ok := parse(lines.Bytes())
		if !ok {
			continue
		}
		err := found(event)
		if err != nil {
			return err
		}
	}
	return lines.Err()
}

// lineSplitter ends a line at a line feed or a carriage return, and cuts a long one short.
func lineSplitter() bufio.SplitFunc {
	isRest := false
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		// A crash leaves zeros in a log, and the next boot writes on after them.
		if len(data) > 0 && data[0] == 0 {
			isRest = false
			return len(data) - len(bytes.TrimLeft(data, "\x00")), data[:0], nil
		}
		end := bytes.IndexAny(data, "\r\n")
		isWhole := end >= 0
		switch {
		case isWhole:
			advance, line = end+1, data[:end]
		case len(data) >= maxLine, atEOF && len(data) > 0:
			advance, line = len(data), data
		default:
			return 0, nil, nil
		}
		if isRest {
			line = line[:0]
		}
		isRest = !isWhole
		return advance, line[:min(len(line), maxLine)], nil
	}
}
