package rollout_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/rollout"
)

func writeFile(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// try predicts a run on the hosts h1 to hN. Each play is the inside of a YAML
// mapping; its tasks go by their modules, which are single letters.
func try(t *testing.T, hosts int, options rollout.Options, plays ...string) (*rollout.Result, error) {
	t.Helper()
	dir, text := t.TempDir(), ""
	for _, play := range plays {
		text += "- {hosts: all, gather_facts: false, " + play + "}\n"
	}
	writeFile(t, dir, "included.yml", "- i:")
	book, err := rollout.ReadPlaybook(writeFile(t, dir, "site.yml", text))
	if err != nil {
		t.Fatal(err)
	}
	inv, err := rollout.ReadInventory(writeFile(t, dir, "hosts.ini", fmt.Sprintf("h[1:%d]", hosts)))
	if err != nil {
		t.Fatal(err)
	}
	return rollout.Predict(book, inv, options)
}

func predict(t *testing.T, hosts int, options rollout.Options, plays ...string) *rollout.Result {
	t.Helper()
	result, err := try(t, hosts, options, plays...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func faults(texts string) []rollout.Fault {
	var list []rollout.Fault
	for text := range strings.FieldsSeq(texts) {
		host, task, _ := strings.Cut(text, ":")
		list = append(list, rollout.Fault{Host: host, Task: task})
	}
	return list
}

func TestFailureRules(t *testing.T) {
	const later = "tasks: [z: ]"
	for _, test := range []struct {
		name              string
		plays             []string
		fail, unreachable string
		// ran has each of four hosts' tasks, and recap the failed hosts, the
		// unreachable ones and the exit status.
		ran, recap string
	}{
		{"a failure removes one host", []string{"tasks: [a: , b: ]", later}, "h2:a", "", "abz a abz abz", "[h2] [] 2"},
		{"a whole batch stops the run", []string{"serial: 1, max_fail_percentage: 100, tasks: [a: ]", later}, "h2:a", "", "a a - -", "[h2] [] 2"},
		{"equality does not trip", []string{"max_fail_percentage: 25, tasks: [a: , b: ]"}, "h1:a", "", "a ab ab ab", "[h1] [] 2"},
		{"failures add up", []string{"max_fail_percentage: 25%, tasks: [a: , b: , c: ]", later}, "h1:a h2:b", "", "a ab ab ab", "[h1 h2] [] 2"},
		{"but not across batches", []string{"serial: 2, max_fail_percentage: 50, tasks: [a: ]", later}, "h1:a h3:a", "", "a az a az", "[h1 h3] [] 2"},
		{"a trip skips the always", []string{"max_fail_percentage: 0, tasks: [{block: [a: , b: ], always: [c: , d: ]}]"}, "h1:c", "", "abc abc abc abc", "[h1] [] 2"},
		{"unreachable hosts are not counted", []string{"max_fail_percentage: 0, tasks: [a: , b: ]"}, "h1:a", "h1:a h2:a", "a a ab ab", "[] [h1 h2] 4"},
		{"nor failures before an always", []string{"max_fail_percentage: 0, tasks: [{block: [a: ], always: [b: ]}, c: ]"}, "h1:a", "", "ab abc abc abc", "[h1] [] 2"},
		{"each keyword ignores its own trouble", []string{"tasks: [{a: , ignore_errors: yes}, {b: , ignore_unreachable: yes}, c: ]"}, "h1:a h2:b", "h3:a h4:b", "abc ab a abc", "[h2] [h3] 4"},
		{"a rescue cancels a failure", []string{"tasks: [{block: [{block: [a: , b: ], always: [c: ]}, d: ], rescue: [r: ]}]", later}, "h1:a h2:d h2:r", "", "acrz abcdr abcdz abcdz", "[h2] [] 2"},
		{"an inner rescue leaves the outer failure", []string{"tasks: [{block: [a: ], always: [{block: [b: ], rescue: [r: ]}]}, c: ]"}, "h1:a h1:b h2:b", "", "abr abrc abc abc", "[h1] [] 2"},
		{"empty parts are none", []string{"tasks: [{block: [], rescue: [r: ], always: [a: ]}, {block: [b: ], rescue: []}]"}, "h1:b", "", "ab ab ab ab", "[h1] [] 2"},
		{"a fatal error stops the run", []string{"serial: 2, any_errors_fatal: yes, tasks: [a: , b: ]", later}, "h1:a", "", "a a - -", "[h1] [] 2"},
		{"unless the host is unreachable", []string{"serial: 2, any_errors_fatal: yes, tasks: [a: , b: ]", later}, "", "h1:a", "a a abz abz", "[] [h1] 4"},
		{"or the batch holds a dead host", []string{"tasks: [a: ]", "serial: 3, any_errors_fatal: yes, tasks: [b: ]", later}, "h1:a h2:b", "", "a ab ab abz", "[h1 h2] [] 2"},
		{"a missed trip ends the run after its play", []string{"tasks: [a: ]", "serial: 3, max_fail_percentage: 0, tasks: [b: ]", later}, "h1:a h2:b", "", "a ab ab ab", "[h1 h2] [] 2"},
		{"only the culprit survives a fatal rescue", []string{"any_errors_fatal: yes, tasks: [{block: [a: ], rescue: [r: ]}, b: ]", later}, "h1:a", "", "arbz arb arb arb", "[] [] 2"},
		{"and with no later batch the status is 0", []string{"any_errors_fatal: yes, tasks: [{block: [a: ], rescue: [r: ]}]"}, "h1:a", "", "ar ar ar ar", "[] [] 0"},
		{"waiting hosts are struck where they were", []string{"tasks: [{block: [a: ], rescue: [r: , {s: , any_errors_fatal: yes}]}, b: ]"}, "h1:a h1:s", "", "ars arsb arsb arsb", "[h1] [] 2"},
		{"run_once is once a batch", []string{"serial: 2, order: reverse_sorted, tasks: [{a: , run_once: yes}]"}, "h1:a", "", "- a - a", "[] [] 0"},
		{"run_once strikes the others twice", []string{"tasks: [{block: [{a: , run_once: yes}], rescue: [r: ], always: [b: ]}, c: ]"}, "h1:a", "", "arbc b b b", "[] [] 2"},
		{"but not past a block they left", []string{"tasks: [{block: [block: [{a: , run_once: yes}]], rescue: [r: ]}]"}, "h1:a", "", "ar r r r", "[] [] 0"},
		{"pause strikes them once", []string{"tasks: [{block: [{name: p, pause: }], rescue: [r: ]}]"}, "h1:p", "", "pr r r r", "[] [] 0"},
		{"an include tagged never brings nothing", []string{"tasks: [{include_tasks: included.yml, tags: never}, a: ]"}, "h1:i", "", "a a a a", "[] [] 0"},
		{"a template may select no host", []string{"hosts: '{{ x | default([]) }}', tasks: [a: ]", later}, "h1:a", "", "z z z z", "[] [] 0"},
		{"only who ran an include takes its tasks", []string{"tasks: [{name: n, include_tasks: included.yml, run_once: yes}, meta: noop, a: ]"}, "h1:n h2:meta", "", "nia a a a", "[] [] 0"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := predict(t, 4, rollout.Options{Fail: faults(test.fail), Unreachable: faults(test.unreachable)}, test.plays...)
			ran := []string{"-", "-", "-", "-"}
			for i := range ran {
				if tasks := result.Ran[fmt.Sprint("h", i+1)]; len(tasks) > 0 {
					ran[i] = strings.Join(tasks, "")
				}
			}
			if got := strings.Join(ran, " "); got != test.ran {
				t.Errorf("ran %s, want %s", got, test.ran)
			}
			if got := fmt.Sprint(result.Failed, result.Unreachable, result.Exit); got != test.recap {
				t.Errorf("recap %s, want %s", got, test.recap)
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	result := predict(t, 7, rollout.Options{Fail: faults("h1:a h2:b h3:c h7:z"), Unreachable: faults("h4:b")},
		"hosts: 'h1,h2', tasks: [a: ]",
		"serial: [2, 3], tasks: [{block: [b: ], rescue: [r: ]}, {c: , any_errors_fatal: yes}, d: ]",
		"tasks: [z: ]")
	want := [][]rollout.Host{
		{{Name: "h1", Outcome: rollout.Absent, Out: true}, {Name: "h2", Outcome: rollout.Rescued, Task: "d"}},
		{
			{Name: "h3", Outcome: rollout.Failed, Task: "c", Out: true},
			{Name: "h4", Outcome: rollout.Unreachable, Task: "b", Out: true},
			{Name: "h5", Outcome: rollout.Stopped, Task: "c", Out: true},
		},
	}
	var got [][]rollout.Host
	for _, batch := range result.Plays[1].Batches {
		got = append(got, batch.Hosts)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if stop := result.Stop; stop == nil || stop.Play != 1 || stop.Batch != 1 {
		t.Errorf("the run stops at %+v, want play 1, batch 1", stop)
	}
	if got, want := fmt.Sprint(result.HalfDone, result.Untouched, result.Missed), "[h1 h2 h3 h4 h5] [h6 h7] [h7:z]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLimitAndLocalHost(t *testing.T) {
	plays := []string{"hosts: localhost, tasks: [a: ]", "serial: 50%, tasks: [b: ]"}
	for limit, want := range map[string]string{
		"":             "[[localhost] [h1 h2] [h3 h4]] 5",
		"h3,h1":        "[[h1] [h3]] 4",
		"localhost,h2": "[[localhost] [h2]] 5",
	} {
		result := predict(t, 4, rollout.Options{Limit: limit}, plays...)
		if got := fmt.Sprint(result.Batches, len(result.Ran)); got != want {
			t.Errorf("limit %q: got %s, want %s", limit, got, want)
		}
	}
}

func TestMistypedOptions(t *testing.T) {
	for want, options := range map[string]rollout.Options{
		`no host "H1" (did you mean "h1"?)`:          {Fail: faults("H1:Reboot")},
		`no task "Rebot" (did you mean "Reboot"?)`:   {Unreachable: faults("h1:Rebot")},
		`no task "Drain" (did you mean "r : Drain"?`: {Fail: faults("h1:Drain")},
		`matches no host (did you mean "all"?)`:      {Limit: "alll"},
		"no host at that place":                      {Limit: "all[2]"},
	} {
		if _, err := try(t, 2, options, "tasks: [{name: Reboot, a: }, {name: 'r : Drain', a: }]"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTooMuchWorkIsRefused(t *testing.T) {
	_, err := try(t, 100_000, rollout.Options{}, "tasks: ["+strings.Repeat("a: ,", 201)+"]")
	if err == nil || !strings.Contains(err.Error(), "limit of 20000000 hosts times tasks") {
		t.Errorf("got %v", err)
	}
}

func TestWarnings(t *testing.T) {
	type kinds = []rollout.WarningKind
	for play, want := range map[string]kinds{
		"serial: 1, tasks: [a: ]":                                        nil,
		"tasks: [a: ]":                                                   {rollout.LaterPlaysRun},
		"any_errors_fatal: yes, tasks: [a: ]":                            {rollout.UnreachableNotCounted},
		"serial: 2, max_fail_percentage: 30, tasks: [a: ]":               {rollout.ToleratesNone, rollout.UnreachableNotCounted},
		"serial: 1, max_fail_percentage: 30, tasks: [a: ]":               {rollout.ToleratesNone},
		"serial: 9, max_fail_percentage: 30, tasks: [a: ]":               {rollout.ShortLastBatch, rollout.UnreachableNotCounted, rollout.LaterPlaysRun},
		"max_fail_percentage: 0, tasks: [{block: [a: ], always: [b: ]}]": {rollout.UnreachableNotCounted, rollout.AlwaysNotCounted},
		"hosts: 'h1,!hh2', tasks: [a: ]":                                 {rollout.NoHosts},
		"hosts: x*, tasks: [a: ]":                                        {rollout.NoHosts},
	} {
		var got kinds
		for _, warning := range predict(t, 10, rollout.Options{}, play, "tasks: [z: ]").Plays[0].Warnings {
			got = append(got, warning.Kind)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", play, got, want)
		}
	}
}

// The advice and the tolerances are arithmetic; this holds them to the simulation.
func TestAdviceSurvivesExactlyThatManyFailures(t *testing.T) {
	for _, shrinking := range []bool{false, true} {
		for _, size := range []int{1, 2, 3, 4, 5, 7, 50, 333} {
			plain := predict(t, size, rollout.Options{ShrinkingBatch: shrinking}, "tasks: [a: ]")
			for _, count := range []int{0, 1, 2, 3, 29} {
				percentage := plain.Tolerate(count)[0].Percentage
				if (percentage == nil) != (count >= size) {
					t.Fatalf("%d of %d: the advice is %v", count, size, percentage)
				}
				for extra := 0; percentage != nil && extra < 2; extra++ {
					options := rollout.Options{ShrinkingBatch: shrinking}
					for i := range count + extra {
						options.Fail = append(options.Fail, rollout.Fault{Host: fmt.Sprint("h", i+1), Task: "a"})
					}
					result := predict(t, size, options, fmt.Sprintf("max_fail_percentage: %v, tasks: [a: , b: ]", *percentage))
					if stops := result.Stop != nil; stops != (extra == 1) || result.Plays[0].Tolerances[0].Failures != count {
						t.Errorf("%d of %d under %v (shrinking: %t): stops %t, tolerances %v", count+extra, size, *percentage, shrinking, stops, result.Plays[0].Tolerances)
					}
				}
			}
		}
	}
}

func TestNoPercentageHelpsAFatalPlay(t *testing.T) {
	if advice := predict(t, 4, rollout.Options{}, "any_errors_fatal: yes, tasks: [a: ]").Tolerate(1); advice[0].Percentage != nil {
		t.Errorf("got %v", *advice[0].Percentage)
	}
}

func TestText(t *testing.T) {
	for want, result := range map[string]*rollout.Result{
		`Play 1: \x1b[2J (`:                           predict(t, 1, rollout.Options{}, `name: "\e[2J"`),
		"Batches 1 to 30, completed: h[1:30]\n":       predict(t, 30, rollout.Options{}, "serial: 1"),
		"1 of 3 failed = 33.33%, above 33.3%":         predict(t, 3, rollout.Options{}, "max_fail_percentage: 33.3"),
		"site.yml:1: the condition (when) is":         predict(t, 1, rollout.Options{}, "tasks: [{a: , when: ansible_x}]"),
		"an unreachable host is counted twice":        predict(t, 2, rollout.Options{Unreachable: faults("h1:a")}, "any_errors_fatal: yes, tasks: [a: ]"),
		"h2: completed, but dropped from later plays": predict(t, 2, rollout.Options{Fail: faults("h1:a")}, "any_errors_fatal: yes, tasks: [a: ]"),
	} {
		var text strings.Builder
		if err := (rollout.Report{Result: result}).WriteText(&text); err != nil || !strings.Contains(text.String(), want) {
			t.Errorf("got %v and\n%s\nwant %q", err, &text, want)
		}
	}
}

func TestWriteJSONMatchesTheTags(t *testing.T) {
	result := predict(t, 5, rollout.Options{Fail: faults("h2:a"), Limit: "!h4"}, `tasks: [a: , {name: '"<b>', b: , when: ansible_x}]`)
	var text strings.Builder
	var got, want map[string]json.RawMessage
	marshalled, err := json.Marshal(result)
	if err := errors.Join(err, rollout.Report{Result: result}.WriteJSON(&text), json.Unmarshal([]byte(text.String()), &got), json.Unmarshal(marshalled, &want)); err != nil {
		t.Fatal(err)
	}
	want["format_version"] = json.RawMessage("1")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkRollout reads, predicts and prints 200 tasks on 10,000 hosts.
func BenchmarkRollout(b *testing.B) {
	text := "- hosts: all\n  serial: '{{ batch }}'\n  max_fail_percentage: 30\n  tasks:\n"
	for i := range 200 {
		text += fmt.Sprintf("  - name: Upgrade step %d\n    command: step %[1]d\n", i)
	}
	dir := b.TempDir()
	playbook, hosts := writeFile(b, dir, "site.yml", text), writeFile(b, dir, "hosts.ini", "node[00001:10000]")
	options := rollout.Options{Fail: []rollout.Fault{{Host: "node10000", Task: "Upgrade step 100"}}}
	for _, serial := range []string{"1", "500", "10000"} {
		b.Run("serial="+serial, func(b *testing.B) {
			for b.Loop() {
				book, err := rollout.ReadPlaybook(playbook, "batch="+serial)
				if err != nil {
					b.Fatal(err)
				}
				inv, err := rollout.ReadInventory(hosts)
				if err != nil {
					b.Fatal(err)
				}
				result, err := rollout.Predict(book, inv, options)
				if err != nil {
					b.Fatal(err)
				}
				report := rollout.Report{Result: result}
				if err := errors.Join(report.WriteText(io.Discard), report.WriteJSON(io.Discard)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
