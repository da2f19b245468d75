package outage

import (
	"cmp"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/execute"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/engine/transition"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Clock follows one partition from some events to rest.
type Clock struct {
	// Failure is set if the events are a failure, from which every outage then counts.
	Failure bool
	// GuessedOperation and GuessedFencing are set once a default has stood in for a time.
	GuessedOperation, GuessedFencing bool

	times *Times
	// membership is how long it takes to notice that a node has gone.
	membership Span
	now        moment
	services   map[string]*interruption
}

// moment is a point in time, with the last part of the longest path that leads to it.
type moment struct {
	at   Span
	path *link
}

type link struct {
	Part
	start, end time.Duration
	previous   *link
}

// after returns the moment at which a part that begins at m ends.
func (m moment) after(part Part, takes Span) moment {
	end := moment{m.at.plus(takes), m.path}
	if takes.Expected > 0 {
		end.path = &link{part, m.at.Expected, end.at.Expected, m.path}
	}
	return end
}

func later(a, b moment) moment {
	worst := max(a.at.Worst, b.at.Worst)
	if b.at.Expected > a.at.Expected {
		a = b
	}
	a.at.Worst = worst
	return a
}

// interruption has when a service first left each role, and when it last took it again.
type interruption struct{ stopped, started, demoted, promoted *moment }

// NewClock returns a clock that stands at the events.
func NewClock(times *Times, membership Span) *Clock {
	return &Clock{times: times, membership: membership, services: map[string]*interruption{}}
}

// Now returns the time since the events.
func (c *Clock) Now() Span { return c.now.at }

// Wait lets time pass, in which no action runs.
func (c *Clock) Wait(kind PartKind, takes Span) { c.now = c.now.after(Part{Kind: kind}, takes) }

// AwaitMembership lets the time pass from a node's failure to the first action.
func (c *Clock) AwaitMembership(w *state.World) {
	c.Wait(Noticing, c.membership)
	c.Wait(Deciding, Decision(w))
}

// Follow lets a transition run. Each step begins when all that it waits for are done,
// and the transition is over when the last is.
func (c *Clock) Follow(w *state.World, steps []execute.Step, fencings map[*ordering.Action]fencer.Attempt) {
	inputs := make(map[*ordering.Action][]ordering.Input, len(steps))
	for _, synapse := range w.Graph.Synapses() {
		inputs[synapse.Action] = synapse.Inputs
	}
	ends := make(map[*ordering.Action]moment, len(steps))
	busy := map[string]moment{} // by fence device
	start := c.now
	for _, step := range steps {
		a, begin := step.Action, start
		for _, in := range inputs[a] {
			if in.Awaited {
				begin = later(begin, ends[in.First])
			}
		}
		end := begin
		if attempt, isFencing := fencings[a]; isFencing {
			end = c.fence(begin, attempt, a.Node, busy)
		} else if transition.KindOf(a) == transition.ByAgent {
			end = c.call(w, begin, step)
		}
		ends[a] = end
		if !a.Recurring() {
			c.now = later(c.now, end)
		}
	}
}

func (c *Clock) fence(at moment, attempt fencer.Attempt, target *sched.Node, busy map[string]moment) moment {
	for _, call := range attempt.Calls {
		part := Part{Kind: FencingDelay, Resource: call.Device, Node: attempt.Target}
		at = at.after(part, Span{call.Delay.Mean(), call.Delay.Max})
		// A device serves one target at a time. A wait for watchdogs needs none.
		if call.Device != fencer.WatchdogID {
			at = later(at, busy[call.Device])
		}
		takes := Span{call.Takes, max(call.Limit, call.Takes)}
		part.Kind = Fencing
		if call.Fails {
			part.Kind, takes.Expected = FailedFencing, min(fencer.Retries*call.Takes, takes.Worst)
		}
		at = at.after(part, takes)
		busy[call.Device] = at
		c.GuessedFencing = c.GuessedFencing || call.Guessed
	}
	// Recovery also waits until a node that was alive is seen to have gone.
	if attempt.Works && target.Is(sched.Online) && !target.Is(sched.Remote) {
		at = at.after(Part{Kind: Noticing}, c.membership)
	}
	return at
}

func (c *Clock) call(w *state.World, begin moment, step execute.Step) moment {
	a, call := step.Action, w.Call(step.Action)
	takes, guessed := c.times.of(w, a.Resource, call, a.Node)
	end := begin.after(Part{Kind: Operation, Resource: a.Resource.ConfigName, Action: call.Name, Node: a.Node.Name}, takes)
	if a.Task != ordering.Start && a.Task != ordering.Stop && a.Task != ordering.Promote && a.Task != ordering.Demote {
		return end
	}

	c.GuessedOperation = c.GuessedOperation || guessed
	id := ServiceOf(a.Resource)
	if c.services[id] == nil {
		c.services[id] = &interruption{}
	}
	switch i := c.services[id]; {
	case a.Task == ordering.Stop:
		i.stopped = cmp.Or(i.stopped, new(begin))
	case a.Task == ordering.Demote:
		i.demoted = cmp.Or(i.demoted, new(begin))
	case step.Failed:
	case a.Task == ordering.Start:
		i.started = new(later(end, *cmp.Or(i.started, &end)))
	default:
		i.promoted = new(later(end, *cmp.Or(i.promoted, &end)))
	}
	return end
}

// ServiceOf returns the ID of the service that a primitive is an instance of.
func ServiceOf(r *sched.Resource) string {
	if p := r.Parent; p != nil && p.Kind == sched.Bundle && p.InnerClone() == nil && slices.Contains(p.Instances(), r) {
		return p.ConfigName
	}
	return r.ConfigName
}

// Outage returns the interruption of a service, or of its promoted role, or nil if that
// has not been taken up. If it was down already when the events came, for how long is waited.
func (c *Clock) Outage(service string, promotedRole bool, waited *Span) *Outage {
	i := cmp.Or(c.services[service], &interruption{})
	down, up := i.stopped, i.started
	if promotedRole {
		down, up = i.demoted, i.promoted
	}
	if up == nil {
		return nil
	}
	var from Span
	if down != nil && !c.Failure && waited == nil && down.at.Expected < up.at.Expected {
		from = down.at
	}

	var parts []Part
	for l := up.path; l != nil && l.end > from.Expected; l = l.previous {
		part := l.Part
		part.Seconds = secondsOf(l.end - max(l.start, from.Expected))
		parts = append(parts, part)
	}
	length := Span{up.at.Expected - from.Expected, up.at.Worst - from.Worst}
	if waited != nil {
		parts, length = append(parts, Part{Kind: Waiting, Seconds: secondsOf(waited.Expected)}), length.plus(*waited)
	}
	slices.Reverse(parts)
	return &Outage{ExpectedSeconds: secondsOf(length.Expected), WorstSeconds: secondsOf(max(length.Worst, length.Expected)), Parts: parts}
}
