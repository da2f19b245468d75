package crmsh

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pacesim/pacesim/internal/pasted"
	"github.com/pacesim/pacesim/model"
)

// position is a line, counted from 1, and a byte offset into its text.
type position struct{ line, offset int }

// problem is a fault in the text, before it is dressed as a [model.ReadError].
type problem struct {
	at      position
	message string
	// incomplete says that more words could have mended the statement.
	incomplete bool
}

func (p *problem) Error() string { return p.message }

func problemAt(at position, format string, args ...any) *problem {
	return &problem{at: at, message: fmt.Sprintf(format, args...)}
}

const wrapAdvice = "if a line was wrapped, end its first part with a backslash"

// quoted makes the user's text fit for a message: short and free of controls.
func quoted(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return strconv.Quote(text)
}

// file is the text being read, and what has been noted about it.
type file struct {
	lines    []pasted.Line
	source   *pasted.Source
	warnings int
}

func (f *file) warn(at position, format string, args ...any) {
	if f.warnings++; f.warnings > maxWarnings {
		return
	} else if f.warnings == maxWarnings {
		format, args = "there are no warnings about this line and later ones, since there were so many", nil
	}
	f.source.Warn(model.Warning{
		Kind:    model.Ignored,
		Message: "line " + strconv.Itoa(at.line) + ": " + fmt.Sprintf(format, args...),
	})
}

func (f *file) readError(err error) *model.ReadError {
	located := &model.ReadError{Position: model.Position{File: f.source.File}, Err: err}
	var p *problem
	if !errors.As(err, &p) || p.at.line == 0 {
		return located
	}
	line := f.lines[p.at.line-1]
	located.Line = p.at.line
	located.Column = 1 + utf8.RuneCountInString(line.Prefix+line.Text[:min(p.at.offset, len(line.Text))])
	const longestExcerpt = 400
	if text := line.Prefix + line.Text; len(text) <= longestExcerpt {
		// One character for another, so that the column still points at the fault.
		located.Excerpt = strings.Map(func(r rune) rune {
			if unicode.IsGraphic(r) {
				return r
			}
			return ' '
		}, text)
	}
	return located
}
