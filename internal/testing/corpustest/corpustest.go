// Package corpustest finds Pacemaker's regression corpus for the tests that use it.
package corpustest

import (
	"os"
	"path/filepath"
	"testing"
)

// Inputs returns the paths of the corpus's CIBs. It skips the test unless
// PACESIM_CORPUS names the corpus, and fails it if that folder has no case.
func Inputs(t testing.TB) []string {
	t.Helper()
	folder := os.Getenv("PACESIM_CORPUS")
	if folder == "" {
		t.Skip("PACESIM_CORPUS does not name Pacemaker's cts/scheduler folder")
	}
	paths, err := filepath.Glob(filepath.Join(folder, "xml", "*.xml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s/xml: %v", folder, err)
	}
	return paths
}
