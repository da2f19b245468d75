// Package sched holds the words that the scheduling algorithms share: nodes and
// resources with dense IDs, score tables, and the causes of decisions.
//
// It is the working state of one simulation, for programs that drive the
// packages colocation, ordering, promote or utilization directly. To simulate a
// cluster, use package pengine.
package sched

import "github.com/pacesim/pacesim/model"

// NodeID numbers the nodes of a simulation from zero.
type NodeID int32

// NodeFlags is a set of facts about a node.
type NodeFlags uint16

// The facts about a node.
const (
	Online NodeFlags = 1 << iota
	// Unclean nodes must be fenced.
	Unclean
	// Pending nodes are still joining.
	Pending
	Standby
	// StandbyOnFail says that a failure caused the standby.
	StandbyOnFail
	NodeMaintenance
	ShuttingDown
	ExpectedUp
	DC
	// Remote nodes run Pacemaker Remote; guest and bundle nodes are among them.
	Remote
	// Seen remote nodes have a status that can be trusted.
	Seen
	// NeedsReset remote nodes must be recovered.
	NeedsReset
	// Fenced remote nodes have been fenced already.
	Fenced
	// RecordedMaintenance remote nodes have been told they are in maintenance.
	RecordedMaintenance
	// NoProbes remote nodes have had discovery turned off by an attribute.
	NoProbes
)

// Node is a node during one simulation.
type Node struct {
	ID    NodeID
	Flags NodeFlags
	// Discovery and Score are what a new entry in a [Table] starts with.
	Discovery Discovery
	Score     model.Score
	// Load counts the primitives assigned to the node so far.
	Load int32
	// UUID is the ID that the configuration gives the node.
	Name, UUID  string
	Attributes  Settings
	Utilization Settings
	// Connection is the resource that connects a remote node.
	Connection *Resource
	// Trace is nil unless causes are recorded.
	Trace *Trace
}

// Is reports whether any of the flags is set.
func (n *Node) Is(flags NodeFlags) bool { return n.Flags&flags != 0 }

// Mark sets flags, for a cause.
func (n *Node) Mark(flags NodeFlags, cause Cause) {
	n.Flags |= flags
	n.Trace.Note(AboutNode, cause)
}

// Available reports whether the node can run resources.
func (n *Node) Available() bool {
	return n.Flags&(Online|ShuttingDown|Unclean|Standby|NodeMaintenance) == Online
}

// Clean reports whether the node is online and need not be fenced.
func (n *Node) Clean() bool { return n.Flags&(Online|Unclean) == Online }

// Launcher returns the resource that runs a guest or bundle node, or nil.
func (n *Node) Launcher() *Resource {
	if n.Connection == nil || !n.Is(Remote) {
		return nil
	}
	return n.Connection.Launcher
}

// Guest reports whether the node is a guest or bundle node.
func (n *Node) Guest() bool { return n.Launcher() != nil }

// NodeSet is a set of nodes. The zero value is empty.
type NodeSet struct {
	low  uint64 // most clusters need no more
	high []uint64
}

// Has reports whether the node is in the set.
func (s *NodeSet) Has(n *Node) bool {
	if n.ID < 64 {
		return s.low&(1<<n.ID) != 0
	}
	word := int(n.ID/64) - 1
	return word < len(s.high) && s.high[word]&(1<<(n.ID%64)) != 0
}

// Add puts the node in the set.
func (s *NodeSet) Add(n *Node) {
	if n.ID < 64 {
		s.low |= 1 << n.ID
		return
	}
	word := int(n.ID/64) - 1
	for word >= len(s.high) {
		s.high = append(s.high, 0)
	}
	s.high[word] |= 1 << (n.ID % 64)
}

// Empty reports whether the set has no node.
func (s *NodeSet) Empty() bool { return s.low == 0 && s.high == nil }

// AddAll puts the nodes of another set in this one.
func (s *NodeSet) AddAll(other *NodeSet) {
	s.low |= other.low
	for i, word := range other.high {
		if i == len(s.high) {
			s.high = append(s.high, 0)
		}
		s.high[i] |= word
	}
}
