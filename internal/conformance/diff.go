package conformance

import (
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Diff returns the first few lines that only want (-) or only got (+) has, or ""
// if the two are equal.
func Diff(want, got []string) string {
	const limit = 24
	if slices.Equal(want, got) {
		return ""
	}
	dmp := diffmatchpatch.New()
	a, b, table := dmp.DiffLinesToChars(strings.Join(want, "\n")+"\n", strings.Join(got, "\n")+"\n")
	signs := map[diffmatchpatch.Operation]string{diffmatchpatch.DiffDelete: "- ", diffmatchpatch.DiffInsert: "+ "}
	var lines []string
	for _, part := range dmp.DiffCharsToLines(dmp.DiffMain(a, b, false), table) {
		if sign, changed := signs[part.Type]; changed {
			for line := range strings.Lines(part.Text) {
				lines = append(lines, sign+line)
			}
		}
	}
	if len(lines) > limit {
		lines = append(lines[:limit], "...\n")
	}
	return strings.Join(lines, "")
}
