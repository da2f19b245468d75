package live

import (
	"context"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Run is the course of a cluster from some events to rest, and the verdict on it. It is
// read-only.
type Run struct {
	// Start is the cluster that the Events befell, and Next is where it ends up.
	Start, Next *Cluster
	Events      []model.Event
	// Prelude is what a real status was about to do anyway, before Start, or nil.
	Prelude *Run

	// Steps are the transitions in order; in a split, those of one surviving side after
	// another. Those that did nothing are left out, unless they followed events, so there
	// is at least one.
	Steps []*pengine.Result
	// Last is the final simulation of the leading side, which may be among Steps. If the
	// cluster has settled it did nothing, and its trace explains the state of rest.
	Last *pengine.Result
	// Unrest is nil if the cluster has settled.
	Unrest *Unrest

	// Effects is the net change to each service, worst first.
	Effects []Effect
	// Fenced lists, in order, the nodes that were fenced or reset themselves.
	Fenced []string
	// Attempts has the fencer's latest for each node that it was asked to fence.
	Attempts []fencer.Attempt
	// Blocked is what the cluster still wants at the end, and cannot do.
	Blocked []pengine.Change
	// Split is the last that the events caused or found, or nil.
	Split *Split
	// Hazards are what the effects alone do not tell.
	Hazards []Hazard

	// acted, voted and the two guesses say what the run has relied on.
	acted, voted, guessedOperation, guessedFencing bool
}

// Settled reports whether the cluster has come to rest.
func (r *Run) Settled() bool { return r.Unrest == nil }

// Acted reports whether the cluster did anything that lasts.
func (r *Run) Acted() bool { return r.acted }

// Warnings returns those of all transitions, each once.
func (r *Run) Warnings() []model.Warning {
	var warnings []model.Warning
	for _, result := range append(slices.Clip(r.Steps), r.Last) {
		// A transition for which no node is alive takes place only on paper.
		if r.Split == nil || len(quorum.Members(result.Input.Nodes, result.Input.Status)) > 0 {
			warnings = append(warnings, result.Warnings...)
		}
	}
	return append([]model.Warning{}, prose.Distinct(warnings)...)
}

// Traced returns one of the run's transitions with its trace. Unless it has one already,
// it is scheduled again, and not executed.
func (r *Run) Traced(ctx context.Context, step *pengine.Result) (*pengine.Result, error) {
	if step.Trace != nil {
		return step, nil
	}
	return r.Next.traced(ctx, step.Input, step.Time)
}

// traced schedules a cluster with a trace, and executes nothing.
func (o *origin) traced(ctx context.Context, cluster *model.Cluster, now time.Time) (*pengine.Result, error) {
	engine, err := pengine.New(cluster, append(slices.Clip(o.Engine),
		pengine.WithTime(now), pengine.WithTrace(), pengine.WithLastStage(pengine.Schedule))...)
	if err != nil {
		return nil, err
	}
	return engine.Simulate(o.weighed(ctx))
}

// conclude fills in a run from the stages that have been played.
func (c *course) conclude(r *Run) {
	r.Next, r.Fenced, r.Blocked = c.now, []string{}, []pengine.Change{}
	for _, stage := range c.stages {
		for _, s := range stage.sides {
			r.take(s)
		}
		r.Fenced, r.Hazards = append(r.Fenced, stage.fenced...), append(r.Hazards, stage.hazards...)
		if stage.split != nil {
			r.Split, r.voted = stage.split, true
		}
	}
	r.Fenced = append([]string{}, prose.Distinct(r.Fenced)...)

	final := c.stages[len(c.stages)-1]
	r.Last = final.sides[0].last()
	for _, s := range slices.Backward(final.sides) {
		if s.unrest != nil {
			r.Unrest = s.unrest
		}
	}
	// If a split has killed every node, nobody is left to want anything.
	if final.split == nil || len(final.sides[0].partition.Members) > 0 {
		for _, s := range final.sides {
			r.Blocked = append(r.Blocked, s.blocked()...)
		}
	}
	r.Hazards = append(r.Hazards, r.lastingHazards()...)
	r.Effects = c.effects(r)
}

// take adds the doings of one side.
func (r *Run) take(s *side) {
	for i, t := range s.turns {
		if t.acts || i == 0 {
			r.Steps = append(r.Steps, t.result)
		}
		r.acted = r.acted || t.acts
	}
	for _, attempt := range s.attempts {
		r.Attempts = append(slices.DeleteFunc(r.Attempts, func(old fencer.Attempt) bool { return old.Target == attempt.Target }), attempt)
	}
	r.Fenced, r.Hazards = append(r.Fenced, s.fenced...), append(r.Hazards, s.hazards...)
	for _, c := range s.agents.StalePromotions {
		r.Hazards = append(r.Hazards, stalePromotion(c))
	}
	r.voted = r.voted || s.voted
	r.guessedOperation, r.guessedFencing = r.guessedOperation || s.clock.GuessedOperation, r.guessedFencing || s.clock.GuessedFencing
}

// blocked returns what a side wants and cannot do. At rest, that includes all that waits
// for something that never happens.
func (s *side) blocked() (changes []pengine.Change) {
	waits := s.unrest == nil && s.last().Outcome != pengine.Completed
	for _, change := range s.last().Changes {
		if change.Blocked || waits {
			change.Blocked = true
			changes = append(changes, change)
		}
	}
	return changes
}
