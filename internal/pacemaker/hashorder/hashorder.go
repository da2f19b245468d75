// Package hashorder predicts the order in which Pacemaker walks its hash
// tables. That order is arbitrary but repeatable, and it settles some ties.
package hashorder

import "slices"

const initialSize = 8

// Hash returns the hash of a key. It is never zero, which marks an empty slot.
func Hash(key string) uint32 {
	var h uint32
	for i := range len(key) {
		h = h*31 + uint32(int8(key[i]))
	}
	return max(h, 2)
}

type slot struct {
	hash uint32
	item int32
}

// Table is an open-addressing table of items. The zero value is empty.
type Table struct {
	slots []slot
	count int
}

// Insert adds an item whose key is not in the table yet.
func (t *Table) Insert(hash uint32, item int32) {
	if t.slots == nil {
		t.slots = make([]slot, initialSize)
	}
	t.slots[t.probe(hash, func(i int) bool { return t.slots[i].hash != 0 })] = slot{hash, item}
	t.count++
	if t.count+t.count/16 >= len(t.slots) {
		t.grow()
	}
}

// probe returns the first slot in a hash's sequence that is not taken.
func (t *Table) probe(hash uint32, taken func(int) bool) int {
	i := int(hash * 11 % primeBelow(uint32(len(t.slots))))
	for step := 1; taken(i); step++ {
		i = (i + step) % len(t.slots)
	}
	return i
}

// grow doubles the table in place, so a key that lands on one that has not
// moved yet evicts it.
func (t *Table) grow() {
	old := len(t.slots)
	t.slots = append(t.slots, make([]slot, old)...)
	settled := make([]bool, len(t.slots))
	for i := range old {
		if settled[i] {
			continue
		}
		var lifted slot
		lifted, t.slots[i] = t.slots[i], slot{}
		for lifted.hash != 0 {
			home := t.probe(lifted.hash, func(i int) bool { return settled[i] })
			lifted, t.slots[home] = t.slots[home], lifted
			settled[home] = true
		}
	}
}

func primeBelow(limit uint32) uint32 {
next:
	for n := limit - 1; ; n -= 2 {
		for d := uint32(3); d*d <= n; d += 2 {
			if n%d == 0 {
				continue next
			}
		}
		return n
	}
}

// Copied returns the table after it has been replaced by a copy of itself that
// many times. A copy is filled in table order, which can reorder colliding keys.
func (t *Table) Copied(times uint64) Table {
	seen := []Table{*t}
	for done := uint64(1); done <= times; done++ {
		var next Table
		for _, s := range seen[done-1].slots {
			if s.hash != 0 {
				next.Insert(s.hash, s.item)
			}
		}
		// The layouts soon repeat, however many copies are asked for.
		if first := slices.IndexFunc(seen, func(t Table) bool { return slices.Equal(t.slots, next.slots) }); first >= 0 {
			cycle := seen[first:]
			return cycle[(times-done)%uint64(len(cycle))]
		}
		seen = append(seen, next)
	}
	return seen[times]
}

// Items returns the items in table order.
func (t *Table) Items() []int32 {
	items := make([]int32, 0, t.count)
	for _, s := range t.slots {
		if s.hash != 0 {
			items = append(items, s.item)
		}
	}
	return items
}

// Arrange returns items in the order of a table that they entered one by one.
func Arrange[T any](items []T, key func(T) string) []T {
	if len(items) < 2 {
		return items
	}
	var t Table
	for i, item := range items {
		t.Insert(Hash(key(item)), int32(i))
	}
	arranged := make([]T, len(items))
	for i, from := range t.Items() {
		arranged[i] = items[from]
	}
	return arranged
}
