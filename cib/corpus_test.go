package cib_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pacesim/pacesim/cib"
)

// TestCorpus reads and writes the inputs of Pacemaker's regression tests.
func TestCorpus(t *testing.T) {
	folder := os.Getenv("PACESIM_CORPUS")
	if folder == "" {
		t.Skip("PACESIM_CORPUS is not set")
	}
	paths, err := filepath.Glob(filepath.Join(folder, "xml", "*.xml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cluster, err := cib.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkRoundTrip(t, cluster)
			cluster.Source = nil
			checkRoundTrip(t, cluster)
		})
	}
}
