package jinja

import (
	"slices"
	"strconv"
	"strings"
)

// listFilters work on lists. It is filled in init, because "map" leads back to it.
var listFilters map[string]plugin

func init() {
	listFilters = map[string]plugin{
		"list":                 onMembers(func(_ call, items List) Value { return Gather(items) }),
		"map":                  onMembers(mapFilter),
		"select":               onMembers(selector{keep: true}.apply),
		"reject":               onMembers(selector{}.apply),
		"selectattr":           onMembers(selector{keep: true, byAttribute: true}.apply),
		"rejectattr":           onMembers(selector{byAttribute: true}.apply),
		"unique":               onMembers(func(c call, items List) Value { return c.distinct(items) }),
		"intersect":            onMembers(func(c call, items List) Value { return c.sift(items, true) }),
		"difference":           onMembers(func(c call, items List) Value { return c.sift(items, false) }),
		"union":                union,
		"symmetric_difference": symmetricDifference,
		"flatten":              onMembers(flattenFilter),
		"sort":                 onMembers(sortFilter),
		"reverse":              onMembers(reverse),

		"length":      onList(func(_ call, items List) Value { return Int(len(items)) }),
		"count":       onList(func(_ call, items List) Value { return Int(len(items)) }),
		"first":       onList(func(c call, items List) Value { return c.nth(items, 0) }),
		"last":        onList(func(c call, items List) Value { return c.nth(items, -1) }),
		"min":         onList(func(c call, items List) Value { return c.nth(sortFilter(c, items), 0) }),
		"max":         onList(func(c call, items List) Value { return c.nth(sortFilter(c, items), -1) }),
		"sum":         onList(sum),
		"join":        onList(joinFilter),
		"batch":       onList(batch),
		"zip":         onList(func(c call, items List) Value { return c.zip(append(List{items}, c.args...), false) }),
		"product":     onList(func(c call, items List) Value { return c.product(append(List{items}, c.args...)) }),
		"subelements": strict(func(c call) Value { return c.subelements(c.in, c.text(0, "", ""), c.flag(1, "skip_missing")) }),
		"extract":     strict(extract),
	}
}

// onMembers makes a filter for lists that may be known only in part.
func onMembers(filter func(c call, items List) Value) plugin {
	return func(c call) Value {
		over := iterate(c.in)
		items, ok := Members(over)
		c.spend(len(items))
		switch {
		case !ok:
			return derive(over)
		case c.exhausted():
			return tooManySteps()
		}
		return filter(c, items)
	}
}

// onList makes a filter for lists whose length is known.
func onList(filter func(c call, items List) Value) plugin {
	return strict(func(c call) Value {
		over := iterate(c.in)
		items, ok := over.(List)
		if !ok {
			return derive(over)
		}
		return filter(c, items)
	})
}

func (c call) nth(list Value, index Int) Value {
	return firstOf(c.item(list, index), Undefined{"the " + c.name + " item of an empty list"})
}

// attribute follows a path such as "value.ports.0".
func (c call) attribute(v, path Value) Value {
	for name := range strings.SplitSeq(Draft(path), ".") {
		var key Value = Str(name)
		if index, err := strconv.Atoi(name); err == nil {
			key = Int(index)
		}
		v = firstOf(spoiled(path), c.item(v, key), Undefined{"the attribute " + c.printable(name)})
	}
	return v
}

// on returns the call that this one's arguments spell out, for one item.
func (c call) on(item Value, args List) call {
	return call{frame: c.frame, name: Builtin(Draft(args[0])), in: item, args: args[1:], named: c.named}
}

func mapFilter(c call, items List) Value {
	mapped := make(List, len(items))
	for i, member := range items {
		item, basis := Unmark(member)
		if len(c.args) > 0 {
			item = c.on(item, c.args).filter()
		} else {
			item = c.attribute(item, c.arg(-1, "attribute", None{}))
			if fallback := c.named.Raw("default"); fallback != nil {
				item = c.orElse(item, fallback)
			}
		}
		mapped[i] = Mark(item, basis)
	}
	return Gather(mapped)
}

