package rollout_test

import (
	"testing"

	"github.com/pacesim/pacesim/rollout"
)

const (
	isA = "inventory_hostname == 'a'"
	isB = "inventory_hostname == 'b'"
)

func TestConditions(t *testing.T) {
	checkRules(t, []rule{
		{name: "a list means and", unassuming: true, ran: " | x | ", project: play + `  tasks: [{x: , when: ["'front' in group_names", inventory_hostname != 'a']}]`},
		{name: "a skipped task cannot fail", fail: "b:x", recap: "[] [] 0", says: "No effect: b", project: play + "  tasks: [{x: , when: " + isA + "}]"},
		{name: "a block's is asked for each task", ran: "set_fact", project: play + "  tasks: [{when: n is undefined, block: [set_fact: n=1, x: ]}]"},
		{name: "an include's only once", ran: "i,set_fact,x", project: play + "  tasks: [{name: i, when: n is undefined, include_tasks: t.yml}]\n-- t.yml --\n[set_fact: n=1, x: ]"},
		{name: "that of an import_playbook", ran: "Gathering Facts,x |  | ", project: "- {import_playbook: p.yml, when: " + isA + "}\n-- p.yml --\n- {hosts: all, tasks: [x: ]}"},
		{name: "the first host answers for run_once", ran: " |  | ", project: play + "  tasks: [{x: , run_once: yes, when: " + isB + "}]"},
		{name: "an unknown one is true", ran: "x", says: "assumed to be true, as ansible_os_family is a fact", project: play + "  tasks: [{x: , when: ansible_os_family == 'Suse'}]"},
		{name: "unless the rest decides", ran: "y", unassuming: true, project: play + "  tasks: [{x: , when: [ansible_x, false]}, {y: , when: ansible_x or true}]"},
		{name: "a string fails the task", extra: []string{"x=true"}, recap: "[a b c] [] 2", says: "| bool", project: play + "  tasks: [{x: , when: x}]"},
		{name: "but not in old releases", extra: []string{"x=true"}, options: rollout.Options{ShrinkingBatch: true}, recap: "[] [] 0", project: play + "  tasks: [{x: , when: x}]"},
		{name: "an empty loop skips", ran: "y", project: play + "  tasks: [{x: , loop: []}, {y: , with_items: [[1, 2]], when: item == 2}]"},
		{name: "results", fail: "a:x", ran: "x,failed | x,fine | skipped,fine", project: play + `  tasks:
  - {x: , register: r, ignore_errors: yes, when: "'front' in group_names"}
  - {failed: , when: r is failed}
  - {skipped: , when: r is skipped}
  - {fine: , when: r is succeeded}`},
		{name: "a result has skipped and unreachable only if so", ran: "x,ran | x,ran | x,ran", unassuming: true, project: play + `  tasks:
  - {x: , register: r, ignore_unreachable: yes}
  - {ran: , when: "r.skipped is not defined and 'unreachable' not in r and r is reachable"}`},
		{name: "the status of a probe is unknown", ran: "command,x", project: play + "  tasks: [{command: probe, register: r, ignore_errors: yes}, {x: , when: r.rc == 1}]"},
		{name: "there may be no facts yet", ran: "x", project: play + "  tasks: [{x: , when: not ansible_facts}]"},
		{name: "-e gives a fact under both its names", extra: []string{"ansible_os_family=Suse"}, ran: "y", unassuming: true,
			project: play + `  tasks: [{x: , when: "ansible_facts['os_family'] == 'RedHat'"}, {y: , when: ansible_facts.os_family == 'Suse'}]`},
		{name: "on a role entry", ran: "r : x |  | ", project: play + "  roles: [{role: r, when: " + isA + "}]\n-- roles/r/tasks/main.yml --\n- x:"},
		{name: "check mode", options: rollout.Options{Check: true}, ran: "x", project: play + "  tasks: [{x: , when: ansible_check_mode}]"},
	})
}

