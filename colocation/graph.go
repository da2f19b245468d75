// Package colocation holds the colocations between resources, and moves scores
// along them: from a placed primary to its dependents ([Graph.Apply]), and from
// dependents back to a primary that is yet to be placed ([Graph.MergeDependent]).
package colocation

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Colocation makes the place of Dependent depend on that of Primary.
type Colocation struct {
	ID                 string
	Dependent, Primary *sched.Resource
	// Attribute is the node attribute whose value makes two nodes one place. It
	// defaults to the node's name.
	Attribute string
	Score     model.Score
	// A role, unless Unknown, limits the colocation to that role of its side.
	DependentRole, PrimaryRole sched.Role
	// Influence lets the dependent's preferences move an active primary.
	Influence bool
	// Explicit is set for a configured colocation, and clear for an implied one.
	Explicit bool

	places *places
}

// Mandatory reports whether the score is infinite, either way.
func (c *Colocation) Mandatory() bool { return c.Score >= model.Infinity || c.Score <= -model.Infinity }

// Influences reports whether the dependent's preferences count in placing the
// primary, or an instance of it.
func (c *Colocation) Influences(primary *sched.Resource) bool {
	// A bundle's connection may run anywhere, so it is no reason to move a
	// healthy container.
	const bundleConnection = sched.Bundled | sched.Connection
	if c.Dependent.Flags&bundleConnection == bundleConnection && !primary.Is(sched.Failed) && len(primary.Active) == 1 {
		return false
	}
	return c.Influence || len(primary.Active) == 0
}

// side selects the colocations of a resource by who is at their other end.
type side uint8

const (
	primaries side = iota
	dependents
)

func (c *Colocation) end(s side) *sched.Resource {
	if s == primaries {
		return c.Primary
	}
	return c.Dependent
}

// lists is what a graph stores for one resource.
type lists struct {
	stored          [2][]*Colocation // by side
	cloneDependents bool
	onPath          bool // of the merge in progress
}

// Graph is the colocations of one simulation.
type Graph struct {
	nodes  []*sched.Node
	lists  []lists // by ResourceID
	all    []*Colocation
	places map[string]*places
	sealed bool
	merge  merge
	// apart is scratch space.
	apart sched.Closure
}

// NewGraph returns a graph without colocations, for nodes indexed by ID and for
// resources with IDs below a count. Node attributes must not change after this.
// Merges give up when ctx is done.
func NewGraph(ctx context.Context, nodes []*sched.Node, resources int) *Graph {
	g := &Graph{nodes: nodes, lists: make([]lists, resources)}
	g.merge = merge{Graph: g, ctx: ctx}
	return g
}

// All returns every colocation, oldest first.
func (g *Graph) All() []*Colocation { return g.all }

// Add adds a colocation, unless its score is zero.
func (g *Graph) Add(colocation Colocation) {
	if colocation.Score == 0 {
		return
	}
	c := &colocation
	c.places = g.placesBy(cmp.Or(c.Attribute, "#uname"))
	g.all = append(g.all, c)
	for s, owner := range [...]*sched.Resource{primaries: c.Dependent, dependents: c.Primary} {
		list := &g.lists[owner.ID].stored[s]
		if g.sealed {
			*list = insert(*list, c, side(s))
		} else {
			*list = append(*list, c)
		}
	}
	if c.Dependent.Kind == sched.Clone {
		g.lists[c.Primary.ID].cloneDependents = true
	}
}

// Seal ranks the colocations added so far; call it before reading any list.
// Priorities change only later, so one sort equals inserting them one by one.
func (g *Graph) Seal() {
	g.sealed = true
	for i := range g.lists {
		for s, list := range g.lists[i].stored {
			if len(list) > 1 {
				slices.Reverse(list)
				slices.SortStableFunc(list, func(a, b *Colocation) int { return rank(a.end(side(s)), b.end(side(s))) })
			}
		}
	}
}

// rank orders colocations by the resources at their other ends.
func rank(a, b *sched.Resource) int {
	if c := cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(b.Kind, a.Kind)); c != 0 {
		return c
	}
	if a.Kind == sched.Clone {
		if c := cmp.Compare(b.Flags&sched.Promotable, a.Flags&sched.Promotable); c != 0 {
			return c
		}
	}
	return strings.Compare(a.Name, b.Name)
}

