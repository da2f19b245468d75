package randomcluster

import (
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/pengine"
)

func TestSeedDecidesTheCase(t *testing.T) {
	for seed := range uint64(20) {
		if diff := cmp.Diff(New(seed), New(seed)); diff != "" {
			t.Errorf("seed %d gives two cases:\n%s", seed, diff)
		}
	}
}

// Tests on these cases prove little unless the cases reach every kind of decision.
func TestCasesAreValidAndVaried(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(600) {
		c := New(seed)
		if err := cib.Write(io.Discard, c.Cluster); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		result, err := pengine.Simulate(c.Cluster, c.Events...)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		seen[string(result.Outcome)]++
		for _, change := range result.Changes {
			seen[string(change.Verb)]++
		}
		for _, fencing := range result.Fencings {
			seen["fence "+string(fencing.Action)]++
		}
		for _, action := range result.Transition.Actions {
			seen[string(action.Operation)]++
		}
		for r := range result.Before.All() {
			if r.Pending != "" {
				seen["pending"]++
			}
		}
	}
	for _, kind := range []string{
		"Start", "Stop", "Move", "Migrate", "Restart", "Recover", "Reload", "Promote", "Demote", "completed", "aborted", "pending",
		"fence reboot", "fence off", "fence on", "notify", "cancel", "delete", "clear_failcount", "do_shutdown",
	} {
		if seen[kind] == 0 {
			t.Errorf("no case has %q", kind)
		}
	}
}
