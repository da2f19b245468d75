package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// unavailable tells why nodes can run nothing. Those with one reason share it.
func (e *Explainer) unavailable(nodes []*sched.Node) []*reason {
	return e.once(about(whyUnavailable, 0, nodes), func() (reasons []*reason) {
		var causes []sched.Cause
		for _, n := range nodes {
			for _, c := range e.conditionOf(n) {
				switch {
				case c.Kind == model.CauseFailureResponse && c.Value == string(model.OnFailStandby):
					reasons = also(reasons, fact(c.Kind, nil, one(n), "%s is put in standby", n.Name).since(e.say(c, c.Resource)...))
				case c.Kind == model.CauseFailureResponse, c.Kind == model.CauseTicketMissing, c.Kind == model.CauseNoQuorum:
					reasons = also(reasons, fact(model.CauseFencing, nil, one(n), "%s must be fenced", n.Name).since(e.say(c, c.Resource)...))
				default:
					causes = append(causes, c)
				}
			}
		}
		return also(reasons, e.sayOfNodes(causes)...)
	})
}

// conditionOf returns the causes of a node's being unavailable.
func (e *Explainer) conditionOf(n *sched.Node) []sched.Cause {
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

// unclean tells why a node must be fenced.
func (e *Explainer) unclean(n *sched.Node) []*reason {
	causes := e.conditionOf(n)
	if n.Available() { // a guest is available again as soon as its connection is placed
		causes = notes(n.Trace, sched.AboutNode)
	}
	grave := only(causes, func(c sched.Cause) bool {
		return c.Kind != model.CauseNodeAttribute && c.Condition != sched.ConnectionStopping
	})
	if reasons := e.sayOfNodes(grave); len(reasons) > 0 {
		return reasons
	}
	return e.sayOfNodes(causes)
}

func (e *Explainer) sayOfNodes(causes []sched.Cause) (reasons []*reason) {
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
			reasons = also(reasons, nodeMode(c.Name, nodes))
		case model.CauseNodeState:
			reasons = also(reasons, e.nodeState(c.Condition, nodes))
		default:
			reasons = also(reasons, e.say(c, c.Resource)...)
		}
	}
	return reasons
}

// unplacedNodes tells of remote nodes that become available only later in the scheduling.
func unplacedNodes(nodes []*sched.Node) *reason {
	return fact(model.CauseNodeUnavailable, nil, nodes, "the scheduler decides this before it has placed what provides %s", listNodes(nodes))
}

func nodeMode(attribute string, nodes []*sched.Node) *reason {
	if attribute == "shutdown" {
		return fact(model.CauseNodeShutdown, nil, nodes, "%s shutting down", are(nodes)).setting(attribute)
	}
	return fact(model.CauseNodeAttribute, nil, nodes, "%s in %s", are(nodes), attribute).setting(attribute).
		mendedBy(func() []remedy { return leaveMode(attribute, nodes) })
}

