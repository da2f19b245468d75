// Failover builds a cluster in Go, starts it, and then loses a node.
package main

import (
	"fmt"
	"log"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func main() {
	cluster := &model.Cluster{
		Nodes: []model.Node{{Name: "node1"}, {Name: "node2"}},
		Resources: []model.Resource{
			&model.Primitive{ID: "fence", Agent: model.Stonith("fence_sbd")},
			&model.Primitive{ID: "db", Agent: model.OCF("heartbeat", "pgsql")},
			&model.Primitive{ID: "ip", Agent: model.OCF("heartbeat", "IPaddr2")},
		},
		Constraints: []model.Constraint{
			&model.Location{Resource: "db", Node: "node1", Score: 100},
			&model.Colocation{Resource: "ip", With: "db", Score: model.Infinity},
		},
	}

	// Without a status, every node is online and nothing runs yet.
	started, err := pengine.Simulate(cluster)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("db starts on", started.After.Resource("db").Node)

	result, err := pengine.Simulate(started.Cluster, model.NodeFail{Node: "node1"})
	if err != nil {
		log.Fatal(err)
	}
	for _, fencing := range result.Fencings {
		fmt.Println(fencing)
	}
	for _, change := range result.Changes {
		fmt.Println(change)
	}
}
