package live_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

func TestWhoCanFence(t *testing.T) {
	const (
		f     = "primitive f stonith:fence_xvm "
		other = "primitive g stonith:fence_xvm params pcmk_host_list=b\n"
		good  = "primitive h stonith:fence_xvm\n"
	)
	// Each case says why a, of three nodes, cannot be fenced, or is empty if it can.
	for name, test := range map[string]struct{ config, events, reason string }{
		"no list":                      {config: f},
		"a list in any case":           {config: f + `params pcmk_host_list="b;A,c"`},
		"not listed":                   {config: f + `params pcmk_host_list="b c"`, reason: "not in the pcmk_host_list or pcmk_host_map of f"},
		"a map":                        {config: f + `params pcmk_host_map="b:1;a=2,3"`},
		"the port of a map":            {config: f + `params pcmk_host_map="b:a"`},
		"a map with commas":            {config: f + `params pcmk_host_map="a:1,b:2"`, reason: "not in the pcmk_host_list"},
		"a list that is not heeded":    {config: f + "params pcmk_host_list=b pcmk_host_check=none"},
		"an unknown check":             {config: f + "params pcmk_host_check=statik", reason: "not in the pcmk_host_list"},
		"disabled":                     {config: f + "meta target-role=Stopped", reason: "f is disabled by target-role"},
		"cloned":                       {config: f + "\nclone fs f"},
		"cloned and disabled":          {config: f + "\nclone fs f meta target-role=Stopped", reason: "disabled"},
		"one peer is enough":           {config: f + "\nlocation l f -inf: b"},
		"a finite ban":                 {config: f + "\nlocation l f -100: b\nlocation m f -1: c", reason: "kept off the other nodes by location m"},
		"a ban of its group":           {config: f + "\ngroup fs f\nlocation l fs rule -inf: #uname ne a", reason: "by location l"},
		"not opted in":                 {config: f + "\nlocation l f 0: a\nproperty symmetric-cluster=false", reason: "allowed on no other node"},
		"peers in standby":             {config: f, events: "standby b, standby c, "},
		"another device steps in":      {config: f + "\n" + good, events: "device-fails f, "},
		"the only device fails":        {config: f + "\n" + other, events: "device-fails f, ", reason: "its fence device f fails"},
		"failed on one peer":           {config: f + "\nlocation l f 9: a\nlocation m f 5: b", events: "cannot-start f@b, ban f@a, then, "},
		"failed on both peers":         {config: f + "\nlocation l f 9: a", events: "cannot-start f, ban f@a, then, ", reason: "f has failed on b and c"},
		"every attempt fails":          {config: f, events: "fence-fails a, ", reason: "every attempt fails"},
		"only itself":                  {config: "primitive f stonith:suicide", reason: "kills only the node that it runs on"},
		"only a person":                {config: "primitive f stonith:meatware", reason: "only waits for an administrator"},
		"a plugin for another node":    {config: "primitive f stonith:external/ipmi params hostname=b", reason: "not in the hostname of f"},
		"a plugin's list":              {config: `primitive f stonith:external/libvirt params hostlist="b:vm2,a:vm1"`},
		"a plugin's list of strangers": {config: "primitive f stonith:external/ipmi params hostname=xxx"},
		"too little time for SBD":      {config: "primitive f stonith:external/sbd\nproperty stonith-timeout=5", reason: "longer than its timeout"},
		"too little time for a switch": {config: f + "\nproperty stonith-timeout=2s", reason: "longer than its timeout"},
		"only a crash dump":            {config: "primitive f stonith:fence_kdump", reason: "only waits for a crash dump"},

		"the next level":            {config: f + "\n" + good + "fencing_topology a: f h", events: "device-fails f, "},
		"a level needs all":         {config: f + "\n" + other + good + "fencing_topology a: f,g", reason: "level 1 needs g, which does not have it"},
		"levels of another node":    {config: f + "\n" + other + "fencing_topology b: g"},
		"a pattern":                 {config: f + "\n" + other + "fencing_topology pattern:^[ab] g", reason: "level 1 needs g"},
		"a name before a pattern":   {config: f + "\n" + other + "fencing_topology pattern:. g a: f"},
		"the watchdog":              {config: other + diskless},
		"the watchdog after all":    {config: f + "\n" + diskless, events: "device-fails f, "},
		"a watchdog for others":     {config: "primitive watchdog stonith:fence_watchdog params pcmk_host_list=b\n" + diskless, reason: "of watchdog"},
		"a watchdog in no level":    {config: other + diskless + "fencing_topology a: g", reason: "level 1 needs g"},
		"a watchdog in a level":     {config: other + diskless + "primitive watchdog stonith:fence_watchdog\nfencing_topology a: g watchdog"},
		"a watchdog without a wait": {config: "property have-watchdog=true", reason: "no fence device, and no stonith-watchdog-timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			run := apply(t, open(t, trio+service+test.config, live.Options{}), test.events+"node-fail a")
			if len(run.Attempts) != 1 || run.Attempts[0].Works != (test.reason == "") || !run.Settled() {
				t.Fatalf("got %+v, and %s", run.Attempts, outcome(run))
			}
			if test.reason == "" {
				return
			}
			lost := effectOn(t, run, "x")
			if causes := run.Behind(lost); !lost.IsLoss() || len(causes) != 1 || !strings.Contains(causes[0].Message, test.reason) {
				t.Errorf("%v because of %v, want %q", lost, causes, test.reason)
			}
		})
	}
}

