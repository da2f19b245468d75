package golden

import (
	"path/filepath"
	"testing"

	"github.com/pacesim/pacesim/internal/show/planfile"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/scenario"
	"github.com/pacesim/pacesim/whatif"
)

// Plan fails the test unless a cluster, after the events and until it has settled,
// makes the decisions that the file at path records. It is a scenario of one step: a
// cluster that has no status is started first, and see [whatif.Live.Apply].
//
// Unlike the JSON of a result, which gains fields, a plan stays valid in every
// later release.
func Plan(t testing.TB, path string, cluster *model.Cluster, events ...model.Event) {
	t.Helper()
	opened, err := whatif.Open(t.Context(), cluster, whatif.Options{})
	if err != nil {
		t.Errorf("%s: %v", path, err)
		return
	}
	settlement, err := opened.Apply(t.Context(), events...)
	if err != nil {
		t.Errorf("%s: %v", path, err)
		return
	}
	var plan planfile.Plan
	plan.Add("", settlement)
	check(t, path, plan.String(), plan.Diff)
}

// Scenarios runs, each as a subtest, the scenario files among paths and those in
// the folders among them, as "pacesim test" does. See package [scenario].
func Scenarios(t *testing.T, paths ...string) {
	t.Helper()
	files, err := scenario.Find(paths...)
	if err != nil {
		t.Error(err)
	}
	for _, file := range files {
		t.Run(filepath.ToSlash(file), func(t *testing.T) {
			t.Helper()
			switch result := scenario.Run(t.Context(), file, scenario.Options{Update: updating()}); {
			case result.Status != scenario.Passed:
				t.Errorf("\n%s", result.Problems())
				if result.Plan != nil && result.Plan.Diff != "" {
					t.Log(howToUpdate)
				}
			case result.Plan != nil && result.Plan.Updated:
				t.Logf("updated %s", result.Plan.File)
			}
		})
	}
}
