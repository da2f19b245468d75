package whatif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
)

// Scheduler is Pacemaker's, but for the choice among the nodes that can run a resource.
type Scheduler struct {
	Name string
	// Choose is nil for Pacemaker's own choice.
	Choose pengine.Chooser
}

// CompareOptions say over which failures two schedulers are compared.
type CompareOptions struct {
	// SweepOptions apply to both, except that no promoted role is moved for By.
	SweepOptions
	// OwnPlacement has each scheduler start the cluster from nothing. Otherwise both take it
	// over as it runs, so that they differ only in how they recover.
	OwnPlacement bool
}

// Comparison is how two schedulers fare under the same failures. Each pair has them in the
// order in which they were given.
type Comparison struct {
	Schedulers [2]Record `json:"schedulers"`
	// Failures counts those that were tried on both, and Differing those after which they
	// made another choice. Untried were left when the comparison was cancelled.
	Failures  int `json:"failures"`
	Differing int `json:"differing"`
	Untried   int `json:"untried,omitempty"`
	// FirstDifference is nil if they always choose alike.
	FirstDifference *Divergence `json:"first_difference"`
	Grounds
}

// Record is how one scheduler fares, summed over all failures.
type Record struct {
	Name string `json:"name"`
	// Running counts the services before any failure. Unless the schedulers have as many,
	// the one with fewer has less to lose.
	Running int `json:"running"`
	// Lost counts [Scenario.Unmet]. The others count the effects of their kind on services.
	Lost      int `json:"lost"`
	Moved     int `json:"moved"`
	Migrated  int `json:"migrated"`
	Restarted int `json:"restarted"`
	// MostHit is the most services that any one failure loses, moves or restarts.
	MostHit int `json:"most_hit"`
	// OutageSeconds adds up the expected outages of the services that come back, and
	// LongestSeconds is the longest of them.
	OutageSeconds  float64 `json:"outage_seconds"`
	LongestSeconds float64 `json:"longest_seconds"`
	// Fullest is the node with the least to spare, before or after any failure.
	Fullest Fullness `json:"fullest"`
	// Settles is false if the cluster does not come to rest even without a failure. Unsettled
	// counts the failures after which it does not.
	Settles   bool `json:"settles"`
	Unsettled int  `json:"unsettled"`
	// Sweep has every failure, with the causes of its losses.
	Sweep *SweepResult `json:"-"`
}

// Fullness is how full one node is.
type Fullness struct {
	Node string `json:"node"`
	// Resources counts the primitives on it.
	Resources int `json:"resources"`
	// Share is how much of the capacity Dimension they take, where 1 is all. They are
	// empty in a cluster without utilization.
	Dimension string  `json:"dimension,omitempty"`
	Share     float64 `json:"share,omitempty"`
	// Failure is empty if it takes none.
	Failure string `json:"failure,omitempty"`
}

func (f Fullness) exceeds(other Fullness) bool {
	return f.Share > other.Share || f.Share == other.Share && f.Resources > other.Resources
}

// Divergence is the first choice in which two schedulers part.
type Divergence struct {
	// Failure is empty if they part as the cluster starts.
	Failure  string `json:"failure,omitempty"`
	Resource string `json:"resource"`
	// Nodes are where each sends it. One is empty if that scheduler stops it.
	Nodes [2]string `json:"nodes"`
}

// Compare tries the same failures under two schedulers. How long they take to decide is a
// matter for benchmarks.
//
// If ctx is cancelled, it returns the comparison so far, and ctx's error.
func (l *Live) Compare(ctx context.Context, a, b Scheduler, options CompareOptions) (*Comparison, error) {
	if l.cluster() == nil {
		return nil, errNotOpened
	}
	if options.OwnPlacement && options.Resources {
		return nil, errors.New("the failures of resources differ between two placements, so they can be compared only from one")
	}
	var rivals [2]*contender
	for i, scheduler := range [...]Scheduler{a, b} {
		var err error
		if rivals[i], err = l.contender(ctx, scheduler, options); err != nil {
			return nil, fmt.Errorf("under the scheduler %q: %w", scheduler.Name, err)
		}
	}
	scenarios, err := rivals[0].scenarios(ctx)
	if err != nil {
		return nil, err
	}

	trials, divergences := make([][2]bout, len(scenarios)), make([]*Divergence, len(scenarios))
	done, err := inParallel(ctx, len(scenarios), options.Workers, options.Progress, func(ctx context.Context, i int) (err error) {
		var runs [2]*live.Run
		for k, rival := range rivals {
			trial := &trials[i][k]
			trial.Scenario = scenarios[i]
			if runs[k], err = rival.try(ctx, &trial.Scenario); err != nil {
				return fmt.Errorf("under the scheduler %q, when %s: %w", rival.name, trial.Name, err)
			}
			trial.fullest, trial.assumptions = fullestIn(runs[k].Next.Status(), trial.Name), runs[k].OwnAssumptions()
		}
		divergences[i] = divergenceOf(runs, scenarios[i].Name)
		return nil
	})
	if err != nil && ctx.Err() == nil {
		return nil, err
	}

	c := &Comparison{Failures: len(done), Untried: len(scenarios) - len(done)}
	if options.OwnPlacement {
		c.FirstDifference = divergenceOf([2]*live.Run{rivals[0].rested.Startup(), rivals[1].rested.Startup()}, "")
	}
	var bouts [2][]bout
	for _, i := range done {
		bouts[0], bouts[1] = append(bouts[0], trials[i][0]), append(bouts[1], trials[i][1])
		if divergences[i] != nil {
			c.Differing, c.FirstDifference = c.Differing+1, cmp.Or(c.FirstDifference, divergences[i])
		}
	}
	for k, rival := range rivals {
		c.Schedulers[k] = rival.record(bouts[k])
		swept := c.Schedulers[k].Sweep
		swept.Untried = c.Untried
		c.Assumptions, c.Warnings = prose.Distinct(slices.Concat(c.Assumptions, swept.Assumptions)), swept.Warnings
	}
	return c, err
}
