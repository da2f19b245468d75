package jinja

import (
	"strings"
	"sync"
)

// Template is a text with tags, or a bare expression. It is parsed when it is
// first used, since most never are. It may be used from many goroutines.
type Template struct {
	source string
	bare   bool

	once sync.Once
	// Either lone is the template's only expression, or body is what it holds.
	lone expression
	body statements
}

func (*Template) typeName() string { return "str" }

// IsTemplate reports whether text has tags.
func IsTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
}

// NewText returns a [*Template] if text has tags, and a [Str] otherwise.
func NewText(text string) Value {
	if IsTemplate(text) {
		return &Template{source: text}
	}
	return Str(text)
}

// NewExpression returns an expression without braces, as a condition is written.
// Old playbooks put tags in one, which are rendered first.
func NewExpression(text string) *Template { return &Template{source: text, bare: true} }

// Source returns a template or a text as it was written, and any other scalar as
// text.
func Source(raw Value) string {
	if t, ok := raw.(*Template); ok {
		return t.source
	}
	text, _ := Text(raw)
	return text
}

// Printable returns a value's text or, if that is unknown or secret, its template.
func Printable(raw, value Value, basis Basis) string {
	if text, known := Text(value); known && !basis.Secret {
		return text
	}
	return Source(raw)
}

// Builtin returns the short name of one of Ansible's own modules or plugins.
func Builtin(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "ansible.builtin."), "ansible.legacy.")
}

func (t *Template) evaluate(f *frame) Value {
	t.once.Do(t.parse)
	if t.lone != nil {
		return f.eval(t.lone)
	}
	var out output
	t.body.run(f, &out)
	if f.derailed != nil {
		return f.derailed
	}
	return out.value(f)
}

func (t *Template) parse() {
	if t.bare {
		t.lone = parseBare(t.source)
		return
	}
	s := scanner{rest: t.source}
	t.body = s.statements()
	if s.failed || s.keyword != "" {
		t.lone = unreadable()
	} else if len(t.body) == 1 {
		if only, ok := t.body[0].(emit); ok {
			t.lone = only.expression
		}
	}
}

func unreadable() expression {
	return literal{NewUnknown("a template", "has syntax that is not understood")}
}

func parseBare(source string) expression {
	p := newParser(&lexer{rest: source})
	x := p.tuple(p.expression)
	switch {
	case !p.failed && p.atEnd() && !strings.Contains(source, "{{"):
		return x
	case IsTemplate(source):
		return renderedExpression{&Template{source: source}}
	}
	return unreadable()
}

// renderedExpression is a condition with tags in it.
type renderedExpression struct{ template *Template }

func (r renderedExpression) eval(f *frame) Value {
	value := f.render(r.template, f.scope)
	text, ok := value.(Str)
	if !ok || IsTemplate(string(text)) {
		return derive(value)
	}
	return f.eval(parseBare(string(text)))
}
