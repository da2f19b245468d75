package agent

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/inject"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// publish writes the value by which an agent, such as ping, tells how it fares.
func (t *turn) publish(m *member, sights []sight) {
	for _, s := range sights {
		if !s.slate.Is(sched.Online) {
			continue
		}
		p, text := t.publication(m, s.node)
		_, wasActive := t.said[statement{m.id, s.slate.Name, p.Attribute, p.Permanent}]
		switch {
		case p.Attribute == "", s.failed: // a failed instance keeps its value until it stops
		case p.Permanent && s.slate.Attributes.Has(p.Attribute): // the administrator's, or a real agent's
		case s.runs():
			t.say(m, s.slate, p.Attribute, text, p.Permanent)
			if t.belowFailureScore(m, s.node) {
				t.failMonitor(m, s)
			}
		case wasActive && !p.Kept:
			t.say(m, s.slate, p.Attribute, p.Stopped, p.Permanent)
		}
	}
}

// publication returns what a member publishes on a node, and its value while it runs.
func (t *turn) publication(m *member, n *sched.Node) (p agentspec.Publication, text string) {
	p, _ = m.spec.Publishes(agentspec.Instance{ID: m.id, Node: n.Name, Params: t.params(m, n)})
	if t.Isolated[n.Name] {
		return p, p.Isolated
	}
	return p, p.Running
}

// belowFailureScore reports whether ping reaches too few hosts to call that a success.
func (t *turn) belowFailureScore(m *member, n *sched.Node) bool {
	least, isSet := value.Int(t.params(m, n).Get("failure_score"))
	if m.spec.Type != agentspec.Ping || !isSet {
		return false
	}
	_, text := t.publication(m, n)
	reached, _ := value.Int(text)
	return reached < least
}

// failMonitor has the monitor of an instance report an error, if it has one that counts.
func (t *turn) failMonitor(m *member, s sight) {
	if t.write == nil || t.err != nil || s.instance.Is(sched.IgnoreFailure) {
		return
	}
	victim, err := inject.VictimOf(t.w, m.id, s.node.Name)
	once := statement{resource: m.id, node: s.node.Name}
	if err != nil || !victim.Watched() || t.said[once] != "" {
		return
	}
	// Under on-fail=ignore the instance goes on running, and must not fail without end.
	t.said[once] = "failed"
	_, t.err = inject.Event(t.write(), t.w, model.ResourceFail{Resource: m.id, Node: s.node.Name})
}

// Started tells the agents that an instance is new, and has not failed yet.
func (a *Agents) Started(r *sched.Resource, n *sched.Node) {
	delete(a.said, statement{resource: r.ConfigName, node: hostOf(n).Name})
}

// isUnheard reports whether no node of a real status has a value that a running agent
// would have written, as when that was rebuilt from text without attributes.
func (t *turn) isUnheard(m *member, sights []sight) bool {
	return !slices.ContainsFunc(sights, func(s sight) bool {
		p, _ := t.publication(m, s.node)
		return s.slate.Attributes.Has(p.Attribute)
	})
}
