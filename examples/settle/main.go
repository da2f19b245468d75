// Settle follows a failover that goes wrong: the first node that the web server
// is sent to cannot start it.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

const config = `
node node1
node node2
node node3
primitive fence stonith:fence_sbd
primitive web apache
location fence-on-node3 fence 10: node3
location web-first web 20: node1
location web-second web 10: node2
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

	settlement, err := whatif.Settle(ctx, started.Cluster, []model.Event{
		model.NodeStandby{Node: "node1"},
		model.ResourceCannotStart{Resource: "web", Node: "node2"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, transition := range settlement.Transitions {
		fmt.Println(i+1, transition.Changes, transition.Outcome)
	}
	fmt.Println("net:", settlement.Effects)
}
