package rollout_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/rollout"
)

// The large project upgrades 100 hosts with a role for each of 200 services. An early
// play fills groups by looping over layered variables, and each role picks its tasks
// with an include. Its templates are of the kinds that public projects use most.
const (
	services     = 200
	controlHosts = 10
	computeHosts = 90
)

const largeSite = `
- name: Sort the hosts
  hosts: all
  tasks:
  - name: Group by service
    group_by: {key: "enable_{{ item.key }}_{{ item.value.enabled | bool }}"}
    loop: "{{ catalogue | dict2items }}"
  - name: Group by system
    group_by: {key: "os_{{ ansible_facts.os_family | lower }}"}
- name: Choose
  hosts: localhost
  gather_facts: false
  tasks:
  - fail: {msg: Say what to do}
    when: job is not defined
  - name: Enlist
    add_host: name={{ item }} groups=due
    with_items: "{{ groups.compute | union(groups.control) | difference(groups.get('frozen', [])) }}"
    when: hostvars[item].release is version(target, '<')
- import_playbook: services.yml
- name: Reboot
  hosts: "{{ reboot_hosts | default('due') }}:!control[0]"
  gather_facts: false
  serial: "{{ '100%' if pace | default('gentle') == 'rush' else [1, '25%'] }}"
  max_fail_percentage: "{{ reboot_limit | default(site_limit) | default(10) }}"
  tasks:
  - block:
    - {name: Reboot, reboot: }
    rescue:
    - {name: Collect logs, fetch: src=/var/log/messages}
    - {name: Give up, fail: }
-- ansible.cfg --
[defaults]
inventory = stock
gathering = smart
-- stock/hosts.ini --
[control]
ctl[01:10] release=1.9
[compute]
cmp[01:80] release=1.9
cmp[81:90] release=1.10
[frozen]
cmp[01:04]
-- stock/group_vars/all/site.yml --
target: "1.10"
enable_core: "yes"
enable_extras: "{{ not enable_core | bool }}"
registry: "{{ mirror | default('registry.example.org') }}"
api_address: "{{ 'api' | site_address }}"
db_password: "{{ lookup('password', 'secrets/db') }}"
`

// largePlay and largeRole are for the service called NAME, on the group WHERE.
const largePlay = `
- name: Apply NAME
  hosts: [WHERE, "&enable_NAME_True"]
  gather_facts: false
  serial: "{{ NAME_serial | default(site_serial) | default(0) }}"
  max_fail_percentage: "{{ NAME_limit | default(site_limit) | default(100) }}"
  roles: [{role: NAME, tags: NAME}]
`

const largeRole = `
-- roles/NAME/defaults/main.yml --
NAME_tag: "{{ target }}"
NAME_image: "{{ registry }}/NAME:{{ NAME_tag }}"
NAME_units:
  NAME-api: {group: control, enabled: "{{ enable_NAME }}", image: "{{ NAME_image }}", listen: "{{ api_address }}"}
  NAME-agent: {group: compute, enabled: true, image: "{{ NAME_image }}", login: "{{ db_password }}"}
-- roles/NAME/meta/main.yml --
dependencies: [common]
-- roles/NAME/handlers/main.yml --
- {name: Restart, container: , when: "inventory_hostname in groups[NAME_units['NAME-agent'].group]"}
-- roles/NAME/tasks/main.yml --
- {name: Pick, include_tasks: "{{ job }}.yml"}
-- roles/NAME/tasks/deploy.yml --
- {name: Deploy, container: }
-- roles/NAME/tasks/upgrade.yml --
- {name: Inspect, command: inspect NAME, register: state, changed_when: false, failed_when: false}
- {name: Check, assert: {that: ["NAME_units | length > 0", "state.rc == 0"]}}
- {name: Refuse, fail: , when: [NAME_force is not defined, "'broken' in state.stdout"]}
- {name: Debian only, apt: , when: ansible_facts.os_family == 'Debian'}
- {name: Extras, copy: , when: enable_extras | bool and ansible_facts.architecture != 's390x'}
- {name: Tuning, copy: , when: "NAME_tuning | default([]) | length > 0"}
- {name: Legacy, copy: , when: "NAME_legacy is defined or NAME_image.split(':')[1] == '1.0'"}
- {name: Note, set_fact: {NAME_first: "{{ inventory_hostname == ansible_play_batch | first }}"}}
- {name: Migrate, command: "migrate {{ NAME_image }}", when: NAME_first}
- name: Pull {{ NAME_tag }}
  container: {image: "{{ item.value.image }}"}
  with_dict: "{{ NAME_units }}"
  when: [item.value.enabled | bool, "inventory_hostname in groups[item.value.group]"]
- name: Configure
  template: src=NAME.j2
  changed_when: true
  notify: Restart
- {name: Theirs, template: , when: NAME_units | site_select | length > 0}
- {name: Control only, uri: , when: "'control' in group_names and not ansible_check_mode"}
- {name: Clean, file: }
- {name: Wait, wait_for: }
`

