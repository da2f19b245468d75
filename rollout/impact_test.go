package rollout_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/rollout"
	"github.com/pacesim/pacesim/whatif"
)

// running starts a cluster of the nodes h1 to hN, with a configuration in crm syntax.
func running(t testing.TB, nodes int, configuration string, events ...model.Event) *model.Cluster {
	t.Helper()
	text := "property stonith-enabled=false\nrsc_defaults resource-stickiness=100\n"
	for i := range nodes {
		text += fmt.Sprintf("node h%d\n", i+1)
	}
	return start(t, text+configuration, events...)
}

func start(t testing.TB, text string, events ...model.Event) *model.Cluster {
	t.Helper()
	cluster, _, err := load.Reader(strings.NewReader(text), "test")
	if err != nil {
		t.Fatal(err)
	}
	started, err := whatif.Start(t.Context(), cluster, nil)
	if err != nil {
		t.Fatal(err)
	}
	settled, err := whatif.Settle(t.Context(), started.Cluster, events)
	if err != nil {
		t.Fatal(err)
	}
	return settled.Cluster
}

func assess(t testing.TB, result *rollout.Result, cluster *model.Cluster, plays ...int) *rollout.Impact {
	t.Helper()
	impact, err := rollout.Assess(t.Context(), result, cluster, rollout.AssessOptions{Plays: plays})
	if err != nil {
		t.Fatal(err)
	}
	return impact
}

// course gives each outage's nodes and votes, with ! for no quorum, and what it loses.
func course(impact *rollout.Impact) string {
	var steps []string
	for _, outage := range impact.Outages {
		step := fmt.Sprint(strings.Join(outage.Out.Nodes, "+"), "=", outage.Out.Votes.Present)
		if !outage.Out.Quorum {
			step += "!"
		}
		for _, loss := range outage.Out.Losses {
			step += fmt.Sprintf(" %s:%s", loss.Resource, loss.Kind)
		}
		steps = append(steps, step)
	}
	return strings.Join(steps, ", ")
}

const db = "primitive db Dummy\n"

func TestFiveNodes(t *testing.T) {
	cluster := running(t, 5, db)
	for _, test := range []struct {
		serial, fail, want string
		largest            int
	}{
		{"2", "", "h1+h2=3, h3+h4=3, h5=4", 2},
		{"3", "", "h1+h2+h3=2! db:lost, h4+h5=3", 2},
		{"2", "h1:a", "h1+h2=3, h3+h4=2! db:lost, h5=3", 1},
		{"2", "h3:a", "h1+h2=3, h3+h4=3, h5=3", 2},
	} {
		result := predict(t, 5, rollout.Options{Fail: faults(test.fail)}, "serial: "+test.serial+", tasks: [a: ]")
		impact := assess(t, result, cluster)
		if got := course(impact); got != test.want || impact.LargestSerial != test.largest {
			t.Errorf("serial %s, failing %q: got %s and %d, want %s and %d", test.serial, test.fail, got, impact.LargestSerial, test.want, test.largest)
		}
		for _, outage := range impact.Outages {
			for _, loss := range outage.Out.Losses {
				if !strings.Contains(fmt.Sprint(loss.Causes), "quorum") {
					t.Errorf("%s is lost because %v", loss.Resource, loss.Causes)
				}
			}
		}
	}
}

func TestNoSerialIsSafeThatNeverSettles(t *testing.T) {
	// Away from h1, the flag drives itself off whichever node it is raised on.
	const fleeing = `primitive flag ocf:pacemaker:attribute params name=raised
		clone flags flag meta clone-max=2
		location home flags inf: h1
		location away flags rule -inf: raised eq 1 and #uname ne h1 and #uname ne h2
		location second flags inf: h2
	`
	impact := assess(t, predict(t, 5, rollout.Options{}, "serial: 1, tasks: [a: ]"), running(t, 5, strings.ReplaceAll(fleeing, "\t", "")))
	if impact.Outages[0].Out.Settled || len(impact.Lost) > 0 || impact.LargestSerial != 0 {
		t.Errorf("got %+v, losing %v, and the serial %d", impact.Outages[0].Out, impact.Lost, impact.LargestSerial)
	}
}

