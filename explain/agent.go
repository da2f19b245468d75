package explain

import (
	"cmp"
	"slices"
	"strings"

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
	if len(absent) > 0 && len(hosts) == 1 && writer.Top().Kind < sched.Clone {
		said := fact(model.CauseNodeAttribute, writer, absent, "%s is not cloned, so it sets %s only on %s", writer.Name, p.Attribute, hosts[0].Name)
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

// sensors returns the agents that publish how well a node is connected.
func (d *diagnosis) sensors() []agent.Author {
	if d.sensing == nil {
		d.sensing = []agent.Author{}
		for r := range d.w.Primitives() {
			if spec := agentspec.Of(d.w.Def(r).Agent); spec.Known() && d.named[r.ConfigName][0] == r {
				if p, _ := spec.Publishes(agentspec.Instance{ID: r.ConfigName, Params: d.w.Params(r, nil)}); p.Connectivity {
					d.sensing = append(d.sensing, agent.Author{Resource: r.ConfigName, Agent: spec.Type, Publication: &p})
				}
			}
		}
	}
	return d.sensing
}

// readersOf returns the locations whose rules read an attribute.
func (d *diagnosis) readersOf(attribute string) (readers []*model.Location) {
	for _, c := range d.w.Cluster.Constraints {
		if l, ok := c.(*model.Location); ok && slices.Contains(attributesIn(l.Rule), attribute) {
			readers = append(readers, l)
		}
	}
	return readers
}

// unreadWriterFor returns the sensor whose attribute no rule reads, if a name that nothing
// sets looks as if it stood for that one. Otherwise it returns nil.
func (d *diagnosis) unreadWriterFor(name string) *agent.Author {
	unread := only(d.sensors(), func(s agent.Author) bool { return len(d.readersOf(s.Publication.Attribute)) == 0 })
	isSet := slices.Contains(d.attributeNames(), name) || slices.ContainsFunc(d.sensors(), func(s agent.Author) bool { return s.Publication.Attribute == name })
	if isSet || len(unread) != 1 {
		return nil
	}
	// An agent's default name for its attribute begins with its own.
	if s := &unread[0]; strings.HasPrefix(name, string(s.Agent)) {
		return s
	}
	return nil
}

// whyStaysCutOff tells why a resource keeps a node that has lost its network, although one of
// some others has not.
func (d *diagnosis) whyStaysCutOff(r *sched.Resource, others []*sched.Node) (reasons []*reason) {
	top, n := r.Top(), r.PlannedNode()
	if n == nil || top.Kind >= sched.Clone || r.Is(sched.FenceDevice) {
		return nil
	}
	for _, sensor := range d.sensors() {
		p := sensor.Publication
		isCutOff := func(n *sched.Node) bool { return cmp.Or(n.Attributes.Get(p.Attribute), p.Isolated) == p.Isolated }
		if n.Attributes.Get(p.Attribute) != p.Isolated || len(only(others, isCutOff)) == len(others) {
			continue
		}
		readers := d.readersOf(p.Attribute)
		said := fact(model.CauseNodeAttribute, top, one(n), "no location makes %s leave %s, where %s is %s", top.Name, n.Name, p.Attribute, p.Isolated)
		own := only(readers, func(l *model.Location) bool { return d.named[l.Resource] != nil && d.named[l.Resource][0].Top() == top })
		if len(own) > 0 {
			said = fact(model.CauseLocationConstraint, top, one(n), "location %s does not ban %s from %s", own[0].ID, top.Name, n.Name).constraint(own[0].ID)
			d.addRule(said, own[0].Rule, one(n))
		} else if len(readers) > 0 {
			continue // the guard is meant for others
		}
		said.detail("On a node that has lost its network, %s sets it to %s.", sensor.Resource, p.Isolated)
		reasons = append(reasons, said.setting(p.Attribute).mendedBy(func() []remedy { return d.mender().requireNetwork(top, p.Attribute) }))
	}
	return reasons
}
