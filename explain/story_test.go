package explain_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/model"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/whatif"
)

// tale is a question about a cluster's whole course. The cluster is started, and then gets the events.
type tale struct {
	name, config string
	events       []model.Event
	ask          string
}

func tales() []tale {
	const (
		third  = "node n3\n"
		fences = "property stonith-enabled=true\n"
		ping   = "primitive ping ocf:pacemaker:ping params host_list=gateway op monitor interval=10s\nclone ping-clone ping\n" +
			"location online web rule -inf: not_defined pingd or pingd lte 0\n"
		drbd = "primitive disk ocf:linbit:drbd params drbd_resource=r0 op monitor interval=9s role=Promoted op monitor interval=11s role=Unpromoted\n" +
			"clone disk-clone disk meta promotable=true notify=true\ncolocation with-disk inf: web disk-clone:Promoted\n" +
			"order disk-first Mandatory: disk-clone:promote web:start\n"
	)
	var (
		web     = dummies("web") + "location home web 10: n1\n"
		site    = dummies("ip", "web") + "group site ip web\nlocation home site 10: n1\nlocation next site 5: n2\n"
		n1Fails = model.NodeFail{Node: "n1"}
		n2Fails = model.NodeFail{Node: "n2"}
		split   = model.Split{Sides: [][]string{{"n1"}, {"n2"}}}
		device  = func(rest string) string { return fences + web + "primitive power stonith:" + rest + "\n" }
	)
	return []tale{
		{"start-fails-everywhere", fenced + site, events(n1Fails, model.ResourceCannotStart{Resource: "ip"}), "web; web n2; "},
		{"start-fails-once", third + site, events(model.NodeStandby{Node: "n1"}, model.ResourceCannotStart{Resource: "ip", Node: "n2"}), "web; site n2; "},
		{"fenced-for-a-failed-stop", fenced + site + dummies("other") + "location only other rule -inf: #uname ne n1",
			events(model.ResourceFail{Resource: "web"}, model.ResourceCannotStop{Resource: "web"}), "other; n1"},
		{"unmanaged-on-a-lost-node", fenced + web, events(model.NodeMaintenance{Node: "n1"}, model.Then{}, n1Fails), "web"},
		{"bystander", third + fenced + web, events(model.NodeFail{Node: "n3"}), "web"},
		{"bystander-of-two", fenced + web, events(n2Fails), "web"},
		{"bystander-in-a-tie", fenced + dummies("web"), events(n1Fails), "web"},
		{"room-taken", "node n1 utilization mem=8\nnode n2 utilization mem=8\nproperty placement-strategy=utilization\n" + fenced +
			"primitive big Dummy utilization mem=6 meta priority=9\nprimitive web Dummy utilization mem=4\nlocation home big 10: n1", events(n1Fails), "web"},
		{"leftover-ban", fenced + web + "location cli-ban-web-on-n2 web -inf: n2", events(n1Fails), "web"},
		{"votes", third + fenced + dummies("web") + "location home web 10: n3", events(n1Fails, model.NodeFail{Node: "n2"}), "web; n1"},
		{"remote-fails", fenced + dummies("web") + "primitive far ocf:pacemaker:remote op monitor interval=20s\nlocation only-far web rule -inf: #uname ne far",
			events(model.NodeFail{Node: "far"}), "far; web"},
		{"no-node-left", fenced + web, events(n1Fails, n2Fails), "web"},
		{"never-rests", web + "property start-failure-is-fatal=false", events(model.ResourceFail{Resource: "web"}, model.ResourceCannotStart{Resource: "web"}), "web; "},
		{"expiry", web + "rsc_defaults migration-threshold=1 failure-timeout=60s",
			events(model.ResourceFail{Resource: "web"}, model.TimePasses{Duration: time.Hour}), "web"},

		{"shared-device-lacks-a-name", third + device(`fence_vmware_rest params pcmk_host_list="n2 n3"`), events(n1Fails), "web; n1; "},
		{"device-has-a-long-name", device("fence_ipmilan params ip=a pcmk_host_list=n1.example.com"), events(n1Fails), "web"},
		{"device-of-another-node", device("fence_ipmilan params ip=a pcmk_host_list=n2"), events(n1Fails), "web"},
		{"device-with-a-map", third + device(`fence_apc params pcmk_host_map="n2:2;n3:3"`), events(n1Fails), "web"},
		{"device-disabled", device("fence_sbd meta target-role=Stopped"), events(n1Fails), "web"},
		{"device-banned", device("fence_ipmilan params ip=a pcmk_host_list=n1") + "location wrong-side power -inf: n2", events(n1Fails), "web"},
		{"level-mistyped", device("fence_sbd") + "fencing_topology n1: powre", events(n1Fails), "web"},
		{"level-without-fallback", device("fence_sbd") + "primitive dump stonith:fence_kdump\nfencing_topology n1: dump", events(n1Fails), "web"},
		{"fencing-fails", fenced + web, events(n1Fails, model.FenceFails{Node: "n1"}), "web"},
		{"self-reset", third + fenced + web + "property no-quorum-policy=fence", events(model.NodeFail{Node: "n2"}, model.NodeFail{Node: "n3"}), "web; n1"},
		{"race", device("fence_sbd"), events(split), "web; n1"},
		{"split-without-fencing", web + "primitive power stonith:fence_sbd params pcmk_delay_base=n1:10s", events(split), "web; "},
		{"minority", third + fenced + web, events(model.Split{Sides: [][]string{{"n1"}, {"n2", "n3"}}}), "web; n1"},

		{"one-node-cut-off", web + ping, events(model.NodeUnreachable{Node: "n1"}), "web; web n1"},
		{"all-nodes-cut-off", web + ping, events(model.NodeUnreachable{Node: "n1"}, model.NodeUnreachable{Node: "n2"}), "web"},
		{"replica-takes-over", fenced + dummies("web") + drbd, events(n2Fails), "disk promoted; web"},
		{"address-follows-by-wish", fenced + promotable + dummies("ip") + "colocation near 3000: ip db-clone:Promoted\nrsc_defaults resource-stickiness=10 migration-threshold=1",
			events(model.ResourceFail{Resource: "db", Node: "n1"}), "ip"},
		{"fail-counts-everywhere", web + "rsc_defaults migration-threshold=1", events(model.ResourceFail{Resource: "web"}, model.Then{}, model.ResourceFail{Resource: "web"}), "web"},
		{"ping-on-one-node", dummies("web") + strings.Replace(ping, "clone ping-clone ping", "rsc_defaults resource-stickiness=1", 1), events(model.NodeUnreachable{Node: "n1"}), "web"},
		{"ping-is-chased", dummies("web") + strings.Replace(ping, "clone ping-clone ping", "", 1), nil, "web"},
		{"ping-rule-asks-too-much", web + strings.Replace(ping, "lte 0", "lt 1000", 1), nil, "web"},
		{"ping-writes-another-name", web + strings.Replace(ping, "params", "params name=uplink", 1), nil, "web"},
		{"ping-rule-never-passes", web + strings.Replace(ping, " or ", " and ", 1), events(model.NodeUnreachable{Node: "n1"}), "web; web n2; "},
		{"address-without-its-proxy", web + dummies("proxy") + "clone proxies proxy meta migration-threshold=1\norder first Mandatory: proxies web",
			events(model.ResourceFail{Resource: "proxy", Node: "n1"}), "web n2"},
		{"no-way-back", site + "rsc_defaults resource-stickiness=3", events(model.NodeStandby{Node: "n1"}, model.Then{}, model.NodeUnstandby{Node: "n1"}), "site; site n1"},
		{"sticky-by-the-clock", web + "rsc_defaults rule date spec weekdays=6-7 resource-stickiness=100",
			events(model.NodeStandby{Node: "n1"}, model.Then{}, model.NodeUnstandby{Node: "n1"}), "web"},
		{"no-monitor", "primitive web systemd:web", events(model.ResourceDies{Resource: "web"}), "web"},
		{"no-monitor-for-the-role", strings.Replace(promotable, " op monitor interval=8s role=Promoted", "", 1), events(model.ResourceDies{Resource: "db"}), "db"},
		{"monitor-turned-off", "primitive web Dummy op monitor interval=10s enabled=false", events(model.ResourceDies{Resource: "web"}), "web"},
		{"death-in-maintenance", web + "node n3", events(model.NodeMaintenance{Node: "n1"}, model.Then{}, model.ResourceDies{Resource: "web"}), "web"},
		{"disk-fencing-changed", fences + web + "primitive disks stonith:fence_scsi params devices=a meta provides=unfencing",
			events(model.SetParameter{Resource: "disks", Name: "devices", Value: "b"}), "web"},
		{"device-in-an-opt-in-cluster", device("fence_sbd") + "location next web 5: n2\nproperty symmetric-cluster=false", events(n1Fails), "web"},
		{"device-too-slow", device("fence_ipmilan params ip=a pcmk_host_list=n1 pcmk_reboot_timeout=2s"), events(n1Fails), "web"},
		{"device-has-failed", device("fence_ipmilan params ip=a pcmk_host_list=n1 op monitor interval=60s meta migration-threshold=1") + "location off power -inf: n1",
			events(model.ResourceFail{Resource: "power"}, model.Then{}, n1Fails), "web"},
		{"two-leftover-bans", site + "location cli-ban-site-on-n1 site -inf: n1\nlocation cli-ban-web-on-n2 web -inf: n2", nil, "web"},
		{"one-primary-for-a-clone", promotable + dummies("fs") + "clone mounts fs\ncolocation on-primary inf: mounts db-clone:Promoted", nil, "mounts"},
		{"replica-without-a-node", "node n1 attributes role=db\n" + dummies("db") + "bundle box podman image=db replicas=2 network control-port=3121 primitive db\n" +
			"location roles box resource-discovery=exclusive rule 0: role eq db", nil, "box"},
		{"ticket-of-booth", web + "primitive booth ocf:pacemaker:booth-site\nrsc_ticket needs site-a: web", events(model.TicketStandby{Ticket: "other"}), "web"},
		{"replica-out-of-date", fenced + dummies("web") + drbd, events(model.ReplicaStale{Resource: "disk", Node: "n1"}, model.Then{}, n2Fails), "disk promoted; web"},
	}
}

