package whatif

import (
	"context"
	"errors"

	"github.com/pacesim/pacesim/explain"
)

// Explain returns an explainer for the whole course, with what was pending before it. Its
// answers tell how things end, and its fixes are checked on this same cluster, with the
// same events. The settling needs no trace.
func (s *Settlement) Explain(ctx context.Context, opts ...explain.Option) (*explain.Explainer, error) {
	if s == nil {
		return nil, errors.New("the settlement is nil")
	}
	return explain.Follow(ctx, s.handle, opts...)
}
