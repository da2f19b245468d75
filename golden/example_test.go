package golden_test

import (
	"testing"

	"github.com/pacesim/pacesim/golden"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
)

// The folder examples/golden has this as a test that runs.
func ExamplePlan() {
	var t *testing.T // that of your test
	cluster, _, err := load.File("cluster.crm")
	if err != nil {
		t.Fatal(err)
	}
	golden.Plan(t, "testdata/failover.plan", cluster, model.NodeFail{Node: "node1"})
}
