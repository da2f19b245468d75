package whatif

import (
	"context"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

// subject is what failures are tried on: a cluster, or excerpts of it.
type subject interface {
	Apply(ctx context.Context, events ...model.Event) (*live.Run, error)
}

func (s *sweeper) subject() subject {
	if s.excerpts != nil {
		return s.excerpts
	}
	return s.base.cluster()
}

// forVerdicts returns a sweeper that is faster, but whose runs may leave out the services
// that nothing happens to.
func (s *sweeper) forVerdicts(ctx context.Context) (*sweeper, error) {
	// Whether a loss is inherited shows only in the whole.
	if s.given != nil && len(s.given.Losses) > 0 {
		return s, nil
	}
	excerpts, err := s.base.cluster().Excerpts(ctx)
	if ctx.Err() != nil {
		return s, nil //nolint:nilerr // the sweep itself reports that, with what it has
	}
	fast := *s
	fast.excerpts = excerpts
	return &fast, err
}