func TestNames(t *testing.T) {
	const named = play + "  serial: 1\n  tasks: [{name: 'Drain {{ inventory_hostname }}', x: }, {name: 'Patch {{ ansible_distribution }}', x: }]"
	checkRules(t, []rule{
		{name: "rendered once", project: named, ran: "Drain a,Patch {{ ansible_distribution }}"},
		{name: "as rendered", project: named, fail: "b:Drain a", batches: "a / b"},
		{name: "as written", project: named, fail: "b:Drain {{ inventory_hostname }}", batches: "a / b"},
		{name: "as a log has it", project: named, fail: "b:Patch Rocky", batches: "a / b"},
		{name: "mistyped", project: named, fail: "b:Drain b", err: `(did you mean "Drain a"?)`},
		{name: "never reached", project: named, fail: "a:Drain a;b:Patch Rocky", says: "No effect: b"},
	})
}

func TestIncludes(t *testing.T) {
	const jobs = "\n-- a.yml --\n- ta:\n-- b.yml --\n- tb:\n-- c.yml --\n- tc:\n"
	checkRules(t, []rule{
		{name: "for each host", ran: "i,ta,z | i,tb,z | i,tc,z", project: play + "  tasks: [{name: i, include_tasks: '{{ inventory_hostname }}.yml'}, z: ]" + jobs},
		{name: "one file after the other", fail: "a:ta", ran: "i,ta | i | i", project: play + "  any_errors_fatal: yes\n  tasks: [{name: i, include_tasks: '{{ inventory_hostname }}.yml'}]" + jobs},
		{name: "once per item", ran: "i,0 x,1 y,2 x", project: play + `  tasks: [{name: i, include_tasks: t.yml, loop: [x, y, x], loop_control: {loop_var: v, index_var: n}}]
-- t.yml --
- {name: "{{ n }} {{ v }}", x: }`},
		{name: "with ansible_loop", ran: "i,1 y,2 ,last", unassuming: true, project: play + `  tasks: [{name: i, include_tasks: t.yml, loop: [x, y], loop_control: {extended: yes}}]
-- t.yml --
[{name: "{{ ansible_loop.index }} {{ ansible_loop.nextitem | default }}", x: }, {last: , when: ansible_loop.last}]`},
		{name: "picked from a dict by a fact", fail: "b:tb", recap: "[b] [] 2", project: play + "  vars: {f: {Suse: a.yml, Debian: b.yml}}\n  tasks: [include_tasks: '{{ f[ansible_os_family] }}']" + jobs},
		{name: "a role's file by a fact", fail: "b:r : x", recap: "[b] [] 2",
			project: play + "  tasks: [include_role: {name: r, tasks_from: '{{ ansible_os_family }}'}]\n-- roles/r/tasks/Suse.yml --\n- x:\n-- roles/r/tasks/Debian.yml --"},
		{name: "chosen by an if", ran: "i,tb", project: play + "  tasks: [{name: i, include_tasks: \"{% if 1 > 2 %} a.yml {% else %} b.yml {% endif %}\"}]" + jobs},
		{name: "a role by a template", ran: "i,r : x", project: play + "  tasks: [{name: i, include_role: {name: '{{ item }}'}, loop: [r]}]\n-- roles/r/tasks/main.yml --\n- x:"},
		{name: "a missing file fails its hosts", recap: "[c] [] 2", project: play + "  tasks: [include_tasks: '{{ inventory_hostname }}.yml']\n-- a.yml --\n-- b.yml --"},
		{name: "an unknown file holds nothing", ran: "i", says: "could change that", project: play + "  tasks: [{name: i, include_tasks: '{{ ansible_os_family }}.yml'}]" + jobs},
		{name: "unless a fault names its task", fail: "b:tb", recap: "[b] [] 2", project: play + "  tasks: [include_tasks: '{{ ansible_os_family }}.yml']" + jobs},
		{name: "or one that it includes", fail: "b:tb", recap: "[b] [] 2",
			project: play + "  tasks: [include_tasks: 'os/{{ ansible_os_family }}.yml']\n-- os/Suse.yml --\n- include_tasks: b.yml\n-- os/Debian.yml --" + jobs},
		{name: "if the file is there", ran: "i,ta", unassuming: true, project: play + "  tasks: [{name: i, include_tasks: a.yml, when: \"(playbook_dir ~ '/a.yml') is file\"}]" + jobs},
		{name: "an unknown loop makes one pass", ran: "i,ta", says: "one pass", project: play + "  tasks: [{name: i, include_tasks: a.yml, loop: '{{ ansible_mounts }}'}]" + jobs},
		{name: "a failure leaves every pass", fail: "a:ta", ran: "i,ta,r | i,ta,ta | i,ta,ta", project: play + "  tasks: [{block: [{name: i, include_tasks: a.yml, loop: [1, 2]}], rescue: [r: ]}]" + jobs},
		{name: "a retry that counts", fail: "a:x", ran: "i,x,n,i,x,n,fail | i,x | i,x", project: play + `  tasks: [{name: i, include_tasks: t.yml}]
-- t.yml --
- block: [x: ]
  rescue: [{name: n, set_fact: {n: "{{ n | default(0) + 1 }}"}}, {fail: , when: n == 2}, {name: i, include_tasks: t.yml}]`},
		{name: "one that does not", fail: "a:x", recap: "[a] [] 2", project: play + "  tasks: [include_tasks: t.yml]\n-- t.yml --\n- {block: [x: ], rescue: [include_tasks: t.yml]}"},
		{name: "one that waits for a host", ran: "i,x,i", project: play + "  tasks: [{name: i, include_tasks: t.yml}]\n-- t.yml --\n[{x: , register: r}, {name: i, include_tasks: t.yml, when: r.busy}]"},
	})
}

