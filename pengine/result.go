package pengine

import (
	"time"

	"github.com/pacesim/pacesim/model"
)

// Result is everything that one simulation found. It shares memory with the
// engine and with the input, so treat it as read-only.
type Result struct {
	// Time is the cluster's clock during the simulation.
	Time time.Time `json:"time"`
	// Before is the cluster as it was given, before any event.
	Before *Snapshot `json:"before"`
	// Events tells what each event wrote, in order. It leaves out the events
	// that wait for the transition.
	Events []AppliedEvent `json:"-"`
	// Notes were raised while the status was read again after the events.
	Notes []string `json:"notes,omitempty"`

	// Fencings and Changes summarize what the cluster decides to do.
	Fencings []Fencing `json:"fencings"`
	Changes  []Change  `json:"changes"`
	// Log tells how resources were placed. It needs [WithScores] or
	// [WithUtilization].
	Log []LogEntry `json:"log,omitempty"`
	// Transition is the graph of actions that carries the decisions out.
	Transition *Transition `json:"transition,omitempty"`

	// Steps are the actions of the transition in the order they were run.
	Steps   []Step  `json:"steps"`
	Outcome Outcome `json:"outcome"`
	// After is the cluster once those steps are done.
	After *Snapshot `json:"after,omitempty"`

	// Warnings lists the problems of the input, each once.
	Warnings []model.Warning `json:"warnings"`

	// Trace holds the causes of the decisions. It needs [WithTrace].
	Trace *Trace `json:"-"`

	// Input is the cluster after the events: what the scheduler saw.
	Input *model.Cluster `json:"-"`
	// Cluster is the cluster after the transition, ready to be simulated again.
	Cluster *model.Cluster `json:"-"`
}

// AppliedEvent is an event with the node attributes that it set.
type AppliedEvent struct {
	Event   model.Event
	Updates []AttributeUpdate
}

// AttributeUpdate is a node attribute that was set to count a failure.
type AttributeUpdate struct {
	NodeID string `json:"node_id"`
	Name   string `json:"name"`
	Value  string `json:"value"`
}

// Outcome is how the execution of a transition ended.
type Outcome string

// The outcomes.
const (
	// NotRun means that the simulation stopped before execution.
	NotRun Outcome = "not-run"
	// Completed means that every action ran.
	Completed Outcome = "completed"
	// Aborted means that an action failed, and those that needed it did not run.
	Aborted Outcome = "aborted"
	// Interrupted means that an agent changed a score, so that the cluster planned again
	// before it was done. Only package whatif has agents that do.
	Interrupted Outcome = "interrupted"
	// Stuck means that actions wait for each other, or for one that never runs.
	Stuck Outcome = "stuck"
)

// Step is one executed action.
type Step struct {
	// Action is an ID for [Transition.Action].
	Action int `json:"action"`
	// Name is the name under which the action's resource is recorded, if it has
	// one. It may lack the instance number.
	Name string `json:"name,omitempty"`
	// Failed is set if a [model.OperationFailure] matched. Code is then its
	// code, and Updates are the attributes that count the failure.
	Failed  bool              `json:"failed,omitempty"`
	Code    model.ExitCode    `json:"code,omitempty"`
	Updates []AttributeUpdate `json:"updates,omitempty"`
}

// LogEntry is one line of the placement log.
type LogEntry struct {
	Kind LogKind `json:"kind"`
	// Placing is the kind of resource whose placement logged an AllocationScore:
	// Resource itself, or one that contains it.
	Placing  ResourceKind `json:"placing,omitempty"`
	Resource string       `json:"resource,omitempty"`
	// Node is empty in the PromotionScore of an instance that has none.
	Node  string      `json:"node,omitempty"`
	Score model.Score `json:"score"`
	// Amounts are capacities or demands, in the order Pacemaker prints them.
	Amounts []model.Attr `json:"amounts,omitempty"`
	// Text is the message of a Note.
	Text string `json:"text,omitempty"`
}

// LogKind says what a [LogEntry] records.
type LogKind string

// The kinds of log entry.
const (
	AllocationScore   LogKind = "allocation-score"
	PromotionScore    LogKind = "promotion-score"
	OriginalCapacity  LogKind = "original-capacity"
	Utilization       LogKind = "utilization"
	RemainingCapacity LogKind = "remaining-capacity"
	Note              LogKind = "note"
)
