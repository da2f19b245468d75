package conformance

import (
	"strings"

	"github.com/pacesim/pacesim/internal/text/textdiff"
)

// Diff returns the first few lines that only want (-) or only got (+) has, or ""
// if the two are equal.
func Diff(want, got []string) string {
	const limit = 24
	var lines []string
	for _, line := range textdiff.Lines(want, got) {
		if line.Mark != textdiff.Kept {
			lines = append(lines, string(line.Mark)+" "+line.Text+"\n")
		}
	}
	if len(lines) > limit {
		lines = append(lines[:limit], "...\n")
	}
	return strings.Join(lines, "")
}
