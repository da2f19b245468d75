package ordering

import (
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// looksLikeNotification reports whether Pacemaker takes a collective's actions
// for notifications, which it does whenever the word is anywhere in their keys.
func looksLikeNotification(r *sched.Resource) bool { return strings.Contains(r.Name, "notify") }

// push applies a relation by the procedure for a kind of resource.
func (p *propagation) push(u push, kind sched.Kind, first, then *Action) changes {
	switch {
	case kind == sched.Primitive:
		return p.pushPair(u, first, then)
	case then.Resource == nil:
		return 0
	case kind == sched.Group:
		return p.pushMembers(u, first, then)
	case interleaved(first, then):
		return p.pushInterleaved(u, first, then)
	}
	return p.pushInstances(u, first, then)
}

// hasChildActions rules out searching primitives for tasks they never have.
func hasChildActions(children []*sched.Resource, task Task) bool {
	return len(children) > 0 && (!task.isCompletion() || children[len(children)-1].Kind != sched.Primitive)
}

func (p *propagation) pushMembers(u push, first, then *Action) changes {
	result := p.pushPair(u, first, then)
	if !hasChildActions(then.Resource.Children, then.Task) {
		return result
	}
	for _, child := range then.Resource.Children {
		if a := p.Newest(child, then.Task, u.scope); a != nil {
			result |= p.push(u, child.Kind, first, a)
		}
	}
	return result
}

func (p *propagation) pushInstances(u push, first, then *Action) changes {
	result := p.pushPair(u, first, then)
	instances := then.Resource.Instances()
	if !hasChildActions(instances, then.Task) {
		return result
	}
	for _, instance := range instances {
		a := p.Newest(instance, then.Task, u.scope)
		if a == nil || p.viewOn(a, u.scope)&Runnable == 0 {
			continue
		}
		changed := p.push(u, instance.Kind, first, a)
		result |= changed
		if changed&thenChanged != 0 {
			p.visitSuccessors(a)
		}
	}
	return result
}

// interleaved reports whether an edge between two collectives stands for edges
// between their instances. The dependent one decides, and in a stop that is first.
func interleaved(first, then *Action) bool {
	a, b := first.Resource, then.Resource
	if a == nil || a == b || a.Kind < sched.Clone || b.Kind < sched.Clone {
		return false
	}
	if then.Key.Task == Stop || then.Key.Task == Demote {
		return a.Is(sched.Interleave)
	}
	return b.Is(sched.Interleave)
}

func (p *propagation) pushInterleaved(u push, first, then *Action) (result changes) {
	// Going down, instances are paired by where they run now. In a bundle, a change of
	// role is the instance's, and a stop is the container's.
	current := first.Key.Task == Stopped || first.Key.Task == Demoted
	firstTask := instanceTask(first, first.Resource.Children)
	firstInside := first.Task.Base() != Stop
	thenInside := then.Task.Base() == Promote || then.Task.Base() == Demote

	partnerOf := p.placement.Partners(first.Resource, current)
	for _, instance := range then.Resource.Instances() {
		partner := partnerOf(instance)
		if partner == nil {
			if !current && u.relation&(FirstImpliesThen|UnrunnableFirstBlocks) != 0 {
				result |= p.strand(instance, first.Resource, u.edge)
			}
			continue
		}
		a := p.instanceAction(partner, firstTask, u.scope, firstInside)
		b := p.instanceAction(instance, then.Task, u.scope, thenInside)
		if a == nil || b == nil {
			continue
		}
		if added := p.link(a, b, u.relation, u.edge.constraint); added {
			result |= firstChanged | thenChanged
			p.touch(b)
		}
		pair := u
		pair.firstView = p.viewOn(a, u.scope)
		result |= p.push(pair, instance.Kind, a, b)
	}
	return result
}

// strand takes an instance off its node, because what it needs will not be there.
func (p *propagation) strand(instance, needed *sched.Resource, e *Edge) (result changes) {
	for leaf := range instance.Leaves() {
		if leaf.Assigned != nil {
			result = thenChanged
		}
	}
	if result != 0 || !instance.Is(sched.Decided) {
		p.upheaval = p.clock // nodes now rank differently, for any resource
	}
	p.placement.AssignNowhere(instance, sched.Cause{Kind: model.CauseNoPartner, Name: e.constraintID(), Resource: needed})
	return result
}

// instanceAction finds an action of an instance or, if inside is set and the
// instance is a container, of what runs in it.
func (p *propagation) instanceAction(instance *sched.Resource, task Task, scope *sched.Node, inside bool) *Action {
	if inside && instance.Inner != nil {
		return p.Newest(instance.Inner, task, nil)
	}
	return p.Newest(instance, task, scope)
}
