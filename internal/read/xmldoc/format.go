package xmldoc

import "io"

// flushSize is how much text a [Printer] gathers before it writes.
const flushSize = 256 << 10

// Deferred has, for some elements of a tree, what prints their content. That
// spares building the parts of a large document that are only passed through.
type Deferred map[*Element]func(*Printer)

// Printer lays XML out as Pacemaker does: one element on a line, indented by two
// spaces a level.
type Printer struct {
	w        io.Writer
	deferred Deferred
	out      []byte
	err      error // the first
	depth    int
	// inTag says that the latest start tag still lacks its ">" or "/>".
	inTag   bool
	scanner Scanner
}

// Write writes a tree, which must hold no character for which [IndexIllegal]
// would stop.
func Write(w io.Writer, root *Element, deferred Deferred) error {
	p := &Printer{w: w, deferred: deferred}
	p.Print(root)
	p.flush()
	return p.err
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
	p.end(e.Name)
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
		name := s.Name
		p.start(name, s.Attrs)
		p.copyContent(s)
		p.end(name)
	}
}

func (p *Printer) start(name string, attrs []Attr) {
	p.newLine()
	out := append(append(p.out, '<'), name...)
	for _, attr := range attrs {
		out = append(append(append(out, ' '), attr.Name...), `="`...)
		out = append(appendEscaped(out, attr.Value, true), '"')
	}
	p.out, p.inTag = out, true
	p.depth++
}

func (p *Printer) end(name string) {
	if p.depth--; p.inTag {
		p.out, p.inTag = append(p.out, "/>\n"...), false
		return
	}
	p.newLine()
	p.out = append(append(append(p.out, "</"...), name...), ">\n"...)
}

func (p *Printer) leaf(isComment bool, content string) {
	if p.newLine(); isComment {
		p.out = append(append(append(p.out, "<!--"...), content...), "-->\n"...)
	} else {
		p.out = append(appendEscaped(p.out, content, false), '\n')
	}
}

func (p *Printer) newLine() {
	if p.inTag {
		p.out, p.inTag = append(p.out, ">\n"...), false
	}
	if len(p.out) >= flushSize {
		p.flush()
	}
	for range p.depth {
		p.out = append(p.out, "  "...)
	}
}

func (p *Printer) flush() {
	if p.err == nil {
		_, p.err = p.w.Write(p.out)
	}
	p.out = p.out[:0]
}

// needsEscape has a bit for each character that is ever escaped.
const needsEscape uint64 = 1<<'&' | 1<<'<' | 1<<'>' | 1<<'\r' | 1<<'"' | 1<<'\n' | 1<<'\t'

func appendEscaped(out []byte, text string, isValue bool) []byte {
	done := 0
	for i := range len(text) {
		var escape string
		switch c := text[i]; {
		case needsEscape>>c&1 == 0:
			continue
		case c == '&':
			escape = "&amp;"
		case c == '<':
			escape = "&lt;"
		case c == '>':
			escape = "&gt;"
		case c == '\r':
			escape = "&#x0D;"
		case c == '"' && isValue:
			escape = "&quot;"
		case c == '\n' && isValue:
			escape = "&#x0A;"
		case c == '\t' && isValue:
			escape = "&#x09;"
		default:
			continue
		}
		out = append(append(out, text[done:i]...), escape...)
		done = i + 1
	}
	return append(out, text[done:]...)
}
