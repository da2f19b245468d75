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

// Losses explains the effects that are losses, by the state that the cluster ends
// in. If there are any, it simulates that once more, so the settling needs no trace.
func (s *Settlement) Losses(ctx context.Context) ([]Loss, error) {
	if s == nil || live.RunOf(s) == nil {
		return nil, nil
	}
	return lossesOf(ctx, live.RunOf(s), slices.DeleteFunc(slices.Clone(s.Effects), func(e Effect) bool { return !e.IsLoss() }))
}

// lossesOf explains some effects of a run.
func lossesOf(ctx context.Context, run *live.Run, effects []Effect) ([]Loss, error) {
	losses := make([]Loss, len(effects))
	var (
		why  *explain.Explainer
		gone map[string]bool
	)
	for i, effect := range effects {
		loss := &losses[i]
		*loss = Loss{Resource: effect.Resource, Kind: effect.Kind, Causes: []explain.Cause{}}
		if hazards := run.Behind(effect); len(hazards) > 0 {
			for _, h := range hazards {
				loss.Causes = append(loss.Causes, causeOf(h))
			}
			loss.Reason = summedUp(loss.Causes, nil)
			continue
		}

		if why == nil {
			traced, err := run.Traced(ctx, run.Last)
			if err != nil {
				return nil, err
			}
			if why, err = explain.New(traced); err != nil {
				return nil, err
			}
			gone = goneIn(run)
		}
		answer, err := why.Resource(effect.Resource)
		if effect.Kind == Unpromoted {
			answer, err = why.Promotion(effect.Resource, "")
		}
		if err != nil {
			return nil, err
		}
		loss.Reason, loss.Causes = cmp.Or(summedUp(answer.Causes, gone), "it is "+string(answer.State)), append(loss.Causes, answer.Causes...)
	}
	return losses, nil
}

func causeOf(h Hazard) explain.Cause {
	kinds := map[HazardKind]model.CauseKind{Unfenced: model.CauseUnfenceable, SelfReset: model.CauseNoQuorum, UnnoticedDeath: model.CauseRecurring}
	return explain.Cause{Kind: cmp.Or(kinds[h.Kind], model.CauseFencing), Text: h.Message, Resource: h.Resource, Nodes: h.Nodes}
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
