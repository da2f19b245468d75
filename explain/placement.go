package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// hosts returns the nodes that any of r is given, in the order of their names.
func (d *diagnosis) hosts(r *sched.Resource) []*sched.Node {
	if r.Kind == sched.Primitive {
		return one(r.Assigned)
	}
	var given sched.NodeSet
	for _, instance := range r.Instances() {
		for leaf := range instance.Leaves() {
			if leaf.Assigned != nil {
				given.Add(leaf.Assigned)
			}
		}
	}
	return only(d.w.Nodes, given.Has)
}

// candidates returns the nodes that anyone would expect r to be able to use.
func (d *diagnosis) candidates(r *sched.Resource) []*sched.Node {
	if bundle := r.Top(); bundle.Kind == sched.Bundle && r.Outermost().Kind == sched.Clone {
		var inside []*sched.Node
		for _, replica := range bundle.Replicas {
			if replica.Node != nil && (replica.Instance == r || r.Kind == sched.Clone) {
				inside = append(inside, replica.Node)
			}
		}
		return inside
	}
	isGuest := func(launched *sched.Resource) bool {
		return launched.Is(sched.Connection) && !launched.Is(sched.Bundled)
	}
	needsClusterNode := r.Is(sched.Connection|sched.FenceDevice) || slices.ContainsFunc(r.Launched, isGuest)
	return only(d.w.Nodes, func(n *sched.Node) bool {
		return n.Connection == nil || !n.Connection.Is(sched.Bundled|sched.Removed) && !needsClusterNode
	})
}

// whyNowhere tells why r, or some of it, is given no node.
func (d *diagnosis) whyNowhere(r *sched.Resource) []*reason {
	return d.oncePlacing(about(ofNoNode, int32(r.ID), nil), r, func() []*reason { return d.whyWithoutNode(r) })
}

// oncePlacing answers a question about r's place. If that leads only back to itself,
// the loop is the cause.
func (d *diagnosis) oncePlacing(q question, r *sched.Resource, work func() []*reason) []*reason {
	return d.once(q, func() []*reason {
		reasons := work()
		if len(rootsOf(reasons)) == 0 && d.onlyCircle(q) {
			return d.colocationLoopReasons(r.Top())
		}
		return reasons
	})
}

func (d *diagnosis) whyWithoutNode(r *sched.Resource) []*reason {
	nodes := d.candidates(r)
	if r.Kind != sched.Primitive {
		return d.whyNotOn(r, nodes)
	}
	// Where siblings run is not the reason why there is no room for one more.
	full := only(nodes, func(n *sched.Node) bool { return d.hasStep(r, n, model.CauseCloneNodeMax) })
	if len(full) == 0 || len(full) == len(nodes) {
		return d.whyUnassigned(r, nodes)
	}
	reasons := d.whyUnassigned(r, only(nodes, func(n *sched.Node) bool { return !slices.Contains(full, n) }))
	if !r.Is(sched.Bundled) && !slices.ContainsFunc(d.named[r.ConfigName], func(sibling *sched.Resource) bool { return sibling.Assigned != nil }) {
		return reasons
	}
	return also(reasons, asides(d.nodeLimitReason(collectiveOf(r), full))...)
}

// collectiveOf returns the clone or bundle that limits the copies of r.
func collectiveOf(r *sched.Resource) *sched.Resource {
	if clone := r.Outermost(); clone.Kind == sched.Clone {
		return clone
	}
	return r.Top()
}

func (d *diagnosis) hasStep(r *sched.Resource, n *sched.Node, kind model.CauseKind) bool {
	return slices.ContainsFunc(d.stepsOn(r, n), func(s sched.Step) bool { return s.Cause.Kind == kind })
}

