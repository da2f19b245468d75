package promote

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/mergesort"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Constraints is how the rest of the cluster bears on a clone's promotion.
type Constraints interface {
	// FollowPrimaries applies an instance's colocations to its priority.
	FollowPrimaries(instance *sched.Resource)
	// Isolate keeps merges from looping back to the clone until the function it
	// returns is called.
	Isolate(clone *sched.Resource) (done func())
	// Constrain adds to the clone's table the preferences of what depends on its
	// promoted role, and the bans of missing tickets.
	Constrain(clone *sched.Resource)
	// PlacementOrder returns the comparison by which instances are placed.
	PlacementOrder(clone *sched.Resource) func(a, b *sched.Resource) int
}

type candidate struct {
	*sched.Resource
	score model.Score
}

// Choose sets the next roles of a clone's instances, which must have been
// placed, and leaves them sorted best first. Their priorities are used as
// working space.
func (p *Promoter) Choose(clone *sched.Resource, constraints Constraints) {
	candidates := make([]candidate, len(clone.Children))
	scorer := p.scorer(clone)
	for i, instance := range clone.Children {
		candidates[i] = candidate{instance, ownPreference(instance, &scorer, constraints)}
	}
	rank(clone, candidates, constraints)

	var chosen []*sched.Node
	for i, c := range candidates {
		clone.Children[i] = c.Resource
		if p.Log != nil {
			p.Log(c.Resource, c.score)
		}
		cause := p.objection(c, chosen)
		if cause.Kind != model.NoCause {
			c.Trace.Note(sched.AboutPromotion, cause)
			passOver(c.Resource)
			continue
		}
		chosen = append(chosen, c.PlannedNode())
		cause = sched.Cause{Kind: model.CausePromotion, Resource: c.Resource, Node: c.PlannedNode()}
		c.Trace.Note(sched.AboutPromotion, cause)
		for r := range c.Tree() {
			if r.NextRole == sched.Unknown {
				r.SetNextRole(sched.Promoted, cause)
			}
		}
	}
}

// ownPreference works out how much an instance wants to be promoted where it
// has been placed.
func ownPreference(instance *sched.Resource, scorer *scorer, constraints Constraints) model.Score {
	// An instance that has only been started is unpromoted.
	if instance.OverallRole() == sched.Started {
		for r := range instance.Tree() {
			if r.Role == sched.Started {
				r.Role = sched.Unpromoted
			}
		}
	}
	n := instance.PlannedNode()
	if n == nil {
		return 0
	}

	// The agent's score comes first, then locations for the role, then colocations.
	next := instance.OverallNextRole()
	switch next {
	case sched.Unknown, sched.Started:
		score, cause := scorer.score(instance, n)
		if cause.Kind == model.CauseNoPromotionScore {
			score = -1 // so that a location alone can promote, but nothing does by default
		}
		instance.SetPriority(score, score, cause)
	case sched.Unpromoted, sched.Stopped:
		instance.SetPriority(-model.Infinity, -model.Infinity, sched.Cause{Kind: model.CauseRoleChange, Resource: instance})
	}
	for _, owner := range [...]*sched.Resource{instance, instance.Parent} {
		for _, location := range slices.Backward(owner.Locations) {
			for _, pair := range location.Scores {
				if location.Role == sched.Promoted && pair.Node == n {
					instance.AddPriority(pair.Score, location.Cause)
				}
			}
		}
	}
	constraints.FollowPrimaries(instance)
	if next == sched.Promoted {
		return model.Infinity
	}
	return instance.Priority
}

