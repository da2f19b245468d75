package rollout_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout"
)

func TestLayout(t *testing.T) {
	checkRules(t, []rule{
		{name: "lists run in a fixed order", ran: "Gathering Facts,w,r : x,y,z", project: `
- {hosts: all, post_tasks: [z: ], tasks: [y: ], roles: [r], pre_tasks: [w: ]}
-- roles/r/tasks/main.yml --
- x:`},
		{name: "unnamed tasks", ran: "ansible.builtin.dnf,copy,mail,ping", says: `(did you mean "ignore_errors"?)`,
			project: play + "  tasks: [{with_items: [1], ansible.builtin.dnf: }, action: copy a=b, local_action: {module: mail}, {ignore_error: yes, ping: }]"},
		{name: "the nearest keyword wins", fail: "a:x;b:y;c:z", ran: "x,y,z | x,y | x,y,z",
			project: play + "  ignore_errors: yes\n  tasks: [x: , {ignore_errors: off, block: [y: , {z: , ignore_errors: True}]}]"},
		{name: "imports pass keywords on, and includes only apply", fail: "a:x", ran: "x,i,x,j,x | x,i,x,j,x,z | x,i,x,j,x,z", project: play + `  tasks:
  - {import_tasks: t.yml, ignore_errors: yes}
  - {name: i, include_tasks: {file: t.yml, apply: {ignore_errors: yes}}}
  - {name: j, include_tasks: file=t.yml, ignore_errors: yes}
  - z:
-- t.yml --
- x:`},
		{name: "files are sought beside their user, then beside the playbook", ran: "near,beside", project: `
- import_playbook: sub/p.yml
-- sub/p.yml --
` + play + `  tasks: [import_tasks: t/a.yml]
-- sub/t/a.yml --
[import_tasks: b.yml, import_tasks: c.yml]
-- sub/t/b.yml --
- near:
-- sub/b.yml --
- far:
-- sub/c.yml --
- beside:
-- c.yml --
- top:`},
		{name: "repeated roles", ran: "r : x,r : x,again : y,again : y,r : x", project: play + `
  roles: [{role: r, tags: never}, s, r, {role: r, n: 1}, {name: r, n: '1'}, again, again]
  tasks: [import_role: name=r]
-- roles/r/tasks/main.yaml --
- x:
-- s/meta/main.yml --
dependencies: [r]
-- roles/again/meta/main.yml --
allow_duplicates: true
-- roles/again/tasks/main.yml --
- y:`},
		{name: "a dependency that was skipped runs for the next role", ran: "base : x,s : y | base : x,s : y | base : x,r : y,s : y", project: play + `
  roles: [{role: r, when: "'back' in group_names"}, s]
-- roles/base/tasks/main.yml --
- x:
-- roles/r/meta/main.yml --
dependencies: [base]
-- roles/r/tasks/main.yml --
- y:
-- roles/s/meta/main.yml --
dependencies: [base]
-- roles/s/tasks/main.yml --
- y:`},
		{name: "a role includes its own file", ran: "include_role : r,r : x,r : include_tasks,r : x", project: play + `  roles: [r]
-- roles/r/tasks/main.yml --
[include_role: {name: r, tasks_from: other}, include_tasks: other.yml]
-- roles/r/tasks/other.yml --
- x:`},
	})
}

func TestOldPlaybooks(t *testing.T) {
	checkRules(t, []rule{
		{name: "include among plays, tasks and handlers", ran: "got 1,include,got 2,got 3,command,h", says: `site.yml:2: "include" is gone`, project: `
- include: p.yml n=1
-- p.yml --
` + play + `  handlers: [include: h.yml]
  tasks:
  - include: t.yml
  - {include: "t.yml n={{ item }}", with_items: [2, 3]}
  - {command: up, notify: h}
-- t.yml --
- {name: "got {{ n }}", x: }
-- h.yml --
- {name: h, x: }`},
		{name: "an include with a template passes its keywords on", fail: "a:x", recap: "[] [] 0", ran: "include,x", project: play + `
  tasks: [{include: "{{ 't' }}.yml", ignore_errors: yes, static: no}]
-- t.yml --
- x:`},
		{name: "a loop over a bare name", batches: "a b c / c", project: play + "  sudo: yes\n  tasks: [{add_host: 'name={{ item }} groups=g', with_items: groups.back}]\n- hosts: g"},
		{name: "their other habits", ran: "x,y,{{ manager }},z", project: play + `  sudo: yes
  pre_tasks:
  vars: {manager: yum, text: "yes"}
  tasks:
  - {x: , register: r, changed_when: true}
  - {y: , when: r | changed}
  - action: "{{ manager }} name=x"
  - {z: , when: text}`},
	})
}

