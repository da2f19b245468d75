package pcs

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// readCommands returns the pcs commands of a script or a transcript.
func readCommands(doc *document) []*command {
	doc.refuseListing()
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
			if text := doc.lines[i].Text; (callsPCS(text) || mentionsPCS(text)) && !isComment(text) {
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
	d.takeRootPrompts("# ")
	if !d.prompted {
		d.takeRootPrompts("#") // or else nothing at all would be a command
	}
}

// takeRootPrompts turns the mark into a prompt before pcs commands and, if there
// are prompts then, before assignments.
func (d *document) takeRootPrompts(mark string) {
	take := func(wanted func(typed string) bool) {
		for i, line := range d.lines {
			marked := strings.HasPrefix(strings.Replace(strings.TrimSpace(line.Text), "#\t", "# ", 1), mark)
			if typed, ok := line.BehindRootPrompt(); ok && marked && wanted(typed.Text) {
				d.lines[i], d.prompted = typed, true
			}
		}
	}
	take(func(typed string) bool { return callsPCS(typed) || strings.HasPrefix(typed, "pcs ") })
	if d.prompted {
		take(func(typed string) bool { return isAssignment(strings.TrimPrefix(typed, "export ")) })
	}
}

// refuseListing fails on what "pcs config" prints, unless it only shows the
// result of commands that are in the text too.
func (d *document) refuseListing() {
	creates := func(l pasted.Line) bool { return strings.Contains(l.Text, " create ") }
	if i := slices.IndexFunc(d.lines, isListed); i >= 0 && !slices.ContainsFunc(d.lines, creates) {
		d.failf(word{line: i + 1}, `this is a listing from "pcs config", which cannot be read: give the output of "pcs cluster cib" `+
			`instead or, without the status, of "pcs resource config --output-format=cmd" and its relatives`)
	}
}

func isListed(line pasted.Line) bool {
	text := strings.TrimSpace(line.Text)
	return strings.HasPrefix(text, "Resource: ") && strings.Contains(text, "(class=")
}

// continuesComment reports whether the line at index i follows a "#" line that
// ends in a backslash.
func (d *document) continuesComment(i int) bool {
	return i > 0 && isComment(d.lines[i-1].Text) && strings.HasSuffix(d.lines[i-1].Text, `\`)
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
