package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Start gets the agents ready for a cluster in which nothing has run yet.
func (a *Agents) Start(w *state.World, primaries []model.Primary) error {
	a.Enrol(w)
	a.seeds = map[Copy]bool{}
	t := turn{Agents: a, w: w}
	chosen := map[string]*sched.Node{}
	for _, primary := range primaries {
		c, err := a.copyNamed(w, primary.Resource, primary.Node)
		if err != nil {
			return err
		}
		chosen[c.Resource] = w.NodeNamed(c.Node)
	}
	for i := range a.roster.members {
		m := &a.roster.members[i]
		switch primary := chosen[m.id]; {
		case primary != nil && (a.scoringOf(m) == byOthers || a.isGiven(m.id)):
			return givenScores(m.id)
		case a.scoringOf(m) == byModel && m.row.hasData():
			t.startData(m, primary)
		case primary != nil:
			a.seeds[Copy{m.id, primary.Name}] = true
		case a.scoringOf(m) != byOthers:
			t.seedAll(m)
		}
		delete(chosen, m.id)
	}
	if len(chosen) > 0 {
		return givenScores(slices.Sorted(maps.Keys(chosen))[0])
	}
	return nil
}

func givenScores(id string) error {
	return fmt.Errorf("%s has promotion scores of its own, which decide where it is promoted", id)
}

// startData says which copy is the primary. Without one, the scheduler's choice will be.
func (t *turn) startData(m *member, primary *sched.Node) {
	sights := t.observe(m)
	if primary == nil {
		primary = t.recordedPrimary(m, sights)
	}
	for _, s := range sights {
		data := Sync
		switch {
		case s.node == primary:
			data = Primary
		case t.recordedState(m, s.node) == Cut:
			data = Cut
		case primary != nil:
			data = Behind
		}
		t.Data[Copy{m.id, s.node.Name}] = data
	}
	if primary == nil && !m.row.ranks {
		t.seedAll(m)
	}
}

// seedAll leaves the choice of the first primary to the scheduler, where nothing else would
// decide it. Every node is a candidate in the very first transition, so that the choice is
// made along with the places of all that follows the promoted role.
func (t *turn) seedAll(m *member) {
	for _, n := range t.w.Nodes {
		if c := (Copy{m.id, n.Name}); !n.Is(sched.Remote) && !t.Data[c].OutOfDate() {
			t.seeds[c] = true
		}
	}
}

// recordedPrimary returns the node that a configuration shows to be the primary, or nil.
func (t *turn) recordedPrimary(m *member, sights []sight) (primary *sched.Node) {
	var best model.Score
	for _, s := range sights {
		if t.recordedState(m, s.node) == Primary {
			return s.node
		}
		if score, _ := scoreOn(s.node, vocab.PromotionScore(m.id)); score > best {
			primary, best = s.node, score
		}
	}
	return primary
}

// recordedState returns Primary or Cut if the agent, or a hook of its database, has left
// word of that in the cluster. Otherwise it returns Sync.
func (t *turn) recordedState(m *member, n *sched.Node) Data {
	var words []string
	if m.spec.IsHANA() {
		name := func(suffix string) string { return agentspec.HANAAttribute(t.params(m, n).Get("SID"), suffix) }
		site := n.Attributes.Get(name("site"))
		words = []string{t.w.Written(name("site_srHook_" + site)), n.Attributes.Get(name("srHook")), n.Attributes.Get(name("sync_state"))}
	} else if m.spec.Type == agentspec.PgSQL {
		words = []string{n.Attributes.Get(m.id + pgsqlDataStatus)}
	}
	for _, word := range words {
		switch strings.ToUpper(word) {
		case "PRIM", "LATEST":
			return Primary
		case "SFAIL", "DISCONNECT":
			return Cut
		case "SOK":
			return Sync
		}
	}
	return Sync
}

// Meet gets the agents ready for a cluster that is running. What its status holds stands,
// until they have something new to say.
func (a *Agents) Meet(w *state.World, primaries []model.Primary) error {
	a.Enrol(w)
	t := turn{Agents: a, w: w}
	for i := range a.roster.members {
		t.meet(&a.roster.members[i])
	}
	for _, n := range w.Nodes {
		a.present[n.Name] = n.Is(sched.Online)
	}
	for _, primary := range primaries {
		c, err := a.copyNamed(w, primary.Resource, primary.Node)
		if err != nil {
			return err
		}
		sights := t.observe(&member{id: c.Resource, top: w.Cloned(c.Resource).Top().ID})
		if !slices.ContainsFunc(sights, func(s sight) bool { return s.promoted && s.node.Name == c.Node }) {
			return fmt.Errorf("the status does not show %s promoted on %s; a primary can be chosen only when a cluster is started", c.Resource, c.Node)
		}
	}
	return nil
}

