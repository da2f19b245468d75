package scenario_test

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/scenario"
)

const sample = "testdata/version1/"

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// inFolder saves a scenario, as s.yaml, beside the sample's cluster.
func inFolder(t *testing.T, text string) string {
	t.Helper()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "cluster.crm"), read(t, sample+"cluster.crm"))
	return write(t, filepath.Join(folder, "s.yaml"), text)
}

// head takes three lines, so that the first step is on line 4.
const head = "cluster: cluster.crm\npromotion-scores: {db: {n1: 100, n2: 10}}\nsteps:\n"

func run(t *testing.T, text string) *scenario.Result {
	t.Helper()
	return scenario.Run(t.Context(), inFolder(t, text), scenario.Options{})
}

// Users have stored such files, so this test never takes part in an update.
func TestVersion1(t *testing.T) {
	for _, name := range []string{"everything", "bundles"} {
		result := scenario.Run(t.Context(), sample+name+".yaml", scenario.Options{})
		if result.Status != scenario.Passed || result.Plan == nil {
			t.Errorf("%s: status %s, plan %v\n%s", name, result.Status, result.Plan, result.Problems())
		}
	}
}

func TestEveryExpectationCanFail(t *testing.T) {
	for _, test := range []struct{ events, expect, found, why string }{
		{"", "runs-on: {site: n2}", "ip is on n1", "db"},
		{"", "runs-on: {db: n1}", "db is on n1 (promoted), n2", ""},
		{"", "runs-on: {db: [n1, n2, n3]}", "db is on n1 (promoted), n2", "db-not-n3"},
		{"disable: app", "runs-on: {site: n1}", "app is stopped", "target-role"},
		{"", "not-on: {vm: [n1, n3]}", "vm is on n3", ""},
		{"", "promoted-on: {db-clone: n2}", "db is on n1 (promoted), n2", "score"},
		{"", "promoted-on: {db: []}", "db is on n1 (promoted), n2", ""},
		{"", "running: backup", "backup is stopped", "backup-needs-tape"},
		{"", "stopped: site", "ip is on n1", ""},
		{"node-fail: [n2, n3]", "stopped: vm", "vm is on n3 (in doubt)", "quorum"},
		{"node-fail: [n2, n3]", "running: vm", "vm is on n3 (in doubt)", "quorum"},
		{"node-fail: [n2, n3]", "not-on: {vm: n3}", "vm is on n3 (in doubt)", ""},
		{"", "together-with: {vm: site}", "vm is on n3, and ip is on n1", ""},
		{"", "together-with: {backup: batch}", "backup is stopped", ""},
		{"", "apart-from: {site: db}", "ip is on n1, and db is on n1 (promoted), n2", ""},
		{"", "apart-from: {site: backup}", "backup is stopped", ""},
		{"resource-fail: ip", "not-restarted: app", "app restarted (started again on n1)", "ip"},
		{"standby: n1", "not-restarted: site", "ip moved (n1 -> n2)", "standby"},
		{"node-fail: n3", "not-restarted: vm", "vm moved (n3 -> ", "n3"},
		{"disable: vm", "not-restarted: vm", "vm lost (was on n3)", "target-role"},
		{"", "not-restarted: backup", "backup was not running before the step", ""},
		{"move: {vm: n1}", "undisturbed: vm", "vm migrated (n3 -> n1)", "cli-prefer-vm"},
		{"standby: n2", "undisturbed: db", "db reduced (was on n2)", "standby"},
		{"node-fail: n2", "fenced: []", "fencing of n2", "n2"},
		{"standby: n2", "fenced: n2", "fencing of no node", "n2"},
	} {
		step := "  - expect: {" + test.expect + "}\n"
		if test.events != "" {
			step += "    events: {" + test.events + "}\n"
		}
		result := run(t, head+step)
		if result.Status != scenario.Failed {
			t.Errorf("%s: status %s %s", step, result.Status, result.Error)
			continue
		}
		check := result.Steps[0].Checks[0]
		if check.Met || check.Line != 4 || !strings.HasPrefix(check.Found, test.found) ||
			len(check.Why) == 0 || !strings.Contains(check.Why[0].Summary, test.why) {
			t.Errorf("%swant %q because of %q, got\n%s", step, test.found, test.why, result.Problems())
		}
	}
}

