package model

import "time"

// The events in this file are what an administrator does or sees. Unlike those
// of crm_simulate, they need no operation keys, and name a resource by any ID in
// the configuration, or several by a tag or a pattern: see [Cluster.Select]. Where
// one depends on where a resource runs, that is where it ran before any event.

// NodeShutdown stops a node cleanly: its resources leave, and then it does.
type NodeShutdown struct{ Node string }

// NodeStandby moves all resources off a node and keeps them off, even after the
// node has restarted.
type NodeStandby struct{ Node string }

// NodeUnstandby ends a node's standby.
type NodeUnstandby struct{ Node string }

// NodeMaintenance makes the cluster leave the resources on a node alone. For the
// whole cluster, set the option "maintenance-mode".
type NodeMaintenance struct{ Node string }

// NodeEndMaintenance ends a node's maintenance.
type NodeEndMaintenance struct{ Node string }

// SetNodeAttribute sets an attribute of a node or, if Value is empty, removes it.
// One that lasts only until the node restarts stays so; a new one is permanent.
type SetNodeAttribute struct{ Node, Name, Value string }

// ResourceFail makes the monitor of a running resource report an error. In a
// group, the first member fails. Node may be empty: in a clone, the promoted
// instance then fails, or else the first that runs.
type ResourceFail struct{ Resource, Node string }

// ResourceDies is like [ResourceFail], but the monitor finds the resource stopped.
// If no monitor watches it in its role, the cluster never learns of that.
type ResourceDies struct{ Resource, Node string }

// ResourceCannotStart makes each attempt to start a resource on a node fail or,
// if Node is empty, on any node. Like [OperationFailure], it does nothing until
// the cluster tries.
type ResourceCannotStart struct{ Resource, Node string }

// ResourceCannotStop is like [ResourceCannotStart], for stopping.
type ResourceCannotStop struct{ Resource, Node string }

// ResourceCannotPromote is like [ResourceCannotStart], for promoting.
type ResourceCannotPromote struct{ Resource, Node string }

// SetParameter sets a parameter of a primitive or, if Value is empty, removes it.
// The resource is then reloaded if its agent can do that, and otherwise restarted.
type SetParameter struct{ Resource, Name, Value string }

// ResourceDisable stops a resource, by setting its target-role.
type ResourceDisable struct{ Resource string }

// ResourceEnable lets a disabled resource start.
type ResourceEnable struct{ Resource string }

// ResourceMaintenance makes the cluster leave a resource alone.
type ResourceMaintenance struct{ Resource string }

// ResourceEndMaintenance ends a resource's maintenance.
type ResourceEndMaintenance struct{ Resource string }

// ResourceMove adds the constraint "cli-prefer-RESOURCE", which sends a resource
// to a node. If Node is empty it bans the resource from where it runs. Of a
// promotable clone, it is the promoted role that moves. A move to where
// the resource is adds nothing, and gives a warning.
type ResourceMove struct{ Resource, Node string }

// ResourceBan adds the constraint "cli-ban-RESOURCE-on-NODE". If Node is empty,
// it is the node where the resource runs, or is promoted.
type ResourceBan struct {
	Resource, Node string
	// Promoted bans only the promoted role.
	Promoted bool
}

// ResourceClear removes the constraints that moves and bans have left, for one
// node or, if Node is empty, for all.
type ResourceClear struct{ Resource, Node string }

// ResourceCleanup forgets failures and fail counts, as if their cause had been
// mended. An empty Resource or Node stands for all, and a member of a group for
// the whole group.
type ResourceCleanup struct{ Resource, Node string }

// TimePasses moves the cluster's clock on, which lets failures expire and date
// rules change.
type TimePasses struct{ Duration time.Duration }
