package post

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

var (
	corosyncSection = pasted.NewPattern(`^\s*(?:totem|quorum|nodelist|logging|system|service|amf|aisexec|qb|resources|nozzle|uidgid|event)\s*\{$`)
	corosyncLine    = pasted.NewPattern(`^\s*(?:\w+\s*\{|\}|[a-z][a-z0-9_]*\s*:.*)$`)
)

// readCorosync reads one section of a corosync.conf. What does not belong there,
// such as the wrapped end of a comment, is left out, and what is open is closed.
func (s *splitter) readCorosync(start int) int {
	if text := s.Lines[start].Text; !strings.HasSuffix(text, "{") || !corosyncSection.Matches(text) {
		return start
	}
	const mostStrays = 2
	var lines []string
	end, depth, strays := start, 0, 0
	for i := start; i < len(s.Lines) && s.Lines[i].Prompt == pasted.NoPrompt && strays <= mostStrays; i++ {
		text := strings.TrimSpace(s.Lines[i].Text)
		if i > start && corosyncSection.Matches(text) {
			break
		}
		switch {
		case text == "" || text[0] == '#':
			text, strays = "", 0
		case corosyncLine.Matches(text):
			end, strays = i+1, 0
		default:
			text = ""
			strays++
		}
		lines = append(lines, text)
		if strings.HasSuffix(text, "{") {
			depth++
		} else if text == "}" {
			depth--
		}
		if depth == 0 || text == "" && s.beginsOtherPart(i) {
			break
		}
	}
	text := strings.Join(lines[:end-start], "\n") + strings.Repeat("\n}", depth)
	return s.add(&Part{Kind: Corosync, Text: text}, start, end)
}

// beginsOtherPart reports whether a line ends whatever was cut short before it.
func (s *splitter) beginsOtherPart(i int) bool {
	text := strings.TrimSpace(s.Lines[i].Text)
	return layout.Matches(text) || isStatement(text) || strings.HasSuffix(text, ":") && !strings.HasPrefix(text, "#")
}
