// Package agent stands in for the resource agents that steer the scheduler, by writing
// node attributes and promotion scores, or by refusing an operation.
//
// Those that publish a value are described in package agentspec. Those that look after
// replicated data share one state machine, and have a row each in table.go. Any other
// agent is a box that succeeds.
package agent

import (
	"maps"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Copy is a configured primitive on one node. For a bundle's, that is the container's host.
type Copy struct{ Resource, Node string }

// Memory is what the agents of a cluster know and the status does not show. It outlasts
// reboots.
type Memory struct {
	Data map[Copy]Data
	// Isolated nodes reach nothing outside the cluster.
	Isolated map[string]bool
	// Given scores take the place of a resource's model.
	Given map[Copy]model.Score
}

// Agents are those of one cluster. They change as it runs, so work on a [Agents.Clone].
type Agents struct {
	Memory
	// StalePromotions lists the copies that were out of date when they were promoted.
	StalePromotions []Copy

	roster *roster
	// said is what the agents last had to say. Only a change of that is written, so that
	// a value from a real status, or from an administrator, lasts until then.
	said map[statement]string
	// present has the nodes on which they have had their say, since each last started.
	present map[string]bool
	// crashed has the nodes that were lost since the agents last acted.
	crashed map[string]bool
	// unscored instances were found running without a score, so that none is assumed.
	unscored map[Copy]bool
	// seeds are the copies that have a score while the first transition of a cluster is planned.
	seeds map[Copy]bool
}

type statement struct {
	resource, node, attribute string
	permanent                 bool
}

// New returns agents that know only what they are told.
func New(memory Memory) *Agents {
	a := &Agents{
		Memory: Memory{Data: map[Copy]Data{}, Isolated: map[string]bool{}, Given: map[Copy]model.Score{}},
		said:   map[statement]string{}, present: map[string]bool{}, crashed: map[string]bool{}, unscored: map[Copy]bool{},
	}
	maps.Copy(a.Data, memory.Data)
	maps.Copy(a.Isolated, memory.Isolated)
	maps.Copy(a.Given, memory.Given)
	return a
}

// Clone returns agents that can go their own way. They have promoted nothing yet.
func (a *Agents) Clone() *Agents {
	return &Agents{
		Memory: Memory{Data: maps.Clone(a.Data), Isolated: maps.Clone(a.Isolated), Given: maps.Clone(a.Given)},
		roster: a.roster, said: maps.Clone(a.said), present: maps.Clone(a.present), crashed: maps.Clone(a.crashed),
		unscored: a.unscored, seeds: a.seeds,
	}
}

// Adopt takes over what other agents, on the far side of a split, know of their own nodes.
func (a *Agents) Adopt(other *Agents, nodes []string) {
	own := map[string]bool{}
	for _, node := range nodes {
		own[node], a.present[node] = true, other.present[node]
	}
	for c, data := range other.Data {
		if own[c.Node] {
			a.Data[c] = data
		}
	}
	for s, text := range other.said {
		if own[s.node] {
			a.said[s] = text
		}
	}
}

// Crash tells the agents that a node is lost.
func (a *Agents) Crash(node string) {
	a.crashed[node] = true
	a.Restart(node)
}

// Restart tells the agents that a node has lost its transient attributes.
func (a *Agents) Restart(node string) {
	if a.present[node] {
		delete(a.present, node)
		maps.DeleteFunc(a.said, func(s statement, _ string) bool { return s.node == node && !s.permanent })
	}
}

// Planned tells the agents that a transition has been planned.
func (a *Agents) Planned() { a.seeds = nil }

// Act lets the agents see a status, and write what they have to say of it. Once that has
// been read again they may have more.
func (a *Agents) Act(w *state.World, write func() *journal.Journal) error {
	a.Enrol(w)
	t := turn{Agents: a, w: w, write: write}
	for _, n := range w.Nodes {
		if !n.Is(sched.Online) {
			a.Restart(n.Name)
		}
	}
	t.restoreGiven()
	for i := range a.roster.members {
		t.act(&a.roster.members[i])
	}
	for _, n := range w.Nodes {
		if n.Is(sched.Online) {
			a.present[n.Name] = true
		}
	}
	clear(a.crashed)
	return t.err
}

// turn is one occasion on which the agents act.
type turn struct {
	*Agents
	w *state.World
	// write is nil if they only learn what the status already says.
	write func() *journal.Journal
	err   error
}

func (t *turn) act(m *member) {
	sights := t.observe(m)
	if m.publishes {
		t.publish(m, sights)
	}
	switch t.scoringOf(m) {
	case byModel:
		t.replicate(m, sights)
	case byAssumption:
		t.assume(m, sights)
	case byOthers:
	}
}

// say writes an attribute, or removes it if the text is empty, unless that is no news.
func (t *turn) say(m *member, n *sched.Node, attribute, text string, permanent bool) {
	s := statement{m.id, n.Name, attribute, permanent}
	if old, known := t.said[s]; known && old == text {
		return
	}
	t.said[s] = text
	if t.write != nil && n.Attributes.Get(attribute) != text {
		t.set(n, attribute, text, permanent)
	}
}

func (t *turn) set(n *sched.Node, attribute, text string, permanent bool) {
	_, isScore := vocab.ScoredPrimitive(attribute)
	// Old releases kept a score for each instance, which would come first.
	named := func(a model.Attr) bool { return a.Name == attribute || isScore && value.BaseName(a.Name) == attribute }
	t.on(n, func(open journal.Node) {
		open.RemoveAttributes(named)
		switch {
		case permanent:
			open.Reconfigure(edit.NodeAttribute(open.Cluster, n.Name, attribute, text))
			return
		case isScore && hasPermanent(open.Cluster, n.Name, attribute):
			// It would come to light whenever the agent has no score.
			open.Reconfigure(edit.NodeAttribute(open.Cluster, n.Name, attribute, ""))
		}
		open.SetAttribute(attribute, text)
	})
}

func (t *turn) on(n *sched.Node, change func(journal.Node)) {
	if t.err != nil || t.write == nil {
		return
	}
	var open journal.Node
	open, t.err = t.write().Node(n.Name, n.UUID)
	if t.err == nil {
		change(open)
	}
}

func hasPermanent(cluster *model.Cluster, node, attribute string) bool {
	for _, n := range cluster.Nodes {
		if n.Name == node {
			return edit.Has(n.Attributes, func(a model.Attr) bool { return a.Name == attribute })
		}
	}
	return false
}
