package pcs

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/text/suggest"
)

// expansion removes quotes and replaces the variables that the text itself has
// set. It never looks at the environment or at files.
type expansion struct {
	*shell
	fields []word
	// current is the field being built from the word at start. It exists, even
	// if it is empty, once started.
	current strings.Builder
	start   word
	started bool
	// unknown is the first part of that field whose value only a real shell could tell.
	unknown syntax.WordPart
}

// variable is the value of a shell variable.
type variable struct {
	text string
	// partial says that the fields of text that have a "$" are unknown.
	partial bool
}

// unknownValue is that of a variable that only a real shell could tell.
func unknownValue() variable { return variable{"$", true} }

// quoting is the context in which a part of a word stands.
type quoting int

const (
	unquoted quoting = iota
	unsplit          // unquoted, in the value of an assignment
	doubleQuoted
)

func (e *expansion) word(w *syntax.Word) {
	e.start = e.at(w.Pos())
	braced := *w
	syntax.SplitBraces(&braced)
	if slices.ContainsFunc(braced.Parts, func(p syntax.WordPart) bool { _, ok := p.(*syntax.BraceExp); return ok }) {
		e.unknown = w.Parts[0]
	}
	e.parts(w.Parts, unquoted)
	e.endField()
}

func (e *expansion) parts(parts []syntax.WordPart, q quoting) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if q == unquoted && !e.started {
				// Lines that were joined on a web page leave "a \ b".
				text = strings.TrimPrefix(text, `\ `)
			}
			if text != "" {
				e.add(unescape(text, q))
			}
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				e.addUnknown(part)
			} else {
				e.add(part.Value)
			}
		case *syntax.DblQuoted:
			e.add("")
			e.parts(part.Parts, doubleQuoted)
		case *syntax.ParamExp:
			e.variable(part, q)
		default:
			e.addUnknown(part)
		}
	}
}

func (e *expansion) variable(ref *syntax.ParamExp, q quoting) {
	v, set := e.lookUp(ref)
	switch {
	case !set, v.partial && q == doubleQuoted:
		e.addUnknown(ref)
	case q != unquoted:
		if e.add(v.text); v.partial {
			e.unknown = ref
		}
	default:
		for rest := v.text; rest != ""; {
			end := strings.IndexAny(rest, " \t\n")
			if end < 0 {
				end = len(rest)
			}
			if v.partial && strings.Contains(rest[:end], "$") {
				e.charge(end)
				e.addUnknown(ref)
			} else if end > 0 {
				e.add(rest[:end])
			}
			if rest = rest[end:]; rest != "" {
				e.charge(1)
				e.endField()
				rest = rest[1:]
			}
		}
	}
}

// lookUp returns the value of $NAME, ${NAME} or ${NAME:-default}.
func (e *expansion) lookUp(ref *syntax.ParamExp) (v variable, set bool) {
	if ref.Exp == nil || ref.Param == nil || !strings.HasPrefix(e.textOf(ref), "${"+ref.Param.Value+ref.Exp.Op.String()) {
		v, set = e.variables[e.variableName(ref)]
		return v, set
	}
	op := ref.Exp.Op.String()
	v, set = e.variables[ref.Param.Value]
	switch {
	case !slices.Contains([]string{"-", ":-", "=", ":="}, op):
		return variable{}, false
	case set && (v.text != "" || op[0] != ':'):
		return v, true
	}
	v = e.valueOf(ref.Exp.Word, e.start)
	if strings.HasSuffix(op, "=") {
		e.variables[ref.Param.Value] = v
	}
	return v, true
}

// valueOf expands what is assigned to a variable.
func (sh *shell) valueOf(w *syntax.Word, at word) variable {
	e := expansion{shell: sh, start: at}
	if w != nil {
		e.parts(w.Parts, unsplit)
	}
	return variable{e.current.String(), e.unknown != nil}
}

// variableName returns the name in $NAME or ${NAME}, and nothing for any other
// kind of expansion.
func (sh *shell) variableName(part syntax.WordPart) string {
	ref, ok := part.(*syntax.ParamExp)
	if !ok || ref.Param == nil || !ref.Short && sh.textOf(ref) != "${"+ref.Param.Value+"}" {
		return ""
	}
	return ref.Param.Value
}

func (e *expansion) add(text string) {
	e.charge(len(text))
	e.current.WriteString(strings.ReplaceAll(text, hiddenHash, "#"))
	e.started = true
}

func (e *expansion) charge(bytes int) {
	if e.bytes += bytes; e.bytes > maxText {
		e.failf(e.start, "variables expand to more than %d MiB", maxText>>20)
	}
}

func (e *expansion) addUnknown(part syntax.WordPart) {
	if e.unknown == nil {
		e.unknown = part
	}
	e.add("$" + e.variableName(part))
}

func (e *expansion) endField() {
	if !e.started {
		return
	}
	if e.words++; e.words > maxWords {
		e.failf(e.start, "more than %d words", maxWords)
	}
	field := e.start.with(e.current.String())
	field.unknown = e.unknown
	e.fields = append(e.fields, field)
	e.current.Reset()
	e.started, e.unknown = false, nil
}

// refuseUnknown fails if the effect of a command depends on an unknown value.
// The name of a scratch file or a password for "host auth" does not matter.
func (sh *shell) refuseUnknown(c *command, all []word) {
	if !slices.ContainsFunc(all, func(w word) bool { return w.unknown != nil }) || c.isIdle() {
		return
	}
	for i, w := range all {
		if w.unknown != nil && i > 0 && all[i-1].text != "-f" && !strings.HasPrefix(w.text, "--wait=") {
			sh.failUnknown(w.unknown)
		}
	}
}

func (sh *shell) failUnknown(part syntax.WordPart) {
	at := sh.at(part.Pos())
	if name := sh.variableName(part); name != "" {
		hint := suggest.Hint(name, without(slices.Sorted(maps.Keys(sh.variables)), name))
		sh.failf(at, "$%s is not set to a fixed value in this text%s; to mean a dollar sign, put it in single quotes", name, hint)
	}
	sh.failf(at, "only a shell could tell the value of %.60q, and nothing is executed: write the value out", sh.textOf(part))
}

// unescape removes the backslashes that protect a character.
func unescape(text string, q quoting) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (q != doubleQuoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
