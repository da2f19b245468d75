package jinja

import (
	"math"
	"slices"
	"strings"
)

// operator is a binary operator as it is written.
type operator string

type binary struct {
	operator    operator
	left, right expression
}

func (b binary) eval(f *frame) Value { return f.operate(b.operator, f.eval(b.left), f.eval(b.right)) }

func (e *Evaluator) operate(op operator, a, b Value) Value {
	switch op {
	case "==":
		return e.equal(a, b)
	case "!=":
		return not(e.equal(a, b))
	case "in":
		return e.contains(b, a)
	case "~":
		return e.concatenate(a, b)
	case "+":
		if sum := e.join(a, b); sum != nil {
			return sum
		}
	}
	if u := spoiled(a, b); u != nil {
		return vague(u)
	}
	switch op {
	case "<", "<=", ">", ">=":
		if sign, ok := order(a, b); ok {
			return Bool(op.holds(sign))
		}
		return unfit("a comparison")
	case "%":
		if format, ok := a.(Str); ok {
			return e.printf(string(format), AsList(b))
		}
	case "*":
		if repeated := repeat(a, b); repeated != nil {
			return repeated
		}
	}
	return arithmetic(op, a, b)
}

// holds reports whether a comparison is true, given the sign of the difference.
func (op operator) holds(sign int) bool {
	switch {
	case op == "!=":
		return sign != 0
	case sign == 0:
		return strings.HasSuffix(string(op), "=")
	case sign < 0:
		return op[0] == '<'
	}
	return op[0] == '>'
}

// AsList returns a list's items, and any other value as the only item.
func AsList(v Value) List {
	if list, ok := v.(List); ok {
		return list
	}
	return List{v}
}

// join adds texts or lists, keeping what is known of either. For other values it
// returns nil.
func (e *Evaluator) join(a, b Value) Value {
	_, aIsList := Members(a)
	_, bIsList := Members(b)
	if aIsList || bIsList {
		first, aFits := membersOrAny(a)
		second, bFits := membersOrAny(b)
		if !aFits || !bFits {
			return nil
		}
		e.spend((len(first) + len(second)) / itemsPerStep)
		return Gather(append(slices.Clip(first), second...))
	}
	if isText(a) && (isText(b) || !IsKnown(b)) || isText(b) && !IsKnown(a) {
		return e.concatenate(a, b)
	}
	return nil
}

// itemsPerStep and bytesPerStep are how much can be copied for the cost of one
// operation.
const (
	itemsPerStep = 16
	bytesPerStep = 256
)

func isText(v Value) bool {
	u, unknown := v.(*Unknown)
	_, known := v.(Str)
	return known || unknown && u.Draft != ""
}

func repeat(a, b Value) Value {
	count, ok := integer(b)
	count = min(max(count, 0), MaxText+1)
	if text, isText := a.(Str); ok && isText {
		if len(text)*count > MaxText {
			return pastLimit(MaxText, "bytes")
		}
		return Str(strings.Repeat(string(text), count))
	}
	if list, isList := a.(List); ok && isList {
		if len(list)*count > MaxItems {
			return pastLimit(MaxItems, "items")
		}
		return slices.Repeat(list, count)
	}
	return nil
}

// largestExact is the bound below which a float64 holds every whole number.
const largestExact = 1 << 53

func arithmetic(op operator, a, b Value) Value {
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	var result float64
	switch op {
	case "+":
		result = x + y
	case "-":
		result = x - y
	case "*":
		result = x * y
	case "/":
		result = x / y
	case "//":
		result = math.Floor(x / y)
	case "%":
		result = x - y*math.Floor(x/y)
	case "**":
		result = math.Pow(x, y)
	}
	_, aIsWhole := integer(a)
	_, bIsWhole := integer(b)
	switch {
	case !aIsNumber || !bIsNumber || math.IsNaN(result) || math.Abs(result) >= largestExact:
		return unfit("arithmetic")
	case aIsWhole && bIsWhole && op != "/" && result == math.Trunc(result):
		return Int(result)
	}
	return Float(result)
}

