package pasted

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// straighten returns the lines with their syntax in ASCII.
func straighten(lines []string) []string {
	var t typist
	straight := t.retypeAll(lines)
	if t.sawOddSpace {
		// Whatever changed the spaces between words changed those in values too.
		t = typist{plainSpaces: true}
		straight = t.retypeAll(lines)
	}
	return straight
}

// typist retypes lines, keeping track of the quotes it is within.
type typist struct {
	// quote is the open quote in its ASCII form, or zero.
	quote rune
	// curly says that the open quote was a typographic one.
	curly       bool
	plainSpaces bool
	sawOddSpace bool
}

func (t *typist) retypeAll(lines []string) []string {
	retyped := make([]string, len(lines))
	for i, line := range lines {
		retyped[i] = t.retype(line)
		// Comments and prose have odd quotes, which must not spill over.
		if !strings.HasSuffix(strings.TrimRight(retyped[i], blanks), `\`) {
			t.quote = 0
		}
	}
	return retyped
}

func (t *typist) retype(line string) string {
	var out strings.Builder
	out.Grow(len(line))
	var previous rune
	for rest := line; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		text := rest[:size]
		rest = rest[size:]
		if after, ok := cutColor(r, rest); ok {
			rest = after
			continue
		}
		escaped := previous == '\\' && t.quote != '\''
		switch quote := asciiQuote(r); {
		case quote != 0:
			text = t.retypeQuote(r, quote, escaped)
		case r < utf8.RuneSelf:
		case unicode.Is(unicode.Zs, r) && (t.quote == 0 || t.plainSpaces):
			t.sawOddSpace = true
			r, text = ' ', " "
		case t.quote != 0:
		case isInvisible(r):
			continue
		case isDash(r):
			text = asciiDash(r, previous, rest)
		}
		out.WriteString(text)
		previous = r
		if escaped && r == '\\' {
			previous = '/' // the second of two backslashes protects nothing
		}
	}
	return out.String()
}

// cutColor skips the rest of a terminal's sequence that sets a color or clears
// the line, if first starts one.
func cutColor(first rune, rest string) (string, bool) {
	if first != '\x1b' || !strings.HasPrefix(rest, "[") {
		return rest, false
	}
	rest = strings.TrimLeft(rest[1:], "0123456789;")
	if rest == "" || rest[0] != 'm' && rest[0] != 'K' {
		return rest, false
	}
	return rest[1:], true
}

func (t *typist) retypeQuote(typed, ascii rune, escaped bool) string {
	switch {
	case t.quote != 0 && !t.curly && typed != ascii:
		return string(typed) // part of a value whose own quotes are intact
	case escaped:
	case t.quote == 0:
		t.quote, t.curly = ascii, typed != ascii
	case t.quote == ascii:
		t.quote = 0
	}
	return string(ascii)
}

// asciiQuote returns the quote that r stands for, or zero. Blogs turn a quote
// after a digit into a prime.
func asciiQuote(r rune) rune {
	switch r {
	case '"', '“', '”', '„', '‟', '″':
		return '"'
	case '\'', '‘', '’', '‚', '‛', '′':
		return '\''
	}
	return 0
}

func isInvisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

func isDash(r rune) bool { return '\u2010' <= r && r <= '\u2015' || r == '\u2212' }

// asciiDash returns what a dash replaced: two hyphens before the name of a long
// flag, and otherwise one.
func asciiDash(dash, previous rune, rest string) string {
	long := dash == '–' || dash == '—'
	startsWord := previous == 0 || previous == ' ' || previous == '\t'
	name := strings.ToLower(rest[:len(rest)-len(strings.TrimLeftFunc(rest, isLetter))])
	if long && startsWord && len(name) > 1 && name != "inf" && name != "infinity" {
		return "--"
	}
	return "-"
}
