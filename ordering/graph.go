// Package ordering holds the actions of a simulation and the orderings between
// them, and works out which actions must run and which cannot.
//
// A [Graph] is filled with actions and orderings. [Graph.Settle] then turns the
// orderings into edges and spreads their effects, and [Graph.Offer] picks the
// actions that make up the transition. The order in which actions and edges
// are made shows in the result, because Pacemaker's propagation is depth first
// and does not run to a fixed point.
package ordering

import (
	"iter"
	"slices"

	"github.com/pacesim/pacesim/internal/base/slab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Graph is the actions of one simulation. The zero value is not usable.
type Graph struct {
	// Naive takes every view and evaluates every edge anew, so that tests can hold the
	// shortcuts against it.
	Naive bool

	actions     []*Action
	lists       []actionList // by ResourceID
	labelled    map[string]*Action
	customTasks []model.Action
	orderings   slab.List[ordering]
	synapses    []Synapse
	warnings    []model.Warning
	tracing     bool

	// clock orders changes and evaluations, so that an edge whose two ends have
	// not changed since it was last evaluated can be skipped. upheaval is the
	// last time at which something changed that any edge might read.
	clock, upheaval uint64
	walks           uint32
	// rosters are by collective, and good until an action is made or put on a node.
	rosters map[*sched.Resource][][]*sched.Resource

	actionSlab slab.Of[Action]
	edgeSlab   slab.Of[Edge]
	listSlab   slab.Of[*Action]
	inputSlab  slab.Of[Input]
	clockSlab  slab.Of[uint64]
	traceSlab  slab.Of[Trace]
}

// actionList is the actions of one resource, oldest first. Probes are kept
// apart because there is one for each node, and few lookups want them.
type actionList struct {
	actions, probes []*Action
	// changedAt is used only for a top-level resource, and serves all within it.
	changedAt *uint64
}

// NewGraph returns an empty graph with room for a number of resources. With
// tracing, it records causes.
func NewGraph(resources int, tracing bool) *Graph {
	return &Graph{lists: make([]actionList, resources), tracing: tracing}
}

// Reserve makes room for about that many more actions.
func (g *Graph) Reserve(actions int) {
	g.actions = slices.Grow(g.actions, actions)
	g.actionSlab.Reserve(actions)
}

// Actions returns every action, oldest first. Its index is its ID.
func (g *Graph) Actions() []*Action { return g.actions }

// Warnings returns the problems found with the orderings.
func (g *Graph) Warnings() []model.Warning { return g.warnings }

func (g *Graph) list(r *sched.Resource) *actionList {
	for int(r.ID) >= len(g.lists) {
		g.lists = append(g.lists, actionList{})
	}
	return &g.lists[r.ID]
}

func (g *Graph) touch(a *Action) { *a.changedAt = g.clock }

func (g *Graph) newAction(key Key, task Task, n *sched.Node) *Action {
	a := g.actionSlab.New()
	a.ID, a.Key, a.Task, a.Node, a.Flags = int32(len(g.actions)), key, task, n, Optional|Runnable
	g.actions, g.rosters = append(g.actions, a), nil
	return a
}

// Add makes a new action of a resource, optional and runnable. The node may be nil.
func (g *Graph) Add(r *sched.Resource, key Key, n *sched.Node) *Action {
	task := key.Task
	switch key.Notice {
	case Pre, Post:
		task = Notify
	case PreConfirmed, PostConfirmed:
		task = Notified
	}
	a := g.newAction(key, task, n)
	family := g.list(r.Top())
	if family.changedAt == nil {
		family.changedAt = g.clockSlab.New()
	}
	a.Resource, a.changedAt = r, family.changedAt
	if list := g.list(r); key.isProbe() {
		list.probes = g.listSlab.Append(list.probes, a, 4)
	} else {
		list.actions = g.listSlab.Append(list.actions, a, 4)
	}
	return a
}

// Labelled returns the action without a resource that has the given key. If
// there is none, it makes one, optional and runnable, and says so.
func (g *Graph) Labelled(label string, task Task, n *sched.Node) (a *Action, made bool) {
	if known := g.labelled[label]; known != nil {
		return known, false
	}
	a = g.newAction(task.Key(), task, n)
	a.Label, a.changedAt = label, g.clockSlab.New()
	if task == Marker {
		a.Flags |= Pseudo
	}
	if g.labelled == nil {
		g.labelled = map[string]*Action{}
	}
	g.labelled[label] = a
	return a, true
}

func (g *Graph) candidates(r *sched.Resource, key Key) []*Action {
	if key.isProbe() {
		return g.list(r).probes
	}
	return g.list(r).actions
}

// Matching yields a resource's actions that have a key, oldest first. Given a
// node, it yields those on that node, and first puts on it those that have none.
func (g *Graph) Matching(r *sched.Resource, key Key, n *sched.Node) iter.Seq[*Action] {
	return func(yield func(*Action) bool) {
		for _, a := range g.candidates(r, key) {
			if matches := g.claim(a, key, n); matches && !yield(a) {
				return
			}
		}
	}
}

// claim puts an action with the key on a node, if it has none, and reports whether
// it matches both.
func (g *Graph) claim(a *Action, key Key, n *sched.Node) bool {
	if a.Key != key {
		return false
	}
	if a.Node == nil && n != nil {
		a.Node, g.rosters = n, nil
	}
	return n == nil || a.Node == n
}

// Find returns the oldest action that [Graph.Matching] would yield, or nil, with
// the same effect on all of them.
func (g *Graph) Find(r *sched.Resource, key Key, n *sched.Node) (oldest *Action) {
	for _, a := range g.candidates(r, key) {
		if matches := g.claim(a, key, n); matches && oldest == nil {
			oldest = a
		}
	}
	return oldest
}

// On returns a resource's oldest action with a key that is already on a node,
// or nil.
func (g *Graph) On(r *sched.Resource, key Key, n *sched.Node) *Action {
	for _, a := range g.candidates(r, key) {
		if a.Key == key && a.Node == n && n != nil {
			return a
		}
	}
	return nil
}

// Newest returns a resource's newest action with a task, or nil. Given a node,
// it considers only those on that node. It does not see probes.
func (g *Graph) Newest(r *sched.Resource, task Task, n *sched.Node) *Action {
	actions := g.list(r).actions
	for i := len(actions) - 1; i >= 0; i-- {
		if a := actions[i]; a.Task == task && (n == nil || a.Node == n) {
			return a
		}
	}
	return nil
}

// Of yields a resource's own actions, newest first.
func (g *Graph) Of(r *sched.Resource) iter.Seq[*Action] {
	return func(yield func(*Action) bool) {
		list := g.list(r)
		for actions, probes := list.actions, list.probes; len(actions)+len(probes) > 0; {
			newer := &actions
			if len(actions) == 0 || len(probes) > 0 && probes[len(probes)-1].ID > actions[len(actions)-1].ID {
				newer = &probes
			}
			last := len(*newer) - 1
			a := (*newer)[last]
			*newer = (*newer)[:last]
			if !yield(a) {
				return
			}
		}
	}
}
