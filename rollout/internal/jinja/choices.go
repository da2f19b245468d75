package jinja

import (
	"slices"
	"strings"
)

// maxChoices is the most alternatives that are worth keeping apart.
const maxChoices = 16

// Alternatives returns the choices of an unknown that has some, or else the value alone.
func Alternatives(v Value) List {
	if u, ok := v.(*Unknown); ok && u.Choices != nil {
		return u.Choices
	}
	return List{v}
}

// Offer returns an unknown that may be one of some values, which may be raw.
func Offer(doubt Doubt, values ...Value) *Unknown {
	u := &Unknown{Doubt: doubt}
	for _, v := range values {
		if _, undefined := v.(Undefined); v != nil && !undefined {
			u.Choices = append(u.Choices, Alternatives(v)...)
		}
	}
	if len(u.Choices) > maxChoices {
		u.Choices = nil
	}
	return u
}

// withEach returns a copy of u in which each choice has been changed.
func (u *Unknown) withEach(change func(Value) Value) *Unknown {
	choices := make(List, len(u.Choices))
	for i, choice := range u.Choices {
		choices[i] = change(choice)
	}
	changed := *u
	changed.Choices = Offer(u.Doubt, choices...).Choices
	return &changed
}

// either returns what can be said of a choice whose condition is not known.
func either(condition, a, b Value) Value {
	if _, undefined := condition.(Undefined); undefined {
		return condition
	}
	first, aIsList := Members(a)
	second, bIsList := Members(b)
	if !aIsList || !bIsList {
		return oneOf(DoubtOf(condition), a, b)
	}
	items := List{}
	for _, list := range []List{first, second} {
		for _, item := range list {
			items = append(items, Maybe(item, DoubtOf(condition)))
		}
	}
	return Gather(items)
}

// oneOf returns a value that is bound to be one of several.
func oneOf(doubt Doubt, values ...Value) Value {
	if isKey(values[0]) && !slices.ContainsFunc(values, func(v Value) bool { return v != values[0] }) {
		return values[0]
	}
	patterns := make([]string, len(values))
	for i, v := range values {
		patterns[i] = pattern(v)
	}
	u := Offer(doubt, values...)
	u.Presence = Present
	if all := "(?:" + strings.Join(patterns, "|") + ")"; len(all) <= MaxText {
		u.Pattern = all
	}
	return u
}

// combinations returns what some values come to when joined, for each of their choices.
// It is nil if they have none, or too many.
func (e *Evaluator) combinations(values List) List {
	count, offered := 1, false
	for _, v := range values {
		if u, ok := v.(*Unknown); ok && u.Choices != nil {
			count, offered = min(count*len(u.Choices), maxChoices+1), true
		}
	}
	if !offered || count > maxChoices {
		return nil
	}
	texts, pieces := make(List, count), make(List, len(values))
	for i := range texts {
		rest := i
		for j, v := range values {
			choices := Alternatives(v)
			pieces[j], rest = e.show(choices[rest%len(choices)]), rest/len(choices)
			if u, ok := pieces[j].(*Unknown); ok {
				pieces[j] = &Unknown{Doubt: u.Doubt, Draft: u.Draft, Pattern: u.Pattern}
			}
		}
		texts[i] = e.concatenate(pieces...)
	}
	return texts
}

// vagueItem is [Evaluator.item] where the container or the key is not known. Projects
// keep the commands and files of each system in a dict, and pick from it by a fact.
func (e *Evaluator) vagueItem(of, key Value) Value {
	u, _ := of.(*Unknown)
	d, _ := of.(*Dict)
	k, _ := key.(*Unknown)
	switch {
	case u != nil && u.Entries != nil && IsKnown(key):
		return e.entry(u.Entries, key)
	case u != nil && u.Choices != nil:
		return Offer(u.Doubt, u.Choices...).withEach(func(choice Value) Value { return e.item(choice, key) })
	case d != nil && k != nil && k.Presence != Absent && k.Presence != Blank:
		return Offer(k.Doubt, d.keys...).withEach(func(key Value) Value { return e.entry(d, key) })
	}
	return spoiled(of, key)
}
