package jinja

import (
	"maps"
	"slices"
)

// Dict is a mapping that keeps its keys in order. Its values may be raw: each is
// resolved only when it is asked for, so that one costs and spoils nothing until
// then. The zero Dict is empty, and so is a nil one.
type Dict struct {
	keys   List
	values []Value
	// places indexes the keys of a dict too large to search.
	places map[Value]int
	// raw is set if some value needs a scope, and scope is the one in which the
	// dict was looked up.
	raw   bool
	scope Scope
	// rest, if not nil, is the value of every other key.
	rest *Unknown
}

// smallDict is the most keys that are quicker to search than to index.
const smallDict = 8

func (*Dict) typeName() string { return "dict" }

// OpenDict returns an empty dict that may have any key but those set later.
func OpenDict(rest *Unknown) *Dict { return &Dict{rest: rest} }

// isKey reports whether a value can be a key.
func isKey(v Value) bool {
	switch v.(type) {
	case Str, Int, Bool, Float, None:
		return true
	}
	return false
}

func (d *Dict) place(key Value) int {
	switch {
	case d == nil || !isKey(key):
		return -1
	case d.places == nil:
		return slices.Index(d.keys, key)
	}
	if i, ok := d.places[key]; ok {
		return i
	}
	return -1
}

// Set adds or replaces an entry of a dict that is still being built. The key must
// be a text, a number, a boolean or none.
func (d *Dict) Set(key, value Value) {
	d.raw = d.raw || isRaw(value)
	if i := d.place(key); i >= 0 {
		d.values[i] = value
		return
	}
	d.keys = append(d.keys, key)
	d.values = append(d.values, value)
	if d.places != nil {
		d.places[key] = len(d.keys) - 1
	} else if len(d.keys) > smallDict {
		d.places = make(map[Value]int, 2*len(d.keys))
		for i, key := range d.keys {
			d.places[key] = i
		}
	}
}

// Raw returns the value of a key as it was set, or nil.
func (d *Dict) Raw(key string) Value {
	if i := d.place(Str(key)); i >= 0 {
		return d.values[i]
	}
	return nil
}

// First is like [Dict.Raw], for the first of some keys that the dict has.
func (d *Dict) First(keys ...string) Value {
	for _, key := range keys {
		if value := d.Raw(key); value != nil {
			return value
		}
	}
	return nil
}

// Names returns the keys as text.
func (d *Dict) Names() []string {
	if d == nil {
		return nil
	}
	names := make([]string, len(d.keys))
	for i, key := range d.keys {
		names[i], _ = Text(key)
	}
	return names
}

func (d *Dict) clone() *Dict {
	c := *d
	c.keys, c.values, c.places = slices.Clone(d.keys), slices.Clone(d.values), maps.Clone(d.places)
	return &c
}

// Overlay lays one raw value over another. If both are dicts, the result has the
// entries of both, at every depth.
func Overlay(weak, strong Value) Value {
	below, weakIsDict := weak.(*Dict)
	above, strongIsDict := strong.(*Dict)
	if !weakIsDict || !strongIsDict {
		return strong
	}
	merged := below.clone()
	for i, key := range above.keys {
		value := above.values[i]
		if place := below.place(key); place >= 0 {
			value = Overlay(below.values[place], value)
		}
		merged.Set(key, value)
	}
	return merged
}

// Table is a mapping that is worked out key by key, such as "hostvars".
type Table struct {
	// Get returns the value of a key, or nil. If Scope is set, the value may be raw.
	Get   func(key string) Value
	Scope Scope
	// Keys returns a list of the keys, or an unknown.
	Keys func() Value
}

func (*Table) typeName() string { return "dict" }

func isMapping(v Value) bool {
	switch v.(type) {
	case *Dict, *Table:
		return true
	}
	return false
}

// keysOf returns the keys of a mapping, or an unknown.
func keysOf(mapping Value) Value {
	if t, ok := mapping.(*Table); ok {
		return t.Keys()
	}
	d := mapping.(*Dict)
	if d.rest != nil {
		return derive(d.rest)
	}
	return slices.Clip(d.keys)
}

// entry returns the resolved value of a mapping's key, or nil.
func (e *Evaluator) entry(mapping, key Value) Value {
	name, isName := key.(Str)
	var value Value
	switch m := mapping.(type) {
	case *Dict:
		if i := m.place(key); i >= 0 {
			value = e.resolve(m.values[i], m.scope)
		} else if m.rest != nil {
			value = m.rest
		}
	case *Table:
		if isName {
			value = e.resolve(m.Get(string(name)), m.Scope)
		}
	}
	if isName && value != nil {
		e.noteSecret(string(name), value)
	}
	return value
}

// pairs returns the entries of a mapping, each made by join, or an unknown.
func (e *Evaluator) pairs(mapping Value, join func(key, value Value) Value) Value {
	keys := keysOf(mapping)
	members, ok := Members(keys)
	if !ok {
		return keys
	}
	list := make(List, len(members))
	for i, member := range members {
		key, basis := Unmark(member)
		value := spoiled(key)
		if value == nil {
			value = e.entry(mapping, key)
		}
		list[i] = Mark(join(key, value), basis)
	}
	return Gather(list)
}

// settled returns a mapping as a new dict with its values resolved, or an unknown.
func (e *Evaluator) settled(mapping Value) Value {
	keys := keysOf(mapping)
	list, ok := keys.(List)
	if !ok {
		return derive(keys)
	}
	d := &Dict{}
	for _, key := range list {
		d.Set(key, e.entry(mapping, key))
	}
	return d
}

func dictOf(pairs ...Value) *Dict {
	d := &Dict{}
	for pair := range slices.Chunk(pairs, 2) {
		d.Set(pair[0], pair[1])
	}
	return d
}
