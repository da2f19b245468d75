package jinja

import "slices"

type argument struct {
	name string // empty for a positional one
	// spread is set for "*list" and "**dict".
	spread bool
	value  expression
}

type argumentList []argument

// call is one use of a filter, test, method, function or lookup.
type call struct {
	*frame
	name string
	// in is the value before the "|", "is" or ".".
	in    Value
	args  List
	named *Dict
}

func (list argumentList) bind(f *frame, name string, in Value) call {
	c := call{frame: f, name: name, in: in}
	for _, a := range list {
		value := f.eval(a.value)
		items, isList := value.(List)
		switch {
		case a.spread && isList:
			c.args = append(c.args, items...)
		case a.spread:
			c.args = append(c.args, unfit(`"*"`))
		case a.name == "":
			c.args = append(c.args, value)
		default:
			if c.named == nil {
				c.named = &Dict{}
			}
			c.named.Set(Str(a.name), value)
		}
	}
	return c
}

// arg returns an argument by its place or its name, or else a default.
func (c call) arg(place int, name string, unset Value) Value {
	if place >= 0 && place < len(c.args) {
		return c.args[place]
	}
	return firstOf(c.named.Raw(name), unset)
}

// text returns an argument as text.
func (c call) text(place int, name, unset string) string {
	return Draft(c.arg(place, name, Str(unset)))
}

// flag returns an argument that is false by default.
func (c call) flag(place int, name string) bool { return Truthy(c.arg(place, name, Bool(false))) }

func (c call) unfit() Value { return unfit(`"` + c.name + `"`) }

// spoiledArgs returns the outcome of a call with an argument that is not known, and
// nil if they all are.
func (c call) spoiledArgs() Value {
	if u := spoiled(c.args...); u != nil || c.named == nil {
		return u
	}
	return spoiled(c.named.values...)
}

// plugin is a filter, a test, a method or a function.
type plugin func(c call) Value

// strict makes a plugin that sees only known values.
func strict(p plugin) plugin {
	return func(c call) Value {
		if !IsKnown(c.in) {
			return derive(c.in)
		}
		if u := c.spoiledArgs(); u != nil {
			return vague(u)
		}
		return p(c)
	}
}

type filterCall struct {
	of   expression
	name string
	args argumentList
}

func (x filterCall) eval(f *frame) Value { return x.args.bind(f, x.name, f.eval(x.of)).filter() }

func (c call) filter() Value {
	for _, table := range filterTables() {
		if filter, ok := table[c.name]; ok {
			return filter(c)
		}
	}
	// Old playbooks write tests as filters.
	if _, ok := tests[c.name]; ok {
		return c.test()
	}
	return NewUnknown("the filter "+c.name, "is not evaluated")
}

func filterTables() [4]map[string]plugin {
	return [...]map[string]plugin{valueFilters, listFilters, textFilters, dictFilters}
}

type testCall struct {
	of   expression
	name string
	args argumentList
}

func (x testCall) eval(f *frame) Value { return x.args.bind(f, x.name, f.eval(x.of)).test() }

func (c call) test() Value {
	if test, ok := tests[c.name]; ok {
		return vague(test(c))
	}
	return NewUnknown("the test "+c.name, "is not evaluated")
}

type functionCall struct {
	name string
	args argumentList
}

func (x functionCall) eval(f *frame) Value {
	c := x.args.bind(f, x.name, None{})
	switch x.name {
	case "range":
		return strict(rangeOf)(c)
	case "dict", "namespace":
		return newDict(c)
	case "lookup", "query", "q":
		return lookup(c)
	case "undef":
		return Undefined{"undef()"}
	}
	return NewUnknown(x.name+"()", "is not evaluated")
}

func rangeOf(c call) Value {
	bounds := []int{0, 0, 1}
	if len(c.args) == 0 || len(c.args) > len(bounds) {
		return c.unfit()
	}
	given := bounds
	if len(c.args) == 1 {
		given = bounds[1:]
	}
	for i, arg := range c.args {
		n, ok := integer(arg)
		if !ok || n >= largestExact || n <= -largestExact {
			return c.unfit()
		}
		given[i] = n
	}
	return c.count(bounds[0], bounds[1], bounds[2])
}

// count returns the numbers from start up to, but without, stop.
func (c call) count(start, stop, step int) Value {
	if step == 0 {
		return c.unfit()
	}
	if (stop-start)/step > MaxItems {
		return pastLimit(MaxItems, "items")
	}
	list := List{}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		list = append(list, Int(i))
	}
	c.spend(len(list))
	return list
}

// newDict is "dict(pairs, name=value)".
func newDict(c call) Value {
	d := &Dict{}
	source := c.arg(0, "", List{})
	if isMapping(source) {
		source = c.pairs(source, pair)
	}
	pairs, ok := source.(List)
	if !ok {
		return firstOf(spoiled(source), c.unfit())
	}
	for _, item := range pairs {
		entry := AsList(item)
		if len(entry) != 2 || !isKey(entry[0]) {
			return firstOf(spoiled(entry...), c.unfit())
		}
		d.Set(entry[0], entry[1])
	}
	for _, name := range c.named.Names() {
		d.Set(Str(name), c.named.Raw(name))
	}
	return d
}

func pair(first, second Value) Value { return List{first, second} }

type methodCall struct {
	of   expression
	name string
	args argumentList
}

func (x methodCall) eval(f *frame) Value {
	c := x.args.bind(f, x.name, f.eval(x.of))
	if changed := c.changed(); changed != nil {
		f.store(x.of, changed)
		return None{}
	}
	if u, ok := c.in.(*Unknown); ok && u.Presence == Absent {
		return vague(u)
	}
	methods := textMethods
	if isMapping(c.in) {
		methods = dictMethods
	} else if _, isList := c.in.(List); isList {
		methods = listMethods
	}
	if method, ok := methods[x.name]; ok {
		return method(c)
	}
	if slices.Contains([]string{"pop", "remove", "insert", "setdefault", "sort", "clear", "__setitem__"}, x.name) {
		f.derailed = c.unfit()
	}
	return firstOf(spoiled(c.in), c.unfit())
}

// changed returns what a method that changes its list or dict makes of it, and nil
// for any other method.
func (c call) changed() Value {
	switch c.name {
	case "append":
		return c.operate("+", c.in, List{c.arg(0, "", None{})})
	case "extend":
		return c.operate("+", c.in, c.arg(0, "", None{}))
	case "update":
		return c.merge(c.in, newDict(c), merging{})
	}
	return nil
}

var dictMethods = map[string]plugin{
	"keys":      func(c call) Value { return keysOf(c.in) },
	"values":    func(c call) Value { return c.pairs(c.in, func(_, value Value) Value { return value }) },
	"items":     func(c call) Value { return c.pairs(c.in, pair) },
	"iteritems": func(c call) Value { return c.pairs(c.in, pair) },
	"copy":      func(c call) Value { return c.in },
	"has_key":   func(c call) Value { return c.contains(c.in, c.arg(0, "", None{})) },
	"get": func(c call) Value {
		return c.orElse(firstOf(c.item(c.in, c.arg(0, "", None{})), Undefined{}), c.arg(1, "default", None{}))
	},
}

var listMethods = map[string]plugin{
	"copy": func(c call) Value { return c.in },
	"index": strict(func(c call) Value {
		for i, item := range c.in.(List) {
			if same := c.equal(item, c.arg(0, "", None{})); same != Bool(false) {
				return firstOf(spoiled(same), Int(i))
			}
		}
		return c.unfit()
	}),
}
