package model

import (
	"fmt"
	"slices"
)

// CauseKind is a kind of reason for a decision. The comment on each says which of
// a cause's fields it uses: Name, Value, Resource and Node.
type CauseKind uint8

// The kinds of cause.
const (
	// NoCause is the zero value.
	NoCause CauseKind = iota

	// Scores.

	// CauseNodeScore is the score that a node itself gives every resource.
	CauseNodeScore
	// CauseLocationConstraint is the location Name.
	CauseLocationConstraint
	// CauseNodeHealth is the sum of a node's health attributes.
	CauseNodeHealth
	// CauseStickiness is a resource's preference for where it runs.
	CauseStickiness
	// CauseUnmanagedHere holds an unmanaged resource where it runs.
	CauseUnmanagedHere
	// CauseMigrationThreshold is Resource's fail count, Value, reaching its limit.
	CauseMigrationThreshold
	// CauseExclusiveLocation bans the nodes that no exclusive location names.
	CauseExclusiveLocation
	// CauseShutdownLock ties a resource to Node while that shuts down.
	CauseShutdownLock
	// CauseRemoteNode keeps connections, guests and fence devices off remote nodes.
	CauseRemoteNode
	// CauseInsideLauncher ties a resource to Node, which Resource provides.
	CauseInsideLauncher
	// CausePrimary is the placement of Resource, followed through the colocation Name.
	CausePrimary
	// CauseDependent is the preference of Resource, felt through the colocation Name.
	CauseDependent
	// CauseCloneNodeMax is the per-node limit, Value, of the collective Resource.
	CauseCloneNodeMax
	// CauseCloneMax is the total limit, Value, of the collective Resource.
	CauseCloneMax
	// CauseCollectiveBan is the collective Resource not being allowed on the node.
	CauseCollectiveBan
	// CauseNodeUnavailable is Node being unable to run anything.
	CauseNodeUnavailable
	// CauseReplicaNode ties a bundle's instance to its own container.
	CauseReplicaNode
	// CauseCapacity is a node having only Value left of Name, too little for Resource.
	CauseCapacity
	// CauseSharedCapacity is CauseCapacity, for Resource with all that must run beside it.
	CauseSharedCapacity
	// CauseStoppedRole bans a resource whose next role is Stopped.
	CauseStoppedRole

	// Configuration.

	// CauseTargetRole is the meta-attribute target-role.
	CauseTargetRole
	// CauseMetaAttribute is the meta-attribute Name, set to Value.
	CauseMetaAttribute
	// CauseClusterOption is the cluster option Name, set to Value.
	CauseClusterOption
	// CauseNoFenceDevice is fencing being enabled with nothing to fence with.
	CauseNoFenceDevice
	// CauseNoQuorum is the lack of quorum under the policy Value.
	CauseNoQuorum
	// CauseTicketMissing is the ticket Value, which the constraint Name needs, not being granted.
	CauseTicketMissing
	// CauseTicketStandby is the ticket Value, which the constraint Name needs, being in standby.
	CauseTicketStandby
	// CauseNotConfigured is a resource having history but no configuration.
	CauseNotConfigured
	// CauseDefinitionChanged is a change to the agent or parameters since the operation Name ran on Node.
	CauseDefinitionChanged

	// Status.

	// CauseNodeAttribute is the attribute Name of Node, set to Value.
	CauseNodeAttribute
	// CauseNodeState is what the status says of Node, in the words of Value.
	CauseNodeState
	// CauseFailedOperation is the operation Name of Resource on Node, which returned Value.
	CauseFailedOperation
	// CauseFailureResponse is the response Value to the failed operation Name of Resource on Node.
	CauseFailureResponse
	// CauseActiveOnLostNode is Resource being recorded as running on Node, which is offline.
	CauseActiveOnLostNode
	// CauseMultiplyActive is Resource running on several nodes, under the policy Value.
	CauseMultiplyActive
	// CauseBrokenMigration is a live migration from or to Node that did not finish.
	CauseBrokenMigration
	// CausePendingOperation is the operation Name still running on Node.
	CausePendingOperation
	// CauseExpiredFailure is a failure on Node having outlived its timeout.
	CauseExpiredFailure
	// CauseConnectionState is the state of the connection or launcher Resource, in the words of Value.
	CauseConnectionState
	// CauseGuestFenced is the guest Node having to be recovered.
	CauseGuestFenced
	// CauseUnfenceable is Node being unclean with no way to fence it.
	CauseUnfenceable

	// Choice of a node.

	// CauseHighestScore chose Node for having the best score.
	CauseHighestScore
	// CausePreferredNode chose Node because the resource runs there and no node is better.
	CausePreferredNode
	// CauseMostCapacity chose Node, among equal scores, for its free capacity.
	CauseMostCapacity
	// CauseFewestResources chose Node, among equal scores, for having been given the fewest resources.
	CauseFewestResources
	// CauseFirstByName chose Node, all else being equal, by its name.
	CauseFirstByName
	// CauseNoUsableNode is every node being banned, unavailable or not allowed.
	CauseNoUsableNode
	// CauseLeftAlone keeps an unmanaged resource as it is.
	CauseLeftAlone
	// CauseNoPartner is the collective Resource having no instance to pair with, for the constraint Name.
	CauseNoPartner

	// Promotion.

	// CausePromotionScore is the node attribute Name on Node.
	CausePromotionScore
	// CauseNoPromotionScore is the node attribute Name being unset on Node, or not counting yet.
	CauseNoPromotionScore
	// CauseCloneScore is the score of the clone Resource for Node.
	CauseCloneScore
	// CauseNegativePromotionScore is Resource's promotion score, Value, being below zero.
	CauseNegativePromotionScore
	// CausePromotedMax is the total limit, Value, on promoted instances of Resource.
	CausePromotedMax
	// CausePromotedNodeMax is the per-node limit, Value, on promoted instances of Resource.
	CausePromotedNodeMax
	// CausePromotion is an instance being chosen for promotion, or not.
	CausePromotion

	// Actions.

	// CauseRoleChange is the resource's next role differing from its current one.
	CauseRoleChange
	// CauseMoving is the resource being assigned to Node, where it does not run.
	CauseMoving
	// CauseRecovery is the resource having failed.
	CauseRecovery
	// CauseStuckResource is the resource being blocked or unmanaged.
	CauseStuckResource
	// CauseNotAssigned is Resource having no node to act on.
	CauseNotAssigned
	// CauseNotScheduled is Resource having no reason to take an action that an ordering waits for.
	CauseNotScheduled
	// CauseOrdering is another action, through the constraint Name if there is one.
	CauseOrdering
	// CauseMember is an action of a collective's member or instance.
	CauseMember
	// CauseBlockedPrimary is Resource being unable to start or be promoted, through the colocation Name.
	CauseBlockedPrimary
	// CauseTooFewRunnable is too few of the actions that an ordering counts being able to run.
	CauseTooFewRunnable
	// CauseProbe is the resource's state being unknown on Node.
	CauseProbe
	// CauseRecurring is a recurring operation having to start or end.
	CauseRecurring
	// CauseNodeShutdown is Node shutting down.
	CauseNodeShutdown
	// CauseFencing is Node having to be fenced or unfenced, in the words of Value.
	CauseFencing
	// CauseNotification is a clone telling its instances of a change.
	CauseNotification
	// CauseLoadStopped is the wait for capacity on Node to be given back.
	CauseLoadStopped
	// CauseOrderingLoop is actions waiting for each other.
	CauseOrderingLoop
	// CauseColocationLoop is resources each finding no node because the next has none yet.
	CauseColocationLoop

	// Other schedulers.

	// CauseChooser is a program's own chooser taking Node, where Pacemaker takes the node Value.
	CauseChooser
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
	NoCause:                     "none",
	CauseNodeScore:              "node-score",
	CauseLocationConstraint:     "location",
	CauseNodeHealth:             "node-health",
	CauseStickiness:             "stickiness",
	CauseUnmanagedHere:          "unmanaged-here",
	CauseMigrationThreshold:     "migration-threshold",
	CauseExclusiveLocation:      "exclusive-discovery",
	CauseShutdownLock:           "shutdown-lock",
	CauseRemoteNode:             "remote-node",
	CauseInsideLauncher:         "inside-launcher",
	CausePrimary:                "primary",
	CauseDependent:              "dependent",
	CauseCloneNodeMax:           "clone-node-max",
	CauseCloneMax:               "clone-max",
	CauseCollectiveBan:          "collective-ban",
	CauseNodeUnavailable:        "node-unavailable",
	CauseReplicaNode:            "replica-node",
	CauseCapacity:               "capacity",
	CauseSharedCapacity:         "shared-capacity",
	CauseStoppedRole:            "stopped-role",
	CauseTargetRole:             "target-role",
	CauseMetaAttribute:          "meta-attribute",
	CauseClusterOption:          "cluster-option",
	CauseNoFenceDevice:          "no-fence-device",
	CauseNoQuorum:               "no-quorum",
	CauseTicketMissing:          "ticket-missing",
	CauseTicketStandby:          "ticket-standby",
	CauseNotConfigured:          "not-configured",
	CauseDefinitionChanged:      "definition-changed",
	CauseNodeAttribute:          "node-attribute",
	CauseNodeState:              "node-state",
	CauseFailedOperation:        "failed-operation",
	CauseFailureResponse:        "failure-response",
	CauseActiveOnLostNode:       "active-on-lost-node",
	CauseMultiplyActive:         "multiply-active",
	CauseBrokenMigration:        "broken-migration",
	CausePendingOperation:       "pending-operation",
	CauseExpiredFailure:         "expired-failure",
	CauseConnectionState:        "connection-state",
	CauseGuestFenced:            "guest-fenced",
	CauseUnfenceable:            "unfenceable",
	CauseHighestScore:           "highest-score",
	CausePreferredNode:          "preferred-node",
	CauseMostCapacity:           "most-capacity",
	CauseFewestResources:        "fewest-resources",
	CauseFirstByName:            "first-by-name",
	CauseNoUsableNode:           "no-usable-node",
	CauseLeftAlone:              "left-alone",
	CauseNoPartner:              "no-partner",
	CausePromotionScore:         "promotion-score",
	CauseNoPromotionScore:       "no-promotion-score",
	CauseCloneScore:             "clone-score",
	CauseNegativePromotionScore: "negative-promotion-score",
	CausePromotedMax:            "promoted-max",
	CausePromotedNodeMax:        "promoted-node-max",
	CausePromotion:              "promotion",
	CauseRoleChange:             "role-change",
	CauseMoving:                 "moving",
	CauseRecovery:               "recovery",
	CauseStuckResource:          "stuck-resource",
	CauseNotAssigned:            "not-assigned",
	CauseNotScheduled:           "not-scheduled",
	CauseOrdering:               "ordering",
	CauseMember:                 "member",
	CauseBlockedPrimary:         "blocked-primary",
	CauseTooFewRunnable:         "too-few-runnable",
	CauseProbe:                  "probe",
	CauseRecurring:              "recurring",
	CauseNodeShutdown:           "node-shutdown",
	CauseFencing:                "fencing",
	CauseNotification:           "notification",
	CauseLoadStopped:            "load-stopped",
	CauseOrderingLoop:           "ordering-loop",
	CauseColocationLoop:         "colocation-loop",
	CauseChooser:                "chooser",
}
