package explain

import (
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// whyOutOfDate tells of the replicas on some nodes whose state an attribute reflects, if
// they lack writes.
func (d *diagnosis) whyOutOfDate(attribute string, nodes []*sched.Node) (reasons []*reason) {
	var (
		behind, former []*sched.Node
		r              *sched.Resource
	)
	for _, n := range nodes {
		author, found := d.authorOf(n, attribute)
		if !found || !author.HasData {
			return nil
		}
		r = d.named[author.Resource][0]
		if author.Data == agent.Former {
			former = append(former, hostOf(n))
		} else if author.Data.OutOfDate() {
			behind = append(behind, hostOf(n))
		}
	}
	if len(behind) > 0 {
		said := fact(model.CausePromotionScore, r, behind, "the %s of %s on %s out of date", prose.Agree(len(behind), "replica", "replicas"), r.ConfigName, are(behind))
		reasons = append(reasons, said.setting(attribute).detail("Its agent says so through %s. To promote it would lose writes.", attribute))
	}
	if len(former) > 0 {
		said := fact(model.CausePromotionScore, r, former, "%s on %s is an old primary, which must be registered or rebuilt", r.ConfigName, listNodes(former))
		said.setting(attribute).detail("Its agent says so through %s.", attribute)
		if agentspec.Of(d.w.Def(r).Agent).IsHANA() {
			said.detail("The cluster registers it only with AUTOMATED_REGISTER=true.")
		}
		reasons = append(reasons, said)
	}
	return reasons
}

// backToReplica lets a reason about promotion scores rest on the state of the data, where
// that is what holds them down. It stays a root for the nodes of which that is not so.
func (d *diagnosis) backToReplica(said *reason, attribute string, nodes []*sched.Node) *reason {
	// The agents' state is that at the end, when an old primary may have fallen behind.
	low := only(nodes, func(n *sched.Node) bool {
		score, _ := value.Score(n.Attributes.Get(attribute))
		return d == d.story.rest || score <= 0
	})
	because := d.whyOutOfDate(attribute, low)
	covered := 0
	for _, r := range because {
		covered += len(r.Nodes)
	}
	if covered > 0 {
		said.Detail = ""
	}
	if covered < len(nodes) {
		return said.besides(because...)
	}
	return said.since(because...)
}
