package live_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

func attribute(c *live.Cluster, node, name string) string {
	attrs := c.Status().Node(node).Attributes
	if i := slices.IndexFunc(attrs, func(a model.Attr) bool { return a.Name == name }); i >= 0 {
		return attrs[i].Value
	}
	return "-"
}

func TestPublishedValues(t *testing.T) {
	// The values are those while the agent runs, on an isolated node, and once it has stopped.
	for agent, want := range map[string]string{
		`ocf:pacemaker:ping params host_list="gw1 gw2"`:                           "pingd 2 0 -",
		"ocf:pacemaker:ping params host_list=gw name=up multiplier=100":           "up 100 0 -",
		"ethmonitor params interface=eth0":                                        "ethmonitor-eth0 1 0 -",
		"ocf:pacemaker:ifspeed params iface=eth0":                                 "ifspeed 1000 0 -",
		"ocf:pacemaker:attribute":                                                 "opa-r 1 1 0",
		"ocf:pacemaker:attribute params name=n active_value=y inactive_value=off": "n y y off",
		"SAPInstance params InstanceName=Ha1_ERS10_host IS_ERS=true":              "runs_ers_Ha1 1 1 0",
		"SAPInstance params InstanceName=Ha1_ASCS00_host":                         "runs_ers_Ha1 - - -",
		"rabbitmq-cluster":           "rmq-node-attr-r rabbit@a rabbit@a -",
		"ocf:pacemaker:HealthCPU":    "#health-cpu green green green",
		"ocf:pacemaker:HealthIOWait": "#health-iowait green green green",
		"ocf:pacemaker:HealthSMART":  "#health-smart green green -",
		"ocf:pacemaker:SysInfo":      "#health_disk green green green",
		"azure-events-az":            "#health-azure 0 0 0",
	} {
		name, _, _ := strings.Cut(want, " ")
		running := open(t, pair+device+"primitive r "+agent+"\nlocation l r inf: a", live.Options{})
		isolated := apply(t, running, "unreachable a").Next
		stopped := apply(t, isolated, "disable r").Next
		got := strings.Join([]string{name, attribute(running, "a", name), attribute(isolated, "a", name), attribute(stopped, "a", name)}, " ")
		if got != want || attribute(stopped, "b", name) != "-" {
			t.Errorf("%s: got %s, and %s where it never ran; want %s", agent, got, attribute(stopped, "b", name), want)
		}
	}
}

func TestAgentsThatPublish(t *testing.T) {
	const (
		ping  = "primitive p ocf:pacemaker:ping params host_list=gw op monitor interval=10s\nclone ps p\n"
		guard = "location up x rule -inf: not_defined pingd or pingd lte 0\n"
		locks = "primitive dlm ocf:pacemaker:controld\nclone dlms dlm\nproperty stonith-enabled=false\n"
	)
	playAll(t, map[string]script{
		"isolation outlasts a reboot": {config: pair + device + service + ping + guard, steps: steps(
			" => x: a; p: a b",
			"unreachable a => x: b; p: a b",
			"node-down a, then, node-up a, standby b => x: -; p: a",
		)},
		"a value comes back after a reboot": {config: pair + device + service + ping + guard, steps: steps(
			"node-fail b => x: a; p: a; fenced b",
			"node-up b, standby a => x: b; p: b",
		)},
		"an administrator's value lasts until there is news": {config: pair + device + service + ping + guard, steps: steps(
			"node-attr pingd@a=0 => x: b; p: a b",
			"standby b => x: -; p: a",
			"disable p, then, enable p => x: a; p: a",
		)},
		"failure_score":            {config: pair + device + strings.Replace(ping, "=gw", "=gw failure_score=1", 1), steps: steps("unreachable a => p: b")},
		"controld needs fencing":   {config: pair + locks, steps: steps(" => dlm: -")},
		"unless it is told not to": {config: pair + strings.Replace(locks, "controld", "controld params allow_stonith_disabled=true", 1), steps: steps(" => dlm: a b")},
	})
}

// replicated returns a pair, with a witness, whose resource db has an agent.
func replicated(agent string) string {
	return trio + device + "primitive db " + agent + ` op monitor interval=10s role=Promoted op monitor interval=11s role=Unpromoted
clone dbs db meta promotable=true clone-max=2
location not-c dbs -inf: c
rsc_defaults resource-stickiness=1
`
}

var onA = live.Options{Primaries: []model.Primary{{Resource: "db", Node: "a"}}}

const (
	hana       = "ocf:suse:SAPHana params SID=HA1 InstanceNumber=00"
	takingOver = hana + " PREFER_SITE_TAKEOVER=true"
	angi       = "ocf:suse:SAPHanaController params SID=HA1 InstanceNumber=00 PREFER_SITE_TAKEOVER=true"
	pgsql      = "pgsql params rep_mode=sync"
	drbd       = "ocf:linbit:drbd"
)