func TestGroupsMadeDuringTheRun(t *testing.T) {
	const then = "\n- {hosts: due, gather_facts: no, tasks: [{name: 'n{{ n | default(0) }}', x: }]}"
	const byHandler = play + `  tasks: [{template: , notify: h, when: "'front' in group_names"}]` + "\n  handlers: [{name: h, group_by: key=due}]"
	const byResult = play + "  tasks: [{x: , register: r}, {add_host: 'name={{ item }} groups=due', loop: '{{ groups.front }}', when: 'hostvars[item].r.primary'}]"
	checkRules(t, []rule{
		{name: "add_host", batches: "a b c / c new", ran: "add_host |  | n1", project: play + `
  tasks: [{add_host: {name: "{{ item }}", groups: [due, other], n: 1}, with_items: [[c, b], new], when: item != 'b'}]` + then},
		{name: "on the first host of each batch", batches: "a b / c / a c", project: play + "  serial: 2\n  tasks: [add_host: 'name={{ inventory_hostname }} group=other,due']" + then},
		{name: "within the limit", options: rollout.Options{Limit: "front"}, batches: "a b / a", project: play + "  tasks: [{add_host: 'name={{ item }} groups=due', loop: [c, a]}]" + then},
		{name: "a fault may name a new host", fail: "new:n0", recap: "[new] [] 2", project: play + "  tasks: [add_host: name=new groups=due]" + then},
		{name: "group_by leaves out a failed host", fail: "b:x", batches: "a b c / a c", project: play + "  tasks: [x: , group_by: key=due]" + then},
		{name: "keys and parents", batches: "c b a / a / c b a", project: play + `  order: reverse_inventory
  tasks: [group_by: {key: "is a_{{ inventory_hostname == 'a' }}", parents: [due]}]
- hosts: is-a_True
- {hosts: due}
- {hosts: absent}`, says: `no host or group "absent"`},
		{name: "the new group's variables apply", ran: "group_by,n7", project: play + "  tasks: [group_by: key=due]" + then + "\n-- group_vars/due --\nn: 7"},
		{name: "groups is as it stands", batches: "a b c / a b c", project: play + "  tasks: [group_by: key=due]\n- {hosts: all, serial: '{{ groups.due | length }}'}"},
		{name: "unknown members", project: byResult + then + "\n- hosts: back", batches: "a b c / c", gap: `give the group "due" in the inventory`},
		{name: "which the inventory can give", project: byResult + then + "\n-- hosts --\n[front]\na\nb\n[due]\nb", batches: "a b / b"},
		{name: "an unknown key", project: play + "  tasks: [group_by: 'key=os_{{ ansible_distribution }}']\n- hosts: os_Debian\n- hosts: front\n- hosts: absent", batches: "a b c / a b", gap: "ansible_distribution is a fact"},
		{name: "one unknown item spoils no other", batches: "a b c / a b c", project: play + "  tasks: [{group_by: 'key={{ item }}', with_items: ['x_{{ ansible_x }}', due]}]" + then},
		{name: "a fact set under an unknown condition", gap: "ansible_x", project: play + "  tasks: [{set_fact: {g: due}, when: ansible_x}, group_by: 'key={{ g | default(1) }}']" + then},
		{name: "a key that rests on an assumption", gap: `"up_False"`, project: play + "  tasks: [{x: , register: r, ignore_errors: yes}, group_by: 'key=up_{{ r is success }}']\n- hosts: up_False"},
		{name: "a system's name is no other group's", batches: "a b c", project: play + "  tasks: [group_by: 'key={{ ansible_os_family }}']\n- hosts: spare"},
		{name: "a group that an unknown file could fill", gap: `"due"`, project: play + "  tasks: [include_tasks: 'os/{{ ansible_os_family }}.yml']" + then + "\n-- os/Suse.yml --\n- add_host: name=a groups=due\n-- os/Debian.yml --"},
		{name: "even by way of another", gap: `"due"`,
			project: play + "  tasks: [include_tasks: 'os/{{ ansible_os_family }}.yml']" + then + "\n-- os/Suse.yml --\n- include_tasks: t.yml\n-- os/Debian.yml --\n-- t.yml --\n- group_by: key=due"},
		{name: "a group that the inventory leaves empty", gap: `"due"`, project: play + "  tasks: [group_by: 'key={{ ansible_local.state }}']" + then + "\n-- hosts --\na\n[due]"},
		{name: "a glob for a group in doubt", gap: `"due"`, project: byResult + "\n- hosts: du*"},
		{name: "arguments as one template", batches: "a b c / c", project: play + "  tasks: [{add_host: '{{ item }}', loop: [{name: c, groups: due}]}]" + then},
		{name: "which is unknown", gap: `"due"`, project: play + "  tasks: [add_host: '{{ ansible_local.new }}']" + then},
		{name: "by a handler", project: byHandler + then, batches: "a b c / a b", says: "could change that:\n  site.yml:5: its hosts are grouped by a handler"},
		{name: "which the inventory overrules", project: byHandler + then + "\n-- hosts --\n[front]\na\nb\n[due]\nb", batches: "a b / b"},
		{name: "a refresh", project: play + "  tasks: [meta: refresh_inventory]", says: "could change that"},
		{name: "a fault in a play that is not predicted", project: byResult + "\n- {hosts: due, tasks: [y: ]}", fail: "a:y", gap: `"due"`, hides: "No effect"},
		{name: "a group made by a play that is not predicted", gap: `"later"`, project: byResult + "\n- {hosts: due, tasks: [group_by: key=later]}\n- hosts: later"},
	})
}

