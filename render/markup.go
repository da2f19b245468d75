package render

import (
	"io"
	"strconv"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// markup lets an element and its attributes be written in one chain of calls.
type markup struct{ out *xmldoc.Printer }

func newMarkup(w io.Writer) markup { return markup{xmldoc.NewPrinter(w)} }

func (m *markup) start(name string) *markup {
	m.out.Start(name)
	return m
}

func (m *markup) end() { m.out.End() }

func (m *markup) endWithText(text string) { m.out.EndWithText(text) }

func (m *markup) attr(name, value string) *markup {
	m.out.Attr(name, value)
	return m
}

// optional writes an attribute unless its value is empty.
func (m *markup) optional(name, value string) *markup {
	if value == "" {
		return m
	}
	return m.attr(name, value)
}

func (m *markup) flag(name string, value bool) *markup {
	return m.attr(name, strconv.FormatBool(value))
}

func (m *markup) attrs(attrs []model.Attr) *markup {
	for i := range attrs {
		m.attr(attrs[i].Name, attrs[i].Value)
	}
	return m
}
