// This benchmark compares two placement strategies: what a failover costs to
// work out, how many machines it moves, and how full it leaves the fullest node.
//
//	go test ./examples/strategies -bench . -count 10 > strategies.txt
//	benchstat -col /strategy strategies.txt
package strategies_test

import (
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

var failure = model.NodeFail{Node: "node01"}

// prepare returns an engine for virtual machines that were placed by a strategy.
func prepare(tb testing.TB, strategy model.Strategy) *pengine.Engine {
	tb.Helper()
	cold, err := synth.Cluster(synth.Spec{Shape: synth.VMs, Nodes: 8, Resources: 100, Cold: true})
	if err != nil {
		tb.Fatal(err)
	}
	choice := model.SetOption{Name: "placement-strategy", Value: string(strategy)}
	started, err := whatif.Settle(tb.Context(), cold, []model.Event{choice})
	if err != nil {
		tb.Fatal(err)
	}
	engine, err := pengine.New(started.Cluster)
	if err != nil {
		tb.Fatal(err)
	}
	return engine
}

// busiest returns the most resources that any node runs.
func busiest(status *pengine.Snapshot) (most int) {
	for _, node := range status.Nodes {
		most = max(most, len(node.Resources))
	}
	return most
}

func BenchmarkFailover(b *testing.B) {
	for _, strategy := range []model.Strategy{model.BalancedStrategy, model.MinimalStrategy} {
		b.Run("strategy="+string(strategy), func(b *testing.B) {
			engine := prepare(b, strategy)
			var result *pengine.Result
			for b.Loop() {
				var err error
				if result, err = engine.Simulate(b.Context(), failure); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(result.Changes)), "changes")
			b.ReportMetric(float64(busiest(result.After)), "on-busiest-node")
		})
	}
}

func TestMinimalPacksNodesMoreTightly(t *testing.T) {
	balanced, minimal := busiest(prepare(t, model.BalancedStrategy).Status()), busiest(prepare(t, model.MinimalStrategy).Status())
	if minimal <= balanced {
		t.Errorf("the busiest node runs %d resources with minimal, and %d with balanced", minimal, balanced)
	}
}
