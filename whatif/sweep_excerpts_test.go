package whatif_test

import (
	"encoding/json"
	"testing"

	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/internal/text/textdiff"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// Under a chooser nothing is left out, even if that always agrees with Pacemaker.
func TestASweepOfExcerptsExplainsAsOneOfTheWhole(t *testing.T) {
	for seed := range uint64(8) {
		sweep := func(choose pengine.Chooser) string {
			result, err := whatif.Sweep(t.Context(), randomcluster.Services(seed, 4), whatif.SweepOptions{Resources: true}, pengine.WithChooser(choose))
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			text, err := json.MarshalIndent(result, "", " ")
			if err != nil {
				t.Fatal(err)
			}
			return string(text)
		}
		if want, got := sweep(func(string, []pengine.Candidate) int { return 0 }), sweep(nil); got != want {
			t.Errorf("seed %d (-whole +excerpts):\n%s", seed, textdiff.Unified(want, got))
		}
	}
}
