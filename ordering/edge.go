package ordering

import (
	"iter"

	"github.com/pacesim/pacesim/model"
)

// Relation is a set of ways in which one action, "first", bears on another,
// "then". An edge without any is disabled.
type Relation uint32

// The relations.
const (
	// Ordered only puts first before then.
	Ordered Relation = 1 << iota
	// FirstImpliesThen makes then required if first is.
	FirstImpliesThen
	// ThenImpliesFirst marks the inverse half of a mandatory ordering.
	ThenImpliesFirst
	// PromotedThenImpliesFirst makes first required if then is, and then's
	// resource is promoted.
	PromotedThenImpliesFirst
	// UnrunnableFirstBlocks makes then unrunnable if first is.
	UnrunnableFirstBlocks
	// UnmigratableThenBlocks lets first run only while then can migrate.
	UnmigratableThenBlocks
	// FirstElseThen makes then a real action if first cannot run.
	FirstElseThen
	// IntermediateStop makes first, a stop, required if then is or cannot run.
	IntermediateStop
	// Asymmetric blocks then if first cannot run, unless then is done already.
	Asymmetric
	// MinRunnable counts first towards then's threshold.
	MinRunnable
	// FirstImpliesSameNodeThen is FirstImpliesThen, for first's node only.
	FirstImpliesSameNodeThen
	// NestedRemoteProbe is UnrunnableFirstBlocks, unless first's resource is active.
	NestedRemoteProbe
	// ThenCancelsFirst makes first optional if then is required.
	ThenCancelsFirst
	// FirstImpliesThenGraphed puts then in the transition if first is.
	FirstImpliesThenGraphed
	// ThenImpliesFirstGraphed puts first in the transition if then is.
	ThenImpliesFirstGraphed
	// IfOnSameNode disables an edge between different nodes.
	IfOnSameNode
	// IfFirstUnmigratable drops the edge if first migrates.
	IfFirstUnmigratable
	// IfOnSameNodeOrTarget keeps the edge only within a node, counting a
	// migration as being on its target.
	IfOnSameNodeOrTarget
	// IfRequiredOnSameNode keeps the edge only within a node, if first is required.
	IfRequiredOnSameNode
	// Serialize is like Ordered, but holds even if first cannot run.
	Serialize
	// GuestAllowed permits an edge from within a guest node to its launcher.
	GuestAllowed
)

// Edge links two actions.
type Edge struct {
	first, then *Action
	// relation can be changed or disabled, but given is as the edge was made.
	relation, given       Relation
	constraint            *string // nil if implicit
	nextInput, nextOutput *Edge
	evaluatedAt           uint64
}

func (e *Edge) is(r Relation) bool { return e.relation&r != 0 }

// Link adds an edge at once, unless either action is nil or an earlier edge
// between them shares any relation with it, in which case all of it is lost.
func (g *Graph) Link(first, then *Action, relation Relation) { g.link(first, then, relation, nil) }

func (g *Graph) link(first, then *Action, relation Relation, constraint *string) (added bool) {
	if first == nil || then == nil || relation == 0 {
		return false
	}
	if first == then {
		g.warn(model.Conflict, constraint, g.Text(first)+" cannot wait for itself, so that ordering is ignored")
		return false
	}
	// Fencing and pseudo-actions have thousands of edges, so scan the other end.
	if first.outCount < then.inCount {
		for e := first.outputs; e != nil; e = e.nextOutput {
			if e.then == then && e.given&relation != 0 {
				return false
			}
		}
	} else {
		for e := then.inputs; e != nil; e = e.nextInput {
			if e.first == first && e.given&relation != 0 {
				return false
			}
		}
	}
	e := g.edgeSlab.New()
	e.first, e.then, e.relation, e.given, e.constraint = first, then, relation, relation, constraint
	e.nextInput, e.nextOutput = then.inputs, first.outputs
	then.inputs, first.outputs = e, e
	then.inCount++
	first.outCount++
	return true
}

func (g *Graph) warn(kind model.WarningKind, constraint *string, message string) {
	w := model.Warning{Kind: kind, Message: message}
	if constraint != nil {
		w.Element = *constraint
	}
	g.warnings = append(g.warnings, w)
}

// Predecessors yields, for each edge into the action, even a disabled one, the
// action it comes from and the ID of its constraint, which may be empty.
func (a *Action) Predecessors() iter.Seq2[*Action, string] {
	return func(yield func(*Action, string) bool) {
		for e := a.inputs; e != nil; e = e.nextInput {
			if !yield(e.first, e.constraintID()) {
				return
			}
		}
	}
}

func (e *Edge) constraintID() string {
	if e.constraint == nil {
		return ""
	}
	return *e.constraint
}
