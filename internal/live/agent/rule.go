package agent

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Rule says how the call of an agent ends. The agents must have acted on the world.
func (a *Agents) Rule(w *state.World, action *ordering.Action) execute.Ruling {
	m := a.roster.byID[action.Resource.ConfigName]
	if m == nil || action.Key.Notice != ordering.NoNotice {
		return execute.Succeeds
	}
	t := turn{Agents: a, w: w}
	modelled := a.scoringOf(m) == byModel
	switch {
	case action.Task == ordering.Start && t.refusesToStart(m, action.Node):
		return execute.Fails
	case modelled && m.row.hasData() && t.refuses(m, action):
		return execute.Fails
	case modelled && m.row.interrupts && a.seeds == nil && changesChoice(w, action):
		return execute.Interrupts
	}
	return execute.Succeeds
}

func (t *turn) refusesToStart(m *member, n *sched.Node) bool {
	if m.spec.Type != agentspec.Controld {
		return t.belowFailureScore(m, hostOf(n))
	}
	params := t.params(m, n)
	return !t.w.Fencing && !value.IsTrue(params.Get("allow_stonith_disabled")) && !value.IsTrue(params.Get("allow_fencing_disabled"))
}

// refuses reports whether the state of its data keeps an agent from doing something.
func (t *turn) refuses(m *member, action *ordering.Action) bool {
	host := plannedHost(action.Node)
	r := replica{
		sight: sight{failed: action.Resource.Is(sched.Failed)},
		data:  t.Data[Copy{m.id, host.Name}], params: t.params(m, host),
	}
	switch action.Task {
	case ordering.Start:
		return r.data == Former && !m.row.startsFormer && !m.row.registersItself(r.params)
	case ordering.Promote:
		return r.data.OutOfDate() && !m.row.promotesStale
	case ordering.Demote, ordering.Stop:
		return m.row.refusesToStop != nil && m.row.refusesToStop(r)
	}
	return false
}

// plannedHost is like hostOf, for a container that may be about to start.
func plannedHost(n *sched.Node) *sched.Node {
	if launcher := n.Launcher(); launcher != nil && launcher.Is(sched.Bundled) && launcher.Assigned != nil {
		return launcher.Assigned
	}
	return hostOf(n)
}

// changesChoice reports whether the score that an action leaves could have another
// instance promoted than the transition plans to.
//
// A real cluster plans again after every change of a score. Where the change only confirms
// its choice, it then goes on as it had planned.
func changesChoice(w *state.World, action *ordering.Action) bool {
	instance := action.Resource
	switch action.Task {
	case ordering.Demote, ordering.Stop:
		return instance.NextRole == sched.Promoted
	case ordering.Start:
		return slices.ContainsFunc(slices.Collect(instance.Outermost().Leaves()), func(rival *sched.Resource) bool {
			promotion := w.Graph.Newest(rival, ordering.Promote, nil)
			return promotion != nil && promotion.Scheduled()
		})
	}
	return false
}
