package rollout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/rollout"
)

// Each source gives x its own name. Taking them away from the strongest must uncover
// the next.
func TestPrecedence(t *testing.T) {
	const layout = `
- hosts: a
  gather_facts: no
  vars: {<play>}
  vars_prompt: [{name: <prompt?>, default: prompt}]
  vars_files: [first.yml, second.yml]
  pre_tasks: [set_fact: {<set_fact>}, include_vars: included.yml]
  roles: [{role: own, <param>}, other]
-- roles/own/tasks/main.yml --
- vars: {<block>}
  block: [{name: "{{ x }}", vars: {<task>}, debug: }]
-- roles/own/defaults/main.yml --
{<own_default>}
-- roles/own/vars/main.yml --
{<own_var>}
-- roles/other/defaults/main/one.yml --
{<other_default>}
-- roles/other/vars/main.yml --
{<other_var>}
-- first.yml --
{<first_file>}
-- second.yml --
{<second_file>}
-- included.yml --
{<include_vars>}
-- ansible.cfg --
[defaults]
inventory = stock/hosts.yml
-- stock/hosts.yml --
parent: {children: {young: {hosts: {a: {<listed_host>}}, vars: {<listed_group>}}, child: {hosts: a}}}
-- stock/group_vars/all.json --
{<stock_all>}
-- group_vars/all.yaml --
{<own_all>}
-- stock/group_vars/young --
{<stock_group>}
-- group_vars/parent.yml --
{<parent>}
-- group_vars/child.yml --
{<child>}
-- group_vars/young/1.yml --
{<young_1>}
-- group_vars/young/2.yml --
{<young_2>}
-- stock/host_vars/a.yml --
{<stock_host>}
-- host_vars/a.yml --
{<own_host>}`
	sources := strings.Fields(`other_default own_default listed_group stock_all own_all stock_group parent child young_1 young_2
		listed_host stock_host own_host play prompt first_file second_file other_var own_var block task include_vars set_fact param extra`)
	for strongest, want := range sources {
		text := layout
		for i, source := range sources {
			name := "x"
			if i > strongest {
				name = "unused"
			}
			text = strings.NewReplacer("<"+source+">", name+": "+source, "<"+source+"?>", name).Replace(text)
		}
		r := rule{name: want, project: project(text), ran: "set_fact,include_vars,own : " + want + " |  | "}
		if want == "extra" {
			r.extra = []string{"x=first", "x=extra"}
		}
		t.Run(want, r.check)
	}
}

// printing returns a play that names a task after each expression.
func printing(expressions ...string) project {
	text := play + "  tasks:\n"
	for _, expression := range expressions {
		text += fmt.Sprintf("  - {name: %q, x: }\n", "{{ "+expression+" }}")
	}
	return project(text)
}

