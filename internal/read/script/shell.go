package script

import (
	"bytes"
	"errors"
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// Shell follows the commands of one text.
type Shell struct {
	*Text
	tools Tools
	// Existing says that the commands meet a cluster that is already configured, so
	// that the text cannot tell what a query would find.
	Existing bool

	parser    *syntax.Parser
	variables map[string]expand.Variable
	functions map[string]function
	files     map[string]*Passage
	// mentioned has the arguments of the calls that changed something.
	mentioned map[string]bool
	// strict says that "set -e" is in force.
	strict bool
	// exited says that a script has ended before its text has.
	exited bool
	// These measure the text against the limits.
	steps, words, bytes, total, found int

	// The rest concerns the statements now being followed.
	*source
	frame
	calls []*Call
	ran   map[*syntax.CallExpr]bool
	// asked says that the latest call of a tool was a query.
	asked bool
	// edited is the file that an editor or a pager was showing.
	edited string
	err    error
}

// function is a shell function, with the source that its positions refer to.
type function struct {
	body   *syntax.Stmt
	source *source
}

// NewShell returns a shell that looks for calls of the tools.
func NewShell(text *Text, tools Tools) *Shell {
	return &Shell{
		Text:      text,
		tools:     tools,
		parser:    syntax.NewParser(),
		variables: map[string]expand.Variable{},
		functions: map[string]function{},
		files:     map[string]*Passage{},
		mentioned: map[string]bool{},
	}
}

// ReadAll returns the calls in a text that has nothing but shell commands, their
// output, and prose.
func (sh *Shell) ReadAll() ([]*Call, error) {
	var all []*Call
	prompted := sh.IsTranscript()
	limit := 0
	for i := 0; i < len(sh.Lines); {
		if limit <= i {
			limit = sh.NextPrompt(i + 1)
		}
		line := sh.Lines[i]
		if line.Text == "" || IsComment(line.Text) {
			i++
			continue
		}
		if prompted && !isTyped(line) {
			if sh.tools.CalledIn(line.Text) || sh.tools.MentionedIn(line.Text) != "" {
				sh.Warnf(model.Ignored, i+1, "taken for output, since it has no prompt and other commands do")
			}
			i++
			continue
		}
		calls, next, err := sh.Read(Span{i, i + 1}, limit)
		if err != nil {
			return append(all, calls...), err
		}
		all, i = append(all, calls...), next
	}
	return all, nil
}

// Read follows what was typed on some lines, which count as one. An open quote, loop
// or here-document may go on up to limit. It returns the calls that took effect, and the
// index of the first line that it has not read.
func (sh *Shell) Read(typed Span, limit int) (calls []*Call, next int, err error) {
	if sh.err != nil {
		return nil, limit, sh.err
	}
	first := sh.Lines[typed.From]
	if !isTyped(first) && sh.isProse(first.Text) {
		if tool := sh.tools.MentionedIn(first.Text); tool != "" {
			sh.Warnf(model.Ignored, typed.From+1, "this line is taken for prose, and its %s command is ignored", tool)
		}
		return nil, typed.From + 1, nil
	}

	src := &source{Text: sh.Text, parser: sh.parser, typed: typed, next: typed.From, limit: limit}
	sh.found += len(sh.calls)
	sh.source, sh.frame, sh.calls, sh.edited, sh.asked = src, frame{}, nil, "", false
	sh.ran = map[*syntax.CallExpr]bool{}
	file, err := sh.parser.Parse(src, "")
	sh.total += len(src.text)
	if sh.total > 4*MaxText {
		sh.failf(At(typed.From+1, 0), "too many quotes or brackets are left open")
	}
	if _, isSlip := errors.AsType[syntax.ParseError](err); err != nil && !isSlip && !isTyped(first) {
		sh.failf(At(typed.From+1, 0), "%w", err)
	}
	if sh.err != nil {
		return nil, limit, sh.err
	}
	if err != nil {
		return nil, typed.From + 1, sh.syntaxError(err)
	}

	if !sh.exited {
		sh.statements(file.Stmts)
		// In a transcript, what follows was typed into another shell.
		sh.exited = sh.leaving == exitShell && !isTyped(first)
	}
	sh.nameSkipped(file)
	if sh.err != nil {
		return nil, limit, sh.err
	}
	output := Span{src.next, limit}
	if !isTyped(first) {
		output.To = sh.endOfMessages(output)
	}
	if sh.edited != "" && isTyped(first) {
		sh.files[sh.edited] = sh.passage(output)
	}
	return sh.withoutFailed(output), src.next, nil
}

// syntaxError returns nothing for what was mistyped at a prompt and concerns no tool.
func (sh *Shell) syntaxError(err error) error {
	at, cause := At(sh.typed.From+1, 0), err.Error()
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		at, cause = sh.at(bad.Pos), bad.Text
	}
	for _, line := range sh.Lines[sh.typed.From:sh.next] {
		if sh.tools.CalledIn(line.Text) && isTyped(sh.Lines[sh.typed.From]) || sh.tools.CalledIn(sh.Lines[sh.typed.From].Text) {
			return sh.Errorf(at, "%s", cause)
		}
	}
	if isTyped(sh.Lines[sh.typed.From]) {
		return nil
	}
	return sh.Errorf(at, `%s; if this line is prose, start it with "#"; %s`, cause, WrapAdvice)
}

