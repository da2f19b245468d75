package whatif

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/live/whereabouts"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Settlement is the course of a cluster from some events to rest. Like a
// [pengine.Result], it is read-only.
type Settlement struct {
	// Settled is false if the cluster goes round in circles, is still busy after 100
	// transitions, or has one that it cannot carry out, other than for want of quorum.
	Settled bool `json:"settled"`
	// Before is the cluster before any event, and After is where it ends up.
	Before *pengine.Snapshot `json:"before"`
	After  *pengine.Snapshot `json:"after"`
	// Transitions are in order. Those that did nothing are left out, unless they
	// followed events, so there is at least one.
	Transitions []*pengine.Result `json:"transitions"`

	// Effects is the net change from Before to After, worst first.
	Effects []Effect `json:"effects"`
	// Fenced lists the nodes that were fenced, in order. Unfencing does not count.
	Fenced []string `json:"fenced"`
	// Blocked is what the cluster still wants at the end, and cannot do.
	Blocked []pengine.Change `json:"blocked"`
	// Restless lists the resources that a cluster that never settles keeps acting
	// on, or cannot act on.
	Restless []string `json:"restless,omitempty"`
	// Warnings are those of all transitions, each once.
	Warnings []model.Warning `json:"warnings"`

	// Last is the final simulation. If the cluster has settled it did nothing, and
	// with [pengine.WithTrace] it explains the state of rest.
	Last *pengine.Result `json:"-"`
	// Cluster is the cluster at the end, ready for further events. Its clock shows
	// Last.Time.
	Cluster *model.Cluster `json:"-"`

	opts []pengine.Option
}

// Settle applies events to a cluster, and runs transitions until nothing is left
// to do. The options apply to each of them.
//
// Each transition is what [pengine.Simulate] gives for its input. Between two,
// Settle records what a real cluster would and crm_simulate does not, such as
// cleared fail counts and completed shutdowns. A fenced cluster node stays down,
// and quorum changes only by an event: see [Voting.Settle].
//
// The events take effect together, except that the cluster settles before each
// [model.TimePasses]. Those that make operations fail hold to the end.
func Settle(ctx context.Context, cluster *model.Cluster, events []model.Event, opts ...pengine.Option) (*Settlement, error) {
	run, err := settle.Cluster(ctx, cluster, events, opts...)
	if err != nil {
		return nil, err
	}
	return settlementOf(run, opts), nil
}

func settlementOf(run *settle.Run, opts []pengine.Option) *Settlement {
	s := &Settlement{
		Settled: run.Settled, Before: run.Steps[0].Before, After: run.Last.After, Transitions: run.Steps,
		Fenced: fencedIn(run.Steps), Blocked: []pengine.Change{}, Warnings: []model.Warning{}, Last: run.Last, Cluster: run.Last.Cluster,
		opts: slices.Clone(opts),
	}
	s.Effects = effectsOf(whereabouts.Of(s.Before), run)
	var warnings []model.Warning
	for _, result := range append(slices.Clip(run.Steps), run.Last) {
		warnings = append(warnings, result.Warnings...)
	}
	s.Warnings = append(s.Warnings, prose.Distinct(warnings)...)
	for _, change := range run.Last.Changes {
		if change.Blocked || run.Settled && run.Last.Outcome == pengine.Stuck {
			change.Blocked = true
			s.Blocked = append(s.Blocked, change)
		}
	}
	if !run.Settled {
		s.Restless = restless(run)
	}
	return s
}

func fencedIn(transitions []*pengine.Result) []string {
	nodes := []string{}
	for _, result := range transitions {
		for a := range performed(result) {
			if a.Fence != "" && a.Fence != pengine.FenceOn && !slices.Contains(nodes, a.Node) {
				nodes = append(nodes, a.Node)
			}
		}
	}
	return nodes
}

// restless lists the primitives that a cluster keeps acting on, or else the
// resources whose actions are left waiting in the transition that is stuck.
func restless(run *settle.Run) (ids []string) {
	for _, result := range run.Endless {
		for _, step := range result.Steps {
			if a := result.Transition.Action(step.Action); a.Kind != pengine.PseudoAction {
				ids = append(ids, value.BaseName(a.Resource))
			}
		}
	}
	if run.Endless == nil {
		for _, a := range run.Last.Transition.Actions {
			if !slices.ContainsFunc(run.Last.Steps, func(step pengine.Step) bool { return step.Action == a.ID }) {
				ids = append(ids, value.BaseName(a.Resource))
			}
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}
