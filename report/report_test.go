package report_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/report"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

func started(t testing.TB, cluster *model.Cluster) *model.Cluster {
	t.Helper()
	started, err := whatif.Start(t.Context(), cluster, nil)
	if err != nil {
		t.Fatal(err)
	}
	return started.Cluster
}

func shop(t testing.TB) *model.Cluster {
	t.Helper()
	cluster, _, err := load.File("../examples/report/shop.crm")
	if err != nil {
		t.Fatal(err)
	}
	return started(t, cluster)
}

func clusterOf(t testing.TB, text string) *model.Cluster {
	t.Helper()
	cluster, _, err := load.Reader(strings.NewReader(text), "test")
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

// read returns a cluster of two nodes, which has not been started.
func read(t testing.TB, text string) *model.Cluster {
	t.Helper()
	return clusterOf(t, "node n1\nnode n2\n"+text)
}

// parse starts a cluster of two nodes, without fencing.
func parse(t testing.TB, text string) *model.Cluster {
	t.Helper()
	return started(t, read(t, "property stonith-enabled=false\n"+text))
}

func synthetic(t testing.TB, spec synth.Spec) *model.Cluster {
	t.Helper()
	cluster, err := synth.Cluster(spec)
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func simulate(t testing.TB, cluster *model.Cluster, events ...model.Event) *pengine.Result {
	t.Helper()
	engine, err := pengine.New(cluster, pengine.WithTrace(), pengine.WithGraphDetail())
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context(), events...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func optionsFor(t testing.TB, cluster *model.Cluster) report.Options {
	t.Helper()
	findings, err := lint.Check(t.Context(), cluster, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Options{Title: "test", Findings: findings}
}

func settle(t testing.TB, cluster *model.Cluster, events ...model.Event) *whatif.Settlement {
	t.Helper()
	live, err := whatif.Open(t.Context(), cluster, whatif.Options{}, pengine.WithGraphDetail())
	if err != nil {
		t.Fatal(err)
	}
	settlement, err := live.Apply(t.Context(), events...)
	if err != nil {
		t.Fatal(err)
	}
	return settlement
}

// pageOf returns the page of a cluster's course until it rests.
func pageOf(t testing.TB, cluster *model.Cluster, events ...model.Event) string {
	t.Helper()
	var page strings.Builder
	if err := report.WriteSettlement(t.Context(), &page, settle(t, cluster, events...), optionsFor(t, cluster)); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// singlePageOf returns the page of one transition.
func singlePageOf(t testing.TB, cluster *model.Cluster, events ...model.Event) string {
	t.Helper()
	var page strings.Builder
	if err := report.Write(&page, simulate(t, cluster, events...), optionsFor(t, cluster)); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func sweepPageOf(t testing.TB, cluster *model.Cluster, options whatif.SweepOptions) string {
	t.Helper()
	sweep, err := whatif.Sweep(t.Context(), cluster, options)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := report.WriteSweep(&page, sweep, report.Options{Title: "test"}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestAnswerOfOneTransition(t *testing.T) {
	const (
		pair  = "primitive a Dummy\nlocation l a 10: n1\n"
		clone = "primitive db Stateful\nclone c db meta promotable=true\nlocation l c role=Promoted 10: n1\n"
	)
	for _, test := range []struct {
		config           string
		event            model.Event
		question, answer string
	}{
		{pair, model.Quorum{Present: true}, "If quorum is gained", "Everything runs, and stays where it is."},
		{"", model.NodeStandby{Node: "n1"}, "If n1 goes into standby", "The cluster has no resources."},
		{pair, model.NodeStandby{Node: "n1"}, "If n1 goes into standby", "a moves."},
		// To the scheduler, which has forgotten n1's history, this is a start.
		{pair, model.NodeDown{Node: "n1"}, "If n1 goes offline", "a moves."},
		{pair, model.ResourceFail{Resource: "a"}, "If a fails", "a restarts."},
		{pair, model.ResourceDisable{Resource: "a"}, "If a is disabled", "a stops."},
		{"primitive a Dummy meta target-role=Stopped\n", model.ResourceEnable{Resource: "a"}, "If a is enabled", "a starts."},
		{"bundle b docker image=i replicas=2\n", model.NodeDown{Node: "n1"}, "If n1 goes offline", "b has fewer instances."},
		{clone, model.NodeDown{Node: "n1"}, "If n1 goes offline", "db is promoted."},
		{clone, model.NodeDown{Node: "n2"}, "If n2 goes offline", "db has fewer instances."},
	} {
		page := singlePageOf(t, parse(t, test.config), test.event)
		question, answer := written(page, `<p class="question">`, "</p>"), written(page, "<h1>", "</h1>")
		if question != test.question || answer != test.answer {
			t.Errorf("want %s: %s; got %s: %s", test.question, test.answer, question, answer)
		}
	}
}

func TestParametersStayOut(t *testing.T) {
	cluster := parse(t, `
primitive fence stonith:fence_ipmilan params password=SECRET1 pcmk_delay_max=SECRET2 pcmk_host_list=SECRET3
primitive db Dummy params passwd=SECRET4 target-role=SECRET5 site=SECRET6 op monitor interval=10s op_params token=SECRET7
primitive far ocf:pacemaker:remote params server=SECRET8 reconnect_interval=SECRET9
primitive ping ocf:pacemaker:ping params host_list=SECRET10 multiplier=SECRET11
primitive web Dummy
group all web params key=SECRET12
location near db rule 100: site eq {site}
location here db 10: n1
`)
	for _, page := range []string{
		pageOf(t, parse(t, "property stonith-enabled=true\nprimitive f stonith:fence_xvm params pcmk_host_list=\"n1 SECRET-n2\"\nnode SECRE-n2\n")),
		pageOf(t, cluster, model.NodeStandby{Node: "n1"}),
		singlePageOf(t, cluster, model.NodeStandby{Node: "n1"}),
		pageOf(t, cluster, model.SetParameter{Resource: "db", Name: "site", Value: "SECRET13"}, model.Then{}, model.NodeFail{Node: "n1"}),
		sweepPageOf(t, cluster, whatif.SweepOptions{Given: []model.Event{model.SetParameter{Resource: "db", Name: "site", Value: "SECRET14"}}}),
		pageOf(t, cluster, model.SetOption{Name: "stonith-enabled", Value: "true"}, model.NodeFail{Node: "n1"}),
		sweepPageOf(t, cluster, whatif.SweepOptions{Resources: true}),
	} {
		if i := strings.Index(page, "SECRET"); i >= 0 {
			t.Errorf("the page has a parameter: %s", page[i-80:i+40])
		}
	}
}

func TestSameInputSameBytes(t *testing.T) {
	cluster := shop(t)
	first := pageOf(t, cluster, model.NodeFail{Node: "alpha"})
	for range 5 {
		if pageOf(t, cluster, model.NodeFail{Node: "alpha"}) != first {
			t.Fatal("two pages of one simulation differ")
		}
	}
}

func TestIncompleteResultsAreRefused(t *testing.T) {
	cluster := shop(t)
	for name, options := range map[string][]pengine.Option{
		"no trace":     {pengine.WithGraphDetail()},
		"no detail":    {pengine.WithTrace()},
		"no execution": {pengine.WithTrace(), pengine.WithGraphDetail(), pengine.WithLastStage(pengine.Schedule)},
	} {
		engine, err := pengine.New(cluster, options...)
		if err != nil {
			t.Fatal(err)
		}
		result, err := engine.Simulate(t.Context(), model.NodeFail{Node: "alpha"})
		if err != nil {
			t.Fatal(err)
		}
		var page strings.Builder
		if err := report.Write(&page, result, report.Options{}); err == nil || page.Len() > 0 {
			t.Errorf("%s: got %v, and %d bytes", name, err, page.Len())
		}
	}
	if report.Write(io.Discard, nil, report.Options{}) == nil || report.WriteSweep(io.Discard, nil, report.Options{}) == nil {
		t.Error("nil made a page")
	}
	for _, settlement := range []*whatif.Settlement{nil, {}} {
		if report.WriteSettlement(t.Context(), io.Discard, settlement, report.Options{}) == nil {
			t.Errorf("%v made a page", settlement)
		}
	}
}

func TestLargeClustersMakeSmallPages(t *testing.T) {
	for _, spec := range []synth.Spec{{Shape: synth.VMs}, {Shape: synth.Stacks}, {Shape: synth.Chains}, {Shape: synth.Stacks, Cold: true}} {
		spec.Nodes, spec.Resources = 32, 1000
		page := pageOf(t, synthetic(t, spec), model.NodeFail{Node: "node01"})
		if len(page) > 5_000_000 {
			t.Errorf("%+v: the page has %d bytes", spec, len(page))
		}
	}
}

// With a different score on every node, the scores cannot all fit.
func TestScoresGiveWayToTheSizeLimit(t *testing.T) {
	cluster := &model.Cluster{Options: model.Set(model.Pair("stonith-enabled", "false"))}
	for i := range 32 {
		cluster.Nodes = append(cluster.Nodes, model.Node{Name: fmt.Sprint("node", i)})
	}
	for i := range 1000 {
		id := fmt.Sprint("service", i)
		cluster.Resources = append(cluster.Resources, &model.Primitive{ID: id, Agent: model.OCF("pacemaker", "Dummy")})
		for k, n := range cluster.Nodes {
			cluster.Constraints = append(cluster.Constraints, &model.Location{ID: id + "-prefers-" + n.Name, Resource: id, Node: n.Name, Score: model.Score(1 + (i+k)%32)})
		}
	}
	page := pageOf(t, cluster)
	if abridged := strings.Count(page, `"abridged":true`); len(page) > 5_000_000 || abridged == 0 || abridged > 900 {
		t.Errorf("the page has %d bytes, and %d abridged resources", len(page), abridged)
	}
}

func BenchmarkWriteSettlement(b *testing.B) {
	for _, shape := range []synth.Shape{synth.VMs, synth.Stacks, synth.Chains} {
		b.Run(string(shape), func(b *testing.B) {
			settlement := settle(b, synthetic(b, synth.Spec{Shape: shape, Nodes: 32, Resources: 1000}), model.NodeFail{Node: "node01"})
			b.ReportAllocs()
			for b.Loop() {
				if err := report.WriteSettlement(b.Context(), io.Discard, settlement, report.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
