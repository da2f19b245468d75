package ordering

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// A view is the flags that an action shows to an ordering. A collective's action
// shows those of its children, and taking the view makes its own flags follow,
// so the moments at which views are taken are part of the result.

// cachedView is a view that holds until anything in its resource changes. Its
// side effects need no repeating, as nothing sets a collective's flags again.
type cachedView struct {
	flags   Flags
	takenAt uint64
}

// busy is the number of edges above which an action's views are kept by node, and the
// number of instances above which a clone's are.
const busy = 16

// Refresh makes the flags of a collective's actions follow those of its children.
func (g *Graph) Refresh(collective *sched.Resource) {
	g.upheaval = g.clock // callers outside propagation change flags unseen
	for a := range g.Of(collective) {
		g.viewOn(a, nil)
	}
}

// viewAgainst returns the view of an action that the other end of an edge has.
func (g *Graph) viewAgainst(a, other *Action) Flags {
	view := g.viewOn(a, nil)
	if a.Resource != nil && a.Resource.Kind == sched.Clone {
		if n := effectiveNode(other); n != nil {
			// An instance anywhere satisfies an ordering.
			return g.viewOn(a, n) | view&Runnable
		}
	}
	return view
}

// viewOn returns an action's view for a node, or for all if n is nil.
func (g *Graph) viewOn(a *Action, n *sched.Node) Flags {
	if a.Resource == nil || a.Resource.Kind == sched.Primitive {
		return a.Flags
	}
	cache := &a.view
	if n != nil {
		if a.inCount+a.outCount < busy {
			return g.takeView(a, n)
		}
		if a.viewsByNode == nil {
			a.viewsByNode = new([]cachedView)
		}
		for int(n.ID) >= len(*a.viewsByNode) {
			*a.viewsByNode = append(*a.viewsByNode, cachedView{})
		}
		cache = &(*a.viewsByNode)[n.ID]
	}
	if !g.unchangedSince(a, cache.takenAt) {
		cache.flags = g.takeView(a, n)
		cache.takenAt = g.tick()
	}
	return cache.flags
}

func (g *Graph) takeView(a *Action, n *sched.Node) Flags {
	r := a.Resource
	if r.Kind == sched.Group {
		return g.groupView(a, n)
	}
	if inner := r.InnerClone(); inner != nil {
		if base := a.Task.Base(); base != Start && base != Stop && base != Monitor {
			return g.instancesView(a, inner.Children, n)
		}
	}
	if n != nil && r.Kind == sched.Clone && len(r.Children) > busy && r.Children[0].Kind == sched.Primitive && !g.Naive {
		return g.instancesView(a, g.actingOn(r, n), n)
	}
	return g.instancesView(a, r.Instances(), n)
}

// actingOn returns those instances of a cloned primitive that have an action on a node.
func (g *Graph) actingOn(clone *sched.Resource, n *sched.Node) []*sched.Resource {
	roster, known := g.rosters[clone]
	if !known {
		roster = g.rosterOf(clone)
		if g.rosters == nil {
			g.rosters = map[*sched.Resource][][]*sched.Resource{}
		}
		g.rosters[clone] = roster
	}
	if int(n.ID) >= len(roster) {
		return nil
	}
	return roster[n.ID]
}

// rosterOf works that out for all nodes, by their IDs.
func (g *Graph) rosterOf(clone *sched.Resource) (roster [][]*sched.Resource) {
	for _, instance := range clone.Children {
		for _, a := range g.list(instance).actions {
			if a.Node == nil {
				continue
			}
			for int(a.Node.ID) >= len(roster) {
				roster = append(roster, nil)
			}
			if !slices.Contains(roster[a.Node.ID], instance) {
				roster[a.Node.ID] = append(roster[a.Node.ID], instance)
			}
		}
	}
	return roster
}

func member(a *Action) Why { return Why{sched.Cause{Kind: model.CauseMember, Resource: a.Resource}, a} }

// childTask returns what a collective's task is called among primitives. Those
// that do not describe a role match nothing.
func childTask(task Task) Task {
	if task > Notified {
		return NoTask
	}
	return task.Base()
}

func (g *Graph) groupView(a *Action, n *sched.Node) Flags {
	view, task := Optional|Runnable|Pseudo, childTask(a.Task)
	for _, child := range a.Resource.Children {
		own := g.Newest(child, task, n)
		if own == nil {
			if task != Stop && task != Demote {
				view &^= Runnable
			}
			continue
		}
		if own.Required() && view&Optional != 0 {
			view &^= Optional
			g.clear(a, Optional, member(own))
		}
		if !own.Is(Runnable) && a.Task.isCompletion() && view&Runnable != 0 {
			view &^= Runnable
			g.clear(a, Runnable, member(own))
		}
	}
	return view
}

// instanceTask returns what an action of a clone or bundle is called among its
// instances. A notification goes by what it announces.
func instanceTask(a *Action, instances []*sched.Resource) Task {
	if len(instances) == 0 || instances[0].Kind == sched.Primitive {
		return childTask(a.Key.Task)
	}
	return a.Key.Task
}

func (g *Graph) instancesView(a *Action, instances []*sched.Resource, n *sched.Node) Flags {
	view, task := Optional|Pseudo, instanceTask(a, instances)
	why := Why{Cause: sched.Cause{Kind: model.CauseNotScheduled, Resource: a.Resource}}
	for _, instance := range instances {
		on := n
		if instance.Kind != sched.Primitive {
			on = nil
		}
		own := g.Newest(instance, task, on)
		if own == nil {
			continue
		}
		flags := g.viewOn(own, n)
		if flags&Optional == 0 && view&Optional != 0 {
			view &^= Optional
			g.clear(a, Optional, member(own))
		}
		view |= flags & Runnable
		if why.By == nil && view&Runnable == 0 {
			why = member(own)
		}
	}
	if view&Runnable == 0 && n == nil {
		g.clear(a, Runnable, why)
	}
	return view
}
