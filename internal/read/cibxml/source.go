package cibxml

import (
	"cmp"
	"sync"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// source is the [model.Source] of a cluster that was read from XML.
type source struct {
	Options
	name, text string
	schema     label
	// root is the upgraded document, in which every lrm element is empty.
	root     *element
	warnings []model.Warning

	once    sync.Once
	offsets map[string]int
}

func (s *source) Warnings() []model.Warning { return s.warnings[:len(s.warnings):len(s.warnings)] }

func (*source) Assumptions() []model.Assumption { return nil }

func (s *source) Locate(id string) model.Position {
	s.once.Do(s.findOffsets)
	if offset, found := s.offsets[id]; found {
		return s.position(offset)
	}
	return model.Position{File: s.name}
}

func (s *source) findOffsets() {
	s.offsets = map[string]int{}
	note := func(name string, offset int) {
		if _, taken := s.offsets[name]; !taken && name != "" {
			s.offsets[name] = offset
		}
	}
	// An element that the upgrade made has no offset, and is placed at its parent.
	var visit func(e *element, offset int)
	visit = func(e *element, offset int) {
		offset = cmp.Or(e.Offset, offset)
		if e.Name != "resource_ref" && e.Name != "obj_ref" {
			note(e.Get("uname"), offset)
			note(e.ID(), offset)
		}
		for child := range e.Elements() {
			visit(child, offset)
		}
	}
	visit(s.root, 0)
}

func (s *source) position(offset int) model.Position {
	return model.Position{File: s.name, Line: xmldoc.Line(s.text, offset)}
}

// documentOf returns the document that a cluster was read from, if there is one.
// A source that adds to another, as that of a status text does, unwraps to it.
func documentOf(from model.Source) (document *source, found bool) {
	if outer, wraps := from.(interface{ Unwrap() model.Source }); wraps {
		return documentOf(outer.Unwrap())
	}
	document, found = from.(*source)
	return document, found
}
