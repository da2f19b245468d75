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

// asciiNames classifies the ASCII characters: those that can begin a name (b),
// and those that can only continue one (c).
const asciiNames = "" +
	"................................" +
	".............cc.ccccccccccb....." +
	".bbbbbbbbbbbbbbbbbbbbbbbbbb....b" +
	".bbbbbbbbbbbbbbbbbbbbbbbbbb....."

// nameEnd returns the end of the name that begins at from, or from if none does.
func nameEnd(text string, from int) int {
	if from < len(text) && text[from] < utf8.RuneSelf && asciiNames[text[from]] != 'b' {
		return from
	}
	i := from
	for i < len(text) {
		if c := text[i]; c < utf8.RuneSelf {
			if asciiNames[c] == '.' {
				break
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || !beginsName(r) && (i == from || !continuesName(r)) {
			break
		}
		i += size
	}
	return i
}

func beginsName(r rune) bool {
	in := func(low, high rune) bool { return low <= r && r <= high }
	return in(0xC0, 0x2FF) && r != 0xD7 && r != 0xF7 || in(0x370, 0x1FFF) && r != 0x37E ||
		in(0x200C, 0x200D) || in(0x2070, 0x218F) || in(0x2C00, 0x2FEF) || in(0x3001, 0xD7FF) ||
		in(0xF900, 0xFDCF) || in(0xFDF0, 0xFFFD) || in(0x10000, 0xEFFFF)
}

func continuesName(r rune) bool {
	return r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// IsID reports whether text can be an XML ID: a name without a colon.
func IsID(text string) bool {
	return text != "" && nameEnd(text, 0) == len(text) && !strings.Contains(text, ":")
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
