package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// whyUnavailable tells why nodes can run nothing. Those with one reason share it.
func (d *diagnosis) whyUnavailable(nodes []*sched.Node) []*reason {
	return d.once(about(ofNodes, 0, nodes), func() (reasons []*reason) {
		var causes []sched.Cause
		for _, n := range nodes {
			for _, c := range d.conditionOf(n) {
				switch {
				case c.Kind == model.CauseFailureResponse && c.Value == string(model.OnFailStandby):
					reasons = also(reasons, fact(c.Kind, nil, one(n), "%s is put in standby", n.Name).since(d.reasonsFor(c, c.Resource)...))
				case c.Kind == model.CauseFailureResponse, c.Kind == model.CauseTicketMissing, c.Kind == model.CauseNoQuorum:
					reasons = also(reasons, fact(model.CauseFencing, nil, one(n), "%s must be fenced", n.Name).since(d.reasonsFor(c, c.Resource)...))
				default:
					causes = append(causes, c)
				}
			}
		}
		return also(reasons, d.reasonsForNodes(causes)...)
	})
}

// conditionOf returns the causes of a node's being unavailable.
func (d *diagnosis) conditionOf(n *sched.Node) []sched.Cause {
	if n.Available() {
		return nil
	}
	causes := only(notes(n.Trace, sched.AboutNode), func(c sched.Cause) bool { return c.Kind != model.CauseUnfenceable })
	// The first sign of a lost node is enough: each resource on it is another.
	if first := slices.IndexFunc(causes, func(c sched.Cause) bool {
		return c.Kind == model.CauseNodeState || c.Kind == model.CauseActiveOnLostNode
	}); first >= 0 {
		rest := only(causes[first+1:], func(c sched.Cause) bool { return c.Kind != model.CauseActiveOnLostNode })
		causes = append(causes[:first+1], rest...)
	}
	attributesOnly := !slices.ContainsFunc(causes, func(c sched.Cause) bool { return c.Kind != model.CauseNodeAttribute })
	// The engine marks no node as offline or unseen, because each starts out so.
	switch {
	case !attributesOnly || n.Is(sched.Online) && len(causes) > 0:
	case n.Is(sched.Unclean) && !n.Is(sched.Remote):
		causes = append(causes, sched.NodeState(n, sched.PeerUnseen))
	default:
		causes = only(causes, func(c sched.Cause) bool { return c.Name != "shutdown" })
		causes = append(causes, sched.NodeState(n, sched.PeerOffline))
	}
	return causes
}

// whyUnclean tells why a node must be fenced.
func (d *diagnosis) whyUnclean(n *sched.Node) []*reason {
	causes := d.conditionOf(n)
	if n.Available() { // a guest is available again as soon as its connection is placed
		causes = notes(n.Trace, sched.AboutNode)
	}
	grave := only(causes, func(c sched.Cause) bool {
		return c.Kind != model.CauseNodeAttribute && c.Condition != sched.ConnectionStopping
	})
	if reasons := d.reasonsForNodes(grave); len(reasons) > 0 {
		return reasons
	}
	return d.reasonsForNodes(causes)
}

func (d *diagnosis) reasonsForNodes(causes []sched.Cause) (reasons []*reason) {
	shared := func(c sched.Cause) sched.Cause {
		switch c.Kind {
		case model.CauseNodeAttribute:
			c.Node, c.Value = nil, ""
		case model.CauseNodeState:
			c.Node = nil
		}
		return c
	}
	for _, alike := range partition(causes, shared) {
		var nodes []*sched.Node
		for _, c := range alike {
			nodes = append(nodes, c.Node)
		}
		switch c := alike[0]; c.Kind {
		case model.CauseNodeAttribute:
			reasons = also(reasons, d.modeReason(c.Name, nodes))
		case model.CauseNodeState:
			reasons = also(reasons, d.whyInCondition(c.Condition, nodes)...)
		default:
			reasons = also(reasons, d.reasonsFor(c, c.Resource)...)
		}
	}
	return reasons
}

// unplacedNodes tells of remote nodes that become available only later in the scheduling.
func unplacedNodes(nodes []*sched.Node) *reason {
	return fact(model.CauseNodeUnavailable, nil, nodes, "the scheduler decides this before it has placed what provides %s", listNodes(nodes))
}