// Under another scheduler no service is left out, even if it chooses as Pacemaker does.
func TestImpactIsThatOnTheWhole(t *testing.T) {
	var configuration strings.Builder
	for i := range 16 {
		fmt.Fprintf(&configuration, `primitive db%d ocf:pacemaker:Stateful
clone db%[1]d-clone db%[1]d meta promotable=true clone-max=2
primitive app%[1]d Dummy
colocation with%[1]d inf: app%[1]d db%[1]d-clone:Promoted
`, i)
	}
	configuration.WriteString("primitive pinned Dummy\nlocation pin pinned rule -inf: #uname ne h3\n")
	cluster := running(t, 12, configuration.String())
	result := predict(t, 12, rollout.Options{Fail: faults("h5:a")}, "serial: [1, 2], tasks: [a: ]")
	first := pengine.WithChooser(func(string, []pengine.Candidate) int { return 0 })
	want, err := rollout.Assess(t.Context(), result, cluster, rollout.AssessOptions{}, first)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, assess(t, result, cluster), cmpopts.IgnoreUnexported(rollout.Impact{}, rollout.Downtime{})); diff != "" || len(want.Lost) == 0 {
		t.Errorf("losing %v (-whole +excerpts):\n%s", want.Lost, diff)
	}
}

func TestImpact(t *testing.T) {
	only := func(resource string, nodes ...string) string {
		return fmt.Sprintf("location only-%s %[1]s rule -inf: #uname ne %s\n", resource, strings.Join(nodes, " and #uname ne "))
	}
	const promotable = "primitive db ocf:pacemaker:Stateful\nclone db-clone db meta promotable=true\n"
	for _, test := range []struct {
		name, configuration string
		nodes               int
		before              []model.Event
		play, fail          string
		want                string
		largest             int
	}{
		{"a pair keeps quorum", db, 2, nil, "serial: 1", "", "h1=1, h2=1", 1},
		{"no serial takes all", db, 3, nil, "serial: 0", "", "h1+h2+h3=0! db:lost", 1},
		{"quorum may not matter", db + "property no-quorum-policy=ignore", 3, nil, "serial: 2", "", "h1+h2=1!, h3=2", 2},
		{"a pinned service", db + only("db", "h2"), 3, nil, "serial: 1", "", "h1=2, h2=2 db:lost, h3=2", 0},
		{"a larger batch can be safer", db + only("db", "h3", "h4"), 7, nil, "serial: 2", "", "h1+h2=5, h3+h4=5 db:lost, h5+h6=5, h7=6", 3},
		{"standby comes before shutdown-lock", db + "property shutdown-lock=true", 3, nil, "serial: 1", "", "h1=2, h2=2, h3=2", 1},
		{"a fence device is no service", db + "primitive f stonith:fence_xvm\n" + only("f", "h1"), 2, nil, "serial: 1", "", "h1=1, h2=1", 1},
		{"a clone needs one instance", db + "clone db-clone db", 3, nil, "serial: 1", "", "h1=2, h2=2, h3=2", 1},
		{"promotion counts", promotable + "location l db-clone rule role=Promoted -inf: #uname ne h1", 3, nil, "serial: 1", "", "h1=2 db:unpromoted, h2=2, h3=2", 0},
		{"a node is promotable again", promotable, 2, nil, "serial: 1", "", "h1=1, h2=1", 1},
		{"an offline node stays so", db, 3, []model.Event{model.NodeDown{Node: "h1"}}, "serial: 1", "", "h2=1! db:lost, h3=1! db:lost", 0},
		{"and one in standby", db, 2, []model.Event{model.NodeStandby{Node: "h1"}}, "serial: 1", "", "h1=1, h2=1 db:lost", 0},
		{"stopped hosts stay out", db, 5, nil, "serial: 2, any_errors_fatal: yes", "h3:a", "h1+h2=3, h3+h4=3", 2},
		{"a rescued host is back", db, 3, nil, "serial: 1, post_tasks: [{block: [b: ], rescue: [r: ]}]", "h1:b", "h1=2, h2=2, h3=2", 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := predict(t, test.nodes, rollout.Options{Fail: faults(test.fail)}, test.play+", tasks: [a: ]")
			impact := assess(t, result, running(t, test.nodes, test.configuration, test.before...))
			if got := course(impact); got != test.want || impact.LargestSerial != test.largest {
				t.Errorf("got %s and %d, want %s and %d", got, impact.LargestSerial, test.want, test.largest)
			}
		})
	}
}

func TestAPairWithoutTwoNode(t *testing.T) {
	result := predict(t, 2, rollout.Options{}, "serial: 1, tasks: [a: ]")
	for extra, want := range []string{"h1=1! db:lost, h2=1! db:lost", "h1=2, h2=2"} {
		impact, err := rollout.Assess(t.Context(), result, running(t, 2, db), rollout.AssessOptions{Voting: whatif.Voting{NoTwoNode: true, ExtraVotes: extra}})
		if err != nil {
			t.Fatal(err)
		}
		if got := course(impact); got != want {
			t.Errorf("with %d extra votes, got %s, want %s", extra, got, want)
		}
	}
}

