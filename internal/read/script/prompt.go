package script

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

func isTyped(line pasted.Line) bool { return line.Prompt != pasted.NoPrompt }

// IsTranscript reports whether anything was typed at a prompt, so that the other lines
// are output.
func (t *Text) IsTranscript() bool {
	return slices.ContainsFunc(t.Lines, func(l pasted.Line) bool { return isTyped(l) && l.Text != "" })
}

// NextPrompt returns the index of the first line with a prompt, from the one given on,
// or else the number of lines.
func (t *Text) NextPrompt(from int) int {
	for from < len(t.Lines) && !isTyped(t.Lines[from]) {
		from++
	}
	return from
}

// FindRootPrompts decides whether "# pcs ..." is a command behind root's prompt. It is
// a comment if some other command has no prompt. So it is if a line stands there that
// no command printed, and that isInput says a tool would read.
func (t *Text) FindRootPrompts(tools Tools, isInput func(line string) bool) {
	printed, continued := false, false
	for _, line := range t.Lines {
		if !isTyped(line) && !continued && !IsComment(line.Text) && (tools.CalledIn(line.Text) || !printed && isInput(line.Text)) {
			return
		}
		if typed, found := line.BehindRootPrompt(); found && tools.CalledIn(typed.Text) {
			printed = printed || strings.Contains(typed.Text, " show") || strings.Contains(typed.Text, "<<")
		}
		printed = printed || isTyped(line)
		continued = strings.HasSuffix(line.Text, `\`)
	}
	isCommand := func(typed string) bool {
		return tools.CalledIn(typed) || tools[firstField(typed)] != nil && !isSentence(typed)
	}
	if !t.takeRootPrompts("# ", isCommand) && !t.IsTranscript() && !slices.ContainsFunc(t.Lines, func(l pasted.Line) bool { return isInput(l.Text) }) {
		t.takeRootPrompts("#", isCommand) // or else nothing at all would be a command
	}
	if t.IsTranscript() {
		t.takeRootPrompts("# ", func(typed string) bool {
			shows := pasted.IsOneOf(firstField(typed), editors) && len(strings.Fields(typed)) == 2
			return shows || IsAssignment(strings.TrimPrefix(typed, "export ")) || pasted.IsOneOf(firstField(typed), "pcs crm "+lowLevelTools) && !isSentence(typed)
		})
	}
}

func isSentence(text string) bool {
	return strings.HasSuffix(text, ".") || strings.HasSuffix(text, ":") || strings.Contains(text, " is ")
}

// takeRootPrompts turns the mark into a prompt before what is wanted, and reports
// whether there was any.
func (t *Text) takeRootPrompts(mark string, wanted func(typed string) bool) (taken bool) {
	for i, line := range t.Lines {
		typed, found := line.BehindRootPrompt()
		if found && strings.HasPrefix(strings.Replace(strings.TrimSpace(line.Text), "#\t", "# ", 1), mark) && wanted(typed.Text) {
			t.Lines[i], taken = typed, true
		}
	}
	return taken
}

// FindRootPromptsInPost is [Text.FindRootPrompts] for a text that may have scripts and
// transcripts side by side. So "#" is a comment sign only next to a command that has no
// prompt, and only before one of those that isChange picks.
func FindRootPromptsInPost(lines []pasted.Line, isChange func(typed string) bool) {
	isBareChange := func(i int) bool {
		return 0 <= i && i < len(lines) && !isTyped(lines[i]) && isChange(lines[i].Text) && !pasted.IsProse(lines[i].Text)
	}
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && !isTyped(lines[end]) && (lines[end].Text == "" || IsComment(lines[end].Text)) {
			end++
		}
		inScript := end > start && (isBareChange(start-1) || isBareChange(end))
		for i := start; i < end; i++ {
			typed, _ := lines[i].BehindRootPrompt()
			if isKnownCommand(typed.Text) && (!inScript || !isChange(typed.Text)) {
				lines[i] = typed
			}
		}
		start = end
	}
}

// isKnownCommand reports whether a line runs a program that those who post a cluster use.
func isKnownCommand(typed string) bool {
	tool, _ := Invoked(typed)
	isKnown := tool != "" || pasted.IsOneOf(firstField(typed), "cat SAPHanaSR-showAttr corosync-quorumtool corosync-cfgtool systemctl journalctl")
	return isKnown && !pasted.IsProse(typed)
}
