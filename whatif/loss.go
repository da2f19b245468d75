package whatif

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/pengine"
)

// Loss is an [Effect] that takes a service down, with its root causes.
type Loss struct {
	Resource string `json:"resource"`
	// Kind is [Lost], [Stopping] or [Unpromoted].
	Kind EffectKind `json:"kind"`
	// Reason sums the causes up, in a clause that can follow "because".
	Reason string          `json:"reason"`
	Causes []explain.Cause `json:"causes"`
}

// String returns text such as "db is lost because the cluster has no quorum".
func (l Loss) String() string { return l.Resource + " is " + string(l.Kind) + " because " + l.Reason }

// Losses explains the effects that are losses, by the state that the cluster ends
// in. If there are any, it simulates that once more, so the settling needs no trace.
func (s *Settlement) Losses(ctx context.Context) ([]Loss, error) {
	if s == nil {
		return nil, nil
	}
	return lossesOf(ctx, s.Effects, s.Before, s.Last, s.opts)
}

func lossesOf(ctx context.Context, effects []Effect, before *pengine.Snapshot, last *pengine.Result, opts []pengine.Option) ([]Loss, error) {
	losses := []Loss{}
	// Effects come worst first.
	if len(effects) == 0 || !effects[0].Kind.IsLoss() {
		return losses, nil
	}
	why, err := explainAgain(ctx, last, opts)
	if err != nil {
		return nil, err
	}
	gone := map[string]bool{}
	for _, n := range last.After.Nodes {
		was := before.Node(n.Name)
		gone[n.Name] = was != nil && usable(was) && !usable(&n)
	}
	for _, effect := range effects {
		var answer *explain.Answer
		switch {
		case effect.Kind == Unpromoted:
			answer, err = why.Promotion(effect.Resource, "")
		case effect.Kind.IsLoss():
			answer, err = why.Resource(effect.Resource)
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		reason := cmp.Or(summedUp(answer.Causes, gone), "it is "+string(answer.State))
		losses = append(losses, Loss{effect.Resource, effect.Kind, reason, append([]explain.Cause{}, answer.Causes...)})
	}
	return losses, nil
}

func explainAgain(ctx context.Context, last *pengine.Result, opts []pengine.Option) (*explain.Explainer, error) {
	engine, err := pengine.New(last.Input, append(slices.Clip(opts),
		pengine.WithTime(last.Time), pengine.WithTrace(), pengine.WithLastStage(pengine.Schedule))...)
	if err != nil {
		return nil, err
	}
	traced, err := engine.Simulate(ctx)
	if err != nil {
		return nil, err
	}
	return explain.New(traced)
}

// summedUp joins causes. That the nodes which have just gone take no resources goes
// without saying, unless there is nothing else to say.
func summedUp(causes []explain.Cause, gone map[string]bool) string {
	var premises, others []string
	for _, cause := range causes {
		allGone := len(cause.Nodes) > 0 && !slices.ContainsFunc(cause.Nodes, func(node string) bool { return !gone[node] })
		if allGone && cause.Resource+cause.Constraint == "" && (cause.Setting == "" || cause.Setting == "standby") {
			premises = append(premises, cause.Text)
		} else {
			others = append(others, cause.Text)
		}
	}
	return cmp.Or(strings.Join(others, ", and "), strings.Join(premises, ", and "))
}