func (d *diagnosis) modeReason(attribute string, nodes []*sched.Node) *reason {
	if attribute == "shutdown" {
		return fact(model.CauseNodeShutdown, nil, nodes, "%s shutting down", are(nodes)).setting(attribute)
	}
	return fact(model.CauseNodeAttribute, nil, nodes, "%s in %s", are(nodes), attribute).setting(attribute).
		mendedBy(func() []remedy { return d.mender().leaveMode(attribute, nodes) })
}

// nodeStateReason tells of nodes that are not members in good standing.
func (d *diagnosis) nodeStateReason(condition sched.Condition, nodes []*sched.Node) *reason {
	names := listNodes(nodes)
	said := func(format string, args ...any) *reason {
		return fact(model.CauseNodeState, nil, nodes, format, args...)
	}
	switch condition {
	case sched.PeerOffline:
		return said("%s offline", are(nodes)).mendedBy(func() []remedy { return startNodes(nodes) })
	case sched.PeerUnseen:
		return said("%s %s not been seen since the cluster started", names, prose.Agree(len(nodes), "has", "have")).setting("startup-fencing").
			detail("With startup-fencing=true, such a node counts as unclean: it might be running anything.").
			mendedBy(func() []remedy { return startNodes(nodes) })
	case sched.PeerLost:
		return said("%s left the cluster unexpectedly", names)
	case sched.PeerProcessDied, sched.PeerUnexpectedlyDown:
		return said("Pacemaker has died on %s", names).detail("The node is still a member of the cluster, and did not ask to shut down.")
	case sched.PeerJoining:
		return said("%s still joining the cluster", are(nodes))
	case sched.FencingRequested:
		return said("the fencing of %s was requested through the node attribute terminate", names).setting("terminate")
	case sched.PeerPendingTooLong:
		return said("Pacemaker did not come up on %s within node-pending-timeout", names).setting("node-pending-timeout")
	case sched.PeerRefused:
		return said("the cluster refused to let %s join", names)
	}
	return said("the recorded state of %s makes no sense", names)
}

// reasonsForNode is the part of [diagnosis.reasonsFor] for the causes that concern a node.
func (d *diagnosis) reasonsForNode(c sched.Cause) []*reason {
	n, nodes := c.Node, one(c.Node)
	switch c.Kind {
	case model.CauseNodeAttribute, model.CauseNodeState:
		return d.reasonsForNodes([]sched.Cause{c})
	case model.CauseNodeShutdown:
		if n.Is(sched.Remote) && !n.Attributes.Has("shutdown") {
			return d.whyUnavailable(nodes)
		}
		return []*reason{d.modeReason("shutdown", nodes)}
	case model.CauseNodeUnavailable:
		reasons := d.whyUnavailable(nodes)
		if n.Guest() && n.Launcher().Assigned == nil {
			reasons = also(reasons, d.connectionReasons(sched.Cause{Resource: n.Connection})...)
		}
		if n.Is(sched.NeedsReset) {
			reasons = also(reasons, d.whyUnclean(n)...)
		}
		if n.Is(sched.Unclean) && !d.w.CanFence(n) {
			reasons = also(reasons, d.whyUnfenceable(n)...)
		}
		if len(reasons) == 0 && n.Available() {
			return []*reason{unplacedNodes(nodes)}
		}
		return reasons
	case model.CauseUnfenceable:
		return d.whyUnfenceable(n)
	case model.CauseActiveOnLostNode:
		lost := fact(c.Kind, c.Resource, nodes, "%s is recorded as active on %s, which cannot be reached", nameOf(c.Resource), n.Name)
		return []*reason{lost.since(d.whyLost(n)...)}
	case model.CauseGuestFenced:
		if n == nil {
			return d.whyFailedWithin(c.Resource)
		}
		return fact(c.Kind, n.Launcher(), nodes, "the guest node %s must be recovered", n.Name).onlySince(d.whyLost(n))
	case model.CauseConnectionState:
		return d.connectionReasons(c)
	case model.CauseFencing:
		if n.Is(sched.Unclean | sched.NeedsReset) {
			return d.whyUnclean(n)
		}
		return []*reason{d.unfencingReason(n, c.Value)}
	}
	return d.reasonsForPromotion(c)
}

