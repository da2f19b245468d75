package post

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

var (
	firstTag = pasted.NewPattern(`^\s*(?:<\?xml[^>]*>\s*)?<([a-z][\w-]*)(?:\s+[\w-]+=|\s*/?>|$)`)
	// anyTag has groups for the slash of an end tag, the name, and the slash of an
	// empty element. A comment has no name.
	anyTag = pasted.NewPattern(`^(?:<!--(?s:.*?)-->|<\?[^>]*>|<(/?)([\w:.-]+)(?:"[^"<]*"|'[^'<]*'|[^<>"'])*?(/?)>)`)
)

// readXML reads one element, with all that it holds.
func (s *splitter) readXML(start int) int {
	if !strings.HasPrefix(strings.TrimSpace(s.Lines[start].Text), "<") {
		return start
	}
	first := firstTag.Find(s.Lines[start].Text)
	if first == nil || pasted.IsOneOf(first[1], "pre code details summary p br div blockquote") || pasted.IsElision(s.Lines[start].Text) {
		return start
	}
	m := &mender{}
	end := m.read(s.Lines, start)
	if end == start {
		return start
	}
	s.IsCut = s.IsCut || m.admitted
	part := &Part{Kind: OtherXML, Text: m.finish()}
	part.IsCut = m.mended
	switch name := first[1]; {
	case name == "cib" && !m.mended:
		part.Kind = CIB
	case isPiece(name):
		part.Kind = Fragment
	case status.IsXMLRoot(name):
		if root, fault := ParseXML(part.Text); fault == nil {
			part.Kind, part.Report = Status, status.FromXML(root, start+1)
			part.Report.Cut = m.mended
		}
	}
	return s.add(part, start, end)
}

// ParseXML returns the element in the Text of a part, which begins with its tag.
func ParseXML(text string) (*xmldoc.Element, *xmldoc.SyntaxError) {
	scanner := xmldoc.NewScanner(text)
	root := scanner.Element(scanner.Next())
	return root, scanner.Err()
}

// mender copies XML tag by tag, each to the line that it was on. It leaves out
// whatever else is there, and closes the elements whose ends have been cut out.
type mender struct {
	out  strings.Builder
	open []string
	// mended says that something was missing, and admitted that the text says so.
	mended, admitted bool
	// isOver says that the next element cannot be within this one.
	isOver bool
}

// read copies the element that begins at index start, and returns the index after it.
func (m *mender) read(lines []pasted.Line, start int) (end int) {
	const mostTagLines, mostStrays = 40, 2
	end, copied, strays := start, start, 0
	// rest is the start of a tag that goes on in the next line, and held its length in lines.
	rest, held := "", 0
	for i := start; i < len(lines) && lines[i].Prompt == pasted.NoPrompt && strays <= mostStrays; i++ {
		text := strings.TrimSpace(lines[i].Text)
		switch {
		case text == "":
			continue
		case rest != "" && held < mostTagLines && (text[0] != '<' || strings.HasPrefix(rest, "<!--")) && !layout.Matches(text):
			text = pasted.Rejoin(rest, text)
			held++
		case text[0] == '<' && i > start && end == start && rest != "":
			return start // the first tag never ends
		case text[0] == '<':
			m.mended = m.mended || rest != ""
			m.out.WriteString(strings.Repeat("\n", i-copied))
			copied, held, strays = i, 0, 0
		case pasted.IsElision(text):
			m.mended, m.admitted = true, true
			continue
		default:
			strays++
			continue
		}
		var took bool
		rest, took = m.copyTags(text)
		if took {
			end = i + 1
		}
		if took && len(m.open) == 0 || m.isOver {
			break
		}
	}
	return end
}

// copyTags copies the whole tags in text, and returns the start of one that is not.
func (m *mender) copyTags(text string) (rest string, took bool) {
	const deepest = 200
	for {
		at := strings.IndexByte(text, '<')
		if at < 0 || took && len(m.open) == 0 {
			return "", took
		}
		tag := anyTag.Find(text[at:])
		if tag == nil {
			return text[at:], took
		}
		text = text[at+len(tag[0]):]
		name, isEnd, isEmpty := tag[2], tag[1] != "", tag[3] != ""
		switch {
		case name == "":
			continue
		case isEnd && slices.Contains(m.open, name):
			for m.open[len(m.open)-1] != name {
				m.closeLast()
			}
			m.open = m.open[:len(m.open)-1]
		case isEnd, len(m.open) == deepest:
			m.mended = true
			continue
		case !m.makeRoom(name):
			m.mended = true
			m.isOver = isPiece(name)
			if m.isOver {
				return "", took
			}
			continue
		case !isEmpty:
			m.open = append(m.open, name)
		}
		m.out.WriteString(tag[0])
		took = true
	}
}

// isPiece reports whether an element of a configuration means something by itself.
func isPiece(name string) bool {
	return name == "cib" || name == "configuration" || cibxml.IsSection(name) || cibxml.SectionOf(name) != ""
}

// makeRoom closes the open elements that cannot hold one of a name, whose ends must
// have been cut out. It reports false, and closes none, if no open element can.
func (m *mender) makeRoom(name string) bool {
	if len(m.open) == 0 || status.IsXMLRoot(m.open[0]) {
		return true
	}
	if !isPiece(m.open[0]) {
		return !isPiece(name)
	}
	depth := len(m.open)
	for depth > 0 && !cibxml.CanHold(m.open[depth-1], name) {
		depth--
	}
	// A setting that has lost its owner must not be given to another.
	if depth == 0 || depth < len(m.open) && !isPiece(name) && name != "status" {
		return false
	}
	for len(m.open) > depth {
		m.closeLast()
	}
	return true
}

func (m *mender) closeLast() {
	last := len(m.open) - 1
	m.out.WriteString("</" + m.open[last] + ">")
	m.open, m.mended = m.open[:last], true
}

func (m *mender) finish() string {
	for len(m.open) > 0 {
		m.closeLast()
	}
	return m.out.String()
}
