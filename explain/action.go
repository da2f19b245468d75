package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

func runnable(a *ordering.Action) bool { return a.Is(ordering.Runnable) }

// actions returns r's own actions with a task, oldest first.
func (e *Explainer) actions(r *sched.Resource, task ordering.Task) (found []*ordering.Action) {
	for a := range e.w.Graph.Of(r) {
		if a.Task == task && !a.Recurring() {
			found = append(found, a)
		}
	}
	slices.Reverse(found)
	return found
}

// hindered tells why r's actions with a task will not be carried out, if so.
func (e *Explainer) hindered(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	for _, a := range e.actions(r, task) {
		if !runnable(a) {
			reasons = also(reasons, e.blocked(a)...)
		} else {
			reasons = also(reasons, e.stalled(a)...)
		}
	}
	return reasons
}

// prompted tells why r's actions with a task are needed.
func (e *Explainer) prompted(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	for _, a := range e.actions(r, task) {
		if a.Required() {
			reasons = also(reasons, e.required(a)...)
		}
	}
	return reasons
}

// baseTask returns what an action is about: starting, for one that says that a
// clone has started or that notifies of it.
func baseTask(a *ordering.Action) ordering.Task { return a.Key.Task.Base() }

// blocked tells why an action cannot run.
func (e *Explainer) blocked(a *ordering.Action) []*reason {
	return e.once(about(whyBlocked, a.ID, nil), func() []*reason {
		if runnable(a) || a.Trace == nil || a.Trace.Blocked.Kind == model.CauseNotScheduled {
			return e.neverDoes(a.Resource, baseTask(a))
		}
		switch why := a.Trace.Blocked; why.Kind {
		case model.CauseMember:
			if a.Resource.Kind >= sched.Clone {
				return also(e.neverDoes(a.Resource, baseTask(a)), e.blocked(why.By)...)
			}
			return e.blocked(why.By)
		case model.CauseOrdering:
			cause := e.blocked(why.By)
			if runnable(why.By) && len(cause) == 0 {
				cause = e.required(why.By)
			}
			return also(e.through(a, why, false, cause), e.otherBlockers(a)...)
		case model.CauseBlockedPrimary:
			link := e.bond(e.colocationBehind(a.Resource, sched.Cause{Name: why.Name, Resource: why.Resource}))
			return link.onlySince(e.blocked(why.By))
		case model.CauseTooFewRunnable:
			return e.tooFew(a)
		default:
			return also(e.say(why.Cause, a.Resource), e.otherBlockers(a)...)
		}
	})
}

// neverDoes tells why r, which may be nil, does not carry a task out.
func (e *Explainer) neverDoes(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	switch {
	case r == nil:
		return nil
	case task == ordering.Promote && len(promotedInstances(r)) == 0:
		return e.notPromotedOn(r, nil)
	case task == ordering.Promote && r.Kind < sched.Clone && r.OverallNextRole() != sched.Promoted:
		return e.passedOver(instanceOf(r))
	case task == ordering.Start && r.Kind >= sched.Clone && len(e.hosts(r)) == 0:
		return e.nowhere(r)
	}
	for leaf := range r.Leaves() {
		for _, a := range e.actions(leaf, task) {
			if !runnable(a) && (r.Kind < sched.Clone || leaf.Assigned != nil || task != ordering.Start) {
				reasons = also(reasons, e.blocked(a)...)
			}
		}
		if task == ordering.Start && leaf.Assigned == nil && (r.Kind < sched.Clone || instanceOf(leaf).PlannedNode() != nil) {
			reasons = also(reasons, e.nowhere(leaf)...)
		}
		if len(reasons) == 0 && task == ordering.Promote {
			reasons = e.hindered(leaf, ordering.Start)
		}
		if len(reasons) == 0 && !leaf.Is(sched.Managed) {
			reasons = e.unmanaged(leaf)
		}
	}
	if len(reasons) == 0 && r.Kind == sched.Primitive && r.Assigned == nil && task == ordering.Start {
		return e.colocationLoop(r.Top()) // nothing else leaves it without a node and a cause
	}
	if len(reasons) == 0 && r.Kind == sched.Primitive || len(reasons) == 0 && task != ordering.Start {
		return []*reason{fact(model.CauseNotScheduled, r, nil, "%s has no reason to %s", nameOf(r), e.w.Graph.TaskName(task))}
	}
	return reasons
}

// otherBlockers finds the mandatory orderings that would block a start even if
// the first cause, which is all that the engine records, were gone.
func (e *Explainer) otherBlockers(a *ordering.Action) (reasons []*reason) {
	if a.Task != ordering.Start {
		return nil
	}
	return e.awaitedInVain(a.Resource)
}

// awaitedInVain tells of the resources that r is ordered after and that run nowhere.
func (e *Explainer) awaitedInVain(r *sched.Resource) (reasons []*reason) {
	for owner := r; owner != nil; owner = owner.Parent {
		for _, o := range e.ordersOn(owner) {
			if o.Kind == model.Mandatory && o.FirstAction == model.Start && o.ThenAction == model.Start && len(e.hosts(o.First)) == 0 {
				link := fact(model.CauseOrdering, owner, nil, "%s can start only after %s starts%s", nameOf(owner), nameOf(o.First), e.cite(o.ID))
				reasons = also(reasons, link.constraint(o.ID).onlySince(e.nowhere(o.First))...)
			}
		}
	}
	return reasons
}