// whyLost is like unclean, for use while explaining one of the node's own causes.
func (d *diagnosis) whyLost(n *sched.Node) []*reason {
	return d.once(about(ofNodes, 1, one(n)), func() []*reason {
		reasons := d.reasonsForNodes(only(notes(n.Trace, sched.AboutNode), func(c sched.Cause) bool {
			return c.Kind != model.CauseNodeAttribute && c.Kind != model.CauseUnfenceable && (c.Kind != model.CauseActiveOnLostNode || c.Node != n)
		}))
		if c := n.Connection; len(reasons) == 0 && c != nil && c.CurrentNode() != nil {
			reasons = d.whyUnavailable(one(c.CurrentNode()))
		}
		switch {
		case len(reasons) > 0:
		case n.Is(sched.Remote):
			said := fact(model.CauseConnectionState, n.Connection, one(n), "the connection to node %s is down while resources are recorded as active there", n.Name)
			reasons = append(reasons, said)
		default:
			reasons = append(reasons, d.nodeStateReason(sched.PeerOffline, one(n)))
		}
		return reasons
	})
}

// whyFailedWithin tells of the failures of what a launcher runs.
func (d *diagnosis) whyFailedWithin(launcher *sched.Resource) (reasons []*reason) {
	for _, r := range launcher.Launched {
		reasons = also(reasons, d.whyFailed(r)...)
	}
	return reasons
}

// connectionReasons tells how the resource behind a remote node takes the node down.
func (d *diagnosis) connectionReasons(c sched.Cause) []*reason {
	r := c.Resource
	switch launcher := r.Launcher; {
	case c.Condition == sched.ConnectionUnmanaged:
		return fact(c.Kind, r, nil, "the connection to node %s is unmanaged", r.Name).onlySince(d.whyUnmanaged(r))
	case c.Condition == sched.ConnectionFailed && r.Is(sched.Failed):
		return d.once(about(ofFailure, int32(r.ID), nil), func() []*reason { return d.whyFailed(r) })
	case c.Condition == sched.ConnectionFailed:
		link := fact(c.Kind, r, nil, "the connection to node %s is lost, and no other node can take it over", r.Name)
		return []*reason{link.since(d.whyNowhere(r)...)}
	case launcher != nil && launcher.Assigned == nil:
		return fact(c.Kind, r, nil, "node %s is provided by %s", r.Name, launcher.Name).onlySince(d.whyNowhere(launcher))
	}
	return fact(c.Kind, r, nil, "the connection to node %s cannot run", r.Name).onlySince(d.whyNowhere(r))
}

// whyUnfenceable tells why a node cannot be fenced.
func (d *diagnosis) whyUnfenceable(n *sched.Node) (reasons []*reason) {
	link := fact(model.CauseUnfenceable, nil, one(n), "%s cannot be fenced", n.Name)
	switch {
	case n.Guest():
		for _, host := range only(n.Launcher().Active, func(host *sched.Node) bool { return !host.Is(sched.Online) && !host.Guest() }) {
			reasons = also(reasons, d.reasonsFor(sched.Cause{Kind: model.CauseNodeUnavailable, Node: host}, nil)...)
		}
		if len(reasons) == 0 {
			reasons = append(reasons, fact(model.CauseConnectionState, n.Launcher(), nil, "%s runs on a guest node that cannot be reached", n.Launcher().Name))
		}
	case !d.w.Fencing:
		reasons = append(reasons, fact(model.CauseClusterOption, nil, nil, "stonith-enabled=false rules out fencing").setting("stonith-enabled"))
	case !d.w.HasFenceDevice:
		reasons = d.reasonsFor(sched.Cause{Kind: model.CauseNoFenceDevice}, nil)
	case !d.w.CanFence(n):
		reasons = append(reasons, d.quorumReason())
	case d.w.Maintenance:
		reasons = append(reasons, d.optionReason("maintenance-mode", "true"))
	default:
		reasons = append(reasons, fact(model.CauseLeftAlone, nil, nil, "no resource is managed"))
	}
	return []*reason{link.since(reasons...)}
}
