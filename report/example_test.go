package report_test

import (
	"context"
	"fmt"
	"log"
	"regexp"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/report"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

func ExampleWriteSettlement() {
	cluster, err := synth.Cluster(synth.Spec{Shape: synth.Chains, Nodes: 3, Resources: 60})
	if err != nil {
		log.Fatal(err)
	}
	ctx, events := context.Background(), []model.Event{model.NodeFail{Node: "node01"}, model.NodeFail{Node: "node02"}}
	settlement, err := whatif.Settle(ctx, cluster, events, pengine.WithGraphDetail())
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	if err := report.WriteSettlement(ctx, &page, settlement, report.Options{Title: "production"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(regexp.MustCompile("<h1>[^,]*").FindString(page.String()))
	// Output: <h1>Quorum is lost
}

func ExampleWrite() {
	cluster, err := synth.Cluster(synth.Spec{Shape: synth.Chains, Nodes: 3, Resources: 60})
	if err != nil {
		log.Fatal(err)
	}
	engine, err := pengine.New(cluster, pengine.WithTrace(), pengine.WithGraphDetail())
	if err != nil {
		log.Fatal(err)
	}
	result, err := engine.Simulate(context.Background(), model.Quorum{Present: false})
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	if err := report.Write(&page, result, report.Options{Title: "production"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(regexp.MustCompile("<h1>.*</h1>").FindString(page.String()))
	// Output: <h1>Quorum is lost, and 60 resources stop.</h1>
}

func ExampleWriteSweep() {
	cluster, err := synth.Cluster(synth.Spec{Shape: synth.Chains, Nodes: 3, Resources: 60})
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := whatif.Sweep(context.Background(), cluster, whatif.SweepOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	if err := report.WriteSweep(&page, sweep, report.Options{Title: "production"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(regexp.MustCompile("<h1>.*</h1>").FindString(page.String()))
	// Output: <h1>None of 3 failures loses a service.</h1>
}
