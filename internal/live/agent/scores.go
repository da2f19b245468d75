package agent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

const (
	// AssumedScore is the least that allows promotion, so any given one beats it.
	AssumedScore model.Score = 1
	// assumedPrefix begins the ID of a score that was assumed, so that it can be told from
	// a real one in a saved cluster.
	assumedPrefix = "assumed-"
)

// Give sets a promotion score, which switches the resource's model off. It is written
// when the agents next act, and again whenever its node has restarted.
func (a *Agents) Give(w *state.World, given model.GivenScore) error {
	holder, err := a.promotableNamed(w, given.Resource)
	if err != nil {
		return err
	}
	n := w.NodeNamed(given.Node)
	if n == nil {
		return model.UnknownName(model.NodeName, given.Node, w.NodeNames())
	}
	a.Given[Copy{holder.ConfigName, n.Name}] = given.Score
	return nil
}

// WriteGiven writes the given scores on all nodes, whether or not they are online.
func (a *Agents) WriteGiven(w *state.World, j *journal.Journal) error {
	t := turn{Agents: a, w: w, write: func() *journal.Journal { return j }}
	t.writeGiven(func(*sched.Node) bool { return true })
	return t.err
}

// restoreGiven writes the given scores of the nodes that have just come online.
func (t *turn) restoreGiven() {
	t.writeGiven(func(n *sched.Node) bool { return n.Is(sched.Online) && !t.present[n.Name] })
}

func (t *turn) writeGiven(wanted func(*sched.Node) bool) {
	for _, c := range sortedCopies(t.Given) {
		n, holder, text := t.w.NodeNamed(c.Node), t.w.Cloned(c.Resource), t.Given[c].String()
		if n == nil || holder == nil || !wanted(n) {
			continue
		}
		for _, name := range scoreNames(holder) {
			if n.Attributes.Get(name) == text {
				continue
			}
			t.on(n, func(open journal.Node) {
				// Old releases kept a score for each instance, which would come first.
				open.RemoveAttributes(func(a model.Attr) bool { return !holder.Is(sched.Unique) && value.BaseName(a.Name) == name })
				open.SetAttribute(name, text)
			})
		}
	}
}

func sortedCopies[V any](m map[Copy]V) []Copy {
	copies := make([]Copy, 0, len(m))
	for c := range m {
		copies = append(copies, c)
	}
	slices.SortFunc(copies, func(a, b Copy) int {
		return cmp.Or(strings.Compare(a.Resource, b.Resource), strings.Compare(a.Node, b.Node))
	})
	return copies
}

// scoreNames returns the attributes that hold the scores of all instances of a primitive.
func scoreNames(primitive *sched.Resource) (names []string) {
	if !primitive.Is(sched.Unique) {
		return []string{vocab.PromotionScore(primitive.ConfigName)}
	}
	for r := range primitive.Outermost().Leaves() {
		if r.ConfigName == primitive.ConfigName {
			names = append(names, vocab.PromotionScore(r.Name))
		}
	}
	return names
}

// assume does for an agent without a model what every agent does: it has a score where
// an instance is active, and none elsewhere.
func (t *turn) assume(m *member, sights []sight) {
	names := scoreNames(t.w.Cloned(m.id))
	for _, s := range sights {
		if !s.slate.Is(sched.Online) {
			continue
		}
		c := Copy{m.id, s.node.Name}
		wanted := t.seeds[c] || s.active() && !t.unscored[c]
		for _, name := range names {
			_, has := scoreOn(s.slate, name)
			if wanted && !has {
				t.on(s.slate, func(open journal.Node) { writeAssumed(open, name) })
			} else if has && !wanted && t.isAssumed(s.slate, name) {
				t.on(s.slate, func(open journal.Node) { open.SetAttribute(name, "") })
			}
		}
	}
}

// scoreOn returns a node's promotion score, under its name or, as old releases kept it,
// that of an instance.
func scoreOn(n *sched.Node, name string) (score model.Score, found bool) {
	i := slices.IndexFunc(n.Attributes, func(a model.Attr) bool {
		return strings.HasPrefix(a.Name, name) && (a.Name == name || value.BaseName(a.Name) == name)
	})
	if i < 0 {
		return 0, false
	}
	score, _ = value.Score(n.Attributes[i].Value)
	return score, true
}

func (t *turn) isAssumed(n *sched.Node, name string) bool {
	i := t.w.StateIndex(n.Name)
	return i >= 0 && edit.Has(t.w.Status.Nodes[i].Attributes, func(a model.Attr) bool {
		return a.Name == name && strings.HasPrefix(a.ID, assumedPrefix)
	})
}

func writeAssumed(n journal.Node, name string) {
	s := n.State()
	sets := slices.Clone(s.Attributes)
	if len(sets) == 0 {
		sets = model.Sets{{ID: xmlid.Sanitize("status-" + s.ID)}}
	}
	attr := model.Attr{ID: xmlid.Sanitize(assumedPrefix + s.ID + "-" + name), Name: name, Value: AssumedScore.String()}
	sets[0].Attrs = append(slices.Clip(sets[0].Attrs), attr)
	s.Attributes = sets
	n.Updated()
}

// Assumed lists the primitives of which some instance in a status has an assumed score.
func Assumed(status *model.Status) (ids []string) {
	for i := range status.Nodes {
		for _, set := range status.Nodes[i].Attributes {
			for _, attr := range set.Attrs {
				if !strings.HasPrefix(attr.ID, assumedPrefix) {
					continue
				}
				if primitive, isScore := vocab.ScoredPrimitive(attr.Name); isScore {
					ids = append(ids, value.BaseName(primitive))
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
