// Package script follows a shell script, or a transcript from a terminal, as a shell
// would, and finds the calls of the tools that configure a cluster. It never runs a
// program, and never looks at the environment or at files.
//
// It holds what the readers of crm and pcs text share: prompts, variables, conditions
// and loops, commands that failed, and what is assumed of a fragment.
package script

import (
	"fmt"
	"math/bits"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// Limits, far above real use, that bound time and memory.
const (
	// MaxText is the bytes of a text, before and after variables are expanded.
	MaxText  = 16 << 20
	MaxLines = 1_000_000

	maxStatement = 256 << 10 // bytes of one shell statement
	maxBrackets  = 4_000     // of one shell statement
	maxCalls     = 50_000
	maxWords     = 1_000_000
	maxSteps     = 3_000_000 // statements, and parts of words, followed
	maxNesting   = 5_000
	maxDepth     = 100   // functions within functions
	maxNotes     = 1_000 // warnings and assumptions
)

// Place is a line, counted from 1, and a byte of its text. It is one number, so that
// it can be the offset of an XML element. Zero is no place.
type Place int

const (
	lineBits   = 20
	offsetBits = bits.UintSize - 1 - lineBits
)

// At returns the place of a byte in a line.
func At(line, offset int) Place {
	return Place(line<<offsetBits | min(max(offset, 0), 1<<offsetBits-1))
}

// Line counts from 1.
func (p Place) Line() int { return int(p >> offsetBits) }

// Offset counts from 0.
func (p Place) Offset() int { return int(p & (1<<offsetBits - 1)) }

// Span is a range of lines, by index.
type Span struct{ From, To int }

// Text is what is being read, and the place to report on it.
type Text struct {
	*pasted.Source
	Lines []pasted.Line

	// noted keeps a loop from saying the same thing twice.
	noted map[string]bool
	// used has the names of the variables that the text refers to, once that is asked.
	used map[string]bool
	// guesses are the words that rest on an unknown value, by place and by what they
	// could become in a configuration.
	guessAt map[Place]Word
	guessOf map[string]Word
}

// New splits text into lines. Messages call it name.
func New(name, text string) (*Text, error) {
	if len(text) > MaxText || max(strings.Count(text, "\n"), strings.Count(text, "\r")) > MaxLines {
		return nil, &model.ReadError{
			Position: model.Position{File: name},
			Err:      fmt.Errorf("a text of crm or pcs commands may have at most %d MiB and %d lines", MaxText>>20, MaxLines),
		}
	}
	return &Text{Source: &pasted.Source{File: name}, Lines: pasted.Lines(text)}, nil
}

// Afresh returns the same text, with nothing reported on it yet.
func (t *Text) Afresh() *Text {
	return &Text{Source: &pasted.Source{File: t.File}, Lines: t.Lines, guessAt: t.guessAt, guessOf: t.guessOf}
}

// Position returns a place as the model has it.
func (t *Text) Position(at Place) model.Position {
	return model.Position{File: t.File, Line: at.Line()}
}

// Errorf returns a [*model.ReadError]. If the word at fault rests on an unknown
// value, it says so, since that is then the true cause.
func (t *Text) Errorf(at Place, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if w, guessed := t.guessAt[at]; guessed {
		err = fmt.Errorf("%s (%w)", w.advice, err)
	}
	return t.ErrorAt(t.Lines, at.Line(), at.Offset(), err)
}

// Warnf records something that was ignored or converted.
func (t *Text) Warnf(kind model.WarningKind, line int, format string, args ...any) {
	warning := model.Warning{Kind: kind, Position: t.Position(At(line, 0)), Message: fmt.Sprintf(format, args...)}
	if !t.isNews(warning.String()) {
		return
	}
	if len(t.noted) == maxNotes {
		warning.Message = "there are no warnings about this line and later ones, since there were so many"
	}
	t.Warn(warning)
}

// Assumef records something that was taken for granted.
func (t *Text) Assumef(kind model.AssumptionKind, subjects []string, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if kind != model.AssumedConfiguration || t.isNews(message) {
		t.Assume(model.Assumption{Kind: kind, Subjects: subjects, Message: message})
	}
}

func (t *Text) isNews(note string) bool {
	if t.noted[note] || len(t.noted) == maxNotes {
		return false
	}
	if t.noted == nil {
		t.noted = map[string]bool{}
	}
	t.noted[note] = true
	return true
}

// firstField returns the first blank-separated field of text, or nothing.
func firstField(text string) string {
	for field := range strings.FieldsSeq(text) {
		return field
	}
	return ""
}

// UsesVariable reports whether the text has $name or ${name} anywhere, which tells an
// assignment from a pair that was wrapped off a command.
func (t *Text) UsesVariable(name string) bool {
	if t.used == nil {
		t.used = map[string]bool{}
		for _, line := range t.Lines {
			for _, use := range strings.Split(line.Text, "$")[1:] {
				use = strings.TrimLeft(use, "{#")
				rest := strings.TrimLeftFunc(use, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
				t.used[use[:len(use)-len(rest)]] = true
			}
		}
	}
	return t.used[name]
}
