package cli

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/scenario"
	"github.com/pacesim/pacesim/whatif"
)

// randomDesign returns a small cluster whose fencing, quorum and agents may or may not
// carry it through a failure.
func randomDesign(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] + "\n" }
	nodes := 2 + r.IntN(3)
	node := func() string { return fmt.Sprint("n", 1+r.IntN(nodes)) }
	var text string
	for i := range nodes {
		text += fmt.Sprintf("node n%d\n", i+1)
	}
	text += pick(
		"primitive fence stonith:fence_sbd",
		"primitive fence stonith:fence_xvm params pcmk_delay_base=n1:9",
		`primitive fence stonith:fence_xvm params pcmk_host_list="`+node()+" "+node()+`"`,
		"primitive fence stonith:fence_xvm\nlocation lf fence -inf: "+node(),
		"property stonith-watchdog-timeout=10",
		"property stonith-enabled=false",
	)
	text += pick("", "property no-quorum-policy=ignore", "property no-quorum-policy=freeze", "property no-quorum-policy=demote")
	text += "primitive web Dummy " + pick("", "op monitor interval=10s", "op monitor interval=10s meta allow-migrate=true")
	text += pick("", "location lw web -inf: "+node(), "location lw web 50: "+node())
	text += "primitive db " + strings.TrimSpace(pick("ocf:pacemaker:Stateful", "ocf:linbit:drbd", "pgsql params rep_mode=sync", "ocf:acme:db"))
	text += " op monitor interval=10s role=Promoted op monitor interval=11s role=Unpromoted\nclone dbs db meta promotable=true\n"
	return text + pick("", "colocation c inf: web dbs:Promoted\norder o dbs:promote web:start")
}

// TestOneVerdict holds every command, in every format, to one answer for the same events.
func TestOneVerdict(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			dir := t.TempDir()
			write := func(name, text string) string {
				path := filepath.Join(dir, name)
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
				return path
			}
			design := randomDesign(rand.New(rand.NewPCG(seed, 7)))
			file := write("c.crm", design)
			var sweep whatif.SweepResult
			status := decoded(t, "sweep "+file+" --nodes 2 --resources --splits --json", &sweep)
			text, _, textStatus := runWords("sweep "+file+" --nodes 2 --resources --splits", "")
			page, _, pageStatus := runWords("sweep "+file+" --nodes 2 --resources --splits --html -", "")
			if fails := !sweep.Survives(); (status == 1) != fails || textStatus != status || pageStatus != status {
				t.Errorf("the sweep fails: %t; the statuses are %d, %d and %d", fails, status, textStatus, pageStatus)
			}
			for _, said := range append(sweep.Verdict(), sweep.Assumptions...) {
				if !strings.Contains(text, said) {
					t.Errorf("the text lacks %q", said)
				}
			}
			checkSweepPage(t, page, &sweep, status)
			for i, row := range sweep.Scenarios {
				checkRow(t, row, sweep.Assumptions, write(fmt.Sprint(i, ".yaml"), scenarioFor(row)), i < 2)
			}
			if t.Failed() {
				t.Log(design)
			}
		})
	}
}

func decoded[T any](t *testing.T, line string, into *T) (status int) {
	t.Helper()
	stdout, stderr, status := runWords(line, "")
	if err := json.Unmarshal([]byte(stdout), into); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, stderr)
	}
	return status
}

var markup = regexp.MustCompile(`(?s)<script.*</script>|<style>.*</style>|<title>.*?</title>|<[^>]*>`)

// checkPageSays looks only at what can be read without scripts.
func checkPageSays(t *testing.T, page string, texts ...string) {
	t.Helper()
	words := html.UnescapeString(strings.Join(strings.Fields(markup.ReplaceAllString(page, " ")), " "))
	for _, text := range texts {
		if !strings.Contains(words, text) {
			t.Errorf("the page lacks %q: %s", text, words)
		}
	}
}

