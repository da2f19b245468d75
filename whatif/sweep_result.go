package whatif

import (
	"slices"
	"strconv"
	"time"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// SweepResult tells what each failure does to a cluster.
type SweepResult struct {
	// Time is the cluster's clock.
	Time time.Time `json:"time"`
	// Pending is what the cluster was about to do anyway. It is blamed on no failure.
	Pending []Effect `json:"pending,omitempty"`
	// Given is what the given events do, or nil if there are none.
	Given *Scenario `json:"given,omitempty"`
	// Scenarios are worst first.
	Scenarios []Scenario `json:"scenarios"`
	// Untried counts the failures that were left when the sweep was cancelled, and
	// AlikeSplits the splits that were left out since one like them was tried.
	Untried     int `json:"untried,omitempty"`
	AlikeSplits int `json:"alike_splits,omitempty"`
	// Shard and Shards are zero unless the sweep covers only that part of the failures.
	Shard  int `json:"shard,omitempty"`
	Shards int `json:"shards,omitempty"`
	// Unlabelled are the nodes that lack the attribute [SweepOptions.By], and were tried alone.
	Unlabelled []string `json:"unlabelled,omitempty"`
	// Required is empty if every service is. WithinSeconds is zero if any outage will do.
	Required      []string `json:"required,omitempty"`
	WithinSeconds float64  `json:"within_seconds,omitempty"`
	// SinglePoints names the scenarios in which one node, resource or domain fails, and that
	// leaves some service unmet.
	SinglePoints []string `json:"single_points_of_failure"`

	// Services are the resources that an [Effect] can be about, in configured order.
	// Stopped are those of them that run nowhere even before the given events.
	Services []string `json:"services"`
	Stopped  []string `json:"stopped,omitempty"`
	// Votes and Capacity are those before any failure.
	Votes    Votes      `json:"votes"`
	Capacity []Capacity `json:"capacity,omitempty"`
	// Assumptions are those of all scenarios, each a clause that can follow "assuming that".
	Assumptions []string `json:"assumptions"`
	// Warnings are the problems of the input.
	Warnings []model.Warning `json:"warnings"`
}

// Survives reports whether neither the given events nor any scenario fails.
func (r *SweepResult) Survives() bool {
	return (r.Given == nil || !r.Given.Fails()) && !slices.ContainsFunc(r.Scenarios, Scenario.Fails)
}

// Verdict sums the result up in a few sentences. The first says whether it survives.
func (r *SweepResult) Verdict() (sentences []string) {
	var unmet, spared, late, endless int
	for _, s := range r.Scenarios {
		unmet, late = unmet+min(len(s.Unmet), 1), late+min(len(s.Late), 1)
		if len(s.Unmet) < len(s.Losses) {
			spared++
		}
		if !s.Settled {
			endless++
		}
	}
	service, tried := "a "+when(spared > 0 && len(r.Required) > 0, "required ")+"service", prose.Count(len(r.Scenarios), "failure")
	say := func(holds bool, sentence string) {
		if holds {
			sentences = append(sentences, sentence)
		}
	}
	share := func(n int) string { return strconv.Itoa(n) + " of " + tried }
	limit := outage.Words(r.WithinSeconds)
	if given := r.Given; given != nil {
		say(len(given.Unmet) > 0, "The given events lose "+prose.Some(given.Unmet, 3)+", before any failure.")
		say(len(given.Late) > 0, "The given events keep "+prose.Some(given.Late, 3)+" down for more than "+limit+".")
		say(!given.Settled, "After the given events the cluster never settles.")
	}
	say(unmet > 0, share(unmet)+prose.Agree(unmet, " loses ", " lose ")+service+".")
	say(late > 0, share(late)+prose.Agree(late, " keeps ", " keep ")+service+" down for more than "+limit+".")
	say(endless > 0, "After "+share(endless)+" the cluster never settles.")
	say(r.Survives(), "None of "+tried+" loses "+service+when(r.WithinSeconds > 0, ", or keeps one down for more than "+limit)+".")
	say(r.AlikeSplits > 0, prose.Count(r.AlikeSplits, "more split")+prose.Agree(r.AlikeSplits, " was", " were")+" left out as alike.")
	say(r.Shards > 1, "This is only shard "+strconv.Itoa(r.Shard)+" of "+strconv.Itoa(r.Shards)+".")
	say(r.Untried > 0, "Interrupted, with "+strconv.Itoa(r.Untried)+" untried.")
	return sentences
}

func (s *sweeper) result(scenarios []Scenario, assumptions [][]model.Assumption) *SweepResult {
	base := s.base.cluster()
	r := &SweepResult{
		Time: base.Time(), Given: s.given, Scenarios: scenarios, AlikeSplits: s.alikeSplits, Shard: s.Shard, Shards: s.Shards,
		Required: s.Require, WithinSeconds: s.Within.Seconds(), SinglePoints: []string{}, Services: []string{},
		Votes: base.Votes(), Capacity: capacityOf(base.Status()), Warnings: []model.Warning{},
		Assumptions: clauses(live.Merge(append([][]model.Assumption{s.rested.Assumptions(), s.givenAssumptions}, assumptions...)...)),
	}
	if s.pending != nil {
		r.Pending, r.Warnings = s.pending.Effects, s.pending.Warnings()
	} else if startup := base.Startup(); startup != nil {
		r.Warnings = startup.Warnings()
	}

	slices.SortStableFunc(scenarios, func(a, b Scenario) int { return slices.Compare(b.severity(), a.severity()) })
	for _, scenario := range scenarios {
		isSingle := len(scenario.FailedNodes) <= 1 && scenario.Sides == nil || len(scenario.Domains) == 1
		if isSingle && len(minus(scenario.Unmet, scenario.Inherited)) > 0 {
			r.SinglePoints = append(r.SinglePoints, scenario.Name)
		}
	}
	for _, service := range base.Services().Services {
		r.Services = append(r.Services, service.ID)
		if len(service.Nodes) == 0 && len(s.rested.Services().Service(service.ID).Nodes) == 0 {
			r.Stopped = append(r.Stopped, service.ID)
		}
	}
	return r
}
