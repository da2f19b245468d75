package jinja

import (
	"slices"
	"strings"
)

// dictFilters work on mappings.
var dictFilters = map[string]plugin{
	"dict2items": strict(dictToItems),
	"items2dict": onList(itemsToDict),
	"combine":    strict(combine),
	"items":      strict(itemsFilter),
	"dictsort":   strict(dictSort),
}

func itemsFilter(c call) Value {
	if !isMapping(c.in) {
		return c.unfit()
	}
	return c.pairs(c.in, pair)
}

func dictToItems(c call) Value {
	if !isMapping(c.in) {
		return c.unfit()
	}
	keyName, valueName := Str(c.text(0, "key_name", "key")), Str(c.text(1, "value_name", "value"))
	keys := keysOf(c.in)
	members, ok := Members(keys)
	c.spend(len(members))
	if !ok || c.exhausted() {
		return firstOf(spoiled(keys), tooManySteps())
	}
	items := make(List, len(members))
	for i, member := range members {
		// Each value keeps its own basis, so that a doubt about one stays with it.
		key, basis := Unmark(member)
		value := Mark(c.apart(func() Value { return c.item(c.in, key) }))
		items[i] = Mark(dictOf(keyName, key, valueName, value), basis)
	}
	return Gather(items)
}

func itemsToDict(c call, items List) Value {
	d := &Dict{}
	for _, item := range items {
		key := c.attribute(item, c.arg(0, "key_name", Str("key")))
		if !isKey(key) {
			return firstOf(spoiled(key), c.unfit())
		}
		d.Set(key, c.attribute(item, c.arg(1, "value_name", Str("value"))))
	}
	return d
}

func dictSort(c call) Value {
	entries := itemsFilter(c)
	list, ok := entries.(List)
	if !ok || len(c.args) > 0 || c.named != nil {
		return firstOf(spoiled(entries), c.unfit())
	}
	key := func(entry Value) string { return strings.ToLower(Draft(entry.(List)[0])) }
	slices.SortStableFunc(list, func(a, b Value) int { return strings.Compare(key(a), key(b)) })
	return list
}

// merging is how "combine" treats a key that both dicts have.
type merging struct {
	recursive bool
	// lists is "replace", "keep", "append" or "prepend".
	lists string
}

func combine(c call) Value {
	how := merging{c.flag(-1, "recursive"), c.text(-1, "list_merge", "replace")}
	var merged Value = &Dict{}
	for _, group := range append(List{c.in}, c.args...) {
		for _, d := range AsList(group) {
			merged = c.merge(merged, d, how)
		}
	}
	return merged
}

func (e *Evaluator) merge(weak, strong Value, how merging) Value {
	if !isMapping(weak) || !isMapping(strong) || e.depth > MaxDepth {
		return vague(firstOf(spoiled(weak, strong), unfit(`"combine"`)))
	}
	weak, strong = e.settled(weak), e.settled(strong)
	if u := spoiled(weak, strong); u != nil {
		return u
	}
	e.depth++
	defer func() { e.depth-- }()
	merged, added := weak.(*Dict), strong.(*Dict)
	e.spend(len(merged.keys) + len(added.keys))
	if e.exhausted() {
		return tooManySteps()
	}
	for i, key := range added.keys {
		value := added.values[i]
		if place := merged.place(key); place >= 0 {
			value = e.mergeValues(merged.values[place], value, how)
		}
		merged.Set(key, value)
	}
	return merged
}

func (e *Evaluator) mergeValues(weak, strong Value, how merging) Value {
	_, weakIsList := weak.(List)
	_, strongIsList := strong.(List)
	switch {
	case how.recursive && isMapping(weak) && isMapping(strong):
		return e.merge(weak, strong, how)
	case !weakIsList || !strongIsList || how.lists == "" || how.lists == "replace":
		return strong
	case how.lists == "keep":
		return weak
	case how.lists == "append":
		return e.join(weak, strong)
	case how.lists == "prepend":
		return e.join(strong, weak)
	}
	return unfit("list_merge")
}
