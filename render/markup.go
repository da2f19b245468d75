package render

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pacesim/pacesim/model"
)

// markup writes XML as Pacemaker lays it out: a tag to a line, and elements
// without children closed on the spot, which encoding/xml cannot do.
type markup struct {
	out *bufio.Writer
	// open holds the elements that have been started and not ended.
	open []string
	// inTag is set while the newest of them can still take attributes.
	inTag bool
}

func (m *markup) start(name string) *markup {
	m.indent()
	m.out.WriteByte('<')
	m.out.WriteString(name)
	m.open, m.inTag = append(m.open, name), true
	return m
}

func (m *markup) end() {
	name := m.pop()
	if m.inTag {
		m.out.WriteString("/>\n")
		m.inTag = false
		return
	}
	m.indent()
	m.endTag(name)
}

// endWithText ends an element that holds nothing but text.
func (m *markup) endWithText(text string) {
	m.out.WriteByte('>')
	m.out.WriteString(escapeXML(text))
	m.inTag = false
	m.endTag(m.pop())
}

func (m *markup) attr(name, value string) *markup {
	m.out.WriteByte(' ')
	m.out.WriteString(name)
	m.out.WriteString(`="`)
	m.out.WriteString(escapeXML(value))
	m.out.WriteByte('"')
	return m
}

// optional writes an attribute unless its value is empty.
func (m *markup) optional(name, value string) *markup {
	if value == "" {
		return m
	}
	return m.attr(name, value)
}

func (m *markup) flag(name string, value bool) *markup {
	return m.attr(name, strconv.FormatBool(value))
}

func (m *markup) attrs(attrs []model.Attr) *markup {
	for i := range attrs {
		m.attr(attrs[i].Name, attrs[i].Value)
	}
	return m
}

func (m *markup) indent() {
	if m.inTag {
		m.out.WriteString(">\n")
	}
	m.out.WriteString(spaces(2 * len(m.open)))
}

func (m *markup) pop() string {
	name := m.open[len(m.open)-1]
	m.open = m.open[:len(m.open)-1]
	return name
}

func (m *markup) endTag(name string) {
	m.out.WriteString("</")
	m.out.WriteString(name)
	m.out.WriteString(">\n")
}

// escapeXML makes text fit for an attribute or an element.
func escapeXML(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '<' || c == '>' || c == '&' || c == '"' {
			return text[:i] + escapeRunes(text[i:])
		}
	}
	return text
}

func escapeRunes(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '<':
			escaped.WriteString("&lt;")
		case r == '>':
			escaped.WriteString("&gt;")
		case r == '&':
			escaped.WriteString("&amp;")
		case r == '"':
			escaped.WriteString("&quot;")
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xfffe, r == 0xffff:
			escaped.WriteRune(utf8.RuneError) // XML has no way to write these
		case unicode.IsControl(r):
			fmt.Fprintf(&escaped, "&#x%02X;", r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
