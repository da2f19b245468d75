// Package promote ranks the instances of a promotable clone, and chooses those
// to promote.
package promote

import (
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Promoter decides the promotions of one simulation.
type Promoter struct {
	Nodes []*sched.Node
	// ParseScore reads the value of a node attribute.
	ParseScore func(text string) (model.Score, bool)
	// Frozen forbids new promotions, as when quorum is lost under "freeze".
	Frozen bool
	// Log, if not nil, is told each instance's final score, best first.
	Log func(instance *sched.Resource, score model.Score)
}

// Attract draws a clone's instances to the nodes where they would like to be
// promoted, and lets those with the best scores choose first. Call it before
// they are placed.
func (p *Promoter) Attract(clone *sched.Resource) {
	scorer := p.scorer(clone)
	for _, instance := range clone.Children {
		for _, n := range p.Nodes {
			if !instance.Allowed.Has(n) || !n.Available() {
				continue
			}
			score, cause := scorer.score(instance, n)
			if score > 0 {
				instance.Allowed.Add(n, score, cause)
			}
			instance.Priority = max(instance.Priority, score)
		}
	}
}

// scorer reads the promotion scores of one clone.
type scorer struct {
	*Promoter
	// sightings has an item for each configured primitive of the clone.
	sightings []sighting
}

// sighting tells where any instance of one primitive has been seen.
type sighting struct {
	name   string
	active sched.NodeSet
	known  sched.NodeSet
}

func (p *Promoter) scorer(clone *sched.Resource) scorer {
	s := scorer{Promoter: p}
	for leaf := range clone.Leaves() {
		seen := s.sighting(leaf)
		if seen == nil {
			s.sightings = append(s.sightings, sighting{name: leaf.ConfigName})
			seen = &s.sightings[len(s.sightings)-1]
		}
		for _, n := range leaf.Active {
			seen.active.Add(n)
		}
		seen.known.AddAll(&leaf.Known)
	}
	return s
}

func (s *scorer) sighting(leaf *sched.Resource) *sighting {
	for i := range s.sightings {
		if s.sightings[i].name == leaf.ConfigName {
			return &s.sightings[i]
		}
	}
	return nil
}

// score returns how much an instance would like to be promoted on a node. The
// cause's kind tells whether any attribute said so.
func (s *scorer) score(instance *sched.Resource, n *sched.Node) (model.Score, sched.Cause) {
	if instance.Kind == sched.Primitive {
		return s.leafScore(instance, n)
	}
	var sum int64
	var cause sched.Cause
	for _, member := range instance.Children {
		score, from := s.leafScore(member, n)
		sum += int64(score)
		if cause.Kind != model.CausePromotionScore {
			cause = from
		}
	}
	return model.Score(min(max(sum, -1<<30), 1<<30)), cause
}

func (s *scorer) leafScore(leaf *sched.Resource, n *sched.Node) (model.Score, sched.Cause) {
	missing := sched.Cause{Kind: model.CauseNoPromotionScore, Resource: leaf, Node: n}
	if leaf.Allowed.Score(n) < 0 || !s.counts(leaf, n) {
		return 0, missing
	}
	n = attributeHost(leaf, n)
	if n == nil {
		return 0, missing
	}
	name := leaf.HistoryName
	if name == "" {
		name = leaf.Name
	}
	attr := find(n, name)
	if attr == nil && !leaf.Is(sched.Unique) && name != leaf.ConfigName {
		attr = find(n, leaf.ConfigName)
	}
	if attr == nil {
		missing.Node = n
		return 0, missing
	}
	score, _ := s.ParseScore(attr.Value)
	return score, sched.Cause{Kind: model.CausePromotionScore, Name: attr.Name, Value: attr.Value, Resource: leaf, Node: n}
}

// counts reports whether a node's attribute speaks for this instance, rather
// than for a sibling. One with no history at all sees every node's.
func (s *scorer) counts(leaf *sched.Resource, n *sched.Node) bool {
	if leaf.ActiveOn(n) || leaf.Known.Has(n) || len(leaf.Active) == 0 && leaf.Known.Empty() {
		return true
	}
	if leaf.Is(sched.Unique) {
		return false
	}
	seen := s.sighting(leaf)
	return !seen.active.Has(n) && seen.known.Has(n)
}

// attributeHost returns the node whose attributes stand for n's, or nil.
func attributeHost(leaf *sched.Resource, n *sched.Node) *sched.Node {
	switch launcher := n.Launcher(); {
	case launcher == nil || !leaf.Is(sched.HostAttributes):
		return n
	case leaf.Is(sched.Decided):
		return launcher.Assigned
	case len(launcher.Active) > 0:
		return launcher.Active[0]
	}
	return nil
}

func find(n *sched.Node, name string) *model.Attr {
	for i := range n.Attributes {
		attr := &n.Attributes[i]
		if primitive, ok := vocab.ScoredPrimitive(attr.Name); ok && primitive == name {
			return attr
		}
	}
	return nil
}
