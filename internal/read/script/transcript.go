package script

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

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
func Failure(lines []pasted.Line, output Span) (index int, failed bool) {
	begun := false
	for i := output.From; i < output.To; i++ {
		text := strings.TrimSpace(lines[i].Text)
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
	if strings.HasSuffix(text, "command not found") || strings.HasPrefix(text, "Error performing operation") ||
		strings.HasPrefix(text, "Command failed:") || strings.HasPrefix(text, "Couldn't fence ") {
		return true
	}
	// With --wait, the change has been made by the time that these are printed.
	late := strings.Contains(text, "waiting timeout") || strings.Contains(text, "is not running on any node")
	return pasted.IsOneOf(firstField(text), "Error: ERROR: Usage:") && !late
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
	index, failed := Failure(sh.Lines, output)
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
