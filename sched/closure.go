package sched

import (
	"math"

	"github.com/pacesim/pacesim/model"
)

// Closure says which nodes are closed, in a form that bans them from many tables quickly:
// the highest score that each may keep, by NodeID.
type Closure []model.Score

// NewClosure closes those of some nodes that pass a test. They are indexed by ID.
func NewClosure(nodes []*Node, closed func(*Node) bool) Closure {
	c := make(Closure, len(nodes))
	for _, n := range nodes {
		c.Set(n.ID, closed(n))
	}
	return c
}

// Set closes or opens a node.
func (c Closure) Set(id NodeID, closed bool) {
	ceiling := model.Score(math.MaxInt32)
	if closed {
		ceiling = -model.Infinity
	}
	c[id] = ceiling
}

// Has reports whether a node is closed.
func (c Closure) Has(id NodeID) bool { return c[id] < 0 }
