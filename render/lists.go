package render

import (
	"bufio"
	"strings"

	"github.com/pacesim/pacesim/internal/text/term"
)

// lists writes Pacemaker's nested, bulleted lists.
type lists struct {
	out   *bufio.Writer
	depth int
}

// line writes a line that is never indented, even within a list.
func (l *lists) line(parts ...string) {
	l.write(parts...)
	l.out.WriteByte('\n')
}

// item writes an item of the current list.
func (l *lists) item(parts ...string) {
	l.bullet()
	l.line(parts...)
}

// open writes the title of a list, and makes that the current one.
func (l *lists) open(title ...string) {
	l.bullet()
	l.write(title...)
	l.out.WriteString(":\n")
	l.depth++
}

func (l *lists) close() { l.depth-- }

// names writes an item such as "Online: [ a b ]", unless there are no names.
func (l *lists) names(label string, names []string) {
	if len(names) > 0 {
		l.item(label, ": [ ", strings.Join(names, " "), " ]")
	}
}

func (l *lists) bullet() {
	if l.depth > 0 {
		l.out.WriteString(spaces(2 * l.depth))
		l.out.WriteString("* ")
	}
}

// write is the one way by which users' text reaches the output.
func (l *lists) write(parts ...string) {
	for _, part := range parts {
		l.out.WriteString(term.Safe(part))
	}
}

// spaces returns n spaces, or none. Short runs do not allocate.
func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// padding fills a column of the given width, in bytes, beside text.
func padding(text string, width int) string { return spaces(width - len(text)) }

// flags returns " (a, b)" for those of words that are not empty, or nothing.
func flags(words ...string) string {
	text := ""
	for _, word := range words {
		if word != "" {
			text += ", " + word
		}
	}
	if text == "" {
		return ""
	}
	return " (" + text[len(", "):] + ")"
}
