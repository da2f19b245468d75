package whatif

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif/internal/lookalike"
)

// fitting is the search for how many copies fit. A sweep is dear, so it bisects against only
// the failures that have broken some number before, and sweeps the number that is left.
type fitting struct {
	*sweeper
	original model.Resource
	size     []model.Attr
	// failures are all the sets of nodes to be survived, and suspects those that were not.
	failures, suspects [][]string

	tried       int
	assumptions []model.Assumption
}

// trial is the cluster with some number of copies.
type trial struct {
	*sweeper
	count int
	// isNew has the services of the copies.
	isNew map[string]bool
	// arrival is the course of their start. troubles are what that evicts, and the copies
	// that it leaves stopped.
	arrival  *live.Run
	troubles []Effect
	// fatal is a set of nodes whose failure is not survived, or nil.
	fatal []string
}

func (t *trial) fits() bool { return len(t.troubles) == 0 && t.arrival.Settled() && t.fatal == nil }

// run fills in the answer, as far as it gets.
func (f *fitting) run(ctx context.Context, h *Headroom) error {
	asItIs, err := f.attempt(ctx, 0, f.failures)
	if err != nil {
		return err
	}
	if !asItIs.fits() {
		h.Proven = true
		return asItIs.explain(ctx, h)
	}

	// tooMany is the smallest number that is known not to fit.
	var best, tooMany *trial
	for best == nil {
		var count int
		if count, tooMany, err = f.bisect(ctx, tooMany); err != nil {
			return err
		}
		if best, tooMany, err = f.confirm(ctx, count, tooMany, h); err != nil {
			return err
		}
	}
	if tooMany == nil {
		return nil
	}
	return tooMany.explain(ctx, h)
}

// bisect returns a number that survives the suspects while one more does not, with the
// trial of that. Until some number is too many, it doubles.
func (f *fitting) bisect(ctx context.Context, tooMany *trial) (int, *trial, error) {
	low := 0
	for tooMany == nil && low < MaxCopies || tooMany != nil && low+1 < tooMany.count {
		count := max(2*low, 1)
		if tooMany != nil {
			count = (low + tooMany.count) / 2
		}
		t, err := f.attempt(ctx, count, f.suspects)
		switch {
		case err != nil:
			return 0, nil, err
		case t.fits():
			low = count
		default:
			tooMany = t
		}
	}
	return low, tooMany, nil
}

// confirm sweeps a number, then the one that is wanted, and then all smaller ones if that
// can be afforded. Unless they all fit, it returns only the one that does not.
func (f *fitting) confirm(ctx context.Context, count int, tooMany *trial, h *Headroom) (best, _ *trial, err error) {
	counts := []int{count}
	if 0 < h.Wanted && h.Wanted < count {
		counts = []int{h.Wanted, count}
	}
	thorough := (count-1)*(len(f.failures)+1) <= f.affordableTries()
	for smaller := 1; thorough && smaller < count; smaller++ {
		counts = append(counts, smaller)
	}
	for _, count := range prose.Distinct(counts) {
		t, err := f.attempt(ctx, count, f.failures)
		if err != nil {
			return nil, nil, err
		}
		if !t.fits() {
			if t.fatal != nil {
				f.suspects = append(f.suspects, t.fatal)
			}
			h.Fit, h.Placed, h.Moved, h.Cluster = 0, map[string]int{}, []string{}, f.base
			return nil, t, nil
		}
		if best == nil || count > best.count {
			best = t
			best.describe(h)
		}
	}
	h.Proven = thorough
	return best, tooMany, nil
}

func (t *trial) describe(h *Headroom) {
	h.Fit, h.Placed, h.Moved, h.Cluster = t.count, map[string]int{}, []string{}, t.base
	for _, e := range t.arrival.Effects {
		switch {
		case t.isNew[e.Resource]:
			for _, node := range e.To {
				h.Placed[node]++
			}
		case !e.FenceDevice && (e.Kind == Moved || e.Kind == Migrated || e.Kind == Restarted):
			h.Moved = append(h.Moved, e.Resource)
		}
	}
}

// attempt adds some copies and, if they start, tries failures until one is not survived.
func (f *fitting) attempt(ctx context.Context, count int, failures [][]string) (*trial, error) {
	t, err := f.place(ctx, count)
	if err != nil || !t.fits() {
		return t, err
	}
	var (
		mu sync.Mutex
		// first is the index of the earliest fatal failure. All before it are tried, so it
		// is the same however many workers there are.
		first       = len(failures)
		assumptions = make([][]model.Assumption, len(failures))
	)
	progress := func(done, total int) { f.report(f.tried+done, f.tried+total) }
	_, err = inParallel(ctx, len(failures), f.Workers, progress, func(ctx context.Context, i int) error {
		mu.Lock()
		isNeeded := i < first
		mu.Unlock()
		if !isNeeded {
			return nil
		}
		scenario := nodeFailure(failures[i])
		run, err := t.try(ctx, &scenario)
		if err != nil {
			return fmt.Errorf("with %d more, when %s: %w", count, scenario.Name, err)
		}
		assumptions[i] = run.OwnAssumptions()
		mu.Lock()
		defer mu.Unlock()
		if scenario.Fails() {
			first = min(first, i)
		}
		return nil
	})
	if first < len(failures) {
		t.fatal, assumptions = failures[first], assumptions[:first+1]
	}
	f.tried, f.assumptions = f.tried+len(failures), live.Merge(f.assumptions, slices.Concat(assumptions...))
	return t, err
}

// place adds some copies, and lets the cluster settle.
func (f *fitting) place(ctx context.Context, count int) (*trial, error) {
	before := f.base.cluster()
	configuration, copies := lookalike.Add(before.Model(), f.original, f.size, count)
	edited, err := before.Edited(configuration)
	if err != nil {
		return nil, err
	}
	t := &trial{sweeper: new(*f.sweeper), count: count, isNew: map[string]bool{}}
	if t.arrival, err = edited.Apply(ctx, f.traps...); err != nil {
		return nil, err
	}
	after := t.arrival.Next
	t.base = &Live{handle: after.Handle(), written: after.Model()}

	for _, e := range t.arrival.Effects {
		if evicts(e) {
			t.troubles = append(t.troubles, e)
		}
	}
	for _, ids := range copies {
		for _, service := range before.Services().Within(f.original.ResourceID()) {
			id := ids[service.ID]
			t.isNew[id] = true
			if len(after.Services().Service(id).Instances) < max(len(service.Instances), 1) {
				t.troubles = append(t.troubles, Effect{Resource: id, Kind: Lost})
			}
		}
	}
	if len(t.required) > 0 {
		t.required = maps.Clone(t.required)
		maps.Copy(t.required, t.isNew)
	}
	return t, nil
}

// explain gives the answer the limit that the trial has run into.
func (t *trial) explain(ctx context.Context, h *Headroom) (err error) {
	limit, run := &Limit{Copies: t.count, FailedNodes: []string{}}, t.arrival
	if t.fatal == nil {
		limit.Losses, err = lossesOf(ctx, run, t.troubles)
	} else {
		scenario := nodeFailure(t.fatal)
		run, err = t.explaining(nil).try(ctx, &scenario)
		limit.Failure, limit.FailedNodes = scenario.Name, t.fatal
		limit.Losses = scenario.unmetAmong(scenario.Losses)
	}
	if err != nil {
		return err
	}
	limit.Unrest = run.Unrest
	limit.nameShortage(run.Next.Status())
	h.Limit = limit
	return nil
}
