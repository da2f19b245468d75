package sched

import "github.com/pacesim/pacesim/model"

// Condition is what has been found of a node: why it takes no resources, or is
// to be fenced or unfenced.
type Condition uint8

// The conditions.
const (
	NoCondition Condition = iota

	// What the recorded state of a cluster node shows.

	PeerOffline
	PeerJoining
	PeerUnseen
	// PeerLost is the one condition that asks for priority-fencing-delay.
	PeerLost
	// PeerProcessDied and PeerUnexpectedlyDown are one state, with fencing
	// enabled and without.
	PeerProcessDied
	PeerUnexpectedlyDown
	PeerRefused
	PeerPendingTooLong
	PeerInUnknownState
	FencingRequested

	// What has become of a remote node's connection or launcher.

	ConnectionFailed
	ConnectionStopping
	ConnectionUnmanaged

	// Further reasons to fence.

	NodeUnclean
	GuestUnclean
	QuorumLost
	TicketLost
	StopUnrunnable
	// The first of these is found in the history, the second when probes are
	// made, and the others when a stop or a probe needs the connection.
	UnrecoverableConnection
	UnrecoverableBeforeProbes
	UnrecoverableWhileActive
	UnrecoverableWhileUnknown
	// The words of these three follow the name of a resource.
	ResourceFailed
	ResourcePresumedActive
	ResourceActiveOnRemote

	// Reasons to unfence.

	// NeverUnfenced has words that come before the action that waits.
	NeverUnfenced
	DeviceRedefined
	DeviceRestarted
	DeviceRescheduled
	DeviceReloaded
)

// String returns the condition in words, which are Pacemaker's where it has any.
func (c Condition) String() string { return conditionWords[c] }

var conditionWords = [...]string{
	PeerOffline:          "offline",
	PeerJoining:          "peer is still joining the cluster",
	PeerUnseen:           "peer has not been seen by the cluster",
	PeerLost:             "peer is no longer part of the cluster",
	PeerProcessDied:      "peer process is no longer available",
	PeerUnexpectedlyDown: "peer is unexpectedly down",
	PeerRefused:          "peer failed Pacemaker membership criteria",
	PeerPendingTooLong:   "peer pending timed out on joining the process group",
	PeerInUnknownState:   "peer was in an unknown state",
	FencingRequested:     "fencing was requested",

	ConnectionFailed:    "failed",
	ConnectionStopping:  "stopping",
	ConnectionUnmanaged: "unmanaged",

	NodeUnclean:               "node is unclean",
	GuestUnclean:              "guest is unclean",
	QuorumLost:                "cluster does not have quorum",
	TicketLost:                "deadman ticket was lost",
	StopUnrunnable:            "stop is unrunnable",
	UnrecoverableConnection:   "remote connection is unrecoverable",
	UnrecoverableBeforeProbes: "the connection is unrecoverable",
	UnrecoverableWhileActive:  "resources are active but connection is unrecoverable",
	UnrecoverableWhileUnknown: "resources are in unknown state and connection is unrecoverable",
	ResourceFailed:            "failed there",
	ResourcePresumedActive:    "is thought to be active there",
	ResourceActiveOnRemote:    "is active there (fencing will be revoked if remote connection can be re-established elsewhere)",

	NeverUnfenced:     "required by",
	DeviceRedefined:   "Device definition changed",
	DeviceRestarted:   "Device parameters changed",
	DeviceRescheduled: "Device parameters changed (reschedule)",
	DeviceReloaded:    "Device parameters changed (reload)",
}

// NodeState returns the cause for a node's recorded state showing a condition.
func NodeState(n *Node, c Condition) Cause {
	return Cause{Kind: model.CauseNodeState, Condition: c, Value: c.String(), Node: n}
}

// ConnectionState returns the cause for the condition of a connection or launcher.
func ConnectionState(r *Resource, c Condition) Cause {
	return Cause{Kind: model.CauseConnectionState, Condition: c, Value: c.String(), Resource: r}
}

// FenceReason says why a node is fenced or unfenced. The zero value gives none.
type FenceReason struct {
	Condition Condition
	// Resource is set if the condition is about one, and Task if it is about
	// one of that resource's actions.
	Resource *Resource
	Task     model.Action
}

// String returns the reason as Pacemaker prints it.
func (r FenceReason) String() string {
	switch words := r.Condition.String(); {
	case r.Resource == nil:
		return words
	case r.Task == "":
		return r.Resource.Name + " " + words
	default:
		return words + " " + r.Resource.Name + " " + string(r.Task)
	}
}