func TestReplicatedData(t *testing.T) {
	scripts := map[string]script{}
	afterFencing := func(outcome string) string {
		return strings.TrimSuffix(strings.Replace(outcome+";", ";", "; fenced a;", 1), ";")
	}
	// Each agent's row: what comes of a failed primary, of a switchover, of a crash and the
	// return, and of a crash while the replica is out of date.
	for agent, want := range map[string][4]string{
		hana:                                    {"a* b", "b*; stranded-primary", "b*; stranded-primary", "b"},
		takingOver:                              {"b*; stranded-primary", "b*; stranded-primary", "b*; stranded-primary", "b"},
		takingOver + " AUTOMATED_REGISTER=true": {"a b*", "a b*", "a b*", "b"},
		pgsql:                                   {"b*; stranded-primary", "b*; stranded-primary", "b*; stranded-primary", "b; stranded-primary"},
		"pgsqlms":                               {"a* b", "a b*", "a b*; stranded-primary", "b"},
		drbd:                                    {"a* b", "a b*", "a b*", "b"},
		"mysql":                                 {"a b*", "a b*", "a b*", "b*; stale-promotion"},
		"redis":                                 {"a* b", "a b*", "a b*", "b*; stale-promotion"},
		"ocf:mssql:ag":                          {"a b*", "a b*", "a b*", "b"},
	} {
		play := func(name string, lines ...string) { scripts[agent+", "+name] = script{replicated(agent), onA, lines} }
		play("fails", " => db: a* b", "resource-fail db@a => db: "+want[0])
		play("switches over", "ban-promoted db@a => db: "+want[1])
		play("crashes", "node-fail a, then, node-up a => db: "+afterFencing(want[2]))
		play("is stale", "stale db@b, node-fail a => db: "+afterFencing(want[3]))
	}
	playAll(t, scripts)

	playAll(t, map[string]script{
		"a replica that was down has to meet a primary": {replicated(drbd), onA, steps(
			"standby b => db: a*",
			"node-fail a, then, unstandby b => db: b; fenced a",
			"node-up a => db: a* b",
			"node-fail a => db: b*; fenced a",
		)},
		"a primary that is stopped cleanly stays it": {replicated(pgsql), onA, steps("disable db => db: -", "enable db => db: a* b")},
		"replication is mended": {replicated(takingOver), onA, steps(
			"stale db@b, resource-fail db@a => db: a* b",
			"in-sync db@b, then, resource-fail db@a => db: b*; stranded-primary",
			"stale db@a, cleanup db => db: b*; stranded-primary",
			"in-sync db@a => db: b*",
			"cleanup db => db: a b*",
		)},
		"of a node that is offline":        {replicated(drbd), onA, steps("node-down b, stale db@b, then, node-up b, then, standby a => db: b")},
		"a location outweighs the score":   {replicated("pgsqlms"), onA, steps("stale db@b, move db@b => db: a* b; loops")},
		"HANA that never takes over":       {replicated(hana + " PREFER_SITE_TAKEOVER=Never"), onA, steps("node-fail a => db: b; fenced a")},
		"HANA that would rather be fenced": {replicated(angi + " ON_FAIL_ACTION=fence"), onA, steps("resource-fail db@a => db: b*; fenced a; stranded-primary")},
		"HANA's hook is believed": {
			config: replicated(angi) + "node a attributes hana_ha1_site=E\nnode b attributes hana_ha1_site=W\n" +
				"property SAPHanaSR: hana_ha1_site_srHook_E=SFAIL hana_ha1_site_srHook_W=PRIM",
			steps: steps(" => db: a b*", "node-fail b => db: a; fenced b"),
		},
		"configured scores name the primary": {
			config: replicated("pgsqlms") + "node a attributes master-db=1000\nnode b attributes master-db=1001",
			steps:  steps(" => db: a b*", "node-fail b, then, node-up b => db: a* b; fenced b; stranded-primary"),
		},
		"given scores switch the model off": {
			replicated(takingOver), live.Options{Scores: []model.GivenScore{{Resource: "db", Node: "a", Score: 9}}},
			steps("resource-fail db@a => db: a* b", "node-fail a => db: b*; fenced a", "node-up a => db: a* b"),
		},
		"galera": {config: strings.Replace(replicated("galera"), "clone-max=2", "promoted-max=2", 1), steps: steps("node-fail a, then, node-up a => db: a* b*; fenced a")},
		"an agent without a model": {replicated("ocf:acme:db"), live.Options{Primaries: []model.Primary{{Resource: "db", Node: "b"}}}, steps(
			" => db: a b*",
			"node-fail b => db: a*; fenced b",
			"node-up b, then, standby a => db: b*",
		)},
		"Stateful loses its lead when it fails": {replicated("ocf:pacemaker:Stateful") + "location l dbs role=Promoted 2: b", onA, steps(
			" => db: a* b",
			"resource-fail db@a => db: a b*",
		)},
	})
}

