package xmldoc

import (
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// flushSize is how much text a [Printer] gathers before it writes.
const flushSize = 64 << 10

// Deferred has, for some elements of a tree, what prints their content. That
// spares building the parts of a large document that are only passed through.
type Deferred map[*Element]func(*Printer)

// Printer lays XML out as Pacemaker does: one element on a line, indented by two
// spaces a level, and closed on the spot if it is empty.
type Printer struct {
	w        io.Writer
	deferred Deferred
	out      []byte
	err      error // the first
	// open holds the elements that have been started and not ended.
	open []string
	// inTag says that the latest start tag still lacks its ">" or "/>".
	inTag   bool
	scanner Scanner
}

// NewPrinter returns a printer for a document that is given tag by tag.
func NewPrinter(w io.Writer) *Printer { return &Printer{w: w} }

// Write writes a tree.
func Write(w io.Writer, root *Element, deferred Deferred) error {
	p := &Printer{w: w, deferred: deferred}
	p.Print(root)
	return p.Flush()
}

// Print prints an element with its content.
func (p *Printer) Print(e *Element) {
	if !e.IsMarkup() {
		p.leaf(e.Name == CommentName, e.Content)
		return
	}
	p.start(e.Name, e.Attrs)
	if content := p.deferred[e]; content != nil {
		content(p)
	}
	for _, child := range e.Children {
		p.Print(child)
	}
	p.End()
}

// Copy prints the content of the element at offset in a well-formed text.
func (p *Printer) Copy(text string, offset int) {
	s := &p.scanner
	s.text, s.pos, s.rooted = text, offset, false
	s.Next()
	p.copyContent(s)
}

func (p *Printer) copyContent(s *Scanner) {
	for kind := s.Next(); kind != End && kind != Done; kind = s.Next() {
		if kind != Start {
			p.leaf(kind == Comment, s.Content)
			continue
		}
		p.start(s.Name, s.Attrs)
		p.copyContent(s)
		p.End()
	}
}

func (p *Printer) start(name string, attrs []Attr) {
	p.Start(name)
	for _, attr := range attrs {
		p.Attr(attr.Name, attr.Value)
	}
}

// Start begins an element.
func (p *Printer) Start(name string) {
	p.newLine()
	p.out = append(append(p.out, '<'), name...)
	p.open = append(p.open, name)
	p.inTag = true
}

// Attr gives an attribute to the element that has just been started.
func (p *Printer) Attr(name, value string) {
	out := append(append(append(p.out, ' '), name...), `="`...)
	p.out = append(appendEscaped(out, value, true), '"')
}

// End ends the innermost open element.
func (p *Printer) End() {
	name := p.pop()
	if p.inTag {
		p.out = append(p.out, "/>\n"...)
		p.inTag = false
		return
	}
	p.newLine()
	p.endTag(name)
}

// EndWithText ends the element that has just been started, on the same line.
func (p *Printer) EndWithText(text string) {
	p.out = appendEscaped(append(p.out, '>'), text, true)
	p.inTag = false
	p.endTag(p.pop())
}

// Depth returns the number of elements that are open.
func (p *Printer) Depth() int { return len(p.open) }

// Flush writes what has been gathered, and returns the first error in writing.
func (p *Printer) Flush() error {
	if p.err == nil {
		_, p.err = p.w.Write(p.out)
	}
	p.out = p.out[:0]
	return p.err
}

func (p *Printer) pop() string {
	name := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	return name
}

func (p *Printer) endTag(name string) {
	p.out = append(append(append(p.out, "</"...), name...), ">\n"...)
}

func (p *Printer) leaf(isComment bool, content string) {
	p.newLine()
	if isComment {
		p.out = append(append(append(p.out, "<!--"...), content...), "-->\n"...)
	} else {
		p.out = append(appendEscaped(p.out, content, false), '\n')
	}
}

func (p *Printer) newLine() {
	if p.inTag {
		p.out = append(p.out, ">\n"...)
		p.inTag = false
	}
	if len(p.out) >= flushSize {
		_ = p.Flush() // the last flush returns the error again
	}
	for range p.open {
		p.out = append(p.out, "  "...)
	}
}

// Escape returns text as it is written in the value of an attribute.
func Escape(text string) string { return string(appendEscaped(nil, text, true)) }

// suspects has a bit for each character below 64 that is ever escaped.
const suspects uint64 = 1<<' ' - 1 | 1<<'&' | 1<<'<' | 1<<'>' | 1<<'"'

func appendEscaped(out []byte, text string, isValue bool) []byte {
	// Nearly all text is plain ASCII, and is copied in one piece.
	plain := 0
	for plain < len(text) && text[plain] <= '~' && suspects>>text[plain]&1 == 0 {
		plain++
	}
	out = append(out, text[:plain]...)
	for _, r := range text[plain:] {
		switch {
		case r == '&':
			out = append(out, "&amp;"...)
		case r == '<':
			out = append(out, "&lt;"...)
		case r == '>':
			out = append(out, "&gt;"...)
		case r == '"' && isValue:
			out = append(out, "&quot;"...)
		case !isLegal(r): // XML has no way to write it
			out = utf8.AppendRune(out, utf8.RuneError)
		case unicode.IsControl(r) && (isValue || r != '\n' && r != '\t'):
			out = fmt.Appendf(out, "&#x%02X;", r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