func (s tale) settlement(t *testing.T) (*whatif.Live, *whatif.Settlement) {
	t.Helper()
	started, err := whatif.Open(t.Context(), parse(t, s.config), whatif.Options{FenceTime: s.fenceTime()}, clock)
	if err != nil {
		t.Fatal(err)
	}
	settled, err := started.Apply(t.Context(), s.events...)
	if err != nil {
		t.Fatal(err)
	}
	return started, settled
}

// fenceTime is known only where a device has a timeout to exceed.
func (s tale) fenceTime() time.Duration {
	if strings.Contains(s.config, "_timeout=") {
		return 10 * time.Second
	}
	return 0
}

func TestStories(t *testing.T) {
	var text strings.Builder
	for _, s := range tales() {
		t.Run(s.name, func(t *testing.T) {
			started, settled := s.settlement(t)
			why := follow(t, settled)
			for ask := range strings.SplitSeq(s.ask, "; ") {
				if fix := writeAnswer(t, &text, why, s.name, ask); fix != nil {
					s.checkTyped(t, started, settled, fix)
				}
			}
		})
	}
	checkFile(t, "stories.txt", text.String())
}

// checkTyped types a fix in, before the events or after them as it says. That must do what was
// simulated, and leave less down than the events alone.
func (s tale) checkTyped(t *testing.T, started *whatif.Live, unfixed *whatif.Settlement, fix *explain.Fix) {
	t.Helper()
	patient, later := started.Cluster(), unfixed.Events
	if fix.Afterwards {
		patient, later = unfixed.Cluster, nil
	}
	course := func(cluster *model.Cluster, first []model.Event) *whatif.Settlement {
		opened, err := whatif.Open(t.Context(), settle(t, cluster, first...).Cluster, whatif.Options{FenceTime: s.fenceTime()}, clock)
		if err != nil {
			t.Fatal(err)
		}
		settled, err := opened.Apply(t.Context(), later...)
		if err != nil {
			t.Fatal(err)
		}
		return settled
	}
	losses := func(s *whatif.Settlement) int {
		return len(slices.DeleteFunc(slices.Clone(s.Effects), func(e whatif.Effect) bool { return !e.IsLoss() }))
	}
	for _, shell := range shells {
		commands := printed(t, fix, shell)
		if strings.Contains(commands, "booth grant") {
			continue // no reader of ours knows booth, so testdata holds its wording
		}
		fixed, simulated := course(typeIn(t, patient, commands)), course(fix.Edited, fix.Events)
		if !slices.Equal(placements(fixed), placements(simulated)) || losses(unfixed) > 0 && losses(fixed) >= losses(unfixed) {
			t.Errorf("after\n%sthe events lead to %v, and not %v", commands, fixed.Effects, simulated.Effects)
		}
		for _, id := range fix.Starts {
			if !slices.ContainsFunc(placements(fixed), func(p string) bool { return strings.HasPrefix(p, id+" ") && !strings.HasSuffix(p, " ") }) {
				t.Errorf("after\n%s%s does not run", commands, id)
			}
		}
	}
}

