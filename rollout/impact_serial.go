package rollout

import (
	"context"
	"sync"
)

// largestSafe returns the first of some sizes of batch that is safe, or 0. Safety does not
// grow steadily as batches shrink, so each is tried. Most fail in their first batch.
func largestSafe(serials []int, isSafe func(serial int) (bool, error)) (int, error) {
	for _, serial := range serials {
		safe, err := isSafe(serial)
		if err != nil || safe {
			return serial, err
		}
	}
	return 0, nil
}

// trials find out which sizes of batch lose no service.
type trials struct {
	*stage
	plan *plan
	// smallest is that size, which is tried ahead of its turn: it has the most batches,
	// and is the likeliest to get through them all.
	smallest     int
	smallestSafe func() (bool, error)
}

// beginTrials starts on the smallest size. The caller must call end.
func (s *stage) beginTrials(p *plan, serials []int) (t *trials, end func()) {
	ctx, cancel := context.WithCancel(s.ctx)
	ahead := *s
	ahead.ctx = ctx
	t = &trials{stage: s, plan: p}
	var running sync.WaitGroup
	if len(serials) > 1 {
		t.smallest = serials[len(serials)-1]
		t.smallestSafe = sync.OnceValues(func() (bool, error) { return ahead.survives(p.cut(t.smallest)) })
		running.Go(func() { _, _ = t.smallestSafe() }) // whoever needs the result asks again
	}
	return t, func() {
		cancel()
		running.Wait()
	}
}

func (t *trials) isSafe(serial int) (bool, error) {
	if serial == t.smallest {
		return t.smallestSafe()
	}
	return t.survives(t.plan.cut(serial))
}

// survives reports whether some turns lose no service.
func (s *stage) survives(turns []turn) (bool, error) {
	c := s.newCourse(false)
	for _, t := range turns {
		if err := c.take(t); err != nil || len(c.impact.Lost) > 0 {
			return false, err
		}
	}
	return true, nil
}
