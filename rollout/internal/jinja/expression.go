package jinja

import "strings"

// expression is a node of a parsed expression.
type expression interface {
	eval(f *frame) Value
}

// eval evaluates an expression within the limits.
func (f *frame) eval(x expression) Value {
	f.spend(1)
	if f.exhausted() {
		return tooManySteps()
	}
	value := x.eval(f)
	switch v := value.(type) {
	case List:
		if len(v) > MaxItems {
			return pastLimit(MaxItems, "items")
		}
	case Str:
		if len(v) > MaxText {
			return pastLimit(MaxText, "bytes")
		}
	}
	return value
}

type literal struct{ value Value }

func (l literal) eval(*frame) Value { return l.value }

type variable string

func (v variable) eval(f *frame) Value { return f.variable(string(v)) }

type listOf []expression

func (l listOf) eval(f *frame) Value {
	list := make(List, len(l))
	for i, item := range l {
		list[i] = f.eval(item)
	}
	return list
}

type dictOfPairs [][2]expression

func (pairs dictOfPairs) eval(f *frame) Value {
	d := &Dict{}
	for _, pair := range pairs {
		key := f.eval(pair[0])
		if !isKey(key) {
			return firstOf(spoiled(key), unfit("a key"))
		}
		d.Set(key, f.eval(pair[1]))
	}
	return d
}

type negation struct{ of expression }

func (n negation) eval(f *frame) Value { return not(f.eval(n.of)) }

func not(v Value) Value {
	if !IsKnown(v) {
		return vague(v)
	}
	return Bool(!Truthy(v))
}

// vague is like [derive], for a result that is not blank or absent just because
// its input is.
func vague(v Value) Value {
	if u, ok := v.(*Unknown); ok && (u.Presence == Absent || u.Presence == Blank) {
		return &Unknown{Doubt: u.Doubt}
	}
	return derive(v)
}

// logical is an "or" or an "and", which an operand that is decidedBy decides.
type logical struct {
	left, right expression
	decidedBy   bool
}

func (l logical) eval(f *frame) Value {
	decides := func(v Value) bool { return IsKnown(v) && Truthy(v) == l.decidedBy }
	left, leftBasis := f.apart(func() Value { return f.eval(l.left) })
	if decides(left) && leftBasis.Weight == Certain {
		f.assume(leftBasis)
		return left
	}
	right, rightBasis := f.apart(func() Value { return f.eval(l.right) })
	// A boolean that decides for certain does so whatever came before it.
	if right == Bool(l.decidedBy) && rightBasis.Weight == Certain && (!decides(left) || left == right) {
		f.assume(rightBasis)
		return right
	}
	f.assume(leftBasis)
	switch {
	case decides(left):
		return left
	case !IsKnown(left):
		return vague(left)
	}
	f.assume(rightBasis)
	return right
}

// choice is "then if condition else otherwise".
type choice struct{ then, condition, otherwise expression }

func (c choice) eval(f *frame) Value {
	switch condition := f.eval(c.condition); {
	case !IsKnown(condition):
		return either(condition, f.eval(c.then), f.eval(c.otherwise))
	case Truthy(condition):
		return f.eval(c.then)
	}
	return f.eval(c.otherwise)
}

// subscript is "of.key" or "of[key]".
type subscript struct{ of, key expression }

func (s subscript) eval(f *frame) Value {
	value := f.item(f.eval(s.of), f.eval(s.key))
	if value == nil {
		return Undefined{describe(s)}
	}
	return value
}

// describe names an expression in a message. It shows no variable's value.
func describe(x expression) string {
	switch x := x.(type) {
	case variable:
		return string(x)
	case subscript:
		if key, ok := x.key.(literal); ok {
			return describe(x.of) + "." + Draft(key.value)
		}
		return describe(x.of) + "[" + describe(x.key) + "]"
	}
	return "..."
}

// item returns an entry of a mapping or an item of a sequence, or nil.
func (e *Evaluator) item(of, key Value) Value {
	if !IsKnown(of) || !IsKnown(key) {
		return e.vagueItem(of, key)
	}
	if isMapping(of) {
		return e.entry(of, key)
	}
	index, isIndex := integer(key)
	items, isSequence := sequence(of)
	if index < 0 {
		index += len(items)
	}
	if !isIndex || !isSequence || index < 0 || index >= len(items) {
		return nil
	}
	return items[index]
}

// sequence returns the items of a list or the characters of a text.
func sequence(v Value) (List, bool) {
	if text, ok := v.(Str); ok {
		return Strings(strings.Split(string(text), "")), true
	}
	list, ok := v.(List)
	return list, ok
}

// iterate returns what a loop over v goes through: a list, which may be known only
// in part, or something that is not known.
func iterate(v Value) Value {
	if list, ok := sequence(v); ok {
		return list
	}
	switch {
	case isMapping(v):
		return keysOf(v)
	case !IsKnown(v):
		return v
	}
	return unfit("a loop")
}

// slice is "of[start:stop:step]".
type slice struct {
	of     expression
	bounds listOf
}

func (s slice) eval(f *frame) Value {
	of, bounds := f.eval(s.of), append(s.bounds.eval(f).(List), None{})
	if u := firstOf(spoiled(of), spoiled(bounds...), None{}); !IsKnown(u) {
		return u
	}
	items, ok := sequence(of)
	step, hasStep := integer(bounds[2])
	if !hasStep {
		step = 1
	}
	f.spend(len(items))
	if !ok || step == 0 || step > MaxItems || f.exhausted() {
		return unfit("a slice")
	}
	// Going backwards, the bounds run from the last item to before the first.
	low, high := 0, len(items)
	start, stop := low, high
	if step < 0 {
		low, high = -1, len(items)-1
		start, stop = high, low
	}
	bound := func(v Value, unset int) int {
		i, set := integer(v)
		if !set {
			return unset
		}
		if i < 0 {
			i += len(items)
		}
		return min(max(i, low), high)
	}
	part := List{}
	start, stop = bound(bounds[0], start), bound(bounds[1], stop)
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		part = append(part, items[i])
	}
	if _, isText := of.(Str); isText {
		return f.concatenate(part...)
	}
	return part
}
