package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// whyNoInstanceOn tells why a clone or bundle has no working instance on the nodes.
func (d *diagnosis) whyNoInstanceOn(collective *sched.Resource, nodes []*sched.Node) (reasons []*reason) {
	instances := collective.Instances()
	var taken sched.NodeSet
	for _, instance := range instances {
		n := intendedNode(instance)
		if n == nil || !slices.Contains(nodes, n) {
			continue
		}
		taken.Add(n)
		for leaf := range instance.Leaves() {
			switch {
			case leaf.Is(sched.Blocked):
				reasons = also(reasons, d.whyUnmanaged(leaf)...)
			case leaf.Assigned == nil:
				reasons = also(reasons, d.whyNotOn(leaf, one(n))...)
			case leaf.Inner != nil && leaf.Inner.Assigned == nil:
				reasons = also(reasons, d.whyNowhere(leaf.Inner)...)
			}
		}
	}
	empty := only(nodes, func(n *sched.Node) bool { return !taken.Has(n) })
	if len(empty) == 0 {
		return reasons
	}
	if spare := spareInstance(collective); spare != nil {
		return also(reasons, d.whyNotOn(spare, empty)...)
	}
	first := firstLeaf(instances[0])
	closed := only(empty, func(n *sched.Node) bool { return d.firmlyBarred(first, n) })
	reasons = also(reasons, d.whyBarred(first, closed)...)
	open := only(empty, func(n *sched.Node) bool { return !slices.Contains(closed, n) })
	if len(open) == 0 {
		return reasons
	}
	if doubled := doubledInstance(collective); doubled != nil {
		link := fact(model.CauseMember, doubled, nil, "%s shares %s with another instance", doubled.Name, doubled.PlannedNode().Name)
		if stays := link.onlySince(d.whyNotOn(doubled, open)); len(stays) > 0 {
			return also(reasons, stays...)
		}
	}
	return also(reasons, d.totalLimitReason(collective))
}

// doubledInstance returns an instance whose node has an earlier one too, or nil.
func doubledInstance(collective *sched.Resource) *sched.Resource {
	var taken sched.NodeSet
	for _, instance := range collective.Instances() {
		if n := instance.PlannedNode(); n != nil {
			if taken.Has(n) {
				return instance
			}
			taken.Add(n)
		}
	}
	return nil
}

// intendedNode returns the node that r was given, even if an ordering between
// interleaved clones then took that away.
func intendedNode(r *sched.Resource) *sched.Node {
	if n := r.PlannedNode(); n != nil {
		return n
	}
	for _, note := range slices.Backward(firstLeaf(r).Trace.Notes) {
		if note.Topic == sched.AboutPlacement && note.Cause.Kind != model.CauseNoPartner {
			if lastNote(firstLeaf(r), sched.AboutPlacement).Kind == model.CauseNoPartner {
				return note.Cause.Node
			}
			break
		}
	}
	return nil
}

// spareInstance returns an instance that was free to take any node, or nil.
func spareInstance(collective *sched.Resource) *sched.Resource {
	for _, instance := range collective.Instances() {
		if intendedNode(instance) == nil && !instance.Is(sched.Removed) && lastNote(firstLeaf(instance), sched.AboutPlacement).Kind != model.CauseCloneMax {
			return instance
		}
	}
	return nil
}

// whyPartnerless explains an instance that lacks the instance it is paired with.
func (d *diagnosis) whyPartnerless(r *sched.Resource, cause sched.Cause, nodes []*sched.Node) []*reason {
	open := only(nodes, func(n *sched.Node) bool { return !d.firmlyBarred(r, n) })
	intended := intendedNode(r)
	if intended != nil {
		open = one(intended)
	}
	if len(open) == 0 {
		return d.whyBarred(r, nodes)
	}
	link := fact(model.CauseNoPartner, r, nil, "%s needs an instance of %s on its own node%s", nameOf(r), cause.Resource.Name, d.citation(cause.Name))
	if _, ordered := d.constraintNamed(cause.Name).(*model.Order); ordered {
		link.Text = nameOf(r.Top()) + " can start only after " + cause.Resource.Name + " starts on the same node" + d.citation(cause.Name)
	} else if c := d.colocationBehind(r, cause); c != nil {
		link.Text = d.bondReason(c).Text
	}
	reasons := []*reason{link.constraint(cause.Name).since(d.whyNotOn(cause.Resource, open)...)}
	if len(d.hosts(cause.Resource)) == 0 {
		return also(link.onlySince(link.because), d.whyKeptStopped(r)...)
	}
	if intended != nil {
		return also(reasons, d.whyKeptStopped(r)...)
	}
	return also(reasons, d.whyBarred(r, only(nodes, func(n *sched.Node) bool { return !slices.Contains(open, n) }))...)
}
