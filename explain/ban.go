package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// influence is what one cause does to a resource's scores, on one or more nodes.
type influence []sched.Step

func (f influence) cause() sched.Cause { return f[0].Cause }

func (f influence) nodes() []*sched.Node {
	nodes := make([]*sched.Node, len(f))
	for i, step := range f {
		nodes[i] = step.Node
	}
	return prose.Distinct(nodes)
}

func (f influence) on(n *sched.Node) sched.Step {
	return f[slices.IndexFunc(f, func(s sched.Step) bool { return s.Node == n })]
}

func isBan(step sched.Step) bool { return step.Amount <= -model.Infinity }

// origin is the part of a cause that stays the same from node to node.
type origin struct {
	kind     model.CauseKind
	name     string
	resource string
	ban      bool
}

func originOf(step sched.Step) origin {
	c := step.Cause
	o := origin{kind: c.Kind, name: c.Name, ban: isBan(step)}
	if c.Kind == model.CauseRoleChange {
		o.name = c.Resource.Name // each instance has its own reasons
	}
	if c.Resource != nil {
		o.resource = nameOf(c.Resource)
	}
	return o
}

// secondHand reports whether a kind of ban only passes on how others were placed.
func secondHand(kind model.CauseKind) bool {
	switch kind {
	case model.CausePrimary, model.CauseDependent, model.CauseCloneNodeMax, model.CauseCloneMax, model.CauseCollectiveBan, model.CauseNodeUnavailable,
		model.CauseCapacity, model.CauseSharedCapacity, model.CausePromotion, model.CauseReplicaNode:
		return true
	}
	return false
}

// firmlyBarred reports whether r could not have the node however others were placed.
func (d *diagnosis) firmlyBarred(r *sched.Resource, n *sched.Node) bool {
	return !n.Available() || !tableOf(r).Has(n) || slices.ContainsFunc(d.stepsOn(r, n), func(s sched.Step) bool {
		return isBan(s) && !secondHand(s.Cause.Kind) && !d.isEcho(r, s)
	})
}

// isEcho reports whether a ban only repeats that r has been refused a node.
func (d *diagnosis) isEcho(r *sched.Resource, step sched.Step) bool {
	return step.Cause.Kind == model.CauseStoppedRole && len(d.roleLimits(r, sched.Started)) == 0
}

// obstacles returns the steps that keep r off a node. Each ban suffices alone.
// A node that is unavailable, or not in r's table, gets a step that says so.
func (d *diagnosis) obstacles(r *sched.Resource, n *sched.Node) (found []sched.Step) {
	barring := func(kind model.CauseKind) sched.Step {
		return sched.Step{Cause: sched.Cause{Kind: kind}, Node: n, Amount: -model.Infinity}
	}
	if !n.Available() {
		found = append(found, barring(model.CauseNodeUnavailable))
	}
	if !tableOf(r).Has(n) {
		return append(found, barring(model.CauseNoUsableNode))
	}
	steps, firm := d.stepsOn(r, n), d.firmlyBarred(r, n)
	for _, step := range steps {
		switch c := step.Cause; {
		case !isBan(step) && !d.lacksPrimary(r, step), d.isEcho(r, step):
		case !isBan(step) && tableOf(r).Score(n) >= 0:
		case c.Kind == model.CauseNodeUnavailable && !n.Available(), c.Kind == model.CauseNodeScore && !n.Available():
		case c.Kind == model.CausePrimary && d.lacksPrimary(r, step), c.Kind == model.CausePrimary && n.Available() && d.firmlyBarred(firstLeaf(c.Resource), n):
			found = append(found, step)
		case !firm || !secondHand(c.Kind):
			found = append(found, step)
		}
	}
	if bans := only(found, isBan); len(bans) > 0 {
		// A total below zero would rule the node out even once it is back.
		isOwnDislike := func(s sched.Step) bool {
			return s.Amount < 0 && !isBan(s) && s.Cause.Kind == model.CauseLocationConstraint
		}
		if !n.Available() && r.Assigned == nil && d.potential(r, n) < 0 {
			return append(bans, only(steps, isOwnDislike)...)
		}
		return bans
	}
	if tableOf(r).Score(n) >= 0 { // so the node came up only after r was placed
		return []sched.Step{barring(model.CauseNodeUnavailable)}
	}
	return only(steps, func(s sched.Step) bool { return s.Amount < 0 })
}

// lacksPrimary reports whether a step comes from a primary that runs nowhere.
func (d *diagnosis) lacksPrimary(r *sched.Resource, step sched.Step) bool {
	if step.Cause.Kind != model.CausePrimary {
		return false
	}
	primary := step.Cause.Resource
	if primary.Kind != sched.Primitive && d.colocationBehind(r, step.Cause).PrimaryRole == sched.Promoted {
		return len(promotedInstances(primary)) == 0
	}
	for leaf := range primary.Leaves() {
		if leaf.Assigned != nil {
			return false
		}
	}
	return true
}

