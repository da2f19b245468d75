package whatif_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

const threeNodes = `
node a
node b
node c
primitive fence stonith:fence_sbd
primitive x Dummy op monitor interval=10s
location x-a x 10: a
`

func parsedCRM(t *testing.T, config string) *model.Cluster {
	t.Helper()
	cluster, err := crmsh.Parse("test", config)
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func liveCluster(t *testing.T, config string) *whatif.Live {
	t.Helper()
	l, err := whatif.Open(t.Context(), parsedCRM(t, config), whatif.Options{Command: []string{"my cluster.crm"}})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func ExampleOpen() {
	ctx := context.Background()
	cluster, _, err := load.File("../examples/clusters/web.crm")
	if err != nil {
		panic(err)
	}
	running, err := whatif.Open(ctx, cluster, whatif.Options{FenceTime: 4 * time.Second})
	if err != nil {
		panic(err)
	}
	// Both questions start from the same state.
	for _, events := range [][]model.Event{
		{model.NodeFail{Node: "node1"}},
		{model.NodeFail{Node: "node1"}, model.FenceFails{Node: "node1"}},
	} {
		after, err := running.Apply(ctx, events...)
		if err != nil {
			panic(err)
		}
		if longest := after.Longest(); longest != nil {
			fmt.Println(longest, "after", longest.Outage.Expected())
		}
		for _, hazard := range after.Hazards {
			fmt.Println(hazard)
		}
	}
	// Output:
	// apache moved (node1 -> node2) after 14.6s
	// node1 cannot be fenced: every attempt fails
}

func TestSettleStartsAConfigurationFirst(t *testing.T) {
	s, err := whatif.Settle(t.Context(), parsedCRM(t, threeNodes), []model.Event{model.NodeFail{Node: "c"}})
	if err != nil || len(s.Effects) > 0 || !slices.Equal(s.Fenced, []string{"c"}) {
		t.Errorf("the failure of an idle node gives %+v, %v", s, err)
	}
}

func TestSweepVerdicts(t *testing.T) {
	given := func(events ...model.Event) whatif.SweepOptions { return whatif.SweepOptions{Given: events} }
	for name, test := range map[string]struct {
		config  string
		options whatif.SweepOptions
		want    string
	}{
		"in time":  {threeNodes, whatif.SweepOptions{Within: 22 * time.Second}, "None of 3 failures loses a service, or keeps one down for more than 22 s."},
		"too late": {threeNodes, whatif.SweepOptions{Within: 20 * time.Second}, "1 of 3 failures keeps a service down for more than 20 s."},
		"a shard":  {threeNodes, whatif.SweepOptions{Shard: 1, Shards: 3}, "None of 1 failure loses a service. This is only shard 1 of 3."},
		"splits":   {threeNodes, whatif.SweepOptions{Splits: true}, "None of 5 failures loses a service. 1 more split was left out as alike."},
		"a pattern": {
			threeNodes + "primitive y Dummy\nlocation y-a y rule -inf: #uname ne a", whatif.SweepOptions{Require: []string{"x*"}},
			"None of 3 failures loses a required service.",
		},
		"given events that lose": {
			threeNodes, given(model.ResourceDisable{Resource: "x"}), "The given events lose x, before any failure. 3 of 3 failures lose a service.",
		},
		"given events that hold": {
			threeNodes, given(model.ResourceCannotStart{Resource: "x"}), "1 of 3 failures loses a service.",
		},
		"a failure without end": {
			threeNodes + "primitive y Dummy\nlocation y-c y 9: c\nproperty start-failure-is-fatal=false",
			whatif.SweepOptions{Require: []string{"x"}, Given: []model.Event{model.ResourceCannotStart{Resource: "y"}}},
			"After 1 of 3 failures the cluster never settles.",
		},
	} {
		result, err := liveCluster(t, test.config).Sweep(t.Context(), test.options)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(result.Verdict(), " "); got != test.want || result.Survives() != strings.HasPrefix(got, "None") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestARowSaysHowToReproduceIt(t *testing.T) {
	options := whatif.SweepOptions{Given: []model.Event{model.NodeStandby{Node: "b"}, model.SetParameter{Resource: "x", Name: "password", Value: "hunter2"}}}
	result, err := liveCluster(t, threeNodes).Sweep(t.Context(), options)
	const want = "pacesim simulate 'my cluster.crm' --standby b --set-param 'password@x=<hidden>' --then --node-fail a --settle"
	if err != nil || result.Scenarios[0].Command != want {
		t.Errorf("got %q, %v", result.Scenarios[0].Command, err)
	}
}

// Leaving splits out as alike must not hide one that loses something.
func TestAlikeSplitsAgainstAllSplits(t *testing.T) {
	for seed := range uint64(15) {
		r := rand.New(rand.NewPCG(seed, 3))
		nodes := []string{"a", "b", "c", "d", "e"}[:4+r.IntN(2)]
		some := func() string { return nodes[r.IntN(len(nodes))] }
		config := fmt.Sprintf("node %s\nprimitive f stonith:fence_xvm params pcmk_host_list=%q\nlocation lf f -inf: %s\nprimitive x Dummy\nlocation l x -inf: %s\n",
			strings.Join(nodes, "\nnode "), strings.Join(nodes[r.IntN(2):], " "), some(), some())
		config += []string{"", "property no-quorum-policy=freeze", "property stonith-watchdog-timeout=9"}[r.IntN(3)]
		l := liveCluster(t, config)
		result, err := l.Sweep(t.Context(), whatif.SweepOptions{Splits: true})
		if err != nil {
			t.Fatal(err)
		}
		tried := map[string]bool{}
		for _, s := range result.Scenarios {
			if s.Sides != nil {
				tried[fmt.Sprint(len(s.Sides[0]), s.Unmet)] = true
			}
		}
		for mask := 1; mask < 1<<(len(nodes)-1); mask++ {
			side := slices.DeleteFunc(slices.Clone(nodes), func(n string) bool { return mask>>slices.Index(nodes, n)&1 == 0 })
			s, err := l.Apply(t.Context(), model.Split{Sides: [][]string{side}})
			if err != nil {
				t.Fatal(err)
			}
			unmet := []string{}
			if slices.ContainsFunc(s.Effects, whatif.Effect.IsLoss) {
				unmet = []string{"x"}
			}
			if !tried[fmt.Sprint(min(len(side), len(nodes)-len(side)), unmet)] {
				t.Errorf("seed %d: no split that was tried is like that of %v, which loses %v:\n%s", seed, side, unmet, config)
			}
		}
	}
}

func TestWhatAChangeCosts(t *testing.T) {
	const maintenance = "property maintenance-mode=true\n"
	sweeping := whatif.DiffOptions{Sweep: &whatif.SweepOptions{Resources: true}}
	allowing := func(kind whatif.Disturbance) whatif.DiffOptions {
		return whatif.DiffOptions{Allow: []whatif.Allowance{{Kind: kind, Resource: "x"}}}
	}
	changed := func(old, replacement string) string { return strings.Replace(threeNodes, old, replacement, 1) }
	for name, test := range map[string]struct {
		proposed string
		options  whatif.DiffOptions
		harmless bool
		want     string
	}{
		"a resource without a place": {threeNodes + "primitive y Dummy\nlocation l y rule -inf: defined #uname", whatif.DiffOptions{}, false, "y would not start, because location l"},
		"one that is meant to wait":  {threeNodes + "primitive y Dummy meta target-role=Stopped", whatif.DiffOptions{}, true, "No running resource"},
		"a slip":                     {changed("Dummy", "Dummy meta migration-treshold=1"), whatif.DiffOptions{}, true, "migration-threshold"},
		"no more fencing":            {threeNodes + "property stonith-enabled=false", whatif.DiffOptions{}, false, "[fencing-disabled]"},
		"a restart that waits":       {changed("Dummy", "Dummy params state=/x") + maintenance, whatif.DiffOptions{}, false, "When maintenance ends, it would\n  Restart x"},
		"maintenance alone":          {threeNodes + maintenance, whatif.DiffOptions{}, true, "No running resource"},
		"a move that is meant":       {changed("10: a", "10: b"), allowing(whatif.Move), true, "as allowed: x"},
		"another one that is":        {changed("10: a", "10: b"), allowing(whatif.Restart), false, "Disturbs 1 running resource: x"},
		"a longer outage":            {threeNodes + "property transition-delay=9s", sweeping, false, "keeps x down for 30 s instead of 21 s"},
		"a further fencing":          {changed("interval=10s", "interval=10s on-fail=fence"), sweeping, false, "x fails on a\n    fences a"},
	} {
		d, err := liveCluster(t, threeNodes).Diff(t.Context(), parsedCRM(t, test.proposed), test.options)
		var text strings.Builder
		if err != nil || d.WriteText(&text) != nil {
			t.Fatal(name, err)
		}
		if d.Harmless() != test.harmless || !strings.Contains(text.String(), test.want) {
			t.Errorf("%s: want harmless %t and %q, got %t and\n%s", name, test.harmless, test.want, d.Harmless(), &text)
		}
	}
}

func TestAgentsWordsAreNoEdit(t *testing.T) {
	const database = threeNodes + "primitive db pgsql params rep_mode=sync\nclone dbs db meta promotable=true\n"
	d, err := liveCluster(t, database).Diff(t.Context(), parsedCRM(t, database), whatif.DiffOptions{})
	if err != nil || len(d.Edits)+len(d.Decisions) > 0 || !d.Harmless() {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestRehearsalNamesTheLine(t *testing.T) {
	script, err := load.Changes(strings.NewReader("pcs property set batch-limit=9\npcs resource delete x\n"), "change.sh")
	if err != nil {
		t.Fatal(err)
	}
	d, err := liveCluster(t, threeNodes+"primitive y Dummy\ngroup g x y").Rehearse(t.Context(), script, whatif.DiffOptions{})
	if err != nil || !slices.Equal(d.Disturbed, []string{"x", "y"}) || d.Decisions[0].Line != 2 {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestMarkdownKeepsTextInItsBlock(t *testing.T) {
	proposed := parsedCRM(t, threeNodes)
	proposed.Nodes[0].Attributes = model.Set(model.Pair("note", "```\n# <img src=x> @all"))
	d, err := liveCluster(t, threeNodes).Diff(t.Context(), proposed, whatif.DiffOptions{})
	var text strings.Builder
	if err != nil || d.WriteMarkdown(&text) != nil {
		t.Fatal(err)
	}
	parts := strings.Split(text.String(), "````")
	if len(parts) != 3 || !strings.Contains(parts[1], "<img") || strings.Contains(parts[0]+parts[2], "<") {
		t.Errorf("got\n%s", &text)
	}
}
