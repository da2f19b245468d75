// Package scenario runs regression tests for clusters. A scenario is a YAML file
// that names a cluster, and gives steps of events with what must hold after each:
//
//	cluster: web.crm
//	steps:
//	  - name: node1 is lost
//	    events:
//	      - node-fail: node1
//	    expect:
//	      fenced: node1
//	      runs-on: {web: node2}
//
// The format is described in docs/testing.md. If a scenario has a plan beside it
// (failover.plan for failover.yaml), every decision must also be as recorded there.
//
// [Run] is what "pacesim test" calls. In a Go test, use golden.Scenarios.
package scenario

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live"

	"github.com/pacesim/pacesim/internal/show/goldenfile"
	"github.com/pacesim/pacesim/internal/show/planfile"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Options adjust how a scenario is run.
type Options struct {
	// Update writes the plan instead of comparing with it, provided that every
	// expectation is met.
	Update bool
	// Cluster, if not nil, takes the place of the one that the scenario names.
	Cluster *model.Cluster
	// Set gives the cluster options, which win over those of the scenario.
	Set []model.Attr
	// FS, if not nil, holds the scenario, the files that it names, and its plan, which
	// then cannot be updated.
	FS fs.FS
	// Chooser, if not nil, takes part in every transition: see [pengine.WithChooser].
	Chooser pengine.Chooser
}

// Run runs the scenario in a file. If it cannot, the result's status is [Broken].
// The outcome depends on the files alone, not on the real time.
func Run(ctx context.Context, file string, options Options) *Result {
	result := &Result{File: file, Status: Passed, Steps: []Step{}}
	result.Err = result.run(ctx, options)
	if result.Err != nil {
		result.Status, result.Error = Broken, result.Err.Error()
	}
	return result
}

func (r *Result) run(ctx context.Context, options Options) error {
	if options.Update && options.FS != nil {
		return errors.New("a plan cannot be written to an fs.FS")
	}
	text, err := files{options.FS}.read(r.File)
	if err != nil {
		return err
	}
	s, err := parse(r.File, text)
	if err != nil {
		return err
	}
	r.Name = s.name
	plan, err := r.play(ctx, s, options)
	if err != nil {
		return err
	}
	return r.checkPlan(plan, options)
}

// play runs the steps of a script, and returns what the cluster did.
func (r *Result) play(ctx context.Context, s *script, options Options) (*planfile.Plan, error) {
	cluster, err := s.begin(ctx, options)
	if err != nil {
		return nil, err
	}
	plan := &planfile.Plan{}
	var assumptions []model.Assumption
	for _, step := range s.steps {
		settlement, err := cluster.Apply(ctx, step.events...)
		if err != nil {
			return nil, step.at.Errorf("%w", err)
		}
		plan.Add(step.name, settlement)
		r.add(step.judge(settlement), settlement.Warnings)
		cluster, assumptions = settlement.Next, live.Merge(assumptions, live.RunOf(settlement).Assumptions())
	}
	for _, assumption := range assumptions {
		r.Assumptions = append(r.Assumptions, assumption.Message)
	}
	return plan, nil
}

func (r *Result) add(step Step, warnings []model.Warning) {
	r.Steps = append(r.Steps, step)
	if slices.ContainsFunc(step.Checks, func(c Check) bool { return !c.Met }) {
		r.Status = Failed
	}
	for _, warning := range warnings {
		if warning.Kind != model.Deprecated && !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

// checkPlan compares the plan with the one beside the scenario, or stores it there.
func (r *Result) checkPlan(plan *planfile.Plan, options Options) error {
	file := strings.TrimSuffix(r.File, filepath.Ext(r.File)) + ".plan"
	inFile := func(err error) error { return &model.ReadError{Position: model.Position{File: file}, Err: err} }
	update := options.Update && r.Status == Passed

	stored, err := files{options.FS}.read(file)
	missing, diff := errors.Is(err, fs.ErrNotExist), ""
	switch {
	case missing && !update && !slices.ContainsFunc(r.Steps, func(s Step) bool { return len(s.Checks) > 0 }):
		return &model.ReadError{
			Position: model.Position{File: r.File},
			Err:      errors.New(`the scenario checks nothing; give a step an "expect", or record a plan with --update`),
		}
	case missing && !update:
		return nil
	case missing:
	case err != nil:
		return err
	default:
		// A file that is not a plan of ours is never written over.
		if diff, err = plan.Diff(stored); err != nil {
			return inFile(err)
		}
	}

	r.Plan = &Plan{File: file, Diff: diff, Updated: update && (missing || diff != "")}
	if r.Plan.Updated {
		return goldenfile.Write(file, plan.String())
	}
	if diff != "" {
		r.Status = Failed
	}
	return nil
}

// title returns the name of the scenario or, failing that, its file.
func (r *Result) title() string { return cmp.Or(r.Name, r.File) }