// otherPrompters finds the mandatory orderings that would restart r even if the
// first cause, which is all that the engine records, were gone. It leaves out
// clones, whose instances may start without restarting anything.
func (e *Explainer) otherPrompters(r *sched.Resource) (reasons []*reason) {
	for owner := r; owner != nil; owner = owner.Parent {
		for _, o := range e.ordersOn(owner) {
			if o.Kind != model.Mandatory || o.FirstAction != model.Start || o.ThenAction != model.Start || o.First.Top().Kind >= sched.Clone {
				continue
			}
			for leaf := range o.First.Leaves() {
				if changes := e.changes[leaf.Name]; len(changes) > 0 && !changes[0].Blocked && changes[0].Verb != pengine.Migrate {
					link := fact(model.CauseOrdering, owner, nil, "%s must start again after %s starts%s", nameOf(owner), nameOf(o.First), e.cite(o.ID))
					reasons = also(reasons, link.constraint(o.ID).onlySince(e.prompted(leaf, ordering.Start))...)
				}
			}
		}
	}
	return reasons
}

// tooFew explains the point at which an ordering waits for some of several actions.
func (e *Explainer) tooFew(gate *ordering.Action) []*reason {
	var reasons []*reason
	var names []string
	able := 0
	for first := range gate.Predecessors() {
		if names = append(names, first.Resource.Name); runnable(first) {
			able++
		} else {
			reasons = also(reasons, e.blocked(first)...)
		}
	}
	if len(names) == 0 {
		return []*reason{fact(model.CauseTooFewRunnable, nil, nil, "none of the actions that %s counts is planned", gate.Label)}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	link := fact(model.CauseTooFewRunnable, nil, nil, "none of %s can run", list(names))
	if gate.Threshold > 1 {
		link = fact(model.CauseTooFewRunnable, nil, nil, "%d of %s can run, and clone-min=%d asks for more", able, list(names), gate.Threshold).setting("clone-min")
	}
	return []*reason{link.since(reasons...)}
}

// required tells why an action is needed.
func (e *Explainer) required(a *ordering.Action) []*reason {
	return e.once(about(whyRequired, a.ID, nil), func() []*reason {
		r := a.Resource
		if !a.Required() || a.Trace == nil {
			return e.someMemberDoes(r, baseTask(a))
		}
		switch why := a.Trace.Required; why.Kind {
		case model.CauseMember:
			return e.required(why.By)
		case model.CauseOrdering:
			if by := why.By; !runnable(by) && (!by.Required() || by.Resource == r || !runnable(a)) {
				return e.through(a, why, false, e.blocked(by))
			}
			return e.through(a, why, true, e.required(why.By))
		case model.CauseRoleChange:
			return e.changesRole(r, a.Task)
		case model.CauseMoving:
			return e.moved(r)
		case model.CauseNotAssigned:
			return e.leaves(r)
		case model.CauseFencing:
			if a.Is(ordering.Unfencing) {
				return []*reason{unfenced(a.Node, why.Value)}
			}
			return e.unclean(a.Node)
		case model.CauseNotification:
			return e.someMemberDoes(r, baseTask(a))
		default:
			return e.say(why.Cause, r)
		}
	})
}

func (e *Explainer) someMemberDoes(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	if r == nil {
		return nil
	}
	for leaf := range r.Leaves() {
		if reasons = e.prompted(leaf, task); len(reasons) > 0 {
			break
		}
	}
	return reasons
}

// changesRole tells why a primitive takes a step towards its next role.
func (e *Explainer) changesRole(r *sched.Resource, task ordering.Task) []*reason {
	switch {
	case task == ordering.Start && r.Is(sched.Failed):
		return e.failed(r)
	case task == ordering.Start:
		n := intendedNode(r)
		if n == nil {
			return e.nowhere(r)
		}
		return []*reason{fact(model.CauseRoleChange, r, one(n), "%s is stopped and is due to start on %s", r.Name, n.Name)}
	case task == ordering.Promote:
		return e.chosen(instanceOf(r))
	case r.Assigned == nil:
		return e.leaves(r)
	case task == ordering.Demote && cloneOf(r) != nil && cloneOf(r).Is(sched.Promotable):
		return e.deposed(instanceOf(r))
	case task == ordering.Demote:
		return []*reason{e.notPromotable(r, cloneOf(r))}
	}
	return e.keptStopped(r)
}

// leaves tells why an active primitive is to run nowhere. For one of several
// like instances, what matters is its own node.
func (e *Explainer) leaves(r *sched.Resource) []*reason {
	if n := r.CurrentNode(); n != nil && !r.Is(sched.Unique) && len(e.hosts(r.Outermost())) > 0 && !e.hasStep(r, n, model.CauseCloneNodeMax) {
		return e.notOn(r, one(n))
	}
	return e.nowhere(r)
}

// moved tells why a primitive does not stay where it is.
func (e *Explainer) moved(r *sched.Resource) []*reason { return e.notOn(r, one(r.CurrentNode())) }
