// Package execute runs a transition on paper: every action takes no time and,
// unless it is told to fail, returns what was expected of it.
package execute

import (
	"math/bits"

	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
)

// Step is one executed action.
type Step struct {
	Action *ordering.Action
	// Name is the name under which its resource is recorded.
	Name    string
	Failed  bool
	Code    model.ExitCode
	Updates []journal.Update
}

// Run is the execution of a transition.
type Run struct {
	Steps []Step
	// Aborted is set if an action failed or could not run, Interrupted if a [Referee]
	// has cut the transition short, and Stuck if some actions never became ready.
	Aborted, Interrupted, Stuck bool
}

// Transition runs the world's transition, and writes the outcome to a journal. The
// referee may be nil.
//
// Pacemaker passes over the actions again and again, firing each whose inputs
// are done. Here those wait in a set, and a cursor goes round it.
func Transition(w *state.World, j *journal.Journal, failures []model.OperationFailure, referee Referee) (Run, error) {
	synapses := w.Graph.Synapses()
	waiters := newWaiters(synapses, len(w.Graph.Actions()))
	e := executor{World: w, journal: j, failures: failures, referee: referee}
	run := Run{Steps: make([]Step, 0, len(synapses))}
	urgent := func(i int) bool { return transition.Priority(synapses[i].Action) >= model.Infinity }

	// cutShort has the urgent synapses that ran although one before them went wrong. In a
	// real cluster, only what is urgent too goes on after them.
	cutShort := map[int32]bool{}
	interrupted := false
	for i := waiters.next(0); i >= 0; i = waiters.next(i) {
		a, ruling := synapses[i].Action, Succeeds
		switch {
		case referee != nil:
			ruling = referee.Rule(w, a)
		case run.Aborted && transition.KindOf(a) != transition.ByNobody && !urgent(i):
			ruling = Withheld
		}
		step, ran, err := e.perform(a, ruling)
		if err != nil {
			return run, err
		}
		run.Aborted = run.Aborted || step.Failed || !ran
		if !ran {
			continue
		}
		run.Steps = append(run.Steps, step)
		interrupted = interrupted || ruling == Interrupts
		sound := !step.Failed && ruling != Interrupts && !cutShort[int32(i)]
		for _, waiter := range waiters.of(a) {
			switch {
			case sound:
			case !urgent(int(waiter)):
				continue
			case referee != nil:
				cutShort[waiter] = true
			}
			waiters.confirm(waiter)
		}
	}
	if !run.Aborted && len(run.Steps) < len(synapses) {
		run.Interrupted, run.Stuck = interrupted, !interrupted
	}
	return run, nil
}

// waiters tracks which synapses wait for which actions.
type waiters struct {
	pending []int32  // by synapse: the inputs that are not done
	ready   []uint64 // a bit for each synapse with none, until it is taken
	// The synapses that wait for the action with ID i are list[start[i]:start[i+1]].
	list, start []int32
}

func newWaiters(synapses []ordering.Synapse, actions int) *waiters {
	w := &waiters{pending: make([]int32, len(synapses)), ready: make([]uint64, len(synapses)/64+1), start: make([]int32, actions+1)}
	for i, s := range synapses {
		for _, in := range s.Inputs {
			if in.Awaited {
				w.start[in.First.ID]++
				w.pending[i]++
			}
		}
		if w.pending[i] == 0 {
			w.ready[i/64] |= 1 << (i % 64)
		}
	}
	for i := range actions {
		w.start[i+1] += w.start[i]
	}
	w.list = make([]int32, w.start[actions])
	for i, s := range synapses {
		for _, in := range s.Inputs {
			if in.Awaited {
				w.start[in.First.ID]--
				w.list[w.start[in.First.ID]] = int32(i)
			}
		}
	}
	return w
}

func (w *waiters) of(a *ordering.Action) []int32 { return w.list[w.start[a.ID]:w.start[a.ID+1]] }

func (w *waiters) confirm(synapse int32) {
	w.pending[synapse]--
	if w.pending[synapse] == 0 {
		w.ready[synapse/64] |= 1 << (synapse % 64)
	}
}

// next takes the first ready synapse at or after a position, going round to the
// start if need be. It returns -1 if there is none.
func (w *waiters) next(from int) int {
	word, mask := from/64, ^uint64(0)<<(from%64)
	for range len(w.ready) + 1 {
		if found := w.ready[word] & mask; found != 0 {
			bit := bits.TrailingZeros64(found)
			w.ready[word] &^= 1 << bit
			return word*64 + bit
		}
		word, mask = (word+1)%len(w.ready), ^uint64(0)
	}
	return -1
}
