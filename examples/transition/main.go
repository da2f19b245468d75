// Transition walks the graph of a failover with gonum, and prints its actions in
// waves: each wave waits only for those before it.
//
//	go run ./examples/transition examples/clusters/database.xml db2
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/topo"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: transition CIB NODE")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(path, node string) error {
	cluster, err := cib.ReadFile(path)
	if err != nil {
		return err
	}
	result, err := pengine.Simulate(cluster, model.NodeFail{Node: node})
	if err != nil {
		return err
	}
	graph := result.Transition.Graph()
	sorted, err := topo.Sort(graph)
	if err != nil {
		return fmt.Errorf("the actions wait for each other: %w", err)
	}

	var waves [][]string
	wavesUntilDone := map[int64]int{}
	for _, vertex := range sorted {
		wave := 0
		for inputs := graph.To(vertex.ID()); inputs.Next(); {
			wave = max(wave, wavesUntilDone[inputs.Node().ID()])
		}
		// A pseudo-action takes no time.
		if action := result.Transition.Action(int(vertex.ID())); action.Kind != pengine.PseudoAction {
			if wave == len(waves) {
				waves = append(waves, nil)
			}
			waves[wave] = append(waves[wave], strings.TrimSpace(fmt.Sprint(action.Resource, " ", action.Operation, " on ", action.Node)))
			wave++
		}
		wavesUntilDone[vertex.ID()] = wave
	}
	for i, actions := range waves {
		slices.Sort(actions)
		fmt.Printf("%d. %s\n", i+1, strings.Join(actions, ", "))
	}
	return nil
}
