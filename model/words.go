package model

import (
	"strings"
	"time"
)

// Role is the state of a resource. A configuration may spell a role in any
// case, or by its old name; results always use the constants.
type Role string

// The roles.
const (
	Stopped    Role = "Stopped"
	Started    Role = "Started"
	Unpromoted Role = "Unpromoted"
	Promoted   Role = "Promoted"
	// UnknownRole is the role of a resource whose state has not been learned.
	UnknownRole Role = "Unknown"
)

// Canonical returns the constant that r spells, or [UnknownRole]. It
// understands the old names "Master" and "Slave".
func (r Role) Canonical() Role {
	is := func(name Role) bool { return strings.EqualFold(string(r), string(name)) }
	switch {
	case r == "":
		return UnknownRole
	case is(Stopped):
		return Stopped
	case is(Started):
		return Started
	case is(Unpromoted), is("Slave"):
		return Unpromoted
	case is(Promoted), is("Master"):
		return Promoted
	}
	return UnknownRole
}

// Bool is a boolean setting that may be left unset. It keeps its spelling:
// Pacemaker also accepts "on", "yes", "y", "1" and their opposites.
type Bool string

// The usual spellings of a [Bool].
const (
	True  Bool = "true"
	False Bool = "false"
)

// Value returns the setting, and whether it is set to anything valid.
func (b Bool) Value() (value, valid bool) {
	switch strings.ToLower(string(b)) {
	case "true", "on", "yes", "y", "1":
		return true, true
	case "false", "off", "no", "n", "0":
		return false, true
	}
	return false, false
}

// Or returns the setting, or fallback if it is unset or invalid.
func (b Bool) Or(fallback bool) bool {
	if value, valid := b.Value(); valid {
		return value
	}
	return fallback
}

// Action names something that is done to a resource or a node. Agents may
// define further names.
type Action string

// The actions that configurations and histories commonly name.
const (
	Start       Action = "start"
	Stop        Action = "stop"
	Promote     Action = "promote"
	Demote      Action = "demote"
	Monitor     Action = "monitor"
	MigrateTo   Action = "migrate_to"
	MigrateFrom Action = "migrate_from"
	Notify      Action = "notify"
)

// Millis is a length of time in milliseconds, Pacemaker's unit for intervals.
type Millis int64

// Duration converts m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }
