package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

func runnable(a *ordering.Action) bool { return a.Is(ordering.Runnable) }

// actions returns r's own actions with a task, oldest first.
func (d *diagnosis) actions(r *sched.Resource, task ordering.Task) (found []*ordering.Action) {
	for a := range d.w.Graph.Of(r) {
		if a.Task == task && !a.Recurring() {
			found = append(found, a)
		}
	}
	slices.Reverse(found)
	return found
}

// whyHindered tells why r's actions with a task will not be carried out, if so.
func (d *diagnosis) whyHindered(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	for _, a := range d.actions(r, task) {
		if !runnable(a) {
			reasons = also(reasons, d.whyBlocked(a)...)
		} else {
			reasons = also(reasons, d.whyStalled(a)...)
		}
	}
	return reasons
}

// whyPrompted tells why r's actions with a task are needed.
func (d *diagnosis) whyPrompted(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	for _, a := range d.actions(r, task) {
		if a.Required() {
			reasons = also(reasons, d.whyRequired(a)...)
		}
	}
	return reasons
}

// baseTask returns what an action is about: starting, for one that says that a
// clone has started or that notifies of it.
func baseTask(a *ordering.Action) ordering.Task { return a.Key.Task.Base() }

// whyBlocked tells why an action cannot run.
func (d *diagnosis) whyBlocked(a *ordering.Action) []*reason {
	return d.once(about(ofBlockage, a.ID, nil), func() []*reason {
		if runnable(a) || a.Trace == nil || a.Trace.Blocked.Kind == model.CauseNotScheduled {
			return d.whyNever(a.Resource, baseTask(a))
		}
		switch why := a.Trace.Blocked; why.Kind {
		case model.CauseMember:
			if a.Resource.Kind >= sched.Clone {
				return also(d.whyNever(a.Resource, baseTask(a)), d.whyBlocked(why.By)...)
			}
			return d.whyBlocked(why.By)
		case model.CauseOrdering:
			cause := d.whyBlocked(why.By)
			if runnable(why.By) && len(cause) == 0 {
				cause = d.whyRequired(why.By)
			}
			return also(d.throughOrdering(a, why, false, cause), d.whyElseBlocked(a)...)
		case model.CauseBlockedPrimary:
			link := d.bondReason(d.colocationBehind(a.Resource, sched.Cause{Name: why.Name, Resource: why.Resource}))
			return link.onlySince(d.whyBlocked(why.By))
		case model.CauseTooFewRunnable:
			return d.whyTooFew(a)
		default:
			return also(d.reasonsFor(why.Cause, a.Resource), d.whyElseBlocked(a)...)
		}
	})
}

// whyNever tells why r, which may be nil, does not carry a task out.
func (d *diagnosis) whyNever(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	switch {
	case r == nil:
		return nil
	case task == ordering.Promote && len(promotedInstances(r)) == 0:
		return d.whyNotPromotedOn(r, nil)
	case task == ordering.Promote && r.Kind < sched.Clone && r.OverallNextRole() != sched.Promoted:
		return d.whyPassedOver(instanceOf(r))
	case task == ordering.Start && r.Kind >= sched.Clone && len(d.hosts(r)) == 0:
		return d.whyNowhere(r)
	}
	for leaf := range r.Leaves() {
		for _, a := range d.actions(leaf, task) {
			if !runnable(a) && (r.Kind < sched.Clone || leaf.Assigned != nil || task != ordering.Start) {
				reasons = also(reasons, d.whyBlocked(a)...)
			}
		}
		if task == ordering.Start && leaf.Assigned == nil && (r.Kind < sched.Clone || instanceOf(leaf).PlannedNode() != nil) {
			reasons = also(reasons, d.whyNowhere(leaf)...)
		}
		if len(reasons) == 0 && task == ordering.Promote {
			reasons = d.whyHindered(leaf, ordering.Start)
		}
		if len(reasons) == 0 && !leaf.Is(sched.Managed) {
			reasons = d.whyUnmanaged(leaf)
		}
	}
	if len(reasons) == 0 && r.Kind == sched.Primitive && r.Assigned == nil && task == ordering.Start {
		return d.colocationLoopReasons(r.Top()) // nothing else leaves it without a node and a cause
	}
	if len(reasons) == 0 && r.Kind == sched.Primitive || len(reasons) == 0 && task != ordering.Start {
		return []*reason{fact(model.CauseNotScheduled, r, nil, "%s has no reason to %s", nameOf(r), d.w.Graph.TaskName(task))}
	}
	return reasons
}

// whyElseBlocked finds the mandatory orderings that would block a start even if
// the first cause, which is all that the engine records, were gone.
func (d *diagnosis) whyElseBlocked(a *ordering.Action) (reasons []*reason) {
	if a.Task != ordering.Start {
		return nil
	}
	return d.whyAwaitedInVain(a.Resource)
}

