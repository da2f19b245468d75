package sched

import (
	"fmt"
	"slices"
)

// CauseKind is a kind of [Cause]. The comment on each says which of the cause's
// fields it uses.
type CauseKind uint8

// The kinds of cause.
const (
	// NoCause is the zero value.
	NoCause CauseKind = iota

	// Scores.

	// NodeScore is the score that a node itself gives every resource.
	NodeScore
	// LocationConstraint is the location Name.
	LocationConstraint
	// NodeHealth is the sum of a node's health attributes.
	NodeHealth
	// Stickiness is a resource's preference for where it runs.
	Stickiness
	// UnmanagedHere holds an unmanaged resource where it runs.
	UnmanagedHere
	// MigrationThreshold is Resource's fail count, Value, reaching its limit.
	MigrationThreshold
	// ExclusiveLocation bans the nodes that no exclusive location names.
	ExclusiveLocation
	// ShutdownLock ties a resource to Node while that shuts down.
	ShutdownLock
	// RemoteNode keeps connections, guests and fence devices off remote nodes.
	RemoteNode
	// InsideLauncher ties a resource to Node, which Resource provides.
	InsideLauncher
	// Primary is the placement of Resource, followed through the colocation Name.
	Primary
	// Dependent is the preference of Resource, felt through the colocation Name.
	Dependent
	// CloneNodeMax is the per-node limit, Value, of the collective Resource.
	CloneNodeMax
	// CloneMax is the total limit, Value, of the collective Resource.
	CloneMax
	// CollectiveBan is the collective Resource not being allowed on the node.
	CollectiveBan
	// NodeUnavailable is Node being unable to run anything.
	NodeUnavailable
	// ReplicaNode ties a bundle's instance to its own container.
	ReplicaNode
	// Capacity is a node having only Value left of Name, too little for Resource.
	Capacity
	// SharedCapacity is Capacity, for Resource with all that must run beside it.
	SharedCapacity
	// StoppedRole bans a resource whose next role is Stopped.
	StoppedRole

	// Configuration.

	// TargetRole is the meta-attribute target-role.
	TargetRole
	// MetaAttribute is the meta-attribute Name, set to Value.
	MetaAttribute
	// ClusterOption is the cluster option Name, set to Value.
	ClusterOption
	// NoFenceDevice is fencing being enabled with nothing to fence with.
	NoFenceDevice
	// NoQuorum is the lack of quorum under the policy Value.
	NoQuorum
	// TicketMissing is the ticket Value, which the constraint Name needs, not being granted.
	TicketMissing
	// TicketStandby is the ticket Value, which the constraint Name needs, being in standby.
	TicketStandby
	// NotConfigured is a resource having history but no configuration.
	NotConfigured
	// DefinitionChanged is a change to the agent or parameters since the operation Name ran on Node.
	DefinitionChanged

	// Status.

	// NodeAttribute is the attribute Name of Node, set to Value.
	NodeAttribute
	// NodeState is what the status says of Node, in the words of Value.
	NodeState
	// FailedOperation is the operation Name of Resource on Node, which returned Value.
	FailedOperation
	// FailureResponse is the response Value to the failed operation Name of Resource on Node.
	FailureResponse
	// ActiveOnLostNode is Resource being recorded as running on Node, which is offline.
	ActiveOnLostNode
	// MultiplyActive is Resource running on several nodes, under the policy Value.
	MultiplyActive
	// BrokenMigration is a live migration from or to Node that did not finish.
	BrokenMigration
	// PendingOperation is the operation Name still running on Node.
	PendingOperation
	// ExpiredFailure is a failure on Node having outlived its timeout.
	ExpiredFailure
	// ConnectionState is the state of the connection or launcher Resource, in the words of Value.
	ConnectionState
	// GuestFenced is the guest Node having to be recovered.
	GuestFenced
	// Unfenceable is Node being unclean with no way to fence it.
	Unfenceable

	// Choice of a node.

	// HighestScore chose Node for having the best score.
	HighestScore
	// PreferredNode chose Node because the resource runs there and no node is better.
	PreferredNode
	// MostCapacity chose Node, among equal scores, for its free capacity.
	MostCapacity
	// FewestResources chose Node, among equal scores, for having been given the fewest resources.
	FewestResources
	// FirstByName chose Node, all else being equal, by its name.
	FirstByName
	// NoUsableNode is every node being banned, unavailable or not allowed.
	NoUsableNode
	// LeftAlone keeps an unmanaged resource as it is.
	LeftAlone
	// NoPartner is the collective Resource having no instance to pair with, for the constraint Name.
	NoPartner

	// Promotion.

	// PromotionScore is the node attribute Name on Node.
	PromotionScore
	// NoPromotionScore is the node attribute Name being unset on Node, or not counting yet.
	NoPromotionScore
	// CloneScore is the score of the clone Resource for Node.
	CloneScore
	// NegativePromotionScore is Resource's promotion score, Value, being below zero.
	NegativePromotionScore
	// PromotedMax is the total limit, Value, on promoted instances of Resource.
	PromotedMax
	// PromotedNodeMax is the per-node limit, Value, on promoted instances of Resource.
	PromotedNodeMax
	// Promotion is an instance being chosen for promotion, or not.
	Promotion

	// Actions.

	// RoleChange is the resource's next role differing from its current one.
	RoleChange
	// Moving is the resource being assigned to Node, where it does not run.
	Moving
	// Recovery is the resource having failed.
	Recovery
	// StuckResource is the resource being blocked or unmanaged.
	StuckResource
	// NotAssigned is Resource having no node to act on.
	NotAssigned
	// NotScheduled is Resource having no reason to take an action that an ordering waits for.
	NotScheduled
	// Ordering is another action, through the constraint Name if there is one.
	Ordering
	// Member is an action of a collective's member or instance.
	Member
	// BlockedPrimary is Resource being unable to start or be promoted, through the colocation Name.
	BlockedPrimary
	// TooFewRunnable is too few of the actions that an ordering counts being able to run.
	TooFewRunnable
	// Probe is the resource's state being unknown on Node.
	Probe
	// Recurring is a recurring operation having to start or end.
	Recurring
	// NodeShutdown is Node shutting down.
	NodeShutdown
	// Fencing is Node having to be fenced or unfenced, in the words of Value.
	Fencing
	// Notification is a clone telling its instances of a change.
	Notification
	// LoadStopped is the wait for capacity on Node to be given back.
	LoadStopped
	// OrderingLoop is actions waiting for each other.
	OrderingLoop
	// ColocationLoop is resources each finding no node because the next has none yet.
	ColocationLoop
)

