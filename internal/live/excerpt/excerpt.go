// Package excerpt cuts a cluster at rest down to what a failure can touch.
//
// Constraints tie resources into parts. A part is a bystander if it is certain to stay as
// it is for as long as its own nodes do, whatever becomes of other nodes and parts. All
// that the rest of the cluster then feels of it is its load, which breaks ties. So an
// excerpt leaves the bystanders out, and has ballast in their place.
package excerpt

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/allocate"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Index says to which part each piece of a cluster belongs. It is safe for concurrent use.
type Index struct {
	cluster *model.Cluster
	parts   []part
	byName  map[string]partID
	// constraints all have IDs, since their positions are going to change.
	constraints []model.Constraint
	// These run parallel to the constraints, and to each node's history.
	ofConstraint []partID
	ofHistory    [][]partID
	// turns has the top-level resources, in the order in which they are placed.
	turns []turn
}

// partID is a position in Index.parts.
type partID int32

// core is the part that every excerpt has: all that is no bystander.
const core partID = 0

type part struct {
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

// NewIndex takes a world that has been scheduled with a trace, calls for no action, and
// passes [Possible]. It asks aloof whether a primitive's agent heeds nothing but its own
// instances.
func NewIndex(w *state.World, aloof func(primitive string) bool) *Index {
	// The configuration may have been prepared with an earlier status.
	cluster := *w.Cluster
	cluster.Status = w.Status
	x := &Index{cluster: &cluster, parts: []part{core: {}}, byName: map[string]partID{}}
	t := tie(w)
	x.divide(w, t, bystanders(w, t, aloof))

	for i, constraint := range w.Cluster.Constraints {
		id := core
		if r := t.anchors[i]; r != nil {
			id = x.byName[r.ConfigName]
		}
		x.constraints, x.ofConstraint = append(x.constraints, named(constraint, w.Cluster.ConstraintName(i))), append(x.ofConstraint, id)
	}
	for _, n := range w.Status.Nodes {
		ids := make([]partID, len(n.History))
		for k := range n.History {
			name := n.History[k].ID
			if base := value.BaseName(name); base != name && w.Cloned(base) != nil {
				name = base
			}
			ids[k] = x.byName[name]
		}
		x.ofHistory = append(x.ofHistory, ids)
	}
	return x
}

// divide makes a part of each set of bystanders that are tied together.
func (x *Index) divide(w *state.World, t *ties, standsBy map[*sched.Resource]bool) {
	ids, loads := map[*sched.Resource]partID{}, map[*sched.Resource][]sched.NodeID{}
	for _, top := range w.Resources {
		root := t.root(top)
		if standsBy[root] && ids[root] == core {
			ids[root], x.parts = partID(len(x.parts)), append(x.parts, part{})
		}
		p := &x.parts[ids[root]]
		for r := range top.Tree() {
			if !r.Is(sched.Removed) {
				x.byName[r.ConfigName] = ids[root]
			}
			if r.Kind != sched.Primitive || r.Assigned == nil {
				continue
			}
			p.size++
			loads[r.Trace.Turn] = append(loads[r.Trace.Turn], r.Assigned.ID)
			if !slices.Contains(p.hosts, r.Assigned.Name) {
				p.hosts = append(p.hosts, r.Assigned.Name)
			}
		}
	}
	for _, top := range w.Resources {
		x.turns = append(x.turns, turn{top.Name, ids[t.root(top)], loads[top]})
	}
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

// Excerpt is a cluster without some bystanders.
type Excerpt struct {
	Cluster *model.Cluster
	Ballast allocate.Ballast
	// Hosts are the nodes of those that are left out. The excerpt stands for the whole only
	// while they stay as they are.
	Hosts map[string]bool
}

// Cut returns the excerpt for the failure of some nodes and resources. It is nil if a
// resource is unknown, or too little would be saved.
func (x *Index) Cut(nodes, resources []string) *Excerpt {
	kept := make([]bool, len(x.parts))
	for _, name := range resources {
		id, known := x.byName[name]
		if !known {
			return nil
		}
		kept[id] = true
	}
	kept[core] = true

	e := &Excerpt{Hosts: map[string]bool{}}
	in, out := 0, 0
	for id, p := range x.parts {
		kept[id] = kept[id] || slices.ContainsFunc(p.hosts, func(host string) bool { return slices.Contains(nodes, host) })
		if kept[id] {
			in += p.size
			continue
		}
		out += p.size
		for _, host := range p.hosts {
			e.Hosts[host] = true
		}
	}
	// An excerpt must be prepared, which costs about half as much as settling it.
	if 2*out <= in {
		return nil
	}
	e.Cluster, e.Ballast = x.clusterOf(kept), x.ballastFor(kept)
	return e
}

func (x *Index) clusterOf(kept []bool) *model.Cluster {
	cluster, status := *x.cluster, *x.cluster.Status
	cluster.Resources = slices.DeleteFunc(slices.Clone(cluster.Resources), func(r model.Resource) bool { return !kept[x.byName[r.ResourceID()]] })
	cluster.Constraints = only(x.constraints, x.ofConstraint, kept)
	status.Nodes = slices.Clone(status.Nodes)
	for i := range status.Nodes {
		status.Nodes[i].History = only(status.Nodes[i].History, x.ofHistory[i], kept)
	}
	cluster.Status = &status
	return &cluster
}

// only returns the items whose parts are kept.
func only[T any](items []T, parts []partID, kept []bool) []T {
	count := 0
	for _, id := range parts {
		if kept[id] {
			count++
		}
	}
	some := slices.Grow([]T(nil), count)
	for i, id := range parts {
		if kept[id] {
			some = append(some, items[i])
		}
	}
	return some
}

func (x *Index) ballastFor(kept []bool) allocate.Ballast {
	ballast := allocate.Ballast{}
	var waiting []sched.NodeID
	for _, t := range x.turns {
		if !kept[t.part] {
			waiting = append(waiting, t.loads...)
		} else if waiting != nil {
			ballast[t.name], waiting = waiting, nil
		}
	}
	return ballast
}