func TestVariables(t *testing.T) {
	const vault = "\n-- group_vars/all/vault.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3031\n"
	checkRules(t, []rule{
		{name: "-e gives strings", project: printing("x | type_debug", "x | bool", "y | type_debug"), extra: []string{"x=false", `{"y": false}`}, ran: "str,False,bool"},
		{name: "-e from a file", project: printing("x") + "-- e.yml --\nx: 1", extra: []string{"@e.yml"}, ran: "1"},
		{name: "INI gives literals", project: printing("[n, f, l, s] | map('type_debug') | join(' ')") + "-- hosts --\na n=3 f=False l='[1, 2]' s=false", ran: "int bool list str |  | "},
		{name: "a value is rendered where it is used", ran: "x |  | ", project: play + `  vars: {mine: "{{ inventory_hostname == wanted }}"}
  tasks: [{x: , when: mine, vars: {wanted: a}}]`},
		{name: "built in", unassuming: true, ran: "a ['front'],['a', 'b'] c,/ False",
			project: printing("inventory_hostname ~ ' ' ~ group_names", "groups.front ~ ' ' ~ hostvars.c.inventory_hostname", "playbook_dir ~ ' ' ~ ansible_check_mode")},
		{name: "a role's", project: play + "  roles: [r]\n-- roles/r/tasks/main.yml --\n- {name: '{{ role_name }} {{ role_path }}', x: }", ran: "r : r /roles/r"},
		{name: "an imported role's reach the play, an included one's do not", ran: "i,1 0", project: play + `  tasks:
  - {name: i, include_role: name=s}
  - {name: "{{ n }} {{ m | default(0) }}", x: }
  - import_role: name=r
-- roles/r/defaults/main.yml --
n: 1
-- roles/s/vars/main.yml --
m: 2`},
		{name: "the play's hosts", fail: "a:x", ran: "x | x,abc bc b | x,abc bc b", project: play + `  serial: 2
  tasks:
  - x:
  - {name: "{{ [ansible_play_hosts_all, ansible_play_hosts, ansible_play_batch] | map('join') | join(' ') }}", y: }`},
		{name: "facts that are set last into later plays", ran: "set_fact | set_fact,x | set_fact", project: play + `  tasks: [set_fact: {mine: "{{ inventory_hostname }}"}]
` + play + `  tasks: [{x: , when: "mine == hostvars.b.mine"}]`},
		{name: "a loop adds to a fact", ran: "set_fact,[2, 4]", project: play + `  tasks:
  - {set_fact: {l: "{{ l | default([]) + [item * 2] }}"}, loop: [1, 2, 3], when: item < 3}
  - {name: "{{ l }}", x: }`},
		{name: "run_once sets it for all", ran: "set_fact,x | x | x", project: play + `  tasks: [{set_fact: "who={{ inventory_hostname }}", run_once: yes}, {x: , when: who == 'a'}]`},
		{name: "so does pause", ran: "pause,x | x | x", project: play + "  tasks: [{pause: , register: r}, {x: , when: r.user_input}]"},
		{name: "a lookup that leads back to itself", ran: "include_vars", project: play + "  vars: {p: {files: ['{{ lookup(\"first_found\", p) }}']}}\n  tasks: [include_vars: '{{ p.files[0] }}']"},
		{name: "a folder of variables, under a name", ran: "include_vars,{'m': 2, 'n': 1}", project: play + `  tasks:
  - include_vars: {dir: more, name: all, files_matching: '^\d'}
  - {name: "{{ all }}", x: }
-- vars/more/1.yml --
{n: 1, m: 1}
-- vars/more/2.yml --
m: 2
-- vars/more/old.yml --
n: 0`},
		{name: "the inventory's names", project: printing("query('inventory_hostnames', 'all:!a')", "groups | sort | join(' ')"), ran: "['b', 'c'],all back front ungrouped"},
		{name: "a fact that an assumption leaves unset is in doubt", says: "assumed to be false, as r is a task's result", project: play + `  tasks:
  - {x: , register: r, ignore_errors: yes}
  - {set_fact: n=1, when: r is failed}
  - {y: , when: n is defined}`},
		{name: "delegate_facts", ran: "set_fact |  | x", project: play + `  tasks:
  - {set_fact: {n: 1}, delegate_to: c, delegate_facts: yes, when: inventory_hostname == 'a'}
  - {x: , when: n is defined}`},
		{name: "omit unsets a keyword", fail: "a:x", recap: "[] [] 0", project: play + "  ignore_errors: yes\n  tasks: [{x: , ignore_errors: '{{ y | default(omit) }}'}]"},
		{name: "vars_files that depend on the host", ran: "x |  | ", project: play + `  vars_files: [["{{ inventory_hostname }}.yml", other.yml]]
  tasks: [{x: , when: n == 1}]
-- a.yml --
n: 1
-- other.yml --
n: 2`},
		{name: "a file chosen by a fact spoils only its own names", ran: "include_vars,x", says: "ansible_os_family is a fact", project: play + `  tasks:
  - {include_vars: "{{ item }}", with_first_found: ["{{ ansible_os_family }}.yml", default.yml]}
  - {x: , when: package == 'other'}
  - {y: , when: absent is defined}
-- vars/Debian.yml --
package: apache2`},

		{name: "an undefined name takes its default silently", unassuming: true, batches: "a b / c", project: play + "  serial: '{{ n | default(2) }}'"},
		{name: "one that a vault could hold does so with a caveat", says: "could change that:\n  site.yml:3: secrets.yml is encrypted", batches: "a b / c",
			project: play + "  serial: '{{ n | default(2) }}'\n  vars_files: [secrets.yml]\n-- secrets.yml --\n$ANSIBLE_VAULT;1.1;AES256\n30"},
		{name: "a check that a vault could satisfy passes", recap: "[] [] 0", says: "assumed to pass", project: play + "  tasks: [{fail: , when: token is undefined}]" + vault},
		{name: "so does one after a module that sets facts", recap: "[] [] 0", project: play + "  tasks: [site_facts: , assert: {that: site is defined}]"},
		{name: "a condition needs a name", project: play + "  tasks: [{x: , when: wanted}]", ran: "x", gap: "wanted is not defined"},
		{name: "unless it may never be asked", project: play + "  tasks: [{x: , when: [ansible_x, wanted]}]", says: "if Ansible gets that far"},

		{name: "no secret in a name", hides: "hunter2", extra: []string{"db_password=hunter2", "url=u:{{ db_password }}"}, project: printing("url", "url | upper | lower")},
		{name: "nor by way of a fact or a loop", hides: "hunter2", extra: []string{"db_password=hunter2"}, project: play + `  tasks:
  - set_fact: {l: ["{{ db_password }}"]}
  - {include_tasks: t.yml, loop: "{{ l }}"}
-- t.yml --
[{name: "is {{ item }}", x: }, include_tasks: "{{ item }}.yml"]`},
		{name: "nor by Ansible's names for them", hides: "hunter2", extra: []string{"vault_db=hunter2 ssh_key=hunter2"}, project: printing("vault_db", "ssh_key")},
		{name: "nor by way of a group or a message", hides: "hunter2", extra: []string{"db_password=hunter2"}, gap: "supply it", project: play + `  tasks:
  - group_by: key=g{{ db_password }}
  - {name: "{{ group_names }}", x: , when: "lookup('env', db_password) | default(true, true)"}
  - {x: , when: "[{}] | map(attribute=db_password) | first"}
  - include_role: {name: r, tasks_from: "{{ db_password }}"}
-- roles/r/tasks/main.yml --`},
		{name: "nor in a line of YAML", hides: "hunter2", project: play + "  vars:\n    db_password: hunter2: x", err: "site.yml:4: invalid YAML"},
		{name: "nor as an alias", hides: "hunter2", project: play + "  vars:\n    db_password: *hunter2", err: "site.yml:4: invalid YAML"},
		{name: "nor in a line of INI", hides: "hunter2", project: play + "-- hosts --\n[all:vars]\nansible_password: hunter2", err: "expected name=value"},
		{name: "nor as a host", hides: "hunter2", project: play + "-- hosts --\nall:\n  hosts:\n    a ansible_password=hunter2:", err: "is not a name"},
		{name: "nor after -e", hides: "hunter2", project: play, extra: []string{"db_password: hunter2"}, err: "expected NAME=VALUE"},
		{name: "nor in a warning", hides: "hunter2", extra: []string{"api_token=hunter2"}, project: "- {hosts: '{{ api_token }}'}"},
		{name: "nor in an error", hides: "hunter2", extra: []string{"api_token=hunter2"}, project: play + "  serial: '{{ api_token }}'", err: "serial does not take"},
	})
}

