package slab

import "iter"

// List is a sequence that grows without moving its values. The zero value is empty.
type List[T any] struct {
	chunks [][]T
	length int
}

// Len returns the number of values.
func (l *List[T]) Len() int { return l.length }

// Add appends a value.
func (l *List[T]) Add(value T) {
	last := len(l.chunks) - 1
	if last < 0 || len(l.chunks[last]) == cap(l.chunks[last]) {
		l.chunks, last = append(l.chunks, make([]T, 0, 2*chunkAfter(l.length))), last+1
	}
	l.chunks[last] = append(l.chunks[last], value)
	l.length++
}

// All yields the values, oldest first.
func (l *List[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, chunk := range l.chunks {
			for i := range chunk {
				if !yield(&chunk[i]) {
					return
				}
			}
		}
	}
}
