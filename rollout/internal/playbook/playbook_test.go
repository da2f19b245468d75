package playbook

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/model"
)

type files map[string]string

// read reads site.yml from a folder that holds the files.
func (f files) read(t *testing.T, extraVars ...string) (*Playbook, error) {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
	return Read("site.yml", extraVars...)
}

const head = "- hosts: all\n  gather_facts: no\n"

// row lists the tasks, and marks with ? those that ignore errors.
func row(book *Playbook) string {
	var names []string
	for _, play := range book.Plays {
		for _, task := range play.Tasks {
			if task.IgnoreErrors {
				task.Name += "?"
			}
			names = append(names, task.Name)
		}
	}
	return strings.Join(names, ", ")
}

func TestRow(t *testing.T) {
	for _, test := range []struct {
		name  string
		files files
		want  string
	}{
		{"lists run in a fixed order", files{
			"site.yml":               "- {hosts: all, post_tasks: [c: ], tasks: [b: ], roles: [r], pre_tasks: [a: ]}",
			"roles/r/tasks/main.yml": "- x:",
		}, "Gathering Facts, a, r : x, b, c"},
		{"unnamed tasks", files{
			"site.yml": head + "  tasks: [{with_items: [1], ansible.builtin.dnf: }, action: copy a=b, local_action: {module: mail}, {ignore_error: yes, ping: }]",
		}, "ansible.builtin.dnf, copy, mail, ping"},
		{"the nearest keyword wins", files{
			"site.yml": head + "  ignore_errors: yes\n  tasks: [a: , {ignore_errors: off, block: [b: , {c: , ignore_errors: True}], always: [d: ]}]",
		}, "a?, b, c?, d"},
		{"never", files{
			"site.yml": head + "  tasks: [{a: , tags: 'x, never'}, {tags: [never], block: [b: , {c: , tags: always}]}]",
		}, "c"},
		{"imports pass keywords on and includes do not", files{
			"site.yml": head + `  tasks:
  - {import_tasks: t.yml, ignore_errors: yes}
  - {include_tasks: file=t.yml, ignore_errors: yes}
  - {name: last, include_tasks: {file: t.yml, apply: {ignore_errors: yes}}}`,
			"t.yml": "- a:",
		}, "a?, include_tasks?, a, last, a?"},
		{"files are sought beside their user, then beside the playbook", files{
			"site.yml":    "- import_playbook: sub/p.yml",
			"sub/p.yml":   head + "  tasks: [import_tasks: t/a.yml]",
			"sub/t/a.yml": "[import_tasks: b.yml, import_tasks: c.yml]",
			"sub/t/b.yml": "- near:",
			"sub/b.yml":   "- far:",
			"sub/c.yml":   "- beside:",
			"c.yml":       "- top:",
		}, "near, beside"},
		{"repeated roles", files{
			"site.yml":                   head + "  roles: [{role: a, tags: never}, b, a, {role: a, n: 1}, {name: a, n: '1'}, again, again]\n  tasks: [import_role: name=a]",
			"roles/a/tasks/main.yaml":    "- x:",
			"b/meta/main.yml":            "dependencies: [a]",
			"roles/again/meta/main.yml":  "allow_duplicates: true",
			"roles/again/tasks/main.yml": "- y:",
		}, "a : x, a : x, again : y, again : y, a : x"},
		{"a role includes its own file", files{
			"site.yml":                head + "  roles: [r]",
			"roles/r/tasks/main.yml":  "[include_role: {name: r, tasks_from: other}, include_tasks: other.yml]",
			"roles/r/tasks/other.yml": "- x:",
		}, "include_role : r, r : x, r : include_tasks, r : x"},
		{"an include that retries", files{
			"site.yml":  head + "  tasks: [include_tasks: retry.yml]",
			"retry.yml": "- {block: [a: ], rescue: [include_tasks: retry.yml]}",
		}, "include_tasks, a, include_tasks"},
	} {
		t.Run(test.name, func(t *testing.T) {
			book, err := test.files.read(t)
			if err != nil {
				t.Fatal(err)
			}
			if got := row(book); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestSerial(t *testing.T) {
	for _, test := range []struct {
		serial    string
		extraVars []string
		want      []int // for 50 hosts
	}{
		{"20", nil, []int{20, 20, 10}},
		{"58%", nil, []int{28, 22}},
		{"['0%', '2', 0]", nil, []int{1, 2, 47}},
		{"[1, -1]", nil, []int{1, 49}},
		{"[]", nil, []int{50}},
		{"99999999999999999999", nil, []int{50}},
		{`"{{ own }}"`, nil, []int{30, 20}},
		{`"{{own|default(1)}}"`, []string{"own=1", "x=y own='40'"}, []int{40, 10}},
		{`"{{ n | default([5, '60%']) }}"`, nil, []int{5, 30, 15}},
		{`"{{ n | d(omit) }}"`, []string{`{"n": [49, 1]}`}, []int{49, 1}},
		{`[1, "{{ alias }}"]`, nil, []int{1, 30, 19}},
		{`"{{ own | default(1) | abs(2) }}"`, nil, []int{50}},
		{`"{{ circle }}"`, nil, []int{50}},
	} {
		text := head + "  vars: {own: 30, alias: '{{ own }}', circle: '{{ circle }}'}\n  serial: " + test.serial
		book, err := files{"site.yml": text}.read(t, test.extraVars...)
		if err != nil {
			t.Errorf("%s: %v", test.serial, err)
		} else if got := book.Plays[0].Serial.Cut(50); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.serial, got, test.want)
		}
	}
}

func TestEachAssumptionIsNoted(t *testing.T) {
	for line, want := range map[string]string{
		"tasks: [{a: , when: x}]":                        "condition",
		"tasks: [{a: , notify: x}]":                      "no handler",
		"tasks: [import_tasks: '{{ x }}.yml']":           "is a template",
		"tasks: [include_role: {name: absent}]":          "not found",
		"tasks: [import_role: name=r tasks_from=absent]": "not found",
		"tasks: [{include_tasks: t.yml, with_items: x}]": "one pass",
		"tasks: [meta: end_play]":                        "no effect",
		"tasks: [group_by: ]":                            "inventory",
		"tasks: [{a: , name: 'a {{ x }}'}]":              "kept as written",
		"tasks: [{a: , run_once: '{{ x }}'}]":            "unset",
		"order: shuffle":                                 "shuffle",
		"strategy: free":                                 "linear",
		"validate_argspec: true":                         "validation",
		"roles: [checked]":                               "validation",
		"hosts: '{{ x }}'":                               "assumed to be all",
		"hosts: g[0]":                                    "assumed to be all",
		"serail: 1":                                      `(did you mean "serial"?)`,
		"serial: '{{ x | default(1) }}'\n  roles: [r]":   "not to set x",
	} {
		book, err := files{
			"site.yml":                              head + "  " + line,
			"t.yml":                                 "",
			"roles/r/tasks/main.yml":                "",
			"roles/checked/meta/argument_specs.yml": "",
		}.read(t)
		if err != nil {
			t.Errorf("%s: %v", line, err)
		} else if notes := book.Notes; len(notes) != 1 || notes[0].Position.String() != "site.yml:3" || !strings.Contains(notes[0].Text, want) {
			t.Errorf("%s: got %v, want one note on line 3 with %q", line, notes, want)
		}
	}
}

func TestErrors(t *testing.T) {
	doubling := files{"site.yml": head + "  tasks: [import_tasks: t0]"}
	for i := range 30 {
		doubling[fmt.Sprint("t", i)] = strings.Repeat(fmt.Sprintf("- import_tasks: t%d\n", i+1), 2)
	}
	for want, f := range map[string]files{
		"site.yml: the playbook is empty":                  {"site.yml": "---\n"},
		"site.yml:1: a playbook is a list":                 {"site.yml": "hosts: all"},
		`site.yml:1: the play has no "hosts"`:              {"site.yml": "- ping:"},
		"site.yml:1: hosts is empty":                       {"site.yml": "- hosts:"},
		"a template needs quotes":                          {"site.yml": "- hosts: {{ x }}"},
		"site.yml:3: serial must be a whole":               {"site.yml": head + "  serial: 12.5%"},
		"site.yml:3: max_fail_percentage must be":          {"site.yml": head + "  max_fail_percentage: 12,5"},
		`(did you mean "sorted"?)`:                         {"site.yml": head + "  order: sortd"},
		"site.yml:3: run_once must be true or false":       {"site.yml": head + "  run_once: maybe"},
		"site.yml:3: the task names no module":             {"site.yml": head + "  tasks: [name: a]"},
		"t.yml:2: expected a list of tasks":                {"site.yml": head + "  tasks: [import_tasks: t.yml]", "t.yml": "\nping:"},
		"site.yml:1: site.yml imports itself":              {"site.yml": "- import_playbook: ./site.yml"},
		"t.yml:1: t.yml brings itself in":                  {"site.yml": head + "  tasks: [import_tasks: t.yml]", "t.yml": "- import_tasks: t.yml"},
		"nest deeper than the limit":                       {"site.yml": head + "  tasks: " + strings.Repeat("[block: ", 200) + strings.Repeat("]", 200)},
		"expands to more than the limit of 100000 entries": doubling,
	} {
		if _, err := f.read(t); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzPlaybook(f *testing.F) {
	f.Add(head + `  serial: "{{ n | default([1, '5%']) }}"
  max_fail_percentage: 3%
  roles: [{role: r, x: 1}]
  tasks:
  - {block: [include_tasks: t.yml, pause: ], rescue: [meta: noop], always: [{action: a b, run_once: yes}]}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, `/\`) {
			t.Skip("a path could lead out of the test's folder")
		}
		document, err := yamldoc.Parse(dir+"/site.yml", text)
		if err != nil {
			return
		}
		r := newReader()
		r.documents[dir+"/site.yml"] = document
		err = r.playbook(dir+"/site.yml", scope{})
		if _, ok := errors.AsType[*model.ReadError](err); err != nil && !ok {
			t.Errorf("the error has no place: %v", err)
		}
		for _, play := range r.book.Plays {
			for i, task := range play.Tasks {
				if block := task.In.Block; block != nil && i+task.Contents >= block.End[task.In.Part] {
					t.Errorf("task %d lies outside its block %v", i, block.End)
				}
			}
		}
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add("{{ n | default([1, '5%']) }}")
	f.Fuzz(func(t *testing.T, text string) {
		value, ok := newReader().resolve(yamldoc.Value{}, yamldoc.String(text), scope{})
		if isTemplate(value.Text()) || !ok && !value.IsNull() {
			t.Errorf("%q gave %s, %t", text, value.Describe(), ok)
		}
	})
}
