package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// authorOf finds the agent that writes an attribute of a node, if it has a model.
func (d *diagnosis) authorOf(n *sched.Node, attribute string) (author agent.Author, found bool) {
	cluster := d.story.cluster()
	if cluster == nil {
		return agent.Author{}, false
	}
	author, found = cluster.Agents().AuthorOf(d.w, n, attribute)
	return author, found && d.named[author.Resource] != nil
}

// whyWrittenSo follows the attributes that a rule reads on some nodes back to the agents
// that write them, and tells what their values mean.
func (d *diagnosis) whyWrittenSo(rule *model.Rule, nodes []*sched.Node) (reasons []*reason) {
	nodes = only(nodes, (*sched.Node).Available)
	if len(nodes) == 0 {
		return nil
	}
	for _, name := range nodeAttributesIn(rule) {
		author, found := d.authorOf(nodes[0], name)
		switch {
		case !found:
		case author.Publication != nil:
			reasons = also(reasons, d.whyPublishedSo(author, nodes)...)
		default:
			reasons = also(reasons, d.whyOutOfDate(name, nodes)...)
			said := fact(model.CauseNodeAttribute, d.named[author.Resource][0], nil, "%s is written by the agent %s of %s", name, author.Agent, author.Resource)
			reasons = also(reasons, asides(said.setting(name))...)
		}
	}
	return reasons
}

// whyPublishedSo tells why a value that an agent publishes is not at its best on some nodes.
func (d *diagnosis) whyPublishedSo(author agent.Author, nodes []*sched.Node) []*reason {
	writer, p := d.named[author.Resource][0], author.Publication
	if writer.Top().Kind == sched.Clone {
		writer = writer.Top()
	}
	hosts := d.hosts(writer)
	absent := only(nodes, func(n *sched.Node) bool {
		text := n.Attributes.Get(p.Attribute)
		return !slices.Contains(hosts, n) && (text == "" || text == p.Stopped)
	})
	link := fact(model.CauseNodeAttribute, writer, absent, "%s is set by %s, which does not run on %s", p.Attribute, writer.Name, listNodes(absent))
	reasons := link.setting(p.Attribute).onlySince(d.whyNotOn(writer, absent))

	isolated := only(nodes, func(n *sched.Node) bool {
		return p.Connectivity && slices.Contains(hosts, n) && n.Attributes.Get(p.Attribute) == p.Isolated
	})
	if len(isolated) == 0 {
		return reasons
	}
	said := fact(model.CauseNodeAttribute, writer, isolated, "%s finds its network down on %s", author.Resource, listNodes(isolated))
	switch {
	case author.Agent != agentspec.Ping:
	case len(isolated) == len(hosts) && len(hosts) > 1:
		said.Text = "no node reaches the ping targets of " + author.Resource
	default:
		said.Text = listNodes(isolated) + prose.Agree(len(isolated), " does", " do") + " not reach the ping targets of " + author.Resource
	}
	said.detail("Its agent %s writes %s. The rule is doing its job: mend the network.", author.Agent, p.Attribute)
	return also(reasons, said.setting(p.Attribute))
}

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
		reasons = append(reasons, said.setting(attribute).detail("Its agent says so through %s.", attribute))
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