func TestNodesComeBackWithTheirAgentsAttributes(t *testing.T) {
	cluster := running(t, 2, db+"location connected db rule -inf: not_defined pingd")
	for i := range cluster.Status.Nodes {
		cluster.Status.Nodes[i].Attributes = model.Set(model.Pair("pingd", "1"))
	}
	if got := course(assess(t, predict(t, 2, rollout.Options{}, "serial: 1, tasks: [a: ]"), cluster)); got != "h1=1, h2=1" {
		t.Errorf("got %s", got)
	}
}

func TestRemoteNodesHaveNoVote(t *testing.T) {
	cluster := running(t, 2, db+"primitive h3 ocf:pacemaker:remote\nlocation l db 1000: h3")
	impact := assess(t, predict(t, 3, rollout.Options{}, "serial: 1, order: reverse_inventory, tasks: [a: ]"), cluster)
	if got := course(impact); got != "h3=2, h2=1, h1=1" || impact.Outages[0].Out.Effects[0].Kind != whatif.Moved {
		t.Errorf("got %s, starting with %v", got, impact.Outages[0].Out.Effects)
	}
}

func TestWhichPlaysTakeNodesOut(t *testing.T) {
	cluster := running(t, 3, db)
	plays := []string{"tasks: [check: ]", "serial: 1, tasks: [a: ]", "hosts: h4, tasks: [z: ]"}
	result := predict(t, 4, rollout.Options{Fail: faults("h2:check")}, plays...)
	impact := assess(t, result, cluster)
	notes := []string{"play 1 has no serial, and is assumed to leave its nodes in the cluster", "these hosts are not nodes of the cluster: h4"}
	if got, diff := course(impact), cmp.Diff(notes, impact.Notes); got != "h1=2, h3=2" || diff != "" {
		t.Error(got, diff)
	}
	impact = assess(t, result, cluster, 0)
	if course(impact) != "h1+h2+h3=0! db:lost" || fmt.Sprint(impact.LeftOut) != "[h2]" {
		t.Errorf("got %s, leaving out %v", course(impact), impact.LeftOut)
	}
	if got := fmt.Sprint(predict(t, 4, rollout.Options{Serial: "1,50%"}, plays...).Batches); got != "[[h1 h2 h3 h4] [h1] [h2 h3] [h4] [h4]]" {
		t.Errorf("with another serial, got %s", got)
	}
}

func TestHostsMatchNodesByShortName(t *testing.T) {
	cluster := start(t, "property stonith-enabled=false\nnode a\nnode b.example.com\nnode c.example.com\nnode d\nnode e\n"+db)
	hosts, err := rollout.ReadInventory("A.example.com,b,c.example.org,d.example.com,d.example.org,e.example.com,e")
	if err != nil {
		t.Fatal(err)
	}
	result, err := rollout.Predict(rollout.MinimalPlaybook(), hosts, rollout.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := course(assess(t, result, cluster)); got != "a=4, b.example.com=4, e=4" {
		t.Errorf("got %s", got)
	}
}

func TestAssessRefuses(t *testing.T) {
	result := predict(t, 3, rollout.Options{}, "tasks: [a: ]")
	for want, cluster := range map[string]*model.Cluster{
		"runs no service":             running(t, 3, db+"property symmetric-cluster=false"),
		"of the cluster, which has x": start(t, "property stonith-enabled=false\nnode x\n"+db),
	} {
		if _, err := rollout.Assess(t.Context(), result, cluster, rollout.AssessOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rollout.Assess(ctx, result, running(t, 3, db), rollout.AssessOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestLongListsAreCutShort(t *testing.T) {
	configuration := ""
	for i := range 12 {
		configuration += fmt.Sprintf("primitive r%d Dummy\nlocation l%[1]d r%[1]d -inf: h2\n", i)
	}
	result := predict(t, 2, rollout.Options{}, "serial: 1, tasks: [a: ]")
	var text strings.Builder
	if err := (rollout.Report{Result: result, Impact: assess(t, result, running(t, 2, configuration))}).WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"r9: lost because ", "\n    2 more are lost\n", "r7 and 4 more: started", "No serial keeps everything running."} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &text)
		}
	}
}

// BenchmarkAssess upgrades 16 nodes two at a time, and finds the largest serial.
func BenchmarkAssess(b *testing.B) {
	configuration := ""
	for i := range 200 {
		configuration += fmt.Sprintf("primitive r%d Dummy\n", i)
	}
	cluster := running(b, 16, configuration)
	hosts, err := rollout.ClusterInventory(cluster)
	if err != nil {
		b.Fatal(err)
	}
	result, err := rollout.Predict(rollout.MinimalPlaybook(), hosts, rollout.Options{Serial: "2"})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		assess(b, result, cluster)
	}
}
