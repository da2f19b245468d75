package sched

import "github.com/pacesim/pacesim/model"

// Role is a role in a form that can be compared: each is above the one before.
type Role uint8

// The roles. In a constraint, Unknown means any role.
const (
	Unknown Role = iota
	Stopped
	Started
	Unpromoted
	Promoted
)

// RoleOf converts a role, however it is spelled.
func RoleOf(role model.Role) Role {
	switch role.Canonical() {
	case model.Stopped:
		return Stopped
	case model.Started:
		return Started
	case model.Unpromoted:
		return Unpromoted
	case model.Promoted:
		return Promoted
	}
	return Unknown
}

// Name converts the role back.
func (r Role) Name() model.Role {
	return [...]model.Role{model.UnknownRole, model.Stopped, model.Started, model.Unpromoted, model.Promoted}[r]
}