func TestShrinkingBatchTripsAtTheEndOfASection(t *testing.T) {
	const four = "\n-- hosts --\na\nb\nc\nd\ne\n"
	limit := func(percentage int, tasks string) project {
		return project(fmt.Sprintf("%s  serial: 4\n  max_fail_percentage: %d\n  %s%s", play, percentage, tasks, four))
	}
	old := rollout.Options{ShrinkingBatch: true}
	checkRules(t, []rule{
		{name: "at the next task", project: limit(30, "tasks: [x: , y: , z: ]"), options: old, fail: "a:x", batches: "a b c d", ran: "x | x,y | x,y"},
		{name: "at the flush", project: limit(99, "tasks: [x: , y: , z: ]\n  post_tasks: [p: ]"), options: old, fail: "a:x", batches: "a b c d", ran: "x | x,y,z | x,y,z"},
		{name: "after the last task", project: limit(34, "tasks: [x: ]"), options: old, fail: "a:x", batches: "a b c d", says: "b, c, d: completed, but dropped"},
		{name: "never at 100", project: limit(100, "tasks: [x: , y: ]"), options: old, fail: "a:x", batches: "a b c d / e"},
	})
}

func TestFindingRoles(t *testing.T) {
	const role = "/tasks/main.yml --\n- x:\n"
	checkRules(t, []rule{
		{name: "roles_path", ran: "r : x", says: "Settings: ansible.cfg", project: play + "  roles: [r]\n-- ansible.cfg --\n[defaults]\nroles_path: none:lib ; both\n-- lib/r" + role},
		{name: "roles/ comes first", ran: "r : x", project: play + "  roles: [r]\n-- ansible.cfg --\n[defaults]\nroles_path=lib\n-- lib/r/tasks/main.yml --\n- y:\n-- roles/r" + role},
		{name: "beside the role that names it", ran: "s : x", project: play + "  roles: [lib/r]\n-- lib/r/meta/main.yml --\ndependencies: [s]\n-- lib/s" + role},
		{name: "from the current folder", ran: "lib/r : x", project: "- import_playbook: sub/p.yml\n-- sub/p.yml --\n" + play + "  roles: [lib/r]\n-- lib/r" + role},
		{name: "a collection", ran: "n.c.r : x", project: play + "  roles: [n.c.r]\n-- collections/ansible_collections/n/c/roles/r" + role},
		{name: "a short name in collections_path", ran: "n.c.r : x",
			project: play + "  collections: [n.c]\n  roles: [r]\n-- ansible.cfg --\n[defaults]\ncollections_path = lib\n-- lib/ansible_collections/n/c/roles/r" + role},
		{name: "the collection that holds the playbook", ran: "n.c.r : x",
			project: "- import_playbook: n.c.p\n-- collections/ansible_collections/n/c/playbooks/p.yml --\n" + play + "  roles: [r]\n-- collections/ansible_collections/n/c/roles/r" + role},
		{name: "a collection's own repository", ran: "n.c.r : x", project: play + "  roles: [n.c.r]\n-- galaxy.yml --\n{namespace: n, name: c}\n-- roles/r" + role},
		{name: "a missing role", project: play + "  roles: [r]\n  tasks: [x: ]", ran: "x", gap: `the role "r" was not found`},
		{name: "a missing role that is included", project: play + "  tasks: [include_role: name=r]", gap: "install it"},
		{name: "unless that may not be", project: play + "  tasks: [{include_role: name=r, when: ansible_x}]", says: "assumed to be skipped"},
		{name: "a missing playbook", project: "- import_playbook: p.yml", gap: `"p.yml" was not found`},
		{name: "an import sees no host's variables", project: play + "  tasks: [import_tasks: '{{ x }}.yml']\n-- group_vars/all --\nx: t\n-- t.yml --", gap: "x is not defined"},
		{name: "but those of the play's roles", ran: "y", project: play + "  pre_tasks: [import_tasks: '{{ x }}.yml']\n  roles: [r]\n-- roles/r/defaults/main.yml --\nx: t\n-- t.yml --\n- y:"},
	})
}

