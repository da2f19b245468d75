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

	"github.com/pacesim/pacesim/internal/settle"
	"github.com/pacesim/pacesim/internal/suggest"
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

	// Quorum, if not nil, is what every failure of cluster nodes leaves, whatever
	// the votes say.
	Quorum *bool
	// ExtraVotes are those of a quorum device, which never fails.
	ExtraVotes int
	// NoTwoNode makes a cluster of two nodes need both.
	NoTwoNode bool

	// Shard, counted from 1, picks one of Shards equal parts of the failures.
	Shard, Shards int
	// Workers is how many failures are tried at once. Zero means one for each core.
	// It has no effect on the result.
	Workers int
	// Progress, if not nil, is called at the start and after each failure, from one
	// goroutine at a time.
	Progress func(done, total int)
}

// SweepResult tells what each failure does to a cluster.
type SweepResult struct {
	// Scenarios are worst first.
	Scenarios []Scenario `json:"scenarios"`
	// Untried counts the failures that were left when the sweep was cancelled.
	Untried int `json:"untried,omitempty"`
	// SinglePoints names the scenarios in which one node or resource fails, and that
	// leaves some resource unmet or unpromoted.
	SinglePoints []string `json:"single_points_of_failure"`

	// Services are the resources that an [Effect] can be about, in configured order.
	// Stopped are those of them that run nowhere even before a failure.
	Services []string `json:"services"`
	Stopped  []string `json:"stopped,omitempty"`
	// Votes and Capacity are those before any failure.
	Votes    Votes      `json:"votes"`
	Capacity []Capacity `json:"capacity,omitempty"`
	// Assumptions are sentences about what the cluster's file could not tell.
	Assumptions []string `json:"assumptions"`
	// Warnings are the problems of the input.
	Warnings []model.Warning `json:"warnings"`
}

// Survives reports whether no scenario leaves a resource unmet.
func (r *SweepResult) Survives() bool {
	return !slices.ContainsFunc(r.Scenarios, func(s Scenario) bool { return len(s.Unmet) > 0 })
}

// Sweep tries the failure of each online cluster node and remote node, and lets
// the cluster settle from each. The engine options apply to every transition.
//
// Each scenario is what [Settle] gives for its Events. Unlike crm_simulate, those
// take quorum away when too few [Votes] are left.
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
	s := &sweeper{SweepOptions: options, engine: engine, opts: opts, status: engine.Status(), before: censusOf(engine.Status())}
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
	if !s.before.anyRuns() && !censusOf(idle.After).anyRuns() {
		return nil, errors.New("no resource is running or about to start, so a sweep would find nothing to lose")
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
	case o.Nodes < 0, o.Workers < 0, o.ExtraVotes < 0:
		return errors.New("the numbers of nodes, workers and votes cannot be negative")
	case (o.Shard != 0 || o.Shards != 0) && (o.Shard < 1 || o.Shard > o.Shards):
		return fmt.Errorf("there is no shard %d of %d; they count from 1", o.Shard, o.Shards)
	}
	return nil
}

// sweeper is what the scenarios of one sweep share. They only read it.
type sweeper struct {
	SweepOptions
	engine *pengine.Engine
	opts   []pengine.Option
	status *pengine.Snapshot
	before *census
	// required is nil if every service is.
	required map[string]bool
}

func (s *sweeper) requiredServices() (required map[string]bool, err error) {
	for _, id := range s.Require {
		var names []string
		found, running := false, false
		for r := range s.status.All() {
			if names = append(names, r.ConfigID); r.ConfigID != id {
				continue
			}
			found = true
			for part := range (&pengine.Snapshot{Resources: []pengine.ResourceStatus{*r}}).All() {
				if service := s.before.byID[part.ConfigID]; service != nil && len(service.nodes) > 0 {
					if required == nil {
						required = map[string]bool{}
					}
					required[service.id], running = true, true
				}
			}
		}
		switch {
		case !found:
			return nil, fmt.Errorf("there is no resource %q%s", id, suggest.Hint(id, names))
		case !running:
			return nil, fmt.Errorf("%s is required, but is not running even before a failure", id)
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

func (s *sweeper) result(scenarios []Scenario, idle *pengine.Result) *SweepResult {
	slices.SortStableFunc(scenarios, func(a, b Scenario) int { return slices.Compare(b.severity(), a.severity()) })
	r := &SweepResult{
		Scenarios: scenarios, SinglePoints: []string{}, Services: []string{},
		Votes: s.votes(), Capacity: capacityOf(s.status), Assumptions: s.assumptions(idle), Warnings: idle.Warnings,
	}
	for _, scenario := range scenarios {
		unpromoted := slices.ContainsFunc(scenario.Unpromoted, s.requires)
		if len(scenario.FailedNodes) <= 1 && (len(scenario.Unmet) > 0 || unpromoted) {
			r.SinglePoints = append(r.SinglePoints, scenario.Name)
		}
	}
	for _, service := range s.before.services {
		if r.Services = append(r.Services, service.id); len(service.nodes) == 0 {
			r.Stopped = append(r.Stopped, service.id)
		}
	}
	return r
}

func (s *sweeper) requires(id string) bool { return s.required == nil || s.required[id] }

func (s *sweeper) assumptions(idle *pengine.Result) []string {
	v := s.votes()
	quorum := fmt.Sprintf("Each cluster node has one vote, and quorum needs %d of %d.", v.Needed(), v.Total)
	switch {
	case s.Quorum != nil && *s.Quorum:
		quorum = "The cluster keeps quorum, whatever fails."
	case s.Quorum != nil:
		quorum = "The cluster loses quorum with any cluster node."
	case !s.status.Quorum:
		quorum = "The cluster has no quorum to begin with."
	case v.TwoNode:
		quorum = "Either node alone keeps quorum, as with Corosync's two_node."
	case s.ExtraVotes > 0:
		quorum = fmt.Sprintf("Each cluster node has one vote, the quorum device has %d, and quorum needs %d of %d.", s.ExtraVotes, v.Needed(), v.Total)
	}
	list := []string{quorum, "Fencing and starts succeed, and a failed node stays down."}
	if slices.ContainsFunc(idle.Changes, func(c pengine.Change) bool { return !c.Blocked }) || len(idle.Fencings) > 0 {
		list = append(list, "The cluster is not at rest, so each scenario includes what it was about to do anyway.")
	}
	return list
}