func TestKnownResults(t *testing.T) {
	checkRules(t, []rule{
		{name: "fail", recap: "[a] [] 2", project: play + "  tasks: [{fail: , when: " + isA + "}]"},
		{name: "assert", recap: "[a c] [] 2", project: play + "  tasks: [assert: {that: [ansible_x, " + isB + "]}]"},
		{name: "unknown guards pass", recap: "[] [] 0", ran: "assert,i", project: play + `
  tasks: [{fail: , when: ansible_x}, assert: {that: ansible_x}, {name: i, include_tasks: t.yml, when: ansible_x}]
-- t.yml --
- fail:`},
		{name: "unless a fault names one", fail: "b:fail", recap: "[b] [] 2", project: play + "  tasks: [{fail: , when: ansible_x}]"},
		{name: "a rescue's fail is no guard", fail: "a:x", recap: "[a] [] 2", project: play + `  tasks: [{include_tasks: t.yml, when: ansible_x}]
-- t.yml --
- {when: ansible_y, block: [x: ], rescue: [fail: ]}`},
		{name: "a check of what was rescued", fail: "a:x", recap: "[a] [] 2", unassuming: true, project: play + `  tasks:
  - {block: [x: ], rescue: [r: ]}
  - {fail: , when: [ansible_failed_result is defined, ansible_failed_task.name == 'x']}`},
		{name: "failed_when: false", fail: "a:x", unreachable: "b:x", recap: "[] [b] 4", says: "No effect: a", project: play + "  tasks: [{x: , failed_when: false}]"},
		{name: "even for a file that is missing", recap: "[] [] 0", project: play + "  tasks: [{include_vars: absent.yml, failed_when: false}]"},
		{name: "failed_when that is true", recap: "[a] [] 2", project: play + "  tasks: [{x: , failed_when: " + isA + "}]"},
		{name: "failed_when on the result", fail: "a:x", recap: "[a] [] 2", project: play + "  tasks: [{x: , register: r, failed_when: r.rc > 1}]"},
		{name: "a templated any_errors_fatal is true", fail: "a:x", ran: "x", says: "true whatever it comes to", project: play + "  tasks: [{any_errors_fatal: '{{ false }}', block: [x: , y: ]}]"},
		{name: "a templated ignore_errors prevents the sweep", fail: "a:x", ran: "x | x,y | x,y", says: "keeps a failure from being fatal",
			project: play + "  any_errors_fatal: yes\n  tasks: [{x: , ignore_errors: '{{ false }}'}, y: ]"},
		{name: "and is rendered for each host", fail: "a:x;b:x", recap: "[b] [] 2", project: play + "  tasks: [{x: , ignore_errors: \"{{ " + isA + " }}\"}]"},
		{name: "a templated run_once is not converted", extra: []string{"once=false"}, ran: "x,y | y | y", project: play + "  tasks: [{x: , run_once: '{{ once }}'}, {y: , run_once: '{{ once | bool }}'}]"},
	})
}

