// Drain decides whether a node may be put in standby. It exits with status 1,
// and says why, if a service would be lost.
//
//	go run ./examples/drain examples/clusters/database.xml db2
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: drain CLUSTER NODE...")
	}
	safe, err := mayDrain(context.Background(), os.Args[1], os.Args[2:]...)
	if err != nil {
		log.Fatal(err)
	}
	if !safe {
		os.Exit(1)
	}
}

func mayDrain(ctx context.Context, path string, nodes ...string) (safe bool, err error) {
	cluster, _, err := load.File(path)
	if err != nil {
		return false, err
	}
	if !whatif.HasState(cluster) {
		return false, fmt.Errorf("%s does not say what is running", path)
	}
	var events []model.Event
	for _, node := range nodes {
		events = append(events, model.NodeStandby{Node: node})
	}
	course, err := whatif.Settle(ctx, cluster, events, pengine.WithTrace())
	if err != nil {
		return false, err
	}
	why, err := explain.New(course.Last)
	if err != nil {
		return false, err
	}

	safe = course.Settled
	for _, effect := range course.Effects {
		if effect.Kind != whatif.Lost && effect.Kind != whatif.Unpromoted {
			fmt.Println(effect)
			continue
		}
		answer, err := why.Resource(effect.Resource)
		if err != nil {
			return false, err
		}
		fmt.Println(answer.Summary)
		safe = false
	}
	return safe, nil
}
