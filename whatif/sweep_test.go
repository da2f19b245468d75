package whatif_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

const (
	// pinned adds to shop a resource that can only run on n3.
	pinned = "primitive tape Dummy\nlocation tape-3 tape rule -inf: #uname ne n3\n"
	// edge adds a remote node, and a resource that needs it.
	edge = "primitive far ocf:pacemaker:remote op monitor interval=30s\nprimitive sensor Dummy\nlocation sensor-far sensor rule -inf: #uname ne far\n"
	pair = "node a\nnode b\nprimitive fence stonith:fence_xvm\nprimitive x Dummy\n"
)

func swept(t testing.TB, cluster *model.Cluster, options whatif.SweepOptions) *whatif.SweepResult {
	t.Helper()
	result, err := whatif.Sweep(t.Context(), cluster, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func synthetic(t testing.TB, spec synth.Spec) *model.Cluster {
	t.Helper()
	cluster, err := synth.Cluster(spec)
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func TestSweepEqualsSettle(t *testing.T) {
	clusters := map[string]*model.Cluster{"shop": running(t, shop+pinned+edge)}
	for _, shape := range []synth.Shape{synth.VMs, synth.Stacks, synth.Chains, synth.Remotes} {
		clusters[string(shape)] = synthetic(t, synth.Spec{Shape: shape, Nodes: 3, Resources: 8})
	}
	for name, cluster := range clusters {
		t.Run(name, func(t *testing.T) {
			options := whatif.SweepOptions{Nodes: 2, Resources: true, Workers: 1}
			result := swept(t, cluster, options)
			for _, scenario := range result.Scenarios {
				s := settled(t, cluster, scenario.Events...)
				if !cmp.Equal(s.Effects, scenario.Effects) || !slices.Equal(s.Fenced, scenario.Fenced) || s.Settled != scenario.Settled {
					t.Errorf("when %s, a sweep gives %v, but settling gives %v", scenario.Name, scenario.Effects, s.Effects)
				}
			}
			for _, options.Workers = range []int{2, 7} {
				if diff := cmp.Diff(result, swept(t, cluster, options)); diff != "" {
					t.Errorf("with %d workers:\n%s", options.Workers, diff)
				}
			}
		})
	}
}

func TestSweepLosses(t *testing.T) {
	for name, test := range map[string]struct {
		config  string
		options whatif.SweepOptions
		want    string // the scenarios that leave something unmet
	}{
		"sound":           {shop, whatif.SweepOptions{Resources: true}, ""},
		"pinned":          {shop + pinned, whatif.SweepOptions{}, "n3 fails [tape]"},
		"not required":    {shop + pinned, whatif.SweepOptions{Require: []string{"web", "dbs"}}, ""},
		"remote":          {shop + edge, whatif.SweepOptions{}, "far fails [sensor]"},
		"pairs":           {shop, whatif.SweepOptions{Nodes: 2, Require: []string{"ip"}}, "n1 and n2 fail [ip], n1 and n3 fail [ip], n2 and n3 fail [ip]"},
		"quorum kept":     {shop, whatif.SweepOptions{Nodes: 2, Voting: whatif.Voting{Quorum: new(true)}}, ""},
		"quorum device":   {shop, whatif.SweepOptions{Nodes: 2, Voting: whatif.Voting{ExtraVotes: 2}}, ""},
		"two nodes":       {pair, whatif.SweepOptions{}, ""},
		"two nodes alone": {pair, whatif.SweepOptions{Voting: whatif.Voting{NoTwoNode: true}}, "a fails [x], b fails [x]"},
		"stop that waits": {
			shop + "primitive app Dummy\nlocation app-1 app 100: n1\nprimitive base Dummy\nlocation base-2 base 100: n2\norder first base app",
			whatif.SweepOptions{Nodes: 2, Require: []string{"base"}}, "n1 and n2 fail [base], n1 and n3 fail [base], n2 and n3 fail [base]",
		},
		"fencing costs quorum": {
			pair + "primitive y Dummy op monitor interval=5s on-fail=fence",
			whatif.SweepOptions{Resources: true, Require: []string{"y"}, Voting: whatif.Voting{NoTwoNode: true}}, "a fails [y], b fails [y], y fails on a [y]",
		},
		"on-fail=block": {pair + "primitive y Dummy op monitor interval=5s on-fail=block", whatif.SweepOptions{Resources: true}, "x fails on b [x], y fails on a [y]"},
	} {
		result := swept(t, running(t, test.config), test.options)
		var got []string
		for _, s := range result.Scenarios {
			if len(s.Unmet) > 0 {
				got = append(got, fmt.Sprint(s.Name, " ", s.Unmet))
			}
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != test.want || result.Survives() != (test.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestSweepWhileAConnectionIsRecovered(t *testing.T) {
	cluster := running(t, shop+edge)
	host := settled(t, cluster).After.Resource("far").Node
	recovering, err := pengine.Simulate(cluster, model.NodeFail{Node: host})
	if err != nil {
		t.Fatal(err)
	}
	result := swept(t, recovering.Input, whatif.SweepOptions{Require: []string{"sensor"}})
	if !slices.Contains(result.SinglePoints, "far fails") {
		t.Errorf("single points: %v", result.SinglePoints)
	}
}

func TestSweepCapacity(t *testing.T) {
	result := swept(t, running(t, `
node a utilization ram=8
node b utilization ram=4
primitive vm Dummy utilization ram=6
property stonith-enabled=false placement-strategy=utilization`), whatif.SweepOptions{})
	worst := result.Scenarios[0]
	got := slices.Concat(result.Capacity, worst.Capacity)
	if want := []whatif.Capacity{{Name: "ram", Total: 12, Free: 6}, {Name: "ram", Total: 4, Free: 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !slices.Equal(result.SinglePoints, []string{"a fails"}) || !strings.Contains(worst.Losses[0].Reason, "ram") {
		t.Errorf("single points: %v, causes: %v", result.SinglePoints, worst.Losses)
	}
}

func TestShardsCoverTheSweep(t *testing.T) {
	cluster, options := running(t, shop), whatif.SweepOptions{Nodes: 3, Resources: true}
	names := func() (list []string) {
		for _, s := range swept(t, cluster, options).Scenarios {
			list = append(list, s.Name)
		}
		return list
	}
	want := slices.Sorted(slices.Values(names()))
	for _, options.Shards = range []int{1, 4, 20} {
		var got []string
		for options.Shard = 1; options.Shard <= options.Shards; options.Shard++ {
			got = append(got, names()...)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) || len(want) != 7+6 {
			t.Errorf("%d shards try %q, want %q", options.Shards, got, want)
		}
	}
}

func TestSweepCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := whatif.Sweep(ctx, running(t, shop), whatif.SweepOptions{Nodes: 3, Workers: 1, Progress: func(done, _ int) {
		if done == 2 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || len(result.Scenarios) < 2 || result.Untried < 1 || len(result.Scenarios)+result.Untried != 7 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestSweepRefuses(t *testing.T) {
	for want, test := range map[string]struct {
		cluster *model.Cluster
		options whatif.SweepOptions
	}{
		`did you mean "web"`:        {running(t, shop), whatif.SweepOptions{Require: []string{"wep"}}},
		"off is required, but":      {running(t, shop+"primitive off Dummy meta target-role=Stopped"), whatif.SweepOptions{Require: []string{"off"}}},
		"no shard 3 of 2":           {running(t, shop), whatif.SweepOptions{Shard: 3, Shards: 2}},
		"no service is running":     {running(t, "node a\nprimitive x Dummy"), whatif.SweepOptions{}},
		pengine.ErrTooLarge.Error(): {synthetic(t, synth.Spec{Shape: synth.VMs, Nodes: 32, Resources: 2}), whatif.SweepOptions{Nodes: 16}},
	} {
		if _, err := whatif.Sweep(t.Context(), test.cluster, test.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkSweep(b *testing.B) {
	cluster := synthetic(b, synth.Spec{Shape: synth.Stacks, Nodes: 32, Resources: 1000})
	b.ReportAllocs()
	for b.Loop() {
		if result := swept(b, cluster, whatif.SweepOptions{}); len(result.Scenarios) != 32 {
			b.Fatalf("tried %d failures", len(result.Scenarios))
		}
	}
}

func TestALossNamesMoreThanItsFailure(t *testing.T) {
	const start = "node a\nnode b\nnode c\nprimitive f stonith:fence_xvm\nprimitive x Dummy\nprimitive y Dummy\n"
	slow := whatif.Options{OperationTimes: []whatif.OperationTime{{Resource: "y", Action: model.Stop, Duration: time.Hour}}}
	for want, test := range map[string]struct {
		config  string
		options whatif.Options
		events  []model.Event
	}{
		"clone-min=3": {"clone xs x meta clone-min=3\norder o xs y", whatif.Options{}, []model.Event{model.NodeFail{Node: "a"}}},
		"timed out":   {"op_defaults on-fail=block", slow, []model.Event{model.ResourceMove{Resource: "y"}}},
	} {
		cluster, err := crmsh.Parse("", start+test.config)
		if err != nil {
			t.Fatal(err)
		}
		live, err := whatif.Open(t.Context(), cluster, test.options)
		if err != nil {
			t.Fatal(err)
		}
		settled, err := live.Apply(t.Context(), test.events...)
		if err != nil {
			t.Fatal(err)
		}
		losses, err := settled.Losses(t.Context())
		if err != nil || len(losses) != 1 || !strings.Contains(losses[0].Reason, want) {
			t.Errorf("got %v, %v, want %q", losses, err, want)
		}
	}
}
