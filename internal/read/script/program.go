package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// program returns the words of a call from the program's name on.
func (sh *Shell) program(call *syntax.CallExpr) []Word {
	var words []Word
	for _, arg := range call.Args {
		for _, field := range sh.fields(arg) {
			if field != hiddenBackslash {
				words = append(words, sh.word(field, sh.at(arg.Pos())))
			}
		}
	}
	return words[wrapperLength(Texts(words)):]
}

func (sh *Shell) call(stmt *syntax.Stmt, call *syntax.CallExpr) status {
	sh.ran[call] = true
	if len(call.Args) == 0 {
		sh.assign(call.Assigns)
		if strings.ContainsAny(sh.textOf(call), "(`") {
			return presumed
		}
		return succeeded
	}
	words := sh.program(call)
	if len(words) == 0 {
		return succeeded
	}
	name, args := path.Base(words[0].Text), words[1:]
	if f := sh.functions[words[0].Text]; f.body != nil && call.Args[0].Lit() == name {
		var values []string
		for _, arg := range call.Args[1:] {
			values = append(values, sh.fields(arg)...)
		}
		return sh.callFunction(f, words[0].At, values)
	}
	if sh.tools[name] != nil && (words[0].Unknown == "" || strings.Contains(words[0].Text, "/")) {
		return sh.callTool(&Call{Tool: name, Args: args, At: words[0].At, End: sh.at(call.End())})
	}
	if result, isBuiltin := sh.builtin(name, args); isBuiltin {
		return result
	}
	sh.move(name, args)
	sh.checkOther(stmt, words)
	switch {
	case pasted.IsOneOf(name, "grep egrep fgrep") && sh.piped && len(args) > 0:
		return sh.lookFor(call.Args[len(call.Args)-1], args[len(args)-1], undecided)
	case pasted.IsOneOf(name, "grep egrep fgrep cmp diff pgrep"):
		return undecided
	}
	return presumed
}

func (sh *Shell) callTool(call *Call) status {
	for _, w := range call.Args {
		if _, swallowed, _ := strings.Cut(w.Text, "\n"); sh.tools.CalledIn(swallowed) {
			sh.failf(w.At, "a quote opened here runs over the next %s command", call.Tool)
		}
		if file := sh.files[w.Text]; file != nil {
			call.Files = map[string]*Passage{w.Text: file}
		}
	}
	call.Fed, call.Input, call.Diverted, call.SavedAs = sh.fed, sh.input, sh.diverted, sh.savedAs
	args := Texts(call.Args)
	changes := sh.tools[call.Tool](args)
	switch {
	case changes && sh.doubt != 0:
		sh.failf(call.At, "only a shell could tell whether this runs, because of the loop or condition on line %d: "+
			"give its variables a value at the top, or write the commands out", sh.doubt.Line())
	case sh.doubt != 0:
		return undecided
	case sh.clearsTheWay(args):
		sh.Warnf(model.Ignored, call.At.Line(), "this command fails, as the text allows for: nothing has made %.60q yet", args[2])
		return failed
	case len(sh.calls)+sh.found >= maxCalls:
		sh.failf(call.At, "more than %d commands", maxCalls)
	}
	sh.calls = append(sh.calls, call)
	sh.asked = !changes
	if changes {
		for i, w := range call.Args {
			sh.mentioned[w.Text] = true
			if i == 0 || args[i-1] != "-f" && !strings.HasPrefix(w.Text, "--wait") {
				sh.Guess(w)
			}
		}
		return succeeded
	}
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	asksForOne := len(args) > 2 && pasted.IsOneOf(args[len(args)-2], "show config status locate") && !pasted.IsOneOf(args[0], "status cluster")
	if asksForOne && (!sh.diverted || sh.savedAs != "") {
		return sh.lookFor(nil, call.Args[len(call.Args)-1], presumed)
	}
	return presumed
}

// clearsTheWay recognises "pcs resource delete ip || true" in a script that has yet to make ip.
func (sh *Shell) clearsTheWay(args []string) bool {
	guard, isBinary := sh.guard.(*syntax.BinaryCmd)
	if !isBinary || guard.Op != syntax.OrStmt || sh.Existing || len(args) < 3 {
		return false
	}
	name := strings.TrimSuffix(strings.TrimSuffix(args[2], "-clone"), "-master")
	return pasted.IsOneOf(args[0], "resource stonith") && args[1] == "delete" && !sh.mentioned[name] && !sh.mentioned[args[2]] && !sh.mentioned["--group="+name]
}

// lookFor decides the query in "look for it, or else create it", by which a script can
// be run twice. The cluster starts empty, so it has what the script has made so far.
func (sh *Shell) lookFor(written *syntax.Word, subject Word, otherwise status) status {
	if sh.guard == nil || !sh.asked {
		return otherwise
	}
	if sh.Existing {
		return undecided
	}
	name := strings.Trim(subject.Text, " ^$")
	spelling := name
	if written != nil {
		spelling = strings.Trim(sh.textOf(written), `"' ^`)
	}
	guarded := sh.textOf(sh.guard)
	sh.charge(len(guarded), subject.At)
	switch {
	case sh.mentioned[name]:
		return succeeded
	case !slices.ContainsFunc(strings.Fields(guarded), func(w string) bool { return pasted.IsOneOf(w, "create add setup constraint configure") }):
		return undecided
	case written == nil && strings.Count(guarded, "$") > 1, name != "" && strings.Count(guarded, spelling) > 1:
		return failed
	}
	return otherwise
}

// builtin follows those of the shell's own commands that decide what runs next.
func (sh *Shell) builtin(name string, args []Word) (result status, isBuiltin bool) {
	switch name {
	case "true", ":":
	case "false":
		return failed, true
	case "test", "[":
		if name == "[" && len(args) > 0 {
			args = args[:len(args)-1]
		}
		return testWords(args), true
	case "exit":
		sh.leaving = exitShell
	case "return":
		if sh.depth > 0 {
			sh.leaving = returnFromFunction
		}
	case "break":
		sh.leaving = breakLoop
	case "continue":
		sh.leaving = continueLoop
	case "set":
		for _, arg := range Texts(args) {
			if len(arg) > 1 && strings.ContainsAny(arg[:1], "+-") && strings.Contains(arg, "e") || arg == "errexit" {
				sh.strict = strings.HasPrefix(args[0].Text, "-")
			}
		}
	case "shift":
		sh.args = sh.args[min(1, len(sh.args)):]
	case "unset":
		for _, w := range args {
			sh.set(w.Text, scalar(""))
		}
	case "read", "mapfile", "readarray", "getopts":
		for _, w := range args {
			sh.forget(w.Text)
		}
		return undecided, true
	default:
		return presumed, false
	}
	return succeeded, true
}
