// Synth makes a cluster of each shape, and counts what the loss of a node sets off.
package main

import (
	"fmt"
	"log"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
)

func main() {
	for _, shape := range []synth.Shape{synth.VMs, synth.Stacks, synth.Chains, synth.Remotes} {
		cluster, err := synth.Cluster(synth.Spec{Shape: shape, Nodes: 8, Resources: 200})
		if err != nil {
			log.Fatal(err)
		}
		result, err := pengine.Simulate(cluster, model.NodeFail{Node: "node01"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %d changes\n", shape, len(result.Changes))
	}
}
