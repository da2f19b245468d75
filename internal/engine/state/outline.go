package state

import (
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Outline is what can be said of one resource's history on one node without
// regard to any other. Nearly all of a large status says only that a resource is
// not on a node, and an outline saves reading that again after each change.
type Outline struct {
	// named is the primitive whose configured ID the history has, or -1. In a
	// clone it is that of the first instance.
	named sched.ResourceID
	// Cloned is set if that primitive is in a clone.
	Cloned bool
	// Anonymous is set if, besides, any instance may own the history, and no orphan can.
	Anonymous bool
	// Idle is set if the history is one entry that shows the resource stopped.
	Idle bool
	// SameAgent is set if there is such a primitive, and it has the history's agent.
	SameAgent bool
}

// Named returns the primitive whose configured ID the outlined history has, or nil.
func (w *World) Named(o Outline) *sched.Resource {
	if o.named < 0 {
		return nil
	}
	return w.All[o.named]
}

// outline fills in w.Outlines. History is copied before it is written to, so what
// is still at the same address as in the earlier world has not changed.
func (w *World) outline(earlier *World) {
	w.Outlines = make([][]Outline, len(w.Status.Nodes))
	for i := range w.Status.Nodes {
		records := w.Status.Nodes[i].History
		var old []model.ResourceHistory
		if earlier != nil && earlier.Config == w.Config && i < len(earlier.Outlines) {
			old = earlier.Status.Nodes[i].History
		}
		if sameSlice(records, old) {
			w.Outlines[i] = earlier.Outlines[i]
			continue
		}
		w.Outlines[i] = make([]Outline, len(records))
		for k := range records {
			if k < len(old) && sameSlice(records[k].Entries, old[k].Entries) {
				w.Outlines[i][k] = earlier.Outlines[i][k]
			} else {
				w.Outlines[i][k] = w.outlineOf(&records[k])
			}
		}
	}
}

func sameSlice[T any](a, b []T) bool { return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] }

func (w *World) outlineOf(record *model.ResourceHistory) Outline {
	if w.Naive {
		return Outline{named: -1}
	}
	o := Outline{named: -1, Idle: len(record.Entries) == 1 && history.ShowsStopped(&record.Entries[0])}
	r := w.Plain(record.ID)
	if r == nil {
		r = w.Cloned(record.ID)
		o.Cloned = r != nil
		o.Anonymous = o.Cloned && !r.Is(sched.Unique|sched.Bundled) && r.Outermost().AnonymousClone()
	}
	if r != nil {
		o.named, o.SameAgent = r.ID, record.Agent == w.Def(r).Agent
	}
	return o
}
