package xmldoc

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
)

const space = " \t\r\n"

func skipSpace(text string, i int) int {
	const spaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\r' | 1<<'\n'
	for i < len(text) && text[i] <= ' ' && spaces>>text[i]&1 != 0 {
		i++
	}
	return i
}

// plainBytes counts the low bytes of w that stand for themselves in a
// value: ASCII other than controls and " & <. It tests all eight at once. A
// borrow can mark a byte wrongly, but only after one that is rightly marked.
func plainBytes(w uint64) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// The quote and the ampersand differ only in the bit of value 4.
	return bits.TrailingZeros64((w|(w-' '*ones)|((w|4*ones)^'&'*ones-ones)|(w^'<'*ones-ones))&highs) / 8
}

func isLegal(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && r != 0xFFFE && r != 0xFFFF && utf8.ValidRune(r)
}

// IndexIllegal returns the offset of the first character that XML cannot hold,
// or -1.
func IndexIllegal(text string) int {
	for i, r := range text {
		if !isLegal(r) || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return -1
}

// unescape decodes a stretch of the document. In a value, each line break or
// tab that is written as such becomes a space.
func (s *Scanner) unescape(from, to int, isValue bool) string {
	raw := s.text[from:to]
	if i := IndexIllegal(raw); i >= 0 {
		s.unexpected(from+i, "text")
		return ""
	}
	if !strings.ContainsAny(raw, "&\t\r\n") {
		return raw
	}
	var out strings.Builder
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '&':
			name, _, closed := strings.Cut(raw[i+1:], ";")
			r, known := entity(name)
			if !closed || !known {
				s.fail(from+i, `%.12q is no known entity; an ampersand is written "&amp;"`, raw[i:])
				return ""
			}
			out.WriteRune(r)
			i += len(name) + 1
		case strings.HasPrefix(raw[i:], "\r\n"):
		case c < ' ' && isValue:
			out.WriteByte(' ')
		case c == '\r':
			out.WriteByte('\n')
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

func entity(name string) (rune, bool) {
	switch name {
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "amp":
		return '&', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 31)
	return rune(n), numeric && err == nil && isLegal(rune(n))
}
