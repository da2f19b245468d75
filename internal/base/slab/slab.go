// Package slab hands out many small values from a few large allocations, for
// things that all die together at the end of a simulation.
package slab

// chunkAfter returns how many values to allocate next. Growing by a quarter wastes
// little, which is what sets the pace of garbage collection in a small cluster.
func chunkAfter(allocated int) int { return min(max(allocated/4, 16), 2048) }

// Of allocates values of type T. The zero value is ready to use.
type Of[T any] struct {
	free      []T
	allocated int
}

// Reserve makes room for n values in one allocation.
func (s *Of[T]) Reserve(n int) {
	if len(s.free) < n {
		s.free, s.allocated = make([]T, n), s.allocated+n
	}
}

// Slice returns n zero values. Appending to it leaves its neighbours alone.
func (s *Of[T]) Slice(n int) []T {
	if len(s.free) < n {
		s.Reserve(max(chunkAfter(s.allocated), n))
	}
	values := s.free[:n:n]
	s.free = s.free[n:]
	return values
}

// New returns one zero value.
func (s *Of[T]) New() *T { return &s.Slice(1)[0] }

// Append is like the built-in, but takes any new room from the slab.
func (s *Of[T]) Append(list []T, value T, room int) []T {
	if len(list) == cap(list) {
		list = append(s.Slice(max(room, 2*len(list)))[:0], list...)
	}
	return append(list, value)
}
