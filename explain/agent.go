package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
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
			reasons = also(reasons, d.whyPublishedSo(author, rule, nodes)...)
		default:
			reasons = also(reasons, d.whyOutOfDate(name, nodes)...)
			said := fact(model.CauseNodeAttribute, d.named[author.Resource][0], nil, "%s is written by the agent %s of %s", name, author.Agent, author.Resource)
			reasons = also(reasons, asides(said.setting(name))...)
		}
	}
	return reasons
}

// whyPublishedSo tells why a value that an agent publishes is not at its best on some nodes.
func (d *diagnosis) whyPublishedSo(author agent.Author, rule *model.Rule, nodes []*sched.Node) []*reason {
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
	if !p.Connectivity {
		return reasons
	}
	if len(hosts) == 1 && writer.Top().Kind < sched.Clone && slices.ContainsFunc(nodes, func(n *sched.Node) bool { return !n.Attributes.Has(p.Attribute) }) {
		said := fact(model.CauseNodeAttribute, writer, nil, "%s is not cloned, so it sets %s on one node only", writer.Name, p.Attribute)
		reasons = []*reason{said.setting(p.Attribute).mendedBy(func() []remedy { return d.mender().clone(writer) })}
	}
	asksTooMuch := func(x *model.Expression) bool {
		limit, best := amountOf(x.Value), amountOf(p.Running)
		return x.Attribute == p.Attribute && (x.Op == model.Lt && limit > best || x.Op == model.Lte && limit >= best)
	}
	isAtBest := func(n *sched.Node) bool { return n.Attributes.Get(p.Attribute) == p.Running }
	if author.Agent == agentspec.Ping && slices.ContainsFunc(expressionsIn(rule), asksTooMuch) && slices.ContainsFunc(nodes, isAtBest) {
		said := fact(model.CauseNodeAttribute, writer, nil, "%s never sets %s above %s", author.Resource, p.Attribute, p.Running)
		reasons = also(reasons, said.setting("multiplier").detail("That is its multiplier times the number of hosts in its host_list, so the rule asks for too much."))
	}

	isolated := only(nodes, func(n *sched.Node) bool {
		return slices.Contains(hosts, n) && n.Attributes.Get(p.Attribute) == p.Isolated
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
