package crmsh

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

type position = script.Place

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
	*script.Text
	shell *script.Shell
	// unread is the first statement that was taken for some command's output.
	unread position
}

func (f *file) warn(at position, format string, args ...any) {
	f.Warnf(model.Ignored, at.Line(), format, args...)
}

// readError returns any error as a [*model.ReadError].
func (f *file) readError(err error) error {
	if p, ok := errors.AsType[*problem](err); ok {
		return f.Errorf(p.at, "%w", err)
	}
	return err
}
