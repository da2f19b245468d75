package rollout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/rollout"
)

// trio is a cluster of the hosts a, b and c, with db on a.
const trio = "node a\nnode b\nnode c\nprimitive db Dummy\nprimitive guard stonith:fence_xvm\nrsc_defaults resource-stickiness=100\n"

// votes gives those after each step, with ! for no quorum.
func votes(impact *rollout.Impact) string {
	var text strings.Builder
	for _, outage := range impact.Outages {
		for _, step := range outage.Steps {
			fmt.Fprint(&text, step.Votes.Present)
			if !step.Quorum {
				text.WriteString("!")
			}
		}
	}
	return text.String()
}

func TestCommands(t *testing.T) {
	const (
		one       = play + "  serial: 1\n"
		two       = play + "  serial: 2\n"
		stop      = "{name: Leave, command: pcs cluster stop}"
		force     = "{name: Leave, command: pcs cluster stop --force}"
		join      = "{name: Join, command: pcs cluster start --wait}"
		freeze    = "command: pcs property set maintenance-mode=true"
		thaw      = "{name: Thaw, command: crm configure property maintenance-mode=false}"
		allAtOnce = "pcs cluster stop --all\ndnf -y update\npcs cluster start --all\n"
		loop      = play + "  tasks: [{include_tasks: t.yml, loop: '{{ groups.all }}', run_once: yes}]\n-- t.yml --\n"
	)
	cluster := start(t, trio)
	for _, test := range []struct {
		name    string
		project project
		fail    string
		// outcome is what is lost, who is left out, and the largest serial.
		votes, outcome, says string
	}{
		{"standby keeps the vote", two + "  tasks: [command: 'pcs node standby {{ inventory_hostname }}', command: 'crm node online {{ ansible_hostname }}']", "",
			"3333", "[] [] 2", "a goes into standby, b goes into standby"},
		{"standby, reboot, online", one + "  tasks: [shell: crm node standby, reboot: , shell: crm node online]", "",
			"323332333233", "[] [] 1", "db: moved (a -> b), down for"},
		{"a stop and a reboot, with no start", one + "  tasks: [" + stop + ", reboot: ]", "", "232323", "[] [] 1", "starts by itself"},
		{"unless the cluster is disabled", one + "  tasks: [command: pcs cluster disable, reboot: ]", "", "21!0!", "[db] [a b c] 0", "still when the run ends"},
		{"a started node is still in standby", one + "  tasks: [command: pcs node standby, " + stop + ", " + join + "]", "", "323323323", "[db] [a b c] 0", ""},
		{"unless that was until a reboot", one + "  tasks: [command: crm node standby reboot, reboot: ]", "", "323323323", "[] [] 1", ""},
		{"services", one + "  tasks: [{service: 'name={{ item }} state=stopped', loop: [pacemaker, corosync]}, systemd: {name: pacemaker, state: started}]", "",
			"323323323", "[] [] 1", ""},
		{"Pacemaker alone keeps the vote", two + "  tasks: [service: name=pacemaker state=stopped, service: name=pacemaker state=started]", "", "3333", "[] [] 2", ""},
		{"node by node in a looped include", loop + "[{command: pcs cluster stop, delegate_to: '{{ item }}'}, command: 'pcs cluster start {{ item }}']", "", "232323", "[] [] 3", ""},
		{"all at once", play + "  run_once: yes\n  tasks: [{name: Leave, command: pcs cluster stop --all}, {name: Join, command: pcs cluster start --all}]", "",
			"0!3", "[db] [] 0", `db: down from "Leave" on a (batch 1), until "Join" on a (batch 1)`},
		{"throttle", play + "  tasks: [{reboot: , throttle: 1}]", "", "232323", "[] [] 3", ""},
		{"in a play with no serial", one + "  tasks: [x: ]\n" + play + "  tasks: [" + force + ", " + join + "]", "", "0!3", "[db] [] 1", "(play 2, batch 1)"},
		{"in a handler", two + "  tasks: [{dnf: , notify: Reboot}]\n  handlers: [{name: Reboot, reboot: }]", "", "1!323", "[db] [] 1", ""},
		{"maintenance mode moves nothing", one + `  tasks:
  - command: pcs property set maintenance-mode=true
  - command: pcs node standby
  - command: pcs node unstandby
  - command: pcs property unset maintenance-mode`, "", "333333333333", "[] [] 3", "no service.\nThe largest"},
		{"and keeps resources through a stop", play + "  tasks: [" + freeze + ", " + force + ", " + join + ", " + thaw + "]", "", "30!33", "[] [] 3", "leaves its resources running"},
		{"but not through a reboot", one + "  tasks: [" + freeze + ", reboot: , " + thaw + "]", "", "323332333233", "[db] [] 0", `until "Thaw" on a`},
		{"nor may it end too soon", one + "  tasks: [" + freeze + ", " + force + ", " + thaw + ", " + join + "]", "", "322332233223", "[] [] 3", "started a second time"},
		{"a failure before the first command", one + "  tasks: [x: , " + stop + ", " + join + "]", "a:x", "", "[] [] 1", "No command changes it"},
		{"a failure after the last", two + "  tasks: [command: pcs node standby, command: pcs node unstandby, x: ]", "a:x", "3333", "[] [] 2", ""},
		{"a command that failed did nothing", one + "  ignore_errors: yes\n  tasks: [" + force + ", " + join + "]", "a:Join", "21!21!2", "[db] [a] 0", ""},
		{"a rescue that skips the start", one + "  tasks: [{block: [" + force + ", x: , " + join + "], rescue: [r: ]}]", "a:x", "21!21!2", "[db] [a] 0", `from "Leave" on b (batch 2)`},
		{"pcs refuses to cost quorum", one + "  tasks: [{block: [" + stop + ", x: , " + join + "], rescue: [r: ]}]", "a:x", "2", "[] [a] 0", `b fails at "Leave" (site.yml:4: pcs refuses to stop b`},
		{"but not for hosts that ask together", two + "  tasks: [" + stop + ", " + join + "]", "", "1!323", "[db] [] 1", "each check quorum before"},
		{"a resource is disabled", one + "  tasks: [command: pcs resource disable db, reboot: , command: pcs resource enable db]", "", "323332333233", "[db] [] 0", ""},
		{"a script", one + "  tasks: [{name: Up, script: up.sh now}]\n-- files/up.sh --\n" + allAtOnce, "", "0!30!30!3", "[db] [] 0", `from "Up" on a`},
		{"one that is copied", one + "  tasks: [copy: 'src={{ item }} dest=/opt/', command: /opt/up.sh]\n-- files/up.sh --\n" + allAtOnce, "", "0!30!30!3", "[db] [] 0", ""},
		{"or written", one + "  tasks: [copy: {dest: /tmp/u, content: reboot}, shell: sh /tmp/u]", "", "232323", "[] [] 1", ""},
		{"or is a role's template", one + "  roles: [r]\n-- roles/r/tasks/main.yml --\n[template: src=t.j2 dest=/bin/go, command: go]\n-- roles/r/templates/t.j2 --\nreboot", "",
			"232323", "[] [] 1", ""},
		{"a script with a choice gives no verdict", one + "  tasks: [script: up.sh]\n-- up.sh --\nif test -f x; then pcs cluster stop; fi", "", "", "[] [] 1", "no verdict"},
		{"ssh", play + "  tasks: [{command: 'ssh root@{{ inventory_hostname }} pcs cluster stop --force', delegate_to: localhost}]", "", "0!", "[db] [a b c] 0", ""},
		{"a power switch gives no verdict", two + "  tasks: [command: pcs node standby, {ipmi_power: state=reset, delegate_to: localhost}, command: pcs node unstandby]", "",
			"3333", "[] [] 2", "switching the power may change"},
		{"ssh to an address gives no verdict", one + "  tasks: [command: ssh 192.0.2.1 reboot]", "", "", "[] [] 3", "no verdict"},
		{"an unknown node gives no verdict", one + "  tasks: [command: 'pcs node standby {{ ansible_local.node }}']", "", "", "[] [] 3", "no verdict on the cluster"},
		{"nor do commands in an unknown file", one + "  tasks: [include_tasks: 'os/{{ ansible_os_family }}.yml']\n-- os/Suse.yml --\n- shell: crm cluster stop\n-- os/Debian.yml --", "", "", "[] [] 1", "no verdict on the cluster"},
		{"nor does a play that is not predicted", "- {hosts: \"{{ lookup('pipe', 'who') }}\", serial: 1}\n" + play, "", "", "[] [] 0", "no verdict on the cluster"},
		{"another host's reboot is not the cluster's", "- {hosts: localhost, tasks: [reboot: ]}\n" + one + "  tasks: [x: ]", "", "", "[] [] 1", "since no task stops"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, err := test.project.predict(rollout.Options{Fail: parseFaults(test.fail)})
			if err != nil {
				t.Fatal(err)
			}
			report := rollout.Report{Result: result, Impact: assess(t, result, cluster), Full: true}
			text := textOf(t, report)
			outcome := fmt.Sprint(report.Impact.Lost, report.Impact.LeftOut, report.Impact.LargestSerial)
			if got := votes(report.Impact); got != test.votes || outcome != test.outcome || !strings.Contains(text, test.says) {
				t.Errorf("got the votes %s and %s, want %s and %s, and %q in:\n%s", got, outcome, test.votes, test.outcome, test.says, text)
			}
			if report.IsComplete() == strings.Contains(text, "no verdict") {
				t.Errorf("IsComplete is %t for:\n%s", report.IsComplete(), text)
			}
		})
	}
}

