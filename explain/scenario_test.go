package explain_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata")

var clock = pengine.WithTime(time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC))

const preamble = "node n1\nnode n2\nproperty stonith-enabled=false\n"

const fenced = "primitive sbd stonith:fence_sbd\nproperty stonith-enabled=true\n"

// scenario is a problem of the kind that administrators report. Its cluster is
// started, then gets the later configuration, and then the events.
type scenario struct {
	name, config, later string
	events              []model.Event
	ask                 string // questions between semicolons: RESOURCE [NODE] [promoted], or nothing for the overview
}

func events(all ...model.Event) []model.Event { return all }

const promotable = `node n1 attributes master-db=100
node n2 attributes master-db=50
primitive db ocf:pacemaker:Stateful op monitor interval=9s op monitor interval=8s role=Promoted
clone db-clone db meta promotable=true
`

func scenarios() []scenario {
	const (
		web    = "primitive web Dummy op monitor interval=10s\n"
		both   = web + "primitive ip Dummy op monitor interval=10s\n"
		sized  = "node n1 utilization mem=4096\nnode n2 utilization mem=1024\nproperty placement-strategy=utilization\n"
		clones = both + "clone web-clone web\nclone ip-clone ip\n"
	)
	return []scenario{
		{name: "healthy", config: both},
		{name: "failback", config: web + "location likes-n2 web 100: n2\nnode n2 attributes standby=on\nrsc_defaults resource-stickiness=50",
			events: events(model.NodeUnstandby{Node: "n2"}), ask: "web"},
		{name: "no-failback", config: both + "group site ip web\nlocation likes-n2 site 100: n2\nnode n2 attributes standby=on\nrsc_defaults resource-stickiness=60",
			events: events(model.NodeUnstandby{Node: "n2"}), ask: "site n2"},
		{name: "misspelled-stickiness", config: "primitive web Dummy meta resource-stickyness=200\nlocation likes-n2 web 100: n2\nnode n2 attributes standby=on",
			events: events(model.NodeUnstandby{Node: "n2"}), ask: "web"},
		{name: "rebalance", config: both + "node n2 attributes standby=on", events: events(model.NodeUnstandby{Node: "n2"})},
		{name: "leftover-move", config: web + "location likes-n1 web 100: n1\nlocation cli-prefer-web web inf: n2", ask: "web n1"},
		{name: "unknown-node", config: web + "location likes-two web 100: nn2", ask: "web n2"},
		{name: "negative-preference", config: web + "location not-n2 web -50: n2", events: events(model.NodeStandby{Node: "n1"}), ask: "web"},
		{name: "opt-in", config: both + "property symmetric-cluster=false\nlocation web-n1 web 1: n1\ncolocation with-ip inf: web ip", ask: "web"},
		{name: "connectivity", config: web + "node n1 attributes pingd=0\nlocation online web rule -inf: not_defined pingd or pingd lte 0", ask: "web"},
		{name: "office-hours", config: web + "location closed web rule -inf: date spec weekdays=1-7", ask: "web"},
		{name: "health", config: web + "property node-health-strategy=migrate-on-red\nnode n1 attributes \"#health-disk\"=red", ask: "n1"},
		{name: "two-causes", config: "primitive web Dummy meta target-role=Stopped\nprimitive ip Dummy\nlocation nowhere ip rule -inf: defined #uname\ncolocation with-ip inf: web ip", ask: "web"},
		{name: "dependent-drags-primary", config: both + "colocation with-ip inf: web ip\nlocation likes-n1 ip 100: n1", later: "location not-n1 web -inf: n1", ask: "ip"},
		{name: "last-member-moves-group", config: both + "group site ip web\nrsc_defaults migration-threshold=1", events: events(model.ResourceFail{Resource: "web"}), ask: "ip"},
		{name: "anti-colocation", config: both + "colocation apart -inf: web ip", events: events(model.NodeStandby{Node: "n2"}), ask: "web"},
		{name: "contradiction", config: both + "colocation with-ip inf: web ip\nlocation web-not-n1 web -inf: n1\nlocation ip-not-n2 ip -inf: n2", ask: "web"},
		{name: "colocation-loop", config: both + "colocation a inf: web ip\ncolocation b inf: ip web\nlocation no-n1 web -inf: n1\nlocation no-n2 ip -inf: n2", ask: "web"},
		{name: "bundles-in-a-loop", config: "bundle front docker image=a\nbundle back docker image=b\ncolocation a inf: front back\ncolocation b inf: back front"},
		{name: "group-kept-apart", config: both + "group site ip web\ncolocation apart -inf: web ip", ask: "web"},
		{name: "order-loop", config: both + "order a Mandatory: web ip\norder b Mandatory: ip web", ask: "web"},
		{name: "ordered-restart", config: both + "order ip-first Mandatory: ip web", events: events(model.ResourceFail{Resource: "ip"}), ask: "web"},
		{name: "ordered-stop", config: both + "order ip-first Mandatory: ip web", events: events(model.ResourceDisable{Resource: "ip"}), ask: "web"},
		{name: "clone-min", config: both + "clone ip-clone ip meta clone-min=2\norder ip-first Mandatory: ip-clone web", events: events(model.NodeStandby{Node: "n2"}), ask: "web"},
		{name: "node-joins-clones", config: clones + "order ip-first Mandatory: ip-clone web-clone\nnode n2 attributes standby=on",
			events: events(model.NodeUnstandby{Node: "n2"}), ask: "web n1"},
		{name: "no-live-migration", config: "primitive vm Dummy meta allow-migrate=true\nprimitive fs Dummy\ngroup guest fs vm\nlocation likes-n1 guest 1: n1",
			events: events(model.NodeStandby{Node: "n1"}), ask: "vm"},
		{name: "restart-instead-of-migration", config: "primitive vm Dummy meta allow-migrate=true\nprimitive fs Dummy\norder fs-first Mandatory: fs vm\nlocation a vm 1: n1\nlocation b fs 1: n1",
			events: events(model.NodeStandby{Node: "n1"}), ask: "vm"},
		{name: "waits-for-fencing", config: fenced + "location likes-n1 sbd 1: n1", later: web, events: events(model.NodeFail{Node: "n2"}), ask: "web"},
		{name: "failed-stop-blocks-group", config: both + "group site ip web\nlocation likes-n1 site 1: n1",
			events: events(model.OperationResult{Resource: "web", Operation: model.Stop, Node: "n1", Code: model.ExitError}, model.NodeStandby{Node: "n1"}), ask: "ip"},
		{name: "clone-max", config: web + "clone web-clone web meta clone-max=1", ask: "web-clone n2"},
		{name: "crowded-out", config: sized + "primitive big Dummy utilization mem=3072 meta priority=5\nprimitive web Dummy utilization mem=2048", ask: "web"},
		{name: "no-room-for-both", config: sized + "primitive ip Dummy utilization mem=512\nprimitive web Dummy utilization mem=2048\ngroup site ip web", ask: "site n2"},
		{name: "ticket", config: web + "rsc_ticket needs-site site-a: web loss-policy=stop", ask: "web"},
		{name: "maintenance", config: web, later: "primitive ip Dummy\nproperty maintenance-mode=true"},
		{name: "node-maintenance", config: web + "location likes-n1 web 1: n1", events: events(model.NodeMaintenance{Node: "n1"}), ask: "web"},
		{name: "stop-all", config: web, later: "property stop-all-resources=true", ask: "web"},
		{name: "lost-node", config: fenced + web + "location likes-n1 web 1: n1", events: events(model.NodeFail{Node: "n1"}), ask: "n1"},
		{name: "lost-node-and-quorum", config: fenced + web + "location likes-n1 web 1: n1", events: events(model.NodeFail{Node: "n1"}, model.Quorum{}), ask: "web"},
		{name: "failed-stop", config: fenced + web + "location likes-n1 web 1: n1",
			events: events(model.OperationResult{Resource: "web", Operation: model.Stop, Node: "n1", Code: model.ExitError}), ask: "n1"},
		{name: "not-configured", config: web + "location likes-n1 web 1: n1",
			events: events(model.OperationResult{Resource: "web", Operation: model.Monitor, Interval: 10_000, Node: "n1", Code: model.ExitNotConfigured}), ask: "web"},
		{name: "not-installed", config: web + "location likes-n1 web 1: n1",
			events: events(model.OperationResult{Resource: "web", Operation: model.Monitor, Interval: 10_000, Node: "n1", Code: model.ExitNotInstalled}), ask: "web n1"},
		{name: "on-fail-standby", config: "primitive web Dummy op monitor interval=10s on-fail=standby\nprimitive ip Dummy\nlocation a ip 1: n1\nlocation b web 1: n1",
			events: events(model.ResourceFail{Resource: "web"}), ask: "ip"},
		{name: "active-twice", config: web + "location likes-n1 web 1: n1",
			events: events(model.OperationResult{Resource: "web", Operation: model.Start, Node: "n2"}), ask: "web"},
		{name: "changed-parameter", config: "primitive web Dummy params password=hunter2", later: "resource param web set password swordfish", ask: "web"},
		{name: "promoted", config: promotable, ask: "db promoted"},
		{name: "promoted-elsewhere", config: promotable, ask: "db n2 promoted"},
		{name: "failover", config: fenced + promotable, events: events(model.NodeFail{Node: "n1"}), ask: "db promoted"},
		{name: "drbd-fence-handler", config: promotable + "location drbd-fence-by-handler-r0-db db-clone rule $role=Promoted -inf: #uname ne n1",
			events: events(model.NodeStandby{Node: "n1"}), ask: "db promoted"},
		{name: "promotion-follows-stopped", config: promotable + "primitive ip Dummy meta target-role=Stopped\ncolocation with-ip inf: db-clone:Promoted ip", ask: "db promoted"},
		{name: "promotion-waits", config: promotable + "primitive ip Dummy meta target-role=Stopped\norder ip-first Mandatory: ip:start db-clone:promote", ask: "db promoted"},
		{name: "kept-unpromoted", config: promotable + "resource meta db-clone set target-role Unpromoted", ask: "db-clone"},
		{name: "not-promotable", config: both + "clone web-clone web meta promoteable=true\norder after Mandatory: web-clone:promote ip:start", ask: "ip"},
		{name: "remote-node", config: web + "primitive far ocf:pacemaker:remote\nlocation only-far web rule -inf: #uname ne far",
			events: events(model.ResourceDisable{Resource: "far"}), ask: "web"},
		{name: "spare-instance", config: web + "clone web-clone web\nlocation not-n2 web-clone -inf: n2", ask: "web-clone; "},
		{name: "locks-off-a-remote-node", config: "primitive dlm ocf:pacemaker:controld\nclone dlm-clone dlm\nprimitive far ocf:pacemaker:remote\nlocation off dlm-clone -inf: far", ask: "dlm far"},
		{name: "role-that-it-cannot-have", config: promotable + web + "colocation with-db inf: web:Promoted db-clone:Promoted\nlocation away web 1: n2", ask: "web n1; "},
		{name: "promotion-without-colocation", config: promotable + web + "order db-first Mandatory: db-clone:promote web:start\nlocation away web 1: n2", ask: "web n1; "},
		{name: "name-taken", config: "node far\nprimitive far ocf:pacemaker:remote", ask: "far"},
		{name: "probe-on-a-banned-node", config: web + "location not-n2 web -inf: n2",
			events: events(model.OperationResult{Resource: "web", Operation: model.Monitor, Node: "n2", Code: model.ExitInvalidParameter}), ask: "web n2; "},
		{name: "two-orderings-restart", config: both + dummies("fs") + "group base fs ip\nprimitive other Dummy\norder a Mandatory: fs web\norder b Mandatory: ip web",
			events: events(model.ResourceFail{Resource: "fs"}), ask: "web"},
		{name: "cold-move", config: "node n3 attributes standby=on\nprimitive vm Dummy meta allow-migrate=true\nprimitive fs Dummy\nclone fs-clone fs meta interleave=true\n" +
			"order fs-first Mandatory: fs-clone vm\nlocation a vm 9: n1\nlocation b vm 5: n2", events: events(model.NodeStandby{Node: "n1"}, model.NodeUnstandby{Node: "n3"}), ask: "vm"},
		{name: "could-promote", config: "primitive db ocf:pacemaker:Stateful\nclone db-clone db meta promoteable=true", ask: "db promoted"},
		{name: "second-set", config: "primitive web Dummy meta priority=1 meta target-role=Stopped", ask: "web"},
		{name: "several-sets", config: "primitive web Dummy meta is-managed=false meta is-managed=false", ask: "web"},
		{name: "option-in-another-set", config: web + "property extra: stop-all-resources=true", ask: "web"},
		{name: "unmanaged-bundle", config: "bundle box docker image=web meta is-managed=false", ask: "box"},
		{name: "unmanaged-device", config: "primitive power stonith:fence_sbd meta is-managed=false", ask: "power"},
		{name: "demand-of-a-clone", config: sized + "primitive lock Dummy utilization mme=1\nclone lock-clone lock", ask: "lock-clone"},
		{name: "demand-of-a-device", config: sized + "primitive power stonith:fence_sbd utilization mme=1", ask: "power"},
		{name: "mistyped-rule", config: web + "node n1 attributes gateway_up=1\nlocation online web rule -inf: not_defined gateway-up or gateway-up number:lt 1", ask: "web"},
		{name: "bundle", config: web + "bundle box docker image=web replicas=2 network control-port=3121 primitive web", events: events(model.NodeStandby{Node: "n2"}), ask: "box"},
	}
}