func TestAFlawedDeviceIsAmongTheAssumptions(t *testing.T) {
	run := apply(t, open(t, trio+service+"primitive f stonith:external/ssh", live.Options{}), "node-fail a")
	names := func(a model.Assumption) bool {
		return strings.Contains(a.Message, "f, which has an agent that is meant only for tests")
	}
	if len(run.Fenced) != 1 || !slices.ContainsFunc(run.Assumptions(), names) {
		t.Errorf("fenced %v, assuming %v", run.Fenced, run.Assumptions())
	}
}

func TestFencingThatFails(t *testing.T) {
	const bystander = "primitive y Dummy\nlocation y-a y 20: a\n"
	playAll(t, map[string]script{
		"it works in the next step": {config: trio + device + service, steps: steps(
			"fence-fails a, node-fail a => x: a?; unfenced",
			" => x: b; fenced a",
		)},
		"what is sound on a living node runs on": {config: trio + device + service + bystander, steps: steps(
			"fence-fails a, cannot-stop x@a, resource-fail x => x: a?; y: a?; unfenced",
		)},
		"a device that is slower than its timeout": {
			trio + device + service, live.Options{FenceTime: 61 * time.Second}, steps("node-fail a => x: a?; unfenced"),
		},
		"unless it has one of its own": {
			trio + service + "primitive f stonith:fence_xvm params pcmk_reboot_timeout=2min", live.Options{FenceTime: 61 * time.Second},
			steps("node-fail a => x: b; fenced a"),
		},
	})

	run := apply(t, open(t, trio+device+service+bystander, live.Options{}), "fence-fails a, cannot-stop x@a, resource-fail x")
	if lost := slices.DeleteFunc(run.Effects, func(e live.Effect) bool { return !e.IsLoss() }); len(lost) != 1 || lost[0].Resource != "x" {
		t.Errorf("on a node that lives and cannot be fenced, the losses are %v", lost)
	}
}

func TestSplits(t *testing.T) {
	delayed := func(params string) string {
		return pair + service + "primitive fence stonith:fence_xvm params " + params + "\n"
	}
	const ignoring = "property no-quorum-policy=ignore\n"
	playAll(t, map[string]script{
		"the majority wins": {config: trio + device + service, steps: steps("split a => x: b; fenced a", "node-up a => x: b")},
		"halves stop": {config: quartet + device + service, steps: steps(
			"split a,b => x: -",
			"node-up a => x: a",
		)},
		"halves that freeze": {config: quartet + device + service + "property no-quorum-policy=freeze", steps: steps(
			"split a,b => x: a",
			"resource-fail x => x: a",
		)},
		"a tie-breaker":   {config: quartet + device + service + "corosync auto_tie_breaker: 1, auto_tie_breaker_node: highest", steps: steps("split a,b => x: d; fenced a b")},
		"a quorum device": {config: pair + device + service + "corosync device {, votes: 1, model: net, }", steps: steps("split b => x: a; fenced b")},
		"three sides":     {config: trio + device + service, steps: steps("split a:b:c => x: -")},

		"a race":                    {config: pair + device + service, steps: steps("split a => x: a?; fenced a b; fence-race")},
		"a random delay":            {config: delayed("pcmk_delay_max=30s"), steps: steps("split a => x: a?; fenced a b; fence-race")},
		"a delay protects its node": {config: delayed(`pcmk_delay_base="b:5s"`), steps: steps("split a => x: b; fenced a")},
		"a delay that is too short": {config: delayed(`pcmk_delay_base="b:4s"`), steps: steps("split a => x: a?; fenced a b; fence-race")},
		"for a slow device":         {delayed(`pcmk_delay_base="b:5s"`), live.Options{FenceTime: 5 * time.Second}, steps("split a => x: a?; fenced a b; fence-race")},
		"SBD needs little lead": {
			config: pair + service + `primitive fence stonith:fence_sbd params pcmk_delay_base="b:2s"`, steps: steps("split a => x: b; fenced a"),
		},
		"priority beats a random delay": {
			config: delayed("pcmk_delay_max=15s") + "rsc_defaults priority=1\nproperty priority-fencing-delay=30s\nlocation f fence 9: a",
			steps:  steps("split a => x: a; fenced b"),
		},
		"only one side has a device": {config: delayed("pcmk_host_list=a"), steps: steps("split a => x: b; fenced a")},

		"a fence loop":                {config: delayed("pcmk_delay_base=a:9") + "corosync two_node: 1, wait_for_all: 0", steps: steps("split a => x: a; fenced b; fence-loop")},
		"none if the loser stays off": {config: delayed("pcmk_delay_base=a:9") + ignoring + "property stonith-action=off", steps: steps("split a => x: a; fenced b")},
		"without fencing it runs twice": {config: pair + service + "property stonith-enabled=false", steps: steps(
			"split a => x: a b; split-brain",
			"time-passes 1h => x: a b; split-brain",
			"node-up b => x: a",
		)},
		"a minority that cannot be fenced": {config: trio + device + service, steps: steps(
			"fence-fails a, split a => x: -; unfenced",
			" => x: b; fenced a",
		)},
		"SBD resets the minority": {config: trio + service + diskless + ignoring, steps: steps("split a => x: b; fenced a; self-reset")},
	})
}

func TestSplitsThatMakeNoSense(t *testing.T) {
	c := open(t, trio+device+service+"primitive far ocf:pacemaker:remote", live.Options{})
	for events, want := range map[string]string{
		"split a:b":        "c is on no side",
		"split a,b,c":      "all nodes on one side",
		"split a,b:b,c":    "b is named twice",
		"split a,far":      "far is not a cluster node",
		"split z":          `there is no node "z"`,
		"fence-fails z":    `there is no node "z"`,
		"device-fails x":   "x is not a fence device",
		"device-fails no*": "matches no resource",
	} {
		if _, err := c.Apply(t.Context(), eventsIn(t, events)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", events, err, want)
		}
	}
}
