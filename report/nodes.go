package report

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// node is a node, with its state at each end of the story.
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
	nodeRecovered   nodeState = "recovered" // it was fenced, and is back
	nodeAtRisk      nodeState = "left to chance"
	nodePending     nodeState = "joining"
	nodeStandby     nodeState = "standby"
	nodeMaintenance nodeState = "maintenance"
	nodeLeaving     nodeState = "shutting down"
)

// takesNothing reports whether no score can bring a resource to a node in the state.
func (s nodeState) takesNothing() bool {
	return s != nodeOnline && s != nodeRecovered && s != nodeMaintenance
}

// capacity is how much of one kind a node has, and how much of that is in use.
type capacity struct {
	Name   string `json:"name"`
	Total  int64  `json:"total"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`
}

// nodes leaves out those of bundles, whose services count for the hosts of their containers.
func (s *story) nodes() []*node {
	bundled := map[string]bool{}
	for _, r := range s.After.Resources {
		if r.Bundle == nil {
			continue
		}
		for _, replica := range r.Bundle.Replicas {
			bundled[replica.Connection] = true
		}
	}
	was := make(map[string]*pengine.NodeStatus, len(s.Before.Nodes))
	for i, n := range s.Before.Nodes {
		was[n.Name] = &s.Before.Nodes[i]
	}

	before, after := usage(s.Before), usage(s.After)
	nodes, racers := []*node{}, s.racers()
	for _, is := range s.After.Nodes {
		if bundled[is.Name] {
			continue
		}
		n := &node{Name: is.Name, Kind: is.Kind, Before: stateOf(was[is.Name]), After: stateOf(&is)}
		switch {
		case slices.Contains(racers, n.Name) && !is.Online:
			n.After = nodeAtRisk
		case !slices.Contains(s.Fenced, n.Name):
		case n.After == nodeOnline:
			n.After = nodeRecovered
		case !is.Online:
			n.After = nodeFenced
		}
		for _, c := range is.Capacity {
			key := use{n.Name, c.Name}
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
