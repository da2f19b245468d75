//go:build !linux

package input

// allocate returns an empty buffer.
func allocate(capacity int) []byte { return make([]byte, 0, capacity) }
