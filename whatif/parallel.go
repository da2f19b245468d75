package whatif

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// inParallel calls try for each number below count, on some workers or else on all cores.
// It stops at the first error, and returns the numbers that it has finished, in order.
// progress may be nil, and is called from one goroutine at a time.
func inParallel(ctx context.Context, count, workers int, progress func(done, total int), try func(ctx context.Context, i int) error) (done []int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var (
		next     atomic.Int64
		running  sync.WaitGroup
		finished = make(chan int)
	)
	for range min(cmp.Or(workers, runtime.GOMAXPROCS(0)), count) {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				if err := try(ctx, i); err != nil {
					cancel(err)
					return
				}
				finished <- i
			}
		})
	}
	go func() {
		running.Wait()
		close(finished)
	}()

	if progress == nil {
		progress = func(int, int) {}
	}
	progress(0, count)
	for i := range finished {
		done = append(done, i)
		progress(len(done), count)
	}
	slices.Sort(done)
	if len(done) < count {
		err = context.Cause(ctx)
	}
	return done, err
}
