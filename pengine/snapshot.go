package pengine

import (
	"iter"

	"github.com/pacesim/pacesim/model"
)

// Snapshot is the state of a cluster at one moment, as Pacemaker reads it from
// the status.
type Snapshot struct {
	Quorum bool `json:"quorum"`
	// Maintenance is the cluster option maintenance-mode.
	Maintenance bool `json:"maintenance,omitempty"`
	// Nodes are sorted by name, with numbers in their natural order.
	Nodes []NodeStatus `json:"nodes"`
	// Resources are the top-level resources by descending priority, followed by
	// those that have history but are no longer configured.
	Resources []ResourceStatus `json:"resources"`
	// Failures are the failed operations of online nodes.
	Failures []Failure `json:"failures,omitempty"`
	// FailCounts has an item for each online node that has a recorded state.
	FailCounts []NodeFailCounts `json:"fail_counts,omitempty"`
	// Notes are messages that Pacemaker prints while it reads this status.
	Notes []string `json:"notes,omitempty"`
}

// Node returns the node with the given name, or nil.
func (s *Snapshot) Node(name string) *NodeStatus {
	if s == nil {
		return nil
	}
	for i := range s.Nodes {
		if s.Nodes[i].Name == name {
			return &s.Nodes[i]
		}
	}
	return nil
}

// Resource returns the first resource, at any depth, that has the given ID or
// has history under it, or nil. It searches, so use [Snapshot.All] to see many.
// Of a cloned primitive it finds one instance: see [Snapshot.Instances].
func (s *Snapshot) Resource(id string) *ResourceStatus {
	for r := range s.All() {
		if r.ID == id || r.HistoryID != "" && r.HistoryID == id {
			return r
		}
	}
	return nil
}

// Instances returns every resource that was made from the one configured with an
// ID: itself or, if it is cloned, each of its instances.
func (s *Snapshot) Instances(id string) (instances []*ResourceStatus) {
	for r := range s.All() {
		if r.ConfigID == id {
			instances = append(instances, r)
		}
	}
	return instances
}

// Where returns the nodes on which a configured resource is active, counting all of
// its instances, and those of them on which it is promoted. Both are in the order of
// [Snapshot.Nodes].
func (s *Snapshot) Where(id string) (active, promoted []string) {
	if s == nil {
		return nil, nil
	}
	roles := map[string]model.Role{}
	for _, instance := range s.Instances(id) {
		for r := range (&Snapshot{Resources: []ResourceStatus{*instance}}).All() {
			for _, node := range r.Nodes {
				if r.Kind == Primitive && roles[node] != model.Promoted {
					roles[node] = r.Role
				}
			}
		}
	}
	for _, n := range s.Nodes {
		role, isActive := roles[n.Name]
		if isActive {
			active = append(active, n.Name)
		}
		if role == model.Promoted {
			promoted = append(promoted, n.Name)
		}
	}
	return active, promoted
}

// All yields every resource, each before its children.
func (s *Snapshot) All() iter.Seq[*ResourceStatus] {
	return func(yield func(*ResourceStatus) bool) {
		if s != nil {
			walk(s.Resources, yield)
		}
	}
}

func walk(resources []ResourceStatus, yield func(*ResourceStatus) bool) bool {
	for i := range resources {
		if !yield(&resources[i]) || !walk(resources[i].Children, yield) {
			return false
		}
	}
	return true
}

// NodeStatus is the state of one node.
type NodeStatus struct {
	Name string   `json:"name"`
	ID   string   `json:"id"`
	Kind NodeKind `json:"kind"`
	// Launcher is the resource that runs a guest node.
	Launcher string `json:"launcher,omitempty"`

	Online bool `json:"online"`
	// Unclean means that the node must be fenced.
	Unclean bool `json:"unclean,omitempty"`
	// Pending means that the node is still joining.
	Pending bool `json:"pending,omitempty"`
	Standby bool `json:"standby,omitempty"`
	// StandbyOnFail means that a failure put the node in standby.
	StandbyOnFail bool   `json:"standby_on_fail,omitempty"`
	Maintenance   bool   `json:"maintenance,omitempty"`
	ShuttingDown  bool   `json:"shutting_down,omitempty"`
	ExpectedUp    bool   `json:"expected_up,omitempty"`
	DC            bool   `json:"dc,omitempty"`
	Health        Health `json:"health"`

	// Resources are the IDs of the primitives that are active on the node.
	Resources []string `json:"resources,omitempty"`
	// Attributes are the built-in, permanent and transient ones, merged.
	Attributes []model.Attr `json:"attributes,omitempty"`
	// Capacity is the node's configured utilization.
	Capacity []model.Attr `json:"capacity,omitempty"`
	// Pings are the attributes that ping resources on the node maintain.
	Pings []Ping `json:"pings,omitempty"`
}

// NodeKind is the way a node takes part in the cluster.
type NodeKind string

// The kinds of node.
const (
	ClusterNode NodeKind = "cluster"
	RemoteNode  NodeKind = "remote"
	// GuestNode is a virtual machine or a bundle's container.
	GuestNode NodeKind = "guest"
)

// Health is the worst of a node's health attributes.
type Health string

// The states of health.
const (
	Green  Health = "green"
	Yellow Health = "yellow"
	Red    Health = "red"
)

