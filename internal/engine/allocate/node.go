package allocate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/mergesort"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// ranking orders nodes for one resource, best first.
type ranking struct {
	*Allocator
	table   *sched.Table
	current *sched.Node
}

func (k ranking) score(n *sched.Node) model.Score {
	if !n.Available() {
		return -model.Infinity
	}
	return k.table.Score(n)
}

// judge compares two nodes, and tells which test decided.
func (k ranking) judge(a, b *sched.Node) (int, model.CauseKind) {
	if c := cmp.Compare(k.score(b), k.score(a)); c != 0 {
		return c, model.CauseHighestScore
	}
	if k.w.Strategy == model.BalancedStrategy {
		if c := k.ledger.Compare(a, b); c != 0 {
			return c, model.CauseMostCapacity
		}
	}
	switch {
	case k.w.Strategy == model.MinimalStrategy:
	case a.Load != b.Load:
		return cmp.Compare(a.Load, b.Load), model.CauseFewestResources
	case a == k.current:
		return -1, model.CausePreferredNode
	case b == k.current:
		return 1, model.CausePreferredNode
	}
	return strings.Compare(a.Name, b.Name), model.CauseFirstByName
}

func (k ranking) compare(a, b *sched.Node) int {
	c, _ := k.judge(a, b)
	return c
}

// circular reports whether the comparison can go round in a circle.
func (k ranking) circular() bool {
	return k.w.Strategy == model.BalancedStrategy && !k.ledger.Transitive()
}

// entries appends the nodes of the table to nodes. Where the comparison is circular
// their order matters, and is the one Pacemaker sorts from.
func (k ranking) entries(nodes []*sched.Node) []*sched.Node {
	from := k.w.Nodes
	if k.circular() {
		from = k.order.Of(k.table)
	}
	for _, n := range slices.Backward(from) {
		if k.table.Has(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// leaders returns the nodes with the highest score of all that pass a test, which may be
// nil. Unless the comparison is circular, no other has a say in which comes first. The
// list is good until the next is made.
func (k ranking) leaders(test func(*sched.Node) bool) []*sched.Node {
	// The top of the table is nearly always usable, and then the rest needs no look.
	if scores := k.table.Scores(); len(scores) > 0 {
		if top := slices.Max(scores); top > -model.Infinity {
			if nodes := k.leadersFrom(top, test); len(nodes) > 0 {
				return nodes
			}
		}
	}
	return k.leadersFrom(-model.Infinity, test)
}

func (k ranking) leadersFrom(highest model.Score, test func(*sched.Node) bool) []*sched.Node {
	nodes := k.scratch[:0]
	for id, score := range k.table.Scores() {
		if score < highest {
			continue
		}
		n := k.w.NodesByID[id]
		if test != nil && !test(n) {
			continue
		}
		score = k.score(n)
		if score > highest {
			nodes, highest = nodes[:0], score
		}
		if score == highest {
			nodes = append(nodes, n)
		}
	}
	k.scratch = nodes
	return nodes
}

// BestNode implements [colocation.Placer].
func (a *Allocator) BestNode(r *sched.Resource, test func(*sched.Node) bool) *sched.Node {
	k := ranking{Allocator: a, table: &r.Allowed}
	if k.circular() || a.w.Naive {
		nodes := k.entries(nil)
		mergesort.Sort(nodes, k.compare)
		if i := slices.IndexFunc(nodes, func(n *sched.Node) bool { return test == nil || test(n) }); i >= 0 {
			return nodes[i]
		}
		return nil
	}
	leaders := k.leaders(test)
	if len(leaders) == 0 {
		return nil
	}
	return mergesort.First(leaders, k.compare)
}

// choose returns the node for a primitive, or nil, and why.
func (a *Allocator) choose(r *sched.Resource, prefer *sched.Node) (*sched.Node, sched.Cause) {
	table, nowhere := &r.Allowed, sched.Cause{Kind: model.CauseNoUsableNode, Resource: r}
	k := ranking{a, table, r.CurrentNode()}
	switch {
	case k.circular() || a.w.Naive:
		a.scratch = k.entries(a.scratch[:0])
	case r.Trace == nil && prefer != nil && table.Usable(prefer) && table.Score(prefer) == slices.Max(table.Scores()):
		// Only a trace would want to know its rivals.
		a.scratch = append(a.scratch[:0], prefer)
	default:
		a.scratch = k.leaders(nil)
	}
	if len(a.scratch) == 0 {
		return nil, nowhere
	}
	best := mergesort.First(a.scratch, k.compare)
	score, cause := table.Score(best), sched.Cause{Kind: model.CausePreferredNode}
	inUniqueClone := r.Parent != nil && r.Parent.Kind == sched.Clone && r.Parent.Is(sched.Unique)
	switch current := k.current; {
	case prefer != nil && table.Usable(prefer) && table.Score(prefer) >= score:
		// The node was preferred for holding the resource already, or for its room.
		cause.Node = prefer
		if prefer != current && prefer != r.MigrationTarget {
			cause.Kind = model.CauseMostCapacity
		}
	case score < 0 || !best.Available() && !best.Guest():
		// A guest is accepted even so; its launcher may be about to start.
		return nil, nowhere
	case current != nil && !inUniqueClone && score > 0 && best.Available() &&
		current.Available() && current.Score >= 0 && table.Score(current) == score:
		// With a positive score, staying put beats a lighter load.
		cause.Node = current
	default:
		cause.Node, cause.Kind = best, model.NoCause
	}
	if r.Trace != nil {
		cause.Kind = k.decisiveTest(cause)
	}
	return cause.Node, cause
}

// decisiveTest returns the last test that the chosen node needed to beat another.
func (k ranking) decisiveTest(choice sched.Cause) model.CauseKind {
	precedence := []model.CauseKind{model.CauseHighestScore, model.CauseMostCapacity, model.CauseFewestResources, model.CausePreferredNode, model.CauseFirstByName}
	last := 0
	for _, rival := range k.scratch {
		if _, test := k.judge(choice.Node, rival); rival != choice.Node {
			last = max(last, slices.Index(precedence, test))
		}
	}
	if last > 0 && choice.Kind != model.NoCause {
		return choice.Kind
	}
	return precedence[last]
}

// checkCapacity bans the nodes that are too full, and returns the node to prefer.
func (a *Allocator) checkCapacity(r *sched.Resource, prefer *sched.Node) *sched.Node {
	a.scratch = a.scratch[:0]
	var candidates sched.NodeSet
	for _, n := range a.w.Nodes {
		if r.Allowed.Usable(n) {
			a.scratch = append(a.scratch, n)
			candidates.Add(n)
		}
	}
	if crowded := a.ledger.BanFull(r, a.scratch, a.w.Colocations); !crowded || prefer != nil || len(a.scratch) == 0 {
		return prefer
	}
	a.scratch = a.scratch[:0]
	for _, n := range a.order.Of(&r.Allowed) {
		if candidates.Has(n) {
			a.scratch = append(a.scratch, n)
		}
	}
	return a.ledger.Roomiest(a.scratch)
}
