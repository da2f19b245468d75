// Package vocab lists the names that mean something to Pacemaker: its cluster
// options, meta-attributes and special node attributes, and the IDs that its
// tools give to constraints.
//
// The names are those of Pacemaker 3.0, with those that 3.0.2 added. The tables
// are shared, and must not be changed.
package vocab

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// Kind says which values a [Setting] takes.
type Kind uint8

// The kinds of value.
const (
	// Text is any value. It also stands for those that nothing here reads.
	Text Kind = iota
	Boolean
	Duration
	// Integer is a whole number, or INFINITY with either sign.
	Integer
	// Choice is one of the setting's words, in any case.
	Choice
	// ExactChoice is one of the setting's words, as it is written there.
	ExactChoice
)

// Setting is a name that Pacemaker reads in a set of name/value pairs.
type Setting struct {
	Name string
	// Newer is the name that later releases prefer, and that wins where both are set.
	Newer string
	Kind  Kind
	// Default is given for the cluster options that the scheduler reads.
	Default string
	Words   []string
	// Automatic marks an option that the cluster sets for itself.
	Automatic bool
	// CloneOnly marks a meta-attribute that means nothing on what is inside a
	// clone, or outside any.
	CloneOnly bool
}

// Accepts reports whether Pacemaker takes text for a value of the setting.
func (s *Setting) Accepts(text string) bool {
	switch s.Kind {
	case Boolean:
		_, ok := model.Bool(text).Value()
		return ok
	case Duration:
		_, ok := value.Interval(text)
		return ok && text != ""
	case Integer:
		_, ok := value.Int(text)
		return ok || text == "INFINITY" || text == "+INFINITY" || text == "-INFINITY"
	case Choice:
		return slices.Contains(s.Words, strings.ToLower(text))
	case ExactChoice:
		return slices.Contains(s.Words, text)
	}
	return true
}

// Table holds the settings of one kind of set. It is searched in order, so the
// common names come first.
type Table []Setting

// Find returns the setting that goes by a name, older or newer, or nil.
func (t Table) Find(name string) *Setting {
	for i := range t {
		if t[i].Name == name || t[i].Newer == name && name != "" {
			return &t[i]
		}
	}
	return nil
}

// Has reports whether a setting goes by a name.
func (t Table) Has(name string) bool { return t.Find(name) != nil }

// Names returns all the names that [Table.Find] knows.
func (t Table) Names() []string {
	names := make([]string, 0, len(t))
	for i := range t {
		names = append(names, t[i].Name)
		if t[i].Newer != "" {
			names = append(names, t[i].Newer)
		}
	}
	return names
}

// Meant returns the setting that a name stands for, if it is a short form, one
// from an old release, or that of another table: too far from the real name to be
// taken for a slip. It returns any other name as it is.
func Meant(name string) string {
	switch name {
	case "stickiness", "default-resource-stickiness":
		return "resource-stickiness"
	case "managed", "is-managed-default":
		return "is-managed"
	case "failure-threshold", "default-migration-threshold":
		return "migration-threshold"
	case "master", "promoted":
		return "promotable"
	case "maintenance":
		return "maintenance-mode"
	case "maintenance-mode":
		return "maintenance"
	case "default-action-timeout":
		return "timeout"
	case "stonith", "fencing":
		return "stonith-enabled"
	case "crmd-transition-delay":
		return "transition-delay"
	case "crmd-integration-timeout":
		return "join-integration-timeout"
	case "crmd-finalization-timeout":
		return "join-finalization-timeout"
	}
	return name
}
