package live_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/model"
)

const stateful = `primitive db ocf:pacemaker:Stateful op monitor interval=10s role=Promoted op monitor interval=11s role=Unpromoted
clone dbs db meta promotable=true
location lead dbs role=Promoted 2: a
`

func effectOn(t *testing.T, run *live.Run, id string) live.Effect {
	t.Helper()
	i := slices.IndexFunc(run.Effects, func(e live.Effect) bool { return e.Resource == id })
	if i < 0 {
		t.Fatalf("there is no effect on %s among %v", id, run.Effects)
	}
	return run.Effects[i]
}

func TestEffects(t *testing.T) {
	for name, test := range map[string]struct{ config, events, id, want string }{
		"a migration":    {device + strings.Replace(service, "Dummy", "Dummy meta allow-migrate=true", 1), "standby a", "x", "x migrated (a -> b)"},
		"not in a crash": {device + strings.Replace(service, "Dummy", "Dummy meta allow-migrate=true", 1), "node-fail a", "x", "x moved (a -> b)"},
		"there and back": {device + service, "move x@b, then, move x@a", "x", "x restarted (started again on a)"},
		"a demotion in place": {
			device + strings.Replace(strings.Replace(stateful, "role=Promoted op", "role=Promoted on-fail=demote op", 1), " 2: ", " 9: ", 1),
			"resource-fail db", "db", "db restarted (promoted again on a)",
		},
		"a death that nothing sees": {device + "primitive x Dummy\nlocation l x 1: a", "resource-dies x", "x", "x lost (was on a)"},
		"nor under maintenance":     {device + service, "resource-maintenance x, then, resource-dies x", "x", "x lost (was on a)"},
		"one that a monitor sees":   {device + service, "resource-dies x", "x", "x restarted (started again on a)"},
		"a race":                    {device + service, "split a", "x", "x left to chance (was on a)"},
		"two primaries":             {stateful + "property stonith-enabled=false", "split a", "db", "db running twice (promoted on a b)"},
		"a pattern":                 {device + service, "disable x*", "x", "x lost (was on a)"},
		"a parameter":               {device + service, "set-param state@x=/run/x", "x", "x restarted (started again on a)"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := effectOn(t, apply(t, open(t, pair+test.config, live.Options{}), test.events), test.id); got.String() != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAParameterThatReloadsDisturbsNothing(t *testing.T) {
	c := open(t, pair+device+"primitive p ocf:pacemaker:ping params host_list=gw", live.Options{})
	run := apply(t, c, "set-param dampen@p=9s")
	if changes := run.Steps[0].Changes; len(run.Effects) > 0 || len(changes) != 1 || changes[0].Verb != "Reload" {
		t.Errorf("got %v and %v", changes, run.Effects)
	}
	effectOn(t, apply(t, run.Next, "set-param host_list@p=other"), "p")
}

func TestPendingWorkIsBlamedOnNoEvent(t *testing.T) {
	disabled := edit.Meta(open(t, trio+device+service, live.Options{}).Saved(), "x", "target-role", "Stopped")
	run := apply(t, reopen(t, disabled), "node-fail c")
	if run.Prelude == nil || effectOn(t, run.Prelude, "x").Kind != live.Lost || slices.ContainsFunc(run.Effects, live.Effect.IsLoss) {
		t.Errorf("the prelude is %+v, and the effects are %v", run.Prelude, run.Effects)
	}
}

func TestLoops(t *testing.T) {
	const lenient = "property start-failure-is-fatal=false\n"
	var many strings.Builder
	for i := range 105 {
		fmt.Fprintf(&many, "primitive y%d Dummy\n", i)
		if i > 0 {
			fmt.Fprintf(&many, "order o%d Optional: y%d y%d\n", i, i-1, i)
		}
	}
	playAll(t, map[string]script{
		"a start that is tried for ever": {config: pair + device + service + lenient, steps: steps("cannot-start x@a, resource-fail x => x: a?; loops")},
		"until a distant threshold": {
			config: pair + device + service + lenient + "rsc_defaults migration-threshold=5000",
			steps:  steps("cannot-start x@a, resource-fail x => x: b"),
		},
		"a promotion that is tried for ever": {config: trio + device + stateful, steps: steps("cannot-promote db@b, cannot-promote db@c, standby a => db: b c; loops")},
		"a monitor that is cancelled for ever": {
			config: pair + device + strings.Replace(service, "10s", "10s on-fail=block", 1),
			steps:  steps("resource-fail x => x: a?", "set maintenance-mode=true => x: a?"),
		},
	})

	// Each failure takes a transition of its own, and each is progress.
	run := apply(t, open(t, pair+device+many.String(), live.Options{}), "disable y*, then, cannot-start y*, enable y*")
	if !run.Settled() || len(run.Steps) < 105 {
		t.Errorf("%v after %d transitions", run.Unrest, len(run.Steps))
	}
}

func TestOutages(t *testing.T) {
	const chain = "primitive y Dummy op start timeout=100s\ngroup g x y\n"
	slow := live.Options{FenceTime: 3 * time.Second, OperationTimes: []outage.OperationTime{{Resource: "g", Action: model.Start, Duration: 7 * time.Second}}}
	for name, test := range map[string]struct {
		config  string
		options live.Options
		events  string
		id      string
		want    string
	}{
		"a crash": {pair + device + service, live.Options{}, "node-fail a", "x", "15 s, at worst 90 s: noticing 6.6 s + deciding 2 s + fencing a 5 s + start x 1 s"},
		"given times": {
			trio + device + service + chain, slow, "node-fail a", "y",
			"27 s, at worst 3 min 12 s: noticing 8 s + deciding 2 s + fencing a 3 s + start x 7 s + start y 7 s",
		},
		"a random delay": {
			pair + service + "primitive f stonith:fence_sbd params pcmk_delay_base=2 pcmk_delay_max=31", live.Options{}, "node-fail a", "x",
			"36 s, at worst 2 min: noticing 6.6 s + deciding 2 s + fencing delay 16 s + fencing a 10 s + start x 1 s",
		},
		"a level that fails is tried twice": {
			pair + device + service + "primitive g stonith:fence_xvm\nfencing_topology a: g fence", live.Options{}, "device-fails g, node-fail a", "x",
			"25 s, at worst 2 min 30 s: noticing 6.6 s + deciding 2 s + g failing 10 s + fencing a 5 s + start x 1 s",
		},
		"the watchdog": {
			trio + service + "property stonith-watchdog-timeout=-1", live.Options{}, "node-fail a", "x",
			"21 s, at worst 42 s: noticing 8 s + deciding 2 s + fencing a 10 s + start x 1 s",
		},
		"a living node has to be missed": {
			pair + device + service, live.Options{}, "cannot-stop x@a, resource-fail x", "x",
			"19 s, at worst 2 min 17 s: noticing 5 s + stop x 1 s + fencing a 5 s + noticing 6.6 s + start x 1 s",
		},
		"a start that is delayed": {
			pair + device + "primitive x Dummy op start start-delay=2min\nlocation l x 9: a", live.Options{}, "standby a", "x",
			"2 min 2 s, at worst 2 min 40 s: stop x 1 s + start x 2 min 1 s",
		},
		"a drain counts from the stop": {pair + device + service + chain, live.Options{}, "standby a", "x", "2 s, at worst 40 s: stop x 1 s + start x 1 s"},
		"a promoted role":              {pair + device + stateful, live.Options{}, "node-fail a", "db", "15 s, at worst 90 s: noticing 6.6 s + deciding 2 s + fencing a 5 s + promote db 1 s"},
		"until a failure expires": {
			"node a\n" + device + "primitive x Dummy meta migration-threshold=1 failure-timeout=60 op monitor interval=10s", live.Options{},
			"resource-fail x, time-passes 2min", "x", "2 min 7 s, at worst 3 min 10 s: waiting 2 min 6 s + start x 1 s",
		},
	} {
		t.Run(name, func(t *testing.T) {
			down := effectOn(t, apply(t, open(t, test.config, test.options), test.events), test.id).Downtime()
			if down == nil {
				t.Fatal("there is no downtime")
			}
			if got := down.String() + ": " + down.Path(); got != test.want {
				t.Errorf("\n got %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestRecordedTimesAreUsed(t *testing.T) {
	saved := open(t, pair+device+service, live.Options{}).Saved()
	for _, record := range stateOf(saved, "a").History {
		record.Entries[0].ExecTime = 12_500
	}
	if got := effectOn(t, apply(t, reopen(t, saved), "standby a"), "x").Outage.ExpectedSeconds; got != 13.5 {
		t.Errorf("a stop of 1 s and a start of 12.5 s take %v s", got)
	}
}

func TestAReplicasRestartIsNoDowntime(t *testing.T) {
	if e := effectOn(t, apply(t, open(t, pair+device+stateful, live.Options{}), "resource-fail db@b"), "db"); e.Outage == nil || e.Downtime() != nil {
		t.Errorf("got %+v", e.Outage)
	}
}

func TestAnOperationThatOutlastsItsTimeoutFails(t *testing.T) {
	options := live.Options{OperationTimes: []outage.OperationTime{{Resource: "x", Action: model.Stop, Duration: 21 * time.Second}}}
	playAll(t, map[string]script{"a stop": {pair + device + service, options, steps("standby a => x: b; fenced a")}})
}

func TestAssumptions(t *testing.T) {
	const dated = "location night x rule -inf: date gt 2030-01-01\n"
	for want, test := range map[string]struct{ config, events string }{
		"the time is 2025-01-01T00:00:00Z, which date rules read": {pair + device + service + dated, ""},
		"Corosync has two_node":                                   {pair + device + service, "node-down b"},
		"half of them with the tie-breaker a":                     {pair + service + diskless, "node-down b"},
		"SBD runs without disks":                                  {trio + service + diskless, "node-down b"},
		"the device fence, which has no list":                     {trio + device + service, "node-fail c"},
		"a power switch takes 5 s":                                {trio + device + service, "node-fail a"},
		"db that has no promotion score":                          {pair + device + strings.Replace(stateful, "pacemaker:Stateful", "acme:db", 1), ""},
		"db behaves as the agent Stateful":                        {pair + device + stateful, ""},
		"that s would measure and set":                            {pair + device + "primitive s ocf:pacemaker:SysInfo", ""},
	} {
		if got := fmt.Sprint(apply(t, open(t, test.config, live.Options{}), test.events).Assumptions()); !strings.Contains(got, want) {
			t.Errorf("%q is not among %s", want, got)
		}
	}
	if got := apply(t, open(t, pair+device+service, live.Options{}), "disable x").Assumptions(); len(got) != 1 {
		t.Errorf("a plain stop rests on %v", got)
	}
}

func TestARemoteNodeThatFailsIsNotItselfALoss(t *testing.T) {
	c := open(t, pair+device+"primitive far ocf:pacemaker:remote op monitor interval=10s", live.Options{})
	for events, want := range map[string]bool{"node-fail far": false, "shutdown far": false, "standby a, standby b": true} {
		if e := effectOn(t, apply(t, c, events), "far"); e.Kind != live.Lost || e.IsLoss() != want {
			t.Errorf("%s: got %+v", events, e)
		}
	}
}

func TestAMigrationUnderWayEndsAsOne(t *testing.T) {
	cluster := open(t, pair+device+"primitive x Dummy meta allow-migrate=true\nlocation l x 9: a", live.Options{}).Saved()
	moved := apply(t, reopen(t, cluster), "move x@b").Steps[0].Input
	for i, n := range moved.Status.Nodes {
		for k, record := range n.History {
			if n.Name == "a" && record.ID == "x" {
				entry := record.Entries[0]
				entry.Operation, entry.MigrateSource, entry.MigrateTarget = model.MigrateTo, "a", "b"
				moved.Status.Nodes[i].History[k].Entries = []model.HistoryEntry{entry}
			}
		}
	}
	if e := effectOn(t, apply(t, reopen(t, moved), ""), "x"); e.Kind != live.Migrated || len(e.From) != 2 {
		t.Errorf("got %+v", e)
	}
}

func TestADeathThatIsIgnoredIsALoss(t *testing.T) {
	for config, want := range map[string]string{
		"primitive x Dummy": "no monitor watches x",
		"primitive x Dummy op monitor interval=10 on-fail=ignore":                        "has on-fail=ignore",
		"primitive x Dummy op monitor interval=10\nop_defaults on-fail=ignore":           "has on-fail=ignore",
		"primitive x Dummy op monitor interval=10 on-fail=ignore op monitor interval=60": "",
	} {
		c := open(t, "node a\n"+device+config, live.Options{})
		run, err := c.Apply(t.Context(), c.FailureOf("x", "a"))
		if err != nil {
			t.Fatal(err)
		}
		if effectOn(t, run, "x").IsLoss() != (want != "") || want != "" && !strings.Contains(run.Hazards[0].Message, want) {
			t.Errorf("%s: got %v, with %v", config, run.Effects, run.Hazards)
		}
	}
}
