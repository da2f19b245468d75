package script

import (
	"maps"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// status is how a command ends, as far as the text can tell.
type status uint8

const (
	succeeded status = iota
	failed
	// presumed is that of an ordinary program. What follows it and "&&" is meant to
	// run, but to test it with "if" is to say that it may fail.
	presumed
	undecided
)

func statusOf(ok bool) status {
	if ok {
		return succeeded
	}
	return failed
}

func (s status) negated() status {
	if s == succeeded || s == failed {
		return statusOf(s == failed)
	}
	return undecided
}

// jump is a command that leaves those around it.
type jump uint8

const (
	noJump jump = iota
	continueLoop
	breakLoop
	returnFromFunction
	exitShell
)

// frame is the state of following one statement.
type frame struct {
	streams
	// doubt is the place of a loop or condition that may keep this from running.
	doubt Place
	// leaving is the jump under way, and mayLeave says that a loop may have been left.
	leaving  jump
	mayLeave bool
	// tested says that this is a condition, and guard is what depends on it.
	tested bool
	guard  syntax.Node
	// args are those of the function, which is depth deep.
	args  []string
	depth int
	// nesting counts the statements around this one.
	nesting int
	// looking says that words are expanded only to see what they would be.
	looking bool
}

func (sh *Shell) statements(stmts []*syntax.Stmt) status {
	result := succeeded
	for _, stmt := range stmts {
		if sh.leaving != noJump {
			break
		}
		result = sh.statement(stmt)
	}
	return result
}

func (sh *Shell) statement(stmt *syntax.Stmt) status {
	if sh.nesting == maxNesting {
		sh.failf(sh.at(stmt.Pos()), "statements are chained or nested more than %d deep", maxNesting)
	}
	if !sh.step(sh.at(stmt.Position)) {
		sh.leaving = exitShell
		return failed
	}
	outer := sh.streams
	sh.redirect(stmt.Redirs)
	sh.nesting++
	result := sh.command(stmt)
	sh.nesting--
	sh.streams = outer
	if stmt.Negated {
		result = result.negated()
	}
	if _, isCall := stmt.Cmd.(*syntax.CallExpr); isCall && result == failed && sh.strict && !sh.tested && !stmt.Negated {
		sh.leaving = exitShell
	}
	delete(sh.variables, "?")
	if result == succeeded || result == failed {
		sh.variables["?"] = scalar(strconv.Itoa(int(result)))
	}
	return result
}

// step counts a piece of work, and reports whether the reading may go on.
func (sh *Shell) step(at Place) bool {
	sh.steps++
	if sh.steps > maxSteps {
		sh.failf(at, "the script does not end within %d steps", maxSteps)
	}
	return sh.err == nil
}

func (sh *Shell) command(stmt *syntax.Stmt) status {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return sh.call(stmt, cmd)
	case *syntax.DeclClause:
		sh.assign(cmd.Args)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			sh.functions[cmd.Name.Value] = function{cmd.Body, sh.source}
		}
	case *syntax.BinaryCmd:
		return sh.binary(cmd)
	case *syntax.Block:
		return sh.statements(cmd.Stmts)
	case *syntax.Subshell:
		return sh.subshell(cmd)
	case *syntax.IfClause:
		sh.branch(cmd)
	case *syntax.CaseClause:
		sh.choose(cmd)
	case *syntax.ForClause:
		sh.forLoop(cmd)
	case *syntax.WhileClause:
		sh.whileLoop(cmd)
	case *syntax.TestClause:
		return sh.test(cmd.X)
	case *syntax.ArithmCmd:
		return sh.calculate(cmd.X)
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			sh.calculate(expr)
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return sh.statement(cmd.Stmt)
		}
	}
	return succeeded
}

// perhaps follows commands that may or may not run.
func (sh *Shell) perhaps(because syntax.Node, follow func()) {
	outer := sh.doubt
	if outer == 0 {
		sh.doubt = sh.at(because.Pos())
	}
	follow()
	// A script that gives up on some condition is taken not to meet it.
	if sh.leaving == breakLoop || sh.leaving == continueLoop {
		sh.mayLeave = true
	} else {
		sh.doubt = outer
	}
	sh.leaving = noJump
}

// condition follows the statements on which those of guard depend.
func (sh *Shell) condition(guard syntax.Node, stmts ...*syntax.Stmt) status {
	outer, tested := sh.guard, sh.tested
	sh.guard, sh.tested = guard, true
	result := sh.statements(stmts)
	sh.guard, sh.tested = outer, tested
	return result
}

func (sh *Shell) binary(cmd *syntax.BinaryCmd) status {
	if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
		return sh.pipeline(cmd)
	}
	guard := sh.guard
	if guard == nil {
		guard = cmd
	}
	first := sh.condition(guard, cmd.X)
	switch {
	case sh.leaving != noJump:
		return first
	case first == undecided:
		second := undecided
		sh.perhaps(cmd, func() { second = sh.statement(cmd.Y) })
		if second == statusOf(cmd.Op == syntax.OrStmt) {
			return second // whatever the first gave
		}
		return undecided
	case (first == failed) != (cmd.Op == syntax.OrStmt):
		return first
	}
	second := sh.statement(cmd.Y)
	if first == presumed && second == succeeded {
		return presumed
	}
	return second
}

