// Package vars finds the value of a variable with Ansible's precedence. It keeps
// what a run learns about each host, and tells a name that nothing defines from one
// that only a host could.
package vars

import (
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Layer is a set of variables that lies over weaker ones. A nil Layer is empty.
type Layer struct {
	files.Vars
	below *Layer
}

// With returns vars laid over l.
func (l *Layer) With(vars files.Vars) *Layer {
	if vars.IsEmpty() {
		return l
	}
	return &Layer{vars, l}
}

// Open returns an empty layer over l, for variables that are set later.
func (l *Layer) Open() *Layer { return &Layer{below: l} }

// Bind returns one variable laid over l.
func (l *Layer) Bind(name string, value jinja.Value) *Layer {
	top := l.Open()
	top.Set(name, value)
	return top
}

// Flat returns the variables of all the layers together.
func (l *Layer) Flat() files.Vars {
	if l == nil {
		return files.Vars{}
	}
	flat := l.below.Flat()
	flat.Add(l.Vars)
	return flat
}

// Play holds the variables that every task of a play sees.
type Play struct {
	Name string
	// Dir is the folder of the playbook that holds the play.
	Dir string
	// Defaults and RoleVars are those of the roles that it lists or imports.
	Defaults, RoleVars Layer
	// Own is vars, vars_prompt and vars_files.
	Own       Layer
	RoleNames []string
}

// Role is a role as its tasks know it.
type Role struct {
	// Name is what stands before the names of its tasks.
	Name, Dir string
	// Collection is the one that holds it, if any.
	Collection string
	// Parent is the role that brought it in, if any.
	Parent *Role
}

// Place holds the variables that a task has from where it is written.
type Place struct {
	Play *Play
	Role *Role
	// File is the one that holds the task.
	File string
	// Defaults and RoleVars are those of Role and its parents.
	Defaults, RoleVars *Layer
	// Local is the vars of the blocks, the imports and the task.
	Local *Layer
	// Params are those of role entries and includes.
	Params *Layer
}