// Ping is a connectivity attribute, with its value when every host answers.
type Ping struct {
	Attribute string `json:"attribute"`
	Expected  int    `json:"expected"`
}

// ResourceKind is the kind of a resource.
type ResourceKind string

// The kinds of resource.
const (
	Primitive ResourceKind = "primitive"
	Group     ResourceKind = "group"
	Clone     ResourceKind = "clone"
	Bundle    ResourceKind = "bundle"
)

// ResourceStatus is the state of one resource.
type ResourceStatus struct {
	// ID ends in an instance number, as in "db:1", inside a clone.
	ID string `json:"id"`
	// ConfigID is the ID as configured, without an instance number.
	ConfigID string `json:"config_id"`
	// HistoryID is the name of the resource's history, if that is not its ID.
	HistoryID   string       `json:"history_id,omitempty"`
	Kind        ResourceKind `json:"kind"`
	Agent       model.Agent  `json:"agent,omitzero"`
	Description string       `json:"description,omitempty"`

	// Role is the current role; for a group, clone or bundle, the highest among
	// its children. An instance that was started and never promoted or demoted is
	// Started, even in a promotable clone.
	Role model.Role `json:"role"`
	// Nodes are where the resource is active. They include lost nodes that have
	// not been fenced yet.
	Nodes []string `json:"nodes,omitempty"`
	// Node is the one of Nodes that Pacemaker takes as the resource's place.
	Node string `json:"node,omitempty"`
	// Active says that the resource, or any primitive in it, may be running.
	// FullyActive says so of every primitive in it.
	Active      bool `json:"active"`
	FullyActive bool `json:"fully_active"`

	// These are the effective settings, after inheritance and defaults.

	// TargetRole is the meta-attribute as written. Disabled means that it keeps
	// the resource stopped or unpromoted.
	TargetRole         model.Role  `json:"target_role,omitempty"`
	Disabled           bool        `json:"disabled,omitempty"`
	Priority           model.Score `json:"priority,omitempty"`
	Stickiness         model.Score `json:"stickiness,omitempty"`
	MigrationThreshold model.Score `json:"migration_threshold"`
	Unique             bool        `json:"unique"`
	Promotable         bool        `json:"promotable,omitempty"`
	// Demand is the primitive's utilization.
	Demand []model.Attr `json:"demand,omitempty"`

	Managed        bool `json:"managed"`
	Maintenance    bool `json:"maintenance,omitempty"`
	Blocked        bool `json:"blocked,omitempty"`
	Failed         bool `json:"failed,omitempty"`
	FailureIgnored bool `json:"failure_ignored,omitempty"`
	// Removed marks an orphan: something with history but no configuration.
	Removed bool `json:"removed,omitempty"`
	// Internal marks a connection that Pacemaker made for a guest node.
	Internal bool `json:"internal,omitempty"`

	// Pending is an operation, other than a probe, that is running on PendingNode.
	Pending     model.Action `json:"pending,omitempty"`
	PendingNode string       `json:"pending_node,omitempty"`
	// LockedTo is the node to which a shutdown lock ties the resource.
	LockedTo string `json:"locked_to,omitempty"`

	// Children are a group's members or a clone's instances. A bundle has the
	// container, address and connection of each replica, and then a clone of
	// its primitive, if it has one.
	Children []ResourceStatus `json:"children,omitempty"`
	Clone    *CloneStatus     `json:"clone,omitempty"`
	Bundle   *BundleStatus    `json:"bundle,omitempty"`
}

// CloneStatus is what is particular to a clone.
type CloneStatus struct {
	// Max is the effective clone-max.
	Max int `json:"max"`
	// Candidates are the nodes that Pacemaker lists as stopped if the clone is
	// not active there, in the order of [Snapshot.Nodes].
	Candidates []string `json:"candidates,omitempty"`
}

// BundleStatus is what is particular to a bundle.
type BundleStatus struct {
	// Asked is the configured number of replicas. There are fewer if the primitive
	// cannot have that many instances.
	Asked    int           `json:"-"`
	Runtime  model.Runtime `json:"runtime"`
	Image    string        `json:"image"`
	Replicas []Replica     `json:"replicas"`
}

// Replica names the resources that make up one replica of a bundle. All but
// the container may be missing.
type Replica struct {
	// Address is the replica's IP address, which the resource IP holds.
	Address    string `json:"address,omitempty"`
	IP         string `json:"ip,omitempty"`
	Container  string `json:"container"`
	Connection string `json:"connection,omitempty"`
	// Instance is the instance of the bundle's primitive.
	Instance string `json:"instance,omitempty"`
}

// Failure is a failed operation, as it was recorded.
type Failure struct {
	Resource string             `json:"resource"`
	Node     string             `json:"node"`
	Entry    model.HistoryEntry `json:"entry"`
}

// NodeFailCounts lists the resources that have failed on one node.
type NodeFailCounts struct {
	Node   string      `json:"node"`
	Counts []FailCount `json:"counts,omitempty"`
}

// FailCount is how often a resource has failed on a node, whether or not those
// failures have expired.
type FailCount struct {
	// Resource is the name of the resource's history.
	Resource  string      `json:"resource"`
	Count     model.Score `json:"count"`
	Threshold model.Score `json:"threshold"`
	// LastFailure is in seconds since 1970, or zero.
	LastFailure int64 `json:"last_failure,omitempty"`
}
