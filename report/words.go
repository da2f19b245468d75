package report

import (
	"slices"
	"strconv"
	"strings"
)

const timeLayout = "2006-01-02 15:04:05 MST"

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// given returns text after a prefix, or nothing if there is no text.
func given(prefix, text string) string { return either(text != "", prefix+text, "") }

// list returns "a", "a and b" or "a, b and c".
func list(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// clauses is like list, for items that may have an "and" of their own.
func clauses(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + ", and " + items[last]
	}
	return list(items)
}

// some lists items or, of more than most, the first ones and how many remain.
func some(items []string, most int) string {
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), number(len(items)-most+1)+" more")
	}
	return list(items)
}

// number sets thousands apart, as the page's scripts do.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count returns "1 node" or "2 nodes".
func count(n int, noun string) string { return number(n) + " " + noun + either(n == 1, "", "s") }

// verb is a predicate for one subject, and for several.
type verb struct{ one, several string }

func (v verb) of(subjects int) string { return either(subjects == 1, v.one, v.several) }
