// Readcib tells where a cluster's resources run, and where they would go if
// each node in turn were lost.
//
//	go run ./examples/readcib examples/clusters/database.xml
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: readcib CIB")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	cluster, err := cib.ReadFile(path)
	if err != nil {
		return err
	}
	// One engine answers any number of questions.
	engine, err := pengine.New(cluster)
	if err != nil {
		return err
	}
	for _, node := range engine.Status().Nodes {
		fmt.Printf("%s runs %v. Without it:\n", node.Name, node.Resources)
		result, err := engine.Simulate(context.Background(), model.NodeFail{Node: node.Name})
		if err != nil {
			return err
		}
		for _, change := range result.Changes {
			fmt.Println(" ", change)
		}
	}
	return nil
}
