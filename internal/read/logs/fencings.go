package logs

import (
	"io"
	"maps"
	"slices"
)

// Fencings has the last word of some logs on the fencing of each node.
type Fencings map[string]Event

// Read adds what one more log says.
func (f Fencings) Read(r io.Reader) error {
	return Read(r, func(e Event) error {
		if e.Kind != Fenced && e.Kind != FencerReplied && e.Kind != GaveUp {
			return nil
		}
		known, isKnown := f[e.Node]
		at := e.At.Near(known.At.Written)
		if !isKnown || !at.Before(known.At.Near(at)) {
			f[e.Node] = e
		}
		return nil
	})
}

// Failed lists, sorted, the nodes for which the last attempt failed.
func (f Fencings) Failed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(node string) bool { return f[node].OK })
}
