package whatif

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pacesim/pacesim/internal/live"
)

// Regression is a failure that costs more under a new configuration than the old.
type Regression struct {
	// Scenario is the failure under the new configuration.
	Scenario Scenario `json:"scenario"`
	// Lost and Unpromoted are those of its services that fared better under the old
	// one, or were not in it. Lost has every other kind of loss.
	Lost       []string `json:"lost"`
	Unpromoted []string `json:"unpromoted"`
	// Fenced are the nodes that it did not cost before.
	Fenced []string `json:"fenced,omitempty"`
	// Slower are the services that it keeps down for longer.
	Slower []Slowdown `json:"slower,omitempty"`
	// Restless is set if the cluster no longer settles after it.
	Restless bool `json:"restless,omitempty"`
}

// Slowdown is an expected outage that has grown.
type Slowdown struct {
	Resource      string  `json:"resource"`
	BeforeSeconds float64 `json:"before_seconds"`
	AfterSeconds  float64 `json:"after_seconds"`
}

// cost is the worst that some failures did under the old configuration.
type cost struct {
	lost, unpromoted, fenced []string
	seconds                  map[string]float64
	restless                 bool
}

func (c *cost) add(s *Scenario) {
	c.fenced, c.restless = append(c.fenced, s.Fenced...), c.restless || !s.Settled
	for _, e := range s.Effects {
		switch down := e.Downtime(); {
		case e.Kind == Unpromoted:
			c.unpromoted = append(c.unpromoted, e.Resource)
		case e.Kind.IsLoss():
			c.lost = append(c.lost, e.Resource)
		case down != nil:
			c.seconds[e.Resource] = max(c.seconds[e.Resource], down.ExpectedSeconds)
		}
	}
}

// longest returns a service's longest outage, in seconds. A loss has no end.
func (c *cost) longest(id string) float64 {
	if slices.Contains(c.lost, id) || slices.Contains(c.unpromoted, id) {
		return math.Inf(1)
	}
	return c.seconds[id]
}

// findRegressions sweeps the two clusters at rest, and returns what the second sweep assumed.
func (r *rehearsal) findRegressions(ctx context.Context) ([]string, error) {
	options := *r.options.Sweep
	// Any failure of the new cluster may need comparing, and any of its resources.
	whole := options
	whole.Require, whole.Shard, whole.Shards = nil, 0, 0
	old, err := r.from.after(r.without).Sweep(ctx, whole)
	if err != nil {
		return nil, fmt.Errorf("sweeping the old configuration: %w", err)
	}
	s, swept, err := sweepAnew(ctx, r.now, options)
	if err != nil {
		return nil, fmt.Errorf("sweeping the new configuration: %w", err)
	}

	// A resource's failure is the same one wherever the resource runs now.
	key := func(s *Scenario) string { return fmt.Sprint(s.FailedResource, s.FailedNodes, s.Sides) }
	costs, worst := map[string]*cost{}, &cost{seconds: map[string]float64{}}
	for i := range old.Scenarios {
		scenario := &old.Scenarios[i]
		if costs[key(scenario)] == nil {
			costs[key(scenario)] = &cost{seconds: map[string]float64{}}
		}
		costs[key(scenario)].add(scenario)
		worst.add(scenario)
	}
	r.Regressions = []Regression{}
	for _, scenario := range swept.Scenarios {
		regression := r.compare(s, scenario, costs[key(&scenario)], worst)
		if len(regression.Lost)+len(regression.Unpromoted)+len(regression.Fenced)+len(regression.Slower) > 0 || regression.Restless {
			r.Regressions = append(r.Regressions, regression)
		}
	}
	return swept.Assumptions, nil
}

func sweepAnew(ctx context.Context, cluster *live.Cluster, options SweepOptions) (*sweeper, *SweepResult, error) {
	s, err := (&Live{handle: cluster.Handle()}).sweeper(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	scenarios, err := s.scenarios(ctx)
	if err != nil {
		return nil, nil, err
	}
	result, err := s.sweep(ctx, scenarios)
	return s, result, err
}

// compare holds a scenario against what the same failure cost before, which is nil if it
// is new, and against the worst of all failures.
func (r *rehearsal) compare(s *sweeper, scenario Scenario, before, worst *cost) Regression {
	regression := Regression{Scenario: scenario, Lost: []string{}, Unpromoted: []string{}}
	if before == nil {
		before = &cost{seconds: worst.seconds}
	}
	regression.Restless = !scenario.Settled && !before.restless
	regression.Fenced = minus(scenario.Fenced, slices.Concat(before.fenced, scenario.FailedNodes, slices.Concat(scenario.Sides...)))

	old, now := r.without.Next.Services(), r.now.Services()
	for _, e := range scenario.Effects {
		id := e.Resource
		if !s.requires(e) || slices.Contains(before.lost, id) {
			continue
		}
		// A service that now runs elsewhere is hit by other failures, and no harder for that.
		was := before.seconds[id]
		if old.Service(id).String() != now.Service(id).String() {
			was = worst.longest(id)
		}
		switch down := e.Downtime(); {
		case e.Kind.IsLoss() && e.Kind != Unpromoted:
			regression.Lost = append(regression.Lost, id)
		case slices.Contains(before.unpromoted, id):
		case e.Kind == Unpromoted:
			regression.Unpromoted = append(regression.Unpromoted, id)
		case down != nil && len(old.Service(id).Nodes) > 0 && down.ExpectedSeconds > was:
			regression.Slower = append(regression.Slower, Slowdown{id, was, down.ExpectedSeconds})
		}
	}
	return regression
}
