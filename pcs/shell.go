package pcs

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// shell follows a text as a shell would, collecting the calls of pcs.
type shell struct {
	*document
	parser    *syntax.Parser
	variables map[string]variable
	commands  []*command
	// words and bytes count what expansion has produced.
	words, bytes int

	// source is the part of the text being parsed, and skipped the number of
	// lines before it.
	source  string
	skipped int
	// lastLine is where the latest statement ended.
	lastLine int
}

func newShell(doc *document) *shell {
	return &shell{document: doc, parser: syntax.NewParser(), variables: map[string]variable{}}
}

// hiddenHash stands for the "#" of a node attribute such as #uname, which people
// leave unquoted although a shell would take it for a comment.
const hiddenHash = "\x1f"

// load makes the lines at indexes from start up to end the source.
func (sh *shell) load(start, end int) {
	var source strings.Builder
	inRule := false
	for i := start; i < end; i++ {
		rest := sh.lines[i].Text
		if strings.HasPrefix(rest, "```") { // Markdown's fence, which a shell would take for backquotes
			rest = ""
		}
		for rest != "" {
			n := strings.IndexAny(rest, " \t") + 1
			if n == 0 {
				n = len(rest)
			}
			field := rest[:n]
			rest = rest[n:]
			if inRule && len(field) > 1 && field[0] == '#' && isLetter(field[1]) {
				field = hiddenHash + field[1:]
			}
			source.WriteString(field)
			field = strings.TrimSpace(field)
			inRule = field == "rule" || inRule && !strings.HasSuffix(field, ";")
		}
		source.WriteByte('\n')
		inRule = inRule && sh.continued(i)
	}
	sh.source, sh.skipped = source.String(), start
}

// check returns the syntax error in the given lines, if any.
func (sh *shell) check(start, end int) error {
	sh.load(start, end)
	_, err := sh.parser.Parse(&statementReader{text: sh.source}, "")
	return err
}

// read follows the statements that begin in the lines at indexes from start up
// to end. The last of them may go on up to limit.
func (sh *shell) read(start, end, limit int) error {
	sh.load(start, limit)
	r := &statementReader{text: sh.source}
	var failure error
	done := false
	// The loop runs to the end, because the parser may yield again after a break.
	for stmt, err := range sh.parser.StmtsSeq(r) {
		switch {
		case done:
		case err != nil:
			failure, done = err, true
		default:
			r.bytes, r.brackets = 0, 0
			sh.statement(stmt)
			sh.lastLine = sh.at(stmt.End()).line
			done = limit > end && sh.lastLine > end
		}
	}
	return failure
}

// statementReader refuses to feed the parser a statement so long that it could
// overflow the stack.
type statementReader struct {
	text string
	// bytes and brackets count what has been read of the current statement.
	bytes, brackets int
}

func (r *statementReader) Read(p []byte) (int, error) {
	switch {
	case r.text == "":
		return 0, io.EOF
	case r.bytes > maxStatement || r.brackets > maxBrackets:
		return 0, fmt.Errorf("a statement has more than %d KiB or %d brackets; is a quote left open?", maxStatement>>10, maxBrackets)
	}
	n := copy(p, r.text)
	r.brackets += strings.Count(r.text[:n], "(") + strings.Count(r.text[:n], "[")
	r.text, r.bytes = r.text[n:], r.bytes+n
	return n, nil
}

func (sh *shell) failToParse(err error) {
	at, cause := word{line: max(sh.lastLine, sh.skipped) + 1}, err.Error()
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		at, cause = sh.at(bad.Pos), bad.Text
	}
	if n := len(sh.commands); n > 0 && sh.commands[n-1].strayLine() == at.line {
		cause += wrapHint
	} else if at.line <= len(sh.lines) && !callsPCS(sh.lines[at.line-1].Text) {
		cause += `; if this line is prose, start it with "#"`
	}
	sh.failf(at, "%s", cause)
}

func (sh *shell) at(pos syntax.Pos) word {
	return word{line: sh.skipped + int(pos.Line()), column: int(pos.Col())}
}

func (sh *shell) textOf(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(sh.source))
	return sh.source[min(int(node.Pos().Offset()), end):end]
}