// whyBarred tells why r can use none of the nodes. A cause that rules them all out
// makes the others beside the point, unless those would do so too.
func (d *diagnosis) whyBarred(r *sched.Resource, nodes []*sched.Node) (reasons []*reason) {
	var steps []sched.Step
	for _, n := range nodes {
		found := d.obstacles(r, n)
		// Among several nodes, the state of one that r was never meant for is a distraction.
		if len(nodes) > 1 && len(found) > 1 && !n.Available() && slices.ContainsFunc(found, func(s sched.Step) bool {
			return s.Cause.Kind == model.CauseExclusiveLocation || s.Cause.Kind == model.CauseLocationConstraint && n.Is(sched.Remote)
		}) {
			found = found[1:]
		}
		steps = append(steps, found...)
	}
	listed := len(only(nodes, tableOf(r).Has)) // a missing primary bans only these, but would ban any
	var sweeping, partial []influence
	var covered sched.NodeSet
	for _, part := range partition(steps, originOf) {
		f := influence(part)
		if reach := f.nodes(); len(reach) == len(nodes) || isBan(f[0]) && d.lacksPrimary(r, f[0]) && len(reach) == listed {
			sweeping = append(sweeping, f)
		} else {
			partial = append(partial, f)
			for _, n := range reach {
				covered.Add(n)
			}
		}
	}
	slices.SortStableFunc(sweeping, func(a, b influence) int { return remoteness(a.cause().Kind) - remoteness(b.cause().Kind) })
	for _, f := range sweeping {
		reasons = also(reasons, d.influenceReasons(r, f)...)
	}
	decisive := len(rootsOf(reasons)) == 0 || len(only(nodes, covered.Has)) == len(nodes)
	for _, f := range partial {
		if decisive {
			reasons = also(reasons, d.influenceReasons(r, f)...)
		} else if d.all {
			reasons = also(reasons, asides(d.influenceReasons(r, f)...)...)
		}
	}
	if d.all {
		reasons = also(reasons, d.undecisiveAsides(r, nodes)...)
	}
	return reasons
}

// remoteness puts what is wrong with a resource itself before what is wrong with
// others, and that before the state of the nodes.
func remoteness(kind model.CauseKind) int {
	switch {
	case kind == model.CauseNodeUnavailable:
		return 2
	case secondHand(kind):
		return 1
	}
	return 0
}

// undecisiveAsides returns, as asides, the finite scores on nodes that r cannot use.
func (d *diagnosis) undecisiveAsides(r *sched.Resource, nodes []*sched.Node) (reasons []*reason) {
	var steps []sched.Step
	for _, n := range nodes {
		if tableOf(r).Score(n) <= -model.Infinity {
			steps = append(steps, d.finiteSteps(r, n)...)
		}
	}
	for _, f := range partition(steps, originOf) {
		reasons = append(reasons, asides(d.influenceReasons(r, f)...)...)
	}
	return reasons
}

// influenceReasons puts into words what a cause does to r's scores.
func (d *diagnosis) influenceReasons(r *sched.Resource, f influence) []*reason {
	cause, nodes, name := f.cause(), f.nodes(), nameOf(r)
	var said *reason
	switch cause.Kind {
	case model.CauseNodeUnavailable:
		if reasons := d.whyUnavailable(nodes); len(reasons) > 0 {
			return reasons
		}
		said = unplacedNodes(nodes)
	case model.CauseNoUsableNode:
		said = d.notAllowedReason(r, nodes)
	case model.CauseNodeScore:
		if !nodes[0].Available() {
			return d.whyUnavailable(nodes)
		}
		said = fact(cause.Kind, nil, nodes, "the nodes' own configuration gives every resource %s", amounts(f))
	case model.CauseLocationConstraint:
		said = d.locationReason(f)
	case model.CauseNodeHealth:
		said = d.healthReason(f)
	case model.CauseStickiness:
		said = d.stickinessReason(cause.Resource, f[0])
	case model.CauseMigrationThreshold:
		said = d.thresholdReason(f)
	case model.CauseCapacity, model.CauseSharedCapacity:
		said = d.capacityReason(f)
	case model.CausePrimary:
		return d.primaryReasons(r, f)
	case model.CauseDependent:
		said = d.dependentReason(r, f)
	case model.CauseCloneNodeMax:
		said = d.nodeLimitReason(cause.Resource, nodes)
	case model.CauseCollectiveBan:
		return d.whyBarred(cause.Resource, nodes)
	case model.CauseStoppedRole:
		return d.whyKeptStopped(r)
	case model.CauseUnmanagedHere:
		said = fact(cause.Kind, r, nodes, "%s is held on %s, where it runs unmanaged", name, listNodes(nodes)).since(d.whyUnmanaged(cause.Resource)...)
	case model.CauseExclusiveLocation:
		said = d.exclusiveReason(r, nodes)
	case model.CauseRemoteNode:
		said = fact(cause.Kind, r, nodes, "%s cannot run on a Pacemaker Remote node such as %s", name, nodes[0].Name).
			detail("Fence devices, remote connections and guests need a full cluster node.")
	case model.CauseInsideLauncher, model.CauseReplicaNode:
		said = fact(cause.Kind, r, nodes, "%s runs only inside %s", name, cause.Resource.Name)
	case model.CausePromotionScore, model.CauseNoPromotionScore:
		said = d.promotionScoreReason(f)
	case model.CauseFailedOperation, model.CauseFailureResponse:
		said = d.failureReason(cause, nodes)
	default:
		return d.reasonsFor(cause, r)
	}
	return []*reason{said}
}

// amounts returns "+100 on n1 and n2, +50 on n3".
func amounts(f influence) string {
	return perNode(f.nodes(), func(n *sched.Node) string { return signed(f.on(n).Amount) })
}
