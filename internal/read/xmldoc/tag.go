package xmldoc

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
)

func (s *Scanner) startTag() Kind {
	text := s.text
	from := s.Offset + len("<")
	last := &s.recent[len(s.open)%len(s.recent)]
	i := from + len(last.name)
	if last.name == "" || i >= len(text) || text[i] != ' ' || text[from:i] != last.name {
		i = xmlid.NameEnd(text, from)
	}
	s.Name = text[from:i]
	switch {
	case s.Name == "":
		return s.unexpected(i, "the name of an element")
	case len(s.open) == MaxDepth:
		return s.fail(s.Offset, "elements are nested more than %d deep", MaxDepth)
	case len(s.open) == 0 && s.rooted:
		return s.fail(s.Offset, "a second document begins with <%s>", s.Name)
	}
	s.rooted = true
	s.Attrs, i = repeatedAttrs(text, i, last.attrs)
	for s.err == nil {
		from = skipSpace(text, i)
		switch {
		case strings.HasPrefix(text[from:], ">"):
			s.open, s.pos = append(s.open, openTag{s.Name, s.Offset}), from+len(">")
		case strings.HasPrefix(text[from:], "/>"):
			s.closing, s.pos = true, from+len("/>")
		case from == i:
			return s.unexpected(from, `a space or ">" in <`+s.Name+">")
		default:
			i = s.attribute(from)
			continue
		}
		last.name, last.attrs = s.Name, s.Attrs
		return Start
	}
	return Done
}

// repeatedAttrs scans attributes for as long as they are plain and have the names
// of an earlier tag, whose slice it reuses. Such names are known to be valid and
// distinct. Reading a large document is mostly this loop.
func repeatedAttrs(text string, i int, attrs []Attr) ([]Attr, int) {
	for n := range attrs {
		attr := &attrs[n]
		equals := i + len(" ") + len(attr.Name)
		if equals >= len(text) || text[i] != ' ' || text[i+1:equals] != attr.Name {
			return attrs[:n], i
		}
		end := plainValueEnd(text, equals)
		if end == 0 {
			return attrs[:n], i
		}
		attr.Value, i = text[equals+len(`="`):end], end+1
	}
	return attrs, i
}

// attribute scans any one attribute, and returns the offset after it.
func (s *Scanner) attribute(from int) int {
	i := xmlid.NameEnd(s.text, from)
	attr := Attr{Name: s.text[from:i]}
	switch {
	case attr.Name == "":
		s.unexpected(from, `an attribute or ">" in <`+s.Name+">")
	case len(s.Attrs) == MaxAttrs:
		s.fail(from, "<%s> has more than %d attributes", s.Name, MaxAttrs)
	case slices.ContainsFunc(s.Attrs, func(a Attr) bool { return a.Name == attr.Name }):
		s.fail(from, "<%s> has the attribute %s twice", s.Name, attr.Name)
	}
	if end := plainValueEnd(s.text, i); end > 0 {
		attr.Value, i = s.text[i+len(`="`):end], end+1
	} else {
		attr.Value, i = s.value(attr.Name, i)
	}
	s.Attrs = append(s.Attrs, attr)
	return i
}

// plainValueEnd returns the offset of the closing quote if what begins at i is
// ="value", with a value in printable ASCII that needs no decoding; else zero.
func plainValueEnd(text string, i int) int {
	if i+1 >= len(text) || text[i] != '=' || text[i+1] != '"' {
		return 0
	}
	for i += 2; i+8 <= len(text); i += 8 {
		if n := plainBytes(binary.LittleEndian.Uint64([]byte(text[i : i+8]))); n < 8 {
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
	i = skipSpace(text, i)
	if i == len(text) || text[i] != '=' {
		s.unexpected(i, `"=" after `+name)
		return "", i
	}
	i = skipSpace(text, i+1)
	if i == len(text) || text[i] != '"' && text[i] != '\'' {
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
	if n := len(s.open) - 1; n >= 0 { // the usual case, without a look at each character
		if rest, ok := strings.CutPrefix(s.text[from:], s.open[n].name); ok && strings.HasPrefix(rest, ">") {
			s.open, s.pos = s.open[:n], len(s.text)-len(rest)+1
			return End
		}
	}
	i := xmlid.NameEnd(s.text, from)
	name := s.text[from:i]
	i = skipSpace(s.text, i)
	if i == len(s.text) || s.text[i] != '>' {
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
