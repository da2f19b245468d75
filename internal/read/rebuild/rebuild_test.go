package rebuild_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

const (
	base = "node n1\nnode n2\nprimitive f stonith:fence_sbd\nrsc_defaults resource-stickiness=1\n"
	app  = "primitive app Dummy op monitor interval=10s\n"
	db   = "primitive db Stateful op monitor interval=10s op monitor interval=9s role=Promoted\nclone dbs db meta promotable=true\n"
	ping = "primitive ping ocf:pacemaker:ping params host_list=a\nclone pings ping\nlocation up app rule -inf: not_defined pingd\n"

	dc       = "Last updated: Tue Mar 4 08:12:40 2025\nCurrent DC: n1 - partition with quorum\n"
	device   = "f (stonith:fence_sbd): Started n1\n"
	both     = dc + "Online: [ n1 n2 ]\n" + device
	appIs    = "app (ocf::heartbeat:Dummy): "
	promoted = "Clone Set: dbs [db] (promotable):\n Promoted: [ n2 ]\n Unpromoted: [ n1 ]\n"
	pinging  = "Clone Set: pings [ping]:\n Started: [ n1 n2 ]\n"
)

var whole = rebuild.Whole{Nodes: true, Resources: true, Devices: true, Options: true, Current: true}

func rebuilt(t *testing.T, configuration, shown string) (*model.Cluster, *pasted.Source) {
	t.Helper()
	return rebuiltFrom(t, whole, configuration, shown)
}

func rebuiltFrom(t *testing.T, whole rebuild.Whole, configuration, shown string) (*model.Cluster, *pasted.Source) {
	t.Helper()
	cluster, err := crmsh.Parse("c", base+configuration)
	if err != nil {
		t.Fatal(err)
	}
	var text status.Text
	lines := pasted.Lines(strings.TrimSpace(shown))
	if end := text.Read(lines, 0); end < len(lines) {
		t.Fatalf("cannot read %q", lines[end].Text)
	}
	source := &pasted.Source{File: "s"}
	if cluster, err = rebuild.Cluster(cluster, &text.Report, nil, whole, source); err != nil {
		t.Fatal(err)
	}
	return cluster, source
}

func TestWhatFollowsFromAStatus(t *testing.T) {
	for _, test := range []struct {
		name, configuration, shown, plan string
		assumed                          model.AssumptionKind
	}{
		{"at rest", app, both + appIs + "Started n2", "", model.AssumedHistory},
		{"standby", app, dc + "Node n2: standby\nOnline: [ n1 ]\n" + device + appIs + "Started n2", "Move app (n2 -> n1)", ""},
		{"a lost node", app, dc + "Node n2: UNCLEAN (offline)\nOnline: [ n1 ]\n" + device + appIs + "Started n2 (UNCLEAN)", "Fence n2; Move app (n2 -> n1)", ""},
		{"unclean and online", "", dc + "Node n2: UNCLEAN (online)\nOnline: [ n1 ]\n" + device, "Fence n2", model.AssumedNodes},
		{"failed, with no failure listed", app, both + appIs + "FAILED n2", "Recover app (n2)", ""},
		{"a failure that is past", app, both + appIs + "Started n2\napp_monitor_10000 on n2 'not running' (7)", "", model.AssumedFailCounts},
		{"a failed start", app, both + appIs + "Stopped\napp_start_0 on n2 'error' (1)", "Start app (n1)", model.AssumedFailCounts},
		{"a failed start whose count was reset", app, both + appIs + "Started n2\napp_start_0 on n2 'error' (1)", "", ""},
		{"a failed stop", app, both + appIs + "FAILED n2\napp_stop_0 on n2 'error' (1)", "Fence n2; Recover app (n2 -> n1)", ""},
		{
			"a count that is shown", app,
			both + appIs + "Started n2\nMigration Summary:\n* Node n2:\napp: migration-threshold=1000000 fail-count=1000000", "Move app (n2 -> n1)", "",
		},
		{
			"a failure that has not expired by the status's clock", "primitive app Dummy meta failure-timeout=1h\nlocation l app -inf: n1\n",
			both + appIs + "Stopped\napp start on n2 returned 'error' at Tue Mar 4 08:00:00 2025", "", "",
		},
		{"not installed", app, both + appIs + "Stopped (not installed)", "", ""},
		{"active twice", app, both + appIs + "Started [ n1 n2 ]", "Move app (n1 -> n2)", ""},
		{"an orphan", "", both + appIs + "ORPHANED Started n2", "Stop app (n2) due to node availability", ""},
		{"scores that are not shown", db, both + promoted, "", model.AssumedPromotionScores},
		{
			"scores that are shown", db, both + promoted + "Node Attributes:\n* Node n1:\n+ master-db : 5",
			"Demote db:1 (Promoted -> Unpromoted n2); Promote db:0 (Unpromoted -> Promoted n1)", "",
		},
		{"connectivity that is not shown", app + ping, both + appIs + "Started n2\n" + pinging, "", model.AssumedAttributes},
		{"connectivity that may be the cause", app + ping, both + appIs + "Stopped\n" + pinging, "", model.AssumedAttributes},
		{"a ticket", app + "rsc_ticket d t: app\n", both + appIs + "Started n2", "", model.AssumedTickets},
		{"unfencing", "primitive g stonith:fence_scsi meta provides=unfencing\n", both + "g (stonith:fence_scsi): Started n2", "", ""},
		{
			"a guest", "primitive vm Dummy meta remote-node=g\n" + app,
			dc + "Online: [ n1 n2 ]\nGuestOnline: [ g@n2 ]\n" + device + "vm (ocf::heartbeat:Dummy): Started n2\n" + appIs + "Started g", "", "",
		},
		{
			"a bundle", app + "bundle b docker image=i network control-port=3121 primitive app\n",
			dc + "Online: [ n1 n2 ]\nGuestOnline: [ b-0@n2 ]\n" + device + "Container bundle: b [i]:\n b-0 (ocf::heartbeat:Dummy): Started n2", "", "",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			cluster, source := rebuilt(t, test.configuration, test.shown)
			result, err := pengine.Simulate(cluster)
			if err != nil {
				t.Fatal(err)
			}
			var plan []string
			for _, fencing := range result.Fencings {
				plan = append(plan, "Fence "+fencing.Node)
			}
			for _, change := range result.Changes {
				plan = append(plan, change.String())
			}
			slices.Sort(plan)
			if got := strings.Join(plan, "; "); got != test.plan {
				t.Errorf("got %q, want %q", got, test.plan)
			}
			if test.assumed != "" && !slices.ContainsFunc(source.Assumptions(), func(a model.Assumption) bool { return a.Kind == test.assumed }) {
				t.Errorf("nothing of the kind %s is among %v", test.assumed, source.Assumptions())
			}
		})
	}
}