func (sh *Shell) subshell(cmd *syntax.Subshell) status {
	outer := maps.Clone(sh.variables)
	sh.steps += len(outer)
	result := sh.statements(cmd.Stmts)
	sh.variables, sh.leaving = outer, noJump
	return result
}

func (sh *Shell) branch(cmd *syntax.IfClause) {
	if cmd == nil {
		return
	}
	switch sh.condition(cmd, cmd.Cond...) {
	case succeeded: // as the empty condition of "else" does
		sh.statements(cmd.Then)
	case failed:
		sh.branch(cmd.Else)
	default:
		sh.perhaps(cmd, func() { sh.statements(cmd.Then) })
		sh.perhaps(cmd, func() { sh.branch(cmd.Else) })
	}
}

func (sh *Shell) choose(cmd *syntax.CaseClause) {
	subject := sh.literal(cmd.Word)
	sure := true
	for _, item := range cmd.Items {
		match := failed
		for _, pattern := range item.Patterns {
			if result := sh.matches(subject, pattern); result != failed && match != succeeded {
				match = result
			}
		}
		if match == succeeded && sure && item.Op == syntax.Break {
			sh.statements(item.Stmts)
			return
		}
		if match != failed || !sure {
			sure = false
			sh.perhaps(cmd, func() { sh.statements(item.Stmts) })
		}
	}
}

// loop follows a body for as long as again says so. Once that is undecided, one more
// round shows all that any further ones could do.
func (sh *Shell) loop(cmd syntax.Command, body []*syntax.Stmt, again func() status) {
	doubt, mayLeave := sh.doubt, sh.mayLeave
	sh.mayLeave = false
	for sh.leaving == noJump && sh.err == nil {
		result := again()
		if result == failed {
			break
		}
		if result != succeeded || sh.mayLeave {
			sh.perhaps(cmd, func() { sh.statements(body) })
			break
		}
		sh.statements(body)
		if sh.leaving == continueLoop {
			sh.leaving = noJump
		}
	}
	if sh.leaving == breakLoop {
		sh.leaving = noJump
	}
	sh.doubt, sh.mayLeave = doubt, mayLeave
}

func (sh *Shell) whileLoop(cmd *syntax.WhileClause) {
	// A loop that goes on for longer is waiting for something outside the text.
	const patience = 10_000
	rounds := 0
	sh.loop(cmd, cmd.Do, func() status {
		rounds++
		result := sh.condition(nil, cmd.Cond...)
		switch {
		case rounds > patience:
			return undecided
		case cmd.Until:
			return result.negated()
		}
		return result
	})
}

func (sh *Shell) forLoop(cmd *syntax.ForClause) {
	switch head := cmd.Loop.(type) {
	case *syntax.CStyleLoop:
		step := head.Init
		sh.loop(cmd, cmd.Do, func() status {
			sh.calculate(step)
			step = head.Post
			return sh.calculate(head.Cond)
		})
	case *syntax.WordIter:
		items, counted := sh.items(head)
		sh.loop(cmd, cmd.Do, func() status {
			if !counted || cmd.Select {
				sh.forget(head.Name.Value)
				return undecided
			}
			if len(items) == 0 {
				return failed
			}
			sh.set(head.Name.Value, scalar(items[0]))
			items = items[1:]
			return succeeded
		})
	}
}

// items returns what a loop runs over, and whether it is known how many there are.
func (sh *Shell) items(head *syntax.WordIter) (items []string, counted bool) {
	if !head.InPos.IsValid() {
		return sh.args, sh.depth > 0
	}
	for _, w := range head.Items {
		fields := sh.fields(w)
		if strings.ContainsAny(w.Lit(), "*?") {
			return nil, false // the names of files
		}
		items = append(items, fields...)
	}
	for _, item := range items {
		// Several unknown values are one thing each, but a single one is a list.
		if strings.HasPrefix(item, unknownStart) && (len(items) == 1 || strings.ContainsAny(item, "(`@*")) {
			return nil, false
		}
	}
	return items, true
}

func (sh *Shell) callFunction(f function, at Place, args []string) status {
	if sh.depth == maxDepth {
		sh.failf(at, "functions call each other more than %d deep", maxDepth)
		return failed
	}
	outer, source := sh.frame, sh.source
	locals := map[string]expand.Variable{}
	for node := range syntax.Preorder(f.body) {
		sh.steps++
		if declaration, ok := node.(*syntax.DeclClause); ok && declaration.Variant.Value == "local" {
			for _, a := range declaration.Args {
				if a.Name != nil {
					locals[a.Name.Value] = sh.variables[a.Name.Value]
				}
			}
		}
	}
	sh.args, sh.depth, sh.source, sh.guard = args, sh.depth+1, f.source, nil
	result := sh.statement(f.body)
	maps.Copy(sh.variables, locals)
	if sh.leaving == exitShell {
		outer.leaving = exitShell
	}
	sh.frame, sh.source = outer, source
	if strings.Contains(f.source.textOf(f.body), "return") {
		return presumed // since a return that may not happen is passed over
	}
	return result
}
