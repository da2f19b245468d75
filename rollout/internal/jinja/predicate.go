package jinja

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
)

// tests are what may follow "is".
var tests = map[string]plugin{
	"defined":   func(c call) Value { return c.defined(c.in) },
	"undefined": func(c call) Value { return not(c.defined(c.in)) },

	"none":     isA[None](),
	"boolean":  isA[Bool](),
	"integer":  isA[Int](),
	"float":    isA[Float](),
	"string":   isA[Str](),
	"true":     is(func(v Value) bool { return v == Bool(true) }),
	"false":    is(func(v Value) bool { return v == Bool(false) }),
	"truthy":   is(Truthy),
	"falsy":    is(func(v Value) bool { return !Truthy(v) }),
	"mapping":  is(isMapping),
	"number":   is(func(v Value) bool { _, ok := number(v); return ok }),
	"sequence": is(isIterable),
	"iterable": is(isIterable),

	"==": comparing("=="), "eq": comparing("=="), "equalto": comparing("=="),
	"!=": comparing("!="), "ne": comparing("!="),
	"<": comparing("<"), "lt": comparing("<"), "lessthan": comparing("<"),
	">": comparing(">"), "gt": comparing(">"), "greaterthan": comparing(">"),
	"<=": comparing("<="), "le": comparing("<="),
	">=": comparing(">="), "ge": comparing(">="),
	"in":       comparing("in"),
	"contains": func(c call) Value { return c.contains(c.in, c.arg(0, "", None{})) },
	"sameas": strict(func(c call) Value {
		return Bool(isKey(c.in) && c.in == c.arg(0, "", None{}))
	}),

	"even":        func(c call) Value { return c.leaves(Int(2), 0) },
	"odd":         func(c call) Value { return c.leaves(Int(2), 1) },
	"divisibleby": func(c call) Value { return c.leaves(c.arg(0, "", None{}), 0) },

	"any":      onList(func(c call, items List) Value { return c.some(len(items), func(i int) Value { return items[i] }) }),
	"all":      onList(func(c call, items List) Value { return c.every(len(items), func(i int) Value { return items[i] }) }),
	"subset":   subset,
	"issubset": subset,
	"superset": superset, "issuperset": superset,

	"match":           matching("^"),
	"search":          matching(""),
	"regex":           matching(""),
	"version":         onText(version),
	"version_compare": onText(version),

	"exists": onDisk, "file": onDisk, "directory": onDisk,

	"failed": resultHas("failed", true), "failure": resultHas("failed", true),
	"succeeded": resultHas("failed", false), "success": resultHas("failed", false), "successful": resultHas("failed", false),
	"changed": resultHas("changed", true), "change": resultHas("changed", true),
	"skipped": resultHas("skipped", true), "skip": resultHas("skipped", true),
	"unreachable": resultHas("unreachable", true), "reachable": resultHas("unreachable", false),
}

// is makes a test of a value's kind. Nothing undefined is of any.
func is(holds func(Value) bool) plugin {
	return func(c call) Value {
		if _, unknown := c.in.(*Unknown); unknown {
			return c.in
		}
		return Bool(IsKnown(c.in) && holds(c.in))
	}
}

func isA[T Value]() plugin {
	return is(func(v Value) bool {
		_, ok := v.(T)
		return ok
	})
}

func isIterable(v Value) bool {
	_, isList := v.(List)
	return isList || isText(v) || isMapping(v)
}

func comparing(op operator) plugin {
	return func(c call) Value { return c.operate(op, c.in, c.arg(0, "", None{})) }
}

func (c call) leaves(divisor Value, remainder Int) Value {
	if u := spoiled(c.in, divisor); u != nil {
		return u
	}
	return c.equal(arithmetic("%", c.in, divisor), remainder)
}

func subset(c call) Value {
	return onList(func(c call, items List) Value {
		return c.every(len(items), func(i int) Value { return c.contains(c.arg(0, "", None{}), items[i]) })
	})(c)
}

func superset(c call) Value {
	c.in, c.args = c.arg(0, "", None{}), List{c.in}
	return subset(c)
}

// onDisk is a test of a path on the machine that runs Ansible.
var onDisk = strict(func(c call) Value {
	return firstOf(c.scope.Query("is "+c.name, List{c.in}, nil), NewUnknown("a file that is not here", "may be there when Ansible runs"))
})

// resultHas makes a test of a task's result.
func resultHas(key Str, wanted bool) plugin {
	return strict(func(c call) Value {
		if !isMapping(c.in) {
			return c.unfit()
		}
		absent := not(c.orElse(firstOf(c.entry(c.in, key), Undefined{}), Bool(false)))
		if wanted {
			return not(absent)
		}
		return absent
	})
}

var versionOperators = map[string]operator{
	"==": "==", "=": "==", "eq": "==", "!=": "!=", "<>": "!=", "ne": "!=",
	"<": "<", "lt": "<", "<=": "<=", "le": "<=", ">": ">", "gt": ">", ">=": ">=", "ge": ">=",
}

var versionPart = regexp.MustCompile(`\d+|[a-z]+|[^\da-z.]+`)

// version compares in Python's loose way: part by part, numbers as numbers.
func version(c call, text string) Value {
	op, ok := versionOperators[c.text(1, "operator", "eq")]
	if !ok {
		return c.unfit()
	}
	ours, theirs := versionPart.FindAllString(text, -1), versionPart.FindAllString(c.text(0, "version", ""), -1)
	return Bool(op.holds(slices.CompareFunc(ours, theirs, func(a, b string) int {
		x, aErr := strconv.Atoi(a)
		y, bErr := strconv.Atoi(b)
		if aErr != nil || bErr != nil {
			return cmp.Compare(a, b)
		}
		return cmp.Compare(x, y)
	})))
}
