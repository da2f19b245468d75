package excerpt

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Index says to which part each piece of a cluster belongs. It is safe for concurrent use.
type Index struct {
	// cluster has an ID on every constraint, since their positions are going to change.
	cluster *model.Cluster
	parts   []part
	byName  map[string]partID
	// These run parallel to the constraints, and to each node's history.
	ofConstraint []partID
	ofHistory    [][]partID
	// turns has the top-level resources, in the order in which they are placed.
	turns []turn
}

// partID is a position in Index.parts.
type partID int32

// core is the part of whatever is not configured. It is never a bystander.
const core partID = 0

type part struct {
	standsBy bool
	// size counts its primitives, and hosts are the nodes that they run on.
	size  int
	hosts []string
}

// turn is the placing of one top-level resource, with all that this draws in.
type turn struct {
	name  string
	part  partID
	loads []sched.NodeID
}

// Aloof reports whether a primitive's agent heeds nothing but its own instances.
type Aloof func(primitive string) bool

// NewIndex takes a world that has been scheduled with a trace, calls for no action, and
// passes [Possible].
func NewIndex(w *state.World, aloof Aloof) *Index {
	x := &Index{cluster: clusterIn(w), parts: []part{core: {}}, byName: map[string]partID{}}
	t := tie(w)
	x.divide(w, t)
	x.turns = x.survey(w, t, aloof)

	x.cluster.Constraints = nil
	for i, constraint := range w.Cluster.Constraints {
		id := core
		if r := t.anchors[i]; r != nil {
			id = x.byName[r.ConfigName]
		}
		x.cluster.Constraints = append(x.cluster.Constraints, named(constraint, w.Cluster.ConstraintName(i)))
		x.ofConstraint = append(x.ofConstraint, id)
	}
	for _, n := range w.Status.Nodes {
		x.ofHistory = append(x.ofHistory, x.ownersOf(w, n.History))
	}
	return x
}

// After returns the index of the whole once an excerpt has run on to another such world,
// with the bystanders as they were. It is nil if the excerpt has gained or lost a
// resource, a constraint or a node.
func (x *Index) After(e *Excerpt, w *state.World, aloof Aloof) *Index {
	if !slices.Equal(w.Cluster.Resources, e.Cluster.Resources) || !slices.Equal(w.Cluster.Constraints, e.Cluster.Constraints) ||
		!slices.EqualFunc(w.Status.Nodes, e.Cluster.Status.Nodes, func(a, b model.NodeState) bool { return a.ID == b.ID }) {
		return nil
	}
	next := &Index{cluster: clusterIn(w), parts: slices.Clone(x.parts), byName: x.byName, ofConstraint: x.ofConstraint}
	next.cluster.Resources, next.cluster.Constraints = x.cluster.Resources, x.cluster.Constraints

	// The excerpt's new turns take the places of its old ones.
	turns := next.survey(w, tie(w), aloof)
	next.turns = slices.Clone(x.turns)
	for i, old := range x.turns {
		if !e.kept[old.part] {
			continue
		}
		if len(turns) == 0 || turns[0].name != old.name {
			return nil
		}
		next.turns[i], turns = turns[0], turns[1:]
	}
	if len(turns) > 0 {
		return nil
	}

	left := make([]bool, len(e.kept))
	for id, kept := range e.kept {
		left[id] = !kept
	}
	for i, old := range x.cluster.Status.Nodes {
		n, owners := &next.cluster.Status.Nodes[i], x.ofHistory[i]
		next.ofHistory = append(next.ofHistory, appendOnly(x.ownersOf(w, n.History), owners, owners, left))
		n.History = appendOnly(slices.Clip(n.History), old.History, owners, left)
	}
	return next
}

// Cluster returns the whole.
func (x *Index) Cluster() *model.Cluster { return x.cluster }

// clusterIn returns a world's cluster, with a list of node states of its own. The
// configuration may have been prepared with an earlier status.
func clusterIn(w *state.World) *model.Cluster {
	cluster, status := *w.Cluster, *w.Status
	status.Nodes = slices.Clone(status.Nodes)
	cluster.Status = &status
	return &cluster
}

// divide makes a part of each set of configured resources that are tied together.
func (x *Index) divide(w *state.World, t *ties) {
	ids := map[*sched.Resource]partID{}
	for _, r := range w.All {
		if r.Is(sched.Removed) {
			continue
		}
		root := t.root(r)
		if ids[root] == core {
			ids[root], x.parts = partID(len(x.parts)), append(x.parts, part{})
		}
		x.byName[r.ConfigName] = ids[root]
	}
}

// survey notes how the parts that are in a world stand, and returns their turns.
func (x *Index) survey(w *state.World, t *ties, aloof Aloof) (turns []turn) {
	standsBy := bystanders(w, t, aloof)
	for _, top := range w.Resources {
		id := x.byName[top.ConfigName]
		x.parts[id] = part{standsBy: id != core && standsBy[t.root(top)]}
	}
	loads := map[*sched.Resource][]sched.NodeID{}
	for _, r := range w.All {
		if r.Kind != sched.Primitive || r.Assigned == nil {
			continue
		}
		p := &x.parts[x.byName[r.Top().ConfigName]]
		p.size++
		if !slices.Contains(p.hosts, r.Assigned.Name) {
			p.hosts = append(p.hosts, r.Assigned.Name)
		}
		loads[r.Trace.Turn] = append(loads[r.Trace.Turn], r.Assigned.ID)
	}
	for _, top := range w.Resources {
		turns = append(turns, turn{top.Name, x.byName[top.ConfigName], loads[top]})
	}
	return turns
}

// ownersOf returns the part of each of a node's histories.
func (x *Index) ownersOf(w *state.World, histories []model.ResourceHistory) []partID {
	ids := make([]partID, len(histories))
	for i := range histories {
		name := histories[i].ID
		if base := value.BaseName(name); base != name && w.Cloned(base) != nil {
			name = base
		}
		ids[i] = x.byName[name]
	}
	return ids
}

// named returns a constraint that has a name as its ID.
func named(constraint model.Constraint, name string) model.Constraint {
	switch c := constraint.(type) {
	case *model.Location:
		c = new(*c)
		c.ID = name
		return c
	case *model.Colocation:
		c = new(*c)
		c.ID = name
		return c
	case *model.Order:
		c = new(*c)
		c.ID = name
		return c
	case *model.TicketDependency:
		c = new(*c)
		c.ID = name
		return c
	}
	return constraint
}
