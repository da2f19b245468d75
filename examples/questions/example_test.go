// Package questions_test asks what no single failure tells: how many it takes, what a rack
// costs, how much room is left, and what to change.
package questions_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/whatif"
)

func open(path string) *whatif.Live {
	configuration, _, err := load.File(path)
	if err != nil {
		log.Fatal(err)
	}
	cluster, err := whatif.Open(context.Background(), configuration, whatif.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return cluster
}

func Example_weakest() {
	result, err := open("racks.crm").Weakest(context.Background(), whatif.WeakestOptions{AtLeast: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, weakness := range result.Weakest {
		fmt.Println(weakness.Resource, weakness.FailedNodes, "proven:", weakness.Proven)
	}
	fmt.Println("takes three failures:", result.Holds())
	// Output:
	// backup [a1 a2] proven: true
	// db [a1 b1 c1] proven: true
	// web [a1 a2 b1 b2] proven: true
	// takes three failures: false
}

func Example_racks() {
	result, err := open("racks.crm").Sweep(context.Background(), whatif.SweepOptions{By: "rack"})
	if err != nil {
		log.Fatal(err)
	}
	for _, scenario := range result.Scenarios {
		fmt.Printf("if %s, lost: %v\n", scenario.Name, scenario.Lost)
	}
	// Output:
	// if rack a fails, lost: [backup]
	// if rack b fails, lost: []
	// if rack c fails, lost: []
}

func Example_headroom() {
	room, err := open("racks.crm").Headroom(context.Background(), whatif.HeadroomOptions{Like: "web", Survive: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d fit; one more lacks %s if %s\n", room.Fit, room.Limit.Dimension, room.Limit.Failure)
	// Output:
	// 6 fit; one more lacks memory if a1 fails
}

func Example_cure() {
	cures, err := open("gaps.crm").Cure(context.Background(), whatif.SweepOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, fix := range cures.Fixes {
		for _, edit := range fix.Edits {
			fmt.Println(fix.Saves, edit.Pcs[0])
		}
	}
	fmt.Println("still failing:", cures.Uncured)
	// Output:
	// [db] pcs node utilization n2 memory=48
	// [web] pcs stonith update fence 'pcmk_host_list=n1 n2 n3'
	// still failing: []
}
