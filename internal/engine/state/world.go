// Package state is the working set of one simulation, and the few operations on
// it that every phase needs: asking for an action, marking a node for fencing,
// counting failures and comparing digests.
package state

import (
	"iter"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/base/slab"
	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Mode says what a simulation is to record, and how it treats its input.
type Mode struct {
	Trace, LogScores, LogUtilization bool
	// AllActions forbids leaving out orderings that cannot affect the result.
	AllActions bool
	// Sanitized input may have had its private parameters masked.
	Sanitized bool
	// StatusOnly says that nothing will be scheduled.
	StatusOnly bool
	// Naive takes none of the shortcuts, so that tests can hold them against it.
	Naive bool
}

// World is everything that one simulation knows.
type World struct {
	*config.Tree
	Mode
	Status *model.Status
	// Outlines has one for each history of each node state, in the same order.
	Outlines [][]Outline
	// Policy is what the lack of quorum calls for: QuorumIgnore if there is no lack.
	Policy config.QuorumPolicy

	Graph       *ordering.Graph
	Colocations *colocation.Graph
	// Locations are oldest first.
	Locations []*sched.Location
	// Orders and TicketNeeds are the configured ones, expanded. They are kept
	// only for a trace.
	Orders      []Order
	TicketNeeds []TicketNeed

	// Failures are the failed operations of online nodes.
	Failures []Failure
	// Deferred are the checks that wait for a bundle's containers to be placed.
	Deferred []Check
	// Notes are raised while the status is read. Later ones go into the Log.
	Notes      []string
	Log        []LogEntry
	Scheduling bool

	facts   []Facts     // by ResourceID
	nodes   []NodeFacts // by NodeID
	extras  []*Extra    // by action ID; short where the rest is nil
	stale   map[*model.HistoryEntry]bool
	states  map[string]int
	records map[string]map[string]*model.ResourceHistory

	digestSlab slab.Of[digestState]
	extraSlab  slab.Of[Extra]
}

// Facts is what the history and the constraints say of a resource, beyond what
// the algorithm packages need.
type Facts struct {
	Pending     model.Action
	PendingNode *sched.Node
	LockNode    *sched.Node
	LockTime    int64
	// Dangling lists the sources of migrations that lack their final stop.
	Dangling []*sched.Node
	// MissingTickets are those that a clone needs for promotion.
	MissingTickets []sched.Cause
	// AwaitsCapacity is set if the start must wait for others to make room.
	AwaitsCapacity bool
	// noTimeout is set once a blocking failure has cancelled failure-timeout.
	noTimeout bool
	digests   []digestState
}

// NodeFacts is the same for a node.
type NodeFacts struct {
	// Running lists the active primitives, in the order they were found.
	Running []*sched.Resource
	// Priority sums the priorities of what runs well on the node.
	Priority int
	// LoadStopped is done once all that leaves the node has stopped.
	LoadStopped *ordering.Action

	failures           []failAttribute
	fencing, unfencing *ordering.Action
}

// Order is one ordering between two resources that a constraint asks for.
type Order struct {
	ID                      string
	First, Then             *sched.Resource
	FirstAction, ThenAction model.Action
	Kind                    model.OrderKind
	Symmetrical             bool
	// AnyOf, unless empty, is shared by the orderings of which one must be met. Their kind is Optional.
	AnyOf string
}

// TicketNeed is one resource's need for a ticket.
type TicketNeed struct {
	ID, Ticket string
	Resource   *sched.Resource
}

// Failure is a history entry that counts as failed.
type Failure struct {
	Resource *sched.Resource
	Node     *sched.Node
	Entry    *model.HistoryEntry
}

// Check is a history entry to compare with the configuration.
type Check struct {
	Failure
	// LastFailure is set if all that matters is whether to forgive a failure.
	LastFailure bool
}

// New returns a world with the configured nodes and resources, whose status has
// not been read yet. It reuses what it can from an earlier world, which may be nil.
func New(cfg *config.Config, status *model.Status, mode Mode, earlier *World) *World {
	tree := cfg.NewTree(mode.Trace)
	w := &World{
		Tree: tree, Mode: mode, Status: status, Policy: cfg.QuorumPolicy,
		Graph: ordering.NewGraph(len(tree.All), mode.Trace),
		facts: make([]Facts, len(tree.All), len(tree.All)*9/8), nodes: make([]NodeFacts, len(tree.Nodes)), states: indexStates(status),
	}
	w.Graph.Naive = mode.Naive
	w.outline(earlier)
	switch {
	case status.Quorum:
		w.Policy = config.QuorumIgnore
	case w.Policy == config.QuorumFence && !status.QuorumPanic:
		w.Policy = config.QuorumStop // a cluster that is only starting must not fence itself
	}
	if !mode.StatusOnly {
		w.Graph.Reserve(3 * len(tree.All))
	}
	return w
}

// Facts returns the facts about a resource. The pointer is good until another
// resource is added.
func (w *World) Facts(r *sched.Resource) *Facts {
	for int(r.ID) >= len(w.facts) {
		w.facts = append(w.facts, Facts{})
	}
	return &w.facts[r.ID]
}

// NodeFacts is like Facts, for a node.
func (w *World) NodeFacts(n *sched.Node) *NodeFacts {
	for int(n.ID) >= len(w.nodes) {
		w.nodes = append(w.nodes, NodeFacts{})
	}
	return &w.nodes[n.ID]
}

// Primitives yields every primitive, depth first in the present order.
func (w *World) Primitives() iter.Seq[*sched.Resource] {
	return func(yield func(*sched.Resource) bool) {
		for _, top := range w.Resources {
			for r := range top.Leaves() {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// NoQuorum is the cause of whatever the quorum policy decides.
func (w *World) NoQuorum() sched.Cause {
	return sched.Cause{Kind: model.CauseNoQuorum, Value: string(w.Policy)}
}

// Option returns the cause for a cluster option's having a value.
func Option(name, value string) sched.Cause {
	return sched.Cause{Kind: model.CauseClusterOption, Name: name, Value: value}
}

// StateIndex returns the position of the one state recorded under exactly a
// node's name, or -1.
func (w *World) StateIndex(name string) int {
	if at, found := w.states[name]; found {
		return at
	}
	return -1
}

func indexStates(status *model.Status) map[string]int {
	states := make(map[string]int, len(status.Nodes))
	for i := range status.Nodes {
		name := status.Nodes[i].Name
		_, isRepeated := states[name]
		states[name] = i
		if isRepeated {
			states[name] = -1
		}
	}
	return states
}

// Record returns the entries of the one history of a resource on a node, read
// or not. Two such histories count as none.
func (w *World) Record(node, resource string) []model.HistoryEntry {
	index, ok := w.records[node]
	if !ok {
		index = map[string]*model.ResourceHistory{}
		if at := w.StateIndex(node); at >= 0 {
			records := w.Status.Nodes[at].History
			for i := range records {
				record := &records[i]
				if _, twice := index[record.ID]; twice {
					index[record.ID] = nil
				} else {
					index[record.ID] = record
				}
			}
		}
		if w.records == nil {
			w.records = map[string]map[string]*model.ResourceHistory{}
		}
		w.records[node] = index
	}
	if record := index[resource]; record != nil {
		return record.Entries
	}
	return nil
}

// Crowded reports whether a clone has so many instances that it is quicker to find
// those on a node among what runs there.
func (w *World) Crowded(clone *sched.Resource) bool { return len(clone.Children) > 16 && !w.Naive }