// whyAwaitedInVain tells of the resources that r is ordered after and that run nowhere.
func (d *diagnosis) whyAwaitedInVain(r *sched.Resource) (reasons []*reason) {
	for owner := r; owner != nil; owner = owner.Parent {
		for _, o := range d.ordersOn(owner) {
			// Without its symmetry, an order stops nothing, and may let a start pass.
			if !needs.Binds(o) || o.ThenAction != model.Start || !o.Symmetrical {
				continue
			}
			if o.FirstAction == model.Start && len(d.hosts(o.First)) == 0 {
				link := fact(model.CauseOrdering, owner, nil, "%s can start only after %s starts%s", nameOf(owner), nameOf(o.First), d.citation(o.ID))
				reasons = also(reasons, link.constraint(o.ID).onlySince(d.whyNowhere(o.First))...)
			}
		}
	}
	return reasons
}

// whyTooFew explains the point at which an ordering waits for some of several actions.
func (d *diagnosis) whyTooFew(gate *ordering.Action) []*reason {
	var reasons []*reason
	var names []string
	able := 0
	for first := range gate.Predecessors() {
		names = append(names, first.Resource.Name)
		if runnable(first) {
			able++
		} else {
			reasons = also(reasons, d.whyBlocked(first)...)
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

// whyRequired tells why an action is needed.
func (d *diagnosis) whyRequired(a *ordering.Action) []*reason {
	return d.once(about(ofNeed, a.ID, nil), func() []*reason {
		r := a.Resource
		if !a.Required() || a.Trace == nil {
			return d.whyMemberActs(r, baseTask(a))
		}
		switch why := a.Trace.Required; why.Kind {
		case model.CauseMember:
			return d.whyRequired(why.By)
		case model.CauseOrdering:
			if by := why.By; !runnable(by) && (!by.Required() || by.Resource == r || !runnable(a)) {
				return d.throughOrdering(a, why, false, d.whyBlocked(by))
			}
			return d.throughOrdering(a, why, true, d.whyRequired(why.By))
		case model.CauseRoleChange:
			return d.whyRoleChanges(r, a.Task)
		case model.CauseMoving:
			return d.whyMoved(r)
		case model.CauseNotAssigned:
			return d.whyLeaves(r)
		case model.CauseFencing:
			if a.Is(ordering.Unfencing) {
				return []*reason{d.unfencingReason(a.Node, why.Value)}
			}
			return d.whyUnclean(a.Node)
		case model.CauseNotification:
			return d.whyMemberActs(r, baseTask(a))
		default:
			return d.reasonsFor(why.Cause, r)
		}
	})
}

func (d *diagnosis) whyMemberActs(r *sched.Resource, task ordering.Task) (reasons []*reason) {
	if r == nil {
		return nil
	}
	for leaf := range r.Leaves() {
		reasons = d.whyPrompted(leaf, task)
		if len(reasons) > 0 {
			break
		}
	}
	return reasons
}

// whyRoleChanges tells why a primitive takes a step towards its next role.
func (d *diagnosis) whyRoleChanges(r *sched.Resource, task ordering.Task) []*reason {
	switch {
	case task == ordering.Start && r.Is(sched.Failed):
		return d.whyFailed(r)
	case task == ordering.Start:
		n := intendedNode(r)
		if n == nil {
			return d.whyNowhere(r)
		}
		return []*reason{fact(model.CauseRoleChange, r, one(n), "%s is stopped and is due to start on %s", r.Name, n.Name)}
	case task == ordering.Promote:
		return d.whyChosen(instanceOf(r))
	case r.Assigned == nil:
		return d.whyLeaves(r)
	case task == ordering.Demote && cloneOf(r) != nil && cloneOf(r).Is(sched.Promotable):
		return d.whyDeposed(instanceOf(r))
	case task == ordering.Demote:
		return []*reason{d.notPromotableReason(r, cloneOf(r))}
	}
	return d.whyKeptStopped(r)
}

// whyLeaves tells why an active primitive is to run nowhere. For one of several
// like instances, what matters is its own node.
func (d *diagnosis) whyLeaves(r *sched.Resource) []*reason {
	if n := r.CurrentNode(); n != nil && !r.Is(sched.Unique) && len(d.hosts(r.Outermost())) > 0 && !d.hasStep(r, n, model.CauseCloneNodeMax) {
		return d.whyNotOn(r, one(n))
	}
	return d.whyNowhere(r)
}

// whyMoved tells why a primitive does not stay where it is.
func (d *diagnosis) whyMoved(r *sched.Resource) []*reason { return d.whyNotOn(r, one(r.CurrentNode())) }
