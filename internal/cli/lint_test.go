package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/lint"
)

const soundCluster = "node n1\nnode n2\nprimitive fence stonith:fence_sbd\nprimitive a Dummy op monitor interval=10s\n"

func runLint(input string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Main(append([]string{"pacesim"}, args...), strings.NewReader(input), &out, &errs)
	return out.String(), errs.String(), status
}

func TestLintCommand(t *testing.T) {
	const ban = soundCluster + "location cli-ban-a-on-n1 a rule -inf: #uname eq n1 and date lt 2999-01-01\n"
	for _, test := range []struct {
		name, input, args string
		status            int
		stdout, stderr    string
	}{
		{"sound", soundCluster, "-", 0, "No problems found.\n", ""},
		{"note", soundCluster + "node n3 attributes standby=on", "-", 0, "standard input:5: note: n3 [standby]\n", ""},
		{"warning", ban, "-", 1, "\n1 warning.\n", ""},
		{"ignored", ban, "- --ignore standby,leftover-move", 0, "No problems found.\n", "standby"},
		{"one finding ignored", ban, "- --ignore leftover-move:cli-ban-a-on-n1", 0, "No problems found.\n", ""},
		{"another ignored", ban, "- --ignore leftover-move:cli-ban-a-on-n2", 1, "1 warning", `matches no finding (did you mean "cli-ban-a-on-n1"?)`},
		{"nothing to ignore", soundCluster, "- --ignore standby", 0, "No problems found.\n", "--ignore standby matches no finding\n"},
		{"no element", ban, "- --ignore leftover-move:", 2, "", "names no element"},
		{"two formats", ban, "- --json --sarif", 2, "", "sarif"},
		{"later", ban, "- -t 3000-01-01", 0, "expired on 2999-01-01", ""},
		{"one file missing", ban, "no-such-file -", 2, "[leftover-move]", "no-such-file"},
		{"control characters", soundCluster + "property placement-strategy=\"\u202eb\"", "-", 1, `\u202e`, ""},
		{"no file", "", "", 2, "", "one or more files"},
		{"unknown rule", ban, "- --ignore leftover-mvoe", 2, "", `did you mean "leftover-move"`},
		{"bad date", ban, "- -t tomorrow", 2, "", "ISO 8601"},
	} {
		t.Run(test.name, func(t *testing.T) {
			stdout, stderr, status := runLint(test.input, strings.Fields("lint "+test.args)...)
			holds := func(got, want string) bool { return strings.Contains(got, want) && (want != "" || got == "") }
			if status != test.status || !holds(stdout, test.stdout) || !holds(stderr, test.stderr) {
				t.Errorf("got status %d, errors %q, output:\n%s", status, stderr, stdout)
			}
		})
	}
}

func TestLintCountsManyNotes(t *testing.T) {
	input := soundCluster
	for i := range 13 {
		input += fmt.Sprintf("primitive r%d Dummy\n", i)
	}
	stdout, _, _ := runLint(input, "lint", "-")
	if strings.Count(stdout, "[unmonitored-resource]") != 10 || !strings.HasSuffix(stdout, "And 3 more notes of unmonitored-resource, which --json lists.\n\n13 notes.\n") {
		t.Errorf("got:\n%s", stdout)
	}
}

func TestLintJSON(t *testing.T) {
	if stdout, _, _ := runLint(soundCluster, "lint", "-", "--json"); stdout != "{\n  \"format_version\": 1,\n  \"findings\": []\n}\n" {
		t.Errorf("got %q for a sound cluster", stdout)
	}
	stdout, _, status := runLint(soundCluster+"location l a 5: n22", "lint", "-", "--json")
	var got struct{ Findings []lint.Finding }
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 1 || len(got.Findings) != 1 {
		t.Fatalf("got status %d, %v, output:\n%s", status, err, stdout)
	}
	if f := got.Findings[0]; f.Rule != "unknown-node" || f.Line != 5 || f.Element != "l" {
		t.Errorf("got %#v", f)
	}
}

func TestSimulatePrintsFindings(t *testing.T) {
	if _, stderr, _ := runLint(soundCluster, "simulate", "-", "-S"); strings.Contains(stderr, "warning") {
		t.Errorf("got %q for a sound cluster", stderr)
	}
	input := soundCluster
	for i := range 12 {
		input += fmt.Sprintf("location l%d a 5: gone%d\n", i, i)
	}
	stdout, stderr, status := runLint(input, "simulate", "-", "-S")
	if status != 0 || strings.Contains(stdout, "gone") || strings.Count(stderr, "[unknown-node]") != 10 || !strings.Contains(stderr, "and 2 more") {
		t.Errorf("got status %d, errors:\n%s", status, stderr)
	}
}
