package model

import "cmp"

// Status is what a running cluster has recorded about itself. Its times are in
// seconds since 1970.
type Status struct {
	Quorum bool `json:"quorum"`
	// QuorumPanic says that the cluster has had quorum before, which
	// no-quorum-policy=fence waits for.
	QuorumPanic bool `json:"quorum_panic,omitempty"`
	// DC is the ID of the node that coordinates the cluster.
	DC string `json:"dc,omitempty"`
	// Time is when the scheduler ran on this status, or zero.
	Time int64 `json:"time,omitempty"`
	// Nodes are in the order recorded, which numbers clone instances.
	Nodes   []NodeState   `json:"nodes,omitempty"`
	Tickets []TicketState `json:"tickets,omitempty"`
}

// AllOnline returns the status of a cluster that has quorum, in which all the cluster
// nodes among some are online, and nothing has run yet.
func AllOnline(nodes []Node) *Status {
	status := &Status{Quorum: true}
	for _, n := range nodes {
		if !n.Remote {
			status.Nodes = append(status.Nodes, NodeState{
				ID: cmp.Or(n.ID, n.Name), Name: n.Name, Member: "true", Controller: "online", Join: JoinMember, Expected: JoinMember,
			})
		}
	}
	return status
}

// NodeState is what is known of one node.
type NodeState struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Member says whether the node is in the cluster: a boolean, or the time
	// at which it joined.
	Member string `json:"member,omitempty"`
	// Controller says whether Pacemaker runs there: "online", "offline", or
	// the time at which it came up.
	Controller string    `json:"controller,omitempty"`
	Join       JoinState `json:"join,omitempty"`
	Expected   JoinState `json:"expected,omitempty"`

	// Remote marks a Pacemaker Remote node, for which alone Fenced and
	// Maintenance are recorded.
	Remote      bool `json:"remote,omitempty"`
	Fenced      bool `json:"fenced,omitempty"`
	Maintenance bool `json:"maintenance,omitempty"`

	// Attributes last until the node restarts, and override permanent ones.
	// Fail counts and promotion scores are kept here.
	Attributes  Sets              `json:"attributes,omitempty"`
	Utilization Sets              `json:"utilization,omitempty"`
	History     []ResourceHistory `json:"history,omitempty"`
}

// JoinState is how far a node has got in joining the cluster.
type JoinState string

// The join states.
const (
	JoinMember  JoinState = "member"
	JoinPending JoinState = "pending"
	JoinDown    JoinState = "down"
	JoinBanned  JoinState = "banned"
)

// TicketState is what is known of one ticket.
type TicketState struct {
	ID      string `json:"id"`
	Granted bool   `json:"granted,omitempty"`
	Standby bool   `json:"standby,omitempty"`
}

// ResourceHistory is what has been done to one resource on one node.
type ResourceHistory struct {
	ID    string `json:"id"`
	Agent Agent  `json:"agent"`
	// Container names the resource that launched this one.
	Container string `json:"container,omitempty"`
	// ShutdownLock is when the resource was locked to the node, or zero.
	ShutdownLock int64          `json:"shutdown_lock,omitempty"`
	Entries      []HistoryEntry `json:"entries,omitempty"`
}

// NotRecorded stands for a number that a [HistoryEntry] lacks or garbles.
const NotRecorded = -1

// HistoryEntry is the recorded result of one operation.
type HistoryEntry struct {
	// ID ends in "_last_failure_0" if the entry keeps the latest failure.
	ID string `json:"id"`
	// Key is "resource_operation_interval"; it defaults to the ID.
	Key       string `json:"key,omitempty"`
	Operation Action `json:"operation"`
	Interval  Millis `json:"interval,omitempty"`
	Node      string `json:"node,omitempty"`
	// CallID orders the operations of a node. It is NotRecorded while pending.
	CallID int32      `json:"call_id"`
	Status ExecStatus `json:"status"`
	Code   ExitCode   `json:"code"`
	// ExecTime and QueueTime are in milliseconds, or NotRecorded.
	ExecTime  int32 `json:"exec_time,omitempty"`
	QueueTime int32 `json:"queue_time,omitempty"`
	// Time is when the result last changed, or NotRecorded.
	Time       int64  `json:"time,omitempty"`
	ExitReason string `json:"exit_reason,omitempty"`
	// NoExitReason marks an entry that lacks even an empty reason, as those of old
	// releases do. Pacemaker's XML output tells the two apart.
	NoExitReason bool `json:"no_exit_reason,omitempty"`

	// TransitionKey is "action:transition:expected code:uuid", and
	// TransitionMagic is "status:code;" followed by such a key.
	TransitionKey   string `json:"transition_key,omitempty"`
	TransitionMagic string `json:"transition_magic,omitempty"`
	FeatureSet      string `json:"feature_set,omitempty"`

	// Digest is a hash of the parameters that the operation ran with.
	Digest string `json:"digest,omitempty"`
	// RestartDigest covers those in RestartParams, whose change needs a
	// restart. The list has a space on both sides of each name; a list of no
	// names is one space.
	RestartDigest string `json:"restart_digest,omitempty"`
	RestartParams string `json:"restart_params,omitempty"`
	// SecureDigest covers all but those in SecureParams, a list of the same form.
	SecureDigest string `json:"secure_digest,omitempty"`
	SecureParams string `json:"secure_params,omitempty"`

	MigrateSource string `json:"migrate_source,omitempty"`
	MigrateTarget string `json:"migrate_target,omitempty"`
}

// ExecStatus says whether an operation could be carried out at all.
type ExecStatus int16

// The execution statuses, with Pacemaker's numbers.
const (
	ExecUnknown ExecStatus = iota - 2 // missing or garbled
	ExecPending
	ExecDone
	ExecCancelled
	ExecTimedOut
	ExecUnsupported
	ExecError
	ExecHardError
	ExecFatalError
	ExecNotInstalled
	ExecNotConnected
	ExecInvalid
	ExecNoFenceDevice
	ExecNoSecrets
)

// ExitCode is what an agent returned, or NotRecorded.
type ExitCode int16

// The exit codes that mean something to the scheduler.
const (
	ExitOK ExitCode = iota
	ExitError
	ExitInvalidParameter
	ExitUnimplemented
	ExitNoPermission
	ExitNotInstalled
	ExitNotConfigured
	ExitNotRunning
	ExitPromoted
	ExitFailedPromoted

	ExitDegraded         ExitCode = 190
	ExitDegradedPromoted ExitCode = 191
	ExitPending          ExitCode = 193
)
