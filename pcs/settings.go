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

func (s settings) get(name string) string {
	if i := s.index(name); i >= 0 {
		return s[i].value.text
	}
	return ""
}

// put replaces or appends a pair. An empty value removes the name.
func (s *settings) put(p pair) {
	switch i := s.index(p.name); {
	case p.value.text == "":
		s.remove(p.name)
	case i >= 0:
		(*s)[i].value = p.value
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
		s.put(p)
		if len(*s) > maxList {
			c.failf(p.value, "more than %d settings in one set", maxList)
		}
	}
}

// set puts in s a pair that the command implies.
func (c *command) set(s *settings, name, value string) {
	s.put(pair{name: name, value: c.start.with(value)})
}

// sets returns the stored sets with s as the first. A new set gets an ID made from the
// parts, unless it would be empty.
func (cfg *config) sets(s settings, stored model.Sets, parts ...string) model.Sets {
	sets := slices.Clone(stored)
	if len(sets) == 0 && len(s) == 0 {
		return nil
	}
	if len(sets) == 0 {
		sets = model.Sets{{ID: cfg.ids.generate(parts...)}}
		cfg.Define(sets[0].ID, s[0].value.at.Line())
	}
	attrs := cfg.attrs(s, sets[0].ID)
	if !slices.Equal(attrs, sets[0].Attrs) {
		sets[0].Attrs, sets[0].Ref = attrs, false
	}
	for i := range sets {
		cfg.finished = append(cfg.finished, &sets[i])
	}
	return sets
}

func (cfg *config) attrs(s settings, setID string) []model.Attr {
	var attrs []model.Attr
	for _, p := range s {
		attr := p.stored
		if attr.ID == "" || attr.Ref && attr.Value != p.value.text {
			attr = model.Attr{ID: cfg.ids.generate(setID, p.name), Name: p.name}
		}
		attr.Value = p.value.text
		cfg.Define(attr.ID, p.value.at.Line())
		attrs = append(attrs, attr)
	}
	return attrs
}
