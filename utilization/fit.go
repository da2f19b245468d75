package utilization

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Colocations tells which resources must share a node.
type Colocations interface {
	// AppendCompanions appends the resources that r is directly tied to.
	AppendCompanions(list []*sched.Resource, r *sched.Resource) []*sched.Resource
}

// BanFull bans a primitive from those of the candidates that have no room for
// it and for all that must run beside it. If none has that much, it bans only
// those without room for the primitive itself, and returns crowded.
func (l *Ledger) BanFull(r *sched.Resource, candidates []*sched.Node, colocations Colocations) (crowded bool) {
	if l.demands == nil {
		return false
	}
	demand := l.sharedDemand(r, colocations)
	cause := sched.Cause{Kind: model.CauseSharedCapacity, Resource: r}
	crowded = !slices.ContainsFunc(candidates, func(n *sched.Node) bool { return l.fits(n, demand) })
	if crowded || slices.Equal(demand, l.demand(r)) {
		demand, cause.Kind = l.demand(r), model.CauseCapacity
	}
	for _, n := range candidates {
		for _, a := range demand {
			if free := l.accounts[n.ID].left(a.dimension); a.value > free {
				if r.Allowed.Traced() {
					cause.Name, cause.Value = l.names[a.dimension], strconv.Itoa(int(free))
				}
				r.Allowed.Ban(n, cause)
			}
		}
	}
	return crowded
}

// Roomiest returns the node with the most free capacity. Among equals, and
// where the comparison goes round in a circle, the order of nodes decides.
func (l *Ledger) Roomiest(nodes []*sched.Node) *sched.Node {
	var roomiest *sched.Node
	for _, n := range nodes {
		if roomiest == nil || l.Compare(n, roomiest) < 0 {
			roomiest = n
		}
	}
	return roomiest
}

func (l *Ledger) fits(n *sched.Node, demand []amount) bool {
	return !slices.ContainsFunc(demand, func(a amount) bool { return a.value > l.accounts[n.ID].left(a.dimension) })
}

// companions is the set of resources that must share a node with one of them.
type companions struct {
	list  []*sched.Resource
	has   []bool // by ResourceID
	total []amount
	found []*sched.Resource // a buffer
}

func (c *companions) add(r *sched.Resource) {
	if !c.has[r.ID] {
		c.has[r.ID], c.list = true, append(c.list, r)
	}
}

// cohesive reports whether a group's members count as one.
func cohesive(r *sched.Resource) bool {
	return r.Kind == sched.Group && (r.Is(sched.Colocated) || r.Parent != nil)
}

// sharedDemand sums the demands of r's companions that are not yet assigned.
func (l *Ledger) sharedDemand(r *sched.Resource, colocations Colocations) []amount {
	c := &l.companions
	if c.has == nil {
		c.has = make([]bool, len(l.demands))
	}
	for _, old := range c.list {
		c.has[old.ID] = false
	}
	c.list, c.total = c.list[:0], c.total[:0]

	// The list grows as it is read, until it holds all that r is tied to.
	c.add(r)
	for i := 0; i < len(c.list); i++ {
		if next := c.list[i]; cohesive(next) {
			c.found = append(c.found[:0], next.Children...)
		} else {
			c.found = colocations.AppendCompanions(c.found[:0], next)
		}
		for _, companion := range c.found {
			c.add(companion)
		}
	}
	for _, companion := range c.list {
		l.addDemand(companion)
	}
	return c.total
}

// addDemand adds what r needs, apart from what is a companion in its own right.
func (l *Ledger) addDemand(r *sched.Resource) {
	if r.Is(sched.Decided) {
		return
	}
	c := &l.companions
	isCompanion := func(r *sched.Resource) bool { return c.has[r.ID] }
	switch r.Kind {
	case sched.Primitive:
		for _, a := range l.demand(r) {
			if i := slices.IndexFunc(c.total, func(t amount) bool { return t.dimension == a.dimension }); i >= 0 {
				c.total[i].value = clamp(int64(c.total[i].value) + int64(a.value))
			} else {
				c.total = append(c.total, a)
			}
		}
	case sched.Group:
		members := r.Children
		if !cohesive(r) {
			members = members[:1]
		}
		for _, member := range members {
			if !isCompanion(member) {
				l.addDemand(member)
			}
		}
	case sched.Clone:
		// A clone counts as one instance, unless a particular one is a companion.
		counted := false
		for _, instance := range r.Children {
			if isCompanion(instance) {
				counted = true
			} else if slices.ContainsFunc(instance.Children, isCompanion) {
				counted = true
				l.addDemand(instance)
			}
		}
		if !counted {
			l.addDemand(r.Children[0])
		}
	case sched.Bundle:
		l.addDemand(r.Replicas[0].Container)
	}
}
