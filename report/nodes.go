package report

import (
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// node is a node, with its state before the events and after the transition.
type node struct {
	Name     string           `json:"name"`
	Kind     pengine.NodeKind `json:"kind"`
	Before   nodeState        `json:"before"`
	After    nodeState        `json:"after"`
	Capacity []capacity       `json:"capacity,omitempty"`
	Why      *why             `json:"why,omitempty"`
}

type nodeState string

const (
	nodeOnline      nodeState = "online"
	nodeOffline     nodeState = "offline"
	nodeUnclean     nodeState = "unclean"
	nodeFenced      nodeState = "fenced"
	nodeRecovered   nodeState = "recovered" // a guest that was fenced, and is back
	nodePending     nodeState = "joining"
	nodeStandby     nodeState = "standby"
	nodeMaintenance nodeState = "maintenance"
	nodeLeaving     nodeState = "shutting down"
)

// capacity is how much of one kind a node has, and how much of that is in use.
type capacity struct {
	Name   string `json:"name"`
	Total  int64  `json:"total"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`
}

func nodesOf(result *pengine.Result) []*node {
	wasFenced := map[string]bool{}
	for _, step := range result.Steps {
		if a := result.Transition.Action(step.Action); a != nil && a.Fence != "" && a.Fence != pengine.FenceOn {
			wasFenced[a.Node] = true
		}
	}
	before, after := usage(result.Before), usage(result.After)
	nodes := []*node{}
	for _, s := range result.Trace.Status().Nodes {
		n := &node{Name: s.Name, Kind: s.Kind, Before: stateOf(result.Before.Node(s.Name)), After: stateOf(result.After.Node(s.Name))}
		switch {
		case wasFenced[s.Name] && n.After == nodeOnline:
			n.After = nodeRecovered
		case wasFenced[s.Name]:
			n.After = nodeFenced
		}
		for _, c := range s.Capacity {
			key := use{s.Name, c.Name}
			n.Capacity = append(n.Capacity, capacity{c.Name, amount(c), before[key], after[key]})
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func stateOf(n *pengine.NodeStatus) nodeState {
	switch {
	case n == nil:
		return nodeOffline
	case n.Unclean:
		return nodeUnclean
	case n.Pending:
		return nodePending
	case !n.Online:
		return nodeOffline
	case n.Maintenance:
		return nodeMaintenance
	case n.ShuttingDown:
		return nodeLeaving
	case n.Standby:
		return nodeStandby
	}
	return nodeOnline
}

type use struct{ node, capacity string }

// usage adds up the demands of what runs on each node.
func usage(status *pengine.Snapshot) map[use]int64 {
	used := map[use]int64{}
	for r := range status.All() {
		if r.Kind != pengine.Primitive {
			continue
		}
		for _, node := range r.Nodes {
			for _, demand := range r.Demand {
				used[use{node, demand.Name}] += amount(demand)
			}
		}
	}
	return used
}

func amount(a model.Attr) int64 {
	n, _ := value.Int(a.Value) // what is no number counts as nothing
	return n
}