func TestAClusterThatNeverSettlesFails(t *testing.T) {
	result := run(t, "cluster: cluster.crm\noptions: {start-failure-is-fatal: false}\nsteps:\n"+
		"  - events: [resource-fail: vm, cannot-start: vm]\n    expect: {running: fence}\n")
	if problems := result.Problems(); result.Status != scenario.Failed || !strings.Contains(problems, "it keeps acting on vm") {
		t.Errorf("status %s:\n%s", result.Status, problems)
	}
}

func TestMistakes(t *testing.T) {
	const fine = "  - expect: {running: vm}\n"
	for _, test := range []struct{ text, want string }{
		{"", "s.yaml: not a scenario"},
		{"- hosts: all\n", "s.yaml:1: not a scenario"},
		{"steps:\n" + fine, "s.yaml:1: the scenario names no cluster"},
		{"cluster: cluster.crm\n", `s.yaml:1: the scenario has no "steps"`},
		{"name: x\ncluster: none.xml\nsteps:\n" + fine, "s.yaml:2: "},
		{"novel: 1\nversion: 2\n", "s.yaml:2: version 2 needs a newer release"},
		{"version: one\n", "s.yaml:1: the version is a whole number"},
		{"clustre: x\n", `s.yaml:1: "clustre" is no key (did you mean "cluster"?)`},
		{"time: 01/02/2025\n", "s.yaml:1: expected a time such as"},
		{"start: maybe\n", "s.yaml:1: expected true or false"},
		{"options: {stonith-enable: false}\n", `did you mean "stonith-enabled"`},
		{"options: {stonith-enabled: perhaps}\n", `"perhaps" is not a value for stonith-enabled`},
		{"promotion-scores: {db: {n1: 10x}}\n", `a score is a whole number or INFINITY, not "10x"`},
		{head + "  - name: idle\n", "s.yaml:4: the step has neither"},
		{head + "  - node-fail: n1\n", `s.yaml:4: "node-fail" is no key of a step; the choices are name, events, expect`},
		{head + "  - expect:\n", "s.yaml:4: expected an expectation, found none"},
		{head + "  - expect:\n      stopped:\n", "s.yaml:5: expected a resource, found none"},
		{head + "  - expect:\n      fenced:\n", "s.yaml:5: expected a node, found none"},
		{head + "  - expect: {not-on: {vm: []}}\n", "expected a node, found none"},
		{head + "  - expect: {runs_on: {vm: n1}}\n", `did you mean "runs-on"`},
		{head + "  - expect: {runs-on: vm}\n", `expected RESOURCE: NODE, found "vm"`},
		{head + "  - expect:\n      - running:vm\n", "a colon needs a space after it"},
		{head + "  - expect:\n      stopped: vm\n      stopped: backup\n", `s.yaml:6: "stopped" appears twice`},
		{head + "  - expect:\n      stopped: vm, backup\n", "several names need a list"},
		{head + fine + "  - expect: {stopped: bakup}\n", `s.yaml:5: there is no resource "bakup" (did you mean "backup"?)`},
		{head + "  - expect: {not-on: {vm: n4}}\n", `there is no node "n4" (did you mean "n1"?)`},
		{head + "  - expect: {promoted-on: {vm: []}}\n", "vm is not promotable"},
		{head + "  - events: {node-up: n4}\n", `there is no node "n4"`},
		{head + "  - events: {ticket-grant: est}\n", `there is no ticket "est" (did you mean "east"?)`},
		{head + "  - events: {move: vm@n1}\n", "is written {RESOURCE: NODE}"},
		{head + "  - events: {time-passes: 60}\n", "expected a length of time"},
		{head + "  - events: {node-attr: {n1: {tape: }}}\n", `or "" to remove`},
		{head + fine + "  - events: {resource-fail: backup}\n", "s.yaml:5: backup cannot fail"},
		{head + "  - events: {standby: n1}\n", "s.yaml: the scenario checks nothing"},
		{head + strings.Repeat(fine, 1001), "at most 1000 steps"},
	} {
		result := run(t, test.text)
		if _, placed := errors.AsType[*model.ReadError](result.Err); !placed || result.Status != scenario.Broken || !strings.Contains(result.Error, test.want) {
			t.Errorf("%.200s\ngot %s: %v\nwant %s", test.text, result.Status, result.Err, test.want)
		}
	}
}

