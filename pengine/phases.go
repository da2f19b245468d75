package pengine

import (
	"github.com/pacesim/pacesim/internal/engine/constrain"
	"github.com/pacesim/pacesim/internal/engine/fence"
	"github.com/pacesim/pacesim/internal/engine/plan"
	"github.com/pacesim/pacesim/internal/engine/probe"
	"github.com/pacesim/pacesim/internal/engine/reconcile"
	"github.com/pacesim/pacesim/internal/engine/state"
)

// phase is one step of a simulation.
type phase struct {
	stage Stage
	name  string
	run   func(*simulation) error
}

// phases is the table of contents of the engine. The order is Pacemaker's, and
// shows in the result: each phase reads what those before it have left.
func phases() []phase {
	return []phase{
		{ApplyEvents, "inject", (*simulation).inject},
		{ApplyEvents, "unpack", (*simulation).unpack},

		{Constrain, "constrain", (*simulation).constrain},
		{Schedule, "reconcile", steps(reconcile.History)},
		{Schedule, "allocate", (*simulation).allocate},
		{Schedule, "probe", steps(reconcile.Deferred, probe.Schedule, reconcile.Orphans)},
		{Schedule, "plan", steps(plan.Actions)},
		{Schedule, "fence", steps(fence.Remotes, fence.Nodes)},
		{Schedule, "order", (*simulation).order},
		{Schedule, "summarize", (*simulation).summarize},
		{Schedule, "transition", (*simulation).transition},

		{Execute, "execute", (*simulation).execute},
		{Execute, "status after", (*simulation).readOutcome},
	}
}

// steps makes a phase of functions that need only the working set.
func steps(functions ...func(*state.World)) func(*simulation) error {
	return func(s *simulation) error {
		for _, step := range functions {
			step(s.world)
		}
		return nil
	}
}

func (s *simulation) constrain() error {
	constrain.Configured(s.ctx, s.world)
	constrain.Implicit(s.world)
	return nil
}