func TestAClusterAtRestHasNoActionToRun(t *testing.T) {
	cluster, source := rebuilt(t, app+db, both+appIs+"Started n2\n"+promoted)
	result, err := pengine.Simulate(cluster)
	if err != nil || len(result.Steps)+len(source.Warnings()) > 0 {
		t.Errorf("got %v, %v and %v", result.Steps, source.Warnings(), err)
	}
}

func TestADifferenceIsAWarning(t *testing.T) {
	_, source := rebuilt(t, app, both+appIs+"Stopped (disabled)")
	if warnings := source.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0].Message, "shows app as disabled") {
		t.Errorf("got %v", warnings)
	}
}

func TestLimitsThatOnlyTheStatusShows(t *testing.T) {
	const (
		running = both + appIs + "Started n1\n"
		ban     = "Negative Location Constraints:\ncli-ban-app-on-n2 prevents app from running on n2"
	)
	for name, shown := range map[string]string{
		"a threshold": running + "Migration Summary:\n* Node n2:\napp: migration-threshold=3 fail-count=3",
		"a ban":       running + ban,
	} {
		cluster, _ := rebuiltFrom(t, rebuild.Whole{Resources: true, Current: true}, app, shown)
		result, err := pengine.Simulate(cluster, model.NodeFail{Node: "n1"})
		if err != nil {
			t.Fatal(err)
		}
		if nodes, _ := result.After.Where("app"); len(nodes) > 0 {
			t.Errorf("%s: app runs on %v, want nowhere", name, nodes)
		}
	}
	if cluster, source := rebuilt(t, app, running+ban); len(cluster.Constraints) > 0 || len(source.Warnings()) != 1 {
		t.Errorf("beside a whole configuration, got %v and the warnings %v", cluster.Constraints, source.Warnings())
	}
}

func TestNodesThatAreOnlyCountedAreAnAssumption(t *testing.T) {
	for _, count := range []string{"3 nodes configured", "3 nodes and 2 resources configured"} {
		_, source := rebuilt(t, app, dc+count+"\nOnline: [ n1 n2 ]\n"+device+appIs+"Started n1")
		if !slices.ContainsFunc(source.Assumptions(), func(a model.Assumption) bool { return strings.Contains(a.Message, "1 node that the status counts") }) {
			t.Errorf("%s: got %v", count, source.Assumptions())
		}
	}
}

func TestHanaScores(t *testing.T) {
	cluster, err := crmsh.Parse("c", base+"primitive h ocf:suse:SAPHana params SID=HA1\nclone hs h meta promotable=true")
	if err != nil {
		t.Fatal(err)
	}
	hana, _ := status.ReadHana(pasted.Lines("Hosts score sync_state\n------------\nn2 150 PRIM"), 0)
	if cluster, err = rebuild.WithHana(cluster, hana, &pasted.Source{}); err != nil {
		t.Fatal(err)
	}
	want := []model.Attr{model.Pair("master-h", "150"), model.Pair("hana_ha1_sync_state", "PRIM")}
	if got := cluster.Nodes[1].Attributes[0].Attrs; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
