package post

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

var (
	assignment = pasted.NewPattern(`^\s*(?:export )?[A-Z][A-Z0-9_]*=\S*(?:"[^"]*")?$`)
	compound   = pasted.NewPattern(`^\s*(?:for \w+ in [^,]*|(?:while|until|if) .*;\s*(?:do|then)\b.*)$`)
	opener     = pasted.NewPattern(`(?:^|[;\s])(?:do|then)(?:\s|$)`)
	closer     = pasted.NewPattern(`(?:^\s*|;\s*)(?:done|fi)\b`)
)

// readShell reads an assignment to a variable, or a loop or condition around commands.
func (s *splitter) readShell(start int) int {
	const mostLines = 100
	first := s.Lines[start].Text
	if strings.Contains(first, "=") && assignment.Matches(first) {
		return s.add(&Part{Kind: Shell, Text: first}, start, start+1)
	}
	if word, _ := pasted.CutWord(first); !pasted.IsOneOf(word, "for while until if") || !compound.Matches(first) {
		return start
	}
	part := &Part{Kind: Shell}
	var lines []string
	for i, depth := start, 0; i < min(start+mostLines, len(s.Lines)); i++ {
		text := s.Lines[i].Text
		lines = append(lines, text)
		for word := range strings.FieldsSeq(text) {
			if word == "pcs" || word == "crm" {
				part.Tool = Tool(word)
			}
		}
		if word, _ := pasted.CutWord(text); word != "elif" {
			depth += len(opener.FindAll(text))
		}
		if closed := len(closer.FindAll(text)); closed > 0 {
			depth -= closed
			if depth <= 0 && part.Tool != "" {
				part.Text = strings.Join(lines, "\n")
				return s.add(part, start, i+1)
			}
		}
		if depth <= 0 && i > start {
			break
		}
	}
	return start
}
