package constrain

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Short names for the relations between a collective and its children.
const (
	ordered   = ordering.Ordered
	blocks    = ordering.UnrunnableFirstBlocks
	implies   = ordering.FirstImpliesThen
	showsThen = ordering.FirstImpliesThenGraphed
	showFirst = ordering.ThenImpliesFirstGraphed
)

func (w implicit) group(g *sched.Resource) {
	w.Order(g, ordering.Stop, g, ordering.Stopped, blocks)
	w.Order(g, ordering.Stopped, g, ordering.Start, ordered)
	w.Order(g, ordering.Start, g, ordering.Running, blocks)

	promotable := g.Outermost().Is(sched.Promotable)
	var previous, lastActive *sched.Resource
	for _, member := range g.Children {
		w.primitive(member)
		if previous != nil && g.Is(sched.Colocated) {
			w.colocate("#group-members", member, previous, model.Infinity, member.Is(sched.Critical))
		}

		// The group's own actions enclose the member's. In an ordered group, the first
		// member is the last to stop, and so completes the group's stop.
		down, done := showFirst, showsThen
		if previous == nil && g.Is(sched.Ordered) {
			down, done = ordered|showFirst, implies
		}
		if promotable {
			w.Order(g, ordering.Demote, member, ordering.Demote, down)
			w.Order(member, ordering.Demote, g, ordering.Demoted, done)
			w.Order(member, ordering.Promote, g, ordering.Promoted, blocks|implies|showsThen)
			w.Order(g, ordering.Promote, member, ordering.Promote, showFirst)
		}
		w.Order(g, ordering.Stop, member, ordering.Stop, down)
		w.Order(member, ordering.Stop, g, ordering.Stopped, done)
		w.Order(g, ordering.Start, member, ordering.Start, showFirst)
		w.Order(member, ordering.Start, g, ordering.Running, blocks|implies|showsThen)

		// Then comes the member's place among the others.
		if !g.Is(sched.Ordered) {
			// These repeat orderings from above, and no edge is made twice. They count
			// only for a member that has no such action: it gets a stand-in from its
			// ordering before the group's completion, too late for the earlier ones.
			w.Order(g, ordering.Start, member, ordering.Start, implies|blocks|showFirst)
			if promotable {
				w.Order(g, ordering.Promote, member, ordering.Promote, implies|blocks|showFirst)
			}
		} else if previous != nil {
			w.neighbours(previous, member, lastActive, promotable)
		}
		previous = member
		if len(member.Active) > 0 {
			lastActive = member
		}
	}
}

// neighbours orders a group member against the one before it.
func (w implicit) neighbours(previous, member, lastActive *sched.Resource, promotable bool) {
	w.Order(previous, ordering.Start, member, ordering.Start, implies|blocks)
	w.Order(member, ordering.Stop, previous, ordering.Stop, ordered|ordering.IntermediateStop)
	// A member that runs behind a stopped one has to make way for it.
	outOfOrder := len(member.Active) > 0 && len(previous.Active) == 0
	if outOfOrder {
		w.Order(member, ordering.Stop, previous, ordering.Start, ordering.ThenImpliesFirst|blocks)
	}
	if promotable {
		w.Order(previous, ordering.Promote, member, ordering.Promote, implies|blocks)
		w.Order(member, ordering.Demote, previous, ordering.Demote, ordered)
	}
	if outOfOrder && lastActive != nil {
		w.Order(member, ordering.Stop, lastActive, ordering.Stop, ordered)
	}
}

