package whatif

import (
	"context"
	"errors"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif/internal/outline"
)

// DiffOptions adjust [Diff].
type DiffOptions struct {
	// ShowValues includes the values of resource parameters, which may be passwords.
	ShowValues bool
	// Sweep, if not nil, has both configurations swept, to find the [Regression]s.
	Sweep *SweepOptions
}

// Difference is what a new configuration changes, and what the cluster does about it.
type Difference struct {
	Edits []Edit `json:"edits"`
	// Assumptions are sentences on what neither cluster says.
	Assumptions []string `json:"assumptions,omitempty"`
	// Decisions are what the edits bring about, in the order of their transitions,
	// and then what they leave blocked.
	Decisions []Decision `json:"decisions"`
	// Anyway are the further decisions, which the old configuration leads to as well.
	Anyway []Decision `json:"anyway"`
	// Disturbed lists the running primitives that Decisions stop, restart, move or
	// demote, sorted. A reload does not count.
	Disturbed []string `json:"disturbed"`
	// Regressions is nil without [DiffOptions.Sweep], or if the change itself disturbs
	// resources and leaves the sweep nothing to lose.
	Regressions []Regression `json:"regressions,omitzero"`
	// Settled is false if the new configuration never comes to rest.
	Settled  bool            `json:"settled"`
	Warnings []model.Warning `json:"warnings"`

	// Without is the course of the cluster if it is left alone, and With its course
	// under the new configuration.
	Without *Settlement `json:"-"`
	With    *Settlement `json:"-"`
}

// Diff applies the configuration of proposed to the running state of current, and
// settles the cluster. A current cluster without a state is started first, and the
// status of the proposed one is ignored. The engine's options apply to each transition.
func Diff(ctx context.Context, current, proposed *model.Cluster, options DiffOptions, opts ...pengine.Option) (*Difference, error) {
	if err := errors.Join(current.Check(), proposed.Check()); err != nil {
		return nil, err
	}
	if !HasState(current) {
		started, err := Start(ctx, current, nil, opts...)
		if err != nil {
			return nil, err
		}
		current = started.Cluster
	}
	without, err := Settle(ctx, current, nil, opts...)
	if err != nil {
		return nil, err
	}

	opts = append(slices.Clip(opts), pengine.WithTime(without.Last.Time))
	// The status outlives the old passwords, which its exit reasons may repeat.
	current = new(*current)
	current.Status = secret.Of(current).Status(current.Status)
	g := newGraft(current, proposed)
	before, after := outline.Of(current), outline.Of(g.cluster)
	if err := g.complete(without.Before, opts); err != nil {
		return nil, err
	}
	traced := append(slices.Clip(opts), pengine.WithTrace())
	if editsPrivateParameter(before, after, current.Status) {
		traced = append(traced, pengine.WithLiveInput())
	}
	with, err := Settle(ctx, g.cluster, g.events, traced...)
	if err != nil {
		return nil, err
	}
	d := &Difference{
		Edits: editsBetween(before, after, options.ShowValues), Assumptions: g.assumptions,
		Decisions: []Decision{}, Anyway: []Decision{}, Disturbed: []string{},
		Settled: with.Settled, Warnings: with.Warnings, Without: without, With: with,
	}
	if err := d.attribute(); err != nil {
		return nil, err
	}
	if options.Sweep != nil {
		d.Regressions, err = regressions(ctx, without.Cluster, g.withoutLeavers(with.Cluster), *options.Sweep, opts)
		// That the change itself stops what was to be swept is an answer, not an error.
		if stopped := errors.Is(err, errNothingToLose) && len(d.Disturbed) > 0; err != nil && !stopped {
			return nil, err
		}
	}
	return d, nil
}

// Harmless reports whether the new configuration disturbs nothing that runs, comes
// to rest if the old one does, and has no regressions.
func (d *Difference) Harmless() bool {
	restless := !d.Settled && d.Without != nil && d.Without.Settled
	return len(d.Disturbed)+len(d.Regressions) == 0 && !restless
}

// attribute sorts the decisions by whether the edits are to blame.
func (d *Difference) attribute() error {
	expected := map[string]bool{}
	for _, result := range append(slices.Clip(d.Without.Transitions), d.Without.Last) {
		for _, fencing := range result.Fencings {
			expected[gist(Decision{Fencing: &fencing})] = true
		}
		for _, change := range result.Changes {
			expected[gist(Decision{Change: &change})] = true
		}
	}
	running := map[string]bool{}
	for r := range d.Without.Before.All() {
		running[r.ConfigID] = running[r.ConfigID] || r.Active
	}

	seen := map[string]bool{}
	for _, result := range append(slices.Clip(d.With.Transitions), d.With.Last) {
		decisions, err := decisionsOf(result, func(x Decision) bool {
			// What is blocked in passing is of no consequence, and a restless cluster repeats itself.
			return !seen[x.String()] && (x.Change == nil || !x.Change.Blocked || result == d.With.Last)
		})
		if err != nil {
			return err
		}
		for _, x := range decisions {
			if seen[x.String()] = true; expected[gist(x)] {
				d.Anyway = append(d.Anyway, x)
				continue
			}
			if d.Decisions = append(d.Decisions, x); disturbs(x.Change) && running[value.BaseName(x.Change.Resource)] {
				d.Disturbed = append(d.Disturbed, value.BaseName(x.Change.Resource))
			}
		}
	}
	slices.Sort(d.Disturbed)
	d.Disturbed = slices.Compact(d.Disturbed)
	return nil
}

// gist describes a decision without an instance number, which an edit may shift.
func gist(d Decision) string {
	if d.Change != nil {
		d.Change = new(*d.Change)
		d.Change.Resource = value.BaseName(d.Change.Resource)
	}
	return d.String()
}

// disturbs reports whether a change interrupts something that runs.
func disturbs(c *pengine.Change) bool {
	if c == nil || c.Blocked || c.From == "" || c.Verb == pengine.Reload {
		return false
	}
	// An instance can be promoted on the way to another node.
	return c.Verb != pengine.Promote || c.From != c.To
}
