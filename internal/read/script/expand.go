package script

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

func scalar(text string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: text}
}

func array(items []string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: items}
}

// set gives a variable a value, which is unknown if the assignment may not run.
func (sh *Shell) set(name string, v expand.Variable) {
	if sh.doubt != 0 {
		v = scalar(unknown("$" + name))
	}
	if !sh.looking {
		sh.variables[name] = v
	}
}

// forget gives a variable a value that only a real shell could tell.
func (sh *Shell) forget(name string) { sh.set(name, scalar(unknown("$"+name))) }

func (sh *Shell) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		if a.Name == nil || a.Naked {
			continue
		}
		name := a.Name.Value
		old := sh.variables[name]
		switch {
		case a.Index != nil, a.Array != nil && slices.ContainsFunc(a.Array.Elems, isKeyed):
			sh.forget(name)
		case a.Array != nil:
			var items []string
			if a.Append {
				items = slices.Clip(old.List)
			}
			for _, item := range a.Array.Elems {
				items = append(items, sh.fields(item.Value)...)
			}
			sh.charge(len(items), sh.at(a.Pos()))
			sh.set(name, array(items))
		case a.Append:
			sh.charge(len(old.Str), sh.at(a.Pos()))
			sh.set(name, scalar(old.Str+sh.unsplit(a.Value)))
		default:
			value := sh.unsplit(a.Value)
			if strings.HasPrefix(value, unknownStart) && strings.Index(value, unknownEnd) == len(value)-1 && strings.ContainsAny(value, "(`123456789") {
				value = unknown("$" + name) // a better name for it
			}
			sh.set(name, scalar(value))
		}
	}
}

func isKeyed(item *syntax.ArrayElem) bool { return item.Index != nil || item.Value == nil }

// scope is the environment in which one word is expanded.
type scope struct {
	*Shell
	// missing has a value for the variables that the word needs and the text does not set.
	missing map[string]expand.Variable
}

func (s scope) Get(name string) expand.Variable {
	if user, isHome := strings.CutPrefix(name, "HOME "); isHome {
		return scalar("~" + user) // or else it would be looked up
	}
	if v, isMissing := s.missing[name]; isMissing {
		return v
	}
	n, err := strconv.Atoi(name)
	switch {
	case s.depth == 0:
	case name == "@" || name == "*":
		return array(s.args)
	case name == "#":
		return scalar(strconv.Itoa(len(s.args)))
	case err == nil && 0 < n && n <= len(s.args):
		return scalar(s.args[n-1])
	case err == nil && n > 0:
		return scalar("")
	}
	return s.variables[name]
}

func (s scope) Each(visit func(string, expand.Variable) bool) {
	for _, name := range slices.Sorted(maps.Keys(s.variables)) {
		if !visit(name, s.variables[name]) {
			return
		}
	}
}

func (s scope) Set(name string, v expand.Variable) error {
	s.set(name, v)
	return nil
}

// prepare returns the settings with which a node can be expanded, or nil if its
// value cannot be worked out.
func (sh *Shell) prepare(node syntax.Node) *expand.Config {
	s := scope{Shell: sh, missing: map[string]expand.Variable{}}
	at, known := sh.at(node.Pos()), sh.err == nil
	syntax.Walk(node, func(node syntax.Node) bool {
		known = known && sh.step(at)
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.ArithmExp:
			known = known && s.isCalculable(node.X)
		case *syntax.ParamExp:
			known = known && s.admit(node, at)
		}
		return known
	})
	if !known || sh.err != nil {
		return nil
	}
	return &expand.Config{
		Env:       s,
		CmdSubst:  sh.substitute,
		ProcSubst: func(p *syntax.ProcSubst) (string, error) { return unknown(sh.textOf(p)), nil },
	}
}

// admit makes ready the variable of a reference, and reports whether its value can
// be worked out, be it with unknown parts.
func (s scope) admit(ref *syntax.ParamExp, at Place) bool {
	if ref.Param == nil || ref.Excl || ref.Names != 0 {
		return false
	}
	name := ref.Param.Value
	op := ""
	if ref.Exp != nil {
		op = ref.Exp.Op.String()
	}
	v := s.Get(name)
	switch {
	case v.IsSet(), pasted.IsOneOf(op, "- :- = := + :+"):
	case name == "id" || name == "role":
		s.missing[name] = scalar("$" + name) // the crm shell's own, which people forget to protect
	case name == "@" || name == "*":
		s.missing[name] = array([]string{unknown("$@")})
	default:
		s.missing[name] = scalar(unknown("$" + name))
	}

	v = s.Get(name)
	value := v.Str + strings.Join(v.List, " ")
	size := len(value)
	if ref.Repl != nil {
		if ref.Repl.With != nil && ref.Repl.With.Lit() == "" {
			return false
		}
		size *= len(s.textOf(ref))
	}
	s.charge(size, at)
	whole := ref.Index == nil || pasted.IsOneOf(s.textOf(ref.Index), "@ *")
	sliceable := ref.Slice == nil || s.isCalculable(ref.Slice.Offset) && s.isCalculable(ref.Slice.Length)
	if !sliceable || !whole && !s.isCalculable(ref.Index) {
		return false
	}
	cuts := ref.Length || ref.Slice != nil || ref.Repl != nil || op != "" && !pasted.IsOneOf(op, "- :- = := ? :? , ,, ^ ^^")
	return !isUnknown(value) || !cuts && (whole || v.Kind == expand.Indexed)
}

