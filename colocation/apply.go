package colocation

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Placer is what applying a colocation needs from the placement it is part of.
type Placer interface {
	// BestNode returns the best of the nodes of r's table that pass a test, or nil.
	// Every node passes a nil test.
	BestNode(r *sched.Resource, test func(*sched.Node) bool) *sched.Node
	// AssignNowhere decides for good that r gets no node.
	AssignNowhere(r *sched.Resource, cause sched.Cause)
	// Warn reports a colocation that cannot be applied as written.
	Warn(warning model.Warning)
}

// Apply makes dependent follow the placement of c's primary. While dependent is
// undecided this changes its scores. Once it has a node, it changes the priority
// by which it is ranked for promotion; that change is returned.
func (g *Graph) Apply(dependent *sched.Resource, c *Colocation, placer Placer) model.Score {
	a := application{g, c, placer}
	if dependent.Kind != sched.Group {
		return a.toPrimitive(dependent, c.Primary)
	}
	var change model.Score
	switch {
	case dependent.Is(sched.Colocated):
		change = a.toPrimitive(dependent.Children[0], c.Primary)
	case c.Score >= model.Infinity:
		a.warnUncolocated(dependent)
	default:
		for _, member := range dependent.Children {
			change = change.Add(a.fromPrimitive(member, c.Primary))
		}
	}
	if change != 0 {
		dependent.AddPriority(change, a.cause(c.Primary))
	}
	return change
}

// application is one colocation being applied.
type application struct {
	*Graph
	*Colocation
	placer Placer
}

func (a application) cause(primary *sched.Resource) sched.Cause {
	return sched.Cause{Kind: model.CausePrimary, Name: a.ID, Resource: primary}
}

func (a application) warnUncolocated(group *sched.Resource) {
	a.placer.Warn(model.Warning{
		Kind: model.Ignored, Element: a.ID,
		Message: "a mandatory colocation has no effect on " + group.Name + ", which has collocated=false",
	})
}

func (a application) toPrimitive(dependent, primary *sched.Resource) model.Score {
	switch {
	case !primary.Is(sched.Decided):
		return 0
	case primary.Kind == sched.Clone:
		return a.fromClone(dependent, primary)
	case primary.Kind == sched.Bundle:
		return a.fromBundle(dependent, primary)
	case primary.Kind == sched.Primitive:
		return a.fromPrimitive(dependent, primary)
	}

	members := primary.Children
	switch mandatory := a.Score >= model.Infinity; {
	case primary.Is(sched.Colocated) && mandatory:
		return a.fromPrimitive(dependent, members[len(members)-1])
	case primary.Is(sched.Colocated):
		return a.fromPrimitive(dependent, members[0])
	case mandatory:
		a.warnUncolocated(primary)
		return 0
	}
	return a.fromEach(dependent, members)
}

func (a application) fromEach(dependent *sched.Resource, primaries []*sched.Resource) (change model.Score) {
	for _, primary := range primaries {
		change = change.Add(a.toPrimitive(dependent, primary))
	}
	return change
}

// roleBearer returns the resource whose role counts as r's.
func roleBearer(r *sched.Resource) *sched.Resource {
	if r.Inner != nil {
		return r.Inner
	}
	return r
}

// ranksInstance reports whether the colocation now bears on dependent's
// promotion rather than on its place.
func (c *Colocation) ranksInstance(dependent *sched.Resource) bool {
	d := roleBearer(dependent)
	return c.DependentRole >= sched.Unpromoted && d.Parent != nil && d.Parent.Is(sched.Promotable) && d.Is(sched.Decided)
}

// movesScores reports whether the roles let the colocation affect placement.
func (c *Colocation) movesScores(dependent, primary *sched.Resource) bool {
	return !c.ranksInstance(dependent) &&
		(c.DependentRole == sched.Unknown || c.DependentRole == roleBearer(dependent).NextRole) &&
		(c.PrimaryRole == sched.Unknown || c.PrimaryRole == roleBearer(primary).NextRole)
}

func (a application) fromPrimitive(dependent, primary *sched.Resource) model.Score {
	switch {
	case !primary.Is(sched.Decided):
	case a.ranksInstance(dependent):
		return a.rank(dependent, primary)
	case !dependent.Is(sched.Decided) && a.movesScores(dependent, primary):
		a.score(dependent, primary)
	}
	return 0
}

// score changes dependent's table. An optional colocation is dropped if it
// would leave no node.
func (a application) score(dependent, primary *sched.Resource) {
	if primary.Assigned == nil && a.Score < 0 {
		return
	}
	table, cause := &dependent.Allowed, a.cause(primary)
	var before sched.Table
	if !a.Mandatory() {
		before = table.Share()
	}
	apart := a.apartFrom(primary, dependent)
	if a.Score >= model.Infinity && primary.Assigned != nil {
		table.BanWhere(a.nodes, apart, sched.Grounds{
			Why:   func(*sched.Node) sched.Cause { return cause },
			Alike: func(a, b *sched.Node) bool { return a != cause.Node && b != cause.Node },
		})
		table.NoteCopies(1)
		return
	}
	for _, n := range a.nodes {
		switch {
		case !table.Has(n):
		case primary.Assigned == nil:
			table.Add(n, -a.Score, cause)
		case !apart.Has(n.ID):
			table.Add(n, a.Score, cause)
		}
	}
	if a.Mandatory() || slices.ContainsFunc(a.nodes, table.Usable) {
		table.NoteCopies(1)
	} else {
		*table = before
	}
}

// apartFrom closes the nodes that, as dependent sees them, are not in the place of primary.
// The result is good until the next is made.
func (a application) apartFrom(primary, dependent *sched.Resource) sched.Closure {
	places := a.Colocation.places
	target := places.of(primary.Assigned, primary)
	apart := slices.Grow(a.apart[:0], len(a.nodes))[:len(a.nodes)]
	a.apart = apart
	if mayReadHost(dependent) {
		for _, n := range a.nodes {
			apart.Set(n.ID, places.of(n, dependent) != target)
		}
		return apart
	}
	for id, place := range places.byNode {
		apart.Set(sched.NodeID(id), place != target)
	}
	return apart
}

// rank changes dependent's priority for promotion.
func (a application) rank(dependent, primary *sched.Resource) (change model.Score) {
	places := a.Colocation.places
	switch {
	case dependent.Assigned == nil:
		return 0
	case primary.Assigned != nil && a.PrimaryRole != sched.Unknown && a.PrimaryRole != roleBearer(primary).NextRole:
		return 0
	case places.of(dependent.Assigned, dependent) != places.of(primary.Assigned, primary):
		if a.Score < model.Infinity || a.DependentRole != sched.Promoted {
			return 0
		}
		change = -model.Infinity
	case a.DependentRole == sched.Unpromoted:
		change = -a.Score
	default:
		change = a.Score
	}
	dependent.AddPriority(change, a.cause(primary))
	return change
}
