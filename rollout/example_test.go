package rollout_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/rollout"
	"github.com/pacesim/pacesim/whatif"
)

func ExamplePredict() {
	playbook, err := rollout.ReadPlaybook("../examples/rollout/tolerated-failure/upgrade.yml", "batch=2")
	if err != nil {
		log.Fatal(err)
	}
	inventory, err := rollout.ReadInventory("../examples/rollout/tolerated-failure/hosts.ini")
	if err != nil {
		log.Fatal(err)
	}
	result, err := rollout.Predict(playbook, inventory, rollout.Options{
		Fail: []rollout.Fault{{Host: "node01", Task: "Upgrade packages"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Stop.Reason)
	fmt.Println("half upgraded:", result.HalfDone, "untouched:", len(result.Untouched))
	// Output:
	// max_fail_percentage is exceeded
	// half upgraded: [node01 node02] untouched: 78
}

func ExampleAssess() {
	ctx := context.Background()
	cluster, _, err := load.File("../examples/rollout/five-nodes.crm")
	if err != nil {
		log.Fatal(err)
	}
	started, err := whatif.Start(ctx, cluster, nil)
	if err != nil {
		log.Fatal(err)
	}
	inventory, err := rollout.ClusterInventory(cluster)
	if err != nil {
		log.Fatal(err)
	}
	result, err := rollout.Predict(rollout.MinimalPlaybook(), inventory, rollout.Options{Serial: "3"})
	if err != nil {
		log.Fatal(err)
	}
	impact, err := rollout.Assess(ctx, result, started.Cluster, rollout.AssessOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, outage := range impact.Outages {
		fmt.Println(outage.Out.Nodes, "quorum:", outage.Out.Quorum)
	}
	fmt.Println("lost:", impact.Lost, "largest safe serial:", impact.LargestSerial)
	// Output:
	// [node1 node2 node3] quorum: false
	// [node4 node5] quorum: true
	// lost: [db ip web] largest safe serial: 2
}
