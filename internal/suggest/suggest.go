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
	// Two edits cover a swapped pair of letters, except in the shortest words.
	tolerance := max(min(len(word)/2, 2), len(word)/4, 1)
	best, found := "", false
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); gap > tolerance || -gap > tolerance {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance <= tolerance {
			best, found, tolerance = candidate, true, distance-1
		}
	}
	return best, found
}

// Hint returns ` (did you mean "x"?)` to append to a message, or nothing.
func Hint(word string, candidates []string) string {
	if best, ok := Closest(word, candidates); ok {
		return " (did you mean " + strconv.Quote(best) + "?)"
	}
	return ""
}
