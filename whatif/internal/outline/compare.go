package outline

import (
	"slices"

	"github.com/pacesim/pacesim/internal/text/textdiff"
)

// Pair is an element or a setting before and after. Either may be nil.
type Pair[T any] struct{ Old, New *T }

// Compare returns the elements that were added or changed, in their new order,
// and then those that were removed. A constraint whose ID alone has changed is
// the same constraint, since each format makes up IDs in its own way.
func Compare(before, after *Outline) []Pair[Element] {
	partners, taken := make([]*Element, len(after.Elements)), map[*Element]bool{}
	// match pairs off the elements that are left and have the same key, if any.
	match := func(key func(*Element) string) {
		waiting := map[string][]*Element{}
		for i := range before.Elements {
			if e := &before.Elements[i]; !taken[e] {
				k := key(e)
				waiting[k] = append(waiting[k], e)
			}
		}
		for i := range after.Elements {
			if partners[i] != nil {
				continue
			}
			if k := key(&after.Elements[i]); k != "" && len(waiting[k]) > 0 {
				partners[i], waiting[k] = waiting[k][0], waiting[k][1:]
				taken[partners[i]] = true
			}
		}
	}
	match(func(e *Element) string { return e.content() + e.ID })
	match(func(e *Element) string { return keyIf(e.nameless, e.content()) })
	match(func(e *Element) string { return keyIf(!e.nameless || e.ID != "", e.Kind+" "+e.ID) })

	var pairs []Pair[Element]
	for i, old := range partners {
		if e := &after.Elements[i]; old == nil || !slices.Equal(old.Settings, e.Settings) {
			pairs = append(pairs, Pair[Element]{old, e})
		}
	}
	for i := range before.Elements {
		if e := &before.Elements[i]; !taken[e] {
			pairs = append(pairs, Pair[Element]{Old: e})
		}
	}
	return pairs
}

func keyIf(applies bool, key string) string {
	if applies {
		return key
	}
	return ""
}

// Settings returns the settings that differ between two elements, by name.
func Settings(elements Pair[Element]) []Pair[Setting] {
	var before, after []Setting
	if elements.Old != nil {
		before = elements.Old.Settings
	}
	if elements.New != nil {
		after = elements.New.Settings
	}
	var pairs []Pair[Setting]
	for len(before)+len(after) > 0 {
		var p Pair[Setting]
		if len(before) > 0 && (len(after) == 0 || before[0].Name <= after[0].Name) {
			p.Old, before = &before[0], before[1:]
		}
		if len(after) > 0 && (p.Old == nil || p.Old.Name == after[0].Name) {
			p.New, after = &after[0], after[1:]
		}
		if p.Old == nil || p.New == nil || p.Old.Value != p.New.Value {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// Reordered returns the top-level resources that have moved past others.
func Reordered(before, after *Outline) []string {
	var moved []string
	for _, line := range textdiff.Lines(common(before.Order, after.Order), common(after.Order, before.Order)) {
		if line.Mark == textdiff.Added {
			moved = append(moved, line.Text)
		}
	}
	return moved
}

// common returns the IDs that are also among others.
func common(ids, others []string) []string {
	known := make(map[string]bool, len(others))
	for _, id := range others {
		known[id] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !known[id] })
}
