package whatif

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

// Loss is an [Effect] that takes a service down, with its root causes.
type Loss struct {
	Resource string `json:"resource"`
	// Kind is one for which IsLoss holds.
	Kind EffectKind `json:"kind"`
	// Reason sums the causes up, in a clause that can follow "because".
	Reason string          `json:"reason"`
	Causes []explain.Cause `json:"causes"`
}

// String returns text such as "db is lost because the cluster has no quorum".
func (l Loss) String() string { return l.Resource + " is " + l.Kind.Words() + " because " + l.Reason }

// Losses explains the effects that are losses, as [Settlement.Explain] does. If there are
// any, it schedules the state of rest once more, so the settling needs no trace.
func (s *Settlement) Losses(ctx context.Context) ([]Loss, error) {
	if s == nil || live.RunOf(s) == nil {
		return nil, nil
	}
	return lossesOf(ctx, live.RunOf(s), slices.DeleteFunc(slices.Clone(s.Effects), func(e Effect) bool { return !e.IsLoss() }))
}

// lossesOf explains some effects of a run.
func lossesOf(ctx context.Context, run *live.Run, effects []Effect) ([]Loss, error) {
	losses := make([]Loss, len(effects))
	if len(effects) == 0 {
		return losses, nil
	}
	why, err := explain.Follow(ctx, run.Handle())
	if err != nil {
		return nil, err
	}
	gone := goneIn(run)
	for i, effect := range effects {
		answer, err := answerFor(why, effect.Resource, effect.Kind)
		if err != nil {
			return nil, err
		}
		reason := cmp.Or(summedUp(answer, gone), "it is "+string(answer.State))
		losses[i] = Loss{Resource: effect.Resource, Kind: effect.Kind, Reason: reason, Causes: answer.Causes}
	}
	return losses, nil
}

func answerFor(why *explain.Explainer, id string, loss EffectKind) (*explain.Answer, error) {
	if loss == Unpromoted {
		return why.Promotion(id, "")
	}
	return why.Resource(id)
}

// goneIn has the nodes that could take resources before a run, and cannot after it.
func goneIn(run *live.Run) map[string]bool {
	gone := map[string]bool{}
	for _, n := range run.Start.Status().Nodes {
		gone[n.Name] = usable(&n)
	}
	for _, n := range run.Next.Status().Nodes {
		gone[n.Name] = gone[n.Name] && !usable(&n)
	}
	return gone
}

// summedUp joins causes. That the nodes which have just gone take no resources goes
// without saying, unless there is nothing else to say.
func summedUp(answer *explain.Answer, gone map[string]bool) string {
	var premises, others []string
	for _, cause := range answer.Causes {
		allGone := len(cause.Nodes) > 0 && !slices.ContainsFunc(cause.Nodes, func(node string) bool { return !gone[node] })
		if allGone && cause.Kind != model.CauseUnfenceable && cause.Resource+cause.Constraint == "" && (cause.Setting == "" || cause.Setting == "standby") {
			premises = append(premises, cause.Text)
		} else {
			others = append(others, cause.Text)
		}
	}
	return cmp.Or(strings.Join(others, ", and "), thresholdIn(answer.Steps), strings.Join(premises, ", and "))
}

// thresholdIn returns the step at which too few instances fall short of clone-min, or "".
func thresholdIn(steps []explain.Step) string {
	for _, step := range steps {
		if step.Setting == "clone-min" && !step.Aside {
			return step.Text
		}
		if text := thresholdIn(step.Because); text != "" {
			return text
		}
	}
	return ""
}