func (e *Evaluator) equal(a, b Value) Value {
	if rulesOut(a, b) || rulesOut(b, a) {
		return Bool(false)
	}
	if u := spoiled(a, b); u != nil {
		return vague(u)
	}
	if isMapping(a) && isMapping(b) {
		return e.equalMappings(a, b)
	}
	if first, ok := a.(List); ok {
		second, ok := b.(List)
		if !ok || len(first) != len(second) {
			return Bool(false)
		}
		return e.every(len(first), func(i int) Value { return e.equal(first[i], second[i]) })
	}
	if sign, ok := order(a, b); ok {
		return Bool(sign == 0)
	}
	return Bool(a == b)
}

// rulesOut reports whether a is an unknown that cannot be b.
func rulesOut(a, b Value) bool {
	u, isUnknown := a.(*Unknown)
	text, isText := b.(Str)
	return isUnknown && isText && u.Could != nil && !u.Could(string(text))
}

func (e *Evaluator) equalMappings(a, b Value) Value {
	first, aIsKnown := keysOf(a).(List)
	second, bIsKnown := keysOf(b).(List)
	switch {
	case !aIsKnown || !bIsKnown || e.depth > MaxDepth:
		return unfit("a comparison")
	case len(first) != len(second):
		return Bool(false)
	}
	e.depth++
	defer func() { e.depth-- }()
	return e.every(len(first), func(i int) Value {
		other := e.entry(b, first[i])
		if other == nil {
			return Bool(false)
		}
		return e.equal(e.entry(a, first[i]), other)
	})
}

// every is an "and" of count conditions.
func (e *Evaluator) every(count int, condition func(i int) Value) Value {
	var result Value = Bool(true)
	for i := range count {
		e.spend(1)
		if e.exhausted() {
			return tooManySteps()
		}
		switch holds := condition(i); {
		case !IsKnown(holds):
			result = vague(holds)
		case !Truthy(holds):
			return Bool(false)
		}
	}
	return result
}

// some is an "or" of count conditions.
func (e *Evaluator) some(count int, condition func(i int) Value) Value {
	return not(e.every(count, func(i int) Value { return not(condition(i)) }))
}

func (e *Evaluator) contains(container, item Value) Value {
	if members, ok := Members(container); ok {
		return e.among(members, item)
	}
	if u := spoiled(container, item); u != nil {
		return vague(u)
	}
	if isMapping(container) {
		value, basis := e.apart(func() Value { return e.entry(container, item) })
		if d, ok := container.(*Dict); ok && d.rest == nil {
			_, undefined := value.(Undefined)
			return Bool(value != nil && !undefined)
		}
		e.assume(Basis{Doubt: basis.Doubt})
		return e.defined(firstOf(value, Undefined{}))
	}
	text, inText := container.(Str)
	part, isText := item.(Str)
	if !inText || !isText {
		return unfit(`"in"`)
	}
	return Bool(strings.Contains(string(text), string(part)))
}

// among reports whether an item is one of a list's [Members].
func (e *Evaluator) among(members List, item Value) Value {
	// Looking for a host in a group is the commonest condition of all.
	if name, ok := item.(Str); ok {
		plain := true
		for _, member := range members {
			text, isText := member.(Str)
			if isText && text == name {
				return Bool(true)
			}
			plain = plain && isText
		}
		e.spend(len(members) / itemsPerStep)
		if plain {
			return Bool(false)
		}
	}
	return e.some(len(members), func(i int) Value {
		member, basis := Unmark(members[i])
		same := e.equal(member, item)
		if same == Bool(true) && basis.Weight != Certain {
			return &Unknown{Doubt: basis.Doubt}
		}
		return same
	})
}

// defined tells whether a value is defined, assuming where that is slight.
func (e *Evaluator) defined(v Value) Value {
	u, isUnknown := v.(*Unknown)
	switch {
	case !isUnknown:
		return Bool(IsKnown(v))
	case u.Presence == Absent:
		e.assume(Basis{Doubt: u.Doubt})
		return Bool(false)
	case u.Presence == Perhaps:
		return derive(u)
	}
	return Bool(true)
}
