package jinja

import (
	"math"
	"slices"
)

func batch(c call, items List) Value {
	size, ok := integer(c.arg(0, "linecount", None{}))
	if !ok || size < 1 || len(c.args) > 1 {
		return c.unfit()
	}
	batches := List{}
	for chunk := range slices.Chunk(items, size) {
		batches = append(batches, chunk)
	}
	return batches
}

// lists returns values that must all be known lists, or else why they are not.
func (c call) lists(values List) ([]List, Value) {
	lists := make([]List, len(values))
	for i, v := range values {
		over := iterate(v)
		list, ok := over.(List)
		if !ok {
			return nil, derive(over)
		}
		lists[i] = list
	}
	return lists, nil
}

func (c call) zip(values List, longest bool) Value {
	lists, failure := c.lists(values)
	if failure != nil || len(lists) == 0 {
		return firstOf(failure, List{})
	}
	shortest, most := math.MaxInt, 0
	for _, list := range lists {
		shortest, most = min(shortest, len(list)), max(most, len(list))
	}
	if !longest {
		most = shortest
	}
	c.spend(most * len(lists))
	if c.exhausted() {
		return tooManySteps()
	}
	rows := make(List, most)
	for i := range rows {
		row := make(List, len(lists))
		for j, list := range lists {
			row[j] = firstOf(c.item(list, Int(i)), None{})
		}
		rows[i] = row
	}
	return rows
}

func (c call) product(values List) Value {
	lists, failure := c.lists(values)
	if failure != nil {
		return failure
	}
	rows := List{List{}}
	for _, list := range lists {
		c.spend(len(rows) * len(list) * len(lists))
		if len(rows)*len(list) > MaxItems || c.exhausted() {
			return pastLimit(MaxItems, "items")
		}
		longer := List{}
		for _, row := range rows {
			for _, item := range list {
				longer = append(longer, append(slices.Clip(row.(List)), item))
			}
		}
		rows = longer
	}
	return rows
}

// subelements pairs each item with each member of a list within it.
func (c call) subelements(of Value, path string, skipMissing bool) Value {
	if isMapping(of) {
		of = c.pairs(of, func(_, value Value) Value { return value })
	}
	items, ok := of.(List)
	if !ok {
		return firstOf(spoiled(of), c.unfit())
	}
	pairs := List{}
	for _, item := range items {
		inner := c.attribute(item, Str(path))
		if _, missing := inner.(Undefined); missing && skipMissing {
			continue
		}
		members, ok := membersOrAny(inner)
		c.spend(len(members))
		if !ok || c.exhausted() {
			return firstOf(spoiled(inner), c.unfit())
		}
		for _, member := range members {
			member, basis := Unmark(member)
			pairs = append(pairs, Mark(List{item, member}, basis))
		}
	}
	return Gather(pairs)
}
