package secret

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pacesim/pacesim/model"
)

// reach is how many bytes are kept on each side of the fault in a long line. It is
// well beyond what is shown, so that a value is not parted from its name.
const reach = 2000

// Error hides the credentials in an error's message and, if it is a
// [*model.ReadError], in the line that it quotes. What it returns matches the same
// targets of [errors.Is].
func Error(err error) error {
	read, located := errors.AsType[*model.ReadError](err)
	if !located || read.Err == nil {
		return reworded(err, nil)
	}
	shown := *read
	var values []string
	shown.Excerpt, values = excerpt(read.Excerpt, read.Column)
	shown.Err = reworded(read.Err, values)
	if message := err.Error(); message != read.Error() {
		return &hiddenError{Text(strings.Replace(message, read.Error(), shown.Error(), 1)), []error{&shown, err}}
	}
	return &shown
}

// hiddenError is an error with another message.
type hiddenError struct {
	message string
	causes  []error
}

func (e *hiddenError) Error() string   { return e.message }
func (e *hiddenError) Unwrap() []error { return e.causes }

// reworded hides in an error's message what it marks as a credential, and the values
// that are known to be.
func reworded(err error, values []string) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	spans := marked(message)
	for _, value := range values {
		spans = append(spans, occurrences(message, value, Hidden, false)...)
	}
	if len(spans) == 0 {
		return err
	}
	return &hiddenError{replace(message, spans), []error{err}}
}

// excerpt hides the credentials in a line of a file, and returns them. It writes an
// asterisk for each character, so that the column still holds.
func excerpt(line string, column int) (shown string, values []string) {
	runes := []rune(line)
	at := min(max(column, 0), len(runes))
	start, end := max(at-reach, 0), min(at+reach, len(runes))
	near := string(runes[start:end])
	spans := merged(slices.Concat(marked(near), pairValues(near)))
	for i, s := range spans {
		value := near[s.start:s.end]
		values = append(values, value)
		spans[i].standIn = strings.Repeat("*", utf8.RuneCountInString(value))
	}
	return strings.Repeat(" ", start) + replace(near, spans), values
}
