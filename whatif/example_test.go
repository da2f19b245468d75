package whatif_test

import (
	"context"
	"fmt"
	"log"
	"time"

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

func ExampleVoting_Settle() {
	ctx := context.Background()
	events := []model.Event{model.NodeFail{Node: "node2"}}
	settlement, err := whatif.Voting{NoTwoNode: true}.Settle(ctx, startExample("web.crm"), events)
	if err != nil {
		log.Fatal(err)
	}
	losses, err := settlement.Losses(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, loss := range losses {
		fmt.Println(loss)
	}
	// Output:
	// address is lost because the cluster has no quorum and no-quorum-policy is stop
	// apache is lost because the cluster has no quorum and no-quorum-policy is stop
}

func ExampleDiff() {
	proposed, _, err := load.File("../examples/diff/proposed.crm")
	if err != nil {
		log.Fatal(err)
	}
	difference, err := whatif.Diff(context.Background(), startExample("database.crm"), proposed, whatif.DiffOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(difference.Edits, difference.Disturbed)
	// Output: [primitive address changed location cli-ban-database-on-db1 added] [address postgres reports]
}

func ExampleHistory() {
	timeline, err := whatif.History(context.Background(), "../examples/history", whatif.HistoryOptions{Resource: "apache"})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range timeline.Entries {
		fmt.Println(entry.Time.Format(time.TimeOnly), entry.Decisions)
	}
	// Output:
	// 02:14:07 [Recover apache (node1)]
	// 02:31:40 [Fence (reboot) node1 Move apache (node1 -> node2)]
	// 08:05:12 [Move apache (node2 -> node1)]
}
