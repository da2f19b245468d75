package report

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
)

const timeLayout = "2006-01-02 15:04:05 MST"

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// given returns text after a prefix, or nothing if there is no text.
func given(prefix, text string) string { return either(text != "", prefix+text, "") }

// upperFirst begins a text of our own with a capital.
func upperFirst(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func withArrows(text string) string { return strings.ReplaceAll(text, " -> ", " → ") }

// number sets thousands apart, as the page's scripts do.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count returns "1 node" or "2 nodes".
func count(n int, noun string) string { return number(n) + " " + prose.Plural(n, noun) }

// verb is a predicate for one subject, and for several.
type verb struct{ one, several string }

func (v verb) of(subjects int) string { return prose.Agree(subjects, v.one, v.several) }
