package whatif

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"

	"github.com/pacesim/pacesim/change"

	"github.com/pacesim/pacesim/internal/text/prose"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif/internal/outline"
)

// DiffOptions adjust a comparison.
type DiffOptions struct {
	// ShowValues includes the values of resource parameters, which may be passwords.
	ShowValues bool
	// Sweep, if not nil, has both configurations swept, to find the [Regression]s.
	Sweep *SweepOptions
	// Allow lists the disturbances that are meant.
	Allow []Allowance
}

// Difference is what a new configuration changes, and what the cluster does about it.
type Difference struct {
	// Time is the cluster's clock.
	Time  time.Time `json:"time"`
	Edits []Edit    `json:"edits"`
	// Assumptions are what neither cluster says, each a clause that can follow "assuming that".
	Assumptions []string `json:"assumptions,omitempty"`
	// Decisions are what the edits bring about, in the order of their transitions,
	// and then what they leave blocked.
	Decisions []Decision `json:"decisions"`
	// Deferred are those that follow once maintenance ends.
	Deferred []Decision `json:"deferred,omitempty"`
	// Anyway are the further decisions, which the old configuration leads to as well.
	Anyway []Decision `json:"anyway"`
	// Disturbed lists the running primitives that Decisions or Deferred stop, restart, move
	// or demote, sorted. A reload does not count, and those in Allowed were meant.
	Disturbed []string `json:"disturbed"`
	Allowed   []string `json:"allowed,omitempty"`
	// Unstarted are the new resources that are meant to run, and would not.
	Unstarted []Unstarted `json:"unstarted,omitempty"`
	// Findings are the errors and warnings that lint has only for the new configuration.
	Findings []lint.Finding `json:"findings,omitempty"`
	// Hazards are those that only the new configuration leads to.
	Hazards []Hazard `json:"hazards,omitempty"`
	// Regressions is nil without [DiffOptions.Sweep], or if the change itself disturbs
	// resources and leaves the sweep nothing to lose.
	Regressions []Regression `json:"regressions,omitzero"`
	// Settled is false if the new configuration never comes to rest.
	Settled  bool            `json:"settled"`
	Warnings []model.Warning `json:"warnings"`

	// Without is the course of the cluster if it is left alone, and With its course
	// under the new configuration or, of several changes, after the last.
	Without *Settlement `json:"-"`
	With    *Settlement `json:"-"`
}

// Harmless reports whether the new configuration disturbs nothing that runs unless that is
// allowed, starts what it adds, brings in no error and no gap in fencing, comes to rest if
// the old one does, and has no regressions.
func (d *Difference) Harmless() bool {
	restless := !d.Settled && d.Without != nil && d.Without.Settled
	return len(d.Disturbed)+len(d.Unstarted)+len(d.Regressions) == 0 && !restless && !slices.ContainsFunc(d.Findings, isGrave)
}

// isGrave reports whether a finding is an error, or takes away the fencing on which all
// recovery rests.
func isGrave(f lint.Finding) bool {
	return f.Severity == lint.Error || f.Rule == "fencing-disabled" || f.Rule == "unfenced-node"
}

// Diff opens the current cluster, and compares it with another: see [Live.Diff].
func Diff(ctx context.Context, current, proposed *model.Cluster, options DiffOptions, opts ...pengine.Option) (*Difference, error) {
	var opening Options
	if options.Sweep != nil {
		opening.Voting = options.Sweep.Voting
	}
	l, err := Open(ctx, current, opening, opts...)
	if err != nil {
		return nil, err
	}
	return l.Diff(ctx, proposed, options)
}

// Diff applies the configuration of proposed to the running cluster, and settles it. The
// status of proposed is ignored.
func (l *Live) Diff(ctx context.Context, proposed *model.Cluster, options DiffOptions) (*Difference, error) {
	if l.cluster() == nil {
		return nil, errNotOpened
	}
	if err := proposed.Check(); err != nil {
		return nil, err
	}
	r, err := l.rehearsal(ctx, options)
	if err != nil {
		return nil, err
	}
	// What the daemons have added to the configuration since it was read is no edit.
	written := newGraft(l.cluster().Model(), l.written).cluster
	g := newGraft(l.cluster().Model(), proposed)
	r.Edits = editsBetween(outline.Of(written), outline.Of(g.cluster), options.ShowValues)
	// A status that was made for a script as it was read does not know what pcs would add.
	if l.cluster().Startup() != nil || !agentspec.HasGaps(l.written) {
		g.cluster = agentspec.Complete(g.cluster)
	}
	g.keepAgentsWords(written)
	g.complete()
	r.Assumptions, g.cluster.Status = g.assumptions, r.now.Model().Status

	if err := r.play(ctx, change.Step{}, g.cluster, g.events); err != nil {
		return nil, err
	}
	if len(g.leaving) > 0 {
		if r.now, err = r.now.Edited(g.withoutLeavers(r.now.Model())); err != nil {
			return nil, err
		}
	}
	return r.conclude(ctx)
}

