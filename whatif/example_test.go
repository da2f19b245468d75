package whatif_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

func startExample(file string, scores ...whatif.PromotionScore) *model.Cluster {
	cluster, _, err := load.File("../examples/clusters/" + file)
	if err != nil {
		log.Fatal(err)
	}
	started, err := whatif.Start(context.Background(), cluster, scores)
	if err != nil {
		log.Fatal(err)
	}
	return started.Cluster
}

func ExampleSettle() {
	cluster := startExample("database.crm", whatif.PromotionScore{Resource: "disk", Node: "db1", Score: 100})
	settlement, err := whatif.Settle(context.Background(), cluster, []model.Event{model.ResourceFail{Resource: "postgres"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, effect := range settlement.Effects {
		fmt.Println(effect)
	}
	// Output:
	// reports restarted (started again on witness)
	// postgres restarted (started again on db1)
}

func ExampleSweep() {
	result, err := whatif.Sweep(context.Background(), startExample("web.crm"), whatif.SweepOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, scenario := range result.Scenarios {
		fmt.Println(scenario.Name, scenario.Lost, scenario.Moved)
	}
	// Output:
	// node1 fails [] [fence address apache]
	// node2 fails [] []
}
