package whatif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/exp/maps"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/live/whereabouts"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// SweepOptions says which failures [Sweep] tries, and how. The zero value tries
// each single node, on all cores.
type SweepOptions struct {
	// Nodes is the most nodes that fail at once. Zero means one.
	Nodes int
	// Resources adds the failure of each primitive, on each node where it runs.
	Resources bool
	// Require narrows [Scenario.Unmet] to these resources. A group, clone or bundle
	// stands for all that is in it. Each must be running.
	Require []string

	// Voting says how quorum is decided.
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

// Sweep tries the failure of each online cluster node and remote node, and lets
// the cluster settle from each. The engine options apply to every transition.
//
// Each scenario is what [Settle] gives for its Events. Unlike crm_simulate, those
// take quorum away when too few votes are left: see [Voting.Settle].
//
// If ctx is cancelled, Sweep returns the scenarios it has finished, and ctx's error.
func Sweep(ctx context.Context, cluster *model.Cluster, options SweepOptions, opts ...pengine.Option) (*SweepResult, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	engine, err := settle.Prepare(cluster, opts...)
	if err != nil {
		return nil, err
	}
	s := &sweeper{SweepOptions: options, engine: engine, opts: opts, status: engine.Status(), before: whereabouts.Of(engine.Status())}
	if s.required, err = s.requiredServices(); err != nil {
		return nil, err
	}
	scenarios, err := s.scenarios()
	if err != nil {
		return nil, err
	}
	idle, err := engine.Simulate(ctx)
	if err != nil {
		return nil, err
	}
	if !s.before.AnyRuns() && !whereabouts.Of(idle.After).AnyRuns() {
		return nil, fmt.Errorf("no resource is running or about to start, so %w", errNothingToLose)
	}
	done, err := s.tryAll(ctx, scenarios)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	result := s.result(done, idle)
	result.Untried = len(scenarios) - len(done)
	return result, err
}

func (o *SweepOptions) check() error {
	switch {
	case o.Nodes < 0, o.Workers < 0:
		return errors.New("the numbers of nodes and workers cannot be negative")
	case (o.Shard != 0 || o.Shards != 0) && (o.Shard < 1 || o.Shard > o.Shards):
		return fmt.Errorf("there is no shard %d of %d; they count from 1", o.Shard, o.Shards)
	}
	return o.Voting.check()
}

// sweeper is what the scenarios of one sweep share. They only read it.
type sweeper struct {
	SweepOptions
	engine *pengine.Engine
	opts   []pengine.Option
	status *pengine.Snapshot
	before *whereabouts.Map
	// required is empty if every service is.
	required map[string]bool
}

func (s *sweeper) requiredServices() (map[string]bool, error) {
	required := map[string]bool{}
	for _, id := range s.Require {
		services, running := s.before.Within[id], false
		if services == nil {
			return nil, fmt.Errorf("there is no resource %q%s", id, suggest.Hint(id, whereabouts.Sorted(maps.Keys(s.before.Within))))
		}
		for _, service := range services {
			required[service.ID], running = true, running || len(service.Nodes) > 0
		}
		if !running {
			return nil, fmt.Errorf("%s is required, but is not running even before a failure, so %w", id, errNothingToLose)
		}
	}
	return required, nil
}

// tryAll returns the scenarios that it has finished, in their order. It stops at
// the first error.
func (s *sweeper) tryAll(ctx context.Context, scenarios []Scenario) (done []Scenario, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var (
		next     atomic.Int64
		workers  sync.WaitGroup
		finished = make(chan int)
	)
	for range min(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), len(scenarios)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(scenarios); i = int(next.Add(1)) - 1 {
				if err := s.try(ctx, &scenarios[i]); err != nil {
					cancel(fmt.Errorf("when %s: %w", scenarios[i].Name, err))
					return
				}
				finished <- i
			}
		})
	}
	go func() {
		workers.Wait()
		close(finished)
	}()

	var order []int
	s.report(0, len(scenarios))
	for i := range finished {
		order = append(order, i)
		s.report(len(order), len(scenarios))
	}
	slices.Sort(order)
	done = make([]Scenario, len(order))
	for k, i := range order {
		done[k] = scenarios[i]
	}
	if len(done) < len(scenarios) {
		err = context.Cause(ctx)
	}
	return done, err
}

func (s *sweeper) report(done, total int) {
	if s.Progress != nil {
		s.Progress(done, total)
	}
}
