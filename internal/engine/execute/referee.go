package execute

import (
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/ordering"
)

// Referee stands for the fencer and the agents.
//
// With one, a transition also runs as a real cluster's does: side by side, so that
// a failure holds back only what waits for it, and with real fail counts.
type Referee interface {
	// Rule is asked about each action as it becomes ready.
	Rule(w *state.World, a *ordering.Action) Ruling
}

// Ruling is how an action ends.
type Ruling uint8

// The rulings.
const (
	// Succeeds leaves the action to do what is expected, unless an event fails it.
	Succeeds Ruling = iota
	// Interrupts is like Succeeds, but the action changes something that has the
	// cluster plan again, so what waits for it does not run.
	Interrupts
	// Fails makes an agent return an error, and a fencing do nothing.
	Fails
	// TimesOut is like Fails, for an agent that does not return in time.
	TimesOut
	// Withheld keeps the action from running at all.
	Withheld
)
