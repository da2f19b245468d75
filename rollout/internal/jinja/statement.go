package jinja

import (
	"slices"
	"strings"
)

// statement is a part of a template.
type statement interface {
	run(f *frame, out *output)
}

type statements []statement

func (list statements) run(f *frame, out *output) {
	for _, s := range list {
		if f.derailed != nil {
			return
		}
		s.run(f, out)
	}
}

// output collects what a template writes.
type output struct {
	pieces List
	// emitted counts the pieces that came from expressions, and last is the latest.
	emitted int
	last    Value
}

// value returns the output as text, unless it is all one expression's. Blanks
// around a list or a dict count for nothing: folded YAML leaves them between tags.
func (o *output) value(f *frame) Value {
	if o.emitted == 1 {
		var around strings.Builder
		for _, piece := range o.pieces {
			if text, ok := piece.(Str); ok {
				around.WriteString(string(text))
			}
		}
		_, isText := o.last.(Str)
		_, isList := Members(o.last)
		blanks := around.String()
		if !isText && (blanks == "" || blanks == "\n" || (isList || isMapping(o.last)) && strings.TrimSpace(blanks) == "") {
			return o.last
		}
	}
	return f.concatenate(o.pieces...)
}

type verbatim string

func (v verbatim) run(_ *frame, out *output) { out.pieces = append(out.pieces, Str(v)) }

type emit struct{ expression expression }

func (e emit) run(f *frame, out *output) {
	// Ansible writes nothing for none, which is what "{{ list.append(x) }}" gives.
	if value := f.eval(e.expression); value != (None{}) {
		out.pieces, out.last = append(out.pieces, value), value
		out.emitted++
	}
}

// branch is an "if" with its "elif" and "else".
type branch []arm

type arm struct {
	condition expression
	body      statements
}

func (b branch) run(f *frame, out *output) {
	for i, a := range b {
		condition := f.eval(a.condition)
		if !IsKnown(condition) {
			b[i:].straddle(f, out, condition)
			return
		}
		if Truthy(condition) {
			a.body.run(f, out)
			return
		}
	}
}

// straddle stands for arms of which it is unknown which is taken. If they only
// write, they leave a hole; if they could set names, nothing can be told.
func (b branch) straddle(f *frame, out *output, condition Value) {
	if _, undefined := condition.(Undefined); undefined || !b.onlyWrites() {
		f.derailed = derive(condition)
		return
	}
	var texts List
	for _, a := range b {
		var part output
		a.body.run(f, &part)
		texts = append(texts, f.concatenate(part.pieces...))
	}
	if last, ok := b[len(b)-1].condition.(literal); !ok || !Truthy(last.value) {
		texts = append(texts, Str(""))
	}
	out.pieces = append(out.pieces, oneOf(DoubtOf(condition), texts...))
}

func (b branch) onlyWrites() bool {
	return !slices.ContainsFunc(b, func(a arm) bool {
		return slices.ContainsFunc(a.body, func(s statement) bool {
			switch s := s.(type) {
			case emit:
				_, calls := s.expression.(methodCall)
				return calls
			case branch:
				return !s.onlyWrites()
			case assignment, loop:
				return true
			}
			return false
		})
	})
}

type loop struct {
	names           []string
	over, filter    expression
	body, otherwise statements
}

func (l loop) run(f *frame, out *output) {
	outer := len(f.locals)
	var items List
	for _, item := range f.certainItems(f.eval(l.over)) {
		f.bind(l.names, item)
		wanted := f.eval(l.filter)
		f.locals = f.locals[:outer]
		if !IsKnown(wanted) {
			f.derailed = derive(wanted)
			return
		}
		if Truthy(wanted) {
			items = append(items, item)
		}
	}
	for i, item := range items {
		f.spend(len(l.body) + 1)
		if f.exhausted() {
			f.derailed = tooManySteps()
			return
		}
		f.bind(l.names, item)
		f.locals = append(f.locals, local{"loop", LoopState(items, i)})
		l.body.run(f, out)
		f.locals = f.locals[:outer]
	}
	if len(items) == 0 {
		l.otherwise.run(f, out)
	}
}

// LoopState returns what "loop" and "ansible_loop" hold at one of some items.
func LoopState(items List, i int) *Dict {
	left := len(items) - i
	state := dictOf(
		Str("index"), Int(i+1), Str("index0"), Int(i), Str("revindex"), Int(left), Str("revindex0"), Int(left-1),
		Str("length"), Int(len(items)), Str("first"), Bool(i == 0), Str("last"), Bool(left == 1), Str("allitems"), items)
	if i > 0 {
		state.Set(Str("previtem"), items[i-1])
	}
	if left > 1 {
		state.Set(Str("nextitem"), items[i+1])
	}
	return state
}

// certainItems returns what a loop goes over, or derails the template.
func (f *frame) certainItems(over Value) List {
	items := iterate(over)
	list, ok := items.(List)
	if !ok {
		f.derailed = derive(items)
	}
	return list
}

// bind sets one name to a value, or several to its items.
func (f *frame) bind(names []string, value Value) {
	items := List{value}
	if len(names) > 1 {
		items = f.certainItems(value)
	}
	for i, name := range names {
		var item Value = unfit("unpacking")
		if len(items) == len(names) {
			item = items[i]
		}
		f.locals = append(f.locals, local{name, item})
	}
}

// assignment is a "set" or, with no names, a "do".
type assignment struct {
	names []string
	// attribute is that of a namespace.
	attribute string
	value     expression
}

func (a assignment) run(f *frame, _ *output) {
	value := f.eval(a.value)
	switch {
	case a.attribute != "":
		f.store(subscript{variable(a.names[0]), literal{Str(a.attribute)}}, value)
	case len(a.names) > 0:
		f.bind(a.names, value)
	}
}

// capture is the text between "set" and "endset".
type capture statements

func (c capture) eval(f *frame) Value {
	var out output
	statements(c).run(f, &out)
	return f.concatenate(out.pieces...)
}

// store replaces a name that the template has set, or something within one. Values
// never change, so this is how a template appends to a list or updates a dict.
func (f *frame) store(target expression, value Value) {
	switch target := target.(type) {
	case variable:
		if l := f.local(string(target)); l != nil {
			l.value = value
			return
		}
		f.locals = append(f.locals, local{string(target), value})
		return
	case subscript:
		if d, ok := f.eval(target.of).(*Dict); ok {
			f.store(target.of, with(d, f.eval(target.key), value))
			return
		}
	}
	f.derailed = unfit("a change to a variable")
}

// with returns a copy of a dict that has one entry set.
func with(d *Dict, key, value Value) Value {
	if !isKey(key) {
		return firstOf(spoiled(key), unfit("a key"))
	}
	d = d.clone()
	d.Set(key, value)
	return d
}

// firstOf returns the first value that is not nil.
func firstOf(values ...Value) Value {
	return values[slices.IndexFunc(values, func(v Value) bool { return v != nil })]
}