// rank folds the clone's own scores into the candidates', and sorts them.
func rank(clone *sched.Resource, candidates []candidate, constraints Constraints) {
	clone.Flags |= sched.Ranked
	defer constraints.Isolate(clone)()
	for _, c := range candidates {
		if n := c.PlannedNode(); n != nil && c.score >= 0 {
			clone.Allowed.Add(n, c.score, sched.Cause{Kind: model.CausePromotion, Resource: c.Resource})
		}
	}
	constraints.Constrain(clone)

	// Each takes back its node's score, which now includes the dependents' wishes.
	for i := range candidates {
		c := &candidates[i]
		own, n := c.score, c.PlannedNode()
		cause := sched.Cause{Kind: model.CauseCloneScore, Resource: clone, Node: n}
		switch {
		case !c.Is(sched.Managed) && c.NextRole == sched.Promoted:
			c.score, cause.Kind = model.Infinity, model.CauseLeftAlone
		case n == nil:
			c.score, cause = -model.Infinity, sched.Cause{Kind: model.CauseNotAssigned, Resource: c.Resource}
		case own >= 0:
			c.score = clone.Allowed.Score(n)
		}
		if c.Trace != nil && c.score != own {
			amount := c.score
			if amount > -model.Infinity && amount < model.Infinity {
				amount -= own
			}
			c.Trace.Promotion = append(c.Trace.Promotion, sched.Step{Cause: cause, Node: n, Before: own, Amount: amount, After: c.score})
		}
	}

	placementOrder := constraints.PlacementOrder(clone)
	mergesort.Sort(candidates, func(a, b candidate) int {
		if c := cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.OverallRole(), a.OverallRole())); c != 0 {
			return c
		}
		return placementOrder(a.Resource, b.Resource)
	})
}

// objection returns why a candidate cannot be promoted, or no cause.
func (p *Promoter) objection(c candidate, chosen []*sched.Node) sched.Cause {
	clone := c.Parent
	switch {
	case c.PlannedNode() == nil:
		return sched.Cause{Kind: model.CauseNotAssigned, Resource: c.Resource}
	case c.score < 0:
		return negative(c.Resource, c.score)
	case len(chosen) >= int(clone.Limits.PromotedMax) && clone.Is(sched.Managed):
		return limit(model.CausePromotedMax, clone, clone.Limits.PromotedMax)
	}
	for r := range c.Tree() {
		if cause := unfit(r, clone, chosen); cause.Kind != model.NoCause {
			return cause
		}
	}
	if p.Frozen && c.Role < sched.Promoted {
		return sched.Cause{Kind: model.CauseNoQuorum, Value: "freeze"}
	}
	return sched.Cause{}
}

// unfit returns what keeps an instance, or a member of one, from being promoted
// on its node, or no cause.
func unfit(r, clone *sched.Resource, chosen []*sched.Node) sched.Cause {
	n, managed := r.PlannedNode(), r.Is(sched.Managed)
	switch {
	case n == nil:
		return sched.Cause{Kind: model.CauseNotAssigned, Resource: r}
	case !managed && r.OverallRole() != sched.Promoted:
		return sched.Cause{Kind: model.CauseLeftAlone, Resource: r}
	case managed && r.Priority < 0:
		return negative(r, r.Priority)
	case managed && (!n.Available() || n.Guest() && n.Launcher().Assigned == nil):
		return sched.Cause{Kind: model.CauseNodeUnavailable, Node: n}
	case !clone.Allowed.Has(n):
		return sched.Cause{Kind: model.CauseCollectiveBan, Resource: clone, Node: n}
	}
	var here int32
	for _, other := range chosen {
		if other == n {
			here++
		}
	}
	if managed && here >= clone.Limits.PromotedNodeMax {
		return limit(model.CausePromotedNodeMax, clone, clone.Limits.PromotedNodeMax)
	}
	return sched.Cause{}
}

func negative(r *sched.Resource, score model.Score) sched.Cause {
	return sched.Cause{Kind: model.CauseNegativePromotionScore, Resource: r, Value: score.String()}
}

func limit(kind model.CauseKind, clone *sched.Resource, limit int32) sched.Cause {
	return sched.Cause{Kind: kind, Resource: clone, Value: strconv.Itoa(int(limit))}
}

// passOver leaves an instance unpromoted, or stopped where it has no node.
func passOver(instance *sched.Resource) {
	for r := range instance.Tree() {
		role, cause := sched.Stopped, sched.Cause{Kind: model.CauseNotAssigned, Resource: r}
		for leaf := range r.Leaves() {
			if leaf.Assigned != nil {
				role, cause = sched.Unpromoted, sched.Cause{Kind: model.CausePromotion, Resource: instance}
			}
		}
		r.SetNextRole(role, cause)
	}
}
