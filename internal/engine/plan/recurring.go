package plan

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// recurring starts the recurring operations that suit the next role, and
// cancels those that no longer do.
func (p *primitive) recurring() {
	r := p.r
	if r.Is(sched.Blocked | sched.Maintenance) {
		return
	}
	var start *ordering.Action
	if n := r.Assigned; n != nil && !n.Is(sched.NodeMaintenance) && (r.NextRole != sched.Stopped || !r.Is(sched.Managed)) {
		start = p.Want(r, ordering.Start.Key(), n)
	}
	for _, op := range p.Def(r).Operations {
		if !op.Recurs {
			continue
		}
		key := ordering.Key{Task: p.Graph.Task(op.Name), Interval: uint32(op.Every)}
		switch {
		case op.ForRole == sched.Stopped && r.Is(sched.Unique):
			p.whileStopped(key)
		case op.ForRole != sched.Stopped && start != nil:
			p.whileActive(key, op.ForRole, start)
		}
	}
}

func recurringCause() sched.Cause { return sched.Cause{Kind: model.CauseRecurring} }

func (p *primitive) whileActive(key ordering.Key, role sched.Role, start *ordering.Action) {
	r, n := p.r, p.r.Assigned
	running := p.Graph.On(r, key, n)
	// An operation that is running stays so, unless its resource starts again or it
	// has changed.
	undisturbed := !start.Required() && running != nil && !running.Is(ordering.Reschedule)
	if fits := role == r.NextRole || role == sched.Unknown && r.NextRole != sched.Promoted; !fits {
		if undisturbed {
			p.cancelBeforeRoleChange(key)
		}
		return
	}

	a := p.Request(r, key, n, !undisturbed, recurringCause())
	if !start.Is(ordering.Runnable) {
		p.Graph.BlockFor(a, start)
	} else if !n.Clean() {
		p.Graph.Block(a, sched.Cause{Kind: model.CauseNodeUnavailable, Node: n})
	}
	if r.NextRole == sched.Promoted {
		a.Flags |= ordering.ExpectsPromoted
	}
	if !r.Is(sched.Managed) {
		return
	}

	// It comes after whatever brings the resource into its next role.
	after := func(task ordering.Task, relation ordering.Relation) {
		p.Graph.Record(ordering.Each(r, task), ordering.This(a), relation|ordering.UnrunnableFirstBlocks)
	}
	after(ordering.Start, ordering.FirstImpliesThen)
	if r.Is(sched.Reload) {
		after(ordering.Reload, ordering.FirstImpliesThen)
	}
	if r.NextRole == sched.Promoted {
		after(ordering.Promote, ordering.Ordered)
	} else if r.Role == sched.Promoted {
		after(ordering.Demote, ordering.Ordered)
	}
}

func (p *primitive) cancelBeforeRoleChange(key ordering.Key) {
	r := p.r
	cancellation := p.Cancel(r, key, r.Assigned, recurringCause())
	var change ordering.Task
	switch {
	case r.Role == sched.Promoted:
		change = ordering.Demote
	case r.Role >= sched.Started && r.NextRole == sched.Promoted:
		change = ordering.Promote
	case r.Role >= sched.Started && r.NextRole == sched.Stopped:
		change = ordering.Stop
	default:
		return
	}
	p.Graph.Record(ordering.This(cancellation), ordering.Each(r, change), ordering.UnrunnableFirstBlocks)
}

// whileStopped keeps checking that the resource is not running where it should
// not be.
func (p *primitive) whileStopped(key ordering.Key) {
	r := p.r
	for _, n := range p.Nodes {
		running := p.Graph.On(r, key, n) != nil
		if n != r.Assigned {
			p.watchStopped(p.Request(r, key, n, !running, recurringCause()))
		} else if running {
			cancellation := p.Cancel(r, key, n, recurringCause())
			if r.NextRole == sched.Started || r.NextRole == sched.Unpromoted {
				p.Graph.Record(ordering.This(cancellation), ordering.Each(r, ordering.Start), ordering.UnrunnableFirstBlocks)
			}
		}
	}
}

func (p *primitive) watchStopped(a *ordering.Action) {
	r, n, managed := p.r, a.Node, p.r.Is(sched.Managed)
	a.Flags = a.Flags&^ordering.ExpectsPromoted | ordering.ExpectsStopped
	if managed {
		p.Graph.Link(p.Graph.Find(r, ordering.Monitor.Key(), n), a, ordering.UnrunnableFirstBlocks)
	}
	if stop := p.Graph.On(r, ordering.Stop.Key(), n); stop != nil {
		if !stop.Is(ordering.Runnable) {
			p.Graph.BlockFor(a, stop)
		}
		if managed {
			p.Graph.Record(ordering.This(stop), ordering.This(a), ordering.FirstImpliesThen|ordering.UnrunnableFirstBlocks)
		} else if stop.Required() {
			a.Flags |= ordering.Optional
		}
	}
	if !n.Clean() {
		p.Graph.Block(a, sched.Cause{Kind: model.CauseNodeUnavailable, Node: n})
	}
}
