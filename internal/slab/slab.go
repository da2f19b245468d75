// Package slab carves many short slices out of a few allocations.
package slab

// Blocks double in length up to a bound, so that little is wasted on a small
// input or at the end of a large one.
const firstBlock, lastBlock = 16, 1024

// Slab builds one slice at a time. The zero value is ready to use.
type Slab[T any] struct {
	run   []T // the slice being built; its spare capacity is the rest of the block
	block int
}

// Add appends a zero value to the slice being built, and returns its address.
// That is good until the next Add, or for ever if Take comes first.
func (s *Slab[T]) Add() *T {
	n := len(s.run)
	if n == cap(s.run) {
		s.grow(1)
	}
	s.run = s.run[:n+1]
	return &s.run[n]
}

// Take ends the slice being built and returns it, or nil if it is empty.
// Appending to it does not disturb its neighbours.
func (s *Slab[T]) Take() []T {
	n := len(s.run)
	if n == 0 {
		return nil
	}
	taken := s.run[:n:n]
	s.run = s.run[n:]
	return taken
}

// Clone adds the items and takes the result.
func (s *Slab[T]) Clone(items []T) []T {
	if len(s.run)+len(items) > cap(s.run) {
		s.grow(len(items))
	}
	s.run = append(s.run, items...)
	return s.Take()
}

func (s *Slab[T]) grow(more int) {
	s.block = min(max(2*s.block, firstBlock), lastBlock)
	s.run = append(make([]T, 0, max(s.block, 2*len(s.run)+more)), s.run...)
}
