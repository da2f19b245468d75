package command

import (
	"fmt"
	"strings"
	"testing"
)

func describe(commands []Command) string {
	var texts []string
	for _, c := range commands {
		words := append([]string{string(c.Verb)}, c.Nodes...)
		for _, flag := range []struct {
			set  bool
			word string
		}{{c.All, "ALL"}, {c.Careful, "CAREFUL"}, {c.Tolerated, "TOLERATED"}, {c.UntilReboot, "TRANSIENT"}, {c.Via != "", "VIA " + c.Via}, {c.Name != "", c.Name}, {c.Event != nil, fmt.Sprint(c.Event)}} {
			if flag.set {
				words = append(words, flag.word)
			}
		}
		texts = append(texts, strings.Join(words, " "))
	}
	return strings.Join(texts, "; ")
}

func TestParse(t *testing.T) {
	scripts := ReadScripts(map[string][]string{
		"leave.sh":  {"#!/bin/sh\npcs node standby\npcs cluster stop"},
		"outer":     {"set -e\n/tmp/leave.sh\npcs cluster start"},
		"either.sh": {"case $1 in stop) pcs cluster stop;; start) pcs cluster start;; esac"},
		"drain.py":  {"subprocess.run(['pcs', 'node', 'standby'])"},
		"namesake":  {"pcs cluster start", "echo hello"},
		"waits.sh":  {"pcs cluster start\nuntil pcs status; do sleep 1; done"},
		"itself":    {"reboot; itself; itself"},
	})
	for script, want := range map[string]string{
		"pcs node standby a --wait=60":                      "standby a",
		"/usr/sbin/pcs cluster unstandby --all":             "unstandby ALL",
		"sudo -u root pcs cluster stop":                     "stop CAREFUL",
		"pcs cluster stop --request-timeout 90 a b":         "stop a b CAREFUL",
		"pcs cluster stop --force && pcs cluster disable":   "stop; disable",
		"pcs cluster stop || pcs cluster stop --force":      "stop CAREFUL TOLERATED; stop",
		"pcs cluster stop\nreboot":                          "stop CAREFUL TOLERATED; reboot",
		"set -eu\npcs cluster stop\ninit 6":                 "stop CAREFUL; reboot",
		"pcs cluster start chdir=/tmp":                      "start",
		"ssh -o BatchMode=yes b 'sudo pcs cluster stop'":    "stop CAREFUL VIA b",
		"ssh -tt -i key root@b -p 22 crm node standby":      "standby VIA b",
		"for n in a b; do ssh $n reboot; done":              "reboot VIA " + unknownWord,
		"cd /tmp && ./leave.sh":                             "standby; stop CAREFUL",
		"sudo bash -x /opt/outer":                           "standby; stop CAREFUL; start",
		"sudo timeout 5m env A=b nohup pcs cluster start":   "start",
		"sudo chmod +x /tmp/leave.sh":                       "",
		"/tmp/either.sh stop":                               "other the script either.sh",
		"python3 drain.py":                                  "other the script drain.py",
		"namesake":                                          "other a command that depends on the host",
		"$PCS cluster stop --all":                           "stop ALL",
		"$KUBECTL get node a":                               "",
		"leapp upgrade --reboot; dnf -y update":             "reboot",
		"waits.sh":                                          "start",
		"ssh b pcs status":                                  "",
		"su -c 'crm node standby'":                          "standby",
		"pcs resource meta db target-role=Stopped":          "other pcs resource meta",
		"pcs constraint location db avoids a":               "other pcs constraint location",
		"pcs constraint location":                           "",
		"pcs property set stop-all-resources=true":          "other setting stop-all-resources",
		"crm_resource --locate -r db; cibadmin -Q":          "",
		"crm_resource -M -r db; cibadmin -R -x new.xml":     "other crm_resource; other cibadmin",
		"pcs cluster stop --all":                            "stop ALL",
		"pcs status || pcs cluster start \"$(hostname)\"":   "start",
		"pcs node standby $NODE":                            "standby " + unknownWord,
		"pcs property set a=b maintenance-mode=true":        "maintenance",
		"pcs property unset maintenance-mode":               "end-maintenance",
		"pcs -f copy.xml node standby":                      "",
		"pcs resource disable db":                           "restrain db is disabled",
		"crm resource clear db a":                           "release the moves and bans of db on a are cleared",
		"pcs resource restart db":                           "other pcs resource restart",
		"crm -w node standby a reboot":                      "standby a TRANSIENT",
		"crm node online":                                   "unstandby",
		"crm cluster restart":                               "stop; start",
		"crm configure property maintenance-mode='false'":   "end-maintenance",
		"crm node maintenance a; crm node ready a":          "node-maintenance a; end-node-maintenance a",
		"crm_standby -N a -v on":                            "standby a",
		"crm_standby -G":                                    "",
		"crm_attribute --name=maintenance-mode --delete":    "end-maintenance",
		"systemctl stop pacemaker corosync.service":         "stop-pacemaker; stop",
		"systemctl enable --now pacemaker":                  "enable; start",
		"systemctl status pacemaker":                        "",
		"service corosync restart":                          "stop; start",
		"nohup bash -c 'sleep 2 && shutdown -r now' &":      "reboot",
		"echo pcs cluster stop; test -f /run/reboot-later":  "",
		"# pcs cluster stop\nneeds-restarting --reboothint": "",
	} {
		if got := describe(scripts.Parse(script)); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestModules(t *testing.T) {
	for _, test := range []struct {
		module string
		args   map[string]string
		want   string
	}{
		{"ansible.builtin.shell", map[string]string{"cmd": "pcs cluster start"}, "start"},
		{"systemd", map[string]string{"name": "pacemaker", "state": "stopped", "enabled": "False"}, "stop-pacemaker; disable"},
		{"service", map[string]string{"name": "httpd", "state": "stopped"}, ""},
		{"ansible.builtin.reboot", nil, "reboot"},
		{"community.general.pacemaker_cluster", map[string]string{"state": "offline", "node": "all"}, "stop ALL"},
		{"service", map[string]string{"name": "corosync", "state": unknownWord}, "other an unknown state of corosync"},
		{"pacemaker_resource", map[string]string{"name": "db", "state": "disabled"}, "restrain db is disabled"},
		{"debug", map[string]string{Line: "pcs cluster stop"}, ""},
	} {
		got := describe(Scripts{}.Of(test.module, func(names ...string) string {
			var text string
			for _, name := range names {
				text += test.args[name]
			}
			return text
		}))
		if got != test.want {
			t.Errorf("%s %v: got %q, want %q", test.module, test.args, got, test.want)
		}
	}
}
