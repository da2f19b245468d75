package jinja

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Text returns a text, a number, a boolean or none as Python prints it.
func Text(v Value) (string, bool) {
	switch v := v.(type) {
	case Str:
		return string(v), true
	case Int:
		return strconv.FormatInt(int64(v), 10), true
	case Float:
		text := strconv.FormatFloat(float64(v), 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return text, true
	case Bool:
		if v {
			return "True", true
		}
		return "False", true
	case None:
		return "None", true
	}
	return "", false
}

// Show returns a resolved value as Python prints it, or something that is not known.
func (e *Evaluator) Show(v Value) (Value, Basis) {
	return e.evaluate(func() Value { return e.concatenate(v) })
}

// concatenate joins values as text. If one is unknown, the result keeps the rest as
// a draft.
func (e *Evaluator) concatenate(values ...Value) Value {
	var draft strings.Builder
	var unknown *Unknown
	for _, v := range values {
		v = e.show(v)
		switch v := v.(type) {
		case Undefined:
			return v
		case *Unknown:
			if unknown == nil {
				unknown = &Unknown{Doubt: DoubtOf(v), Presence: Present}
			}
		}
		draft.WriteString(Draft(v))
		if draft.Len() > MaxText {
			return pastLimit(MaxText, "bytes")
		}
	}
	e.spend(draft.Len() / bytesPerStep)
	if unknown == nil {
		return Str(draft.String())
	}
	var whole strings.Builder
	for _, v := range values {
		whole.WriteString(pattern(v))
		if whole.Len() > MaxText {
			return unknown
		}
	}
	unknown.Draft, unknown.Pattern, unknown.Choices = draft.String(), whole.String(), e.combinations(values)
	return unknown
}

// show writes out a list or a mapping, and returns any other value as it is.
func (e *Evaluator) show(v Value) Value {
	list, isList := v.(List)
	if !isList && !isMapping(v) {
		return v
	}
	e.spend(len(list) + 1)
	if e.depth > MaxDepth || e.exhausted() {
		return tooManySteps()
	}
	e.depth++
	defer func() { e.depth-- }()
	if isList {
		return e.enclose("[", list, "]", e.quote)
	}
	entries := e.pairs(v, func(key, value Value) Value { return e.concatenate(e.quote(key), Str(": "), e.quote(value)) })
	list, ok := entries.(List)
	if !ok {
		return derive(entries)
	}
	return e.enclose("{", list, "}", e.show)
}

func (e *Evaluator) enclose(opener Str, items List, closer Str, write func(Value) Value) Value {
	pieces := List{opener}
	for i, item := range items {
		if i > 0 {
			pieces = append(pieces, Str(", "))
		}
		pieces = append(pieces, write(item))
	}
	return e.concatenate(append(pieces, closer)...)
}

func (e *Evaluator) quote(v Value) Value {
	if text, ok := v.(Str); ok {
		return "'" + Str(strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(string(text))) + "'"
	}
	return e.show(v)
}

// ParseLiteral reads a number, a boolean, a quoted text, or a list or dict of those,
// as Python writes them.
func ParseLiteral(text string) (Value, bool) {
	p := newParser(&lexer{rest: text})
	x := p.tuple(p.expression)
	if p.failed || !p.atEnd() {
		return nil, false
	}
	return constant(x)
}

func constant(x expression) (Value, bool) {
	switch x := x.(type) {
	case literal:
		if text, ok := x.value.(Str); ok {
			return NewText(string(text)), true
		}
		return x.value, IsKnown(x.value)
	case binary:
		zero, signed := x.left.(literal)
		magnitude, ok := constant(x.right)
		if ok && signed && zero.value == Int(0) && x.operator == "-" {
			value := arithmetic("-", Int(0), magnitude)
			return value, IsKnown(value)
		}
	case listOf:
		items := make([]Value, len(x))
		for i := range x {
			item, ok := constant(x[i])
			if !ok {
				return nil, false
			}
			items[i] = item
		}
		return NewList(items), true
	case dictOfPairs:
		d := &Dict{}
		for _, pair := range x {
			key, _ := constant(pair[0])
			value, ok := constant(pair[1])
			if !ok || !isKey(key) {
				return nil, false
			}
			d.Set(key, value)
		}
		return d, true
	}
	return nil, false
}

var conversion = regexp.MustCompile(`%[-0]?\d{0,2}(?:\.\d{1,2})?.`)

// printf is Python's "%" on a text, for %s, %d and %f.
func (e *Evaluator) printf(format string, args List) Value {
	var pieces List
	done := 0
	for _, span := range conversion.FindAllStringIndex(format, -1) {
		pieces = append(pieces, Str(format[done:span[0]]))
		verb := format[span[0]:span[1]]
		done = span[1]
		if verb == "%%" {
			pieces = append(pieces, Str("%"))
			continue
		}
		if len(args) == 0 {
			return unfit("a format")
		}
		pieces, args = append(pieces, convert(verb, args[0])), args[1:]
	}
	return e.concatenate(append(pieces, Str(format[done:]))...)
}

func convert(verb string, v Value) Value {
	n, isNumber := number(v)
	switch {
	case verb == "%s" || !IsKnown(v):
		return v
	case isNumber && strings.HasSuffix(verb, "d"):
		return Str(fmt.Sprintf(verb, int64(n)))
	case isNumber && strings.HasSuffix(verb, "f"):
		return Str(fmt.Sprintf(verb, n))
	}
	return unfit("a format")
}
