package crmsh

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/text/suggest"
)

type span = script.Span

// entry is what was entered in one go: a statement, a command or a shell line,
// with the lines that continue it.
type entry struct {
	lexer
	first pasted.Line
	// markup is the text of an xml statement, which is not split into words.
	markup []byte
	// shell says that the entry was for a shell, which made the calls or met an error.
	// Its words are then only how crm would have split it.
	shell bool
	calls []*script.Call
	err   error
	// call is the one whose arguments the words are, if any.
	call *script.Call
	// output is what was printed before the next prompt.
	output span
	// continues caches the keyword while further lines are being considered.
	continues string
	// attempts counts the times that the entry was parsed to see if it goes on.
	attempts int
}

// entries reads lines that have no prompts. Those of a script may be meant for
// the shell; the others were all read by crm.
func (f *file) entries(lines span, isScript bool) []*entry {
	var entries []*entry
	for i := f.skipComments(lines); i < lines.To; i = f.skipComments(span{From: i, To: lines.To}) {
		text := f.Lines[i].Text
		if pasted.IsElision(text) {
			f.warn(script.At(i+1, 0), "something has been left out here")
			i++
			continue
		}
		first, _ := pasted.CutWord(text)
		leavesShell := first == "exit" && len(entries) > 0 && entries[len(entries)-1].shell
		var e *entry
		e, i = f.entry(span{From: i, To: lines.To}, isScript && (leavesShell || !isForCRM(text)))
		if len(e.words) > 0 || e.quote != 0 || len(e.calls) > 0 {
			entries = append(entries, e)
		}
	}
	return entries
}

// isForCRM reports whether a line starts with a statement or a command of crm.
func isForCRM(text string) bool {
	first, rest := pasted.CutWord(text)
	first = strings.ToLower(first)
	if first == "cd" {
		return !strings.ContainsAny(rest, ";&")
	}
	return pasted.IsOneOf(first, statementKeywords) || pasted.IsOneOf(first, commandKeywords)
}

func (f *file) skipComments(lines span) int {
	i := lines.From
	for i < lines.To && (f.Lines[i].Text == "" || isComment(f.Lines[i].Text)) {
		i++
	}
	return i
}

// isComment also takes a fence around code in Markdown for one.
func isComment(text string) bool {
	first, rest := pasted.CutWord(text)
	return script.IsComment(text) || rest == "" && strings.HasPrefix(first, "```")
}

// entry reads the entry that starts the lines, and returns the index after it.
func (f *file) entry(lines span, shell bool) (*entry, int) {
	e := &entry{first: f.Lines[lines.From], shell: shell}
	end := f.split(e, lines)
	if !shell {
		return e, end
	}
	// Only a statement is mended where it was wrapped. The rest is for the shell to join.
	typed := span{From: lines.From, To: lines.From + 1}
	if e.keyword() != "" {
		typed.To = end
	}
	var next int
	e.calls, next, e.err = f.shell.Read(typed, lines.To)
	e.guesses = nil
	return e, max(next, typed.To)
}