func TestHandlers(t *testing.T) {
	const handlers = "\n  handlers: [{name: h, x: , listen: topic}, {name: i, x: , listen: [topic]}]"
	checkRules(t, []rule{
		{name: "in the order of definition, once", ran: "x,y,h,i", project: play + "  tasks: [{x: , changed_when: true, notify: [i, h]}, {y: , changed_when: true, notify: h}]" + handlers},
		{name: "listen", ran: "command,h,i", unassuming: true, project: play + "  tasks: [{command: up, notify: topic}]" + handlers},
		{name: "changed_when decides", ran: "x,h | x | x", project: play + "  tasks: [{x: , changed_when: " + isA + ", notify: h}]" + handlers},
		{name: "an assumed change is not listed", ran: "x", says: "assumed to change", project: play + "  tasks: [{x: , notify: h}]" + handlers},
		{name: "unless a fault names the handler", fail: "b:h", ran: "x,h", recap: "[b] [] 2", project: play + "  tasks: [{x: , notify: h}]" + handlers},
		{name: "after each section, and at a flush", ran: "command,h,command,h,y,command,h,z", project: play + `
  pre_tasks: [{command: up, notify: h}]
  tasks: [{command: up, notify: h}, meta: flush_handlers, y: , {command: up, notify: h}]
  post_tasks: [z: ]` + handlers},
		{name: "roles' first, and one notifies the next", ran: "command,r : g,r : k,h,i", project: play + `  roles: [r]
  tasks: [{command: up, notify: [i, 'r : g', k]}]` + handlers + `
-- roles/r/handlers/main.yml --
[{name: g, command: up, notify: h}, {name: k, x: }]`},
		{name: "of an included role", ran: "i,r : command,r : g", project: play + "  tasks: [{name: i, include_role: name=r}]\n-- roles/r/tasks/main.yml --\n- {command: up, notify: g}\n-- roles/r/handlers/main.yml --\n- {name: g, x: }"},
		{name: "that includes", ran: "command,h,y", project: play + "  tasks: [{command: up, notify: h}]\n  handlers: [{name: h, include_tasks: t.yml}]\n-- t.yml --\n- y:"},
		{name: "run_once", ran: "command,h | command | command", project: play + "  tasks: [{command: up, notify: h}]\n  handlers: [{name: h, x: , run_once: yes}]"},
		{name: "the percentage", fail: "a:h", ran: "command,h", project: play + "  max_fail_percentage: 0\n  tasks: [{command: up, notify: topic}]" + handlers},
		{name: "a failure goes to the rescue", fail: "a:h", recap: "[] [] 0", ran: "command,h,r | command,h | command,h",
			project: play + "  tasks: [{block: [{command: up, notify: h}, meta: flush_handlers], rescue: [r: ]}]" + handlers},
		{name: "a failed host runs none", fail: "a:y", ran: "command,y | command,y,h | command,y,h", project: play + "  tasks: [{command: up, notify: h}, y: ]" + handlers},
		{name: "but with force_handlers, and is not tallied", fail: "a:y", ran: "command,y,h | command,y,h,z | command,y,h,z", recap: "[a] [] 2",
			project: play + "  force_handlers: yes\n  max_fail_percentage: 0\n  tasks: [{command: up, notify: h}, y: ]\n  post_tasks: [z: ]" + handlers},
		{name: "which ansible.cfg can set", fail: "a:y", ran: "command,y,h",
			project: play + "  tasks: [{command: up, notify: h}, y: ]" + handlers + "\n-- ansible.cfg --\n[defaults]\nforce_handlers = yes"},
		{name: "whose name is unknown, but fits", fail: "a:Restart db;b:Reload db", recap: "[a] [] 2", ran: "x,Restart db", project: play + `
  tasks: [{x: , loop: '{{ 1 | their_services }}', notify: 'Restart {{ item }}'}]
  handlers: [{name: Reload db, x: }, {name: Restart db, x: }]`},
		{name: "once per host and flush", ran: "command,command,h", project: play + "  tasks: [{command: up, notify: h}, {command: up, notify: h}]" + handlers},
		{name: "unless it has none pending", fail: "a:y", ran: "y", options: rollout.Options{ForceHandlers: true}, project: play + "  max_fail_percentage: 0\n  tasks: [y: , z: ]"},
	})
}

