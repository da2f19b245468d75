// Package term makes text from users' files safe to show on a terminal.
package term

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe returns text as one line that a terminal will only display. Control
// characters other than the tab, characters that reorder or break a line, and
// bytes that are not UTF-8 become Go escapes such as \n and \x1b. Other text is
// returned as it is, without allocating.
func Safe(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\t' || c > '~' {
			return escape(text, i)
		}
	}
	return text
}

// escape does the work of [Safe] from the offset start.
func escape(text string, start int) string {
	var safe strings.Builder
	copied := 0
	for i := start; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 || acts(r) {
			quoted := strconv.QuoteToASCII(text[i : i+size])
			safe.WriteString(text[copied:i])
			safe.WriteString(quoted[1 : len(quoted)-1])
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return safe.String() + text[copied:]
}

// acts reports whether a terminal would act on r instead of showing it.
func acts(r rune) bool {
	return unicode.IsControl(r) && r != '\t' ||
		'\u2028' <= r && r <= '\u202e' || // line separators, and overrides of direction
		'\u2066' <= r && r <= '\u2069' // isolates of direction
}