// String returns the kind's stable name, such as "clone-node-max".
func (k CauseKind) String() string {
	if int(k) >= len(causeNames) {
		return causeNames[NoCause]
	}
	return causeNames[k]
}

// MarshalText makes the kind's name its form in JSON.
func (k CauseKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText undoes [CauseKind.MarshalText].
func (k *CauseKind) UnmarshalText(name []byte) error {
	i := slices.Index(causeNames[:], string(name))
	if i < 0 {
		return fmt.Errorf("%q is not a kind of cause", name)
	}
	*k = CauseKind(i)
	return nil
}

var causeNames = [...]string{
	NoCause:                "none",
	NodeScore:              "node-score",
	LocationConstraint:     "location",
	NodeHealth:             "node-health",
	Stickiness:             "stickiness",
	UnmanagedHere:          "unmanaged-here",
	MigrationThreshold:     "migration-threshold",
	ExclusiveLocation:      "exclusive-discovery",
	ShutdownLock:           "shutdown-lock",
	RemoteNode:             "remote-node",
	InsideLauncher:         "inside-launcher",
	Primary:                "primary",
	Dependent:              "dependent",
	CloneNodeMax:           "clone-node-max",
	CloneMax:               "clone-max",
	CollectiveBan:          "collective-ban",
	NodeUnavailable:        "node-unavailable",
	ReplicaNode:            "replica-node",
	Capacity:               "capacity",
	SharedCapacity:         "shared-capacity",
	StoppedRole:            "stopped-role",
	TargetRole:             "target-role",
	MetaAttribute:          "meta-attribute",
	ClusterOption:          "cluster-option",
	NoFenceDevice:          "no-fence-device",
	NoQuorum:               "no-quorum",
	TicketMissing:          "ticket-missing",
	TicketStandby:          "ticket-standby",
	NotConfigured:          "not-configured",
	DefinitionChanged:      "definition-changed",
	NodeAttribute:          "node-attribute",
	NodeState:              "node-state",
	FailedOperation:        "failed-operation",
	FailureResponse:        "failure-response",
	ActiveOnLostNode:       "active-on-lost-node",
	MultiplyActive:         "multiply-active",
	BrokenMigration:        "broken-migration",
	PendingOperation:       "pending-operation",
	ExpiredFailure:         "expired-failure",
	ConnectionState:        "connection-state",
	GuestFenced:            "guest-fenced",
	Unfenceable:            "unfenceable",
	HighestScore:           "highest-score",
	PreferredNode:          "preferred-node",
	MostCapacity:           "most-capacity",
	FewestResources:        "fewest-resources",
	FirstByName:            "first-by-name",
	NoUsableNode:           "no-usable-node",
	LeftAlone:              "left-alone",
	NoPartner:              "no-partner",
	PromotionScore:         "promotion-score",
	NoPromotionScore:       "no-promotion-score",
	CloneScore:             "clone-score",
	NegativePromotionScore: "negative-promotion-score",
	PromotedMax:            "promoted-max",
	PromotedNodeMax:        "promoted-node-max",
	Promotion:              "promotion",
	RoleChange:             "role-change",
	Moving:                 "moving",
	Recovery:               "recovery",
	StuckResource:          "stuck-resource",
	NotAssigned:            "not-assigned",
	NotScheduled:           "not-scheduled",
	Ordering:               "ordering",
	Member:                 "member",
	BlockedPrimary:         "blocked-primary",
	TooFewRunnable:         "too-few-runnable",
	Probe:                  "probe",
	Recurring:              "recurring",
	NodeShutdown:           "node-shutdown",
	Fencing:                "fencing",
	Notification:           "notification",
	LoadStopped:            "load-stopped",
	OrderingLoop:           "ordering-loop",
	ColocationLoop:         "colocation-loop",
}
