// Package model describes a Pacemaker cluster as plain data: its configuration,
// its status, and the events that can befall it.
//
// A cluster is read from a file (see package cib) or written as a literal:
//
//	cluster := &model.Cluster{
//		Options: model.Set(model.Fencing(false)),
//		Nodes:   []model.Node{{Name: "node1"}, {Name: "node2"}},
//		Resources: []model.Resource{
//			&model.Primitive{ID: "db", Agent: model.OCF("heartbeat", "pgsql")},
//		},
//	}
//
// Settings keep the text they were written with, because Pacemaker hashes that
// text and copies it into its output. An empty string means "not set". Only
// resources need an ID; other IDs serve to name things in explanations.
//
// Nothing in this module changes a cluster it is given, and results share
// memory with their input. To edit a cluster that has been simulated, copy the
// parts that change.
package model

// Cluster is a cluster's configuration and, optionally, its status.
type Cluster struct {
	// Options are the cluster properties, such as "stonith-enabled".
	Options Sets   `json:"options,omitempty"`
	Nodes   []Node `json:"nodes,omitempty"`
	// Templates are definitions that primitives can inherit from.
	Templates []Primitive `json:"templates,omitempty"`
	// Resources and Constraints are in configuration order, which breaks ties.
	Resources   []Resource   `json:"resources,omitempty"`
	Constraints []Constraint `json:"constraints,omitempty"`

	ResourceDefaults  Sets           `json:"resource_defaults,omitempty"`
	OperationDefaults Sets           `json:"operation_defaults,omitempty"`
	Tags              []Tag          `json:"tags,omitempty"`
	FencingLevels     []FencingLevel `json:"fencing_levels,omitempty"`

	// Corosync is nil unless more than the CIB is known of the cluster.
	Corosync *Corosync `json:"corosync,omitempty"`

	// FeatureSet is the version of the Pacemaker features that the cluster
	// uses, such as "3.20.0".
	FeatureSet string   `json:"feature_set,omitempty"`
	Revision   Revision `json:"revision,omitzero"`

	// Status is what the cluster is doing. Nil means that every cluster node is
	// online, there is quorum, and nothing has run yet.
	Status *Status `json:"status,omitempty"`

	// Source is what the reader remembers of the file. It is nil for a literal.
	Source Source `json:"-"`
}

// Revision counts the changes made to a cluster.
type Revision struct {
	AdminEpoch int `json:"admin_epoch,omitempty"`
	// Epoch counts changes to the configuration.
	Epoch int `json:"epoch,omitempty"`
	// Updates counts changes to the status since the epoch last changed.
	Updates int `json:"updates,omitempty"`
}

// Node is a configured node. Remote and guest nodes need no entry: their
// connection resources imply them.
type Node struct {
	Name string `json:"name"`
	// ID defaults to the name.
	ID string `json:"id,omitempty"`
	// Remote marks a Pacemaker Remote node, of any kind.
	Remote bool `json:"remote,omitempty"`
	// Score is where every resource's score for this node starts.
	Score       Score  `json:"score,omitempty"`
	Description string `json:"description,omitempty"`
	Attributes  Sets   `json:"attributes,omitempty"`
	// Utilization is the node's capacity.
	Utilization Sets `json:"utilization,omitempty"`
}

// Tag gives one name to several resources, for use in constraints.
type Tag struct {
	ID      string   `json:"id"`
	Members []string `json:"members"`
}

// FencingLevel is one step of a fencing topology. It names its nodes by one of
// Target, TargetPattern, or TargetAttribute with TargetValue. Levels do not
// affect scheduling.
type FencingLevel struct {
	ID              string   `json:"id,omitempty"`
	Index           int      `json:"index"`
	Target          string   `json:"target,omitempty"`
	TargetPattern   string   `json:"target_pattern,omitempty"`
	TargetAttribute string   `json:"target_attribute,omitempty"`
	TargetValue     string   `json:"target_value,omitempty"`
	Devices         []string `json:"devices"`
}
