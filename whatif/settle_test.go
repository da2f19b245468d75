package whatif_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

// shop has its web group on n1, and db promoted on n2.
const shop = `
node n1
node n2
node n3
primitive fence stonith:fence_xvm
primitive ip IPaddr2 op monitor interval=10s
primitive www apache meta migration-threshold=2 failure-timeout=60s op monitor interval=10s
group web ip www
primitive db pgsql op monitor interval=10s role=Promoted op monitor interval=11s
clone dbs db meta promotable=true
location web-1 web 20: n1
location web-2 web 10: n2
location fence-3 fence 10: n3
location db-2 dbs role=Promoted 10: n2
`

func running(t testing.TB, config string) *model.Cluster {
	t.Helper()
	cluster, err := crmsh.Parse("test.crm", config)
	if err != nil {
		t.Fatal(err)
	}
	started, err := whatif.Start(t.Context(), cluster, nil)
	if err != nil {
		t.Fatal(err)
	}
	if !started.Settled {
		t.Fatalf("the cluster does not settle after starting: %v", started.Restless)
	}
	return started.Cluster
}

func settled(t testing.TB, cluster *model.Cluster, events ...model.Event) *whatif.Settlement {
	t.Helper()
	s, err := whatif.Settle(t.Context(), cluster, events)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func story(s *whatif.Settlement) string {
	var lines []string
	for _, e := range s.Effects {
		lines = append(lines, e.String())
	}
	return strings.Join(lines, ", ")
}

func TestEvents(t *testing.T) {
	type events = []model.Event
	const (
		toN2   = "ip moved (n1 -> n2), www moved (n1 -> n2)"
		backN1 = "ip moved (n2 -> n1), www moved (n2 -> n1)"
	)
	failWWW := model.ResourceFail{Resource: "www"}
	injected := model.OperationResult{Resource: "www", Operation: model.Monitor, Interval: 10_000, Node: "n1", Code: model.ExitNotRunning}
	for name, test := range map[string]struct {
		extra string
		// Each list is settled in turn. The last one's effects are wanted.
		steps []events
		want  string
	}{
		"nothing":   {"", []events{nil}, ""},
		"standby":   {"", []events{{model.NodeStandby{Node: "n1"}}}, toN2 + ", db reduced (was on n1)"},
		"unstandby": {"", []events{{model.NodeStandby{Node: "n1"}}, {model.NodeUnstandby{Node: "n1"}}}, backN1 + ", db started (now on n1)"},
		"standby outlasts a restart": {"", []events{
			{model.NodeStandby{Node: "n1"}}, {model.NodeDown{Node: "n1"}}, {model.NodeUp{Node: "n1"}},
		}, ""},
		"node in maintenance":     {"", []events{{model.NodeMaintenance{Node: "n1"}, model.ResourceDisable{Resource: "web"}}}, ""},
		"resource in maintenance": {"", []events{{model.ResourceMaintenance{Resource: "web"}, model.ResourceDisable{Resource: "web"}}}, ""},
		"end of maintenance": {"", []events{
			{model.ResourceMaintenance{Resource: "web"}, model.ResourceDisable{Resource: "www"}},
			{model.ResourceEndMaintenance{Resource: "web"}},
		}, "www lost (was on n1)"},
		"failure":                 {"", []events{{failWWW}}, "www restarted (started again on n1)"},
		"failure of a group":      {"", []events{{model.ResourceFail{Resource: "web"}}}, "ip restarted (started again on n1), www restarted (started again on n1)"},
		"failure of a clone":      {"", []events{{model.ResourceFail{Resource: "dbs"}}}, "db restarted (started again on n2)"},
		"failure on a node":       {"", []events{{model.ResourceFail{Resource: "db", Node: "n3"}}}, "db restarted (started again on n3)"},
		"failure unmonitored":     {"", []events{{model.ResourceFail{Resource: "fence"}}}, "fence restarted (started again on n3)"},
		"threshold":               {"", []events{{failWWW}, {failWWW}}, toN2},
		"injected failures count": {"", []events{{injected}, {injected}}, toN2},
		"cleanup":                 {"", []events{{failWWW}, {failWWW}, {model.ResourceCleanup{Resource: "web"}}}, backN1},
		"cleanup elsewhere":       {"", []events{{failWWW}, {failWWW}, {model.ResourceCleanup{Node: "n3"}}}, ""},
		"failures expire":         {"", []events{{failWWW}, {failWWW}, {model.TimePasses{Duration: time.Minute}}}, backN1},
		"not yet":                 {"", []events{{failWWW}, {failWWW}, {model.TimePasses{Duration: 50 * time.Second}}}, ""},
		"expired ones do not count": {"", []events{
			{failWWW, model.TimePasses{Duration: time.Hour}}, {failWWW},
		}, "www restarted (started again on n1)"},
		"cannot start": {"", []events{
			{model.ResourceBan{Resource: "web"}, model.ResourceCannotStart{Resource: "www", Node: "n2"}},
		}, "ip moved (n1 -> n3), www moved (n1 -> n3)"},
		"cannot start anywhere": {"", []events{{failWWW, model.ResourceCannotStart{Resource: "www"}}},
			"www lost (was on n1), ip restarted (started again on n1)"},
		"disable": {"", []events{{model.ResourceDisable{Resource: "db"}}}, "db lost (was on n1 n2 n3)"},
		"disable overrules a member": {"", []events{
			{model.ResourceEnable{Resource: "ip"}}, {model.ResourceDisable{Resource: "web"}},
		}, "ip lost (was on n1), www lost (was on n1)"},
		"enable":       {"", []events{{model.ResourceDisable{Resource: "www"}}, {model.ResourceEnable{Resource: "web"}}}, "www started (now on n1)"},
		"move":         {"", []events{{model.ResourceMove{Resource: "web", Node: "n2"}}}, toN2},
		"move away":    {"", []events{{model.ResourceMove{Resource: "web"}}}, toN2},
		"move back":    {"", []events{{model.ResourceMove{Resource: "web"}}, {model.ResourceMove{Resource: "web", Node: "n1"}}}, backN1},
		"clear":        {"", []events{{model.ResourceMove{Resource: "web"}}, {model.ResourceClear{Resource: "web"}}}, backN1},
		"move a role":  {"", []events{{model.ResourceMove{Resource: "db", Node: "n3"}}}, "db moved (promoted n2 -> n3)"},
		"ban instance": {"", []events{{model.ResourceBan{Resource: "db", Node: "n3"}}}, "db reduced (was on n3)"},
		"attribute": {"location net web rule -inf: pingd eq 0", []events{
			{model.SetNodeAttribute{Node: "n1", Name: "pingd", Value: "0"}},
		}, toN2},
		"attribute removed": {"location net web rule -inf: defined bad", []events{
			{model.SetNodeAttribute{Node: "n1", Name: "bad", Value: "1"}}, {model.SetNodeAttribute{Node: "n1", Name: "bad"}},
		}, backN1},
		"scores are assumed again": {"location only dbs rule $role=Promoted -inf: #uname ne n2", []events{
			{model.NodeFail{Node: "n2"}}, {model.NodeUp{Node: "n2"}},
		}, "db promoted (promoted on n2; now on n2)"},
		"a lost node comes back empty": {"property stonith-enabled=false\nrsc_defaults resource-stickiness=100", []events{
			{model.NodeFail{Node: "n1"}}, {model.NodeUp{Node: "n1"}},
		}, "db started (now on n1)"},
		"shutdown completes":     {"", []events{{model.SetNodeAttribute{Node: "n1", Name: "shutdown", Value: "1"}}}, toN2 + ", db reduced (was on n1)"},
		"unfencing is done once": {"primitive scsi stonith:fence_scsi meta provides=unfencing", []events{nil}, ""},
		"no quorum": {"", []events{{model.Quorum{}, model.NodeFail{Node: "n1"}, model.NodeFail{Node: "n3"}}},
			"fence lost (was on n3), ip lost (was on n1), www lost (was on n1), db lost (was on n1 n2 n3)"},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := running(t, shop+test.extra)
			var s *whatif.Settlement
			for _, step := range test.steps {
				before := string(marshal(t, cluster))
				s = settled(t, cluster, step...)
				if diff := cmp.Diff(before, string(marshal(t, cluster))); diff != "" {
					t.Errorf("the input was changed:\n%s", diff)
				}
				cluster = s.Cluster
			}
			if got := story(s); got != test.want || !s.Settled {
				t.Errorf("settled: %t\n got %s\nwant %s", s.Settled, got, test.want)
			}
		})
	}
}

