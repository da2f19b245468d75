package daemons

import (
	"context"

	"github.com/pacesim/pacesim/internal/engine/allocate"
)

type ballastKey struct{}

// WithBallast returns a context under which simulations count the load of resources that
// have been left out of their cluster.
func WithBallast(ctx context.Context, ballast allocate.Ballast) context.Context {
	return context.WithValue(ctx, ballastKey{}, ballast)
}

// BallastIn returns the ballast of a context, or nil.
func BallastIn(ctx context.Context) allocate.Ballast {
	ballast, _ := ctx.Value(ballastKey{}).(allocate.Ballast)
	return ballast
}
