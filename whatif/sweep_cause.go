package whatif

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/pengine"
)

// causes explains a scenario's losses by the state it ends in. That is simulated
// again with a trace, which most scenarios can do without.
func (s *sweeper) causes(ctx context.Context, scenario *Scenario, last *pengine.Result) (map[string]string, error) {
	causes := make(map[string]string, len(scenario.Lost)+len(scenario.Unpromoted))
	if len(scenario.Lost)+len(scenario.Unpromoted) == 0 {
		return causes, nil
	}
	engine, err := pengine.New(last.Input, append(slices.Clip(s.opts),
		pengine.WithTime(last.Time), pengine.WithTrace(), pengine.WithLastStage(pengine.Schedule))...)
	if err != nil {
		return nil, err
	}
	traced, err := engine.Simulate(ctx)
	if err != nil {
		return nil, err
	}
	why, err := explain.New(traced)
	if err != nil {
		return nil, err
	}
	for _, effect := range scenario.Effects {
		var answer *explain.Answer
		switch effect.Kind {
		case Lost:
			answer, err = why.Resource(effect.Resource)
		case Unpromoted:
			answer, err = why.Promotion(effect.Resource, "")
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		causes[effect.Resource] = cmp.Or(scenario.clause(answer.Causes), "it is "+string(answer.State))
	}
	return causes, nil
}

// clause joins causes. That the failed nodes are gone goes without saying, unless
// there is nothing else to say.
func (s *Scenario) clause(causes []explain.Cause) string {
	var premises, others []string
	for _, cause := range causes {
		survivor := slices.ContainsFunc(cause.Nodes, func(node string) bool { return !slices.Contains(s.FailedNodes, node) })
		if len(cause.Nodes) > 0 && !survivor && cause.Resource+cause.Constraint+cause.Setting == "" {
			premises = append(premises, cause.Text)
		} else {
			others = append(others, cause.Text)
		}
	}
	return cmp.Or(strings.Join(others, ", and "), strings.Join(premises, ", and "))
}
