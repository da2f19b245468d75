// Package jinja evaluates Ansible's templates and conditions without the hosts
// that they are meant for. An expression has one of three outcomes: a value,
// [Undefined], or [*Unknown]. Nothing is an error, and nothing is run.
//
// The Go libraries for Jinja render text from Go values, and stop at the first
// one that they lack. Here an unknown has to pass through every operator and
// filter, and spoil only what depends on it: "false and x" is false, and a list
// with one unknown item still has a length. That takes an evaluator of its own.
package jinja

import (
	"cmp"
	"slices"
	"strings"
)

// Value is what a variable holds or an expression comes to.
//
// A value from a file is raw: it may be or contain a [*Template] or a [Marked]
// value. An [Evaluator] resolves those when they are used.
type Value interface {
	// typeName is what Python calls the type.
	typeName() string
}

// The plain values.
type (
	// None is YAML's null.
	None struct{}
	// Bool is true or false.
	Bool bool
	// Int is a whole number.
	Int int64
	// Float is any other number.
	Float float64
	// Str is text.
	Str string
	// List is a list or a tuple. It is never changed once made.
	List []Value
)

// Undefined stands for a name that nothing defines.
type Undefined struct{ Name string }

// Omit is the value of "omit", which unsets a keyword.
type Omit struct{}

// rawList is a list with items that have yet to be resolved.
type rawList []Value

func (None) typeName() string      { return "NoneType" }
func (Bool) typeName() string      { return "bool" }
func (Int) typeName() string       { return "int" }
func (Float) typeName() string     { return "float" }
func (Str) typeName() string       { return "str" }
func (List) typeName() string      { return "list" }
func (rawList) typeName() string   { return "list" }
func (Undefined) typeName() string { return "undefined" }
func (Omit) typeName() string      { return "omit" }

// NewList makes a list of items that may be raw.
func NewList(items []Value) Value {
	if slices.ContainsFunc(items, isRaw) {
		return rawList(items)
	}
	return List(items)
}

// Strings makes a list of texts.
func Strings(texts []string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = Str(text)
	}
	return list
}

// isRaw reports whether a value needs a scope to be resolved.
func isRaw(v Value) bool {
	switch v := v.(type) {
	case *Template, Marked, rawList:
		return true
	case *Dict:
		return v.raw && v.scope == nil
	case *Unknown:
		return slices.ContainsFunc(v.Choices, isRaw)
	}
	return false
}

// IsPlain reports whether a raw value is the same in every scope, and known.
func IsPlain(v Value) bool { return !isRaw(v) && IsKnown(v) }

// IsKnown reports whether v is neither unknown nor undefined.
func IsKnown(v Value) bool {
	switch v.(type) {
	case *Unknown, Undefined:
		return false
	}
	return true
}

// Truthy reports whether Python takes a known value for true.
func Truthy(v Value) bool {
	switch v := v.(type) {
	case None:
		return false
	case Bool:
		return bool(v)
	case Int:
		return v != 0
	case Float:
		return v != 0
	case Str:
		return v != ""
	case List:
		return len(v) > 0
	case *Dict:
		return len(v.keys) > 0 || v.rest != nil
	}
	return true
}

// ParseBool reads a keyword that is true or false, in any of Ansible's spellings.
func ParseBool(v Value) (truth, ok bool) {
	text, _ := Text(v)
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on", "y", "t", "1", "1.0":
		return true, true
	case "false", "no", "off", "n", "f", "0", "0.0":
		return false, true
	}
	return false, false
}

// number gives the value of a number or, as in Python, of a boolean.
func number(v Value) (float64, bool) {
	if f, ok := v.(Float); ok {
		return float64(f), true
	}
	i, ok := integer(v)
	return float64(i), ok
}

func integer(v Value) (int, bool) {
	switch v := v.(type) {
	case Int:
		return int(v), true
	case Bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// order compares two known values, if Python can.
func order(a, b Value) (int, bool) {
	switch a := a.(type) {
	case Str:
		b, ok := b.(Str)
		return cmp.Compare(a, b), ok
	case List:
		b, ok := b.(List)
		for i := range min(len(a), len(b)) {
			if sign, comparable := order(a[i], b[i]); sign != 0 || !comparable {
				return sign, comparable
			}
		}
		return cmp.Compare(len(a), len(b)), ok
	}
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	return cmp.Compare(x, y), aIsNumber && bIsNumber
}
