// Package xmldoc reads and writes XML of the plain kind that Pacemaker uses.
//
// Its scanner checks that a document is well formed, and is many times faster
// than encoding/xml because names and values are slices of the input. It knows
// nothing of namespaces, and refuses documents that declare entities.
package xmldoc

import (
	"fmt"
	"strings"

	"github.com/pacesim/pacesim/internal/base/slab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
)

// Limits on a document, far above anything a cluster writes.
const (
	MaxDepth = 256 // elements within elements
	MaxAttrs = 256 // attributes of one element
)

// Kind is a kind of token.
type Kind uint8

// The kinds of token.
const (
	// Done is the end of the document, or an error.
	Done Kind = iota
	// Start and End come in pairs, also for an empty element.
	Start
	End
	// Text is character data other than white space.
	Text
	Comment
)

// SyntaxError says why a document is not well formed.
type SyntaxError struct {
	Offset int // in bytes
	Cause  string
}

func (e *SyntaxError) Error() string { return e.Cause }

// Scanner splits a document into tokens. Its fields describe the latest one.
type Scanner struct {
	// Offset is where the token begins.
	Offset int
	// Name and Attrs belong to a Start. A later one reuses the slice.
	Name  string
	Attrs []Attr
	// Content belongs to a Text or a Comment.
	Content string

	text    string
	pos     int
	open    []openTag
	closing bool // the latest token was the Start of an empty element
	rooted  bool // the root element has begun
	err     *SyntaxError

	// recent has the latest tag at each depth, which the next one likely repeats.
	recent [8]struct {
		name  string
		attrs []Attr
	}

	// Memory for the trees that Element builds.
	elements slab.Of[Element]
	attrs    slab.Of[Attr]
	children slab.Of[*Element]
	pending  []*Element
}

type openTag struct {
	name   string
	offset int
}

// NewScanner returns a scanner at the start of a document in UTF-8.
func NewScanner(text string) *Scanner {
	s := &Scanner{text: text}
	if strings.HasPrefix(text, "\ufeff") {
		s.pos = len("\ufeff")
	}
	return s
}

// Fork returns an independent scanner that begins at offset, on the assumption
// that the same elements are open there as are now.
func (s *Scanner) Fork(offset int) *Scanner {
	return &Scanner{text: s.text, pos: offset, open: append([]openTag(nil), s.open...), rooted: s.rooted}
}

// Err returns the error that stopped the scanner, if any.
func (s *Scanner) Err() *SyntaxError { return s.err }

// Line returns the number of the line that holds the byte at offset.
func Line(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// Next advances to the next token. White space, processing instructions and a
// document type are skipped.
func (s *Scanner) Next() Kind {
	if s.closing {
		s.closing = false
		return End
	}
	for s.err == nil {
		s.Offset = skipSpace(s.text, s.pos)
		rest := s.text[s.Offset:]
		switch {
		case rest == "":
			return s.finish()
		case rest[0] != '<':
			return s.characters()
		case len(rest) > 1 && rest[1] == '/':
			return s.endTag()
		case len(rest) > 1 && rest[1] == '?':
			s.instruction()
		case len(rest) == 1 || rest[1] != '!':
			return s.startTag()
		case strings.HasPrefix(rest, "<!--"):
			return s.comment()
		case strings.HasPrefix(rest, "<![CDATA[") && len(s.open) > 0:
			s.Content = s.enclosed("<![CDATA[", "]]>", "CDATA section")
			if skipSpace(s.Content, 0) < len(s.Content) {
				return Text
			}
		case strings.HasPrefix(rest, "<!DOCTYPE") && !s.rooted:
			s.doctype()
		default:
			s.fail(s.Offset, `"<!" does not begin a comment here`)
		}
	}
	return Done
}

// Child advances to the Start of the next child of the open element. If there
// is none, it consumes the element's End and returns false.
func (s *Scanner) Child() bool {
	for {
		switch s.Next() {
		case Start:
			return true
		case End, Done:
			return false
		}
	}
}

// Skip consumes the rest of the open element.
func (s *Scanner) Skip() {
	for s.Child() {
		s.Skip()
	}
}

func (s *Scanner) fail(offset int, format string, args ...any) Kind {
	if s.err == nil {
		s.err = &SyntaxError{Offset: offset, Cause: fmt.Sprintf(format, args...)}
	}
	return Done
}

func (s *Scanner) finish() Kind {
	s.pos = len(s.text)
	switch {
	case len(s.open) > 0:
		tag := s.open[len(s.open)-1]
		return s.fail(len(strings.TrimRight(s.text, space)), "the text ends inside the <%s> of line %d: is it cut short?", tag.name, Line(s.text, tag.offset))
	case !s.rooted:
		return s.fail(0, "there is no XML in it")
	}
	return Done
}

func (s *Scanner) characters() Kind {
	rest := s.text[s.Offset:]
	if len(s.open) == 0 {
		where := "before"
		if s.rooted {
			where = "after"
		}
		line, _, _ := strings.Cut(rest, "\n")
		return s.fail(s.Offset, "text %s the XML, such as a shell prompt or mail quoting: %.40q", where, strings.TrimSpace(line))
	}
	end := strings.IndexByte(rest, '<')
	if end < 0 {
		return s.finish()
	}
	if i := strings.Index(rest[:end], "]]>"); i >= 0 {
		return s.fail(s.Offset+i, `"]]>" outside a CDATA section`)
	}
	s.pos = s.Offset + end
	s.Content = s.unescape(s.Offset, s.Offset+len(strings.TrimRight(rest[:end], space)), false)
	if s.err != nil {
		return Done
	}
	return Text
}

// enclosed consumes a token that has no markup between its delimiters.
func (s *Scanner) enclosed(opening, closing, what string) string {
	from := s.Offset + len(opening)
	content, _, closed := strings.Cut(s.text[from:], closing)
	if !closed {
		s.fail(s.Offset, "this %s is never closed", what)
		return ""
	}
	if i := IndexIllegal(content); i >= 0 {
		s.unexpected(from+i, "text")
		return ""
	}
	s.pos = from + len(content) + len(closing)
	return strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
}

func (s *Scanner) comment() Kind {
	s.Content = s.enclosed("<!--", "-->", "comment")
	if strings.Contains(s.Content, "--") || strings.HasSuffix(s.Content, "-") {
		s.fail(s.Offset, `a comment may not contain "--"`)
	}
	if s.err != nil {
		return Done
	}
	return Comment
}

func (s *Scanner) instruction() {
	if from := s.Offset + len("<?"); xmlid.NameEnd(s.text, from) == from {
		s.unexpected(from, "a name")
	}
	s.enclosed("<?", "?>", "processing instruction")
}

func (s *Scanner) doctype() {
	if strings.ContainsAny(s.enclosed("<!DOCTYPE", ">", "document type"), "[<") {
		s.fail(s.Offset, "a document type that declares entities or anything else is not supported")
	}
}
