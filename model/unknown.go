package model

import (
	"errors"
	"fmt"

	"github.com/pacesim/pacesim/internal/text/suggest"
)

// ErrUnknownName is in every error for a node, resource, ticket or cluster option
// that an event or a question names, and that does not exist.
var ErrUnknownName = errors.New("unknown name")

// NameKind is what a name was expected to stand for.
type NameKind string

// The kinds of name.
const (
	NodeName           NameKind = "node"
	ResourceName       NameKind = "resource"
	ResourceOrNodeName NameKind = "resource or node"
	TicketName         NameKind = "ticket"
	OptionName         NameKind = "cluster option"
)

// UnknownNameError tells which name does not exist. It wraps [ErrUnknownName].
type UnknownNameError struct {
	Kind NameKind
	Name string
	// Suggestion is the name that was probably meant, or empty.
	Suggestion string
}

// UnknownName returns an [*UnknownNameError] that suggests the closest of the known
// names, if any is close.
func UnknownName(kind NameKind, name string, known []string) error {
	closest, _ := suggest.Closest(name, known)
	return &UnknownNameError{Kind: kind, Name: name, Suggestion: closest}
}

func (e *UnknownNameError) Error() string {
	message := fmt.Sprintf("there is no %s %q", e.Kind, e.Name)
	if e.Suggestion == "" {
		return message
	}
	return fmt.Sprintf("%s (did you mean %q?)", message, e.Suggestion)
}

// Unwrap returns [ErrUnknownName].
func (*UnknownNameError) Unwrap() error { return ErrUnknownName }
