package allocate

import (
	"cmp"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// precedence decides which of a collective's instances are placed first.
type precedence struct {
	*Allocator
	collective *sched.Resource
	// pulls remembers the costly last test, which is rarely reached.
	pulls map[*sched.Resource]model.Score
}

// PlacementOrder implements [promote.Constraints]. The comparison is not
// transitive, and holds only while no score changes.
func (a *Allocator) PlacementOrder(collective *sched.Resource) func(x, y *sched.Resource) int {
	return (&precedence{Allocator: a, collective: collective}).compare
}

// trueFirst orders two booleans.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// home returns the node where an instance runs, unless it may not stay there.
func home(instance *sched.Resource) (n *sched.Node, displaced bool) {
	n = instance.CurrentNode()
	if n != nil && instance.Allowed.Score(n) < 0 {
		return nil, true
	}
	return n, false
}

func (p *precedence) compare(a, b *sched.Resource) int {
	// One that runs on fewer nodes goes first.
	if len(a.Active) > 0 && len(b.Active) > 0 && len(a.Active) != len(b.Active) {
		return cmp.Compare(len(a.Active), len(b.Active))
	}

	// Then one that may stay where it is, one with more priority, and one that runs.
	nodeA, displacedA := home(a)
	nodeB, displacedB := home(b)
	c := cmp.Or(trueFirst(!displacedA, !displacedB), cmp.Compare(b.Priority, a.Priority), trueFirst(nodeA != nil, nodeB != nil))
	if c != 0 || nodeA == nil {
		return c
	}

	// Both run. The one on the better node goes first.
	allowed := &p.collective.Allowed
	c = cmp.Or(trueFirst(nodeA.Available(), nodeB.Available()), trueFirst(allowed.Has(nodeA), allowed.Has(nodeB)))
	if c != 0 || !allowed.Has(nodeA) {
		return c
	}

	// Then the one on the emptier node, the healthy one, and the one that is needed
	// there.
	if counts := p.bundleCounts[p.collective]; counts != nil {
		c = cmp.Compare(counts[nodeA.ID], counts[nodeB.ID])
	}
	c = cmp.Or(c, trueFirst(!a.Any(sched.Failed), !b.Any(sched.Failed)))
	if c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(p.pull(b, nodeB), p.pull(a, nodeA)), cmp.Compare(a.Number, b.Number))
}

// pull returns how strongly colocations tie an instance to its node.
func (p *precedence) pull(instance *sched.Resource, n *sched.Node) model.Score {
	g := p.w.Colocations
	primaries, dependents := g.Primaries(instance), g.Dependents(instance)
	if len(primaries)+len(dependents) == 0 {
		return n.Score
	}
	if score, ok := p.pulls[instance]; ok {
		return score
	}

	// Merge all that bears on the instance into a table of its node alone.
	var table sched.Table
	table.Set(n, n.Score, sched.Cause{})
	for _, c := range primaries {
		g.MergePrimary(&table, instance, c, colocation.Binding)
	}
	for _, c := range dependents {
		if c.Influences(instance) {
			g.MergeDependent(&table, instance, c, colocation.Binding|colocation.NonNegative)
		}
	}
	if p.pulls == nil {
		p.pulls = map[*sched.Resource]model.Score{}
	}
	p.pulls[instance] = table.Score(n)
	return table.Score(n)
}