// isCalculable reports whether all the variables that an expression reads are numbers.
func (s scope) isCalculable(expr syntax.ArithmExpr) bool {
	switch expr := expr.(type) {
	case nil:
		return true
	case *syntax.ParenArithm:
		return s.isCalculable(expr.X)
	case *syntax.UnaryArithm:
		return s.isCalculable(expr.X)
	case *syntax.BinaryArithm:
		return expr.Op != syntax.Pow && (expr.Op == syntax.Assgn || s.isCalculable(expr.X)) && s.isCalculable(expr.Y)
	case *syntax.Word:
		if inner, isNested := expr.Parts[0].(*syntax.ArithmExp); isNested && len(expr.Parts) == 1 {
			return s.isCalculable(inner.X)
		}
		text := s.unsplit(expr)
		if syntax.ValidName(text) {
			text = s.Get(text).Str
		}
		_, err := strconv.Atoi(text)
		return err == nil
	}
	return false
}

// substitute prints what "seq" and "which" would. Any other program's output is unknown.
func (sh *Shell) substitute(w io.Writer, cmd *syntax.CmdSubst) error {
	text, known := "", false
	if len(cmd.Stmts) == 1 {
		text, known = sh.outputOf(cmd.Stmts[0].Cmd)
	}
	if !known {
		text = unknown(sh.textOf(cmd))
	}
	_, err := io.WriteString(w, text)
	return err
}

func (sh *Shell) outputOf(cmd syntax.Command) (text string, known bool) {
	call, _ := cmd.(*syntax.CallExpr)
	if call == nil || len(call.Args) < 2 || len(call.Args) > 3 {
		return "", false
	}
	program, last := call.Args[0].Lit(), call.Args[len(call.Args)-1].Lit()
	if program == "seq" {
		return sh.sequence(call)
	}
	return last, pasted.IsOneOf(program, "which command type") && sh.tools[last] != nil
}

func (sh *Shell) sequence(call *syntax.CallExpr) (text string, counted bool) {
	bounds := []int64{1}
	for _, arg := range call.Args[1:] {
		n, err := strconv.ParseInt(sh.unsplit(arg), 10, 16)
		if err != nil {
			return "", false
		}
		bounds = append(bounds, n)
	}
	var numbers strings.Builder
	for n := bounds[len(bounds)-2]; n <= bounds[len(bounds)-1]; n++ {
		fmt.Fprintln(&numbers, n)
	}
	sh.charge(numbers.Len(), sh.at(call.Pos()))
	return numbers.String(), true
}

// fields expands a word into those that a program gets, with their unknown parts marked.
func (sh *Shell) fields(w *syntax.Word) []string {
	at := sh.at(w.Pos())
	fields := []string{w.Lit()}
	if fields[0] == "" || strings.ContainsAny(fields[0], `\{`) {
		fields = sh.expandFields(w, at)
	}
	sh.words += len(fields)
	if sh.words > maxWords {
		sh.failf(at, "more than %d words", maxWords)
		return nil
	}
	return fields
}

func (sh *Shell) expandFields(w *syntax.Word, at Place) (fields []string) {
	config := sh.prepare(w)
	if config == nil {
		return []string{unknown(sh.textOf(w))}
	}
	for field, err := range expand.FieldsSeq(config, w) {
		if err != nil || sh.err != nil {
			return []string{unknown(sh.textOf(w))}
		}
		if len(fields) > 0 {
			sh.charge(len(field), at) // braces multiply what has been charged once
		}
		fields = append(fields, field)
	}
	return fields
}

// unsplit expands a word where the shell does not split it, as in an assignment.
func (sh *Shell) unsplit(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	if config := sh.prepare(w); config != nil {
		if text, err := expand.Literal(config, w); err == nil {
			return text
		}
	}
	return unknown(sh.textOf(w))
}

func (sh *Shell) literal(w *syntax.Word) Word { return sh.word(sh.unsplit(w), sh.at(w.Pos())) }

// expandLine returns the line at index i as a shell passes it on from a here-document.
func (sh *Shell) expandLine(i int) string {
	text, continued := strings.CutSuffix(sh.Lines[i].Text, `\`)
	outer := sh.source
	defer func() { sh.source = outer }()
	sh.source = &source{Text: sh.Text, typed: Span{i, i + 1}, text: []byte(text)}
	if strings.Count(text, "(")+strings.Count(text, "{") > maxBrackets || strings.ContainsFunc(text, isReserved) {
		return sh.Lines[i].Text
	}
	w, err := syntax.NewParser().Document(strings.NewReader(text))
	if err != nil || w == nil {
		return sh.Lines[i].Text
	}
	var line strings.Builder
	for _, part := range w.Parts {
		line.WriteString(sh.expandPart(part))
	}
	if continued {
		line.WriteByte('\\')
	}
	return sh.resolveLine(line.String(), i+1)
}

func (sh *Shell) expandPart(part syntax.WordPart) string {
	if config := sh.prepare(part); config != nil {
		if text, err := expand.Document(config, &syntax.Word{Parts: []syntax.WordPart{part}}); err == nil {
			return text
		}
	}
	return unknown(sh.textOf(part))
}

func (sh *Shell) charge(bytes int, at Place) {
	sh.bytes += bytes
	if sh.bytes > MaxText {
		sh.failf(at, "variables expand to more than %d MiB", MaxText>>20)
	}
}
