package xmldoc

import (
	"strings"
	"unicode/utf8"
)

// startTag scans a start tag. Reading a large document is mostly this loop.
func (s *Scanner) startTag() Kind {
	text := s.text
	i := nameEnd(text, s.Offset+1)
	name := text[s.Offset+1 : i]
	switch {
	case name == "":
		return s.unexpected(i, "the name of an element")
	case len(s.open) == MaxDepth:
		return s.fail(s.Offset, "elements are nested more than %d deep", MaxDepth)
	case len(s.open) == 0 && s.rooted:
		return s.fail(s.Offset, "a second document begins with <%s>", name)
	}
	s.Name, s.Attrs, s.rooted = name, s.Attrs[:0], true

	var seen uint64 // a bit for each name, so that few need comparing
	for {
		from := skipSpace(text, i)
		switch {
		case from < len(text) && text[from] == '>':
			s.open = append(s.open, openTag{name, s.Offset})
			s.pos = from + len(">")
			return Start
		case from+1 < len(text) && text[from] == '/' && text[from+1] == '>':
			s.closing = true
			s.pos = from + len("/>")
			return Start
		case from == i:
			return s.unexpected(from, `a space or ">" in <`+name+">")
		}

		if i = nameEnd(text, from); i == from {
			return s.unexpected(from, `an attribute or ">" in <`+name+">")
		}
		attr := text[from:i]
		bit := uint64(1) << ((uint(len(attr))*7 + uint(attr[0]) + uint(attr[len(attr)-1])*5) % 64)
		if (seen&bit != 0 || len(s.Attrs) == MaxAttrs) && !s.admits(attr, from) {
			return Done
		}
		seen |= bit

		var value string
		if end := plainValueEnd(text, i); end > 0 {
			value, i = text[i+len(`="`):end], end+1
		} else if value, i = s.value(attr, i); s.err != nil {
			return Done
		}
		s.Attrs = append(s.Attrs, Attr{attr, value})
	}
}

// admits reports whether the current tag can take one more attribute.
func (s *Scanner) admits(name string, offset int) bool {
	if len(s.Attrs) == MaxAttrs {
		s.fail(offset, "<%s> has more than %d attributes", s.Name, MaxAttrs)
	}
	for _, attr := range s.Attrs {
		if attr.Name == name {
			s.fail(offset, "<%s> has the attribute %s twice", s.Name, name)
		}
	}
	return s.err == nil
}

// plainValueEnd returns the offset of the closing quote if what begins at i is
// ="value", with a value in printable ASCII that needs no decoding; else zero.
func plainValueEnd(text string, i int) int {
	if i+1 >= len(text) || text[i] != '=' || text[i+1] != '"' {
		return 0
	}
	for i += 2; i+8 <= len(text); i += 8 {
		if n := plainBytes(text[i : i+8]); n < 8 {
			if text[i+n] != '"' {
				return 0
			}
			return i + n
		}
	}
	return 0
}

// value scans any form of what follows an attribute's name, and returns the
// offset after it.
func (s *Scanner) value(name string, i int) (string, int) {
	text := s.text
	if i = skipSpace(text, i); i == len(text) || text[i] != '=' {
		s.unexpected(i, `"=" after `+name)
		return "", i
	}
	if i = skipSpace(text, i+1); i == len(text) || text[i] != '"' && text[i] != '\'' {
		s.unexpected(i, "a quoted value for "+name)
		return "", i
	}
	raw, _, closed := strings.Cut(text[i+1:], text[i:i+1])
	if !closed || strings.Contains(raw, "<") {
		s.fail(i, `the value of %s lacks its closing straight quote, or has a "<" that must be written "&lt;"`, name)
		return "", i
	}
	end := i + 1 + len(raw)
	return s.unescape(i+1, end, true), end + 1
}

func (s *Scanner) endTag() Kind {
	from := s.Offset + len("</")
	i := nameEnd(s.text, from)
	name := s.text[from:i]
	if i = skipSpace(s.text, i); i == len(s.text) || s.text[i] != '>' {
		return s.unexpected(i, `">" after </`+name)
	}
	if len(s.open) == 0 {
		return s.fail(s.Offset, "</%s> closes nothing", name)
	}
	if tag := s.open[len(s.open)-1]; tag.name != name {
		return s.fail(s.Offset, "</%s> does not match the <%s> of line %d", name, tag.name, Line(s.text, tag.offset))
	}
	s.open, s.pos = s.open[:len(s.open)-1], i+1
	return End
}

// unexpected fails at a character, and names those that are hard to see.
func (s *Scanner) unexpected(offset int, wanted string) Kind {
	switch r, size := utf8.DecodeRuneInString(s.text[offset:]); {
	case size == 0:
		return s.fail(offset, "the text ends where it needs %s: is it cut short?", wanted)
	case r == utf8.RuneError && size == 1:
		return s.fail(offset, "a byte that is not UTF-8")
	case r == 0:
		return s.fail(offset, "a NUL byte: the file is binary, or UTF-16 without a byte order mark")
	case r == '\u00a0':
		return s.fail(offset, "expected %s, found a non-breaking space", wanted)
	case strings.ContainsRune("‘’“”„", r):
		return s.fail(offset, "expected %s, found the curly quote %c", wanted, r)
	default:
		return s.fail(offset, "expected %s, found %q", wanted, r)
	}
}
