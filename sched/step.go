package sched

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Step is one change to a score.
type Step struct {
	Cause Cause
	Node  *Node
	// Amount is what was added. Before may be Absent.
	Before, Amount, After model.Score
}

// run is the same step taken for consecutive nodes. Most causes treat most nodes
// alike, so runs keep tracing cheap in a large cluster.
type run struct {
	cause *Cause
	change
	first, end NodeID
	// ownNode is set if the cause of each step names the step's own node.
	ownNode bool
}

type change struct{ before, amount, after model.Score }

// StartTrace makes the table remember each change from now on.
func (t *Table) StartTrace() { t.traced = true }

// Traced reports whether the table remembers its changes.
func (t *Table) Traced() bool { return t.traced }

// Steps returns the remembered changes, oldest first. The nodes are indexed by ID.
func (t *Table) Steps(nodes []*Node) (steps []Step) {
	total := 0
	for _, r := range t.runs {
		total += int(r.end - r.first)
	}
	steps = slices.Grow(steps, total)
	for _, r := range t.runs {
		for _, n := range nodes[r.first:r.end] {
			steps = append(steps, r.on(n))
		}
	}
	return steps
}

// StepsOn is like Steps, for one node.
func (t *Table) StepsOn(n *Node) (steps []Step) {
	for i := range t.runs {
		if r := &t.runs[i]; r.first <= n.ID && n.ID < r.end {
			steps = append(steps, r.on(n))
		}
	}
	return steps
}

func (r *run) on(n *Node) Step {
	step := Step{*r.cause, n, r.before, r.amount, r.after}
	if r.ownNode {
		step.Cause.Node = n
	}
	return step
}

func (t *Table) remember(n *Node, c change, cause Cause) {
	next := run{change: c, first: n.ID, end: n.ID + 1, ownNode: cause.Node == n}
	if next.ownNode {
		cause.Node = nil
	}
	if last := len(t.runs) - 1; last < 0 {
		t.runs = make([]run, 0, 4)
	} else if r := &t.runs[last]; *r.cause == cause {
		if t.ownsRun && r.end == n.ID && r.change == c && r.ownNode == next.ownNode {
			r.end++
			return
		}
		next.cause = r.cause
	}
	if next.cause == nil {
		next.cause = new(cause)
	}
	t.runs, t.ownsRun = append(t.runs, next), true
}
