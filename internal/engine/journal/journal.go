// Package journal writes to a cluster what events and executed actions leave
// behind. It copies only what it touches, and shares the rest with the original.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// ErrAmbiguousNode is wrapped by the error for a node with several states.
var ErrAmbiguousNode = errors.New("the status has several states for one node")

// Journal is a cluster that is being changed.
type Journal struct {
	Cluster *model.Cluster
	// Reconfigured is set once more than the status has changed.
	Reconfigured bool
	// Stamp is the time on what is written.
	Stamp int64
	// AddNodes configures, as a cluster node, any node that is touched and is
	// not listed.
	AddNodes bool
	// Warnings tell of what was asked for and not written.
	Warnings []model.Warning

	byName  map[string]int // index in Status.Nodes; -1 if there are several
	ledgers []ledger       // by that index
	// ownEntries holds the first entry of each record that has been copied.
	ownEntries map[*model.HistoryEntry]bool
}

// Open starts a journal on a cluster that has a status.
func Open(original *model.Cluster, stamp int64, addNodes bool) *Journal {
	cluster, status := *original, *original.Status
	status.Nodes = slices.Clone(status.Nodes)
	cluster.Status = &status
	j := &Journal{Cluster: &cluster, Stamp: stamp, AddNodes: addNodes, ledgers: make([]ledger, len(status.Nodes))}
	j.byName = make(map[string]int, len(status.Nodes))
	for i := range status.Nodes {
		name := status.Nodes[i].Name
		if _, twice := j.byName[name]; twice {
			j.byName[name] = -1
		} else {
			j.byName[name] = i
		}
	}
	return j
}

// Updated counts a change to the status.
func (j *Journal) Updated() { j.Cluster.Revision.Updates++ }

// Configured counts a change to the configuration.
func (j *Journal) Configured() {
	j.Reconfigured = true
	j.Cluster.Revision.Epoch++
	j.Cluster.Revision.Updates = 0
}

// Reconfigure takes the configuration of an edited copy of j.Cluster.
func (j *Journal) Reconfigure(edited *model.Cluster) {
	*j.Cluster = *edited
	j.Configured()
}

// Node is the state of one node, open for writing.
type Node struct {
	*Journal
	index int
}

// State returns the node's state. The pointer is good until a node is added.
func (n Node) State() *model.NodeState { return &n.Cluster.Status.Nodes[n.index] }

// Node finds or makes the state of a node. The ID may be empty.
func (j *Journal) Node(name, id string) (Node, error) {
	cluster := j.Cluster
	if j.AddNodes && !slices.ContainsFunc(cluster.Nodes, func(n model.Node) bool { return n.Name == name }) {
		cluster.Nodes = append(slices.Clip(cluster.Nodes), model.Node{ID: name, Name: name})
		j.Configured()
	}
	if i, ok := j.byName[name]; ok {
		if i < 0 {
			return Node{}, fmt.Errorf("%w: %s", ErrAmbiguousNode, name)
		}
		return Node{j, i}, nil
	}

	if id == "" {
		ids, names := knownNodes(cluster)
		i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
		if i < 0 {
			return Node{}, model.UnknownName(model.NodeName, name, names)
		}
		id = ids[i]
	}
	states := &cluster.Status.Nodes
	i := slices.IndexFunc(*states, func(s model.NodeState) bool { return s.ID == id })
	if i < 0 {
		i, *states, j.ledgers = len(*states), append(*states, model.NodeState{ID: id}), append(j.ledgers, ledger{})
	}
	delete(j.byName, (*states)[i].Name)
	(*states)[i].Name, j.byName[name] = name, i
	j.Updated()
	return Node{j, i}, nil
}

// knownNodes lists the nodes that can be given a state, with their IDs.
func knownNodes(cluster *model.Cluster) (ids, names []string) {
	add := func(id, name string) { ids, names = append(ids, id), append(names, name) }
	for _, n := range cluster.Nodes {
		if n.Remote {
			add(n.Name, n.Name)
		} else {
			add(cmp.Or(n.ID, n.Name), n.Name)
		}
	}
	for resource := range cluster.AllResources() {
		p, ok := resource.(*model.Primitive)
		if !ok {
			continue
		}
		if p.Agent == model.OCF("pacemaker", "remote") {
			add(p.ID, p.ID)
		}
		for _, set := range p.Meta {
			for _, attr := range set.Attrs {
				if attr.Name == "remote-node" {
					add(attr.Value, attr.Value)
				}
			}
		}
	}
	for _, s := range cluster.Status.Nodes {
		if s.Remote {
			add(s.Name, s.ID)
		}
	}
	return ids, names
}

// SetUp records that a node has joined, or that it had and is now lost.
func (n Node) SetUp(member bool) {
	s := n.State()
	s.Member, s.Controller, s.Join, s.Expected = fmt.Sprint(member), "online", model.JoinMember, model.JoinMember
	n.foldRepeats(-1)
	n.Updated()
}

// SetDown records that a node has left, and forgets what it knew.
func (n Node) SetDown() {
	s := n.State()
	s.Member, s.Controller, s.Join, s.Expected = "false", "offline", model.JoinDown, model.JoinDown
	n.Updated()
	if s.History != nil {
		n.Updated()
	}
	if s.Attributes != nil {
		n.Updated()
	}
	s.History, s.Attributes, s.Utilization, n.ledgers[n.index] = nil, nil, nil, ledger{}
}

// Ticket finds or makes the state of a ticket, for writing.
func (j *Journal) Ticket(id string) *model.TicketState {
	tickets := slices.Clone(j.Cluster.Status.Tickets)
	i := slices.IndexFunc(tickets, func(t model.TicketState) bool { return t.ID == id })
	if i < 0 {
		i, tickets = len(tickets), append(tickets, model.TicketState{ID: id})
	}
	j.Cluster.Status.Tickets = tickets
	j.Updated()
	return &tickets[i]
}
