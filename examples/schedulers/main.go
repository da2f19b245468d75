// Schedulers tries packing against Pacemaker's spreading, under every failure of a node, on
// two of the synthetic shapes.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

// pack takes the busiest of the nodes with the best score, and leaves alone what runs.
func pack(_ string, nodes []pengine.Candidate) int {
	best := 0
	for i, node := range nodes {
		if node.Score < nodes[0].Score {
			continue
		}
		if node.Current {
			return i
		}
		if node.Load > nodes[best].Load {
			best = i
		}
	}
	return best
}

func main() {
	ctx := context.Background()
	spreading, packing := whatif.Scheduler{Name: "spreading"}, whatif.Scheduler{Name: "packing", Choose: pack}
	for _, shape := range []synth.Shape{synth.VMs, synth.Stacks} {
		configuration, err := synth.Cluster(synth.Spec{Shape: shape, Nodes: 5, Resources: 60})
		if err != nil {
			log.Fatal(err)
		}
		cluster, err := whatif.Open(ctx, configuration, whatif.Options{})
		if err != nil {
			log.Fatal(err)
		}
		comparison, err := cluster.Compare(ctx, spreading, packing, whatif.CompareOptions{OwnPlacement: true})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(shape)
		for _, r := range comparison.Schedulers {
			fmt.Printf("- %s: %d lost, up to %d hit by one failure, fullest %s\n", r.Name, r.Lost, r.MostHit, r.Fullest)
		}
		fmt.Println(comparison.Verdict()[1])
	}
}
