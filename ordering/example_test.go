package ordering_test

import (
	"fmt"
	"iter"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// independent is the [ordering.Placement] of primitives without colocations.
type independent struct{}

func (independent) Partner(_, _ *sched.Resource, _ bool) *sched.Resource { return nil }

func (independent) Partners(*sched.Resource, bool) func(*sched.Resource) *sched.Resource {
	return func(*sched.Resource) *sched.Resource { return nil }
}

func (independent) AssignNowhere(*sched.Resource, sched.Cause) {}

func (independent) Followers(*sched.Resource) iter.Seq[ordering.Follower] {
	return func(func(ordering.Follower) bool) {}
}

// Starting db draws in the start of web, which is ordered after it.
func Example() {
	node := &sched.Node{Name: "n1", Flags: sched.Online}
	db := &sched.Resource{ID: 0, Name: "db", Flags: sched.Managed}
	web := &sched.Resource{ID: 1, Name: "web", Flags: sched.Managed}

	g := ordering.NewGraph(2, false)
	g.Require(g.Add(db, ordering.Start.Key(), node), sched.Cause{Kind: model.CauseRoleChange})
	g.Add(web, ordering.Start.Key(), node) // optional so far
	g.Record(ordering.Each(db, ordering.Start), ordering.Each(web, ordering.Start), ordering.Ordered|ordering.FirstImpliesThen)

	g.Settle([]*sched.Resource{db, web}, independent{})
	for _, a := range g.Actions() {
		g.Offer(a)
	}
	for _, synapse := range g.Synapses() {
		fmt.Println(g.Text(synapse.Action))
		for _, input := range synapse.Inputs {
			fmt.Printf("  after %s, due to %s\n", g.Text(input.First), g.ReasonText(synapse.Action))
		}
	}
	// Output:
	// db_start_0
	// web_start_0
	//   after db_start_0, due to required db start
}
