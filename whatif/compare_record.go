package whatif

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// contender is the cluster under one scheduler.
type contender struct {
	*sweeper
	name    string
	settles bool
}

// bout is one failure under one scheduler.
type bout struct {
	Scenario
	fullest     Fullness
	assumptions []model.Assumption
}

func (l *Live) contender(ctx context.Context, scheduler Scheduler, options CompareOptions) (*contender, error) {
	cluster, err := l.handedTo(ctx, pengine.WithChooser(scheduler.Choose), options.OwnPlacement)
	if err != nil {
		return nil, err
	}
	left, err := cluster.Apply(ctx)
	if err != nil {
		return nil, err
	}
	s, err := (&Live{handle: cluster.Handle(), written: l.written}).sweeper(ctx, options.SweepOptions)
	return &contender{sweeper: s, name: scheduler.Name, settles: left.Settled()}, err
}

// handedTo returns the cluster with another chooser: started by it, or at rest and yet to
// hear from it.
func (l *Live) handedTo(ctx context.Context, chooser pengine.Option, afresh bool) (*live.Cluster, error) {
	if afresh {
		options := l.cluster().Options
		options.Start, options.Engine = StartAfresh, append(slices.Clip(options.Engine), chooser)
		return live.Open(ctx, l.written, options)
	}
	rested, _, err := l.cluster().Rested(ctx)
	if err != nil {
		return nil, err
	}
	return rested.Edited(rested.Model(), chooser)
}

func (c *contender) record(bouts []bout) Record {
	base := c.base.cluster()
	r := Record{Name: c.name, Settles: c.settles, Fullest: fullestIn(base.Status(), "")}
	for _, service := range base.Services().Services {
		if len(service.Nodes) > 0 && !service.FenceDevice {
			r.Running++
		}
	}
	var (
		scenarios   = []Scenario{}
		assumptions [][]model.Assumption
	)
	for _, b := range bouts {
		r.add(&b)
		scenarios, assumptions = append(scenarios, b.Scenario), append(assumptions, b.assumptions)
	}
	r.Sweep = c.result(scenarios, assumptions)
	return r
}

func (r *Record) add(b *bout) {
	before := r.Lost + r.Moved + r.Restarted
	r.Lost += len(b.Unmet)
	if !b.Settled {
		r.Unsettled++
	}
	if b.fullest.exceeds(r.Fullest) {
		r.Fullest = b.fullest
	}
	counts := map[EffectKind]*int{Moved: &r.Moved, Migrated: &r.Migrated, Restarted: &r.Restarted}
	for _, e := range b.Effects {
		if count := counts[e.Kind]; count != nil && !e.FenceDevice {
			*count++
		}
		if down := e.Downtime(); down != nil {
			r.OutageSeconds, r.LongestSeconds = r.OutageSeconds+down.ExpectedSeconds, max(r.LongestSeconds, down.ExpectedSeconds)
		}
	}
	r.MostHit = max(r.MostHit, r.Lost+r.Moved+r.Restarted-before)
}

func fullestIn(status *pengine.Snapshot, failure string) (fullest Fullness) {
	used := usage(status)
	for _, n := range status.Nodes {
		if !n.Online {
			continue
		}
		f := Fullness{Node: n.Name, Resources: len(n.Resources), Failure: failure}
		for _, capacity := range n.Capacity {
			if total := amountOf(capacity); total > 0 {
				if share := float64(used[n.Name][capacity.Name]) / float64(total); share > f.Share {
					f.Dimension, f.Share = capacity.Name, share
				}
			}
		}
		if fullest.Node == "" || f.exceeds(fullest) {
			fullest = f
		}
	}
	return fullest
}

// divergenceOf returns the first resource that two runs act on, and leave in different
// places, in the first transition that has one. It is nil if there is none.
func divergenceOf(runs [2]*live.Run, failure string) *Divergence {
	for i := range max(len(runs[0].Steps), len(runs[1].Steps)) {
		var steps [2]*pengine.Result
		for k, run := range runs {
			steps[k] = run.Steps[min(i, len(run.Steps)-1)]
		}
		places := [2]map[string]string{placesIn(steps[0].After), placesIn(steps[1].After)}
		for _, change := range slices.Concat(steps[0].Changes, steps[1].Changes) {
			if nodes := [2]string{places[0][change.Resource], places[1][change.Resource]}; nodes[0] != nodes[1] {
				return &Divergence{Failure: failure, Resource: change.Resource, Nodes: nodes}
			}
		}
	}
	return nil
}

func placesIn(status *pengine.Snapshot) map[string]string {
	places := map[string]string{}
	for r := range status.All() {
		places[r.ID] = r.Node
	}
	return places
}