func (w implicit) clone(c *sched.Resource) {
	w.Order(c, ordering.Stopped, c, ordering.Start, ordered)
	w.Order(c, ordering.Start, c, ordering.Running, blocks)
	w.Order(c, ordering.Stop, c, ordering.Stopped, blocks)
	if c.Is(sched.Promotable) {
		w.Order(c, ordering.Demoted, c, ordering.Stop, ordered)
		w.Order(c, ordering.Running, c, ordering.Promote, blocks)
	}
	for i, instance := range c.Children {
		w.resource(instance)
		w.Order(c, ordering.Start, instance, ordering.Start, blocks|showFirst)
		w.Order(instance, ordering.Start, c, ordering.Running, showsThen)
		w.enclose(c, instance, ordering.Stop)
		if c.Is(sched.Ordered) {
			for _, later := range c.Children[i+1:] {
				w.Order(instance, ordering.Start, later, ordering.Start, ordered)
				w.Order(later, ordering.Stop, instance, ordering.Stop, ordered)
			}
		}
	}
	if c.Is(sched.Promotable) {
		w.promotable(c)
	}
}

// enclose puts a child's task between a collective's and its completion.
func (w implicit) enclose(collective, child *sched.Resource, task ordering.Task) {
	end := task
	if child.Kind == sched.Clone {
		end = task.Completion()
	}
	w.Order(collective, task, child, task, showFirst)
	w.Order(child, end, collective, task.Completion(), showsThen)
}

func (w implicit) promotable(c *sched.Resource) {
	w.restartSequence(c)
	for i, instance := range c.Children {
		chained := i > 0 && c.Is(sched.Ordered)
		w.Order(instance, ordering.Demote, instance, ordering.Promote, ordered)
		w.Order(c, ordering.Promote, instance, ordering.Promote, ordered)
		w.Order(instance, ordering.Promote, c, ordering.Promoted, ordered)
		if chained {
			w.Order(c.Children[i-1], ordering.Promote, instance, ordering.Promote, ordered)
		}
		w.enclose(c, instance, ordering.Demote)
		if chained {
			w.Order(instance, ordering.Demote, c.Children[i-1], ordering.Demote, ordered)
		}
	}
}

// restartSequence orders a collective's own actions: demote, stop, start, promote.
func (w implicit) restartSequence(r *sched.Resource) {
	for _, pair := range [...][2]ordering.Task{
		{ordering.Stopped, ordering.Start}, {ordering.Stopped, ordering.Promote},
		{ordering.Demoted, ordering.Stop}, {ordering.Demoted, ordering.Start}, {ordering.Demoted, ordering.Promote},
		{ordering.Running, ordering.Promote}, {ordering.Demote, ordering.Demoted},
	} {
		w.Order(r, pair[0], r, pair[1], ordered)
	}
}

func (w implicit) bundle(b *sched.Resource) {
	for _, replica := range b.Replicas {
		container := replica.Container
		w.primitive(container)
		w.Order(b, ordering.Start, container, ordering.Start, blocks|showFirst)
		if replica.Instance != nil {
			w.Order(b, ordering.Stop, replica.Instance, ordering.Stop, showFirst)
		}
		w.Order(b, ordering.Stop, container, ordering.Stop, showFirst)
		w.Order(container, ordering.Start, b, ordering.Running, showsThen)
		w.Order(container, ordering.Stop, b, ordering.Stopped, showsThen)
		if ip := replica.IP; ip != nil {
			w.primitive(ip)
			w.Order(ip, ordering.Start, container, ordering.Start, blocks|ordering.GuestAllowed)
			w.Order(container, ordering.Stop, ip, ordering.Stop, ordering.ThenImpliesFirst|ordering.GuestAllowed)
			w.colocate("#ip-with-container", ip, container, model.Infinity, true)
		}
		if replica.Connection != nil {
			w.primitive(replica.Connection)
		}
	}

	clone := b.InnerClone()
	if clone == nil {
		return
	}
	w.enclose(b, clone, ordering.Start)
	w.enclose(b, clone, ordering.Stop)
	w.clone(clone)
	if clone.Is(sched.Promotable) {
		w.restartSequence(b)
		w.enclose(b, clone, ordering.Demote)
		w.enclose(b, clone, ordering.Promote)
	}
}
