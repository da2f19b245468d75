package crmsh

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
)

// TestAgainstCrmsh compares, ids and all, each NAME.crm in the folder that
// PACESIM_PAIRS names with the NAME.xml that the real tool made of it.
func TestAgainstCrmsh(t *testing.T) {
	folder := os.Getenv("PACESIM_PAIRS")
	if folder == "" {
		t.Skip("PACESIM_PAIRS is not set")
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*.crm"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want, err := cib.ReadFile(strings.TrimSuffix(path, ".crm") + ".xml")
			if err != nil {
				t.Fatal(err)
			}
			got := mustParse(t, string(text))
			t.Log(warningsOf(got))
			if diff := difference(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
