package pengine_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph/topo"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func dummy(id string) *model.Primitive {
	return &model.Primitive{ID: id, Agent: model.OCF("pacemaker", "Dummy")}
}

// twoNodes returns a cluster that has yet to start its database.
func twoNodes() *model.Cluster {
	return &model.Cluster{
		Options:     model.Set(model.Fencing(false)),
		Nodes:       []model.Node{{Name: "node1"}, {Name: "node2"}},
		Resources:   []model.Resource{dummy("db")},
		Constraints: []model.Constraint{&model.Location{ID: "db-prefers-node2", Resource: "db", Node: "node2", Score: 50}},
	}
}

func ExampleSimulate() {
	cluster := &model.Cluster{
		Nodes: []model.Node{{Name: "node1"}, {Name: "node2"}},
		Resources: []model.Resource{
			&model.Primitive{ID: "db", Agent: model.OCF("heartbeat", "pgsql")},
			&model.Primitive{ID: "ipmi", Agent: model.Stonith("fence_ipmilan")},
		},
	}
	// Nothing runs yet, so the first transition starts everything.
	started, err := pengine.Simulate(cluster)
	if err != nil {
		log.Fatal(err)
	}
	failed, err := pengine.Simulate(started.Cluster, model.NodeFail{Node: "node1"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(failed.Fencings[0])
	fmt.Println(failed.Changes[0])
	fmt.Println("db now runs on", failed.After.Resource("db").Nodes)
	// Output:
	// Fence (reboot) node1 'peer is no longer part of the cluster'
	// Move db (node1 -> node2)
	// db now runs on [node2]
}

// An engine prepares a cluster once, and answers any number of questions.
func ExampleNew() {
	engine, err := pengine.New(twoNodes())
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range engine.Status().Nodes {
		result, err := engine.Simulate(context.Background(), model.NodeDown{Node: node.Name})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("without", node.Name+":", result.Changes)
	}
	// Output:
	// without node1: [Start db (node2)]
	// without node2: [Start db (node1)]
}

func ExampleWithScores() {
	engine, err := pengine.New(twoNodes(), pengine.WithScores())
	if err != nil {
		log.Fatal(err)
	}
	result, err := engine.Simulate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range result.Log {
		fmt.Println(entry.Resource, entry.Node, entry.Score)
	}
	// Output:
	// db node1 0
	// db node2 50
}

func ExampleWithTrace() {
	engine, err := pengine.New(twoNodes(), pengine.WithTrace())
	if err != nil {
		log.Fatal(err)
	}
	result, err := engine.Simulate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, score := range result.Trace.Resource("db").Scores {
		for _, part := range score.Contributions {
			fmt.Println(score.Node, "gets", part.Amount, "from", part.Cause.Name)
		}
	}
	// Output:
	// node2 gets 50 from db-prefers-node2
}

func ExampleTransition_Graph() {
	result, err := pengine.Simulate(twoNodes(), model.NodeDown{Node: "node1"})
	if err != nil {
		log.Fatal(err)
	}
	sorted, err := topo.Sort(result.Transition.Graph())
	if err != nil {
		log.Fatal(err)
	}
	for _, vertex := range sorted {
		action := result.Transition.Action(int(vertex.ID()))
		fmt.Println(action.Operation, action.Resource, "on", action.Node)
	}
	// Output:
	// monitor db on node2
	// start db on node2
}
