package cibxml

import (
	"slices"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Most of a large document is history that a change does not touch. It is neither
// encoded nor merged, but copied from the text.

// recordKey names the record of a resource on a node.
type recordKey struct{ node, resource string }

// withoutSharedHistory removes, from original and from a copy of c that it
// returns, the history in which they agree. It also returns the records that
// differ.
func withoutSharedHistory(original, c *model.Cluster) (*model.Cluster, map[recordKey]bool) {
	edited, status := *c, model.Status{}
	if c.Status != nil {
		status = *c.Status
		edited.Status, status.Nodes = &status, slices.Clone(status.Nodes)
	}
	changed := map[recordKey]bool{}
	for i := range max(len(status.Nodes), len(original.Status.Nodes)) {
		old, now := itemAt(original.Status.Nodes, i), itemAt(status.Nodes, i)
		if old.ID == now.ID && slices.EqualFunc(old.History, now.History, sameRecord) {
			old.History, now.History = nil, nil
			continue
		}
		aligned := old.ID == now.ID
		for j := range max(len(old.History), len(now.History)) {
			before, after := itemAt(old.History, j), itemAt(now.History, j)
			// The first record stays, or an emptied list would look like a deleted one.
			aligned = aligned && before.ID == after.ID
			if !aligned || j == 0 || !sameRecord(*before, *after) {
				changed[recordKey{old.ID, before.ID}], changed[recordKey{now.ID, after.ID}] = true, true
			}
		}
		old.History, now.History = changedRecords(old, changed), changedRecords(now, changed)
	}
	return &edited, changed
}

func changedRecords(n *model.NodeState, changed map[recordKey]bool) (records []model.ResourceHistory) {
	for _, record := range n.History {
		if changed[recordKey{n.ID, record.ID}] {
			records = append(records, record)
		}
	}
	return records
}

// itemAt returns an item of the list or, past its end, a zero one.
func itemAt[T any](list []T, i int) *T {
	if i < len(list) {
		return &list[i]
	}
	return new(T)
}

func sameRecord(a, b model.ResourceHistory) bool {
	return a.ID == b.ID && a.Agent == b.Agent && a.Container == b.Container && a.ShutdownLock == b.ShutdownLock &&
		slices.Equal(a.Entries, b.Entries)
}

// restoreHistory puts the content of the lrm elements back in the tree, but for
// that of the records that have not changed, which it defers.
func (r *reader) restoreHistory(changed map[recordKey]bool) xmldoc.Deferred {
	deferred := xmldoc.Deferred{}
	var restore func(s *xmldoc.Scanner, parent *element, node string)
	restore = func(s *xmldoc.Scanner, parent *element, node string) {
		for kind := s.Next(); kind != xmldoc.End && kind != xmldoc.Done; kind = s.Next() {
			e := s.Token(kind)
			parent.Add(e)
			switch {
			case kind != xmldoc.Start:
			case e.Name == "lrm_resource" && !changed[recordKey{node, e.ID()}]:
				s.Skip()
				deferred[e] = func(p *xmldoc.Printer) { p.Copy(r.text, e.Offset) }
			default:
				restore(s, e, node)
			}
		}
	}
	touched := map[string]bool{}
	for key := range changed {
		touched[key.node] = true
	}
	for state := range r.root.Child("status").Named("node_state") {
		for lrm := range state.Named("lrm") {
			if !touched[state.ID()] {
				deferred[lrm] = func(p *xmldoc.Printer) { p.Copy(r.text, lrm.Offset) }
				continue
			}
			s := xmldoc.NewScanner(r.text).Fork(lrm.Offset)
			s.Next()
			restore(s, lrm, state.ID())
		}
	}
	return deferred
}