func checkSweepPage(t *testing.T, page string, sweep *whatif.SweepResult, status int) {
	t.Helper()
	checkPageSays(t, page, slices.Concat(sweep.Verdict(), sweep.Assumptions)...)
	if green := strings.Contains(page, `class="answer calm"`); green != (status == 0) {
		t.Errorf("the status is %d, and the page is green: %t", status, green)
	}
	for _, row := range sweep.Scenarios {
		verdict := " survived"
		if row.Fails() {
			verdict = " not survived"
		}
		checkPageSays(t, page, row.Name+verdict, row.Command)
		for _, hazard := range row.Hazards {
			checkPageSays(t, page, hazard.Message)
		}
		if row.Outage != nil {
			checkPageSays(t, page, row.OutageOf+" "+row.Outage.String())
		}
	}
}

func checkStoryPage(t *testing.T, page string, s *whatif.Settlement) {
	t.Helper()
	checkPageSays(t, page, s.Assumptions...)
	for _, e := range s.Effects {
		if !e.FenceDevice {
			checkPageSays(t, page, e.Resource+" "+e.Kind.Words())
		}
		if e.Outage != nil {
			checkPageSays(t, page, e.Outage.String())
		}
	}
	for _, hazard := range s.Hazards {
		checkPageSays(t, page, hazard.Message)
	}
	harms := !s.Settled || slices.ContainsFunc(s.Effects, whatif.Effect.IsLoss)
	if harms && !strings.Contains(page, `class="answer harmful"`) || len(s.Effects) > 0 && strings.Contains(page, `class="answer calm"`) {
		t.Errorf("the page's colour makes light of %v", s.Effects)
	}
}

// scenarioFor writes the failure of a sweep's row, and expects every service to be back.
func scenarioFor(row whatif.Scenario) string {
	event := fmt.Sprintf("node-fail: [%s]", strings.Join(row.FailedNodes, ", "))
	if row.Sides != nil {
		sides, _ := json.Marshal(row.Sides)
		event = "split: " + string(sides)
	} else if row.FailedResource != "" {
		key := strings.TrimPrefix(strings.Fields(row.Command)[3], "--")
		event = fmt.Sprintf("%s: {%s: %s}", key, row.FailedResource, row.FailedOn)
	}
	return "cluster: c.crm\nsteps:\n- events: {" + event + "}\n  expect: {back-within: {web: 1d, db: 1d}}\n"
}

// checkRow holds one row of a sweep against the other commands. Explaining it is optional.
func checkRow(t *testing.T, row whatif.Scenario, assumptions []string, scenarioFile string, explained bool) {
	t.Helper()
	line := strings.TrimPrefix(row.Command, "pacesim ")
	var settlement whatif.Settlement
	decoded(t, line+" --json", &settlement)
	if diff := cmp.Diff(row.Effects, settlement.Effects) + cmp.Diff(row.Fenced, settlement.Fenced); diff != "" {
		t.Errorf("%s differs from the sweep:\n%s", line, diff)
	}
	for _, assumption := range settlement.Assumptions {
		if !slices.Contains(assumptions, assumption) {
			t.Errorf("%s assumes that %s, and the sweep does not", line, assumption)
		}
	}

	var tested struct{ Scenarios []scenario.Result }
	status := decoded(t, "test --json "+scenarioFile, &tested)
	if diff := cmp.Diff(settlement.Assumptions, tested.Scenarios[0].Assumptions); diff != "" || (status == 1) != row.Fails() {
		t.Errorf("if %s, the sweep fails: %t; as a scenario the status is %d, and the assumptions differ by %q", row.Name, row.Fails(), status, diff)
	}
	if !explained {
		return
	}
	if junit, _, _ := runWords("test --junit - "+scenarioFile, ""); strings.Contains(junit, "<failure") != row.Fails() {
		t.Errorf("if %s, the sweep fails: %t; JUnit has %s", row.Name, row.Fails(), junit)
	}
	events := strings.TrimSuffix(strings.TrimPrefix(line, "simulate "), " --settle")
	var answer struct{ Assumptions []string }
	decoded(t, "why --json --no-fix "+events, &answer)
	if diff := cmp.Diff(settlement.Assumptions, answer.Assumptions); diff != "" {
		t.Errorf("why %s assumes otherwise:\n%s", events, diff)
	}
	page, _, _ := runWords("report "+events, "")
	checkStoryPage(t, page, &settlement)
}