// split reads the words of an entry, and returns the index after it.
func (f *file) split(e *entry, lines span) int {
	i := lines.From
	for {
		joined := e.add(f.Lines[i].Text, i+1)
		i++
		for joined && e.quote == 0 && i < lines.To && isComment(f.Lines[i].Text) {
			joined = strings.HasSuffix(f.Lines[i].Text, `\`)
			i++
		}
		if joined && i < lines.To && f.Lines[i].Text != "" {
			continue
		}
		if e.quote == 0 {
			e.endWord()
		}
		next := f.skipComments(span{From: i, To: lines.To})
		if next == lines.To || e.shell && e.quote == 0 && f.assigns(f.Lines[next].Text) || !e.isContinuedBy(f.Lines[next].Text) {
			return i
		}
		i = next
		if e.quote != 0 && !startsBlank(f.Lines[i].Text) {
			e.partial = append(e.partial, ' ')
		}
		if e.quote != 0 && !joined {
			f.warn(script.At(i, 0), "a quoted value runs on to the next line; the line break is read as one blank")
		}
		if e.markup != nil {
			e.markup = append(e.markup, ' ')
		}
	}
}

// add reads one more line, and reports whether it ends in a backslash.
func (e *entry) add(text string, line int) bool {
	if first, rest := pasted.CutWord(text); !e.shell && len(e.words) == 0 && !e.inWord && strings.EqualFold(first, "xml") {
		e.words = []word{{text: first, at: script.At(line, strings.Index(text, first))}}
		e.markup, text = []byte{}, rest
	}
	if e.markup != nil {
		text, joined := strings.CutSuffix(text, `\`)
		e.markup = append(e.markup, text...)
		return joined
	}
	if e.quote != 0 && text != "" && startsBlank(text) {
		text = strings.TrimLeft(text, blanks)
		e.partial = append(e.partial, ' ')
	}
	return e.feed(text, line)
}

// keyword returns the keyword of the statement that the entry holds, if any.
func (e *entry) keyword() string {
	if !e.shell && isStatement(e.words) {
		return e.words[0].lower()
	}
	const reach = 8 // room for sudo, crm and their flags
	for i, w := range e.words[:min(len(e.words), reach)] {
		if levelNamed(w.lower()) == configureLevel && isStatement(e.words[i+1:]) {
			return e.words[i+1].lower()
		}
	}
	return ""
}

// isContinuedBy reports whether a line is the rest of the entry's statement,
// although no backslash says so. Mailers drop backslashes and wrap long lines.
func (e *entry) isContinuedBy(text string) bool {
	if e.continues == "" {
		e.continues = e.keyword()
	}
	keyword := e.continues
	first, rest := pasted.CutWord(text)
	second, _ := pasted.CutWord(rest)
	startsOwn := isForCRM(text) || pasted.IsOneOf(first, "crm sudo")
	switch {
	case len(e.words) == 1 && e.words[0].lower() == "node" && e.first.Prompt == pasted.NoPrompt:
		return !startsOwn && !pasted.IsOneOf(first, nodeCommands) // or else it enters a level
	case keyword == "":
		return false
	case e.markup != nil:
		return strings.HasPrefix(first, "<") || !startsOwn && !strings.HasSuffix(strings.TrimRight(string(e.markup[max(len(e.markup)-8, 0):]), blanks), ">")
	case e.quote != 0:
		return !startsOwn
	case isClauseOf(keyword, strings.ToLower(first)):
		return true
	case pasted.IsOneOf(keyword, "primitive rsc_template") && strings.EqualFold(e.words[len(e.words)-1].text, "op"):
		return true
	case keyword == "bundle" && first == "primitive":
		_, rest = pasted.CutWord(rest)
		third, _ := pasted.CutWord(rest)
		return pasted.IsOneOf(third, `meta \`) && indent(text) > indent(e.first.Text) || third == ""
	case startsOwn:
		return false
	case strings.Contains(first, "="), first[0] == '@':
		return !e.shell || !isShellVariable(text)
	case keyword == "location" && isComparison(second):
		return true
	case e.shell:
		return false
	}
	if _, mistyped := suggest.Closest(first, strings.Fields(statementKeywords)); !mistyped &&
		e.first.Prompt == pasted.NoPrompt && indent(text) > indent(e.first.Text) {
		return true
	}
	return e.isIncomplete()
}

func isComparison(text string) bool {
	return pasted.IsOneOf(strings.ToLower(text[strings.IndexByte(text, ':')+1:]), comparisons)
}

// isClauseOf reports whether first can only start a later part of a statement.
func isClauseOf(keyword, first string) bool {
	switch {
	case pasted.IsOneOf(first, `params meta op op_params op_meta operations utilization attributes rule and or \`):
		return true
	case keyword == "bundle":
		return pasted.IsOneOf(first, bundleClauses) && first != "primitive"
	case pasted.IsOneOf(keyword, skippedKeywords):
		return pasted.IsOneOf(first, "read write deny to select { }")
	case pasted.IsOneOf(keyword, topologyKeywords):
		return strings.HasSuffix(first, ":") || strings.HasPrefix(first, "pattern:")
	}
	return false
}

// assigns reports whether a line sets a variable that the text uses.
func (f *file) assigns(text string) bool {
	name, _, found := strings.Cut(strings.TrimLeft(text, blanks), "=")
	return found && !pasted.IsOneOf(name, "id role") && f.UsesVariable(name)
}

func isShellVariable(text string) bool {
	name, _, _ := strings.Cut(text, "=")
	return indent(text) == 0 && name == strings.ToUpper(name) && !strings.HasPrefix(name, "OCF_")
}

func indent(text string) int { return len(text) - len(strings.TrimLeft(text, blanks)) }

func (e *entry) isIncomplete() bool {
	const patience = 32 // keeps the work linear in the length of the text
	e.attempts++
	if e.attempts > patience || !isStatement(e.words) {
		return false
	}
	p := parser{words: e.words}
	p.statement()
	return p.problem != nil && p.problem.incomplete
}

// fault returns what kept the entry from being split into words, if anything.
func (e *entry) fault() error {
	switch {
	case len(e.words) > maxWords:
		return problemAt(e.words[0].at, "this has more than %d words", maxWords)
	case e.quote != 0:
		return problemAt(e.start, "the %c quote is not closed; %s", e.quote, script.WrapAdvice)
	}
	return nil
}
