package jinja

import (
	"slices"
	"strconv"
	"strings"
)

// Loop returns the items of "with_PLUGIN: terms": a list, which may be known only in
// part, or something that is not known.
func (e *Evaluator) Loop(plugin string, terms Value, scope Scope) (Value, Basis) {
	return e.evaluate(func() Value {
		value := e.resolve(terms, scope)
		// Older releases read a text that looks like a list as one.
		if text, ok := value.(Str); ok && strings.HasPrefix(strings.TrimSpace(string(text)), "[") {
			if list, ok := ParseLiteral(string(text)); ok {
				value = e.resolve(list, scope)
			}
		}
		args, isList := Members(value)
		switch {
		case isList:
		case !IsKnown(value) && !isText(value):
			return derive(value)
		case value == None{}:
			return List{}
		default:
			args = List{value}
		}
		return call{frame: &frame{Evaluator: e, scope: scope}, name: Builtin(plugin), args: args}.query()
	})
}

// lookup is the function "lookup", "query" or "q".
func lookup(c call) Value {
	if len(c.args) == 0 {
		return c.unfit()
	}
	wantsList := c.name != "lookup" || c.flag(-1, "wantlist")
	found := c.on(None{}, c.args).query()
	items, ok := found.(List)
	switch {
	case !ok || wantsList || len(items) == 0:
		return found
	case len(items) == 1:
		return items[0]
	case !slices.ContainsFunc(items, func(item Value) bool { return !isText(item) }):
		return joinFilter(call{frame: c.frame, args: List{Str(",")}}, items)
	}
	return items
}

// query answers the lookups that only rearrange their terms or read variables.
// None is run: any other is unknown.
func (c call) query() Value {
	switch c.name {
	case "list":
		return Gather(c.args)
	case "items":
		return c.flatten(c.args, 1)
	case "flattened", "community.general.flattened":
		return c.flatten(c.args, MaxDepth)
	case "nested", "cartesian":
		return c.product(c.eachAsList())
	case "together":
		return c.zip(c.eachAsList(), true)
	case "dict":
		return c.dictItems()
	case "indexed_items":
		items := c.flatten(c.args, 1)
		list, _ := items.(List)
		return c.zip(List{c.count(0, len(list), 1), items}, false)
	case "subelements":
		skipMissing := firstOf(c.item(c.arg(2, "", None{}), Str("skip_missing")), Bool(false))
		return c.subelements(c.arg(0, "", None{}), c.text(1, "", ""), Truthy(skipMissing))
	case "sequence":
		return strict(numbered)(call{frame: c.frame, name: c.name, in: None{}, args: c.args, named: c.named})
	case "vars":
		return c.variables()
	case "env":
		return &Unknown{Presence: Blank, Doubt: Doubt{Slight, "the environment variable " + c.printable(c.text(0, "", "")), "is not read"}}
	}
	// The scope gets plain values, so that it need start no evaluation of its own.
	terms, ok := c.freeze(c.args).(List)
	if !ok {
		return tooManySteps()
	}
	return firstOf(c.scope.Query(c.name, terms, c.named), NewUnknown("the lookup "+c.printable(c.name), "is not run"))
}

func (c call) eachAsList() List {
	lists := make(List, len(c.args))
	for i, term := range c.args {
		lists[i] = firstOf(spoiled(term), AsList(term))
	}
	return lists
}

func (c call) dictItems() Value {
	var items Value = List{}
	for _, term := range c.args {
		items = c.operate("+", items, strict(dictToItems)(call{frame: c.frame, name: c.name, in: term}))
	}
	return items
}

func (c call) variables() Value {
	values := make(List, len(c.args))
	for i, name := range c.args {
		values[i] = firstOf(spoiled(name), c.variable(Draft(name)))
		if fallback := c.named.Raw("default"); fallback != nil {
			values[i] = c.orElse(values[i], fallback)
		}
	}
	return values
}

// numbered is the lookup "sequence", in its form with names: "start=1 end=3".
func numbered(c call) Value {
	settings := map[string]int{"start": 1, "stride": 1}
	format := "%d"
	words := strings.Fields(c.text(0, "", ""))
	for _, name := range c.named.Names() {
		if name != "wantlist" {
			words = append(words, name+"="+c.text(-1, name, ""))
		}
	}
	for _, word := range words {
		name, text, _ := strings.Cut(word, "=")
		n, err := strconv.ParseInt(text, 10, 32)
		switch {
		case name == "format":
			format = text
		case err != nil:
			return c.unfit()
		}
		settings[name] = int(n)
	}
	start, stride := settings["start"], settings["stride"]
	stop := start + settings["count"]*stride
	if end, ok := settings["end"]; ok {
		stop = end + min(max(stride, -1), 1)
	}
	numbers := c.count(start, stop, stride)
	list, _ := numbers.(List)
	for i, n := range list {
		list[i] = c.printf(format, List{n})
	}
	return numbers
}
