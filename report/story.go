package report

import (
	"context"
	"errors"
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// story is what a page tells of: a settlement, or a single transition in the form of one.
type story struct {
	*whatif.Settlement
	// single is set for one transition. No live cluster has judged that, so it has no effects.
	single   bool
	question string
	// given is the cluster that the story begins with.
	given *model.Cluster
	// was and is tell where the services run at each end, in the terms of the effects.
	was, is *services.Map
	why     *explain.Explainer
	// trace has the constraints as they are at the end.
	trace *pengine.Trace
}

func storyOfSettlement(ctx context.Context, settlement *whatif.Settlement) (*story, error) {
	why, err := settlement.Explain(ctx)
	if err != nil {
		return nil, err
	}
	trace, err := constraintsOf(ctx, settlement.Last)
	if err != nil {
		return nil, err
	}
	run := live.RunOf(settlement)
	return &story{
		Settlement: settlement, question: questionOf(settlement.Events), given: run.Start.Model(),
		was: run.Start.Services(), is: run.Next.Services(), why: why, trace: trace,
	}, nil
}

// constraintsOf returns a trace that goes at least as far as the constraints.
func constraintsOf(ctx context.Context, result *pengine.Result) (*pengine.Trace, error) {
	if result.Trace != nil {
		return result.Trace, nil
	}
	engine, err := pengine.New(result.Input, pengine.WithTime(result.Time), pengine.WithTrace(), pengine.WithLastStage(pengine.Constrain))
	if err != nil {
		return nil, err
	}
	traced, err := engine.Simulate(ctx)
	if err != nil {
		return nil, err
	}
	return traced.Trace, nil
}

var errIncomplete = errors.New("a report needs a result that was executed with pengine.WithTrace and pengine.WithGraphDetail")

func storyOfResult(result *pengine.Result) (*story, error) {
	lacksDetail := func(a pengine.Action) bool { return a.Detail == nil }
	if result == nil || result.Trace == nil || result.After == nil || slices.ContainsFunc(result.Transition.Actions, lacksDetail) {
		return nil, errIncomplete
	}
	why, err := explain.New(result)
	if err != nil {
		return nil, err
	}
	settlement := &whatif.Settlement{
		Before: result.Before, After: result.After, Transitions: []*pengine.Result{result}, Last: result,
		Fenced: fencedIn(result), Warnings: result.Warnings,
		Assumptions: []string{"fencing works, and quorum changes only if an event says so"},
	}
	for _, assumption := range result.Input.Assumptions() {
		settlement.Assumptions = append(settlement.Assumptions, assumption.Message)
	}
	return &story{
		Settlement: settlement, single: true, question: questionIn(result), given: result.Input,
		was: services.Of(result.Before), is: services.Of(result.After), why: why, trace: result.Trace,
	}, nil
}

// racers returns the nodes whose fate is left to chance. The story has only one of the ends
// that their race may have.
func (s *story) racers() (nodes []string) {
	for _, hazard := range s.Hazards {
		if hazard.Kind == whatif.FenceRace {
			nodes = append(nodes, hazard.Nodes...)
		}
	}
	return nodes
}

func fencedIn(result *pengine.Result) (nodes []string) {
	for _, step := range result.Steps {
		a := result.Transition.Action(step.Action)
		if a != nil && a.Fence != "" && a.Fence != pengine.FenceOn && !step.Failed {
			nodes = append(nodes, a.Node)
		}
	}
	return prose.Distinct(nodes)
}
