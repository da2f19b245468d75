package post

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
)

// Tool is a program that configures a cluster.
type Tool string

// The tools.
const (
	Crm Tool = "crm"
	Pcs Tool = "pcs"
	// LowLevel is any of Pacemaker's own, such as crm_resource.
	LowLevel Tool = "crm_*"
)

// cutTool returns the tool that a line runs, and the line from the tool's name on.
func cutTool(text string) (tool Tool, command string, found bool) {
	name, command := script.Invoked(text)
	if tool = Tool(name); tool != Crm && tool != Pcs {
		tool = LowLevel
	}
	return tool, command, name != ""
}

// isChange reports whether a line runs a tool, and not only to display something.
func isChange(line string) bool {
	tool, command, found := cutTool(line)
	return found && changes(tool, command)
}

// readBareCommand reads a command that has no prompt.
func (s *splitter) readBareCommand(i int) int {
	text := s.Lines[i].Text
	endsSentence := strings.ContainsAny(text[len(text)-1:], ".,?!:") && !strings.ContainsAny(text, "=") && !strings.HasSuffix(text, "inf:")
	if _, _, found := cutTool(text); !found || endsSentence || pasted.IsProse(text) {
		return i
	}
	return s.readCommand(i)
}

// readCommand reads what was typed at index i.
func (s *splitter) readCommand(i int) int {
	s.open, s.display = nil, nil
	line := s.Lines[i]
	text := line.Text
	if line.Prompt == pasted.CRMPrompt && line.Level == "configure" && isStatement(text) {
		return s.readStatement(i)
	}
	if line.Prompt == pasted.CRMPrompt {
		text = "crm " + line.Level + " " + text
	}
	tool, command, found := cutTool(text)
	if !found {
		end := s.readShell(i)
		if end == i && technical.Matches(text) {
			return s.add(&Part{Kind: Garbled}, i, i+1)
		}
		return max(end, i+1)
	}
	if !changes(tool, command) {
		if tool == Pcs {
			s.display = arguments(command)
		}
		return i + 1
	}
	rejoined, end, isCut := s.rejoin(i)
	_, command, _ = cutTool(strings.TrimSuffix(text, line.Text) + rejoined)
	part := &Part{Kind: Command, Tool: tool, Text: command, IsCut: isCut}
	const mostOutput = 8
	for _, printed := range s.Lines[end:min(end+mostOutput, len(s.Lines))] {
		if _, _, isCommand := cutTool(printed.Text); isCommand || printed.Prompt != pasted.NoPrompt || printed.Text == "" {
			break
		}
		part.Output = append(part.Output, printed)
	}
	return s.add(part, i, end)
}

// Failed reports whether a command printed an error.
func (p *Part) Failed() bool {
	_, failed := script.Failure(p.Output, script.Span{To: len(p.Output)})
	return failed
}