func TestPlayKeywords(t *testing.T) {
	rules := []rule{
		{name: "text around expressions", project: `- hosts: "{{ g }}:!{{ x | default(y) | default('a') }}"`, extra: []string{"g=front"}, batches: "b"},
		{name: "a list of patterns", project: `- hosts: "{{ [groups.back[0], 'front[0]'] }}"`, batches: "c a"},
		{name: "quote and mandatory", project: `- hosts: "{{ g | mandatory | quote }}"`, extra: []string{"g=back"}, batches: "c"},
		{name: "omit", project: `- hosts: "{{ g | default(omit) }}"`, batches: "none", says: "nothing is run"},
		{name: "subscripts and expressions", project: "[hosts: 'all[1:]:!~c', hosts: 'all[-1]', hosts: 'absent[0]']", batches: "b / c"},
		{name: "hostvars", project: play + "  serial: '{{ hostvars.a.n }}'\n-- host_vars/a --\nn: 2", batches: "a b / c"},
		{name: "no variable of a group", project: play + "  serial: '{{ n | default(1) }}'\n-- group_vars/all --\nn: 2", batches: "a / b / c", says: "n has no effect on serial"},
		{name: "nor one called serial", project: play + "-- group_vars/all --\nserial: 1", batches: "a b c", says: "serial has no effect"},
		{name: "nor a fact that was set", project: play + "  tasks: [set_fact: n=1]\n" + play + "  serial: '{{ n | default(3) }}'", batches: "a b c / a b c"},
		{name: "a play's any_errors_fatal is rendered", fail: "a:x", ran: "x | x,y | x,y", project: play + "  any_errors_fatal: '{{ f | default(false) }}'\n  tasks: [x: , y: ]\n-- group_vars/all --\nf: true"},
		{name: "undefined hosts", project: "- hosts: '{{ victim }}'", err: "give it with -e victim=VALUE"},
		{name: "undefined serial", project: play + "  serial: '{{ n }}'\n-- group_vars/all --\nn: 2", err: "do not see the variables of hosts"},
		{name: "but not in a play that is never reached", fail: "a:x", project: "[{hosts: a, tasks: [x: ]}, hosts: '{{ victim }}']", batches: "a"},
		{name: "unknown hosts", project: "[hosts: \"{{ lookup('pipe', 'who') }}\", hosts: c]", batches: "c", gap: "the lookup pipe is not run"},
		{name: "unknown batches", project: play + "  serial: '{{ 2 | their_filter }}'", batches: "none", gap: "--serial"},
		{name: "which --serial settles", project: play + "  serial: '{{ 2 | their_filter }}'", options: rollout.Options{Serial: "2"}, batches: "a b / c"},
		{name: "a circle", project: play + "  vars: {n: '{{ n }}'}\n  serial: '{{ n }}'", gap: "by way of itself"},
		{name: "an unknown percentage", project: play + "  max_fail_percentage: '{{ 2 | their_filter }}'", says: "could change that:\n  site.yml:3: max_fail_percentage"},
		{name: "shuffle", project: play + "  order: shuffle", batches: "a b c", says: "order cannot be predicted"},
	}
	for serial, want := range map[string]string{
		"['0%', 0]":                         "a / b c",
		"[1, -1]":                           "a / b c",
		"[]":                                "a b c",
		"99999999999999999999":              "a b c",
		"2.5":                               "a b / c",
		`[1, "{{ own }}"]`:                  "a / b c",
		`"{{ n | default([1, '67%']) }}"`:   "a / b c",
		`"{{ n | d(omit) }}"`:               "a b c",
		`"{{ groups.front | length }}"`:     "a b / c",
		`"{{ 1 if own == 2 else '100%' }}"`: "a / b / c",
	} {
		rules = append(rules, rule{name: serial, project: project(play + "  vars: {own: 2}\n  serial: " + serial), batches: want})
	}
	checkRules(t, rules)
}
