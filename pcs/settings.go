package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// settings are the pairs of one name/value set.
type settings []pair

func (s settings) index(name string) int {
	return slices.IndexFunc(s, func(p pair) bool { return p.name == name })
}

// put replaces or appends a pair. An empty value removes the name.
func (s *settings) put(p pair) {
	switch i := s.index(p.name); {
	case p.value.text == "":
		s.remove(p.name)
	case i >= 0:
		(*s)[i] = p
	default:
		*s = append(*s, p)
	}
}

func (s *settings) remove(name string) {
	*s = slices.DeleteFunc(*s, func(p pair) bool { return p.name == name })
}

// sort orders a new set, as pcs does.
func (s settings) sort() {
	slices.SortFunc(s, func(a, b pair) int { return strings.Compare(a.name, b.name) })
}

// edit takes the pairs that come next and puts them in s.
func (c *command) edit(s *settings) {
	for _, p := range c.pairs() {
		if s.put(p); len(*s) > maxList {
			c.failf(p.value, "more than %d settings in one set", maxList)
		}
	}
}

// set puts in s a pair that the command implies.
func (c *command) set(s *settings, name, value string) {
	s.put(pair{name, word{text: value, line: c.line}})
}

// sets returns s as one set, with an ID made from the parts, or nil if it is empty.
func (cfg *config) sets(s settings, parts ...string) model.Sets {
	if len(s) == 0 {
		return nil
	}
	id := cfg.ids.generate(parts...)
	cfg.Define(id, s[0].value.line)
	return model.Sets{{ID: id, Attrs: cfg.attrs(s, id)}}
}

func (cfg *config) attrs(s settings, setID string) []model.Attr {
	var attrs []model.Attr
	for _, p := range s {
		id := cfg.ids.generate(setID, p.name)
		cfg.Define(id, p.value.line)
		attrs = append(attrs, model.Attr{ID: id, Name: p.name, Value: p.value.text})
	}
	return attrs
}