// Of each ten services, one is on the compute hosts and two are not enabled.
func serviceAt(i int) (name, where string, enabled bool) {
	where = "control"
	if i%10 == 0 {
		where = "compute"
	}
	return fmt.Sprint("s", i), where, i%5 != 4
}

func largeProject() project {
	var plays, roles, layers, catalogue strings.Builder
	for i := range services {
		name, where, enabled := serviceAt(i)
		fill := strings.NewReplacer("NAME", name, "WHERE", where)
		plays.WriteString(fill.Replace(largePlay))
		roles.WriteString(fill.Replace(largeRole))
		fmt.Fprintf(&layers, "enable_%s: \"{{ %s | bool }}\"\n", name, map[bool]string{true: "enable_core", false: "enable_extras"}[enabled])
		fmt.Fprintf(&catalogue, "  %s: {enabled: \"{{ enable_%[1]s }}\", url: \"{{ api_address }}\"}\n", name)
	}
	return project(largeSite + layers.String() + "catalogue:\n" + catalogue.String() + "-- services.yml --\n" + plays.String() + roles.String() +
		"-- roles/common/tasks/main.yml --\n- {name: Prepare, file: }\n")
}

func numbered(prefix string, first, last int) []string {
	var names []string
	for i := first; i <= last; i++ {
		names = append(names, fmt.Sprintf("%s%02d", prefix, i))
	}
	return names
}

var largeOptions = rollout.Options{Fail: []rollout.Fault{{Host: "cmp30", Task: "Reboot"}, {Host: "cmp31", Task: "Reboot"}, {Host: "cmp32", Task: "Reboot"}}}

func TestLargeProject(t *testing.T) {
	result, err := largeProject().predict(largeOptions, "job=upgrade s10_serial=50%")
	if err != nil {
		t.Fatal(err)
	}
	control, compute := numbered("ctl", 1, controlHosts), numbered("cmp", 1, computeHosts)
	batches := [][]string{slices.Concat(control, compute), {"localhost"}}
	start := []string{"Gathering Facts", "Group by service", "Group by system"}
	ran := map[string][]string{"ctl01": start, "cmp30": slices.Clone(start)}
	for i := range services {
		name, where, enabled := serviceAt(i)
		host, hosts, tasks := "ctl01", control, "Pick,Inspect,Check,Debian only,Note,Migrate,Pull 1.10,Configure,Theirs,Control only,Clean,Wait"
		if where == "compute" {
			host, hosts, tasks = "cmp30", compute, "Pick,Inspect,Check,Debian only,Note,Pull 1.10,Configure,Theirs,Clean,Wait,Restart"
		}
		switch {
		case !enabled:
			continue
		case name == "s10":
			batches = append(batches, hosts[:45], hosts[45:])
		default:
			batches = append(batches, hosts)
		}
		ran[host] = append(ran[host], "common : Prepare")
		for task := range strings.SplitSeq(tasks, ",") {
			ran[host] = append(ran[host], name+" : "+task)
		}
	}
	// 95 hosts are due, so a quarter is 23. Three failures among those are above 10%.
	batches = append(batches, numbered("cmp", 5, 5), numbered("cmp", 6, 28), numbered("cmp", 29, 51))
	ran["cmp30"] = append(ran["cmp30"], "Reboot", "Collect logs", "Give up")

	if diff := cmp.Diff(batches, result.Batches); diff != "" {
		t.Error(diff)
	}
	for host, want := range ran {
		if diff := cmp.Diff(want, result.Ran[host]); diff != "" {
			t.Error(host, diff)
		}
	}
	got := fmt.Sprint(result.Failed, result.Exit, result.Stop, result.NotPredicted, result.Caveats)
	if want := "[cmp30 cmp31 cmp32] 2 &{202 2 max_fail_percentage is exceeded} [] []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	text := textOf(t, rollout.Report{Result: result})
	if strings.Count(text, "\n") > 40 {
		t.Errorf("the report does not fit on a screen:\n%s", text)
	}
}

// BenchmarkLargeProject reads, predicts and prints it.
func BenchmarkLargeProject(b *testing.B) {
	large := largeProject()
	for b.Loop() {
		result, err := large.predict(largeOptions, "job=upgrade")
		if err != nil {
			b.Fatal(err)
		}
		if err := (rollout.Report{Result: result}).WriteText(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
