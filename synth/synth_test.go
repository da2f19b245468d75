package synth_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
)

var shapes = []synth.Shape{synth.VMs, synth.Stacks, synth.Chains, synth.Remotes}

func cluster(t testing.TB, spec synth.Spec) *model.Cluster {
	t.Helper()
	c, err := synth.Cluster(spec)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func simulate(t *testing.T, c *model.Cluster, events ...model.Event) *pengine.Result {
	t.Helper()
	result, err := pengine.Simulate(c, events...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func stopped(s *pengine.Snapshot) (ids []string) {
	for r := range s.All() {
		if r.Kind == pengine.Primitive && !r.Active && !r.Removed {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func TestSettled(t *testing.T) {
	for _, shape := range shapes {
		for seed, size := range [][2]int{{1, 1}, {1, 45}, {2, 7}, {2, 61}, {3, 100}, {5, 2}, {12, 130}} {
			spec := synth.Spec{Shape: shape, Nodes: size[0], Resources: size[1], Seed: uint64(seed)}
			var xml bytes.Buffer
			if err := cib.Write(&xml, cluster(t, spec)); err != nil {
				t.Fatalf("%+v: %v", spec, err)
			}
			saved, err := cib.Parse("saved", xml.String())
			if err != nil {
				t.Fatalf("%+v: %v", spec, err)
			}
			for _, c := range []*model.Cluster{cluster(t, spec), saved} {
				result := simulate(t, c)
				// With utilization, even an idle transition has a placeholder for each node.
				actions := slices.DeleteFunc(slices.Clone(result.Steps), func(s pengine.Step) bool { return s.Name == "" })
				if len(actions)+len(result.Changes)+len(result.Warnings)+len(stopped(result.Before)) > 0 {
					t.Errorf("%+v: %d actions, changes %v, warnings %v, stopped %v",
						spec, len(actions), result.Changes, result.Warnings, stopped(result.Before))
				}
			}
		}
	}
}

func TestColdClustersStartEverything(t *testing.T) {
	for _, shape := range shapes {
		result := simulate(t, cluster(t, synth.Spec{Shape: shape, Nodes: 4, Resources: 45, Cold: true}))
		for r := range result.Before.All() {
			if r.Active {
				t.Errorf("%s: %s is active in a cold cluster", shape, r.ID)
			}
		}
		// Services wait for the next transition to start on a new remote node.
		if left := stopped(simulate(t, result.Cluster).After); len(left) > 0 {
			t.Errorf("%s: %v did not start", shape, left)
		}
	}
}

func TestLosingTheFirstNodeMovesResourcesAndLosesNone(t *testing.T) {
	for _, shape := range shapes {
		result := simulate(t, cluster(t, synth.Spec{Shape: shape, Nodes: 4, Resources: 45, Seed: 3}), model.NodeFail{Node: "node01"})
		if len(result.Changes) == 0 {
			t.Errorf("%s: nothing changed", shape)
		}
		for _, id := range stopped(result.After) {
			if shape != synth.VMs || strings.HasPrefix(id, "vm") {
				t.Errorf("%s: %s is lost", shape, id)
			}
		}
	}
}

func TestTheSeedDecides(t *testing.T) {
	for _, shape := range shapes {
		spec := synth.Spec{Shape: shape, Nodes: 6, Resources: 45, Seed: 1}
		first := cluster(t, spec)
		if !reflect.DeepEqual(first, cluster(t, spec)) {
			t.Errorf("%s: one seed gave two clusters", shape)
		}
		spec.Seed++
		if reflect.DeepEqual(first, cluster(t, spec)) {
			t.Errorf("%s: two seeds gave one cluster", shape)
		}
	}
}

func TestBadSpecs(t *testing.T) {
	for want, spec := range map[string]synth.Spec{
		`did you mean "stacks"`:    {Shape: "stack", Nodes: 1, Resources: 1},
		"number of nodes":          {Shape: synth.VMs, Resources: 1},
		"number of resources":      {Shape: synth.VMs, Nodes: 1, Resources: -1},
		"limit of 2000000 records": {Shape: synth.VMs, Nodes: 1000, Resources: 2001},
	} {
		if _, err := synth.Cluster(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", spec, err, want)
		}
	}
}

func BenchmarkCluster(b *testing.B) {
	for _, spec := range []synth.Spec{
		{Shape: synth.Stacks, Nodes: 32, Resources: 10_000},
		{Shape: synth.Remotes, Nodes: 500, Resources: 2000},
	} {
		b.Run(fmt.Sprintf("shape=%s", spec.Shape), func(b *testing.B) {
			for b.Loop() {
				cluster(b, spec)
			}
		})
	}
}
