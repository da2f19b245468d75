package colocation_test

import (
	"context"
	"fmt"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Scores flow both ways: the dependent's wishes go into placing the primary, and
// the primary's node then binds the dependent.
func Example() {
	nodes := []*sched.Node{
		{ID: 0, Name: "n1", Flags: sched.Online, Attributes: sched.Settings{model.Pair("#uname", "n1")}},
		{ID: 1, Name: "n2", Flags: sched.Online, Attributes: sched.Settings{model.Pair("#uname", "n2")}},
	}
	ip, web := &sched.Resource{ID: 0, Name: "ip"}, &sched.Resource{ID: 1, Name: "web"}
	for _, n := range nodes {
		ip.Allowed.Set(n, 0, sched.Cause{})
		web.Allowed.Set(n, 0, sched.Cause{})
	}
	web.Allowed.Add(nodes[1], 100, sched.Cause{})

	g := colocation.NewGraph(context.Background(), nodes, 2)
	g.Add(colocation.Colocation{ID: "web-with-ip", Dependent: web, Primary: ip, Score: model.Infinity})
	g.Seal()

	g.MergeDependent(&ip.Allowed, ip, g.Dependents(ip)[0], 0)
	fmt.Println("ip:", ip.Allowed.Scores())

	ip.Assigned, ip.Flags = nodes[1], sched.Decided
	g.Apply(web, g.Primaries(web)[0], nil) // only collectives need a Placer
	fmt.Println("web:", web.Allowed.Scores())
	// Output:
	// ip: [0 100]
	// web: [-INFINITY 100]
}
