package jinja

// distinct drops repeats. It keeps the order of first appearance, which Ansible
// does not promise.
func (c call) distinct(items List) Value {
	kept := List{}
	places := map[Value]int{}
	for _, member := range items {
		item, basis := Unmark(member)
		key := c.show(item)
		place, repeated := places[key]
		switch {
		case !isKey(key):
			kept = append(kept, Maybe(member, DoubtOf(key)))
		case !repeated:
			places[key] = len(kept)
			kept = append(kept, member)
		case basis.Weight == Certain:
			kept[place] = member
		}
	}
	return Gather(kept)
}

// sift keeps the items that are, or are not, in the argument.
func (c call) sift(items List, wanted bool) Value {
	other := c.arg(0, "", None{})
	if _, undefined := other.(Undefined); undefined {
		return other
	}
	kept, _ := Members(keepIf(items, func(item Value) Value {
		found := c.contains(other, item)
		if !wanted {
			return not(found)
		}
		return found
	}))
	return c.distinct(kept)
}

func union(c call) Value {
	both := c.operate("+", iterate(c.in), iterate(c.arg(0, "", None{})))
	items, ok := Members(both)
	if !ok {
		return both
	}
	return c.distinct(items)
}

func symmetricDifference(c call) Value {
	shared := listFilters["intersect"](c)
	c.in, c.args = union(c), List{shared}
	return listFilters["difference"](c)
}
