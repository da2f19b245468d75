package conformance

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/testing/randomcluster"
	"github.com/pacesim/pacesim/internal/text/flagtext"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the differential tests")
	clusters  = flag.Uint64("clusters", 200, "how many clusters each differential test tries")
	shrinking = flag.Bool("shrink", false, "shrink each cluster on which the programs disagree")
)

func TestRandomClusters(t *testing.T) { compareCases(t, randomcluster.New) }

// TestDisturbedCorpus starts from histories that real clusters wrote.
func TestDisturbedCorpus(t *testing.T) {
	cases := corpus(t)
	compareCases(t, func(seed uint64) randomcluster.Case {
		for i := seed; ; i++ {
			cluster, err := cib.ReadFile(cases[i%uint64(len(cases))].file("xml"))
			if err != nil {
				t.Fatal(err)
			}
			if len(cluster.Nodes) > 0 && len(cluster.Resources) > 0 {
				return randomcluster.Disturb(cluster, seed)
			}
		}
	})
}

// compareCases is the differential test. With -artifacts, it keeps each cluster
// on which the programs disagree.
func compareCases(t *testing.T, caseFor func(seed uint64) randomcluster.Case) {
	reference, dir, compared := referenceProgram(t), t.TempDir(), 0
	for seed := *firstSeed; seed < *firstSeed+*clusters; seed++ {
		c := caseFor(seed)
		diff, err := compareCase(reference, dir, seed, c)
		if diff != "" {
			// The reference reads the clock for each result, and now and then a
			// new second changes which of two is the later.
			diff, err = compareCase(reference, dir, seed, c)
		}
		if err != nil {
			t.Logf("seed %d is left out: %v", seed, err)
			continue
		}
		compared++
		if diff == "" {
			continue
		}
		if *shrinking {
			// Any disagreement will not do: it would drift to a cluster without nodes.
			symptoms := slices.DeleteFunc(Lines(diff), func(line string) bool { return line[0] != '-' && line[0] != '+' })
			Shrink(&c, func() bool {
				diff, _ := compareCase(reference, dir, seed, c)
				return slices.ContainsFunc(Lines(diff), func(line string) bool { return slices.Contains(symptoms, line) })
			})
			diff, _ = compareCase(reference, dir, seed, c)
		}
		kept := filepath.Join(t.ArtifactDir(), fmt.Sprint(seed, ".xml"))
		if err := os.WriteFile(kept, []byte(contents(t, filepath.Join(dir, "cib"))), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Errorf("seed %d: -x %s %s\n%s", seed, kept, strings.Join(flagtext.Of(c.Events...), " "), diff)
	}
	t.Logf("compared %d of %d clusters", compared, *clusters)
	if compared < int(*clusters)*9/10 {
		t.Error("too many clusters were left out")
	}
}

// compareCase compares the report and the graphs and, for some seeds, a rarer output.
func compareCase(reference Program, dir string, seed uint64, c randomcluster.Case) (diff string, err error) {
	input, err := writeCase(dir, c)
	if err != nil {
		return "", err
	}
	args := append(flagtext.Of(c.Events...), "-SsUAc", "-x", input)
	diff, err = Compare(reference, dir, args...)
	if diff != "" || err != nil {
		return diff, err
	}
	switch seed % 10 {
	case 1, 2:
		return Compare(reference, dir, append(args, "--all-actions")...)
	case 3:
		// After events the reference loses the rest of its XML.
		return Compare(reference, dir, "-SsUAc", "-x", input, "--output-as=xml")
	case 4:
		return CompareSaved(reference, dir, args...)
	}
	return "", nil
}

// writeCase saves a case's cluster, and returns the file.
func writeCase(dir string, c randomcluster.Case) (string, error) {
	var document bytes.Buffer
	if err := cib.Write(&document, c.Cluster); err != nil {
		return "", err
	}
	input := filepath.Join(dir, "cib")
	return input, os.WriteFile(input, document.Bytes(), 0o600)
}
