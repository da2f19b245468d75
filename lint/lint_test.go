package lint

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/synth"
)

const threeMistakes = "node n1 attributes standby=on; node n2; primitive a Dummy op monitor interval=5s; " +
	"primitive b Dummy op monitor interval=5s; primitive c Dummy op monitor interval=5s; location cli-ban-a-on-n1 a -inf: n1; order bc b c; order cb c b"

func summaries(findings []Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, f.Position.String()+" "+string(f.Rule)+" "+f.Element)
	}
	return lines
}

func TestFindingsComeGravestFirst(t *testing.T) {
	findings, err := Check(t.Context(), clusterOf(t, threeMistakes), Options{})
	want := []string{"test.crm:8 ordering-loop bc", "test.crm:7 leftover-move cli-ban-a-on-n1", "test.crm:2 standby n1"}
	if diff := cmp.Diff(want, summaries(findings)); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestIgnoredRules(t *testing.T) {
	cluster := clusterOf(t, threeMistakes)
	findings, err := Check(t.Context(), cluster, Options{Ignore: []Rule{"standby", "ordering-loop"}})
	if err != nil || len(findings) != 1 || findings[0].Rule != "leftover-move" {
		t.Errorf("got %v, %v", findings, err)
	}
	if _, err := Check(t.Context(), cluster, Options{Ignore: []Rule{"stanby"}}); err == nil || !strings.Contains(err.Error(), `did you mean "standby"`) {
		t.Errorf("got %v for a mistyped rule", err)
	}
}

func TestCheckFails(t *testing.T) {
	if _, err := Check(t.Context(), nil, Options{}); err == nil {
		t.Error("a nil cluster gave no error")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Check(ctx, clusterOf(t, abc), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestCheckPlan(t *testing.T) {
	// The loop is found in the transition; the note and the trace's rules are left out.
	findings := CheckPlan(simulate(t, clusterOf(t, threeMistakes+"; property stonith-enabled=false")))
	want := []string{"test.crm:8 ordering-loop bc", "test.crm:7 leftover-move cli-ban-a-on-n1"}
	if diff := cmp.Diff(want, summaries(findings)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCheckPlanKnowsInheritedTimeouts(t *testing.T) {
	cluster := clusterOf(t, abc+"rsc_defaults migration-threshold=1; group g b c meta failure-timeout=1h")
	otherFails := monitorFails
	otherFails.Resource = "b"
	failed := simulate(t, simulate(t, cluster).Cluster, monitorFails, otherFails).Input
	if got := summaries(CheckPlan(simulate(t, failed))); !slices.Equal(got, []string{"test.crm:5 fail-count a"}) {
		t.Errorf("got %q", got)
	}
}

func TestCheckPlanDoesNotBlameTheEvents(t *testing.T) {
	running := simulate(t, clusterOf(t, abc+"rsc_defaults migration-threshold=1; location l c rule 5: ssd eq 1")).Cluster
	failed := simulate(t, running, monitorFails).Cluster
	if got := CheckPlan(simulate(t, failed)); len(got) != 2 {
		t.Fatalf("got %v without events", got)
	}
	result := simulate(t, failed, model.ResourceCleanup{Resource: "a"}, model.SetNodeAttribute{Node: "n1", Name: "ssd", Value: "1"},
		model.ResourceBan{Resource: "a", Node: "n2"}, model.ResourceMove{Resource: "b", Node: "n1"})
	if got := CheckPlan(result); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

// TestCheckPlanAtEveryStage also shows that no plan rule needs what only Check has.
func TestCheckPlanAtEveryStage(t *testing.T) {
	for _, rule := range Rules() {
		for _, c := range casesOf(rule) {
			for _, stage := range []pengine.Stage{pengine.ApplyEvents, pengine.Schedule, pengine.Execute} {
				cluster := clusterOf(t, c.config)
				if c.events != nil {
					cluster = simulate(t, simulate(t, cluster).Cluster, c.events...).Input
				}
				engine, err := pengine.New(cluster, pengine.WithTime(testTime), pengine.WithLastStage(stage))
				if err != nil {
					t.Fatal(err)
				}
				result, err := engine.Simulate(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				if slices.ContainsFunc(CheckPlan(result), func(f Finding) bool { return f.Rule == rule }) && (c.severity == "" || c.severity == Note) {
					t.Errorf("%s/%s: false alarm at stage %d", rule, c.name, stage)
				}
			}
		}
	}
}

func TestEmptyStatusCountsAsOnline(t *testing.T) {
	cluster := clusterOf(t, balanced+"primitive a Dummy utilization memory=5; primitive b Dummy utilization memory=5")
	cluster.Status = &model.Status{}
	if found := check(t, cluster, "demand-too-large"); len(found) != 1 || cluster.Status == nil {
		t.Errorf("got %v, and the status %v", found, cluster.Status)
	}
}

func TestMissingResourceIsReportedOnce(t *testing.T) {
	cluster, err := cib.Parse("test.xml", `<cib validate-with="pacemaker-4.0" admin_epoch="0" epoch="1" num_updates="0"><configuration>
<crm_config/><nodes><node id="1" uname="n1"/></nodes><resources><primitive id="website" class="systemd" type="nginx"/></resources>
<constraints><rsc_location id="l" rsc="webste" node="n1" score="1"/></constraints></configuration></cib>`, cib.Lenient())
	if err != nil {
		t.Fatal(err)
	}
	if found := check(t, cluster, "unknown-resource"); len(found) != 1 || found[0].Line != 3 || !strings.Contains(found[0].Message, `did you mean "website"`) {
		t.Errorf("got %v", found)
	}
}

func TestRepeatedMember(t *testing.T) {
	cluster := clusterOf(t, abc+"group g a b")
	for r := range cluster.AllResources() {
		if g, ok := r.(*model.Group); ok {
			g.Members = append(g.Members, g.Members[0])
			break
		}
	}
	if found := check(t, cluster, "repeated-name"); len(found) != 1 || found[0].Element != "a" {
		t.Errorf("got %v", found)
	}
}

func TestQuorumDeviceIsAThirdVote(t *testing.T) {
	cluster := clusterOf(t, twoNodes+"property no-quorum-policy=ignore")
	cluster.Corosync = &model.Corosync{Device: &model.QuorumDevice{}}
	if found := check(t, cluster, "quorum-ignored"); len(found) != 1 {
		t.Errorf("got %v", found)
	}
}

func TestFragmentGetsTheRulesThatNeedNoNodes(t *testing.T) {
	cluster := clusterOf(t, noNodes+"# no stonith:; primitive a Dummy meta resource-stickyness=1 utilization cpu=1; property placement-strategy=balanced; "+
		"location home a 50: alpha; location fast a rule 50: ssd eq 1")
	findings, err := Check(t.Context(), cluster, Options{Ignore: []Rule{"unmonitored-resource"}})
	if diff := cmp.Diff([]string{"test.crm:6 misspelled-option a", "test.crm fragment "}, summaries(findings)); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestWhatAListingDoesNotShowIsNoMistake(t *testing.T) {
	cluster := clusterOf(t, "primitive a Dummy op monitor interval=5s utilization cpu=1; primitive vip IPaddr2; property placement-strategy=balanced; "+
		"location l a rule -inf: site ne north")
	if findings, err := Check(t.Context(), cluster, Options{}); err != nil || len(findings) != 5 {
		t.Fatalf("got %v, %v for a whole configuration", findings, err)
	}
	source := new(pasted.Source)
	source.Assume(model.Assumption{Kind: model.AssumedAttributes})
	source.Assume(model.Assumption{Kind: model.AssumedAttributes, Subjects: []string{"site"}})
	source.Assume(model.Assumption{Kind: model.AssumedConfiguration, Subjects: []string{"vip"}})
	cluster.Source = source
	if findings, err := Check(t.Context(), cluster, Options{}); err != nil || len(findings) > 0 {
		t.Errorf("got %v, %v", findings, err)
	}
}

// pcs gives a resource its agent's operations, and a disk fence device unfencing.
func TestPCSTextIsCheckedAsPCSCompletesIt(t *testing.T) {
	cluster, err := pcs.Parse("test.pcs", `pcs cluster setup demo n1 n2
pcs stonith create f fence_scsi devices=/dev/sdb
pcs resource create disk ocf:linbit:drbd drbd_resource=r0 promotable notify=true
pcs resource create cache redis clone
pcs resource create db ocf:site:db promotable`)
	if err != nil {
		t.Fatal(err)
	}
	if findings, err := Check(t.Context(), cluster, Options{}); err != nil || len(findings) > 0 {
		t.Errorf("got %v, %v", findings, err)
	}
}

func TestExceptions(t *testing.T) {
	findings := []Finding{{Rule: "standby", Element: "n1"}, {Rule: "standby", Element: "n2"}, {Rule: "unmanaged", Element: "n1"}, {Rule: "deprecated"}}
	var exceptions []Exception
	for _, text := range []string{"standby:n1", "deprecated", "unmanaged:n2"} {
		e, err := ParseException(text)
		if err != nil || e.String() != text {
			t.Fatalf("got %v, %v for %s", e, err, text)
		}
		exceptions = append(exceptions, e)
	}
	kept, unused := Except(findings, exceptions)
	if !slices.Equal(kept, findings[1:3]) || !slices.Equal(unused, exceptions[2:]) {
		t.Errorf("kept %v, and did not use %v", kept, unused)
	}
}

func synthetic(tb testing.TB, spec synth.Spec) *model.Cluster {
	tb.Helper()
	cluster, err := synth.Cluster(spec)
	if err != nil {
		tb.Fatal(err)
	}
	return cluster
}

var shapes = []synth.Shape{synth.VMs, synth.Stacks, synth.Chains}

func TestSoundClustersAreQuiet(t *testing.T) {
	for _, shape := range shapes {
		for _, cold := range []bool{false, true} {
			findings, err := Check(t.Context(), synthetic(t, synth.Spec{Shape: shape, Nodes: 5, Resources: 40, Cold: cold}), Options{})
			if err != nil || len(findings) > 0 {
				t.Errorf("%s, cold %t: got %v, %v", shape, cold, findings, err)
			}
		}
	}
}

// TestCorpus checks the inputs of Pacemaker's regression tests, many of which are
// faulty on purpose: each finding must be whole.
func TestCorpus(t *testing.T) {
	paths := corpustest.Inputs(t)
	for _, path := range paths {
		cluster, err := cib.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		findings, err := Check(t.Context(), cluster, Options{})
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
		for _, f := range slices.Concat(findings, CheckPlan(simulate(t, cluster))) {
			if f.File != path || f.Element == "" || f.Fix == "" || strings.Contains(f.Message+f.Fix, "  ") {
				t.Errorf("something is missing from %#v", f)
			}
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, shape := range shapes {
		cluster := synthetic(b, synth.Spec{Shape: shape, Nodes: 32, Resources: 1000})
		b.Run(string(shape), func(b *testing.B) {
			for b.Loop() {
				if _, err := Check(b.Context(), cluster, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCheckPlan(b *testing.B) {
	for _, shape := range shapes {
		result, err := pengine.Simulate(synthetic(b, synth.Spec{Shape: shape, Nodes: 32, Resources: 1000}), model.NodeFail{Node: "node01"})
		if err != nil {
			b.Fatal(err)
		}
		b.Run(string(shape), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				CheckPlan(result)
			}
		})
	}
}

func TestParameterValuesAreNeverRepeated(t *testing.T) {
	cluster := clusterOf(t, "primitive f stonith:fence_xvm params pcmk_hots_list=hunter2; "+
		"primitive a Dummy params migration-threshold=hunter2 op monitor interval=5s timeuot=hunter2")
	findings, err := Check(t.Context(), cluster, Options{})
	if err != nil || len(findings) < 3 {
		t.Fatalf("got %v, %v", findings, err)
	}
	for _, f := range findings {
		if strings.Contains(f.Message+f.Fix, "hunter2") {
			t.Errorf("%s; %s", f.Message, f.Fix)
		}
	}
}

// TestSoundDesignsHaveOnlyNotes holds the rules to the stacks as they are commonly
// built, and the manual's examples to having no finding at all.
func TestSoundDesignsHaveOnlyNotes(t *testing.T) {
	designs, err := filepath.Glob("testdata/sound/*")
	if err != nil || len(designs) == 0 {
		t.Fatalf("got %v, %v", designs, err)
	}
	examples := []string{"../examples/clusters/hana.crm", "../examples/clusters/drbd.pcs", "../examples/clusters/postgresql.pcs"}
	for _, path := range slices.Concat(designs, examples) {
		cluster, _, err := load.File(path)
		if err != nil {
			t.Fatal(err)
		}
		findings, err := Check(t.Context(), cluster, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range findings {
			if f.Severity != Note || slices.Contains(examples, path) {
				t.Error(f)
			}
		}
	}
}

// TestRandomClusters gives odd clusters the agents that the rules know, and looks
// for a panic, or a finding that is not whole.
func TestRandomClusters(t *testing.T) {
	types := strings.Fields("drbd Filesystem IPaddr2 ping SAPHana SAPHanaTopology SAPInstance pgsqlms galera controld lvmlockd HealthCPU")
	params := model.Set(model.Pair("SID", "HA1"), model.Pair("device", "/dev/drbd0"), model.Pair("host_list", "g"), model.Pair("InstanceName", "HA1_ASCS00_a"))
	fired := map[Rule]bool{}
	for seed := range uint64(150) {
		cluster, random := randomcluster.New(seed).Cluster, rand.New(rand.NewPCG(seed, 1))
		for r := range cluster.AllResources() {
			if p, ok := r.(*model.Primitive); ok && p.Agent.Class == "ocf" && p.Agent.Type != "remote" {
				p.Agent, p.Params = model.OCF("linbit", types[random.IntN(len(types))]), params
			}
		}
		if seed%2 == 0 {
			cluster.Status = nil
		}
		findings, err := Check(t.Context(), cluster, Options{})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		for _, f := range findings {
			fired[f.Rule] = true
			if text := f.Message + f.Fix; f.Fix == "" || strings.Contains(text, "  ") || strings.Contains(text, "%!") {
				t.Errorf("seed %d: something is missing from %#v", seed, f)
			}
		}
	}
	if len(fired) < 20 {
		t.Errorf("only %d rules fired, which tests too little", len(fired))
	}
}

// TestAdvisedMonitorsWork adds the operations that a fix quotes. Two with one
// interval would be dropped.
func TestAdvisedMonitorsWork(t *testing.T) {
	for _, agent := range []string{"Dummy", "ocf:pacemaker:Stateful", "pgsql", "redis", "ocf:linbit:drbd", "ocf:site:db"} {
		for _, given := range []string{"", " op monitor interval=10s", " op monitor interval=29s", " op monitor interval=30s role=Promoted"} {
			primitive, clone := "primitive db "+agent+given, "; clone db-clone db meta promotable=true"
			found := check(t, clusterOf(t, primitive+clone), "unmonitored-role")
			if len(found) != 1 {
				t.Fatalf("got %v for %s", found, primitive)
			}
			for _, quoted := range regexp.MustCompile(`"(.*?)"`).FindAllStringSubmatch(found[0].Fix, -1) {
				primitive += " op " + quoted[1]
			}
			mended := clusterOf(t, primitive+clone)
			if left := slices.Concat(check(t, mended, "unmonitored-role"), check(t, mended, "ignored-setting")); len(left) > 0 {
				t.Errorf("got %v for %s", left, primitive)
			}
		}
	}
}
