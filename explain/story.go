package explain

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// story is the transitions of a run, or a single one. It knows which of them to ask.
type story struct {
	// run is nil for a single transition.
	run *live.Run
	all bool
	// moments are in order, and rest is the diagnosis of the last.
	moments []*moment
	rest    *diagnosis
	// diagnosed are those that have been asked so far.
	diagnosed []*diagnosis

	// acts has the moments at which something was done to a configured primitive, and
	// fencings the one at which a node was first to be fenced or else unfenced.
	acts     map[string][]*moment
	fencings map[string]*moment
	fates    map[string]*fate
	threads  map[string]*thread
	// opened is a cluster made of the single transition's input.
	opened *live.Cluster
}

// moment is one transition of a story.
type moment struct {
	at     int
	result *pengine.Result
	// anyway is set if the cluster was about to do it before any event.
	anyway bool
	// done are the changes that were at least begun.
	done      []pengine.Change
	diagnosis *diagnosis
}

func storyOf(run *live.Run) *story {
	s := &story{run: run, acts: map[string][]*moment{}, fencings: map[string]*moment{}}
	if run.Prelude != nil {
		for _, step := range run.Prelude.Steps {
			s.add(step).anyway = true
		}
	}
	for _, step := range run.Steps {
		s.add(step)
	}
	if run.Last != run.Steps[len(run.Steps)-1] {
		s.add(run.Last)
	}
	s.fates = fatesIn(run)
	return s
}

func (s *story) add(result *pengine.Result) *moment {
	m := &moment{at: len(s.moments), result: result, done: begunIn(result)}
	s.moments = append(s.moments, m)
	for _, change := range m.done {
		id := value.BaseName(change.Resource)
		if acts := s.acts[id]; len(acts) == 0 || acts[len(acts)-1] != m {
			s.acts[id] = append(acts, m)
		}
	}
	for _, f := range result.Fencings {
		if first := s.fencings[f.Node]; first == nil || f.Action != pengine.FenceOn && !first.fences(f.Node) {
			s.fencings[f.Node] = m
		}
	}
	return m
}

// begunIn returns the changes of a transition that were more than a plan.
func begunIn(result *pengine.Result) []pengine.Change {
	if result.Outcome == pengine.Completed {
		return only(result.Changes, func(c pengine.Change) bool { return !c.Blocked })
	}
	begun := map[string]bool{}
	for _, step := range result.Steps {
		// The stop on a fenced node is a pseudo-action, and counts.
		if a := result.Transition.Action(step.Action); a.Operation != model.Monitor && a.Operation != model.Notify && a.Interval == 0 {
			begun[a.Resource] = true
		}
	}
	return only(result.Changes, func(c pengine.Change) bool { return !c.Blocked && begun[c.Resource] })
}

func (m *moment) fences(node string) bool {
	return slices.ContainsFunc(m.result.Fencings, func(f pengine.Fencing) bool { return f.Node == node && f.Action != pengine.FenceOn })
}

// trace makes the diagnosis of a moment. One scheduling is short, so it cannot be cancelled.
func (s *story) trace(m *moment) (_ *diagnosis, err error) {
	traced := m.result
	if s.run != nil {
		traced, err = s.run.Traced(context.Background(), m.result)
		if err != nil {
			return nil, err
		}
	}
	m.diagnosis = diagnosisOf(s, m.at, traced)
	s.diagnosed = append(s.diagnosed, m.diagnosis)
	return m.diagnosis, nil
}

// diagnose returns the diagnosis of a moment. Should one that was scheduled before fail to be
// so again, the state of rest must do.
func (s *story) diagnose(m *moment) *diagnosis {
	if m.diagnosis == nil {
		if _, err := s.trace(m); err != nil {
			return s.rest
		}
	}
	return m.diagnosis
}

func (s *story) forgetPartial() {
	for _, d := range s.diagnosed {
		d.forgetPartial()
	}
}

// find returns the first resource that a name stands for, or nil. One that is no longer
// configured is known only at first.
func (s *story) find(name string) *sched.Resource {
	found := s.rest.named[name]
	if found == nil {
		found = s.diagnose(s.moments[0]).named[name]
	}
	if found == nil {
		return nil
	}
	return found[0]
}

// cluster returns the live cluster at the end, which knows the votes and the agents. For
// a single transition it is opened from the input, and is nil if that cannot be done.
func (s *story) cluster() *live.Cluster {
	if s.run != nil {
		return s.run.Next
	}
	if s.opened == nil {
		s.opened, _ = s.open(context.Background())
	}
	return s.opened
}

func (s *story) open(ctx context.Context) (*live.Cluster, error) {
	result := s.rest.result
	return live.Open(ctx, result.Input, live.Options{Start: live.StartByEvents, Engine: []pengine.Option{pengine.WithTime(result.Time)}})
}
