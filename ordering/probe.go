package ordering

import "github.com/pacesim/pacesim/sched"

// orderProbes puts each probe before the actions that its result could cause or
// prevent. A probe may find its resource running, and so make it stop.
func (p *propagation) orderProbes(resources []*sched.Resource) {
	for _, top := range resources {
		for r := range top.Leaves() {
			var walks []restartWalk
			for _, probe := range p.list(r).probes {
				for e := probe.outputs; e != nil; e = e.nextOutput {
					p.holdBackInstances(probe, e)
					for _, restart := range p.restartsFrom(e.then, r, &walks) {
						p.Link(probe, restart, Ordered)
					}
				}
			}
		}
	}
	for o := range p.orderings.All() {
		p.probeBeforeWhatFollowsStop(o)
	}
}

// holdBackInstances keeps a clone's inactive instances from starting while a
// probe cannot run. Those that are active stay so.
func (p *propagation) holdBackInstances(probe *Action, e *Edge) {
	clone := e.then.Resource
	if probe.Is(Runnable) || e.given&UnrunnableFirstBlocks != 0 || e.then.Task != Start ||
		clone.Kind != sched.Clone || clone != probe.Resource.Outermost() {
		return
	}
	for out := e.then.outputs; out != nil; out = out.nextOutput {
		if a := out.then; a.Task == Start && a.Resource.Outermost() == clone && len(a.Resource.Active) == 0 {
			p.Link(probe, a, Ordered|UnrunnableFirstBlocks)
		}
	}
}

// restartWalk finds the stops and demotions that an action could lead to, if
// the probed resource turned out to need it.
type restartWalk struct {
	*propagation
	from     *Action
	probed   *sched.Resource
	restarts []*Action
}

// restartsFrom walks from an action, unless an earlier probe of the resource
// has: no walk passes through a probe, so the new edges change nothing.
func (p *propagation) restartsFrom(from *Action, probed *sched.Resource, done *[]restartWalk) []*Action {
	for _, w := range *done {
		if w.from == from {
			return w.restarts
		}
	}
	w := restartWalk{propagation: p, from: from, probed: probed}
	p.walks++
	w.visit(from)
	if from.Resource != nil {
		*done = append(*done, w)
	}
	return w.restarts
}

func (w *restartWalk) visit(a *Action) {
	if a.mark == w.walks {
		return
	}
	a.mark = w.walks
	r := a.Resource
	if r != nil && r.Kind == sched.Primitive && r != w.probed && (a.Task == Start || a.Task == Promote) {
		undo := a.Task.Inverse().Key()
		for _, restart := range w.list(r).actions {
			if restart.Key == undo && !restart.Is(Pseudo) {
				w.restarts = append(w.restarts, restart)
			}
		}
	}

	// The walk follows what an action implies, and enters a collective other than the
	// probed resource's own: all of it, or only the partner if it is interleaved.
	descends := r != nil && r.Kind != sched.Primitive && r != w.probed.Parent
	paired := descends && r.Kind >= sched.Clone && r.Is(sched.Interleave)
	var partner *sched.Resource
	if paired {
		partner = w.placement.Partner(w.probed, r, false)
	}
	for e := a.outputs; e != nil; e = e.nextOutput {
		next := e.then.Resource
		if e.given&FirstImpliesThen != 0 ||
			descends && next != nil && next.Parent == r && next.Kind <= sched.Group && (!paired || next == partner) {
			w.visit(e.then)
		}
	}
}

// probeBeforeWhatFollowsStop makes "stop R, then X" also mean "probe R, then X".
func (p *propagation) probeBeforeWhatFollowsStop(o *ordering) {
	r := o.first.resource
	if r == nil || !o.first.key.isStop() || r == o.then.resource || len(p.list(r).probes) == 0 ||
		o.then.resource == r.Launcher && o.then.key.isStop() {
		return
	}
	relation := o.relation
	if relation != IfRequiredOnSameNode && relation != IfOnSameNodeOrTarget {
		relation = Ordered | relation&(IfFirstUnmigratable|IfOnSameNode)
	}
	thens := p.matches(nil, o.then)
	for _, probe := range p.list(r).probes {
		for _, then := range thens {
			elsewhere := probe.Node != nil && probe.Node != then.Node
			switch {
			case then.Is(Unfencing) && probe.Node == then.Node:
				// The probe waits for the unfencing.
			case then.Is(Unfencing) && elsewhere && relation&IfOnSameNode != 0:
				// Propagation would disable this edge, and there are nodes² of them.
			case then.Task == Shutdown && elsewhere:
			default:
				p.link(probe, then, relation, o.constraint)
			}
		}
	}
}
