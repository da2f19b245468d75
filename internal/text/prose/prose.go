// Package prose puts lists, counts and rules into English.
package prose

import (
	"strconv"
	"strings"
)

// And returns "a", "a and b" or "a, b and c".
func And(items []string) string { return series(items, " and ") }

// Or returns "a", "a or b" or "a, b or c".
func Or(items []string) string { return series(items, " or ") }

// Clauses is like [And], for items that may have an "and" of their own.
func Clauses(items []string) string { return series(items, ", and ") }

func series(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + conjunction + items[last]
}

// Some is like [And], but cuts a long list short: "a, b and 7 more".
func Some(items []string, shown int) string { return And(Shorten(items, shown)) }

// Shorten returns the first items and, in place of the rest, one such as "7 more".
// A single item is never left out, since naming it takes no more room.
func Shorten(items []string, shown int) []string {
	rest := len(items) - shown
	if rest < 2 {
		return items
	}
	return append(items[:shown:shown], strconv.Itoa(rest)+" more")
}

// Agree picks the form of a word that suits a number of things.
func Agree(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// Plural returns a regular noun in the form that suits a number of things.
func Plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	for _, ending := range []string{"ch", "sh", "s", "x"} {
		if strings.HasSuffix(noun, ending) {
			return noun + "es"
		}
	}
	return noun + "s"
}

// Count returns "0 nodes", "1 node" or "2 nodes".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Plural(n, noun) }

// CountOrNo is like [Count], but returns "no nodes" for none.
func CountOrNo(n int, noun string) string {
	if n == 0 {
		return "no " + Plural(n, noun)
	}
	return Count(n, noun)
}

// Distinct returns items without repeats, in their order, in a new slice. It is
// nil if there are none.
func Distinct[T comparable](items []T) []T {
	var distinct []T
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}