func TestPlans(t *testing.T) {
	file := inFolder(t, head+"  - name: first\n    events: {standby: n1}\n")
	planFile := strings.TrimSuffix(file, "yaml") + "plan"
	expect := func(update bool, status scenario.Status, updated bool, problem string) {
		t.Helper()
		r := scenario.Run(t.Context(), file, scenario.Options{Update: update})
		if r.Status != status || (r.Plan != nil && r.Plan.Updated) != updated || !strings.Contains(r.Problems(), problem) {
			t.Errorf("status %s, plan %+v:\n%s", r.Status, r.Plan, r.Problems())
		}
	}
	expect(true, scenario.Passed, true, "")
	expect(true, scenario.Passed, false, "")
	recorded := read(t, planFile)

	write(t, planFile, "\ufeff# reviewed\r\n"+strings.NewReplacer("\n", " \r\n\r\n", "  ", "\t", "first", "renamed").Replace(recorded))
	expect(false, scenario.Passed, false, "")

	write(t, planFile, strings.ReplaceAll(recorded, "move ip: n1 -> n2", "move ip: n1 -> n3"))
	expect(false, scenario.Failed, false, "-    move ip: n1 -> n3\n  +    move ip: n1 -> n2")
	expect(true, scenario.Passed, true, "")

	for text, problem := range map[string]string{"pacesim plan 2\n": "needs a newer release", "my notes\n": "not a plan"} {
		write(t, planFile, text)
		expect(true, scenario.Broken, false, problem)
	}

	write(t, planFile, recorded)
	write(t, file, head+"  - events: {standby: n2}\n    expect: {stopped: site}\n")
	expect(true, scenario.Failed, false, "site is stopped")
	if read(t, planFile) != recorded {
		t.Error("the plan of a scenario that failed was recorded")
	}
}

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{"t/b.yaml", "t/a/c.YML", "t/b.plan", "t/.git/x.yml", "t/.#b.yaml", "other.txt", "empty/readme"} {
		write(t, file, "")
	}
	got, err := scenario.Find("t/", "other.txt", "./t/b.yaml")
	if diff := cmp.Diff([]string{filepath.FromSlash("t/a/c.YML"), filepath.FromSlash("t/b.yaml"), "other.txt"}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	for _, paths := range [][]string{nil, {"t", "empty"}, {"missing"}} {
		if _, err := scenario.Find(paths...); err == nil {
			t.Errorf("%v: no error", paths)
		}
	}
}

func TestJUnit(t *testing.T) {
	results := []*scenario.Result{
		run(t, "name: \"<a> & \\e[31m\"\n"+head+"  - expect: {running: vm}\n"),
		run(t, head+"  - expect: {stopped: vm}\n"),
		run(t, head+"  - expect: {stopped: mv}\n"),
	}
	var text strings.Builder
	if err := scenario.WriteJUnit(&text, results); err != nil {
		t.Fatal(err)
	}
	var report struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
			Error   string `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(text.String()), &report); err != nil {
		t.Fatal(err)
	}
	if c := report.Cases; report.Tests != 3 || report.Failures != 1 || report.Errors != 1 || len(c) != 3 ||
		!strings.HasPrefix(c[0].Name, "<a> & ") || c[0].Failure+c[0].Error != "" ||
		!strings.Contains(c[1].Failure, "vm is on n3") || !strings.Contains(c[2].Error, `no resource "mv"`) {
		t.Errorf("got\n%s", text.String())
	}
}

func ExampleRun() {
	result := scenario.Run(context.Background(), "../examples/scenarios/failover.yaml", scenario.Options{})
	fmt.Println(result.Status)
	for _, check := range result.Steps[0].Checks {
		fmt.Println(check.Expected, check.Met)
	}
	// Output:
	// passed
	// fencing of db1 true
	// disk is promoted on db2 true
	// database runs on db2 true
	// reports runs apart from database true
}

func TestANodeGetsItsScoresBack(t *testing.T) {
	result := run(t, "cluster: cluster.crm\npromotion-scores: {db: {n1: 1000, n2: 10, n3: 0}}\nsteps:\n"+
		"  - {events: {node-fail: n1}, expect: {promoted-on: {db: n2}}}\n"+
		"  - {events: {node-up: n1}, expect: {promoted-on: {db: n1}}}\n")
	if result.Status != scenario.Passed {
		t.Error(result.Problems())
	}
}
