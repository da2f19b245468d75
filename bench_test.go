package pacesim_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/base/stopwatch"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

var (
	shapes      = []synth.Shape{synth.VMs, synth.Stacks, synth.Chains}
	nodeFailure = model.NodeFail{Node: "node01"}
)

type size struct{ nodes, resources int }

var (
	sizes = []size{{3, 10}, {3, 20}, {8, 100}, {16, 300}, large}
	large = size{32, 1000}
)

// forEach runs a benchmark on a cluster of each shape and size. The names are
// key=value pairs, so that benchstat can make rows and columns of them.
func forEach(b *testing.B, base synth.Spec, shapes []synth.Shape, sizes []size, run func(*testing.B, *model.Cluster)) {
	for _, shape := range shapes {
		for _, size := range sizes {
			b.Run(fmt.Sprintf("shape=%s/size=%dx%d", shape, size.nodes, size.resources), func(b *testing.B) {
				spec := base
				spec.Shape, spec.Nodes, spec.Resources = shape, size.nodes, size.resources
				cluster, err := synth.Cluster(spec)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportAllocs()
				run(b, cluster)
			})
		}
	}
}

func prepare(b *testing.B, cluster *model.Cluster, opts ...pengine.Option) *pengine.Engine {
	engine, err := pengine.New(cluster, opts...)
	if err != nil {
		b.Fatal(err)
	}
	return engine
}

func simulate(b *testing.B, engine *pengine.Engine, events ...model.Event) {
	for b.Loop() {
		result, err := engine.Simulate(b.Context(), events...)
		if err != nil {
			b.Fatal(err)
		}
		if len(result.Steps) == 0 {
			b.Fatal("nothing happened, so nothing was measured")
		}
	}
}

func failOver(b *testing.B, cluster *model.Cluster) { simulate(b, prepare(b, cluster), nodeFailure) }

// BenchmarkSimulate fails a node of a settled cluster that was prepared once.
func BenchmarkSimulate(b *testing.B) { forEach(b, synth.Spec{}, shapes, sizes, failOver) }

// BenchmarkTraced is the same, with the cause of each decision recorded.
func BenchmarkTraced(b *testing.B) {
	forEach(b, synth.Spec{}, shapes, sizes, func(b *testing.B, cluster *model.Cluster) {
		simulate(b, prepare(b, cluster, pengine.WithTrace()), nodeFailure)
	})
}

// BenchmarkHuge is the same, at sizes that Pacemaker does not reach.
func BenchmarkHuge(b *testing.B) {
	forEach(b, synth.Spec{}, shapes, []size{{32, 10000}}, failOver)
	forEach(b, synth.Spec{}, []synth.Shape{synth.Remotes}, []size{{500, 2000}}, failOver)
}

// BenchmarkCold probes and starts everything.
func BenchmarkCold(b *testing.B) {
	forEach(b, synth.Spec{Cold: true}, shapes, sizes, func(b *testing.B, cluster *model.Cluster) {
		simulate(b, prepare(b, cluster))
	})
}

// BenchmarkSweep settles the failure of each node in turn, on one core.
func BenchmarkSweep(b *testing.B) {
	sweep := func(b *testing.B, cluster *model.Cluster) {
		for b.Loop() {
			if _, err := whatif.Sweep(b.Context(), cluster, whatif.SweepOptions{Workers: 1}); err != nil {
				b.Fatal(err)
			}
		}
	}
	forEach(b, synth.Spec{}, shapes, []size{{8, 100}, large}, sweep)
}

// BenchmarkPrepare is what the others leave out.
func BenchmarkPrepare(b *testing.B) {
	forEach(b, synth.Spec{}, shapes, sizes, func(b *testing.B, cluster *model.Cluster) {
		for b.Loop() {
			prepare(b, cluster)
		}
	})
}

// BenchmarkRead reads the cluster from XML.
func BenchmarkRead(b *testing.B) {
	forEach(b, synth.Spec{}, shapes, []size{large}, func(b *testing.B, cluster *model.Cluster) {
		var xml bytes.Buffer
		if err := cib.Write(&xml, cluster); err != nil {
			b.Fatal(err)
		}
		b.SetBytes(int64(xml.Len()))
		for b.Loop() {
			if _, err := cib.Read(bytes.NewReader(xml.Bytes())); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkReadJSON reads it from JSON.
func BenchmarkReadJSON(b *testing.B) {
	forEach(b, synth.Spec{}, shapes, []size{large}, func(b *testing.B, cluster *model.Cluster) {
		text, err := cluster.MarshalJSON()
		if err != nil {
			b.Fatal(err)
		}
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			if err := new(model.Cluster).UnmarshalJSON(text); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkPhase splits BenchmarkSimulate up. A phase cannot run alone, so each
// benchmark runs them all, and reports the share of one.
func BenchmarkPhase(b *testing.B) {
	forEach(b, synth.Spec{}, shapes, []size{large}, func(b *testing.B, cluster *model.Cluster) {
		var watch stopwatch.Watch
		engine := prepare(b, cluster, pengine.WithObserver(watch.Begin))
		measure := func(b *testing.B, runs int) []stopwatch.Cost {
			costs, err := watch.Measure(runs, func() error {
				_, err := engine.Simulate(b.Context(), nodeFailure)
				return err
			})
			if err != nil {
				b.Fatal(err)
			}
			return costs
		}
		for i, cost := range measure(b, 1) {
			b.Run("phase="+cost.Phase, func(b *testing.B) {
				cost := measure(b, b.N)[i]
				b.ReportAllocs()
				b.ReportMetric(float64(cost.Time.Nanoseconds()), "ns/op")
				b.ReportMetric(float64(cost.Bytes), "B/op")
				b.ReportMetric(float64(cost.Allocs), "allocs/op")
			})
		}
	})
}
