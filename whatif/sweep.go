package whatif

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// SweepOptions says which failures a sweep tries, and how. The zero value tries
// each single node, on all cores.
type SweepOptions struct {
	// Nodes is the most nodes that fail at once. Zero means one.
	Nodes int
	// Resources adds the failure of each primitive, on each node where it runs.
	Resources bool
	// Splits adds the ways to part the cluster nodes in two.
	Splits bool
	// By names a node attribute, such as a rack or a site. The nodes that have the same value
	// then fail together, Nodes counts such sets, and with Splits each is cut off instead.
	// A further scenario is added where it matters which of them has the promoted role.
	By string
	// Given are events that happen first. What they lose counts as lost, and those that
	// make something fail hold in every scenario.
	Given []model.Event

	// Require narrows [Scenario.Unmet] to these resources, tags and patterns. A group, clone
	// or bundle stands for all that is in it. Each must be running.
	Require []string
	// Within, unless it is zero, is the longest that a required service may be expected to be down.
	Within time.Duration

	// Voting is for the functions [Sweep] and [Diff], which open the cluster with it.
	Voting Voting

	// Shard, counted from 1, picks one of Shards equal parts of the failures.
	Shard, Shards int
	// Workers is how many failures are tried at once. Zero means one for each core.
	// It has no effect on the result.
	Workers int
	// Progress, if not nil, is called at the start and after each failure, from one
	// goroutine at a time.
	Progress func(done, total int)
}

var errNothingToLose = errors.New("a sweep would find nothing to lose")

// Sweep opens a cluster and sweeps it: see [Live.Sweep].
func Sweep(ctx context.Context, cluster *model.Cluster, options SweepOptions, opts ...pengine.Option) (*SweepResult, error) {
	l, err := Open(ctx, cluster, Options{Start: live.StartFor(options.Given), Voting: options.Voting}, opts...)
	if err != nil {
		return nil, err
	}
	return l.Sweep(ctx, options)
}

// Sweep tries the failure of each online cluster node and remote node, and lets the
// cluster settle from each. Each scenario is what [Live.Apply] gives for its Events.
//
// If ctx is cancelled, Sweep returns the scenarios it has finished, and ctx's error.
func (l *Live) Sweep(ctx context.Context, options SweepOptions) (*SweepResult, error) {
	s, err := l.sweeper(ctx, options)
	if err != nil {
		return nil, err
	}
	scenarios, err := s.scenarios(ctx)
	if err != nil {
		return nil, err
	}
	if s.By != "" {
		return s.sweepDomains(ctx, scenarios)
	}
	return s.sweep(ctx, scenarios)
}

func (o *SweepOptions) check() error {
	switch {
	case o.Nodes < 0, o.Workers < 0, o.Within < 0:
		return errors.New("the numbers of nodes and workers, and the time to be back within, cannot be negative")
	case (o.Shard != 0 || o.Shards != 0) && (o.Shard < 1 || o.Shard > o.Shards):
		return fmt.Errorf("there is no shard %d of %d; they count from 1", o.Shard, o.Shards)
	}
	return nil
}

// sweeper is what the scenarios of one sweep share. They only read it.
type sweeper struct {
	SweepOptions
	// rested is the cluster once it has done what it was about to. pending is the course
	// of that, and nil if it was known to be at rest.
	rested  *live.Cluster
	pending *live.Run
	// base is the cluster after the given events, and given what they did, or nil.
	base             *Live
	given            *Scenario
	givenAssumptions []model.Assumption
	// excerpts, if not nil, stand in for base where only verdicts are wanted.
	excerpts *live.Excerpts
	// traps are those of the given events that hold in every scenario.
	traps []model.Event
	// required is empty if every service is.
	required map[string]bool
	// alikeSplits counts the splits that are left out.
	alikeSplits int
	// explains is nil if every loss is to be explained.
	explains func(id string) bool
}

// anySweeper gets a cluster ready for its failures, even if nothing runs in it.
func (l *Live) anySweeper(ctx context.Context, options SweepOptions) (s *sweeper, err error) {
	if l.cluster() == nil {
		return nil, errNotOpened
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	s = &sweeper{SweepOptions: options}
	if s.rested, s.pending, err = l.cluster().Rested(ctx); err != nil {
		return nil, err
	}
	s.base = &Live{handle: s.rested.Handle(), written: l.written, command: l.command}
	if err := s.findRequired(); err != nil {
		return nil, err
	}
	if err := s.applyGiven(ctx); err != nil {
		return nil, err
	}

	// What the given events start can be lost as well as what they stop.
	runs := func(service *services.Service) bool {
		return len(service.Nodes) > 0 || len(s.base.cluster().Services().Service(service.ID).Nodes) > 0
	}
	for _, name := range s.Require {
		if selected, _ := s.rested.Select(name); !slices.ContainsFunc(selected, runs) {
			return nil, fmt.Errorf("%s is required, but is not running even before a failure, so %w", name, errNothingToLose)
		}
	}
	return s, nil
}

// sweeper gets a cluster ready for its failures. It must have something to lose.
func (l *Live) sweeper(ctx context.Context, options SweepOptions) (*sweeper, error) {
	s, err := l.anySweeper(ctx, options)
	if err == nil && len(s.Require) == 0 && !s.rested.Services().AnyRuns() && !s.base.cluster().Services().AnyRuns() {
		return nil, fmt.Errorf("no service is running or about to start, so %w", errNothingToLose)
	}
	return s, err
}

func (s *sweeper) findRequired() error {
	s.required = map[string]bool{}
	for _, name := range s.Require {
		selected, err := s.rested.Select(name)
		if err != nil {
			return err
		}
		for _, service := range selected {
			s.required[service.ID] = true
		}
	}
	return nil
}

func (s *sweeper) applyGiven(ctx context.Context) error {
	if len(s.Given) == 0 {
		return nil
	}
	given := &Scenario{Name: "the given events happen", FailedNodes: []string{}, Events: s.Given}
	run, err := s.try(ctx, given)
	if err != nil {
		return err
	}
	s.base, s.given, s.givenAssumptions = s.base.after(run), given, run.Assumptions()
	s.traps = slices.DeleteFunc(slices.Clone(s.Given), func(event model.Event) bool {
		kind, _ := model.Describe(event)
		return !kind.Lasts
	})
	return nil
}

// sweep tries some scenarios, and sums them up.
func (s *sweeper) sweep(ctx context.Context, scenarios []Scenario) (*SweepResult, error) {
	s, err := s.forVerdicts(ctx)
	if err != nil {
		return nil, err
	}
	assumptions := make([][]model.Assumption, len(scenarios))
	done, err := inParallel(ctx, len(scenarios), s.Workers, s.Progress, func(ctx context.Context, i int) error {
		run, err := s.try(ctx, &scenarios[i])
		if err != nil {
			return fmt.Errorf("when %s: %w", scenarios[i].Name, err)
		}
		assumptions[i] = run.OwnAssumptions()
		return nil
	})
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	tried := make([]Scenario, len(done))
	for k, i := range done {
		tried[k] = scenarios[i]
	}
	result := s.result(tried, assumptions)
	result.Untried = len(scenarios) - len(tried)
	return result, err
}
