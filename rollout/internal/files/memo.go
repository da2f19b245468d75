package files

import "sync"

// Memo remembers what was worked out for each key. It may be used from many
// goroutines, and its zero value is ready for use.
type Memo[K comparable, V any] struct {
	mutex   sync.Mutex
	results map[K]func() (V, error)
}

// Get returns the result for a key, calling work if there is none yet.
func (m *Memo[K, V]) Get(key K, work func() (V, error)) (V, error) {
	m.mutex.Lock()
	result, ok := m.results[key]
	if !ok {
		if m.results == nil {
			m.results = map[K]func() (V, error){}
		}
		result = sync.OnceValues(work)
		m.results[key] = result
	}
	m.mutex.Unlock()
	return result()
}
