package whatif

import (
	"context"

	"github.com/pacesim/pacesim/pengine"
)

func (s *sweeper) causes(context.Context, *Scenario, *pengine.Result) (map[string]string, error) {
	return map[string]string{}, nil
}
