package sched_test

import (
	"fmt"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// A traced table remembers the cause of each change to a score.
func ExampleTable() {
	nodes := []*sched.Node{{ID: 0, Name: "n1"}, {ID: 1, Name: "n2"}}
	var table sched.Table
	for _, n := range nodes {
		table.Set(n, 0, sched.Cause{})
	}

	table.StartTrace()
	table.Add(nodes[0], 50, sched.Cause{Kind: model.CauseLocationConstraint, Name: "prefer-n1"})
	table.Add(nodes[1], 100, sched.Cause{Kind: model.CauseStickiness})
	table.Add(nodes[1], -model.Infinity, sched.Cause{Kind: model.CauseMigrationThreshold})

	for _, step := range table.Steps(nodes) {
		fmt.Printf("%s: %v by %s\n", step.Node.Name, step.After, step.Cause.Kind)
	}
	// Output:
	// n1: 50 by location
	// n2: 100 by stickiness
	// n2: -INFINITY by migration-threshold
}