// nodeState tells of nodes that are not members in good standing.
func (e *Explainer) nodeState(condition sched.Condition, nodes []*sched.Node) *reason {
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

// sayOfNode is the part of [Explainer.say] for the causes that concern a node.
func (e *Explainer) sayOfNode(c sched.Cause) []*reason {
	n, nodes := c.Node, one(c.Node)
	switch c.Kind {
	case model.CauseNodeAttribute, model.CauseNodeState:
		return e.sayOfNodes([]sched.Cause{c})
	case model.CauseNodeShutdown:
		if n.Is(sched.Remote) && !n.Attributes.Has("shutdown") {
			return e.unavailable(nodes)
		}
		return []*reason{nodeMode("shutdown", nodes)}
	case model.CauseNodeUnavailable:
		reasons := e.unavailable(nodes)
		if n.Guest() && n.Launcher().Assigned == nil {
			reasons = also(reasons, e.connection(sched.Cause{Resource: n.Connection})...)
		}
		if n.Is(sched.NeedsReset) {
			reasons = also(reasons, e.unclean(n)...)
		}
		if n.Is(sched.Unclean) && !e.w.CanFence(n) {
			reasons = also(reasons, e.unfenceable(n)...)
		}
		if len(reasons) == 0 && n.Available() {
			return []*reason{unplacedNodes(nodes)}
		}
		return reasons
	case model.CauseUnfenceable:
		return e.unfenceable(n)
	case model.CauseActiveOnLostNode:
		lost := fact(c.Kind, c.Resource, nodes, "%s is recorded as active on %s, which cannot be reached", nameOf(c.Resource), n.Name)
		return []*reason{lost.since(e.lost(n)...)}
	case model.CauseGuestFenced:
		if n == nil {
			return e.failedWithin(c.Resource)
		}
		return fact(c.Kind, n.Launcher(), nodes, "the guest node %s must be recovered", n.Name).onlySince(e.lost(n))
	case model.CauseConnectionState:
		return e.connection(c)
	case model.CauseFencing:
		if n.Is(sched.Unclean | sched.NeedsReset) {
			return e.unclean(n)
		}
		return []*reason{unfenced(n, c.Value)}
	}
	return e.sayOfPromotion(c)
}

// lost is like unclean, for use while explaining one of the node's own causes.
func (e *Explainer) lost(n *sched.Node) []*reason {
	return e.once(about(whyUnavailable, 1, one(n)), func() []*reason {
		reasons := e.sayOfNodes(only(notes(n.Trace, sched.AboutNode), func(c sched.Cause) bool {
			return c.Kind != model.CauseNodeAttribute && c.Kind != model.CauseUnfenceable && (c.Kind != model.CauseActiveOnLostNode || c.Node != n)
		}))
		if c := n.Connection; len(reasons) == 0 && c != nil && c.CurrentNode() != nil {
			reasons = e.unavailable(one(c.CurrentNode()))
		}
		switch {
		case len(reasons) > 0:
		case n.Is(sched.Remote):
			said := fact(model.CauseConnectionState, n.Connection, one(n), "the connection to node %s is down while resources are recorded as active there", n.Name)
			reasons = append(reasons, said)
		default:
			reasons = append(reasons, e.nodeState(sched.PeerOffline, one(n)))
		}
		return reasons
	})
}

// failedWithin tells of the failures of what a launcher runs.
func (e *Explainer) failedWithin(launcher *sched.Resource) (reasons []*reason) {
	for _, r := range launcher.Launched {
		reasons = also(reasons, e.failed(r)...)
	}
	return reasons
}

// connection tells how the resource behind a remote node takes the node down.
func (e *Explainer) connection(c sched.Cause) []*reason {
	r := c.Resource
	switch launcher := r.Launcher; {
	case c.Condition == sched.ConnectionUnmanaged:
		return fact(c.Kind, r, nil, "the connection to node %s is unmanaged", r.Name).onlySince(e.unmanaged(r))
	case c.Condition == sched.ConnectionFailed && r.Is(sched.Failed):
		return e.once(about(whyFailed, int32(r.ID), nil), func() []*reason { return e.failed(r) })
	case c.Condition == sched.ConnectionFailed:
		link := fact(c.Kind, r, nil, "the connection to node %s is lost, and no other node can take it over", r.Name)
		return []*reason{link.since(e.nowhere(r)...)}
	case launcher != nil && launcher.Assigned == nil:
		return fact(c.Kind, r, nil, "node %s is provided by %s", r.Name, launcher.Name).onlySince(e.nowhere(launcher))
	}
	return fact(c.Kind, r, nil, "the connection to node %s cannot run", r.Name).onlySince(e.nowhere(r))
}

// unfenceable tells why a node cannot be fenced.
func (e *Explainer) unfenceable(n *sched.Node) (reasons []*reason) {
	link := fact(model.CauseUnfenceable, nil, one(n), "%s cannot be fenced", n.Name)
	switch {
	case n.Guest():
		for _, host := range only(n.Launcher().Active, func(host *sched.Node) bool { return !host.Is(sched.Online) && !host.Guest() }) {
			reasons = also(reasons, e.say(sched.Cause{Kind: model.CauseNodeUnavailable, Node: host}, nil)...)
		}
		if len(reasons) == 0 {
			reasons = append(reasons, fact(model.CauseConnectionState, n.Launcher(), nil, "%s runs on a guest node that cannot be reached", n.Launcher().Name))
		}
	case !e.w.Fencing:
		reasons = append(reasons, fact(model.CauseClusterOption, nil, nil, "stonith-enabled=false rules out fencing").setting("stonith-enabled"))
	case !e.w.HasFenceDevice:
		reasons = e.say(sched.Cause{Kind: model.CauseNoFenceDevice}, nil)
	case !e.w.CanFence(n):
		reasons = append(reasons, e.noQuorum())
	case e.w.Maintenance:
		reasons = append(reasons, e.option("maintenance-mode", "true"))
	default:
		reasons = append(reasons, fact(model.CauseLeftAlone, nil, nil, "no resource is managed"))
	}
	return []*reason{link.since(reasons...)}
}
