package whatif

import (
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
)

// Timeline is the story that a cluster's records tell.
type Timeline struct {
	// Inputs counts the scheduler's files that were read, less those that are copies,
	// and Logs the logs that had something to say.
	Inputs  int             `json:"inputs"`
	Logs    int             `json:"logs"`
	Entries []TimelineEntry `json:"entries"`
	Summary TimelineSummary `json:"summary"`
	// Notes are sentences on what the records cannot tell.
	Notes []string `json:"notes,omitempty"`
	// Unreadable are the files that had to be left out.
	Unreadable []UnreadableFile `json:"unreadable,omitempty"`
}

// TimelineEntry is one incident: the transitions from a change until the cluster came
// to rest, as one side of a split saw them.
type TimelineEntry struct {
	// File and Time are those of its first transition, and End is the time of the last
	// thing that it did.
	File string    `json:"file"`
	Time time.Time `json:"time"`
	End  time.Time `json:"end"`
	// Undated says that the file does not record its time, so Time is when the file
	// was last modified.
	Undated bool `json:"undated,omitempty"`
	// Side names the nodes whose story this is, if the cluster was split, and CutOff those
	// that went on without them.
	Side   []string `json:"side,omitempty"`
	CutOff []string `json:"cut_off,omitempty"`
	// Edits and Observations are how the configuration and the status differ from the
	// input before. The first input has no edits, and observes what is amiss in it.
	Edits        []Edit        `json:"edits"`
	Observations []Observation `json:"observations"`
	// Decisions are those of all its transitions, each once. They leave out what only
	// carries on an earlier one, and what was already blocked in the input before.
	Decisions []Decision `json:"decisions"`
	// Course is what happened then, in order.
	Course []Observation `json:"course,omitempty"`
	// Repeats, unless zero, is how often the cluster went round a loop.
	Repeats     int                  `json:"repeats,omitempty"`
	Transitions []RecordedTransition `json:"transitions"`
	// Ended is where the services that it touched ended up, and Downtimes are theirs.
	Ended     []Whereabouts `json:"ended,omitempty"`
	Downtimes []Downtime    `json:"downtimes,omitempty"`
}

// RecordedTransition is one saved input, and what came of its plan.
type RecordedTransition struct {
	File    string      `json:"file"`
	Time    time.Time   `json:"time"`
	Outcome PlanOutcome `json:"outcome"`
}

// PlanOutcome is what the records show of a transition's plan.
type PlanOutcome string

// The outcomes.
const (
	// PlanEmpty had nothing to do, or nothing that could be done.
	PlanEmpty     PlanOutcome = "empty"
	PlanCompleted PlanOutcome = "completed"
	PlanAborted   PlanOutcome = "aborted"
	// PlanUnconfirmed is a plan after which the records end.
	PlanUnconfirmed PlanOutcome = "unconfirmed"
)

// Whereabouts is where a service is last known to run.
type Whereabouts struct {
	Resource string   `json:"resource"`
	Nodes    []string `json:"nodes,omitempty"`
	Promoted []string `json:"promoted,omitempty"`
	// InDoubt are the nodes where it neither runs nor is known to have stopped.
	InDoubt []string `json:"in_doubt,omitempty"`
	// Planned, unless nil, is where an unconfirmed plan was to take it.
	Planned *Whereabouts `json:"planned,omitempty"`
}

// String returns text such as "db1 (promoted), db2", or "stopped".
func (w Whereabouts) String() string {
	known := (&services.Service{Nodes: w.Nodes, Promoted: w.Promoted, InDoubt: w.InDoubt}).String()
	if w.Planned == nil {
		return known
	}
	return w.Planned.String() + ", if the plan was carried out; last seen: " + known
}

// Downtime is a time in which a service ran nowhere.
type Downtime struct {
	Resource string `json:"resource"`
	// Unpromoted says that it is a time in which no instance was promoted.
	Unpromoted bool      `json:"unpromoted,omitempty"`
	From       time.Time `json:"from"`
	// To is zero if no record shows the service back.
	To time.Time `json:"to,omitzero"`
	// Noticed says that From is when the cluster noticed, so it may have begun earlier.
	Noticed bool `json:"noticed,omitempty"`
	// Unconfirmed says that the records end during a plan that was to bring it back.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
}

// TimelineSummary adds up the entries of a timeline.
type TimelineSummary struct {
	// From and To are the period that the records cover, within any that was asked for.
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Events are the splits, losses, failures and fencings, each once with its count.
	Events    []Observation `json:"events"`
	Downtimes []Downtime    `json:"downtimes"`
	// End is where the services that the entries touched are last known to run, and
	// Unfenced are the nodes that were then still to be fenced.
	End      []Whereabouts `json:"end"`
	Unfenced []string      `json:"unfenced,omitempty"`
}

// UnreadableFile is a file that could not be read or scheduled.
type UnreadableFile struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

// downtimeWords tells of the downtimes of one service and one kind, in order.
func downtimeWords(spans []Downtime, clock func(time.Time) string) string {
	state := "down"
	if spans[0].Unpromoted {
		state = "not promoted"
	}
	open := spans[len(spans)-1]
	if open.To.IsZero() {
		spans = spans[:len(spans)-1]
	}
	var total time.Duration
	for _, span := range spans {
		total += span.To.Sub(span.From)
	}
	length := outage.Words(total.Round(time.Second).Seconds())
	switch {
	case slices.ContainsFunc(spans, func(d Downtime) bool { return d.Noticed }):
		length = "at least " + outage.Words(max(total.Truncate(time.Second), min(total, time.Second)).Seconds())
	case total < time.Second:
		length = "a second or less"
	}

	var clauses []string
	switch {
	case len(spans) == 1:
		clauses = append(clauses, state+" for "+length+", from "+clock(spans[0].From))
	case len(spans) > 1:
		clauses = append(clauses, state+" "+prose.Count(len(spans), "time")+", for "+length+" in all")
	}
	since := state + " from " + clock(open.From) + when(open.Noticed, " or before")
	switch {
	case open.Unconfirmed:
		clauses = append(clauses, since+", and the records end during the recovery")
	case open.To.IsZero():
		clauses = append(clauses, since+", with no record of a recovery")
	}
	return strings.Join(clauses, "; ")
}
