package whatif

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Cures are the changes that let a cluster survive more of a sweep.
type Cures struct {
	// SweepResult is that of the cluster as it is.
	SweepResult
	// Fixes are to be made in order: each was checked with those before it in place.
	Fixes []Cure `json:"fixes"`
	// Uncured names the scenarios that still fail once all are made.
	Uncured     []string `json:"uncured"`
	Interrupted bool     `json:"interrupted,omitempty"`

	// Cured is the cluster with all of them made.
	Cured *Live `json:"-"`
	// Shell is the one whose commands the text shows. The default is pcs.
	Shell explain.Shell `json:"-"`
}

// Cure is one change, which a whole new sweep has confirmed.
type Cure struct {
	Edits []explain.Edit `json:"edits"`
	// Saves are the services that some failure no longer loses. Survived names the scenarios
	// that no longer fail, and Eased those that still do, but lose less.
	Saves    []string `json:"saves"`
	Survived []string `json:"survived"`
	Eased    []string `json:"eased,omitempty"`
	// Effects are what making the change does to the running cluster.
	Effects []Effect `json:"effects"`
	// Slower has, by failure, the outages that grow. None outgrows the worst that its service had.
	Slower map[string][]Slowdown `json:"slower,omitempty"`
	// Needs is the capacity that it adds.
	Needs []Need `json:"needs,omitempty"`
}

// Need is how much More a node must have of the capacity Dimension.
type Need struct {
	Node      string `json:"node"`
	Dimension string `json:"dimension"`
	More      int64  `json:"more"`
}

// String returns text such as "node n2 needs 16 more memory".
func (n Need) String() string {
	return fmt.Sprintf("node %s needs %d more %s", n.Node, n.More, n.Dimension)
}

func needsBetween(before, after *pengine.Snapshot) (needs []Need) {
	for _, n := range before.Nodes {
		for _, capacity := range after.Node(n.Name).Capacity {
			if more := amountOf(capacity) - amountNamed(n.Capacity, capacity.Name); more > 0 {
				needs = append(needs, Need{n.Name, capacity.Name, more})
			}
		}
	}
	return needs
}

