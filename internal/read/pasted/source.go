package pasted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
)

// Source is a [model.Source] that a reader fills in as it goes. The zero value
// is ready to use.
type Source struct {
	File     string
	lines    map[string]int
	warnings []model.Warning
	assumed  []model.Assumption
	gaps     map[string]agentspec.Gap
}

// Define records the line of an element or node, replacing an earlier one.
func (s *Source) Define(id string, line int) {
	if id == "" {
		return
	}
	if s.lines == nil {
		s.lines = make(map[string]int)
	}
	s.lines[id] = line
}

// Warn records something that the reader ignored or converted.
func (s *Source) Warn(warning model.Warning) { s.warnings = append(s.warnings, warning) }

// Assume records something that the reader took for granted.
func (s *Source) Assume(assumption model.Assumption) { s.assumed = append(s.assumed, assumption) }

// LeaveGap records what the real tool would add to a primitive from its agent's
// metadata.
func (s *Source) LeaveGap(primitive string, gap agentspec.Gap) {
	if s.gaps == nil {
		s.gaps = make(map[string]agentspec.Gap)
	}
	s.gaps[primitive] = gap
}

// Gap serves [agentspec.GapIn].
func (s *Source) Gap(primitive string) agentspec.Gap { return s.gaps[primitive] }

// ErrorAt returns err as an error at a byte of the Text of a line, whose number
// counts from 1. With no such line, it is an error in the whole file.
func (s *Source) ErrorAt(lines []Line, number, offset int, err error) *model.ReadError {
	located := &model.ReadError{Position: model.Position{File: s.File}, Err: err}
	if number < 1 || number > len(lines) {
		return located
	}
	line := lines[number-1]
	located.Line = number
	located.Column = 1 + utf8.RuneCountInString(line.Prefix+line.Text[:min(max(offset, 0), len(line.Text))])
	// One character for another, so that the column still points at the fault.
	located.Excerpt = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, line.Prefix+line.Text)
	return located
}

// Locate implements [model.Source].
func (s *Source) Locate(id string) model.Position {
	return model.Position{File: s.File, Line: s.lines[id]}
}

// Warnings implements [model.Source].
func (s *Source) Warnings() []model.Warning { return slices.Clone(s.warnings) }

// Assumptions implements [model.Source].
func (s *Source) Assumptions() []model.Assumption { return slices.Clone(s.assumed) }
