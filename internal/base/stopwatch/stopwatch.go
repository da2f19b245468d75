// Package stopwatch measures what each phase of a simulation costs.
package stopwatch

import (
	"runtime"
	"slices"
	"time"
)

// Cost is what one run spent in a phase.
type Cost struct {
	Phase         string
	Time          time.Duration
	Bytes, Allocs uint64
}

// Watch adds up costs. Pass its Begin method to the engine as the observer.
type Watch struct {
	costs   []Cost
	current int // one more than an index in costs; zero between runs
	read    func() Cost
	since   Cost
}

// Begin ends the current phase, if any, and starts another.
func (w *Watch) Begin(phase string) {
	if w.read == nil {
		return
	}
	w.end()
	i := slices.IndexFunc(w.costs, func(c Cost) bool { return c.Phase == phase })
	if i < 0 {
		i, w.costs = len(w.costs), append(w.costs, Cost{Phase: phase})
	}
	w.current, w.since = i+1, w.read()
}

func (w *Watch) end() {
	if w.current == 0 {
		return
	}
	cost, now := &w.costs[w.current-1], w.read()
	cost.Time += now.Time - w.since.Time
	cost.Bytes += now.Bytes - w.since.Bytes
	cost.Allocs += now.Allocs - w.since.Allocs
	w.current = 0
}

// Measure returns the mean cost of each phase over a number of runs, in the order
// the phases began. Counting memory stops the world, so it gets one more run.
func (w *Watch) Measure(runs int, run func() error) ([]Cost, error) {
	start := time.Now()
	w.costs, w.read = nil, func() Cost { return Cost{Time: time.Since(start)} }
	defer func() { w.read = nil }()
	for i := range runs + 1 {
		if i == runs {
			w.read = allocated
		}
		err := run()
		w.end()
		if err != nil {
			return nil, err
		}
	}
	for i := range w.costs {
		w.costs[i].Time /= time.Duration(runs)
	}
	return w.costs, nil
}

func allocated() Cost {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return Cost{Bytes: stats.TotalAlloc, Allocs: stats.Mallocs}
}

// Total adds up the phases.
func Total(costs []Cost) (total Cost) {
	for _, c := range costs {
		total.Time, total.Bytes, total.Allocs = total.Time+c.Time, total.Bytes+c.Bytes, total.Allocs+c.Allocs
	}
	return total
}
