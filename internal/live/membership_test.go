package live_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

const diskless = "property stonith-watchdog-timeout=10\n"

func TestMembership(t *testing.T) {
	playAll(t, map[string]script{
		"a pair waits for both after a cold start": {config: pair + device + service, steps: steps(
			"node-fail a, node-fail b => x: a?",
			"node-up b => x: -",
			"node-up a => x: a",
		)},
		"the survivor of a pair cannot restart alone": {config: pair + device + service, steps: steps(
			"node-fail a => x: b; fenced a",
			"shutdown b => x: -",
			"node-up b => x: -",
		)},
		"without wait_for_all it fences the one it has not seen": {
			config: pair + device + service + "corosync two_node: 1, wait_for_all: 0",
			steps:  steps("node-fail a, node-fail b, then, node-up b => x: b; fenced a"),
		},
		"a pair without two_node": {config: pair + device + service + "corosync", steps: steps("node-fail a => x: a?")},
		"a clean departure takes its vote along": {config: trio + device + service, steps: steps(
			"shutdown c => x: a",
			"shutdown b => x: -",
			"node-up c => x: a",
		)},
		"a node in standby still votes": {config: trio + device + service, steps: steps("standby c, node-fail a => x: b; fenced a")},
		"fencing a node can cost quorum": {config: trio + device + service, steps: steps(
			"node-down c => x: a",
			"cannot-stop x@a, resource-fail x => x: -; fenced a",
		)},
		"a node that returns is not fenced": {config: trio + device + service, steps: steps(
			"fence-fails a, node-fail a, then, node-up a => x: a",
		)},
		"the tie-breaker": {config: pair + device + service + "corosync auto_tie_breaker: 1", steps: steps(
			"node-fail b => x: a; fenced b",
			"node-up b, then, node-fail a => x: a?",
		)},
		"last man standing counts anew after each loss": {config: quartet + device + service + "corosync last_man_standing: 1", steps: steps(
			"node-fail d => x: a; fenced d",
			"node-fail a => x: b; fenced a",
		)},
		"but not if half go at once": {config: quartet + device + service + "corosync last_man_standing: 1", steps: steps(
			"node-fail d, node-fail a => x: a?",
		)},
		"a device with lms keeps the last node": {
			config: trio + device + service + "corosync device {, model: net, net {, algorithm: lms, }, }",
			steps:  steps("node-fail a, node-fail b => x: c; fenced a b"),
		},
		"extra votes":        {trio + device + service, live.Options{ExtraVotes: 2}, steps("node-fail a, node-fail b => x: c; fenced a b")},
		"quorum by decree":   {trio + device + service, live.Options{Quorum: new(true)}, steps("node-fail a, node-fail b => x: c; fenced a b")},
		"quorum by an event": {config: trio + device + service, steps: steps("quorum true, node-fail a, node-fail b => x: c; fenced a b")},
		"no-quorum-policy=fence": {config: trio + device + service + "property no-quorum-policy=fence", steps: steps(
			"node-fail b, node-fail c => x: a?; fenced a; self-reset",
		)},
		"SBD without disks ignores the policy": {config: trio + service + diskless + "property no-quorum-policy=ignore", steps: steps(
			"node-fail a => x: b; fenced a",
			"node-fail c => x: b?; fenced b; self-reset",
		)},
		"a pair with it survives the loss of only one node": {config: pair + service + diskless, steps: steps(
			"node-fail b => x: a; fenced b",
			"node-up b, then, node-fail a => x: a?; fenced b; self-reset",
		)},
		"and under two_node of neither": {config: pair + service + diskless + "corosync two_node: 1", steps: steps(
			"node-fail b => x: a?; fenced a; self-reset",
		)},
		"SBD with disks leaves it to the policy": {
			config: trio + service + diskless + "primitive fence stonith:fence_sbd\nproperty no-quorum-policy=freeze",
			steps:  steps("node-fail b, node-fail c => x: a"),
		},
		"a remote node comes and goes with its connection": {
			config: pair + device + "primitive far ocf:pacemaker:remote op monitor interval=10s\nprimitive x Dummy\nlocation l x inf: far\nlocation m far 9: a",
			steps: steps(
				"node-fail far => far: -; x: b; fenced far",
				"node-up far => far: a; x: far",
				"shutdown far => far: -; x: a",
			),
		},
	})
}

func TestCorosyncMustListTheClustersNodes(t *testing.T) {
	for want, nodes := range map[string][]model.CorosyncNode{
		"conf:7: Corosync's node z is not in the cluster":        {{Name: "a", Line: 3}, {Name: "z", Line: 7}},
		"conf:3: the cluster's node b is not in Corosync's list": {{Name: "A", Line: 3}},
		"": {{Address: "10.0.0.2", ID: 2}, {Address: "a"}},
	} {
		cluster := read(t, pair+device+service)
		cluster.Corosync = &model.Corosync{Nodes: nodes, Position: model.Position{File: "conf"}}
		_, err := live.Open(t.Context(), cluster, live.Options{})
		_, isPlaced := errors.AsType[*model.ReadError](err)
		if (err == nil) != (want == "") || err != nil && (!isPlaced || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnIdleNodeThatIsLostWithTheCoordinatorIsNotFenced(t *testing.T) {
	saved := open(t, quartet+"node 5: e\n"+device+service, live.Options{}).Saved()
	for dc, want := range map[string]string{"5": "x: b; fenced a d", "1": "x: b; fenced a", "4": "x: b; fenced a d"} {
		saved.Status.DC = dc
		if got := outcome(apply(t, reopen(t, saved), "node-fail a, node-fail d")); got != want {
			t.Errorf("with the coordinator %s: got %s, want %s", dc, got, want)
		}
	}
}
