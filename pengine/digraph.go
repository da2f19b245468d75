package pengine

import (
	"slices"

	"gonum.org/v1/gonum/graph"
)

// digraph is a directed graph over small integers, in the form gonum expects.
type digraph struct {
	vertices []int
	has      []bool
	from, to [][]int // sorted
}

var _ graph.Directed = (*digraph)(nil)

func newDigraph(limit int) *digraph {
	return &digraph{has: make([]bool, limit), from: make([][]int, limit), to: make([][]int, limit)}
}

func (g *digraph) add(v int) { g.vertices, g.has[v] = append(g.vertices, v), true }

func (g *digraph) link(u, v int) { g.from[u], g.to[v] = append(g.from[u], v), append(g.to[v], u) }

func (g *digraph) finish() *digraph {
	for _, lists := range [...][][]int{g.from, g.to} {
		for i := range lists {
			slices.Sort(lists[i])
			lists[i] = slices.Compact(lists[i])
		}
	}
	return g
}

type vertex int64

func (v vertex) ID() int64 { return int64(v) }

type arc struct{ from, to vertex }

func (a arc) From() graph.Node         { return a.from }
func (a arc) To() graph.Node           { return a.to }
func (a arc) ReversedEdge() graph.Edge { return arc{a.to, a.from} }

// vertices iterates over a list. gonum's own iterators would link its maps and
// reflection into every program that uses the engine.
type vertices struct {
	list []int
	seen int
}

func (it *vertices) Len() int { return max(len(it.list)-it.seen, 0) }
func (it *vertices) Reset()   { it.seen = 0 }

func (it *vertices) Next() bool {
	it.seen++
	return it.seen <= len(it.list)
}

func (it *vertices) Node() graph.Node {
	if it.seen < 1 || it.seen > len(it.list) {
		return nil
	}
	return vertex(it.list[it.seen-1])
}

func (g *digraph) Node(id int64) graph.Node {
	if id < 0 || id >= int64(len(g.has)) || !g.has[id] {
		return nil
	}
	return vertex(id)
}

func (g *digraph) neighbours(lists [][]int, id int64) []int {
	if g.Node(id) == nil {
		return nil
	}
	return lists[id]
}

func (g *digraph) Nodes() graph.Nodes        { return &vertices{list: g.vertices} }
func (g *digraph) From(id int64) graph.Nodes { return &vertices{list: g.neighbours(g.from, id)} }
func (g *digraph) To(id int64) graph.Nodes   { return &vertices{list: g.neighbours(g.to, id)} }

func (g *digraph) HasEdgeFromTo(u, v int64) bool {
	_, found := slices.BinarySearch(g.neighbours(g.from, u), int(v))
	return found
}

func (g *digraph) HasEdgeBetween(u, v int64) bool {
	return g.HasEdgeFromTo(u, v) || g.HasEdgeFromTo(v, u)
}

func (g *digraph) Edge(u, v int64) graph.Edge {
	if !g.HasEdgeFromTo(u, v) {
		return nil
	}
	return arc{vertex(u), vertex(v)}
}

// Graph returns the transition for gonum's algorithms. A node's ID is that of an
// action, and an edge leads from each action to those that wait for it.
// Unscheduled actions appear only if something waits for them.
func (t *Transition) Graph() graph.Directed {
	if t == nil {
		return newDigraph(0).finish()
	}
	limit := 0
	for _, a := range t.Actions {
		limit = max(limit, a.ID+1, slices.Max(append([]int{0}, a.After...))+1)
	}
	g := newDigraph(limit)
	for _, a := range t.Actions {
		g.add(a.ID)
	}
	for _, a := range t.Actions {
		for _, first := range a.After {
			if !g.has[first] {
				g.add(first)
			}
			g.link(first, a.ID)
		}
	}
	return g.finish()
}