func TestMaintenanceWindow(t *testing.T) {
	cluster := start(t, `node a utilization cpu=2
node b utilization cpu=2
node c utilization cpu=2
property stonith-enabled=false placement-strategy=utilization
primitive vm ocf:heartbeat:VirtualDomain meta allow-migrate=true priority=9 utilization cpu=2
primitive small Dummy utilization cpu=1
primitive tiny Dummy utilization cpu=1
location home vm 500: a
location next vm 400: b
location never vm -inf: c
location l1 small 100: b
location l2 tiny 100: b
`)
	hosts, err := rollout.ClusterInventory(cluster)
	if err != nil {
		t.Fatal(err)
	}
	result, err := rollout.Predict(rollout.MinimalPlaybook(), hosts, rollout.Options{})
	if err != nil {
		t.Fatal(err)
	}
	impact := assess(t, result, cluster)
	first := impact.Outages[0]
	got := fmt.Sprint(first.Out.Bystanders, first.Back.MovedBack, first.Further.Unmet)
	if want := "[small tiny] [vm] [vm small tiny]"; got != want {
		t.Errorf("got the bystanders, moves back and further losses %s, want %s", got, want)
	}
	text := textOf(t, rollout.Report{Result: result, Impact: impact})
	for _, want := range []string{"vm: migrated live (a -> b)\n", "small and tiny: moved (b -> c), down for", "vm: migrated back live", "Worst further failure: if b fails"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestAClusterWithoutRestIsNoPass(t *testing.T) {
	result := predict(t, 3, rollout.Options{}, "serial: 1, tasks: [a: ]")
	report := rollout.Report{Result: result, Impact: assess(t, result, running(t, 3, db))}
	report.Impact.Outages[1].Back.Settled = false
	if text := textOf(t, report); report.IsComplete() || !strings.Contains(text, "no verdict on the cluster") {
		t.Errorf("the report is complete: %t, and says:\n%s", report.IsComplete(), text)
	}
}
