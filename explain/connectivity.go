package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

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
