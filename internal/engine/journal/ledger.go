package journal

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// ledger is a node's history, copied and indexed for writing.
type ledger struct {
	// positions has the first history of each resource.
	positions map[string]int
	// repeats lists the positions of any further ones.
	repeats []int
}

func (n Node) ledger() *ledger {
	l, s := &n.ledgers[n.index], n.State()
	if l.positions != nil {
		return l
	}
	s.History, l.positions = slices.Clone(s.History), make(map[string]int, len(s.History))
	for i := range slices.Backward(s.History) {
		l.positions[s.History[i].ID] = i
	}
	for i := 0; i < len(s.History) && len(l.positions) < len(s.History); i++ {
		if l.positions[s.History[i].ID] != i {
			l.repeats = append(l.repeats, i)
		}
	}
	for i := range s.History {
		s.History[i].Entries = folded(s.History[i].Entries, func(e *model.HistoryEntry) string { return e.ID })
	}
	s.Attributes = slices.Clone(s.Attributes)
	for i := range s.Attributes {
		s.Attributes[i].Attrs = folded(s.Attributes[i].Attrs, func(a *model.Attr) string { return a.ID })
	}
	return l
}

// Find returns the position of a resource's history on the node, or -1.
func (n Node) Find(resource string) int {
	if i, ok := n.ledger().positions[resource]; ok {
		return i
	}
	return -1
}

// foldRepeats copies each repeated history onto the first of its resource, as
// Pacemaker does whenever it updates a node, and reports whether the resource at
// a position has such a repeat. No real cluster writes one.
func (n Node) foldRepeats(position int) (repeated bool) {
	l, records := n.ledger(), n.State().History
	for _, i := range l.repeats {
		first := l.positions[records[i].ID]
		for _, e := range records[i].Entries {
			*n.entry(&records[first], e.ID, false) = e
		}
		repeated = repeated || first == position
	}
	return repeated
}

// folded is like foldRepeats, for entries or attributes that share an ID. It
// returns a copy if there are any.
func folded[T any](items []T, id func(*T) string) []T {
	result := items
	for i := 1; i < len(items); i++ {
		for k := range i {
			if name := id(&items[i]); name != "" && name == id(&items[k]) {
				result = slices.Clone(result)
				result[k] = items[i]
				break
			}
		}
	}
	return result
}
