package post

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

var (
	// layout matches a Markdown fence, and a rule across the page.
	layout = pasted.NewPattern("^\\s*(?:```|~~~|[-=_*~+]{3,}|\\[/?code\\]|\\{(?:code|noformat)|</?(?:pre|code|details|summary)>)")
	// message matches what pcs and crm say of a command.
	message = pasted.NewPattern(`^\s*(?:Adding |Assumed agent|(?i:warning|error|info):)`)
	// technical matches what only a configuration or a status has.
	technical = pasted.NewPattern(`\b(?:resource|stonith) create \S+ \S+ .*=|\bocf:\w+:\w|\sparams [\w-]+=|\s-?inf: |\(class=|\(score:|\(kind:|\((?:ocf|stonith|systemd|lsb):|^\s*(?:params|meta|op \w+) [\w-]+=|` +
		`^\s*(?:primitive|colocation|location|order) \S+ .*(?:\w=|\w:\w|(?:inf|\d): )|\b(?:Masters|Slaves|Promoted|Unpromoted|Started|Online|OFFLINE): \[`)
)

// readProse passes over a line that begins no part.
func (s *splitter) readProse(i int) {
	text := s.Lines[i].Text
	if layout.Matches(text) {
		s.HasProse = true
		return
	}
	s.gap = append(s.gap, i)
	s.IsCut = s.IsCut || pasted.IsElision(text)
	start, isProse := pasted.CutProse(text)
	s.HasProse = s.HasProse || isProse || !strings.ContainsAny(text, "=$") && strings.ContainsAny(text[len(text)-1:], ".,:?!")
	followsCommand := len(s.Parts) > 0 && s.Parts[len(s.Parts)-1].Kind == Command && s.Parts[len(s.Parts)-1].Last == i
	// What ends as a sentence may be a statement or command with a remark after it.
	mayBeMeant := !isProse || isStatement(start) || isChange(start)
	if mayBeMeant && technical.Matches(start) && !message.Matches(text) || followsCommand && isChange(text) {
		s.addGarbled(i)
	}
	s.readMentions(i)
}

func (s *splitter) addGarbled(i int) {
	s.Parts = append(s.Parts, &Part{Kind: Garbled, First: i + 1, Last: i + 1})
}

// mention has a group for a command within a sentence, which is either quoted or
// runs to the end of the line.
var mention = pasted.NewPattern("[`\"']#? ?((?:pcs|crm) [^`\"']+)[`\"']|\\b((?:pcs|crm) [\\w .-]*\\w):?$")

// reported matches a sentence which says that its writer has given a command.
var reported = pasted.NewPattern(`\b(?:I|[Ww]e)(?:'ve| have| had| then| also| just)* (?:ran|did|issued|executed|typed|used)\b|^\W*After (?:running|issuing|executing)\b`)

// readMentions reads the commands that a sentence speaks of. The last may be the
// one whose output follows.
func (s *splitter) readMentions(i int) {
	for _, m := range mention.FindAll(s.Lines[i].Text) {
		tool, command, found := cutTool(m[1] + m[2])
		switch {
		case !found || pasted.IsProse(command):
		case changes(tool, command):
			s.Parts = append(s.Parts, &Part{Kind: Command, First: i + 1, Last: i + 1, Tool: tool, Text: command, Mentioned: true, Reported: reported.Matches(s.Lines[i].Text)})
			s.open = nil
		case tool == Pcs:
			s.display = arguments(command)
		}
	}
}
