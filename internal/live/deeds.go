package live

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// deeds are the nodes on which something was done to a service, once for each time.
type deeds struct{ started, promoted, migrated []string }

// retry is a failure that the cluster will repeat until it has counted enough of them.
type retry struct {
	node   string
	result journal.Result
	left   model.Score
}

// note keeps what the verdict needs to know of one executed action.
func (s *side) note(w *state.World, step execute.Step) {
	a, kind := step.Action, transition.KindOf(step.Action)
	s.turn.print = fingerprint(s.turn.print, step)
	switch {
	case a.Task == ordering.Fence && !a.Is(ordering.Unfencing):
		if step.Failed {
			return
		}
		s.noteFencing(a.Node)
	case kind == transition.ByNobody, a.Task == ordering.Notify:
		return
	case kind == transition.ByAgent && step.Failed:
		s.noteFailure(w, step)
	case kind == transition.ByAgent:
		s.noteSuccess(a)
	}
	if kind == transition.ByNobody {
		return // the fencing of a guest is the stop of its machine
	}
	s.turn.acts = true
	bookkeeping := []ordering.Task{ordering.Monitor, ordering.Cancel, ordering.Delete, ordering.ClearHistory, ordering.ClearFailures}
	s.turn.disturbs = s.turn.disturbs || step.Failed || !slices.Contains(bookkeeping, a.Task)
}

// fingerprint adds a step to a hash of those before it, by FNV-1a.
func fingerprint(hash uint64, step execute.Step) uint64 {
	a := step.Action
	words := [...]uint64{uint64(a.Task), uint64(a.Key.Interval), uint64(uint16(step.Code)), 0, 0}
	if a.Resource != nil {
		words[3] = uint64(a.Resource.ID) + 1
	}
	if a.Node != nil {
		words[4] = uint64(a.Node.ID) + 1
	}
	for _, word := range words {
		hash = (hash ^ (word + 1)) * 1099511628211
	}
	return hash
}

func (s *side) noteFencing(n *sched.Node) {
	if !slices.Contains(s.fenced, n.Name) {
		s.fenced = append(s.fenced, n.Name)
	}
	s.agents.Crash(n.Name)
	s.bury(n.Name)
}

// bury forgets the instances that had stopped unnoticed on a node that has restarted.
func (s *side) bury(node string) {
	s.dead = slices.DeleteFunc(s.dead, func(d services.Death) bool { return d.Node == node })
}

func (s *side) noteFailure(w *state.World, step execute.Step) {
	a := step.Action
	r, threshold := a.Resource, w.Def(a.Resource).MigrationThreshold
	left := threshold - w.RawFailCount(r, a.Node).Raw - 1
	if threshold > 0 && threshold < model.Infinity && left >= 0 && !r.Is(sched.IgnoreFailure) {
		result := journal.Result{Resource: step.Name, Operation: w.Graph.Name(a), Interval: model.Millis(a.Key.Interval)}
		s.turn.retries = append(s.turn.retries, retry{a.Node.Name, result, left})
	}
}

func (s *side) noteSuccess(a *ordering.Action) {
	r, node := a.Resource, a.Node.Name
	done := func() *deeds {
		id := outage.ServiceOf(r)
		if s.deeds[id] == nil {
			s.deeds[id] = &deeds{}
		}
		return s.deeds[id]
	}
	switch a.Task {
	case ordering.Start:
		done().started = append(done().started, node)
		s.agents.Started(r, a.Node)
	case ordering.Promote:
		done().promoted = append(done().promoted, node)
	case ordering.MigrateFrom:
		done().migrated = append(done().migrated, node)
	case ordering.Stop:
		s.dead = slices.DeleteFunc(s.dead, func(d services.Death) bool { return d == services.Death{Primitive: r.ConfigName, Node: node} })
	}
}
