package pasted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pacesim/pacesim/model"
)

// Source is a [model.Source] that a reader fills in as it goes. The zero value
// is ready to use.
type Source struct {
	File     string
	lines    map[string]int
	warnings []model.Warning
	assumed  []model.Assumption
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

// Assume records something that the reader took for granted.
func (s *Source) Assume(assumption model.Assumption) { s.assumed = append(s.assumed, assumption) }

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