// Rehearse is like Diff, for commands that are given one after another: see load.Changes.
// The cluster settles after each step, as a real one would, and each [Decision] names the
// command that led to it.
func (l *Live) Rehearse(ctx context.Context, script *change.Script, options DiffOptions) (*Difference, error) {
	if l.cluster() == nil {
		return nil, errNotOpened
	}
	if script == nil || slices.ContainsFunc(script.Steps, func(s change.Step) bool { return s.Apply == nil }) {
		return nil, errors.New("the script, or the function of one of its steps, is nil")
	}
	r, err := l.rehearsal(ctx, options)
	if err != nil {
		return nil, err
	}
	r.Warnings, r.Assumptions = slices.Clone(script.Warnings), clauses(script.Assumptions)
	for _, step := range script.Steps {
		effect, err := step.Apply(r.now.Model(), r.now.Time())
		if err != nil {
			return nil, err
		}
		if err := r.play(ctx, step, effect.Cluster, effect.Events); err != nil {
			return nil, &model.ReadError{Position: step.Position, Err: err}
		}
		r.Warnings, r.Assumptions = append(r.Warnings, effect.Warnings...), append(r.Assumptions, clauses(effect.Assumptions)...)
	}
	r.Edits = editsBetween(outline.Of(l.cluster().Model()), outline.Of(r.now.Model()), options.ShowValues)
	return r.conclude(ctx)
}

// rehearsal is a comparison under way.
type rehearsal struct {
	Difference
	options DiffOptions
	from    *Live
	// without is the course of the cluster if it is left alone, and now is the cluster
	// after the changes so far.
	without *live.Run
	now     *live.Cluster
	runs    []*live.Run
}

func (l *Live) rehearsal(ctx context.Context, options DiffOptions) (*rehearsal, error) {
	without, err := l.cluster().Apply(ctx)
	if err != nil {
		return nil, err
	}
	r := &rehearsal{options: options, from: l, without: without}
	r.Difference = Difference{
		Time: l.cluster().Time(), Decisions: []Decision{}, Anyway: []Decision{}, Disturbed: []string{}, Without: l.settlementOf(without),
	}
	r.With = r.Without
	r.now, err = l.cluster().Edited(l.cluster().Model(), pengine.WithTrace())
	return r, err
}

// play makes one change, and lets the cluster settle.
func (r *rehearsal) play(ctx context.Context, step change.Step, changed *model.Cluster, events []model.Event) error {
	if err := changed.Check(); err != nil {
		return err
	}
	// The status outlives the old passwords, which its exit reasons may repeat.
	changed = new(*changed)
	changed.Status = secret.Of(r.now.Model()).Status(changed.Status)
	edited, err := r.now.Edited(changed)
	if err != nil {
		return err
	}
	run, err := edited.Apply(ctx, events...)
	if err != nil {
		return err
	}
	own, anyway, err := decisionsBeyond(ctx, run, r.without)
	if err != nil {
		return err
	}
	for _, decision := range own {
		decision.Line, decision.Command = step.Line, step.Text+when(step.Part != "", " ("+step.Part+")")
		r.Decisions = append(r.Decisions, decision)
	}
	r.Anyway, r.now, r.runs = append(r.Anyway, anyway...), run.Next, append(r.runs, run)
	return nil
}

// conclude judges the state that the changes have led to.
func (r *rehearsal) conclude(ctx context.Context) (*Difference, error) {
	assumptions := [][]model.Assumption{r.without.Assumptions()}
	for _, run := range r.runs {
		r.With, assumptions = r.from.settlementOf(run), append(assumptions, run.Assumptions())
		for _, hazard := range run.Hazards {
			isKnown := func(h Hazard) bool {
				return h.Kind == hazard.Kind && h.Resource == hazard.Resource && slices.Equal(h.Nodes, hazard.Nodes)
			}
			if !slices.ContainsFunc(slices.Concat(r.without.Hazards, r.Hazards), isKnown) {
				r.Hazards = append(r.Hazards, hazard)
			}
		}
	}
	r.Settled, r.Warnings = r.With.Settled, append([]model.Warning{}, prose.Distinct(slices.Concat(r.Warnings, r.With.Warnings))...)
	if err := errors.Join(r.foreseeEndOfMaintenance(ctx), r.findFindings(ctx)); err != nil {
		return nil, err
	}
	if err := r.findDisturbed(); err != nil {
		return nil, err
	}
	r.Assumptions = prose.Distinct(append(r.Assumptions, clauses(live.Merge(assumptions...))...))
	if r.options.Sweep != nil {
		swept, err := r.findRegressions(ctx)
		// That the change itself stops what was to be swept is an answer, not an error.
		if stopped := errors.Is(err, errNothingToLose) && len(r.Disturbed)+len(r.Allowed) > 0; err != nil && !stopped {
			return nil, err
		}
		r.Assumptions = prose.Distinct(append(r.Assumptions, swept...))
	}
	return &r.Difference, nil
}
