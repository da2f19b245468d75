package model

import "time"

// The events in this file are what an administrator does or sees. Unlike those
// of crm_simulate, they need no operation keys, and name a resource by any ID in
// the configuration. Where one depends on where a resource runs, that is where
// it ran before any event.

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

// ResourceCannotStart makes each attempt to start a resource on a node fail or,
// if Node is empty, on any node. Like [OperationFailure], it does nothing until
// the cluster tries.
type ResourceCannotStart struct{ Resource, Node string }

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
// promotable clone, it is the promoted role that moves.
type ResourceMove struct{ Resource, Node string }

// ResourceBan adds the constraint "cli-ban-RESOURCE-on-NODE". If Node is empty,
// it is the node where the resource runs, or is promoted.
type ResourceBan struct {
	Resource, Node string
	// Promoted bans only the promoted role. An empty Node implies it.
	Promoted bool
}

// ResourceClear removes the constraints that moves and bans have left, for one
// node or, if Node is empty, for all.
type ResourceClear struct{ Resource, Node string }

// ResourceCleanup forgets failures and fail counts, as if their cause had been
// mended. An empty Resource or Node stands for all.
type ResourceCleanup struct{ Resource, Node string }

// TimePasses moves the cluster's clock on, which lets failures expire and date
// rules change.
type TimePasses struct{ Duration time.Duration }

func (NodeStandby) isEvent()            {}
func (NodeUnstandby) isEvent()          {}
func (NodeMaintenance) isEvent()        {}
func (NodeEndMaintenance) isEvent()     {}
func (SetNodeAttribute) isEvent()       {}
func (ResourceFail) isEvent()           {}
func (ResourceCannotStart) isEvent()    {}
func (ResourceDisable) isEvent()        {}
func (ResourceEnable) isEvent()         {}
func (ResourceMaintenance) isEvent()    {}
func (ResourceEndMaintenance) isEvent() {}
func (ResourceMove) isEvent()           {}
func (ResourceBan) isEvent()            {}
func (ResourceClear) isEvent()          {}
func (ResourceCleanup) isEvent()        {}
func (TimePasses) isEvent()             {}
