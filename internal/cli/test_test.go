package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// exampleRun is a command line, run in examples, with its status and part of its output.
type exampleRun struct {
	args   string
	status int
	want   string
}

func checkExampleRuns(t *testing.T, runs []exampleRun) {
	t.Helper()
	t.Chdir("../../examples")
	for _, run := range runs {
		var stdout, stderr strings.Builder
		status := Main(strings.Fields("pacesim "+run.args), strings.NewReader(""), &stdout, &stderr)
		if output := stdout.String() + stderr.String(); status != run.status || !strings.Contains(output, run.want) {
			t.Errorf("%s: want status %d and %q, got %d and\n%s", run.args, run.status, run.want, status, output)
		}
		if strings.Contains(run.args, "--json") && stdout.Len() > 0 && !json.Valid([]byte(stdout.String())) {
			t.Errorf("%s: the output is not JSON:\n%s", run.args, stdout.String())
		}
	}
}

func TestTestCommand(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.xml")
	checkExampleRuns(t, []exampleRun{
		{"test scenarios", 0, "8 passed, 0 failed\n"},
		{"test scenarios -v", 0, "step 2: database is undisturbed"},
		{"test scenarios/patching.yaml --cluster diff/proposed.crm --junit " + report, 1, "cli-ban-database-on-db1"},
		{"test scenarios/patching.yaml --cluster diff/proposed.crm --json", 1, `"failed": 1`},
		{"test scenarios --junit -", 0, `<testsuite name="pacesim" tests="8" failures="0" errors="0">`},
		{"test scenarios clusters/web.crm", 2, "8 passed, 0 failed, 1 could not be run"},
		{"test scenarios --junit - --json", 2, "cannot both"},
		{"test clusters", 2, "has no .yaml"},
		{"test", 2, "takes scenario files"},
	})
	if data, err := os.ReadFile(report); err != nil || !strings.Contains(string(data), "<failure ") {
		t.Errorf("the report holds %s (%v)", data, err)
	}
}
