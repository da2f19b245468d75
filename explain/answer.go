package explain

import (
	"github.com/pacesim/pacesim/model"
)

// Answer is the reply to one question.
type Answer struct {
	// Resource and Node are what was asked about. The overview has neither.
	Resource string `json:"resource,omitempty"`
	Node     string `json:"node,omitempty"`
	State    State  `json:"state"`
	// Summary is one sentence that gives the outcome and its root causes.
	Summary string `json:"summary"`
	// Causes are the root causes, 64 at most. Steps lead to each, and asides do not count.
	Causes []Cause `json:"causes"`
	// Steps lead from the outcome down to the causes.
	Steps []Step `json:"steps,omitempty"`
	// Score is set by [Explainer.Placement], if the node has one.
	Score *Score `json:"score,omitempty"`
	// Groups are set by [Explainer.Overview], the most serious first.
	Groups []Group `json:"groups,omitempty"`

	reasons []*reason
	goal    goal
	full    bool
}

// State is the outcome that an [Answer] explains.
type State string

// The states of a resource.
const (
	// Running resources stay as they are.
	Running State = "running"
	// Stopped resources do not run, and are given no node.
	Stopped State = "stopped"
	// Blocked resources need an action that cannot be carried out.
	Blocked State = "blocked"
	// Unmanaged resources run, but the cluster leaves them alone.
	Unmanaged State = "unmanaged"
	// Promoted resources have an instance in that role, and Unpromoted ones lack one.
	Promoted   State = "promoted"
	Unpromoted State = "unpromoted"
	// Elsewhere means running, but not on the node that was asked about.
	Elsewhere  State = "elsewhere"
	Starting   State = "starting"
	Stopping   State = "stopping"
	Moving     State = "moving"
	Restarting State = "restarting"
	Recovering State = "recovering"
	Reloading  State = "reloading"
	Promoting  State = "promoting"
	Demoting   State = "demoting"
	// RunningTwice resources run, or are promoted, on several sides of a split.
	RunningTwice State = "running-twice"
	// LeftToChance resources and nodes hang on a race between the sides of a split.
	LeftToChance State = "left-to-chance"
	// Restless resources are acted on again and again, with nothing to end that.
	Restless State = "restless"
)

// The states of a node. One that should be fenced and cannot be is [Blocked].
const (
	InUse State = "in-use"
	// Idle nodes could take resources, and get none.
	Idle        State = "idle"
	Unavailable State = "unavailable"
	Fenced      State = "fenced"
	// Unfenced nodes are given access to shared storage again.
	Unfenced State = "unfenced"
)

// The states of the cluster.
const (
	// Healthy means that everything runs, and nothing is about to change.
	Healthy  State = "healthy"
	Changing State = "changing"
	// Degraded means that something is, or will be, stopped, blocked,
	// unmanaged or unpromoted.
	Degraded State = "degraded"
)

// Cause is one fact that bears on an outcome.
type Cause struct {
	Kind model.CauseKind `json:"kind"`
	// Text is a clause that can follow "because". Detail, which may be empty,
	// adds the facts behind it in whole sentences.
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
	// The rest name what the text speaks of, where it does. Setting is an
	// option, an attribute or a capacity.
	Resource   string   `json:"resource,omitempty"`
	Nodes      []string `json:"nodes,omitempty"`
	Constraint string   `json:"constraint,omitempty"`
	Setting    string   `json:"setting,omitempty"`
}

// Step is a cause, with what in turn causes it.
type Step struct {
	Cause
	// Aside marks a fact that is worth knowing, but did not decide the outcome.
	Aside bool `json:"aside,omitempty"`
	// Repeated marks a step whose causes are given earlier in the answer.
	Repeated bool   `json:"repeated,omitempty"`
	Because  []Step `json:"because,omitempty"`
}

// Score is how a resource's score for one node came about.
type Score struct {
	// Resource is the one that holds the score: an instance, for a clone.
	Resource string `json:"resource"`
	// Contributions add up, by [model.Score.Add], to Total, which is the last
	// score that crm_simulate -s prints.
	Contributions []Contribution `json:"contributions"`
	Total         model.Score    `json:"total"`
	// Later are the contributions that come too late to be printed, such as a
	// ban for lack of capacity.
	Later []Contribution `json:"later,omitempty"`
}

// Contribution is one change to a score.
type Contribution struct {
	Cause
	Amount model.Score `json:"amount"`
}

// Group is all that one set of root causes brings about.
type Group struct {
	Causes  []Cause  `json:"causes"`
	Effects []Effect `json:"effects"`
}

// Effect is the state of one resource, or of one node.
type Effect struct {
	// Resource names a group, clone or bundle if all of it fares alike.
	Resource string `json:"resource,omitempty"`
	Node     string `json:"node,omitempty"`
	State    State  `json:"state"`
}