// Cure sweeps the cluster and, for each failure that loses a service, looks for the mildest
// change that prevents it: see [explain.Explainer.Prevent]. A change is kept only if it stops
// nothing, and in a whole new sweep no failure loses or fences more, and no service's worst
// outage grows.
//
// If ctx is cancelled, it returns what it has found, and ctx's error.
func (l *Live) Cure(ctx context.Context, options SweepOptions) (*Cures, error) {
	if options.Shards > 1 {
		return nil, errors.New("a fix is confirmed by a whole sweep, so it cannot be sought in one shard")
	}
	asItIs, err := l.Sweep(ctx, options)
	if asItIs == nil {
		return nil, err
	}
	t := &treatment{Cures: Cures{SweepResult: *asItIs, Fixes: []Cure{}, Uncured: []string{}, Cured: l}, options: options, latest: asItIs}
	if err == nil {
		err = t.run(ctx)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	for _, scenario := range t.latest.Scenarios {
		if scenario.Fails() {
			t.Uncured = append(t.Uncured, scenario.Name)
		}
	}
	t.Interrupted, t.Assumptions = err != nil, prose.Distinct(slices.Concat(t.Assumptions, t.latest.Assumptions))
	return &t.Cures, err
}

// treatment is the search for cures. latest is the sweep of the cluster as cured so far.
type treatment struct {
	Cures
	options SweepOptions
	latest  *SweepResult
}

func (t *treatment) run(ctx context.Context) error {
	rested, _, err := t.Cured.cluster().Rested(ctx)
	if err != nil {
		return err
	}
	t.Cured = &Live{handle: rested.Handle(), written: t.Cured.written, command: t.Cured.command}

	// The fewer nodes a failure takes, the sooner it will come. Its cure may serve the rest.
	failures := slices.DeleteFunc(slices.Clone(t.Scenarios), func(s Scenario) bool { return !s.Fails() })
	slices.SortStableFunc(failures, func(a, b Scenario) int { return len(a.Events) - len(b.Events) })
	for _, failure := range failures {
		losses := t.latest.scenario(failure.Name).Losses
		isCured, err := t.prevent(ctx, failure.Name, losses)
		if err != nil {
			return err
		}
		// One service that nothing can save is no reason to give up the others.
		if parts := groupedBy(losses, func(l Loss) string { return l.Reason }); !isCured && len(parts) > 1 {
			for _, part := range parts[:min(len(parts), sweepCauses)] {
				if _, err := t.prevent(ctx, failure.Name, part); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// scenario returns the one with a name. One that can no longer happen loses nothing.
func (r *SweepResult) scenario(name string) *Scenario {
	if i := slices.IndexFunc(r.Scenarios, func(s Scenario) bool { return s.Name == name }); i >= 0 {
		return &r.Scenarios[i]
	}
	return &Scenario{Name: name, Settled: true}
}

// unmetAmong returns those of some losses whose services the scenario leaves unmet.
func (s *Scenario) unmetAmong(losses []Loss) []Loss {
	return slices.DeleteFunc(slices.Clone(losses), func(l Loss) bool { return !slices.Contains(s.Unmet, l.Resource) })
}

// prevent looks for a cure for those of some losses that a failure still has, and keeps it.
func (t *treatment) prevent(ctx context.Context, failure string, losses []Loss) (bool, error) {
	scenario := t.latest.scenario(failure)
	losses = scenario.unmetAmong(losses)
	if len(losses) == 0 {
		return true, nil
	}
	settlement, err := t.Cured.Apply(ctx, slices.Concat(t.options.Given, []model.Event{model.Then{}}, scenario.Events)...)
	if err != nil {
		return false, err
	}
	why, err := settlement.Explain(ctx)
	if err != nil {
		return false, err
	}
	answers := make([]*explain.Answer, len(losses))
	for i, loss := range losses {
		if answers[i], err = answerFor(why, loss.Resource, loss.Kind); err != nil {
			return false, err
		}
	}
	fix, err := why.Prevent(ctx, answers, func(fix *explain.Fix) (bool, error) { return t.adopt(ctx, fix, failure) })
	return fix != nil, err
}

// adopt keeps a fix, if it helps against a failure and harms nothing.
func (t *treatment) adopt(ctx context.Context, fix *explain.Fix, failure string) (bool, error) {
	edited, err := t.Cured.cluster().Edited(fix.Edited)
	if err != nil {
		return false, err
	}
	run, err := edited.Apply(ctx, fix.Events...)
	if err != nil || slices.ContainsFunc(run.Effects, evicts) {
		return false, err
	}

	step := change.Step{Apply: func(*model.Cluster, time.Time) (change.Effect, error) {
		return change.Effect{Cluster: fix.Edited, Events: fix.Events}, nil
	}}
	difference, err := t.Cured.Rehearse(ctx, &change.Script{Steps: []change.Step{step}}, DiffOptions{Sweep: &t.options})
	if err != nil {
		return false, err
	}
	if t.harms(*difference) {
		return false, nil
	}

	cured := &Live{handle: run.Next.Handle(), written: run.Next.Model()}
	swept, err := cured.Sweep(ctx, t.options)
	if err != nil {
		return false, err
	}
	cure := cureBetween(t.latest, swept)
	if !slices.Contains(slices.Concat(cure.Survived, cure.Eased), failure) {
		return false, nil
	}
	cure.Edits, cure.Effects, cure.Needs = fix.Edits, run.Effects, needsBetween(t.Cured.Status(), cured.Status())
	for _, regression := range difference.Regressions {
		cure.Slower[regression.Scenario.Name] = regression.Slower
	}
	t.Fixes, t.Cured, t.latest = append(t.Fixes, cure), cured, swept
	return true, nil
}

// harms reports whether a change is worse than a cure may be. That it moves or restarts
// something is its price, and is told. And since any change shifts who is hit by which
// failure, an outage counts only if it is longer than that service's longest so far.
func (t *treatment) harms(d Difference) bool {
	worst := &cost{seconds: map[string]float64{}}
	for i := range t.latest.Scenarios {
		worst.add(&t.latest.Scenarios[i])
	}
	isRecord := func(s Slowdown) bool { return s.AfterSeconds > worst.longest(s.Resource) }
	d.Disturbed, d.Regressions = nil, slices.DeleteFunc(slices.Clone(d.Regressions), func(r Regression) bool {
		return len(r.Lost)+len(r.Unpromoted)+len(r.Fenced) == 0 && !r.Restless && !slices.ContainsFunc(r.Slower, isRecord)
	})
	return !d.Harmless()
}

// evicts reports whether an effect leaves a service with less than it had.
func evicts(e Effect) bool { return e.IsLoss() || e.Kind == Reduced && !e.FenceDevice }

// cureBetween tells how much better one sweep is than an earlier.
func cureBetween(before, after *SweepResult) Cure {
	cure := Cure{Survived: []string{}, Slower: map[string][]Slowdown{}}
	for _, was := range before.Scenarios {
		if !was.Fails() {
			continue
		}
		is := after.scenario(was.Name)
		saved := minus(was.Unmet, is.Unmet)
		cure.Saves = prose.Distinct(append(cure.Saves, saved...))
		if !is.Fails() {
			cure.Survived = append(cure.Survived, was.Name)
		} else if len(saved) > 0 {
			cure.Eased = append(cure.Eased, was.Name)
		}
	}
	return cure
}