func TestWhatAgentsWrite(t *testing.T) {
	// The values are those on a and b: at first, with b out of date, and once b is stopped.
	for _, test := range []struct{ agent, name, want string }{
		{hana, "master-db", "150 100, 150 -INFINITY, 150 -"},
		{hana, "hana_ha1_clone_state", "PROMOTED DEMOTED, PROMOTED DEMOTED, PROMOTED UNDEFINED"},
		{hana, "hana_ha1_sync_state", "PRIM SOK, PRIM SFAIL, PRIM SFAIL"},
		{hana, "hana_ha1_roles", "4:P:M 4:S:M, 4:P:M 4:S:M, 4:P:M 1:S:master1::worker:"},
		{angi, "hana_ha1_roles", "M M, M M, M master1::worker:"},
		{angi, "hana_ha1_sync_state", "- -, - -, - -"},
		{pgsql, "master-db", "1000 100, 1000 -INFINITY, 1000 -"},
		{pgsql, "db-status", "PRI HS:sync, PRI HS:alone, PRI STOP"},
		{pgsql, "db-data-status", "LATEST STREAMING|SYNC, LATEST DISCONNECT, LATEST DISCONNECT"},
		{"pgsql params rep_mode=async", "db-data-status", "LATEST STREAMING|ASYNC, LATEST DISCONNECT, LATEST DISCONNECT"},
		{drbd + ` params adjust_master_score="1 2 3 4"`, "master-db", "4 4, 4 -, 4 -"},
		{"mysql params max_slave_lag=9", "master-db", "10 1, 10 1, 10 -"},
		{"mysql", "readable", "1 1, 1 0, 1 0"},
	} {
		var got []string
		c := open(t, replicated(test.agent), onA)
		for _, events := range []string{"", "stale db@b", "standby b"} {
			c = apply(t, c, events).Next
			got = append(got, attribute(c, "a", test.name)+" "+attribute(c, "b", test.name))
		}
		if got := strings.ReplaceAll(strings.Join(got, ", "), "master1:master:worker:master", "M"); got != test.want {
			t.Errorf("%s writes %s as %s, want %s", test.agent, test.name, got, test.want)
		}
	}
}

func TestWhatARealStatusHoldsStands(t *testing.T) {
	// A status that no run of ours has saved: it has scores of its own, and no states of data.
	cluster := apply(t, open(t, replicated(takingOver), onA), "node-attr master-db@b=145").Next.Model()
	c := apply(t, reopen(t, cluster), "standby c").Next
	if got := attribute(c, "b", "master-db"); got != "145" {
		t.Errorf("without news, the score becomes %s", got)
	}
	if got := attribute(apply(t, c, "stale db@b").Next, "b", "master-db"); got != "-INFINITY" {
		t.Errorf("with news, the score becomes %s", got)
	}

	cut := apply(t, open(t, replicated(takingOver), onA), "stale db@b").Next.Model()
	if got := outcome(apply(t, reopen(t, cut), "node-fail a")); got != "db: b; fenced a" {
		t.Errorf("a replica without a positive score gives %s", got)
	}
}

func TestHANAOnMoreNodesHasNoModel(t *testing.T) {
	wide := strings.Replace(replicated(hana), " clone-max=2", "", 1)
	for config, want := range map[string]int{wide: 0, strings.Replace(wide, "-inf: c", "0: c", 1): 1} {
		if got := open(t, config, live.Options{}).Agents().ScaledOut(); len(got) != want {
			t.Errorf("got %v for %s", got, config)
		}
	}
}

func TestEventsForDataThatMakeNoSense(t *testing.T) {
	for _, test := range []struct{ config, events, want string }{
		{replicated(drbd), "stale db@a", "a has the primary"},
		{replicated(drbd), "stale db@z", `there is no node "z"`},
		{replicated(drbd), "in-sync fence@a", "fence is not promotable"},
		{replicated("ocf:pacemaker:Stateful"), "stale db@b", "no model of replicated data"},
	} {
		if _, err := open(t, test.config, onA).Apply(t.Context(), eventsIn(t, test.events)...); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.events, err, test.want)
		}
	}
	running := open(t, replicated(drbd), onA).Saved()
	if _, err := live.Open(t.Context(), running, live.Options{Primaries: []model.Primary{{Resource: "db", Node: "b"}}}); err == nil {
		t.Error("a primary that the status contradicts is accepted")
	}
}

func TestPcsMonitorsThePromotedRoleUnasked(t *testing.T) {
	const script = "pcs cluster setup demo a b\npcs stonith create f fence_xvm\npcs resource create db ocf:linbit:drbd drbd_resource=r promotable"
	c := open(t, script, onA)
	if event := c.FailureOf("db", "a"); event != (model.ResourceFail{Resource: "db", Node: "a"}) {
		t.Errorf("the primary fails as by %v", event)
	}
}
