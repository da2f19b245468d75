// Package xmlid says which texts can be the ID of an element of a CIB, and has
// each tool's way of making one that can.
package xmlid

import (
	"strings"
	"unicode/utf8"
)

// Rule says in words what [Valid] allows.
const Rule = `start with a letter or "_", and use only those, digits, "." and "-"`

// Valid reports whether text can be an ID: an XML name without a colon.
func Valid(text string) bool {
	return text != "" && NameEnd(text, 0) == len(text) && !strings.Contains(text, ":")
}

// ValidASCII is [Valid] as pcs has it, which allows only ASCII.
func ValidASCII(text string) bool { return Valid(text) && Stripped(text) == text }

// Allows reports whether an ID can have r after its first character.
func Allows(r rune) bool {
	if r < utf8.RuneSelf {
		return r != ':' && asciiNames[r] != '.'
	}
	return beginsName(r) || continuesName(r)
}

// Sanitize makes text fit to be an ID as Pacemaker does: a bad first byte becomes
// an underscore, and any other a dot. Colons stay.
func Sanitize(text string) string {
	name := []byte(text)
	for i, c := range name {
		switch {
		case c >= utf8.RuneSelf || asciiNames[c] == 'b':
		case i == 0:
			name[i] = '_'
		case asciiNames[c] != 'c':
			name[i] = '.'
		}
	}
	return string(name)
}

// Dotted puts a dot for each character that no ID may have, as the crm shell does.
func Dotted(text string) string {
	return strings.Map(func(r rune) rune {
		if Allows(r) {
			return r
		}
		return '.'
	}, text)
}

// Stripped drops each character that pcs allows in no ID, as pcs does.
func Stripped(text string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && Allows(r) {
			return r
		}
		return -1
	}, text)
}

// asciiNames classifies the ASCII characters: those that can begin a name (b),
// and those that can only continue one (c).
const asciiNames = "" +
	"................................" +
	".............cc.ccccccccccb....." +
	".bbbbbbbbbbbbbbbbbbbbbbbbbb....b" +
	".bbbbbbbbbbbbbbbbbbbbbbbbbb....."

// NameEnd returns the end of the XML name that begins at from, or from if none does.
func NameEnd(text string, from int) int {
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