func TestSettings(t *testing.T) {
	const config = "\n-- ansible.cfg --\n[defaults]\n"
	checkRules(t, []rule{
		{name: "any_errors_fatal", fail: "a:x", ran: "x", project: play + "  tasks: [x: , y: ]" + config + "any_errors_fatal = True"},
		{name: "which a play overrides", fail: "a:x", ran: "x | x,y | x,y", project: play + "  any_errors_fatal: no\n  tasks: [x: , y: ]" + config + "any_errors_fatal = True"},
		{name: "explicit gathering", ran: "x,Gathering Facts", project: "[{hosts: all, tasks: [x: ]}, {hosts: all, gather_facts: yes}]" + config + "gathering = explicit"},
		{name: "smart gathering", ran: "Gathering Facts", project: "[{hosts: a}, {hosts: all}]" + config + "gathering = smart"},
		{name: "strategy", fail: "a:x", ran: "x | x,y | x,y", project: play + "  any_errors_fatal: yes\n  tasks: [x: , y: ]" + config + "strategy = free"},
		{name: "hash_behaviour", ran: "12", project: play + "  vars: {d: {x: 1}}\n  tasks: [{name: '{{ d.x }}{{ d.y }}', x: }]\n-- group_vars/all --\nd: {x: 0, y: 2}" + config + "hash_behaviour = merge"},
		{name: "an inventory folder", batches: "z y x", project: play + config + `inventory = stock
-- stock/1 --
z
-- stock/2.yml --
ungrouped: {hosts: {y: }}
-- stock/3/more.ini --
x
-- stock/4.bak --
old
-- stock/README.md --
not hosts
-- stock/.hidden --
hidden
-- stock/group_vars/all --
n: 1`},
		{name: "what it is told to ignore", batches: "z", project: play + config + `inventory = stock
inventory_ignore_extensions = ~, .creds
[inventory]
ignore_patterns = artifacts, ^old
-- stock/hosts.txt --
z
-- stock/a.creds --
x
-- stock/artifacts/admin.conf --
apiVersion: v1`},
		{name: "a limit by expression", options: rollout.Options{Limit: "~[ac]$"}, batches: "a c", project: play},
		{name: "a script in it is not run", batches: "z", says: "this is a script", project: play + config + "inventory = stock\n-- stock/1 --\nz\n-- stock/cloud.py --\n#!/bin/sh"},
		{name: "and may have a play's hosts", gap: "cloud.py is not run", project: "- hosts: web" + config + "inventory = stock\n-- stock/1 --\nz\n-- stock/cloud.py --\n#!/bin/sh"},
		{name: "a value over several lines", ran: "x", project: "- {hosts: all, tasks: [x: ]}" + config + "callbacks_enabled =\r\n  timer\r\ngathering = explicit"},
		{name: "a mistake", project: play + config + "gathering = never", err: "ansible.cfg: gathering must be"},
		{name: "a limit from a file", options: rollout.Options{Limit: "@retry,front[0]"}, batches: "a c", project: play + "-- retry --\nc\n"},
	})
}

func TestWhichSettingsAreRead(t *testing.T) {
	dir := t.TempDir()
	const role = "/tasks/main.yml --\n- x:\n"
	tree := project(play + "  roles: [r]\n-- ansible.cfg --\n[defaults]\nroles_path = lib\n-- etc/other.cfg --\n[defaults]\nroles_path = ~/$WHERE\n-- lib/r" + role + "-- mine/r" + role)
	if err := os.CopyFS(dir, tree.files()); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("WHERE", "mine")
	for _, test := range []struct {
		variable string
		mode     os.FileMode
		want     string
	}{
		{"", 0o700, "ansible.cfg 0 0"},
		{"", 0o777, " 1 1"},
		{filepath.Join("etc", "other.cfg"), 0o777, filepath.Join("etc", "other.cfg") + " 0 0"},
	} {
		t.Setenv("ANSIBLE_CONFIG", test.variable)
		modeErr := os.Chmod(dir, test.mode)
		book, bookErr := rollout.ReadPlaybook("site.yml")
		inv, invErr := rollout.ReadInventory("hosts")
		result, err := rollout.Predict(book, inv, rollout.Options{})
		if err := errors.Join(modeErr, bookErr, invErr, err); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(result.Config, " ", len(result.Caveats), len(result.NotPredicted)); got != test.want {
			t.Errorf("%+v: got the file, caveats and gaps %q", test, got)
		}
	}
}

