package sched

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Settings are evaluated name/value pairs, in the order they were first set.
// They are few enough that a scan beats a map.
type Settings []model.Attr

func (s Settings) index(name string) int {
	for i := range s {
		if s[i].Name == name {
			return i
		}
	}
	return -1
}

// Lookup returns a value and whether it is set.
func (s Settings) Lookup(name string) (string, bool) {
	if i := s.index(name); i >= 0 {
		return s[i].Value, true
	}
	return "", false
}

// Get returns a value, or "" if it is not set.
func (s Settings) Get(name string) string {
	value, _ := s.Lookup(name)
	return value
}

// Has reports whether a name is set.
func (s Settings) Has(name string) bool { return s.index(name) >= 0 }

// Set gives a name a value, replacing any other.
func (s *Settings) Set(name, value string) {
	if i := s.index(name); i >= 0 {
		(*s)[i].Value = value
		return
	}
	*s = append(*s, model.Pair(name, value))
}

// Fill gives a name a value unless it has one.
func (s *Settings) Fill(name, value string) {
	if !s.Has(name) {
		*s = append(*s, model.Pair(name, value))
	}
}

// Delete removes a name.
func (s *Settings) Delete(name string) {
	if i := s.index(name); i >= 0 {
		*s = slices.Delete(*s, i, i+1)
	}
}
