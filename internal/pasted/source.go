package pasted

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Source is a [model.Source] that a reader fills in as it goes. The zero value
// is ready to use.
type Source struct {
	File     string
	lines    map[string]int
	warnings []model.Warning
}

// Define records the line of an element or node, replacing an earlier one.
func (s *Source) Define(id string, line int) {
	if s.lines == nil {
		s.lines = make(map[string]int)
	}
	s.lines[id] = line
}

// Warn records something that the reader ignored or converted.
func (s *Source) Warn(warning model.Warning) { s.warnings = append(s.warnings, warning) }

// Locate implements [model.Source].
func (s *Source) Locate(id string) model.Position {
	return model.Position{File: s.File, Line: s.lines[id]}
}

// Warnings implements [model.Source].
func (s *Source) Warnings() []model.Warning { return slices.Clone(s.warnings) }
