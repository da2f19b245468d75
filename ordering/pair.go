package ordering

import "github.com/pacesim/pacesim/sched"

// push is one relation of an edge, on its way to the pairs of actions that it
// bears on.
type push struct {
	edge     *Edge
	relation Relation
	// scope, if not nil, limits the push to children's actions on that node.
	scope     *sched.Node
	firstView Flags
}

// pushWithoutResource applies a relation for an action that has no resource.
// Such changes get no reason.
func (p *propagation) pushWithoutResource(u push, first, then *Action) changes {
	required, runnable := u.firstView&Optional == 0, u.firstView&Runnable != 0
	switch u.relation {
	case FirstImpliesThen:
		if required && !then.Required() {
			p.clear(then, Optional, u.edge.why(first))
			return thenChanged
		}
	case UnrunnableFirstBlocks:
		if !runnable && then.Is(Runnable) {
			p.clear(then, Runnable, u.edge.why(first))
			return thenChanged
		}
	case ThenImpliesFirst:
		// Pacemaker clears the wrong flag here.
		if required && first.Is(Runnable) {
			p.clear(first, Runnable, u.edge.why(then))
			return firstChanged
		}
	case MinRunnable:
		if runnable {
			then.runnableInputs++
			if then.runnableInputs >= then.Threshold {
				p.set(then, Runnable)
			}
		}
	}
	return 0
}

// clearBecause takes a flag from an action on account of another, which becomes
// its reason if it has none and the two are of different resources.
func (p *propagation) clearBecause(a *Action, flag Flags, by *Action, e *Edge) {
	if !a.Is(flag) {
		return
	}
	p.clear(a, flag, e.why(by))
	if a.Resource == by.Resource || a.Reason.Text != "" {
		return
	}
	switch flag {
	case Optional:
		a.Reason = Reason{"required", by}
	case Runnable:
		a.Reason = Reason{"unrunnable", by}
	default:
		a.Reason = Reason{"unmigrateable", by}
	}
}

// pushPair applies a relation to just the two actions.
func (p *propagation) pushPair(u push, first, then *Action) (result changes) {
	firstBefore, thenBefore, e := first.Flags, then.Flags, u.edge
	switch u.relation {
	case FirstImpliesThen:
		if u.firstView&Optional == 0 && !first.Is(Migratable) {
			p.clearBecause(then, Optional, first, e)
		}
	case UnrunnableFirstBlocks:
		if then.Is(Runnable) && u.firstView&Runnable == 0 {
			p.clearBecause(then, Runnable, first, e)
			p.clearBecause(then, Migratable, first, e)
		}
	case ThenImpliesFirst:
		if then.Required() && u.firstView&Optional == 0 {
			p.clearBecause(first, Optional, then, e)
		}
		if then.Required() && u.firstView&Migratable != 0 && !then.Is(Migratable) {
			p.clearBecause(first, Migratable, then, e)
		}
	case PromotedThenImpliesFirst:
		if then.Required() && then.Resource.Role == sched.Promoted {
			p.clearBecause(first, Optional, then, e)
			if !then.Is(Migratable) {
				p.clearBecause(first, Migratable, then, e)
			}
		}
	case UnmigratableThenBlocks:
		if !then.Is(Migratable) || !then.Is(Runnable) {
			p.clearBecause(first, Runnable, then, e)
		}
		if then.Required() {
			p.clearBecause(first, Optional, then, e)
		}
	case FirstElseThen:
		if !first.Is(Runnable) {
			p.clearBecause(then, Migratable, first, e)
			p.clear(then, Pseudo, Why{})
		}
	case Asymmetric:
		if !first.Is(Runnable) && !alreadyDone(then) {
			p.clearBecause(then, Optional, first, e)
			p.clearBecause(then, Runnable, first, e)
		}
	case IntermediateStop:
		p.restart(first, then, e)
	}

	if then.Flags != thenBefore {
		result |= thenChanged
		if then.Resource != nil && then.Resource.Parent != nil {
			p.visit(then)
		}
	}
	if first.Flags != firstBefore {
		result |= firstChanged
	}
	return result
}

// alreadyDone reports whether an action would leave its resource as it is.
func alreadyDone(a *Action) bool {
	r := a.Resource
	switch {
	case a.Required():
		return false
	case a.Task == Stop:
		return r.OverallRole() == sched.Stopped
	}
	return a.Task == Start && r.OverallRole() >= sched.Started && len(r.Active) == 1 && r.Active[0] == a.Node
}

// restart makes a stop required when the action after it is, or when its
// resource could not start again; and blocks that action if the stop cannot run.
func (p *propagation) restart(stop, then *Action, e *Edge) {
	if stop.Resource == nil || stop.Resource.Kind != sched.Primitive || then.Resource.Kind != sched.Primitive {
		return
	}
	cannotReturn := !then.Is(Runnable) && stop.Resource == then.Resource && then.Resource.Is(sched.Managed)
	if !then.Required() && !cannotReturn {
		return
	}
	if stop.Is(Runnable) || then.Required() {
		p.clearBecause(stop, Optional, then, e)
	}
	if !then.Is(Migratable) {
		p.clearBecause(stop, Migratable, then, e)
	}
	if stop.Required() && !stop.Is(Runnable) {
		p.clearBecause(then, Runnable, stop, e)
	}
}
