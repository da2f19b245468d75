package pcs

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// document is the text being read, and the place to report on it.
type document struct {
	*pasted.Source
	lines []pasted.Line
	// prompted says that the text is a transcript, not a script.
	prompted bool
}

// word is a word after the shell's quoting and expansion, and where it began.
type word struct {
	text string
	// line counts from 1. So does column, in bytes of the line's Text.
	line, column int
	// unknown is a part of the word whose value only a real shell could tell.
	unknown syntax.WordPart
}

// with returns other text at the same place, such as a part of the word.
func (w word) with(text string) word {
	w.text = text
	return w
}

// bailout carries the first error out of the parser, as a panic that Parse
// recovers.
type bailout struct{ err *model.ReadError }

// failf ends the reading with an error at the given word.
func (d *document) failf(at word, format string, args ...any) {
	panic(bailout{d.ErrorAt(d.lines, at.line, at.column-1, fmt.Errorf(format, args...))})
}

func (d *document) warnf(kind model.WarningKind, line int, format string, args ...any) {
	d.Warn(model.Warning{Kind: kind, Position: model.Position{File: d.File, Line: line}, Message: fmt.Sprintf(format, args...)})
}

// checkCharacters fails if XML, and so a cluster, could not hold the word.
func (d *document) checkCharacters(w word) {
	forbidden := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' || r == 0xfffe || r == 0xffff }
	if !utf8.ValidString(w.text) || strings.ContainsFunc(w.text, forbidden) {
		d.failf(w, "%.60q has a character that a cluster cannot store", w.text)
	}
}

// continued reports whether the line at index i ends in a backslash that joins
// the next one to it.
func (d *document) continued(i int) bool {
	text := d.lines[i].Text
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 && !isComment(text)
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") && !isBuiltinAttribute(line)
}

func isBuiltinAttribute(text string) bool {
	for _, name := range []string{"#uname ", "#id ", "#kind ", "#is_dc ", "#cluster-name ", "#site-name ", "#role "} {
		if strings.HasPrefix(text, name) {
			return true
		}
	}
	return false
}
