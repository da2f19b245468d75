package rollout

import "github.com/pacesim/pacesim/model"

// Result is a prediction. Its JSON has the keys that "pacesim rollout --json"
// prints.
type Result struct {
	// Batches lists every batch that starts, over all plays, in order. A batch
	// includes the hosts that dropped out earlier.
	Batches [][]string `json:"batches"`
	// Ran gives, for every host of the inventory, the tasks it is given in order,
	// including those that fail or find it unreachable.
	Ran map[string][]string `json:"ran"`
	// Failed and Unreachable are the hosts that Ansible's recap shows as such,
	// sorted. A host that is stopped because of another is in neither.
	Failed      []string `json:"failed"`
	Unreachable []string `json:"unreachable"`
	// Exit is the exit status of ansible-playbook.
	Exit int `json:"exit"`
	// Notes say what had to be assumed, and where.
	Notes []string `json:"notes,omitempty"`
	// Caveats are those of the notes that could change the hosts, the batches or the
	// verdict.
	Caveats []string `json:"caveats,omitempty"`
	// NotPredicted lists what could not be known or found. Unless it is empty, the rest
	// of the result is no verdict: it leaves those plays and tasks out.
	NotPredicted []Gap `json:"not_predicted,omitempty"`
	// Config is the ansible.cfg that was read, if any.
	Config string `json:"config,omitempty"`

	// Plays has an entry for every play, even one that is never reached.
	Plays []Play `json:"-"`
	// Stop tells where the run is aborted. It is nil if the run goes to its end.
	Stop *Stop `json:"-"`
	// HalfDone lists the hosts that start on their tasks but do not complete all
	// their plays, and Untouched those that get no further than gathering facts.
	// Both are in the inventory's order, and leave out hosts that no play selects.
	HalfDone  []string `json:"-"`
	Untouched []string `json:"-"`
	// Missed lists the faults that have no effect, because the host never runs
	// the task or the task cannot fail.
	Missed []Fault `json:"-"`

	// What was predicted, so that it can be again with a cluster's answers.
	book      *Playbook
	inventory *Inventory
	options   Options
	// volleys are the commands that the run gives to a cluster, in order.
	volleys []volley
}

func (r *Result) isMinimal() bool { return r.book != nil && r.book.minimal }

// Gap is something that keeps a play from being predicted.
type Gap struct {
	// Play is an index into [Result.Plays].
	Play     int            `json:"play"`
	Position model.Position `json:"position"`
	// Reason and Remedy are clauses.
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
}

// Stop is the batch after which nothing more runs.
type Stop struct {
	// Play is an index into [Result.Plays], and Batch into that play's Batches.
	Play   int    `json:"play"`
	Batch  int    `json:"batch"`
	Reason string `json:"reason"`
}

// Play is what happens in one play.
type Play struct {
	// Name is the play's name or, failing that, its pattern of hosts.
	Name     string         `json:"name"`
	Position model.Position `json:"position"`
	// Unknown marks a play whose hosts or batches cannot be known. It has neither.
	Unknown bool `json:"unknown,omitempty"`
	// Hosts is the whole selection, in the order in which it is cut into batches.
	Hosts []string `json:"hosts"`
	// Batches lists those that start.
	Batches []Batch `json:"batches"`
	// Tolerances has an entry for each size of batch, whether or not it starts.
	Tolerances []Tolerance `json:"tolerances"`
	// Warnings describe the ways in which a failure would surprise.
	Warnings []Warning `json:"warnings"`

	settings string
	allFatal bool
	// rolls is set if the serial can make more than one batch.
	hasSerial, rolls bool
}

// Batch is a set of hosts that go through a play together.
type Batch struct {
	Hosts []Host `json:"hosts"`
	// Events tells in sentences what goes wrong, and what Ansible makes of it.
	Events []string `json:"events"`
}

// Host is how one host fares in one batch.
type Host struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Task is where the host fails or is unreachable, if it does or is, and
	// otherwise the last task it runs in the batch, if any.
	Task string `json:"task"`
	// Out reports that the host runs nothing in any later play. Even a host that
	// reaches the end of the play is out if another's failure was charged to it.
	Out bool `json:"out"`
}

// Outcome says how far a host gets in a batch.
type Outcome string

// The outcomes.
const (
	// Completed is a host that runs the whole play. Ignored errors do not count.
	Completed Outcome = "completed"
	// Rescued is a host that reaches the end of the play through a rescue.
	Rescued Outcome = "rescued"
	// Failed is a host that its own failure ends.
	Failed Outcome = "failed"
	// Unreachable is a host that is lost in this batch.
	Unreachable Outcome = "unreachable"
	// Stopped is a host that another's trouble ends part of the way through.
	Stopped Outcome = "stopped"
	// Absent is a host that dropped out in an earlier play, and only fills a place.
	Absent Outcome = "absent"
)

// Tolerance is what a play's batches of one size can take.
type Tolerance struct {
	// Size is the number of hosts in a batch, and Batches how many have that size.
	Size    int `json:"size"`
	Batches int `json:"batches"`
	// Failures is the most hosts of a batch that can fail without ending it or the
	// run. It holds for plain tasks: those that are not fatal, ignored or guarded
	// by a block. It is 0 if every task is fatal.
	Failures int `json:"failures"`

	reason string
}

// Warning is a trap that a play's settings lay.
type Warning struct {
	Kind    WarningKind `json:"kind"`
	Message string      `json:"message"`
}

// WarningKind classifies a [Warning].
type WarningKind string

// The kinds of warning.
const (
	// ToleratesNone is a percentage above 0 that one failure already exceeds.
	ToleratesNone WarningKind = "tolerates-none"
	// ShortLastBatch is a last batch that tolerates less than the one before.
	ShortLastBatch WarningKind = "short-last-batch"
	// UnreachableNotCounted is a play whose guard unreachable hosts slip past.
	UnreachableNotCounted WarningKind = "unreachable-not-counted"
	// AlwaysNotCounted is a play whose percentage misses failures that are
	// followed by an always.
	AlwaysNotCounted WarningKind = "always-not-counted"
	// LaterPlaysRun is a play in which a failure does not hold back later plays.
	LaterPlaysRun WarningKind = "later-plays-run"
	// NoHosts is a play that selects nothing, or whose pattern has an unknown name.
	NoHosts WarningKind = "no-hosts"
	// UnseenVariable is a variable of hosts or groups that a play's keyword asks for,
	// but cannot see.
	UnseenVariable WarningKind = "unseen-variable"
	// RawTemplate is a template in any_errors_fatal or ignore_errors on a task or a
	// block, which Ansible takes for true before it renders it.
	RawTemplate WarningKind = "raw-template"
	// StrategyIgnores is a strategy under which the keywords that stop a run do nothing.
	StrategyIgnores WarningKind = "strategy-ignores"
)

// IsSlip reports whether a warning is of something that does not do what it seems to,
// and so matters whatever faults are tried.
func (k WarningKind) IsSlip() bool {
	return k == NoHosts || k == UnseenVariable || k == RawTemplate || k == StrategyIgnores
}
