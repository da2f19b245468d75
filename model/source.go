package model

import "strconv"

// Source is what a reader remembers of the file a cluster came from.
type Source interface {
	// Locate finds the element with the given ID, or the node with that name.
	// If there is none, the position has only a file.
	Locate(id string) Position
	// Warnings lists what the reader ignored or converted.
	Warnings() []Warning
	// Assumptions lists what the reader took for granted, because the file does
	// not show it.
	Assumptions() []Assumption
}

// Position is a place in a file. Lines count from 1; zero means unknown.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// String returns "file:line", or as much of it as is known.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.File == "":
		return "line " + strconv.Itoa(p.Line)
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Warning is a problem that Pacemaker would log and survive.
type Warning struct {
	Kind WarningKind `json:"kind"`
	// Position is where a reader met the problem. The scheduler's warnings have
	// none: [Source.Locate] finds their element.
	Position
	// Element is the ID of the element at fault, if there is one.
	Element string `json:"element,omitempty"`
	// Message says what is wrong and what is done about it.
	Message string `json:"message"`
}

// String returns the message, after the line and the element if they are known.
func (w Warning) String() string {
	text := w.Message
	if w.Element != "" {
		text = w.Element + ": " + text
	}
	if w.Line > 0 {
		text = Position{Line: w.Line}.String() + ": " + text
	}
	return text
}

// WarningKind classifies a [Warning].
type WarningKind string

// The kinds of warning.
const (
	// InvalidValue is a value that cannot be read; its default is used.
	InvalidValue WarningKind = "invalid-value"
	// UnknownReference is a name that refers to nothing.
	UnknownReference WarningKind = "unknown-reference"
	// Ignored is an element or setting that has no effect.
	Ignored WarningKind = "ignored"
	// Conflict is a setting that another one overrules.
	Conflict WarningKind = "conflict"
	// Deprecated is an old form that is still honoured.
	Deprecated WarningKind = "deprecated"
	// NewerVersion is input from a release after Pacemaker 3.0.0.
	NewerVersion WarningKind = "newer-version"
	// Unsafe is a state in which the cluster cannot protect its data.
	Unsafe WarningKind = "unsafe"
)

// ReadError says where and why a file could not be read.
type ReadError struct {
	Position
	// Column counts characters from 1; zero means unknown.
	Column int
	// Excerpt is the offending line, if showing it helps.
	Excerpt string
	Err     error
}

// Error returns one line: "file:line:column: cause".
func (e *ReadError) Error() string {
	where := e.String()
	if e.Line > 0 && e.Column > 0 {
		where += ":" + strconv.Itoa(e.Column)
	}
	cause := "cannot be read"
	if e.Err != nil {
		cause = e.Err.Error()
	}
	if where == "" {
		return cause
	}
	return where + ": " + cause
}

// Unwrap returns the cause.
func (e *ReadError) Unwrap() error { return e.Err }
