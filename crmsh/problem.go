package crmsh

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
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
	// variables are those that the shell lines read so far have set.
	variables variables
	// unread is the first statement that was taken for some command's output.
	unread position
}

func (f *file) warn(at position, format string, args ...any) {
	if f.warnings++; f.warnings > maxWarnings {
		return
	} else if f.warnings == maxWarnings {
		format, args = "there are no warnings about this line and later ones, since there were so many", nil
	}
	f.source.Warn(model.Warning{
		Kind:     model.Ignored,
		Position: model.Position{File: f.source.File, Line: at.line},
		Message:  fmt.Sprintf(format, args...),
	})
}

func (f *file) readError(err error) *model.ReadError {
	var at position
	if p, ok := errors.AsType[*problem](err); ok {
		at = p.at
	}
	return f.source.ErrorAt(f.lines, at.line, at.offset, err)
}
