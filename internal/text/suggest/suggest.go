// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate most like word, if any is near enough for word
// to be a slip of the hand. Among equals it returns the first.
func Closest(word string, candidates []string) (string, bool) {
	word = strings.ToLower(word)
	tolerance := max(min(len(word)/2, 2), len(word)/4, 1)
	best, found := "", false
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); gap > tolerance || -gap > tolerance {
			continue
		}
		if distance := slips(word, strings.ToLower(candidate)); distance <= tolerance {
			best, found, tolerance = candidate, true, distance-1
		}
	}
	return best, found
}

// slips is the edit distance, except that one swapped pair of letters counts once.
func slips(a, b string) int {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

// Hint returns ` (did you mean "x"?)` to append to a message, or nothing.
func Hint(word string, candidates []string) string {
	if best, ok := Closest(word, candidates); ok {
		return " (did you mean " + strconv.Quote(best) + "?)"
	}
	return ""
}
