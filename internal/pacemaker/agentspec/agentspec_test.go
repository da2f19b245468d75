package agentspec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/pacemaker/agentname"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
)

func specOf(name string) *agentspec.Spec { return agentspec.Of(agentname.Split(name)) }

func TestAnAgentIsKnownByClassAndType(t *testing.T) {
	for name, want := range map[string]bool{
		"ocf:suse:SAPHana": true, "ocf:heartbeat:SAPHana": true, "ocf:linbit:drbd": true, "ocf:mssql:ag": true, "stonith:fence_scsi": true,
		"ocf:heartbeat:drbd": false, "ocf:site:ag": false, "systemd:nginx": false, "ocf:heartbeat:fence_scsi": false,
	} {
		if got := specOf(name).Known(); got != want {
			t.Errorf("%s is known: %t", name, got)
		}
	}
}

func TestReloads(t *testing.T) {
	for _, test := range []struct {
		agent, parameter   string
		canReload, reloads bool
	}{
		{"ocf:pacemaker:Dummy", "fake", true, true},
		{"ocf:pacemaker:Dummy", "state", true, false},
		{"ping", "dampen", true, true},
		{"ping", "host_list", true, false},
		{"SAPHanaTopology", "SID", true, true},
		{"IPaddr2", "ip", false, false},
		{"ocf:site:own", "level", false, false},
	} {
		if s := specOf(test.agent); s.CanReload() != test.canReload || s.Reloads(test.parameter) != test.reloads {
			t.Errorf("%s can reload: %t, and reloads %s: %t", test.agent, s.CanReload(), test.parameter, s.Reloads(test.parameter))
		}
	}
}

func TestTimeout(t *testing.T) {
	drbd := specOf("ocf:linbit:drbd")
	for action, want := range map[model.Action]model.Millis{model.Start: 240_000, model.Demote: 90_000, model.Monitor: 20_000, model.MigrateTo: 0} {
		if got := drbd.Timeout(action); got != want {
			t.Errorf("%s: got %d, want %d", action, got, want)
		}
	}
}

func instance(params string) agentspec.Instance {
	i := agentspec.Instance{ID: "r", Node: "n1"}
	for pair := range strings.SplitSeq(params, ",") {
		name, text, _ := strings.Cut(pair, "=")
		i.Params.Set(name, text)
	}
	return i
}

func TestPublishes(t *testing.T) {
	type p = agentspec.Publication
	for _, test := range []struct {
		agent, params string
		want          p
	}{
		{"ping", "host_list=a b  c,multiplier=100", p{Attribute: "pingd", Running: "300", Isolated: "0", Connectivity: true}},
		{"ping", "host_list=a,name=up", p{Attribute: "up", Running: "1", Isolated: "0", Connectivity: true}},
		{"ethmonitor", "interface=eth1", p{Attribute: "ethmonitor-eth1", Running: "1", Isolated: "0", Connectivity: true}},
		{"ifspeed", "iface=eth1", p{Attribute: "ifspeed", Running: "1000", Isolated: "0", Connectivity: true}},
		{"attribute", "active_value=on", p{Attribute: "opa-r", Running: "on", Isolated: "on", Stopped: "0"}},
		{"SAPInstance", "InstanceName=Ab1_ERS10_h,IS_ERS=true", p{Attribute: "runs_ers_Ab1", Running: "1", Isolated: "1", Stopped: "0"}},
		{"SAPInstance", "InstanceName=AB1_ASCS00_h", p{}},
		{"rabbitmq-cluster", "", p{Attribute: "rmq-node-attr-r", Running: "rabbit@n1", Isolated: "rabbit@n1"}},
		{"azure-events-az", "", p{Attribute: "#health-azure", Running: "0", Isolated: "0", Kept: true, Permanent: true}},
		{"IPaddr2", "", p{}},
	} {
		got, ok := specOf(test.agent).Publishes(instance(test.params))
		if ok != (test.want != p{}) || ok && got != test.want {
			t.Errorf("%s with %s: got %+v, %t, want %+v", test.agent, test.params, got, ok, test.want)
		}
	}
}

func TestWrites(t *testing.T) {
	for _, test := range [][3]string{
		{"SAPHana", "SID=HA1", "hana_ha1_roles"},
		{"pgsql", "", "r-data-status"},
		{"mysql", "reader_attribute=reads", "reads"},
		{"SysInfo", "disks=/var/log", "var_log_free"},
		{"SysInfo", "", "#health_disk"},
	} {
		if got := specOf(test[0]).Writes(instance(test[1])); !slices.Contains(got, test[2]) {
			t.Errorf("%s writes %q, without %s", test[0], got, test[2])
		}
	}
}

func TestCompleteAddsWhatPcsWould(t *testing.T) {
	const timeouts = "start 0s 20s; stop 0s 20s; promote 0s 10s; demote 0s 10s; notify 0s 5s"
	for commands, want := range map[string]string{
		"resource create r ocf:pacemaker:Stateful promotable":                                     timeouts + "; monitor 10s 20s Promoted; monitor 11s 20s Unpromoted",
		"resource create r IPaddr2 op monitor interval=5s start timeout=1s --group g":             "monitor 5s; start 0s 1s; stop 0s 20s",
		"resource create r IPaddr2 --no-default-ops":                                              "monitor 10s 20s",
		"resource create r pgsql --no-default-ops\npcs resource update r op monitor interval=29s": "monitor 29s; monitor 30s 30s Promoted",
		"resource create r ocf:site:own":                                                          "monitor 60s",
		"stonith create r fence_scsi":                                                             "monitor 60s; provides=unfencing",
	} {
		text := "pcs cluster setup demo a b\npcs " + commands
		cluster, err := pcs.Parse("test.pcs", text)
		if err != nil {
			t.Fatal(err)
		}
		before := describe(cluster)
		if diff := cmp.Diff(want, describe(agentspec.Complete(cluster))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", commands, diff)
		}
		if describe(cluster) != before {
			t.Errorf("%s: the input has changed", commands)
		}
	}
}

func describe(cluster *model.Cluster) string {
	var parts []string
	for r := range cluster.AllResources() {
		p, ok := r.(*model.Primitive)
		if !ok {
			continue
		}
		for _, op := range p.Operations {
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", op.Name, op.Interval, op.Timeout, op.Role)))
		}
		for _, set := range p.Meta {
			for _, attr := range set.Attrs {
				parts = append(parts, attr.Name+"="+attr.Value)
			}
		}
	}
	return strings.Join(parts, "; ")
}
