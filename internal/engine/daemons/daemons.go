// Package daemons is the seam by which the live cluster takes part in a simulation.
// Without it, a simulation is crm_simulate's: quorum is given, fencing is certain,
// and agents are silent.
//
// The hooks travel in the context, as those of net/http/httptrace do, so that one
// prepared engine can serve many runs and its public face shows none of this.
package daemons

import (
	"context"

	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
)

// Hooks stand for the daemons around the scheduler. They are called in this order.
type Hooks interface {
	// Inject applies an event, in place of inject.Event. The world is shared with other
	// simulations, so it is only to be read.
	Inject(j *journal.Journal, before *state.World, event model.Event) ([]journal.Update, error)
	// React sees the status that the scheduler is about to work on. If it asks for the
	// journal, the status is read again and React is called once more.
	React(w *state.World, write func() *journal.Journal) error
	// Referee says how each action ends.
	execute.Referee
	// Record adds to the journal of an execution what crm_simulate leaves out.
	Record(w *state.World, j *journal.Journal, run execute.Run) error
}

type key struct{}

// With returns a context under which simulations call hooks.
func With(ctx context.Context, hooks Hooks) context.Context {
	return context.WithValue(ctx, key{}, hooks)
}

// In returns the hooks of a context, or nil.
func In(ctx context.Context) Hooks {
	hooks, _ := ctx.Value(key{}).(Hooks)
	return hooks
}
