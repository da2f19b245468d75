package outage

import (
	"time"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

const (
	// DefaultOperation is what a change of role is taken to need. Monitors and
	// notifications are taken to need no time.
	DefaultOperation = time.Second
	// deciding and worstDeciding are what was measured between a new membership and the
	// first action.
	deciding      = 2 * time.Second
	worstDeciding = 3500 * time.Millisecond
)

// Span is a length of time, as it is expected and at its worst.
type Span struct{ Expected, Worst time.Duration }

func (s Span) plus(other Span) Span { return Span{s.Expected + other.Expected, s.Worst + other.Worst} }

// OperationTime says how long one action of a resource takes.
type OperationTime struct {
	// Resource may be a tag or a pattern. A group, clone or bundle stands for each
	// primitive in it.
	Resource string
	Action   model.Action
	Duration time.Duration
}

type operation struct {
	primitive string
	action    model.Action
}

// Times are how long operations are known to take. They are read-only once they are in use.
type Times struct{ given, recorded map[operation]time.Duration }

// Recorded returns the times that a status shows: for each operation, the longest that it
// took on any node to succeed.
func Recorded(status *model.Status) *Times {
	t := &Times{given: map[operation]time.Duration{}, recorded: map[operation]time.Duration{}}
	for _, n := range status.Nodes {
		for _, record := range n.History {
			for i := range record.Entries {
				e := &record.Entries[i]
				if e.ExecTime <= 0 || e.Operation == model.Monitor || journal.Failed(*e) {
					continue
				}
				op := operation{value.BaseName(record.ID), e.Operation}
				t.recorded[op] = max(t.recorded[op], model.Millis(e.ExecTime).Duration())
			}
		}
	}
	return t
}

// Give sets the time of an operation, whatever is recorded.
func (t *Times) Give(primitive string, action model.Action, d time.Duration) {
	t.given[operation{primitive, action}] = d
}

// TimesOut reports whether a call is given a time that its timeout does not allow.
func (t *Times) TimesOut(w *state.World, r *sched.Resource, call config.Call, n *sched.Node) bool {
	given, isGiven := t.given[operation{r.ConfigName, call.Name}]
	return isGiven && given > Timeout(w, r, call, n)
}

// of returns how long a call takes, and whether that is only the default.
func (t *Times) of(w *state.World, r *sched.Resource, call config.Call, n *sched.Node) (span Span, guessed bool) {
	op := operation{r.ConfigName, call.Name}
	takes, known := t.given[op]
	if !known {
		takes, known = t.recorded[op]
	}
	guessed = !known && call.Name != model.Monitor && call.Name != model.Notify
	if guessed {
		takes = DefaultOperation
	}
	limit := Timeout(w, r, call, n)
	span = Span{min(takes, limit), limit}
	if call.Name == model.Monitor {
		return span, guessed
	}
	delay := metaDuration(w, r, call, n, "start-delay")
	return span.plus(Span{delay, delay}), guessed
}

// Timeout returns the longest that a call may take.
func Timeout(w *state.World, r *sched.Resource, call config.Call, n *sched.Node) time.Duration {
	return metaDuration(w, r, call, n, "timeout")
}

func metaDuration(w *state.World, r *sched.Resource, call config.Call, n *sched.Node, name string) time.Duration {
	ms, _ := value.Int(w.ActionMeta(r, call, n).Get(name))
	return model.Millis(ms).Duration()
}

// Decision returns the time from a new membership to the first action.
func Decision(w *state.World) Span {
	delay, _ := value.Interval(w.Written("transition-delay"))
	return Span{deciding + delay.Duration(), worstDeciding + delay.Duration()}
}
