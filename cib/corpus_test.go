package cib_test

import (
	"path/filepath"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
)

// TestCorpus reads and writes the inputs of Pacemaker's regression tests.
func TestCorpus(t *testing.T) {
	paths := corpustest.Inputs(t)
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
