package stopwatch

import (
	"errors"
	"testing"
)

var kept []byte

func TestMemoryGoesToItsPhaseOnce(t *testing.T) {
	const size = 1 << 20
	var watch Watch
	watch.Begin("before the measurement")
	costs, err := watch.Measure(3, func() error {
		watch.Begin("idle")
		watch.Begin("busy")
		kept = make([]byte, size)
		return nil
	})
	if err != nil || len(costs) != 2 || costs[0].Phase != "idle" || costs[1].Phase != "busy" {
		t.Fatalf("got %+v, %v", costs, err)
	}
	if busy := costs[1].Bytes; costs[0].Bytes >= size || busy < uint64(len(kept)) || Total(costs).Bytes >= 2*size {
		t.Errorf("one run allocates %d bytes while busy, but got %+v", size, costs)
	}
}

func TestAFailedRunEndsTheMeasurement(t *testing.T) {
	failure, runs := errors.New("failed"), 0
	_, err := new(Watch).Measure(3, func() error { runs++; return failure })
	if !errors.Is(err, failure) || runs != 1 {
		t.Errorf("got %v after %d runs", err, runs)
	}
}
