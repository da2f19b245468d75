package cli

import (
	"context"
	"sync"
	"time"

	"github.com/spf13/cobra"
)

// grace is how long a command has after Ctrl-C to print what it has found so far.
const grace = time.Second

// untilInterrupted runs a command, but does not wait long for it once ctx has ended:
// not everything that a command does can be stopped.
func untilInterrupted(ctx context.Context, run func(context.Context) error) error {
	var busy sync.Mutex
	done := make(chan error, 1)
	go func() { done <- run(context.WithValue(ctx, busyKey{}, &busy)) }()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
			busy.Lock() // and never unlocked, so that nothing more is begun
		}
	}
	return context.Canceled
}

type busyKey struct{}

// uninterrupted keeps the program from ending in the middle of work, which would
// leave a temporary file behind.
func uninterrupted(cmd *cobra.Command, work func(context.Context) error) error {
	if busy, ok := cmd.Context().Value(busyKey{}).(*sync.Mutex); ok {
		busy.Lock()
		defer busy.Unlock()
	}
	return work(cmd.Context())
}
