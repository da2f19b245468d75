package pcs

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/pasted"
	"github.com/pacesim/pacesim/model"
)

// readCommands returns the pcs commands of a script or a transcript.
func readCommands(doc *document) []*command {
	doc.findPrompts()
	sh := newShell(doc)
	if !doc.prompted {
		if err := sh.read(0, len(doc.lines), len(doc.lines)); err != nil {
			sh.failToParse(err)
		}
		return sh.commands
	}
	for i := 0; i < len(doc.lines); {
		if doc.lines[i].Prompt != pasted.ShellPrompt {
			if callsPCS(doc.lines[i].Text) && !isComment(doc.lines[i].Text) {
				doc.warnf(model.Ignored, i+1, "taken for output, since it has no prompt and other commands do")
			}
			i++
			continue
		}
		i = sh.readPrompted(i)
	}
	return sh.commands
}

// readPrompted reads what was typed at the prompt of the line at index start,
// and returns the index of the first line after it.
func (sh *shell) readPrompted(start int) int {
	end := start + 1
	for end < len(sh.lines) && sh.continued(end-1) && sh.lines[end].Prompt == pasted.NoPrompt {
		end++
	}
	limit := end
	if syntax.IsIncomplete(sh.check(start, end)) {
		// An open quote, loop or "&&" goes on, at most up to the next prompt.
		for limit < len(sh.lines) && sh.lines[limit].Prompt == pasted.NoPrompt {
			limit++
		}
	}
	err := sh.read(start, end, limit)
	if err != nil && slices.ContainsFunc(sh.lines[start:limit], func(l pasted.Line) bool { return callsPCS(l.Text) }) {
		sh.failToParse(err)
	}
	return max(end, sh.lastLine)
}

// findPrompts decides whether the text is a transcript, and whether its "# pcs"
// lines are commands behind root's prompt. They are comments if some other pcs
// command has no prompt.
func (d *document) findPrompts() {
	bare := false
	for i, line := range d.lines {
		switch {
		case line.Prompt == pasted.ShellPrompt:
			d.prompted = true
		case !isComment(line.Text) && callsPCS(line.Text) && !d.continuesComment(i):
			bare = true
		}
	}
	if bare {
		return
	}
	var assignments []int
	for i, line := range d.lines {
		typed, ok := cutRootPrompt(line)
		switch {
		case !ok:
		case callsPCS(typed) || strings.HasPrefix(typed, "pcs "):
			d.promote(i)
			d.prompted = true
		case isAssignment(strings.TrimPrefix(typed, "export ")):
			assignments = append(assignments, i)
		}
	}
	if d.prompted {
		for _, i := range assignments {
			d.promote(i)
		}
	}
}

// continuesComment reports whether the line at index i follows a "#" line that
// ends in a backslash.
func (d *document) continuesComment(i int) bool {
	return i > 0 && isComment(d.lines[i-1].Text) && strings.HasSuffix(d.lines[i-1].Text, `\`)
}

func cutRootPrompt(line pasted.Line) (typed string, ok bool) {
	typed, ok = strings.CutPrefix(strings.TrimSpace(line.Text), "#")
	trimmed := strings.TrimSpace(typed)
	return trimmed, ok && trimmed != typed && line.Prompt == pasted.NoPrompt
}

// promote turns the "#" of the line at index i into a prompt.
func (d *document) promote(i int) {
	line := &d.lines[i]
	typed, _ := cutRootPrompt(*line)
	line.Prefix += line.Text[:strings.LastIndex(line.Text, typed)]
	line.Text, line.Prompt = typed, pasted.ShellPrompt
}

func isAssignment(text string) bool {
	name, _, found := strings.Cut(text, "=")
	return found && syntax.ValidName(name)
}

// callsPCS reports whether a line, which may be prose and so cannot be parsed,
// looks as if it runs pcs: directly, or through a variable.
func callsPCS(line string) bool {
	for statement := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|", r) }) {
		words := strings.Fields(statement)
		for len(words) > 0 && (isAssignment(words[0]) || slices.Contains([]string{"do", "then", "else", "if", "!", "{", "("}, words[0])) {
			words = words[1:]
		}
		words = words[wrapperLength(words):]
		if len(words) < 2 {
			continue
		}
		program := strings.Trim(words[0], `"`)
		if (isPCS(program) || strings.HasPrefix(program, "$")) && startsArguments(words[1]) {
			return true
		}
	}
	return false
}

// mentionsPCS reports whether a pcs command appears anywhere in text.
func mentionsPCS(text string) bool {
	previous := ""
	for word := range strings.FieldsSeq(text) {
		if isPCS(previous) && startsArguments(word) {
			return true
		}
		previous = strings.TrimLeft(word, `"'`)
	}
	return false
}

func isPCS(program string) bool { return path.Base(program) == "pcs" }

// startsArguments reports whether word could be the first argument of pcs.
func startsArguments(word string) bool {
	return word == "-f" || word == `\` || strings.HasPrefix(word, "--") || slices.Contains(nouns(), word)
}

// wrapperLength returns how many leading words belong to sudo, or to another
// program that only runs the rest.
func wrapperLength(words []string) int {
	n := 0
	for n < len(words) && slices.Contains([]string{"sudo", "env", "command", "exec", "time"}, path.Base(words[n])) {
		for n++; n < len(words) && (strings.HasPrefix(words[n], "-") || isAssignment(words[n])); n++ {
			if slices.Contains([]string{"-u", "-g", "-h", "-p", "-C", "-D", "-r", "-t", "-T", "-U", "--user", "--group"}, words[n]) {
				n++
			}
		}
	}
	return min(n, len(words))
}
