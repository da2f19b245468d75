package whatif

import (
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Settlement is the course of a cluster from some events to rest. Like a
// [pengine.Result], it is read-only.
type Settlement struct {
	handle

	// Settled is false if the cluster has not come to rest, and Unrest then says why. One
	// that waits for quorum or for a fencing that never works, or has no node left, has.
	Settled bool    `json:"settled"`
	Unrest  *Unrest `json:"unrest,omitempty"`
	// Restless lists the resources, and then the nodes, that Unrest names.
	Restless []string `json:"restless,omitempty"`
	// Pending is what a real status was about to do anyway, or nil. That comes first.
	Pending *Settlement `json:"pending,omitempty"`
	// Before is the cluster that the events befall, and After is where it ends up.
	Before *pengine.Snapshot `json:"before"`
	After  *pengine.Snapshot `json:"after"`
	// Transitions are in order; in a split, those of one surviving side after another.
	// Those that did nothing are left out, unless they followed events, so there is at
	// least one.
	Transitions []*pengine.Result `json:"transitions"`

	// Effects is the net change from Before to After, worst first.
	Effects []Effect `json:"effects"`
	// Fenced lists the nodes that were fenced or reset themselves, in order. Unfencing
	// does not count.
	Fenced []string `json:"fenced"`
	// Blocked is what the cluster still wants at the end, and cannot do.
	Blocked []pengine.Change `json:"blocked"`
	// Split is nil unless the network is, or was, split.
	Split   *Split   `json:"split,omitempty"`
	Hazards []Hazard `json:"hazards"`
	// Assumptions are what all this rests on, each a clause that can follow "assuming that".
	Assumptions []string `json:"assumptions"`
	// Warnings are those of all transitions, each once.
	Warnings []model.Warning `json:"warnings"`

	// Events are as they were given.
	Events []model.Event `json:"-"`
	// Last is the final simulation. If the cluster has settled it did nothing, and
	// with [pengine.WithTrace] it explains the state of rest.
	Last *pengine.Result `json:"-"`
	// Next is the cluster at the end, ready for further questions. Cluster is the same as
	// plain data, whose clock shows Last.Time.
	Next    *Live          `json:"-"`
	Cluster *model.Cluster `json:"-"`
}

// Course is how package rollout hands over a run of its own. It has nothing for other callers.
type Course = live.Handle

// Follow returns the settlement of a course that began at the cluster, or nil if there is none.
func (l *Live) Follow(course Course) *Settlement {
	if l == nil || live.RunOf(course) == nil {
		return nil
	}
	return l.settlementOf(live.RunOf(course))
}

func (l *Live) settlementOf(run *live.Run) *Settlement {
	s := &Settlement{
		handle: run.Handle(), Settled: run.Settled(), Unrest: run.Unrest,
		Before: run.Start.Status(), After: run.Next.Status(), Transitions: run.Steps,
		Effects: run.Effects, Fenced: run.Fenced, Blocked: run.Blocked, Split: run.Split, Hazards: append([]Hazard{}, run.Hazards...),
		Assumptions: clauses(run.Assumptions()), Warnings: run.Warnings(),
		Events: run.Events, Last: run.Last, Next: l.after(run), Cluster: run.Next.Saved(),
	}
	if run.Unrest != nil {
		s.Restless = slices.Concat(run.Unrest.Resources, run.Unrest.Nodes)
	}
	if run.Prelude != nil {
		s.Pending = l.settlementOf(run.Prelude)
	}
	return s
}

// after returns the cluster at the end of a run that began at l.
func (l *Live) after(run *live.Run) *Live {
	next := &Live{handle: run.Next.Handle(), written: l.written, command: l.command}
	if len(run.Events) > 0 {
		next.written, next.command = run.Next.Model(), append(l.commandWith(run.Events), "--then")
	}
	return next
}

// commandWith returns the words, after "pacesim simulate", that apply some events to the cluster.
func (l *Live) commandWith(events []model.Event) []string {
	words := slices.Clone(l.command)
	for _, event := range events {
		words = append(words, flagtext.Of(secret.Event(event))...)
	}
	return words
}

// reproduce returns the command line that shows what some events do to the cluster.
func (l *Live) reproduce(events []model.Event) string {
	return l.commandLine("simulate", events, "--settle")
}

func clauses(assumptions []model.Assumption) []string {
	texts := make([]string, len(assumptions))
	for i, a := range assumptions {
		texts[i] = a.Message
	}
	return texts
}

// Longest returns the effect with the longest outage during which nothing served in the
// service's place, or nil.
func (s *Settlement) Longest() *Effect {
	if s == nil {
		return nil
	}
	return live.Longest(s.Effects)
}
