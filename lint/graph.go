package lint

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/topo"
)

// network is a directed graph whose arcs remember what made them.
type network[V comparable, L any] struct {
	index    map[V]vertex
	vertices []V
	arcs     [][]arc[L] // by the vertex they leave
}

type vertex int64

// ID implements graph.Node.
func (v vertex) ID() int64 { return int64(v) }

type arc[L any] struct {
	from, to vertex
	label    L
}

func (n *network[V, L]) vertex(v V) vertex {
	id, ok := n.index[v]
	if !ok {
		if n.index == nil {
			n.index = map[V]vertex{}
		}
		id = vertex(len(n.vertices))
		n.index[v] = id
		n.vertices = append(n.vertices, v)
		n.arcs = append(n.arcs, nil)
	}
	return id
}

func (n *network[V, L]) link(from, to V, label L) {
	a := arc[L]{n.vertex(from), n.vertex(to), label}
	n.arcs[a.from] = append(n.arcs[a.from], a)
}

// path returns the labels along a shortest way of at least one arc, or nil.
func (n *network[V, L]) path(from, to V) []L {
	start, end := n.vertex(from), n.vertex(to)
	reachedBy := map[vertex]arc[L]{}
	for queue := []vertex{start}; len(queue) > 0; queue = queue[1:] {
		for _, a := range n.arcs[queue[0]] {
			if _, seen := reachedBy[a.to]; seen {
				continue
			}
			reachedBy[a.to] = a
			queue = append(queue, a.to)
			if a.to != end {
				continue
			}
			labels := []L{a.label}
			for a.from != start {
				a = reachedBy[a.from]
				labels = append(labels, a.label)
			}
			slices.Reverse(labels)
			return labels
		}
	}
	return nil
}

// loops returns the labels along one loop of each tangle. The number of all
// loops can be exponential, and the next shows once this one is mended.
func (n *network[V, L]) loops() (loops [][]L) {
	var starts []vertex
	for _, component := range topo.TarjanSCC(successors[L]{arcs: n.arcs}) {
		first := component[0].(vertex)
		for _, v := range component {
			first = min(first, v.(vertex))
		}
		if len(component) > 1 || slices.ContainsFunc(n.arcs[first], func(a arc[L]) bool { return a.to == first }) {
			starts = append(starts, first)
		}
	}
	slices.Sort(starts)
	for _, start := range starts {
		loops = append(loops, n.path(n.vertices[start], n.vertices[start]))
	}
	return loops
}

// successors is as much of a gonum graph as the search for components calls on.
type successors[L any] struct {
	graph.Directed
	arcs [][]arc[L]
}

func (s successors[L]) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, len(s.arcs), func(id int) graph.Node { return vertex(id) })
}

func (s successors[L]) From(id int64) graph.Nodes {
	arcs := s.arcs[id]
	return iterator.NewImplicitNodes(0, len(arcs), func(i int) graph.Node { return arcs[i].to })
}