// whyUnassigned tells why a primitive that has no node did not get one of these.
func (d *diagnosis) whyUnassigned(r *sched.Resource, nodes []*sched.Node) []*reason {
	if d == d.story.rest && d.story.isFailedRemote(r.Name) {
		return failedRemote(r.Name)
	}
	if taken := d.takenNameReason(r); taken != nil {
		return also([]*reason{taken}, d.whyKeptStopped(r)...)
	}
	switch cause := lastNote(r, sched.AboutPlacement); cause.Kind {
	case model.CauseLeftAlone:
		return also(also(d.whyUnmanaged(r), d.whyKeptStopped(r)...), d.whyBannedAnyway(r, nodes)...)
	case model.CauseNoPartner:
		return d.whyPartnerless(r, cause, nodes)
	case model.CauseClusterOption, model.CauseCloneMax:
		if barred := only(nodes, func(n *sched.Node) bool { return d.firmlyBarred(r, n) }); cause.Kind == model.CauseCloneMax && len(barred) == len(nodes) {
			return also(d.whyBarred(r, nodes), d.reasonsFor(cause, r)...)
		}
		return also(also(d.reasonsFor(cause, r), d.whyKeptStopped(r)...), d.whyBannedAnyway(r, nodes)...)
	}
	if len(nodes) == 0 {
		return []*reason{fact(model.CauseNoUsableNode, nil, nil, "the cluster has no node that could run it")}
	}
	return d.whyBarred(r, nodes)
}

// whyBannedAnyway tells of the bans that would keep a stopped primitive off all the
// nodes, had the scheduler come as far as looking for one.
func (d *diagnosis) whyBannedAnyway(r *sched.Resource, nodes []*sched.Node) []*reason {
	if len(r.Active) > 0 || len(nodes) == 0 || !d.barredEverywhere(r, nodes) {
		return nil
	}
	return d.whyBarred(r, nodes)
}

// whyNotOn tells why r is given none of the nodes.
func (d *diagnosis) whyNotOn(r *sched.Resource, nodes []*sched.Node) []*reason {
	if len(nodes) == 0 {
		return nil
	}
	return d.oncePlacing(about(ofAbsence, int32(r.ID), nodes), r, func() []*reason {
		switch {
		case r.Kind == sched.Group:
			return d.whyGroupNotOn(r, nodes)
		case r.Kind != sched.Primitive:
			return d.whyNoInstanceOn(r, nodes)
		case r.Assigned == nil:
			return d.whyUnassigned(r, nodes)
		case lastNote(r, sched.AboutPlacement).Kind == model.CauseLeftAlone:
			return d.whyUnmanaged(r)
		}
		nodes = only(nodes, func(n *sched.Node) bool { return n != r.Assigned })
		if telling := only(nodes, func(n *sched.Node) bool { return !d.isBystander(r, n) }); len(telling) > 0 {
			nodes = telling
		}
		closed := only(nodes, func(n *sched.Node) bool { return !tableOf(r).Usable(n) })
		if len(closed) == len(nodes) {
			return d.whyBarred(r, closed)
		}
		return also(d.whyOutscored(r, only(nodes, tableOf(r).Usable)), d.whyBarred(r, closed)...)
	})
}

// whyGroupNotOn asks the first member that is not there: the rest follow it.
func (d *diagnosis) whyGroupNotOn(group *sched.Resource, nodes []*sched.Node) (reasons []*reason) {
	for _, member := range group.Children {
		if slices.Contains(nodes, member.Assigned) {
			continue
		}
		if reasons == nil || member.Assigned == nil && d.barredEverywhere(member, nodes) {
			reasons = also(reasons, d.whyNotOn(member, nodes)...)
		}
	}
	return reasons
}

func (d *diagnosis) barredEverywhere(r *sched.Resource, nodes []*sched.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *sched.Node) bool { return !d.firmlyBarred(r, n) })
}

func firstLeaf(r *sched.Resource) *sched.Resource {
	for r.Kind != sched.Primitive {
		r = r.Instances()[0]
	}
	return r
}
