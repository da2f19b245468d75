// Package synth makes clusters of a chosen shape and size, for benchmarks and
// for tests of tools that read Pacemaker's files.
//
//	cluster, err := synth.Cluster(synth.Spec{Shape: synth.Stacks, Nodes: 32, Resources: 1000})
//
// The same [Spec] always gives the same cluster. Unless it is cold, the cluster
// is settled: a simulation without an event does nothing. Like a real one, it
// then has a result for every resource on every node that would probe it.
//
// Cluster nodes are called node01, node02 and so on, and remote nodes remote001,
// remote002 and so on. Every cluster has one fence device, called fence, and a
// default stickiness of 100.
package synth

import (
	"fmt"
	"math/rand/v2"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// Spec describes the cluster to make.
type Spec struct {
	Shape Shape `json:"shape"`
	// Nodes is the number of cluster nodes or, for [Remotes], of remote nodes.
	Nodes int `json:"nodes"`
	// Resources is the number of primitives that do the cluster's work. The fence
	// device, the shared storage of [VMs] and the connections of [Remotes] come
	// on top.
	Resources int `json:"resources"`
	// Seed chooses where resources run, and how large virtual machines are.
	Seed uint64 `json:"seed,omitempty"`
	// Cold leaves out all history, so that everything must be probed and started.
	Cold bool `json:"cold,omitempty"`
}

// Shape is the way in which a cluster's resources depend on each other.
type Shape string

// The shapes.
const (
	// VMs are virtual machines that migrate live and are balanced by their size.
	// Each needs the node's instance of a cloned group of storage resources.
	VMs Shape = "vms"
	// Stacks are independent services of five primitives: a promotable database
	// on two nodes, and a group of four that follows its promoted instance. The
	// number of resources is rounded up to whole stacks.
	Stacks Shape = "stacks"
	// Chains are runs of twenty primitives, each colocated with and ordered after
	// the one before. Each chain would rather not share a node with the last.
	Chains Shape = "chains"
	// Remotes are services that each prefer one Pacemaker Remote node. Three
	// cluster nodes hold the connections.
	Remotes Shape = "remotes"
)

// These limits keep a slip of the finger from exhausting memory.
const (
	maxNodes     = 1000
	maxResources = 100_000
	maxRecords   = 2_000_000
)

// Cluster makes the cluster that spec describes. It may have up to 1,000 nodes
// and 100,000 resources and, unless it is cold, their product may be up to
// 2,000,000.
func Cluster(spec Spec) (*model.Cluster, error) {
	if err := spec.checkSize(); err != nil {
		return nil, err
	}
	b := &builder{random: rand.New(rand.NewPCG(spec.Seed, 0))}
	switch spec.Shape {
	case VMs:
		b.vms(spec)
	case Stacks:
		b.stacks(spec)
	case Chains:
		b.chains(spec)
	case Remotes:
		b.remotes(spec)
	default:
		shapes := []string{string(VMs), string(Stacks), string(Chains), string(Remotes)}
		return nil, fmt.Errorf("the shapes are vms, stacks, chains and remotes, not %q%s", spec.Shape, suggest.Hint(string(spec.Shape), shapes))
	}
	b.cluster.Status = b.status(spec.Cold)
	return &b.cluster, nil
}

func (s Spec) checkSize() error {
	switch {
	case s.Nodes < 1 || s.Nodes > maxNodes:
		return fmt.Errorf("the number of nodes must be from 1 to %d, not %d", maxNodes, s.Nodes)
	case s.Resources < 1 || s.Resources > maxResources:
		return fmt.Errorf("the number of resources must be from 1 to %d, not %d", maxResources, s.Resources)
	case !s.Cold && s.Nodes*s.Resources > maxRecords:
		return fmt.Errorf("%d resources on %d nodes need more than the limit of %d records of history; make the cluster smaller, or cold",
			s.Resources, s.Nodes, maxRecords)
	}
	return nil
}
