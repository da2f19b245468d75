package pcs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
)

// TestAgainstPCS compares each NAME.pcs in the folder that PACESIM_PAIRS names
// with the NAME.xml that the real tool made of it.
func TestAgainstPCS(t *testing.T) {
	folder := os.Getenv("PACESIM_PAIRS")
	if folder == "" {
		t.Skip("PACESIM_PAIRS is not set")
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*.pcs"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got, err := pcs.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want, err := cib.ReadFile(strings.TrimSuffix(path, ".pcs") + ".xml")
			if err != nil {
				t.Fatal(err)
			}
			keepWrittenOperations(want, got)
			if diff := cmp.Diff(outline(want), outline(got)); diff != "" {
				t.Errorf("(-pcs +pacesim):\n%s", diff)
			}
		})
	}
}

// keepWrittenOperations removes the operations that pcs took from an agent, and
// the monitors that stand in for them. It sorts the rest.
func keepWrittenOperations(theirs, ours *model.Cluster) {
	written := map[string]bool{}
	keep := func(c *model.Cluster, wanted func(id string, op model.Operation) bool) {
		for r := range c.AllResources() {
			if p, ok := r.(*model.Primitive); ok {
				p.Operations = slices.DeleteFunc(p.Operations, func(op model.Operation) bool { return !wanted(p.ID+" "+string(op.Name), op) })
				slices.SortFunc(p.Operations, func(a, b model.Operation) int { return strings.Compare(a.ID, b.ID) })
			}
		}
	}
	keep(ours, func(id string, op model.Operation) bool {
		standIn := op.Name == model.Monitor && op.Interval == "60s" && op.Timeout == ""
		written[id] = written[id] || !standIn
		return !standIn
	})
	keep(theirs, func(id string, _ model.Operation) bool { return written[id] })
}
