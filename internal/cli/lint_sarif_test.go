package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

// lintSARIF returns the run that lint prints, once the schema has accepted it.
func lintSARIF(t *testing.T, wantStatus int, input string, files ...string) *sarif.Run {
	t.Helper()
	stdout, stderr, status := runLint(input, append([]string{"lint", "--sarif"}, files...)...)
	if status != wantStatus {
		t.Fatalf("got status %d: %s", status, stderr)
	}
	// Unless it is strict, the reader repairs what the schema would refuse.
	report, err := sarif.FromString(stdout, sarif.WithStrictValidation())
	if err != nil {
		t.Fatal(err)
	}
	if err := report.Validate(); err != nil {
		t.Fatalf("%v in:\n%s", err, stdout)
	}
	return report.Runs[0]
}

func TestSARIFPlacesEachFinding(t *testing.T) {
	directory := t.TempDir()
	t.Chdir(directory)
	file := filepath.Join(directory, "my #1.crm")
	text := soundCluster + "location l a 5: n22\nnode n3 attributes standby=on\nproperty placement-strategy=\"[a](b){0}\"\n"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	run := lintSARIF(t, 1, "", file)
	want := []struct {
		rule, level, says string
		line              int
	}{
		{"unknown-node", "warning", "Fix: correct the name", 5},
		{"invalid-value", "warning", `\[a\](b){{0}}`, 7},
		{"standby", "note", "n3 is in standby", 6},
	}
	if len(run.Results) != len(want) {
		t.Fatalf("got %d results", len(run.Results))
	}
	for i, r := range run.Results {
		place, rule := r.Locations[0].PhysicalLocation, run.Tool.Driver.Rules[r.RuleIndex]
		if *r.RuleID != want[i].rule || *rule.ID != want[i].rule || *rule.ShortDescription.Text == "" || r.Level != want[i].level {
			t.Errorf("result %d is a %s of %s, described as %s", i, r.Level, *r.RuleID, *rule.ID)
		}
		if *place.ArtifactLocation.URI != "my%20%231.crm" || *place.Region.StartLine != want[i].line || !strings.Contains(*r.Message.Text, want[i].says) {
			t.Errorf("got %s:%d: %s", *place.ArtifactLocation.URI, *place.Region.StartLine, *r.Message.Text)
		}
	}
}

func TestSARIFTellsHealthFromFailure(t *testing.T) {
	if run := lintSARIF(t, 0, soundCluster, "-"); run.Results == nil || len(run.Results) > 0 || !*run.Invocations[0].ExecutionSuccessful {
		t.Errorf("got %+v for a sound cluster", run)
	}
	if run := lintSARIF(t, 2, "", "no-such-file"); *run.Invocations[0].ExecutionSuccessful {
		t.Error("a file that could not be read counts as checked")
	}
}
