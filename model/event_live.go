package model

// The events in this file befall what lies around the scheduler: the network, the
// fence devices and the agents' data. One transition knows nothing of those, so
// these events are for package whatif, and pengine refuses them.

// Then lets the cluster come to rest before the events that follow it.
type Then struct{}

// Split parts the network, so that a cluster node hears only those on its own
// side. If one side is given, the remaining nodes are the other. The split lasts
// until a [NodeUp].
type Split struct{ Sides [][]string }

// FenceFails makes every attempt to fence a node fail.
type FenceFails struct{ Node string }

// DeviceFails makes every attempt to fence through a device fail.
type DeviceFails struct{ Resource string }

// NodeUnreachable cuts a node off from the hosts and links that its ping,
// ethmonitor and ifspeed resources watch. The cluster's own network is whole.
type NodeUnreachable struct{ Node string }

// ReplicaStale breaks the replication of a resource's data to a node, whose copy
// is out of date from then on. The node may be offline.
type ReplicaStale struct{ Resource, Node string }

// ReplicaInSync brings a node's copy of a resource's data up to date, as by
// mending replication, or by registering or rebuilding an old primary. It clears
// no fail count. The node may be offline.
type ReplicaInSync struct{ Resource, Node string }

// Primary says which node's copy of a resource's data is the one that takes
// writes, when a cluster is started.
type Primary struct{ Resource, Node string }

// GivenScore is how much a promotable resource's instance on a node would like to
// be promoted. It takes the place of whatever its agent would say.
type GivenScore struct {
	// Resource is the ID of the clone or bundle, or of anything in it.
	Resource, Node string
	Score          Score
}