// keepIf returns the items for which a condition holds, or may.
func keepIf(items List, condition func(item Value) Value) Value {
	kept := List{}
	for _, member := range items {
		item, _ := Unmark(member)
		switch holds := condition(item); {
		case !IsKnown(holds):
			kept = append(kept, Maybe(member, DoubtOf(holds)))
		case Truthy(holds):
			kept = append(kept, member)
		}
	}
	return Gather(kept)
}

type selector struct{ keep, byAttribute bool }

func (s selector) apply(c call, items List) Value {
	if s.byAttribute && len(c.args) == 0 {
		return c.unfit()
	}
	return keepIf(items, func(item Value) Value {
		args := c.args
		if s.byAttribute {
			item, args = c.attribute(item, args[0]), args[1:]
		}
		if len(args) > 0 {
			item = c.on(item, args).test()
		}
		if !s.keep {
			return not(item)
		}
		return item
	})
}

func flattenFilter(c call, items List) Value {
	levels, limited := integer(c.arg(0, "levels", None{}))
	if !limited {
		levels = MaxDepth
	}
	flat, ok := Members(c.flatten(items, levels))
	if !ok {
		return tooManySteps()
	}
	return Gather(slices.DeleteFunc(flat, func(item Value) bool { return item == None{} }))
}

// flatten replaces the lists within a list by their items. An item that is unknown
// may be a list too, and of any length.
func (e *Evaluator) flatten(items List, levels int) Value {
	flat := List{}
	var add func(items List, doubt Doubt, levels int)
	add = func(items List, doubt Doubt, levels int) {
		for _, member := range items {
			item, basis := Unmark(member)
			inner, isList := Members(item)
			e.spend(1)
			switch {
			case e.exhausted():
				return
			case levels > 0 && isList:
				add(inner, doubt.Or(basis.Doubt), levels-1)
			case levels > 0 && !IsKnown(item) && !isText(item):
				flat = append(flat, Maybe(member, DoubtOf(item)))
			default:
				flat = append(flat, Maybe(member, doubt))
			}
		}
	}
	add(items, Doubt{}, levels)
	if e.exhausted() {
		return tooManySteps()
	}
	return Gather(flat)
}

func sortFilter(c call, items List) Value {
	type keyed struct{ key, member Value }
	list := make([]keyed, len(items))
	for i, member := range items {
		key, _ := Unmark(member)
		if path := c.arg(2, "attribute", None{}); path != (None{}) {
			key = c.attribute(key, path)
		}
		if text, ok := key.(Str); ok && !c.flag(1, "case_sensitive") {
			key = Str(strings.ToLower(string(text)))
		}
		list[i] = keyed{key, member}
	}
	var failure Value
	direction := 1
	if c.flag(0, "reverse") {
		direction = -1
	}
	slices.SortStableFunc(list, func(a, b keyed) int {
		sign, ok := order(a.key, b.key)
		if !ok {
			failure = firstOf(spoiled(a.key, b.key), c.unfit())
		}
		return direction * sign
	})
	sorted := make(List, len(list))
	for i := range list {
		sorted[i] = list[i].member
	}
	return firstOf(failure, Gather(sorted))
}

func reverse(c call, items List) Value {
	items = slices.Clone(items)
	slices.Reverse(items)
	if _, isText := c.in.(Str); isText {
		return c.concatenate(items...)
	}
	return Gather(items)
}

func sum(c call, items List) Value {
	total := c.arg(1, "start", Int(0))
	for _, item := range items {
		if path := c.arg(0, "attribute", None{}); path != (None{}) {
			item = c.attribute(item, path)
		}
		c.spend(1)
		if c.exhausted() {
			return tooManySteps()
		}
		total = c.operate("+", total, item)
	}
	return total
}

func joinFilter(c call, items List) Value {
	pieces := make(List, 0, 2*len(items))
	for i, item := range items {
		if path := c.arg(1, "attribute", None{}); path != (None{}) {
			item = c.attribute(item, path)
		}
		if i > 0 {
			pieces = append(pieces, c.arg(0, "d", Str("")))
		}
		pieces = append(pieces, item)
	}
	c.spend(len(items))
	return c.concatenate(pieces...)
}

func extract(c call) Value {
	value := c.arg(0, "container", None{})
	for _, key := range append(List{c.in}, AsList(c.arg(1, "morekeys", List{}))...) {
		value = firstOf(c.item(value, key), Undefined{"an extracted key"})
	}
	return value
}