// TestStoriesTellTheOutcome holds answers on random clusters against how the runs end.
func TestStoriesTellTheOutcome(t *testing.T) {
	check := func(t *testing.T, c randomcluster.Case) {
		s, err := whatif.Settle(t.Context(), c.Cluster, c.Events)
		if err != nil {
			t.Skip(err) // an event may not suit the cluster once that has done what was pending
		}
		why := follow(t, s)
		askEverything(t, s)
		for _, r := range s.Before.Resources {
			for _, n := range s.Before.Nodes {
				_, err := why.Placement(r.ID, n.Name)
				_, other := why.Promotion(r.ID, n.Name)
				if err != nil || other != nil {
					t.Fatal(err, other)
				}
			}
		}
		losses, err := s.Losses(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if state := why.Overview().State; len(losses) > 0 && state != explain.Degraded {
			t.Errorf("the cluster is %s, although %v", state, losses[0])
		}
		for _, loss := range losses {
			a, err := why.Resource(loss.Resource)
			if err != nil {
				t.Fatal(err)
			}
			isFine := slices.Contains([]explain.State{explain.Running, explain.Promoted, explain.Moving, explain.Starting, explain.Restarting}, a.State)
			if isFine || len(loss.Causes) == 0 {
				t.Errorf("%v, but: %s", loss, a.Summary)
			}
		}
	}
	forSeeds(t, 150, check)
	t.Run("a start that is planned for ever", func(t *testing.T) { check(t, randomcluster.New(623)) })
	t.Run("a remote node that is forgotten", func(t *testing.T) {
		c := randomcluster.New(552)
		askEverything(t, settle(t, c.Cluster, c.Events...))
	})
}

func TestNeeds(t *testing.T) {
	base := dummies("a", "b", "c")
	for constraints, want := range map[string]string{
		"colocation x inf: c a":                                    "beside a",
		"colocation x 100: c a":                                    "",
		"colocation x inf: c:Promoted a":                           "",
		"order x Mandatory: a c":                                   "after a",
		"order x Optional: a c":                                    "",
		"order x Mandatory: a:stop c:stop":                         "",
		"order x Mandatory: [ a b ] c":                             "after a or b",
		"group g a c meta collocated=false":                        "after a",
		"group g a c meta ordered=false":                           "beside a",
		"group g b c\norder x Mandatory: a g":                      "beside b, after b, after a",
		"group g a b meta collocated=false\ncolocation x inf: c g": "",
	} {
		needs, err := follow(t, settle(t, parse(t, base+constraints))).Needs("c")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, need := range needs {
			got = append(got, map[bool]string{true: "beside ", false: "after "}[need.Beside]+strings.Join(need.AnyOf, " or "))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: c needs %q, want %q", constraints, got, want)
		}
	}
}

func TestPendingChangesAreNotBlamedOnEvents(t *testing.T) {
	config := "node n3\n" + fenced + dummies("web") + "location home web 10: n1\n"
	cluster := parse(t, config+"location better web 20: n2")
	cluster.Status = settle(t, parse(t, config)).Cluster.Status
	a, err := follow(t, settle(t, cluster, model.NodeStandby{Node: "n3"})).Resource("web")
	if err != nil {
		t.Fatal(err)
	}
	if got := text(t, a); a.State != explain.Moving || !strings.Contains(got, "before any event") || strings.Contains(got, "standby") {
		t.Errorf("got:\n%s", got)
	}
}

func TestUnmanagedResourceFallsWithItsNode(t *testing.T) {
	config := fenced + dummies("web") + "location home web 10: n1\n"
	cluster := parse(t, config+"resource meta web set is-managed false")
	cluster.Status = settle(t, parse(t, config)).Cluster.Status
	a, err := follow(t, settle(t, cluster, model.NodeFail{Node: "n1"})).Resource("web")
	if err != nil {
		t.Fatal(err)
	}
	if want := "In the end, web is stopped because web has is-managed=false, and n1 left the cluster unexpectedly."; a.Summary != want {
		t.Errorf("got %s\nwant %s", a.Summary, want)
	}
}

func TestOldFailuresAreNoted(t *testing.T) {
	recovered := settle(t, parse(t, dummies("web")+"location home web 10: n1"), model.ResourceFail{Resource: "web"})
	a, err := follow(t, settle(t, recovered.Cluster)).Resource("web")
	if err != nil {
		t.Fatal(err)
	}
	if got := text(t, a); !strings.Contains(got, "note: web has a fail count of 1 on n1, and stays until") {
		t.Errorf("got:\n%s", got)
	}
}

func TestALossNamesOnlyItsOwnShortage(t *testing.T) {
	config := "node n1 utilization mem=8\nnode n2 utilization mem=8\nnode n3 utilization mem=8\nproperty placement-strategy=balanced\n" + fenced +
		"primitive big Dummy utilization mem=8 meta priority=9\nprimitive mid Dummy utilization mem=7 meta priority=5\nprimitive web Dummy utilization mem=6\n" +
		"location a big 10: n1\nlocation b big 5: n2\nlocation c mid 10: n2"
	_, settled := tale{config: config, events: events(model.NodeFail{Node: "n1"})}.settlement(t)
	losses, err := settled.Losses(t.Context())
	if want := "web needs mem=6, with 0 left on n2, 1 left on n3"; err != nil || len(losses) != 1 || losses[0].Reason != want {
		t.Errorf("got %v, %v; want only that %s", losses, err, want)
	}
}
