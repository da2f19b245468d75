package script

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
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
			shows := isOneOf(firstField(typed), editors) && len(strings.Fields(typed)) == 2
			return shows || IsAssignment(strings.TrimPrefix(typed, "export ")) || isOneOf(firstField(typed), otherTools+" crm_mon crm_simulate crm_verify") && !isSentence(typed)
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

// endOfMessages returns where a tool's messages end, in a text that has no prompts.
func (sh *Shell) endOfMessages(lines Span) int {
	const most = 20
	i := lines.From
	for i < min(lines.To, lines.From+most) && sh.isProse(sh.Lines[i].Text) {
		i++
	}
	return i
}

// Failure returns the index of the line at which the output of a command shows that it
// changed nothing, and whether there is one.
func (t *Text) Failure(output Span) (index int, failed bool) {
	begun := false
	for i := output.From; i < output.To; i++ {
		text := strings.TrimSpace(t.Lines[i].Text)
		switch {
		case text == "" && begun:
			return index, failed // what follows may be prose
		case strings.Contains(text, "still want to commit"):
			return i, !strings.HasSuffix(text, " y") && !strings.HasSuffix(text, " yes")
		case !failed && isErrorMessage(text):
			index, failed = i, true
		}
		begun = begun || text != ""
	}
	return index, failed
}

func isErrorMessage(text string) bool {
	if strings.HasSuffix(text, "command not found") || strings.HasPrefix(text, "Usage: pcs") {
		return true
	}
	// With --wait, the change has been made by the time that these are printed.
	late := strings.Contains(text, "waiting timeout") || strings.Contains(text, "is not running on any node")
	return isOneOf(firstField(text), "Error: ERROR:") && !late
}

// WarnOfFailure says that the command on a line is left out, for the error at an index.
func (t *Text) WarnOfFailure(line, index int) {
	t.Warnf(model.Ignored, line, "this command is not applied: line %d shows that it failed", index+1)
}

// withoutFailed returns the calls just followed, less those that failed. Of several
// on one line, those are the ones that the error names, or else all.
func (sh *Shell) withoutFailed(output Span) []*Call {
	for _, call := range sh.calls {
		call.Output = output
	}
	index, failed := sh.Failure(output)
	if !failed {
		return sh.calls
	}
	named := func(call *Call) bool {
		return slices.ContainsFunc(call.Args, func(w Word) bool { return strings.Contains(sh.Lines[index].Text, "'"+w.Text+"'") })
	}
	first := slices.IndexFunc(sh.calls, named)
	chained := strings.Contains(string(sh.text), "&&")
	var kept []*Call
	for i, call := range sh.calls {
		if first >= 0 && !named(call) && (i < first || !chained) || !sh.tools[call.Tool](Texts(call.Args)) {
			kept = append(kept, call)
		} else {
			sh.WarnOfFailure(call.At.Line(), index)
		}
	}
	return kept
}

// BannedNode returns the node from which a command's output says that it has banned a
// resource, as a move does that names no node. If it says none, the result is empty.
func (t *Text) BannedNode(output Span, resource string) string {
	for _, line := range t.Lines[output.From:output.To] {
		if _, rest, found := strings.Cut(line.Text, vocab.BanID(resource, "")); found && strings.Contains(line.Text, "Creating") {
			return strings.Trim(firstField(rest), "'\"")
		}
	}
	return ""
}