// WrapAdvice is for errors that a mailer may have caused.
const WrapAdvice = "if a line was wrapped, end its first part with a backslash"

// isProse recognises a sentence, a message or an item of a list: no program's name
// starts with a capital.
func (sh *Shell) isProse(text string) bool {
	first := firstField(text)
	switch {
	case syntax.IsKeyword(first):
		return false
	case first == "" || strings.ContainsAny(first, "=(") || sh.functions[first].body != nil || strings.Contains(text, "()"):
		return false
	case 'A' <= first[0] && first[0] <= 'Z':
		return true
	}
	isCommand := sh.tools.CalledIn(text) || strings.ContainsAny(text, "$|&;<>") || pasted.IsOneOf(first, "echo printf read exit")
	isItem := first != "." && pasted.IsOneOf(strings.TrimLeft(first, "0123456789"), ". ) * - •")
	return isItem || !isCommand && pasted.IsProse(text)
}

// nameSkipped warns of each command that would have changed something, had it run.
func (sh *Shell) nameSkipped(file *syntax.File) {
	sh.frame = frame{looking: true}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		switch {
		case !isCall || sh.ran[call] || !sh.wouldChange(call):
		case sh.follows(call, "$(") || sh.follows(call, "`"):
			sh.miss(sh.at(call.Pos()), "this command is not applied: what is within $(...) is not followed")
		default:
			sh.Warnf(model.Ignored, sh.at(call.Pos()).Line(), "this command is not applied: %s", sh.whySkipped(call))
		}
		_, isFunction := node.(*syntax.FuncDecl)
		return !isFunction && sh.err == nil
	})
}

func (sh *Shell) wouldChange(call *syntax.CallExpr) bool {
	words := sh.program(call)
	if len(words) == 0 {
		return false
	}
	if f := sh.functions[words[0].Text]; f.body != nil {
		return sh.tools.MentionedIn(f.source.textOf(f.body)) != ""
	}
	changes := sh.tools[path.Base(words[0].Text)]
	return changes != nil && changes(Texts(words[1:]))
}

// follows reports whether a mark stands just before a call.
func (sh *Shell) follows(call *syntax.CallExpr, mark string) bool {
	before := bytes.TrimRight(sh.text[:min(int(call.Pos().Offset()), len(sh.text))], " \t\n\\")
	return bytes.HasSuffix(before, []byte(mark))
}

func (sh *Shell) whySkipped(call *syntax.CallExpr) string {
	switch {
	case sh.exited && len(sh.ran) == 0:
		return "the script has ended before it"
	case sh.follows(call, "||"):
		return `it comes after "||", and the one before is taken to succeed`
	}
	return "the shell would not reach it"
}

// failf ends the reading with an error, unless there has been one.
func (sh *Shell) failf(at Place, format string, args ...any) {
	if sh.err == nil {
		sh.err = sh.Errorf(at, format, args...)
	}
}

// IsOwn reports whether a line starts with the shell's own syntax, or calls a function.
func (sh *Shell) IsOwn(line string) bool {
	first := firstField(line)
	return IsAssignment(first) || syntax.IsKeyword(first) || sh.functions[first].body != nil || strings.Contains(line, "()") ||
		strings.Contains(line, "<<") || pasted.IsOneOf(first, "export readonly declare local [ test ( exit source . set echo")
}

// IsCompound reports whether a line opens a loop or a condition.
func IsCompound(line string) bool {
	return pasted.IsOneOf(firstField(line), "for while until if case") && (strings.ContainsAny(line, ";$[") || !pasted.IsProse(line))
}

// Err returns the error that has ended the reading, if any. One of syntax does not,
// since the line may not have been meant for a shell.
func (sh *Shell) Err() error { return sh.err }
