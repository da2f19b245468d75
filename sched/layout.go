package sched

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/hashorder"
)

// layout is enough of a table's past to work out the order in which Pacemaker
// would walk it. Few runs ask, so it is recorded cheaply and replayed on demand.
type layout struct {
	last   *insertion
	copies uint64 // since the last insertion
}

type insertion struct {
	before layout
	node   NodeID
}

func (l *layout) insert(n NodeID) { *l = layout{last: &insertion{*l, n}} }

// NoteCopies records that Pacemaker would have replaced the table by a copy of
// itself that many times, which can change the order of its entries.
func (t *Table) NoteCopies(times uint64) { t.layout.copies += times }

// TableOrder tells the order in which Pacemaker walks score tables.
type TableOrder struct {
	nodes []*Node
	known map[layout][]*Node
}

// NewTableOrder returns a TableOrder for the given nodes, indexed by ID.
func NewTableOrder(nodes []*Node) *TableOrder { return &TableOrder{nodes: nodes} }

// Of returns the nodes that have been given an entry in t. The caller must not
// change the slice.
func (o *TableOrder) Of(t *Table) []*Node {
	order, ok := o.known[t.layout]
	if !ok {
		order = o.replay(t.layout)
		if o.known == nil {
			o.known = map[layout][]*Node{}
		}
		o.known[t.layout] = order
	}
	return order
}

func (o *TableOrder) replay(l layout) []*Node {
	var past []*insertion
	for step := l.last; step != nil; step = step.before.last {
		past = append(past, step)
	}
	var table hashorder.Table
	for _, step := range slices.Backward(past) {
		table = table.Copied(step.before.copies)
		table.Insert(hashorder.Hash(o.nodes[step.node].UUID), int32(step.node))
	}
	table = table.Copied(l.copies)
	order := make([]*Node, len(past))
	for i, id := range table.Items() {
		order[i] = o.nodes[id]
	}
	return order
}