func (s scenario) result(t *testing.T) *pengine.Result {
	started, err := whatif.Start(t.Context(), parse(t, s.config), nil, clock)
	if err != nil {
		t.Fatal(err)
	}
	cluster := parse(t, s.config+"\n"+s.later)
	cluster.Status = started.Cluster.Status
	engine, err := pengine.New(cluster, clock, pengine.WithTrace(), pengine.WithScores(), pengine.WithLiveInput())
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context(), s.events...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// parse reads a configuration on top of the preamble, whose nodes it may repeat.
func parse(t *testing.T, config string) *model.Cluster {
	t.Helper()
	text := preamble + config
	for _, node := range []string{"node n1", "node n2"} {
		if strings.Contains(config, node+" ") {
			text = strings.Replace(text, node+"\n", "", 1)
		}
	}
	cluster, err := crmsh.Parse("test.crm", strings.ReplaceAll(text, "\nresource ", "\ncrm resource "))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func (s scenario) answer(t *testing.T, why *explain.Explainer) *explain.Answer {
	question, promoted := strings.CutSuffix(s.ask, " promoted")
	name, node, _ := strings.Cut(question, " ")
	a, err := why.Overview(), error(nil)
	switch {
	case promoted:
		a, err = why.Promotion(name, node)
	case node != "":
		a, err = why.Placement(name, node)
	case name != "":
		a, err = why.About(name)
	}
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestScenarios(t *testing.T) { checkAnswers(t, "scenarios.txt", scenarios()) }

// checkAnswers compares answers and fixes with those in a file of testdata. Read
// what -update changes as an administrator would.
func checkAnswers(t *testing.T, file string, all []scenario) {
	var text strings.Builder
	for _, s := range all {
		t.Run(s.name, func(t *testing.T) {
			result := s.result(t)
			checkComplete(t, result)
			why := explainer(t, result)
			for ask := range strings.SplitSeq(s.ask, "; ") {
				writeAnswer(t, &text, why, s.name, ask)
			}
		})
	}
	checkFile(t, file, text.String())
}

// writeAnswer writes the answer to a question, with its fix, and returns that.
func writeAnswer(t *testing.T, text *strings.Builder, why *explain.Explainer, name, ask string) *explain.Fix {
	t.Helper()
	a := scenario{ask: ask}.answer(t, why)
	text.WriteString("== " + name + ": why " + ask + "\n")
	if err := a.WriteText(text); err != nil {
		t.Fatal(err)
	}
	fix, err := why.Fix(t.Context(), a)
	if err == nil && fix != nil {
		err = fix.WriteText(text, explain.Pcs)
	}
	if err != nil {
		t.Fatal(err)
	}
	text.WriteString("\n")
	return fix
}

func checkFile(t *testing.T, file, text string) {
	t.Helper()
	path := filepath.Join("testdata", file)
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), text); diff != "" {
		t.Errorf("the answers differ from %s (-want +got):\n%s", path, diff)
	}
}
