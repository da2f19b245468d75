// These tests pin down what a cluster does. To record the files in testdata again:
//
//	PACESIM_UPDATE=1 go test ./examples/golden
package golden_test

import (
	"testing"

	"github.com/pacesim/pacesim/golden"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func web(t *testing.T) *model.Cluster {
	t.Helper()
	cluster, _, err := load.File("../clusters/web.crm")
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func TestFailover(t *testing.T) {
	golden.Plan(t, "testdata/failover.plan", web(t), model.NodeFail{Node: "node1"})
}

func TestFirstTransition(t *testing.T) {
	result, err := pengine.Simulate(web(t))
	if err != nil {
		t.Fatal(err)
	}
	golden.Value(t, "testdata/start.json", result.Changes)
}
