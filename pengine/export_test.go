package pengine

import (
	"context"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
)

// WithoutShortcuts makes the engine its own naive twin.
func WithoutShortcuts() Option { return func(o *options) { o.naive = true } }

// Inspect simulates, and shows the working set after each phase that has one.
func (e *Engine) Inspect(ctx context.Context, events []model.Event, look func(phase string, w *state.World)) error {
	s := e.newSimulation(ctx, events)
	for _, phase := range phases() {
		if err := phase.run(s); err != nil {
			return err
		}
		if s.world != nil {
			look(phase.name, s.world)
		}
	}
	return nil
}