func TestTags(t *testing.T) {
	const tagged = `
- hosts: all
  tasks:
  - plain:
  - {up: , tags: "x, y"}
  - {tags: [never, z], block: [hidden: ]}
  - {ever: , tags: always}
  - {import_tasks: t.yml, tags: i}
  - {name: inc, include_tasks: t.yml, tags: j}
  - {name: app, include_tasks: {file: t.yml, apply: {tags: k}}, tags: k}
-- t.yml --
- t:`
	var rules []rule
	for line, ran := range map[string]string{
		"/":          "Gathering Facts,plain,up,ever,t,inc,t,app,t",
		"y/":         "Gathering Facts,up,ever",
		"z i/":       "Gathering Facts,hidden,ever,t",
		"j k/":       "Gathering Facts,ever,inc,app,t",
		"x/y":        "Gathering Facts,ever",
		"x/always":   "up",
		"untagged/":  "Gathering Facts,plain,ever",
		"tagged/k":   "Gathering Facts,up,ever,t,inc",
		"/all":       "Gathering Facts,ever",
		"all/tagged": "plain",
	} {
		only, skip, _ := strings.Cut(line, "/")
		rules = append(rules, rule{name: line, project: tagged, options: rollout.Options{Tags: strings.Fields(only), SkipTags: strings.Fields(skip)}, ran: ran})
	}
	checkRules(t, append(rules,
		rule{name: "facts have the play's tags", project: "- {hosts: all, tags: p, serial: 2, tasks: [{x: , tags: q}]}", options: rollout.Options{SkipTags: []string{"p"}}, batches: "a b / c", ran: " |  | "},
		rule{name: "a mistyped tag", project: play + "  tasks: [{x: , tags: upgrade}]", options: rollout.Options{Tags: []string{"upgrad"}}, says: `(did you mean "upgrade"?)`},
		rule{name: "start at a task", project: play + "  tasks: [x: , y: , z: ]", options: rollout.Options{StartAtTask: "y"}, ran: "y,z"},
	))
}

func TestMistakes(t *testing.T) {
	doubling := play + "  tasks: [import_tasks: t0]\n"
	for i := range 30 {
		doubling += fmt.Sprintf("-- t%d --\n- import_tasks: t%d\n- import_tasks: t%[2]d\n", i, i+1)
	}
	var rules []rule
	for want, text := range map[string]string{
		"site.yml: the playbook is empty":            "---\n",
		"site.yml:1: a playbook is a list":           "hosts: all",
		`site.yml:1: the play has no "hosts"`:        "- ping:",
		"site.yml:1: hosts is empty":                 "- hosts:",
		"a template needs quotes":                    "- hosts: {{ x }}",
		"site.yml:3: serial must be a whole":         play + "  serial: 12.5%",
		"site.yml:3: max_fail_percentage must be":    play + "  max_fail_percentage: 12,5",
		`(did you mean "sorted"?)`:                   play + "  order: sortd",
		"site.yml:3: run_once must be true or false": play + "  run_once: maybe",
		"site.yml:3: the task names no module":       play + "  tasks: [name: a]",
		"t.yml:2: expected a list of tasks":          play + "  tasks: [import_tasks: t.yml]\n-- t.yml --\n\nping:",
		"site.yml:1: site.yml imports itself":        "- import_playbook: ./site.yml",
		"t.yml:1: t.yml brings itself in":            play + "  tasks: [import_tasks: t.yml]\n-- t.yml --\n- import_tasks: t.yml",
		"nest deeper than the limit":                 play + "  tasks: " + strings.Repeat("[block: ", 200) + strings.Repeat("]", 200),
		"includes and roles nest deeper":             play + "  tasks: [include_tasks: t.yml]\n-- t.yml --\n- include_tasks: t.yml",
		"templates and loops exceed the limit":       play + "  tasks: [{group_by: key=g, loop: '{{ range(99999) }}'}]\n-- hosts --\nh[1:99]",
		"expands to more than the limit":             doubling + "-- t30 --",
		"site.yml:1: \"front[2]\": there is no host": "- hosts: front[2]",
		"group_vars/all:1: variables must be":        play + "  tasks: [{x: , when: y}]\n-- group_vars/all --\ny=1",
		"refuses ignore_unreachable on include_role": play + "  tasks: [{include_role: name=r, ignore_unreachable: yes}]",
	} {
		rules = append(rules, rule{name: want, project: project(text), err: want})
	}
	checkRules(t, rules)
}

func FuzzPlaybook(f *testing.F) {
	f.Add(play + `  serial: "{{ n | default([1, '5%']) }}"
  max_fail_percentage: 3%
  force_handlers: yes
  roles: [{role: r, x: 1}]
  handlers: [{name: h, include_tasks: t.yml}]
  tasks:
  - {block: [{include_tasks: t.yml, loop: [1, 2]}, pause: , fail: ], rescue: [meta: flush_handlers], always: [{action: a b, run_once: yes}]}
  - {add_host: name=x groups=y, when: ansible_x}
-- t.yml --
- {shell: pcs cluster stop, notify: h, register: r}
- group_by: key=g{{ r.rc }}
-- roles/r/tasks/main.yml --
[set_fact: y=1, meta: end_role]`)
	f.Fuzz(func(t *testing.T, text string) {
		result, err := project(text).predict(rollout.Options{})
		if _, placed := errors.AsType[*model.ReadError](err); err != nil && !placed && !strings.Contains(err.Error(), "limit") {
			t.Errorf("the error has no place: %v", err)
		}
		if err == nil && textOf(t, rollout.Report{Result: result}) == "" {
			t.Error("the report is empty")
		}
	})
}
