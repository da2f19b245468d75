package sched

import (
	"math"
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Absent is the score of a node that has no entry in a [Table]. It is below
// -Infinity, but it is not a ban: a later step may still create the entry.
const Absent model.Score = math.MinInt32

// Discovery says whether a resource is probed on a node.
type Discovery uint8

// The discovery modes. A location can only raise an entry's mode.
const (
	Always Discovery = iota
	Never
	Exclusive
)

// Table holds one resource's score for each node. The zero value is empty.
//
// Copies made by [Table.Share] use the same memory until one of them changes.
type Table struct {
	scores []model.Score // by NodeID
	modes  []Discovery   // by NodeID; short or nil where the rest is Always
	runs   []run
	layout layout
	traced bool
	// These are set while no other table has the scores, the modes, and the last run.
	owned, ownsModes, ownsRun bool
}

// Share returns an independent table with the same content and history.
func (t *Table) Share() Table {
	t.owned, t.ownsModes, t.ownsRun = false, false, false
	shared := *t
	shared.runs = slices.Clip(t.runs)
	return shared
}

// Shares reports whether two tables are copies of one, and neither has changed since.
func (t *Table) Shares(other *Table) bool {
	return sameMemory(t.scores, other.scores) && sameMemory(t.modes, other.modes) && sameMemory(t.runs, other.runs) &&
		t.layout == other.layout && t.traced == other.traced
}

func sameMemory[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// Score returns a node's score, or [Absent].
func (t *Table) Score(n *Node) model.Score {
	if int(n.ID) >= len(t.scores) {
		return Absent
	}
	return t.scores[n.ID]
}

// Scores returns the scores by NodeID, for reading. It may be short where the
// rest is [Absent].
func (t *Table) Scores() []model.Score { return t.scores }

// Has reports whether a node has an entry.
func (t *Table) Has(n *Node) bool { return t.Score(n) != Absent }

// Empty reports whether no node has an entry.
func (t *Table) Empty() bool {
	return !slices.ContainsFunc(t.scores, func(s model.Score) bool { return s != Absent })
}

// Usable reports whether a node is available and its score is not negative.
func (t *Table) Usable(n *Node) bool { return t.Score(n) >= 0 && n.Available() }

// Discovery returns the mode of a node's entry, or the node's own without one.
func (t *Table) Discovery(n *Node) Discovery {
	switch {
	case !t.Has(n):
		return n.Discovery
	case int(n.ID) < len(t.modes):
		return t.modes[n.ID]
	}
	return Always
}

// SetDiscovery changes the mode of a node's entry.
func (t *Table) SetDiscovery(n *Node, mode Discovery) {
	if mode == Always && int(n.ID) >= len(t.modes) {
		return
	}
	if !t.ownsModes {
		t.modes, t.ownsModes = slices.Clone(t.modes), true
	}
	for int(n.ID) >= len(t.modes) {
		t.modes = append(t.modes, Always)
	}
	t.modes[n.ID] = mode
}

// Add adds to a node's score. A new entry starts at the node's own score.
func (t *Table) Add(n *Node, amount model.Score, cause Cause) {
	if !t.Has(n) {
		t.Set(n, n.Score, Cause{Kind: model.CauseNodeScore})
	}
	before := t.scores[n.ID]
	t.write(n, before, amount, before.Add(amount), cause)
}

// Ban sets a node's score to -Infinity, if it has an entry.
func (t *Table) Ban(n *Node, cause Cause) {
	if before := t.Score(n); before != Absent {
		t.write(n, before, -model.Infinity, -model.Infinity, cause)
	}
}

// Grounds tell why nodes are banned. They are asked only if a table is traced.
type Grounds struct {
	Why func(*Node) Cause
	// Alike, unless nil, reports whether two nodes have the same cause, but that each names
	// its own node or neither does. That spares asking why for each.
	Alike func(a, b *Node) bool
}

// BanWhere is like Ban for each of the nodes that is closed, but much faster. The nodes
// are indexed by ID.
func (t *Table) BanWhere(nodes []*Node, closed Closure, grounds Grounds) {
	if t.traced {
		t.banTraced(nodes, closed, grounds)
		return
	}
	ceilings, first := closed[:len(t.scores)], 0
	for first < len(ceilings) && t.scores[first] <= ceilings[first] {
		first++
	}
	if first == len(ceilings) {
		return
	}
	// From here on there is no branch to mispredict.
	t.own()
	scores := t.scores[first:]
	for i, ceiling := range ceilings[first:] {
		scores[i] = min(scores[i], ceiling)
	}
}

func (t *Table) banTraced(nodes []*Node, closed Closure, grounds Grounds) {
	var open *run // has the ban of the previous node
	for id, score := range t.scores {
		switch {
		case score == Absent || !closed.Has(NodeID(id)):
			open = nil
		case open != nil && open.before == score && grounds.Alike != nil && grounds.Alike(nodes[id-1], nodes[id]):
			// The table is its own by now, unless there is nothing to change.
			if score != -model.Infinity {
				t.scores[id] = -model.Infinity
			}
			open.end++
		default:
			t.write(nodes[id], score, -model.Infinity, -model.Infinity, grounds.Why(nodes[id]))
			open = &t.runs[len(t.runs)-1]
		}
	}
}

// BanUnlessExclusive bans the nodes whose entries do not have that mode of discovery.
func (t *Table) BanUnlessExclusive(nodes []*Node, cause Cause) {
	for id := range t.scores {
		if id >= len(t.modes) || t.modes[id] != Exclusive {
			t.Ban(nodes[id], cause)
		}
	}
}

// Set replaces a node's score, even a ban, creating the entry if need be.
func (t *Table) Set(n *Node, score model.Score, cause Cause) {
	before, amount := t.Score(n), score
	if before == Absent {
		t.own()
		t.scores = slices.Grow(t.scores, max(int(n.ID)+1-len(t.scores), 0))
		for int(n.ID) >= len(t.scores) {
			t.scores = append(t.scores, Absent)
		}
		t.SetDiscovery(n, n.Discovery)
		t.layout.insert(n.ID)
	} else if score > -model.Infinity && score < model.Infinity {
		amount = score - before
	}
	t.write(n, before, amount, score, cause)
}

// Remove takes a node's entry out.
func (t *Table) Remove(n *Node) {
	if t.Has(n) {
		t.own()
		t.scores[n.ID] = Absent
	}
}

// Clear takes every entry out.
func (t *Table) Clear() { *t = Table{traced: t.traced} }

func (t *Table) write(n *Node, before, amount, after model.Score, cause Cause) {
	if after != before {
		t.own()
		t.scores[n.ID] = after
	}
	if t.traced && (amount != 0 || before == Absent) {
		t.remember(n, change{before, amount, after}, cause)
	}
}

func (t *Table) own() {
	if !t.owned {
		t.scores, t.owned = slices.Clone(t.scores), true
	}
}

// Bump adds to a node's score for the resource and all its descendants.
func (r *Resource) Bump(n *Node, amount model.Score, cause Cause) {
	r.Allowed.Add(n, amount, cause)
	for _, child := range r.Children {
		child.Bump(n, amount, cause)
	}
}

// BanFrom bumps the resource by -Infinity on each of the nodes.
func (r *Resource) BanFrom(cause Cause, nodes ...*Node) {
	for _, n := range nodes {
		r.Bump(n, -model.Infinity, cause)
	}
}