func marshal(t testing.TB, cluster *model.Cluster) []byte {
	t.Helper()
	text, err := cluster.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEventsThatCannotApply(t *testing.T) {
	cluster := running(t, shop)
	for want, event := range map[string]model.Event{
		`no node "n11" (did you mean "n1"?)`:       model.NodeStandby{Node: "n11"},
		`no resource "wwww" (did you mean "www"?)`: model.ResourceDisable{Resource: "wwww"},
		`no node "elsewhere"`:                      model.ResourceCannotStart{Resource: "www", Node: "elsewhere"},
		"www cannot fail: it is not running on n2": model.ResourceFail{Resource: "www", Node: "n2"},
		"web is not promotable":                    model.ResourceBan{Resource: "web", Promoted: true},
		"db:0 has no configuration of its own":     model.ResourceDisable{Resource: "db:0"},
		"time cannot pass backwards":               model.TimePasses{Duration: -time.Second},
	} {
		if _, err := whatif.Settle(t.Context(), cluster, []model.Event{event}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%#v gives %v, want %q", event, err, want)
		}
	}
}

func TestNeverSettles(t *testing.T) {
	cluster := running(t, shop+"property start-failure-is-fatal=false")
	s := settled(t, cluster, model.ResourceFail{Resource: "fence"}, model.ResourceCannotStart{Resource: "fence"})
	if s.Settled || !slices.Equal(s.Restless, []string{"fence"}) {
		t.Errorf("settled: %t, restless: %v", s.Settled, s.Restless)
	}
}

func TestStartScores(t *testing.T) {
	cluster, err := crmsh.Parse("test.crm", shop)
	if err != nil {
		t.Fatal(err)
	}
	started, err := whatif.Start(t.Context(), cluster, []whatif.PromotionScore{{Resource: "dbs", Node: "n3", Score: 100}})
	if err != nil {
		t.Fatal(err)
	}
	if got := story(started.Settlement); !strings.Contains(got, "db started (promoted on n3;") || !slices.Equal(started.Assumed, []string{"db"}) {
		t.Errorf("got %s, assuming %v", got, started.Assumed)
	}
}
