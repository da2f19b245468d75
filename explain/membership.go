package explain

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// quorumReason tells of the lack of quorum, with the votes as the live cluster counts them.
func (d *diagnosis) quorumReason() *reason {
	said := fact(model.CauseNoQuorum, nil, nil, "the cluster has no quorum and no-quorum-policy is %s", d.w.QuorumPolicy).setting("no-quorum-policy")
	cluster := d.story.cluster()
	if cluster == nil {
		return said
	}
	rules, members := cluster.Rules(), quorum.Members(d.result.Input.Nodes, d.result.Input.Status)
	votes := rules.Count(rules.Found(members, false))
	if d == d.story.rest {
		votes = cluster.Votes()
	}
	absent := d.nodesNamed(without(rules.Names(), members))
	if len(absent) == 0 && votes.Quorum() {
		return said.detail("The status says so although every node is online: check the votes in the Corosync configuration.")
	}

	if !votes.Quorum() || !rules.WaitForAll {
		said.detail("%d of %d votes %s present, and it takes %d.", votes.Present, votes.Total, prose.Agree(votes.Present, "is", "are"), votes.Needed)
	}
	if len(absent) > 0 {
		said.Nodes = config.Names(absent)
		said.detail("%s missing.", are(absent))
	}
	switch {
	case votes.Quorum() && rules.WaitForAll:
		said.detail("With wait_for_all, which two_node turns on, a cluster that starts has no quorum until it has seen every node.")
	case votes.Quorum():
		said.detail("That should be enough, so check the votes in the Corosync configuration.")
	case rules.TieBreaker != nil && 2*votes.Present == votes.Total:
		said.detail("In a tie, auto_tie_breaker gives quorum to the half that has %s.", rules.Decider(*rules.TieBreaker, rules.Names()))
	case len(rules.Voters) == 2 && rules.Device == nil && !rules.TwoNode:
		said.detail("A cluster of two nodes needs two_node in the Corosync configuration, or a quorum device.")
	}
	return said.mendedBy(func() []remedy { return regainQuorum(rules, members, absent) })
}

// whyInCondition tells of nodes that are not members in good standing, and goes back to
// what the story has done to them.
func (d *diagnosis) whyInCondition(condition sched.Condition, nodes []*sched.Node) (reasons []*reason) {
	if d.story.run == nil || condition != sched.PeerOffline && condition != sched.PeerLost {
		return []*reason{d.nodeStateReason(condition, nodes)}
	}
	var cutOff, lost, others []*sched.Node
	for _, n := range nodes {
		switch m := d.story.fencings[n.Name]; {
		case d.story.isAcrossSplit(n):
			cutOff = append(cutOff, n)
		case !n.Is(sched.Remote) && d.story.isLostByEvent(n.Name):
			lost = append(lost, n)
		case m != nil && m.at < d.at && m.fences(n.Name):
			earlier := d.story.diagnose(m)
			link := fact(model.CauseFencing, nil, one(n), "%s has been fenced", n.Name).mendedBy(func() []remedy { return startNodes(one(n)) })
			reasons = also(reasons, link.since(earlier.whyUnclean(earlier.w.NodeNamed(n.Name))...))
		default:
			others = append(others, n)
		}
	}
	if len(cutOff) > 0 {
		reasons = also(reasons, fact(model.CauseNodeState, nil, cutOff, "the split of the network cuts %s off", listNodes(cutOff)))
	}
	if len(lost) > 0 {
		reasons = also(reasons, d.nodeStateReason(sched.PeerLost, lost).mendedBy(func() []remedy { return startNodes(lost) }))
	}
	if len(others) > 0 {
		reasons = also(reasons, d.nodeStateReason(condition, others))
	}
	return reasons
}

// isAcrossSplit reports whether a node that seems gone was alive when the network parted.
func (s *story) isAcrossSplit(n *sched.Node) bool {
	if s.run.Split == nil {
		return false
	}
	for _, side := range s.run.Split.Sides {
		if slices.Contains(side.Nodes, n.Name) {
			return true
		}
	}
	return false
}

// isLostByEvent reports whether the last event to take a node in or out is its failure.
func (s *story) isLostByEvent(node string) bool {
	for _, event := range slices.Backward(s.run.Events) {
		if _, args := model.Describe(event); !strings.EqualFold(args.Node, node) {
			continue
		}
		switch event.(type) {
		case model.NodeFail:
			return true
		case model.NodeUp, model.NodeDown, model.NodeShutdown:
			return false
		}
	}
	return false
}

// isFailedRemote reports whether a name is that of a remote node which an event has failed,
// and whose connection has stopped for good. The cluster sees only starts of that which fail.
func (s *story) isFailedRemote(name string) bool {
	f := s.fates[name]
	if f == nil || f.loss == nil || f.blocked || f.isInDoubt() || len(s.hazardsBehind(f)) > 0 || !s.isLostByEvent(name) {
		return false
	}
	n := s.run.Next.Status().Node(name)
	return n != nil && n.Kind == pengine.RemoteNode
}

func failedRemote(name string) []*reason {
	said := fact(model.CauseNodeState, nil, nil, "the remote node %s has failed", name)
	said.Nodes = []string{name}
	return []*reason{said}
}
