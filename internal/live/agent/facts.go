package agent

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/sched"
)

// Model is one agent whose behaviour is imitated.
type Model struct {
	Agent     agentspec.Type
	Resources []string
	// Hopes is a clause on what is taken for granted, and could hide an outage. It may be empty.
	Hopes string
}

// Models lists those that are in use, in the order of the configuration.
func (a *Agents) Models() (models []Model) {
	for i := range a.roster.members {
		m := &a.roster.members[i]
		model := Model{Agent: m.spec.Type}
		if a.scoringOf(m) == byModel {
			model.Hopes = m.row.hopes
		} else if !m.publishes {
			continue
		}
		k := slices.IndexFunc(models, func(other Model) bool { return other.Agent == model.Agent })
		if k < 0 {
			k, models = len(models), append(models, model)
		}
		models[k].Resources = append(models[k].Resources, m.id)
	}
	return models
}

// ScaledOut lists the HANA databases that have no model, since they span more than two nodes.
func (a *Agents) ScaledOut() (ids []string) {
	for _, m := range a.roster.members {
		if m.scalesOut {
			ids = append(ids, m.id)
		}
	}
	return ids
}

// Aloof reports whether a primitive's agent heeds nothing but its own instances, and writes
// nothing but their scores.
func (a *Agents) Aloof(id string) bool {
	m := a.roster.byID[id]
	return m == nil || !m.publishes && (m.row == nil || m.row.dataless && m.row.attributes == nil)
}

// Unknowable lists the resources whose agents would write facts about hardware.
func (a *Agents) Unknowable() []string { return a.roster.unknowable }

// In lists the copies whose data is in a state, sorted.
func (a *Agents) In(state Data) []Copy {
	return slices.DeleteFunc(sortedCopies(a.Data), func(c Copy) bool {
		m := a.roster.byID[c.Resource]
		return a.Data[c] != state || m == nil || a.scoringOf(m) != byModel
	})
}

// Stranded lists the old primaries that cannot be replicas until an administrator has
// registered or rebuilt them. The world is only read.
func (a *Agents) Stranded(w *state.World) []Copy {
	former := a.In(Former)
	if len(former) == 0 {
		return nil
	}
	own := w.NewTree(false) // since a tree caches what it evaluates
	return slices.DeleteFunc(former, func(c Copy) bool {
		return a.roster.byID[c.Resource].row.registersItself(own.Params(own.Cloned(c.Resource), nil))
	})
}

// Author is the agent that writes a node attribute.
type Author struct {
	Resource string
	Agent    agentspec.Type
	// Publication is nil unless the attribute is the value that the agent publishes.
	Publication *agentspec.Publication
	// HasData is set if Data, the state of the copy on the node, is followed.
	HasData bool
	Data    Data
}

// AuthorOf finds the modelled agent that writes an attribute of a node, which may be a
// promotion score. The world must be the caller's own.
func (a *Agents) AuthorOf(w *state.World, n *sched.Node, attribute string) (author Author, found bool) {
	t := turn{Agents: a, w: w}
	for i := range a.roster.members {
		m := &a.roster.members[i]
		if w.Plain(m.id) == nil && w.Cloned(m.id) == nil {
			continue
		}
		author = Author{Resource: m.id, Agent: m.spec.Type}
		if p, _ := t.publication(m, n); m.publishes && p.Attribute == attribute {
			author.Publication = &p
			return author, true
		}
		if a.scoringOf(m) != byModel {
			continue
		}
		written := m.spec.Writes(agentspec.Instance{ID: m.id, Node: n.Name, Params: t.params(m, n)})
		if attribute == vocab.PromotionScore(m.id) || slices.Contains(written, attribute) {
			author.HasData, author.Data = m.row.hasData(), a.Data[Copy{m.id, hostOf(n).Name}]
			return author, true
		}
	}
	return Author{}, false
}
