package rollout_test

import (
	"fmt"
	"testing"

	"github.com/pacesim/pacesim/rollout"
)

// Each way of writing it takes two of three nodes down together.
func TestNoWayOfGivingACommandHidesALoss(t *testing.T) {
	const (
		two      = play + "  serial: 2\n"
		probe    = "{command: needs-restarting -r, register: r, ignore_errors: yes}"
		systems  = "\n-- vars/Suse.yml --\nuse: {stop: '{{ \"crm\" }} cluster stop'}\n-- vars/RedHat.yml --\nuse: {stop: pcs cluster stop}"
		unsure   = "[] false"
		followed = "[db] true"
	)
	cluster := start(t, trio)
	for name, test := range map[string]struct {
		project project
		want    string
	}{
		"by the status of a probe": {two + "  tasks: [" + probe + ", {reboot: , when: r.rc == 1}]", followed},
		"by its failure":           {two + "  tasks: [" + probe + ", {reboot: , when: r is failed}]", followed},
		"by an if":                 {two + `  tasks: [shell: "{{ 'pcs' if ansible_x else 'crm' }} cluster stop {{ ansible_hostname }}"]`, followed},
		"from a dict":              {two + "  vars: {use: {Suse: {tool: crm}, RedHat: {tool: pcs}}}\n  tasks: [shell: '{{ use[ansible_os_family].tool | trim }} cluster stop']", followed},
		"from a file":              {two + "  tasks: [include_vars: '{{ ansible_os_family }}.yml', shell: '{{ use.stop }}']" + systems, followed},
		"forced after a refusal":   {play + "  serial: 1\n  tasks: [shell: pcs cluster stop || pcs cluster stop --force]", followed},
		"on some systems only":     {two + `  tasks: [shell: "{{ 'pcs cluster stop' if ansible_x else 'true' }}", command: pcs node standby c]`, unsure},
		"deep in an unknown file": {two + "  tasks: [include_tasks: 'os/{{ ansible_os_family }}.yml', command: pcs node standby c]" +
			"\n-- os/Suse.yml --\n- include_tasks: t.yml\n-- os/Debian.yml --\n-- t.yml --\n- command: {argv: [crm, cluster, stop]}", unsure},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := test.project.predict(rollout.Options{})
			if err != nil {
				t.Fatal(err)
			}
			report := rollout.Report{Result: result, Impact: assess(t, result, cluster)}
			got := fmt.Sprint(report.Impact.Lost, report.IsComplete())
			if got != test.want || votes(report.Impact) == "" {
				t.Errorf("got %s, want %s:\n%s", got, test.want, textOf(t, report))
			}
		})
	}
}