func TestMeta(t *testing.T) {
	const later = "\n" + play + "  tasks: [z: ]"
	checkRules(t, []rule{
		{name: "end_host", fail: "a:x", recap: "[] [] 0", ran: "x,z | x,y,z | x,y,z", project: play + "  tasks: [{block: [x: ], rescue: [meta: end_host]}, y: ]" + later},
		{name: "end_role", ran: "r : i,y | r : i,r : x,y | r : i,r : x,y", project: play + `  roles: [r]
  tasks: [y: ]
-- roles/r/tasks/main.yml --
[{name: i, include_tasks: t.yml}, x: ]
-- roles/r/tasks/t.yml --
- {meta: end_role, when: ` + isA + "}"},
		{name: "end_batch", ran: "z | z | y,z", project: play + "  serial: 2\n  tasks: [{meta: end_batch, when: " + isA + "}, y: ]" + later},
		{name: "end_play", batches: "a b / a b c", ran: "z", project: play + "  serial: 2\n  tasks: [meta: end_play, y: ]" + later},
		{name: "asks the first host only", ran: "y", project: play + "  tasks: [{meta: end_play, when: " + isB + "}, y: ]"},
		{name: "is false if unknown", ran: "y", says: "could change that", project: play + "  tasks: [{meta: end_play, when: ansible_x}, y: ]"},
		{name: "clear_host_errors", fail: "a:x", unreachable: "b:x", ran: "x,z | x,z | x,y,z", recap: "[a] [b] 0", project: play + "  tasks: [x: , meta: clear_host_errors, y: ]" + later},
	})
}

func TestFreeStrategy(t *testing.T) {
	checkRules(t, []rule{
		{name: "no keyword stops it", fail: "a:x", ran: "x | x,y | x,y", says: "do nothing",
			project: play + "  strategy: host_pinned\n  any_errors_fatal: yes\n  max_fail_percentage: 0\n  tasks: [{x: , run_once: yes}, y: ]"},
		{name: "but a whole batch does", fail: "a:x", batches: "a", project: play + "  strategy: ansible.builtin.free\n  serial: 1\n  tasks: [x: ]"},
	})
}
