package whatif_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
)

// TestCorpusSettles settles the inputs of Pacemaker's regression tests.
func TestCorpusSettles(t *testing.T) {
	paths := corpustest.Inputs(t)
	// These never settle in crm_simulate either.
	endless := []string{"735", "bug-1572-1", "bug-1572-2", "clone-interleave-1", "clone-interleave-2", "cloned-group-stop", "load-stopped-loop"}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".xml")
		t.Run(name, func(t *testing.T) {
			cluster, err := cib.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if s := settled(t, cluster); s.Settled == slices.Contains(endless, name) {
				t.Errorf("settled: %t, restless: %v", s.Settled, s.Restless)
			}
		})
	}
}