func (sh *shell) statement(stmt *syntax.Stmt) {
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		sh.call(stmt, cmd)
	case *syntax.DeclClause:
		sh.assign(cmd.Args)
	case *syntax.BinaryCmd:
		sh.statement(cmd.X)
		if cmd.Op != syntax.OrStmt {
			sh.statement(cmd.Y)
		} else if callsPCS(sh.textOf(cmd.Y)) {
			sh.warnf(model.Ignored, sh.at(cmd.Y.Pos()).line, `the command after "||" is ignored: the one before it is taken to succeed`)
		}
	case *syntax.Block:
		sh.statements(cmd.Stmts)
	case *syntax.Subshell:
		sh.statements(cmd.Stmts)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			sh.statement(cmd.Stmt)
		}
	default:
		sh.skipControlFlow(cmd)
	}
}

func (sh *shell) statements(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		sh.statement(stmt)
	}
}

// skipControlFlow passes over a loop, condition or function, since what it does
// cannot be known without running it.
func (sh *shell) skipControlFlow(cmd syntax.Command) {
	var assigned []string
	for node := range syntax.Preorder(cmd) {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil {
				assigned = append(assigned, node.Name.Value)
			}
		case *syntax.WordIter:
			assigned = append(assigned, node.Name.Value)
		case *syntax.CallExpr:
			if words := sh.program(node); len(words) > 0 && isPCS(words[0].text) && !newCommand(sh.document, words, word{}).isIdle() {
				sh.failf(words[0], "pcs is called within a loop, condition or function, which is never executed: write the commands out")
			}
		}
	}
	for _, name := range assigned {
		sh.variables[name] = unknownValue()
	}
}

func (sh *shell) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		if a.Name == nil || a.Naked {
			continue
		}
		v := sh.valueOf(a.Value, sh.at(a.Pos()))
		switch old := sh.variables[a.Name.Value]; {
		case a.Array != nil || a.Index != nil:
			v = unknownValue()
		case a.Append:
			e := expansion{shell: sh, start: sh.at(a.Pos())}
			e.charge(len(old.text))
			v = variable{old.text + v.text, old.partial || v.partial}
		}
		sh.variables[a.Name.Value] = v
	}
}

// program returns the words of a call from the program's name on.
func (sh *shell) program(call *syntax.CallExpr) []word {
	e := expansion{shell: sh}
	for _, arg := range call.Args {
		e.word(arg)
	}
	return e.fields[wrapperLength(texts(e.fields)):]
}

func (sh *shell) call(stmt *syntax.Stmt, call *syntax.CallExpr) {
	words := sh.program(call)
	switch {
	case len(call.Args) == 0:
		sh.assign(call.Assigns)
		return
	case len(words) == 0:
		return
	case !isPCS(words[0].text):
		sh.otherProgram(stmt, words)
		return
	case len(sh.commands) == maxCommands:
		sh.failf(words[0], "more than %d pcs commands", maxCommands)
	}
	c := newCommand(sh.document, words, sh.at(call.End()))
	sh.refuseUnknown(c, words)
	sh.commands = append(sh.commands, c)
}

// otherProgram ignores a call, unless it hides something meant for the cluster.
func (sh *shell) otherProgram(stmt *syntax.Stmt, words []word) {
	program := words[0]
	for _, w := range words {
		if _, swallowed, _ := strings.Cut(w.text, "\n"); mentionsPCS(swallowed) {
			sh.failf(w, `a quote opened here runs over pcs commands: close it or, if this line is prose, start it with "#"`)
		}
	}
	name := path.Base(program.text)
	if name == "read" {
		for _, w := range words[1:] {
			sh.variables[w.text] = unknownValue()
		}
	}
	if len(words) > 2 && startsArguments(words[1].text) && slices.ContainsFunc(texts(words[1:]), isConfigurationNoun) {
		if strings.HasPrefix(name, "$") {
			sh.failf(program, "%s is not set in this text", name)
		}
		if name == "psc" || len(name) > 2 && suggest.Hint(name, []string{"pcs"}) != "" {
			sh.failf(program, `unknown program %q (did you mean "pcs"?)`, name)
		}
	}
	text := sh.textOf(stmt)
	for _, redirect := range stmt.Redirs {
		if redirect.Hdoc != nil {
			text += "\n" + sh.textOf(redirect.Hdoc)
		}
	}
	switch {
	case name == "echo" || name == "printf":
	case mentionsPCS(text):
		sh.warnf(model.Ignored, program.line, "the pcs command given to %q is ignored", name)
	case slices.Contains([]string{"crm", "cibadmin", "crm_attribute", "crm_resource"}, name):
		sh.warnf(model.Ignored, program.line, "%s is ignored, though it can change the configuration", name)
	}
}

func isConfigurationNoun(word string) bool {
	return slices.Contains([]string{"resource", "stonith", "constraint", "property", "node", "tag", "cluster"}, word)
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}
