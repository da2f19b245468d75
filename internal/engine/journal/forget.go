package journal

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/history"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

// SetAttribute sets an attribute that lasts until the node restarts or, if the
// text is empty, removes it.
func (n Node) SetAttribute(name, text string) {
	n.RemoveAttributes(func(a model.Attr) bool { return a.Name == name })
	if text != "" {
		n.setAttribute(name, text)
	}
}

// RemoveAttributes removes the transient attributes that unwanted picks.
func (n Node) RemoveAttributes(unwanted func(model.Attr) bool) {
	s := n.State()
	s.Attributes = edit.Without(s.Attributes, unwanted)
	n.Updated()
}

// Revise lets change alter a copy of each history on the node. One that it leaves
// without entries is removed.
func (n Node) Revise(change func(*model.ResourceHistory)) {
	s := n.State()
	revised := make([]model.ResourceHistory, 0, len(s.History))
	for _, record := range s.History {
		if change(&record); len(record.Entries) > 0 {
			revised = append(revised, record)
		}
	}
	s.History, n.ledgers[n.index] = revised, ledger{}
	n.Updated()
}

// Drop removes the entries that unwanted picks from a copy of a history.
func Drop(record *model.ResourceHistory, unwanted func(model.HistoryEntry) bool) {
	if slices.ContainsFunc(record.Entries, unwanted) {
		record.Entries = slices.DeleteFunc(slices.Clone(record.Entries), unwanted)
	}
}

// Failed reports whether an entry records a failure. A probe that finds its
// resource in an unexpected state has not failed.
func Failed(e model.HistoryEntry) bool {
	switch expected := history.Expected(&e); {
	case e.Status == model.ExecPending, e.Status == model.ExecCancelled:
		return false
	case e.Status != model.ExecDone:
		return true
	case history.IsProbe(&e):
		return e.Code != model.ExitOK && e.Code != model.ExitNotRunning && e.Code != model.ExitPromoted
	case expected == model.NotRecorded:
		return e.Code != model.ExitOK && e.Code != model.ExitPromoted
	default:
		return e.Code != expected
	}
}

// ClearFailures removes the fail counts and the latest failure of each resource
// that picks accepts, by the name of its history.
func (n Node) ClearFailures(picks func(name string) bool) {
	n.RemoveAttributes(func(a model.Attr) bool {
		key, _, ok := vocab.CutFailure(a.Name)
		name, _, _ := strings.Cut(key, "#")
		return ok && picks(name)
	})
	n.Revise(func(record *model.ResourceHistory) {
		// A probe that found the resource running is kept as a failure too, and may be
		// the only word of that.
		if entries := record.Entries; picks(record.ID) {
			Drop(record, func(e model.HistoryEntry) bool {
				retold := slices.ContainsFunc(entries, func(other model.HistoryEntry) bool {
					return other.ID != e.ID && other.Interval == 0 && other.CallID >= e.CallID
				})
				return history.IsFailure(&e) && (Failed(e) || retold)
			})
		}
	})
}

// Named returns a test for the names under which a primitive has history. Those
// of an anonymous clone's instances are interchangeable.
func Named(id string, unique bool) func(name string) bool {
	if unique {
		return func(name string) bool { return name == id }
	}
	base := value.BaseName(id)
	return func(name string) bool { return value.BaseName(name) == base }
}
