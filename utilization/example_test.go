package utilization_test

import (
	"fmt"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
	"github.com/pacesim/pacesim/utilization"
)

// Each machine goes to the node that has the most room at that moment.
func Example() {
	memory := func(amount int) sched.Settings { return sched.Settings{model.Amount("memory", amount)} }
	nodes := []*sched.Node{
		{ID: 0, Name: "large", Utilization: memory(16)},
		{ID: 1, Name: "small", Utilization: memory(8)},
	}
	machines := []*sched.Resource{
		{ID: 0, Name: "db", Utilization: memory(12)},
		{ID: 1, Name: "web", Utilization: memory(2)},
	}
	ledger := utilization.NewLedger(nodes, machines)
	for _, machine := range machines {
		n := ledger.Roomiest(nodes)
		ledger.Consume(n, machine)
		fmt.Printf("%s on %s, which has %s left\n", machine.Name, n.Name, ledger.Remaining(n)[0].Value)
	}
	// Output:
	// db on large, which has 4 left
	// web on small, which has 6 left
}
