// Package pasted undoes what terminals, mailers and web pages do to commands,
// for the readers of the formats that people type.
package pasted

import (
	"strings"
	"unicode"
)

// Prompt is the kind of prompt that a line was typed at.
type Prompt uint8

// The kinds of prompt. A bare "#" is none of them: only a reader can tell it
// from a comment.
const (
	NoPrompt Prompt = iota
	// ShellPrompt is "[root@n1 ~]#", "me@n1:~$", "n1:~ #", "n1#", "$" and the like.
	ShellPrompt
	// CRMPrompt is "crm(live)configure#" or one of its relatives.
	CRMPrompt
)

// Line is one line of a text, without its ending or the blanks before that.
type Line struct {
	// Prefix is the mail quoting, continuation prompt and prompt that stood
	// before Text.
	Prefix string
	Text   string
	Prompt Prompt
	// Level is where a [CRMPrompt] says the shell is, such as "configure".
	Level string
}

// Document returns the XML or JSON in text as it was printed, with every line
// keeping its number: without mail quoting, and without the lines of prompts.
func Document(text string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	for i, line := range Lines(text) {
		if i > 0 {
			clean.WriteByte('\n')
		}
		if line.Prompt == NoPrompt && !strings.HasPrefix(line.Text, "# ") && !strings.HasPrefix(line.Text, "```") {
			clean.WriteString(line.Text)
		}
	}
	return clean.String()
}

// Lines splits text at any kind of line ending, so that line N is at index
// N-1. It sets quoting and prompts aside, drops a terminal's colors and the marks of
// mailers and web pages, and turns
// typographic spaces, quotes and dashes back into ASCII, except within a quoted
// value.
func Lines(text string) []Line {
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	raw := strings.Split(unmangle(text), "\n")
	lines := make([]Line, len(raw))
	for i, line := range straighten(raw) {
		lines[i] = cutPrefix(strings.TrimRightFunc(line, unicode.IsSpace))
	}
	return lines
}

const blanks = " \t"

// ListedNodes returns the names in the first comment of the form
// "# nodes: a b c", and the number of its line, which is zero if there is none.
func ListedNodes(lines []Line) (names []string, number int) {
	for i, line := range lines {
		comment, isComment := strings.CutPrefix(strings.TrimLeft(line.Text, blanks), "#")
		if label, list, found := strings.Cut(comment, ":"); isComment && found && strings.EqualFold(strings.Trim(label, blanks), "nodes") {
			return strings.Fields(strings.ReplaceAll(list, ",", " ")), i + 1
		}
	}
	return nil, 0
}