// insert returns a new list with c before the first that does not outrank it.
func insert(list []*Colocation, c *Colocation, s side) []*Colocation {
	at := 0
	for at < len(list) && rank(list[at].end(s), c.end(s)) < 0 {
		at++
	}
	return slices.Insert(slices.Clip(list), at, c)
}

// take adds a stored list to one that is being built. Pacemaker means to insert
// each colocation, but inserts the first one again and again.
func take(list, stored []*Colocation, s side) []*Colocation {
	if len(list) == 0 {
		return stored
	}
	for range stored {
		list = insert(list, stored[0], s)
	}
	return list
}

// Primaries returns the colocations in which r is the dependent, with those it
// inherits. The caller must not change the slice.
func (g *Graph) Primaries(r *sched.Resource) []*Colocation { return g.effective(nil, r, r, primaries) }

// Dependents is like Primaries, for those in which r is the primary.
func (g *Graph) Dependents(r *sched.Resource) []*Colocation {
	return g.effective(nil, r, r, dependents)
}

// effective adds to list what heir has from r and from r's ancestors.
func (g *Graph) effective(list []*Colocation, r, heir *sched.Resource, s side) []*Colocation {
	if r == nil {
		return list
	}
	stored := g.lists[r.ID].stored[s]
	switch r.Kind {
	case sched.Group:
		return g.fromGroup(list, r, heir, s)
	case sched.Bundle:
		if len(stored) == 0 || !inheritsFromBundle(heir, r) {
			return list
		}
	}
	return g.effective(take(list, stored, s), r.Parent, heir, s)
}

// fromGroup gives a group's colocations to the member that acts for it: the
// first follows the primaries, and the last carries the dependents.
func (g *Graph) fromGroup(list []*Colocation, group, heir *sched.Resource, s side) []*Colocation {
	stored := g.lists[group.ID].stored[s]
	end := group.Children[0]
	if s == dependents {
		end = group.Children[len(group.Children)-1]
	}
	if heir != group && heir != end {
		if s == primaries && len(stored) > 0 && followsUnmanaged(heir) {
			for _, c := range stored {
				if c.Score >= model.Infinity {
					list = insert(list, c, s)
				}
			}
		}
		return list
	}

	list = g.effective(take(list, stored, s), group.Parent, heir, s)

	// Since the members stay together, each one's own colocations bind the group.
	if !group.Is(sched.Colocated) {
		return list
	}
	for _, member := range group.Children {
		for _, c := range g.lists[member.ID].stored[s] {
			if c.Explicit && member != heir {
				list = insert(list, c, s)
			}
		}
	}
	return list
}

// followsUnmanaged reports whether a group member comes after an unmanaged one,
// which cannot pass the group's constraints on.
func followsUnmanaged(member *sched.Resource) bool {
	siblings := member.Parent.Children
	earlier := siblings[:slices.Index(siblings, member)]
	return slices.ContainsFunc(earlier, func(r *sched.Resource) bool { return !r.Is(sched.Managed) })
}

// inheritsFromBundle reports whether heir acts for its bundle: containers do in
// placement, and promotable instances do in promotion.
func inheritsFromBundle(heir, bundle *sched.Resource) bool {
	inner := bundle.InnerClone()
	switch {
	case heir == bundle:
		return true
	case heir.Outermost() != inner:
		return bundle.Replicas[heir.Number].Container == heir
	case heir == inner:
		return inner.Is(sched.Ranked)
	}
	return inner.Is(sched.Promotable) && heir.Is(sched.Decided)
}

// AppendCompanions appends the resources that a mandatory colocation keeps on the
// same node as r. Of a clone's dependents it appends only clones.
func (g *Graph) AppendCompanions(list []*sched.Resource, r *sched.Resource) []*sched.Resource {
	for _, c := range g.Primaries(r) {
		if c.Score >= model.Infinity && c.movesScores(r, c.Primary) {
			list = append(list, c.Primary)
		}
	}
	onlyClones := r.Kind == sched.Clone
	if onlyClones && r.Parent == nil && !g.lists[r.ID].cloneDependents {
		return list // saves a scan of thousands of dependents for each of them
	}
	for _, c := range g.Dependents(r) {
		if (!onlyClones || c.Dependent.Kind == sched.Clone) && c.Score >= model.Infinity && c.movesScores(c.Dependent, r) {
			list = append(list, c.Dependent)
		}
	}
	return list
}
