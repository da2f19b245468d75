package rollout

import (
	"runtime"
	"slices"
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

// largestSerial tries the sizes of batch on all cores, but for that of the predicted course.
// Trials that turn out not to be needed go on until the stage's context ends.
func (s *stage) largestSerial(running *sync.WaitGroup, p *plan, predicted func() (*course, error)) (int, error) {
	turns, serials := p.predicted(), p.serials()
	trials := map[int]func() (bool, error){}
	queue := make(chan func() (bool, error), len(serials))
	for i := range serials {
		// The smallest size goes first: it has the most batches, and is the likeliest to get through them all.
		serial := serials[(i+len(serials)-1)%len(serials)]
		cut := p.cut(serial)
		if !slices.EqualFunc(cut, turns, turn.alike) {
			trials[serial] = sync.OnceValues(func() (bool, error) { return s.survives(cut) })
			queue <- trials[serial]
		}
	}
	close(queue)
	for range runtime.GOMAXPROCS(0) {
		running.Go(func() {
			for trial := range queue {
				if _, err := trial(); err != nil {
					return // whoever needs the result asks again
				}
			}
		})
	}

	return largestSafe(serials, func(serial int) (bool, error) {
		if trial := trials[serial]; trial != nil {
			return trial()
		}
		c, err := predicted()
		return err == nil && !c.isUnsafe(), err
	})
}

// survives reports whether some turns keep everything running.
func (s *stage) survives(turns []turn) (bool, error) {
	c := s.newCourse(false)
	for _, t := range turns {
		if err := c.take(t); err != nil || c.isUnsafe() {
			return false, err
		}
	}
	return true, nil
}
