// Sweep finds the single points of failure of a cluster whose two machines fit
// only while both of its large nodes are up.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/whatif"
)

const config = `
node big1 utilization memory=64
node big2 utilization memory=64
node small utilization memory=16
primitive fence stonith:fence_sbd
primitive erp VirtualDomain utilization memory=48 meta priority=10
primitive wiki VirtualDomain utilization memory=32
property placement-strategy=balanced
`

func main() {
	ctx := context.Background()
	cluster, err := crmsh.Parse("config", config)
	if err != nil {
		log.Fatal(err)
	}
	started, err := whatif.Start(ctx, cluster, nil)
	if err != nil {
		log.Fatal(err)
	}

	result, err := whatif.Sweep(ctx, started.Cluster, whatif.SweepOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, scenario := range result.Scenarios {
		fmt.Printf("if %s, lost: %v\n", scenario.Name, scenario.Lost)
	}
	fmt.Println("survives every failure:", result.Survives())
}
