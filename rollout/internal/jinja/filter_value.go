package jinja

import (
	"math"
	"strconv"
	"strings"
)

// valueFilters work on values of any type, and on numbers.
var valueFilters = map[string]plugin{
	"default":    defaultFilter,
	"d":          defaultFilter,
	"mandatory":  func(c call) Value { return c.in },
	"bool":       boolFilter,
	"ternary":    ternary,
	"string":     func(c call) Value { return c.concatenate(c.in) },
	"type_debug": strict(func(c call) Value { return Str(c.in.typeName()) }),
	"int":        strict(intFilter),
	"float":      strict(func(c call) Value { return firstOf(toFloat(c.in), c.arg(0, "default", Float(0))) }),
	"round":      strict(round),
	"pow":        strict(func(c call) Value { return arithmetic("**", toFloat(c.in), c.arg(0, "", None{})) }),
	"abs": strict(func(c call) Value {
		if n, _ := number(c.in); n < 0 {
			return arithmetic("-", Int(0), c.in)
		}
		return arithmetic("+", Int(0), c.in)
	}),
}

func defaultFilter(c call) Value {
	fallback, alsoEmpty := c.arg(0, "default_value", Str("")), c.flag(1, "boolean")
	u, isUnknown := c.in.(*Unknown)
	switch {
	case alsoEmpty && isUnknown && u.Presence == Blank:
		c.assume(Basis{Doubt: u.Doubt})
		return fallback
	case alsoEmpty && IsKnown(c.in) && !Truthy(c.in):
		return fallback
	}
	return c.orElse(c.in, fallback)
}

// orElse returns a value or, if it is undefined, another.
func (e *Evaluator) orElse(v, fallback Value) Value {
	defined := e.defined(v)
	if defined == Bool(false) {
		return fallback
	}
	if u, ok := v.(*Unknown); ok && u.Choices != nil && defined != Bool(true) {
		return Offer(u.Doubt, u, fallback)
	}
	return v
}

func boolFilter(c call) Value {
	if _, undefined := c.in.(Undefined); undefined {
		return c.in
	}
	if !IsKnown(c.in) {
		return oneOf(DoubtOf(c.in), Bool(true), Bool(false))
	}
	if n, ok := number(c.in); ok {
		return Bool(n == 1)
	}
	text := strings.ToLower(Draft(c.in))
	return Bool(text == "true" || text == "yes" || text == "on" || text == "1")
}

func ternary(c call) Value {
	yes, no := c.arg(0, "true_val", None{}), c.arg(1, "false_val", None{})
	switch {
	case !IsKnown(c.in):
		return either(c.in, yes, no)
	case c.in == None{}:
		return c.arg(2, "none_val", no)
	case Truthy(c.in):
		return yes
	}
	return no
}

// toFloat reads a number or a text that holds one. Otherwise it returns nil.
func toFloat(v Value) Value {
	if n, ok := number(v); ok {
		return Float(n)
	}
	text, _ := v.(Str)
	n, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil || math.IsNaN(n) {
		return nil
	}
	return Float(n)
}

func intFilter(c call) Value {
	if _, whole := c.in.(Int); whole {
		return c.in
	}
	n, ok := toFloat(c.in).(Float)
	switch {
	case c.arg(1, "base", Int(10)) != Int(10) || math.Abs(float64(n)) >= largestExact:
		return c.unfit()
	case !ok:
		return c.arg(0, "default", Int(0))
	}
	return Int(n)
}

func round(c call) Value {
	n, isNumber := number(c.in)
	places, isWhole := integer(c.arg(0, "precision", Int(0)))
	method, ok := map[string]func(float64) float64{
		"common": math.RoundToEven, "ceil": math.Ceil, "floor": math.Floor,
	}[c.text(1, "method", "common")]
	if !isNumber || !isWhole || !ok {
		return c.unfit()
	}
	scale := math.Pow10(places)
	return arithmetic("/", Float(method(n*scale)), Float(scale))
}
