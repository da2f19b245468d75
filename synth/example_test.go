package synth_test

import (
	"fmt"
	"log"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
)

func ExampleCluster() {
	cluster, err := synth.Cluster(synth.Spec{Shape: synth.Chains, Nodes: 3, Resources: 2})
	if err != nil {
		log.Fatal(err)
	}
	result, err := pengine.Simulate(cluster, model.NodeFail{Node: "node01"})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range result.Changes {
		fmt.Println(change)
	}
	// Output:
	// Move chain1-1 (node01 -> node02)
	// Move chain1-2 (node01 -> node02)
}
