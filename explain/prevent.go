package explain

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

// Prevent looks for the mildest change, made before a settlement's events, that keeps them
// from doing what all of some answers report. It is stricter than [Explainer.Fix], since
// nothing is down yet: it leaves every anti-colocation as it is.
//
// Each change that works is put to confirm, and the search goes on if that turns it down.
// The result is nil if none is left within a limited number of simulations.
func (e *Explainer) Prevent(ctx context.Context, answers []*Answer, confirm func(*Fix) (bool, error)) (*Fix, error) {
	if e.story == nil || e.story.run == nil || len(answers) == 0 || slices.Contains(answers, nil) || confirm == nil {
		return nil, errors.New("only what the answers about a settlement report can be prevented, and a function must confirm it")
	}
	p := prevention{search: search{ctx: ctx, goal: answers[0].goal, baseline: e.story.run, when: beforehand, tried: map[string]bool{}}}
	for _, a := range answers {
		if a.goal.aim != running && a.goal.aim != promoted {
			return nil, nil
		}
		p.goals = append(p.goals, a.goal)
	}
	// Each goal may need a remedy of its own, as guests that lack room do.
	p.budget = budgetFor(e.story.rest) + 2*len(p.goals)
	p.branch(nil, p.goals, e)
	return p.run(confirm)
}

// prevention is a search with several goals. It goes on from whatever has met the most.
type prevention struct {
	search
	goals []goal
	leads []lead
}

// lead is an attempt, with how many goals were unmet before its last remedy.
type lead struct {
	attempt
	unmet int
}

// branch queues an attempt with each remedy for the first goal that it leaves unmet.
func (p *prevention) branch(base attempt, unmet []goal, after *Explainer) {
	for _, r := range unmet[0].remedies(after) {
		if next := append(slices.Clip(base), r); !p.tried[next.key()] && !loosensRivals(r, p.patient().Model()) {
			p.tried[next.key()], p.leads = true, append(p.leads, lead{next, len(unmet)})
		}
	}
	slices.SortStableFunc(p.leads, func(a, b lead) int { return cmp.Or(a.unmet-b.unmet, int(a.cost()-b.cost())) })
}

func (p *prevention) run(confirm func(*Fix) (bool, error)) (*Fix, error) {
	const maxRefusals = 5
	for refusals := 0; p.budget > 0 && len(p.leads) > 0 && refusals < maxRefusals && p.ctx.Err() == nil; p.budget-- {
		next := p.leads[0].attempt
		p.leads = p.leads[1:]
		c := p.try(next)
		if c == nil || slices.ContainsFunc(c, p.harms) {
			continue
		}
		if unmet := p.unmetBy(c); len(unmet) > 0 {
			after, err := Follow(p.ctx, c.end().Handle())
			if err != nil {
				return nil, err
			}
			p.branch(next, unmet, after)
			continue
		}

		fix := p.report(p.pare(next, c))
		isConfirmed, err := confirm(fix)
		if err != nil {
			return nil, err
		}
		if isConfirmed {
			return fix, nil
		}
		refusals++
	}
	return nil, p.ctx.Err()
}

// unmetBy returns the goals that a course misses, and one for each service that it loses in
// their place.
func (p *prevention) unmetBy(c course) []goal {
	unmet := only(p.goals, func(g goal) bool { return !g.improved(course{p.baseline}, c) })
	for _, e := range slices.Concat(c[0].Effects, c.end().Effects) {
		wasLost := slices.ContainsFunc(p.baseline.Effects, func(old live.Effect) bool { return old.Resource == e.Resource && old.IsLoss() })
		switch {
		case !e.IsLoss() || wasLost:
		case e.Kind == live.Unpromoted:
			unmet = append(unmet, goalFor(Unpromoted, e.Resource, ""))
		default:
			unmet = append(unmet, goalFor(Stopped, e.Resource, ""))
		}
	}
	return unmet
}

// pare leaves out the remedies that later ones have made needless, for all goals.
func (p *prevention) pare(a attempt, c course) (attempt, course) {
	for i := len(a) - 2; i >= 0; i-- {
		fewer := slices.Concat(a[:i], a[i+1:])
		if shorter := p.try(fewer); p.works(shorter) && len(p.unmetBy(shorter)) == 0 {
			a, c = fewer, shorter
		}
	}
	return a, c
}

// loosensRivals reports whether a remedy changes or removes an anti-colocation.
func loosensRivals(r remedy, cluster *model.Cluster) bool {
	if r.change == nil {
		return false
	}
	changed := r.change(cluster).Constraints
	return slices.ContainsFunc(cluster.Constraints, func(old model.Constraint) bool {
		c, ok := old.(*model.Colocation)
		repels := ok && (c.Score < 0 || slices.ContainsFunc(c.Sets, func(set model.ResourceSet) bool { return set.Score != nil && *set.Score < 0 }))
		return repels && !slices.Contains(changed, old)
	})
}