func (t *turn) meet(m *member) {
	sights := t.observe(m)
	if m.publishes && !t.isUnheard(m, sights) {
		t.publish(m, sights)
	}
	switch t.scoringOf(m) {
	case byModel:
		t.meetModel(m, sights)
	case byAssumption:
		for _, s := range sights {
			_, has := scoreOn(s.slate, scoreNames(t.w.Cloned(m.id))[0])
			if s.runs() && !has {
				t.unscored[Copy{m.id, s.node.Name}] = true
			}
		}
	case byOthers:
	}
}

func (t *turn) meetModel(m *member, sights []sight) {
	for _, s := range sights {
		if score, has := scoreOn(s.slate, vocab.PromotionScore(m.id)); has {
			t.said[statement{m.id, s.slate.Name, vocab.PromotionScore(m.id), false}] = score.String()
		}
	}
	t.replicate(m, sights)
	// A status that was rebuilt from text may lack what the agent has surely written.
	maps.DeleteFunc(t.said, func(said statement, _ string) bool {
		return said.resource == m.id && !slices.ContainsFunc(sights, func(s sight) bool {
			_, has := scoreOn(s.slate, said.attribute)
			return has
		})
	})
	for _, s := range sights {
		c := Copy{m.id, s.node.Name}
		if _, remembered := t.Data[c]; remembered || !m.row.hasData() {
			continue
		}
		// A hook knows of broken replication before the agent has lowered the score. That
		// of a replica that is down says no more than that it is down.
		t.Data[c] = dataShown(m, s, sights)
		if s.runs() && !s.promoted && t.recordedState(m, s.node) == Cut {
			t.Data[c] = Cut
		}
	}
}

// dataShown returns the state of a copy of which only the status tells.
func dataShown(m *member, s sight, sights []sight) Data {
	score, _ := scoreOn(s.slate, vocab.PromotionScore(m.id))
	switch {
	case s.promoted, s.wasPromoted:
		return Primary
	case s.runs() && score > 0:
		return Sync
	case s.runs() && (isPotential(m, s) || lacksScores(m, sights)):
		return Sync
	case s.runs():
		return Cut
	case slices.ContainsFunc(sights, func(other sight) bool { return other.promoted || other.wasPromoted }):
		return Behind
	}
	return Sync
}

// lacksScores reports whether a status must have left them out: an instance is promoted,
// and yet no node has one.
func lacksScores(m *member, sights []sight) bool {
	return slices.ContainsFunc(sights, sight.leads) && !slices.ContainsFunc(sights, func(s sight) bool {
		_, has := scoreOn(s.slate, vocab.PromotionScore(m.id))
		return has
	})
}

// isPotential reports whether a PostgreSQL standby streams, though only the first has a score.
func isPotential(m *member, s sight) bool {
	return strings.HasPrefix(s.slate.Attributes.Get(m.id+pgsqlDataStatus), "STREAMING")
}

// copyNamed resolves the names in an event.
func (a *Agents) copyNamed(w *state.World, resource, node string) (Copy, error) {
	holder, err := a.promotableNamed(w, resource)
	if err != nil {
		return Copy{}, err
	}
	n := w.NodeNamed(node)
	if n == nil {
		return Copy{}, model.UnknownName(model.NodeName, node, w.NodeNames())
	}
	return Copy{holder.ConfigName, n.Name}, nil
}

// Replicate mends or breaks the replication of a resource's data to a node.
func (a *Agents) Replicate(w *state.World, resource, node string, works bool) error {
	c, err := a.copyNamed(w, resource, node)
	if err != nil {
		return err
	}
	switch m, data := a.roster.byID[c.Resource], a.Data[c]; {
	case m != nil && m.row != nil && a.isGiven(m.id):
		return fmt.Errorf("the promotion scores that are given for %s take the place of its agent, so its data is not followed", c.Resource)
	case m == nil || m.row == nil || !m.row.hasData():
		return fmt.Errorf("the agent of %s has no model of replicated data; to keep it from being promoted on %s, ban that role", c.Resource, c.Node)
	case data == Primary && !works:
		return fmt.Errorf("%s has the primary of %s, which cannot be out of date", c.Node, c.Resource)
	case works && data != Primary:
		a.Data[c] = Sync
	case !works && data != Former:
		a.Data[c] = Cut
	}
	return nil
}
