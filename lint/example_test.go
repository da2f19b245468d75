package lint_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func mistypedCluster() *model.Cluster {
	return &model.Cluster{
		Options: model.Set(model.Fencing(false)),
		Nodes:   []model.Node{{Name: "alpha"}, {Name: "beta"}},
		Resources: []model.Resource{
			&model.Primitive{ID: "db", Agent: model.Agent{Class: "systemd", Type: "postgresql"}, Operations: []model.Operation{{Name: model.Monitor, Interval: "30s"}}},
		},
		Constraints: []model.Constraint{
			&model.Location{ID: "db-home", Resource: "db", Node: "btea", Score: 100},
		},
	}
}

func ExampleCheck() {
	findings, err := lint.Check(context.Background(), mistypedCluster(), lint.Options{Ignore: []lint.Rule{"fencing-disabled"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f)
		fmt.Println("fix:", f.Fix)
	}
	// Output:
	// warning: db-home names the node "btea", which the cluster does not have (did you mean "beta"?), so it does nothing for db [unknown-node]
	// fix: correct the name, or remove db-home if the node is gone
}

func ExampleCheckPlan() {
	result, err := pengine.Simulate(mistypedCluster())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("db runs on", result.After.Resource("db").Node)
	for _, f := range lint.CheckPlan(result) {
		fmt.Println(f.Rule, f.Element)
	}
	// Output:
	// db runs on alpha
	// unknown-node db-home
}
