package pcs

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/suggest"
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
	// unknown is the first part whose value only a real shell could tell.
	unknown syntax.WordPart
}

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
	if e.unknown == nil && slices.ContainsFunc(braced.Parts, func(p syntax.WordPart) bool { _, ok := p.(*syntax.BraceExp); return ok }) {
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
	value, set := e.variables[e.variableName(ref)]
	switch {
	case !set:
		e.addUnknown(ref)
	case q != unquoted:
		e.add(value)
	default:
		for {
			blank := strings.IndexAny(value, " \t\n")
			if blank < 0 {
				break
			}
			if blank > 0 {
				e.add(value[:blank])
			}
			e.charge(1)
			e.endField()
			value = value[blank+1:]
		}
		if value != "" {
			e.add(value)
		}
	}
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
	e.fields = append(e.fields, e.start.with(e.current.String()))
	e.current.Reset()
	e.started = false
}

func (sh *shell) failUnknown(part syntax.WordPart) {
	at := sh.at(part.Pos())
	if name := sh.variableName(part); name != "" {
		hint := suggest.Hint(name, slices.Sorted(maps.Keys(sh.variables)))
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
