package jinja

import "fmt"

// An expression that passes one of these limits is unknown.
const (
	// MaxDepth is how deep variables may refer to variables, and expressions nest.
	MaxDepth = 100
	// MaxItems is the length of the longest list, and MaxText of the longest text.
	MaxItems = 100_000
	MaxText  = 1 << 20
	// MaxSteps is the most operations in working out one value.
	MaxSteps = 1_000_000
)

// Scope gives the variables of a place. It must be comparable, and must not change
// while a value that came from it is in use: see [Evaluator.Freeze].
type Scope interface {
	// Lookup returns the raw value of a variable, or nil if it is undefined.
	Lookup(name string) Value
	// Query answers one of the lookups and tests that need the files or the inventory.
	// It returns nil if it cannot.
	Query(plugin string, terms List, options *Dict) Value
}

// Evaluator works out values. It is for one goroutine, and its zero value is ready
// for use.
type Evaluator struct {
	// IsSecret, if not nil, tells the names of variables that must not be shown.
	IsSecret func(name string) bool
	// Steps counts the operations so far.
	Steps int

	// The rest is the state of one evaluation. Rendering each template once keeps
	// layers of variables from multiplying the work, and shows up a circle.
	basis    Basis
	rendered map[use]outcome
	depth    int
	limit    int

	patterns patternCache
}

// smallMemory is the most rendered templates that are quicker to clear away than to
// leave to the garbage collector.
const smallMemory = 100

// use is a template in a scope.
type use struct {
	template *Template
	scope    Scope
}

type outcome struct {
	value Value // nil until it is worked out
	basis Basis
}

// Resolve returns what a raw value comes to. Dicts within it are resolved only as
// far as they are used.
func (e *Evaluator) Resolve(raw Value, scope Scope) (Value, Basis) {
	return e.evaluate(func() Value { return e.resolve(raw, scope) })
}

// Freeze is like [Evaluator.Resolve], but leaves nothing that depends on the scope.
func (e *Evaluator) Freeze(raw Value, scope Scope) (Value, Basis) {
	return e.evaluate(func() Value { return e.freeze(e.resolve(raw, scope)) })
}

// evaluate does one piece of work within the limits. A [Scope] may start another
// in the middle of it.
func (e *Evaluator) evaluate(work func() Value) (Value, Basis) {
	if e.depth == 0 {
		e.limit = e.Steps + MaxSteps
		if len(e.rendered) > smallMemory {
			e.rendered = nil
		}
		clear(e.rendered)
	}
	e.depth++
	value, basis := e.apart(work)
	e.depth--
	return value, basis
}

// apart does some work, and keeps its basis out of that of the whole.
func (e *Evaluator) apart(work func() Value) (Value, Basis) {
	outer := e.basis
	e.basis = Basis{}
	value := work()
	basis := e.basis
	e.basis = outer
	return value, basis
}

func (e *Evaluator) assume(basis Basis) { e.basis = e.basis.With(basis) }

func (e *Evaluator) spend(steps int) { e.Steps += steps }

// exhausted reports whether the value at hand has taken more operations than it may.
func (e *Evaluator) exhausted() bool { return e.Steps > e.limit }

func pastLimit(limit int, unit string) *Unknown {
	return NewUnknown("a template", fmt.Sprintf("exceeds the limit of %d %s", limit, unit))
}

func tooManySteps() *Unknown { return pastLimit(MaxSteps, "operations") }

// unfit is the outcome of an operation that Jinja would refuse, or that is beyond
// this package.
func unfit(operation string) *Unknown {
	return NewUnknown(operation, "cannot be worked out for these values")
}

func (e *Evaluator) resolve(raw Value, scope Scope) Value {
	switch v := raw.(type) {
	case *Template:
		return e.render(v, scope)
	case Marked:
		e.assume(v.Basis)
		return e.resolve(v.Value, scope)
	case rawList:
		list := make(List, 0, len(v))
		for _, item := range v {
			item = e.resolve(item, scope)
			if item != (Omit{}) {
				list = append(list, item)
			}
		}
		return list
	case *Dict:
		if isRaw(v) {
			bound := *v
			bound.scope = scope
			return &bound
		}
	case *Unknown:
		if isRaw(v) {
			return v.withEach(func(choice Value) Value { return e.resolve(choice, scope) })
		}
	}
	return raw
}

func (e *Evaluator) render(t *Template, scope Scope) Value {
	key := use{t, scope}
	if earlier, ok := e.rendered[key]; ok {
		if earlier.value == nil {
			return NewUnknown("a variable", "is defined by way of itself")
		}
		e.assume(earlier.basis)
		return earlier.value
	}
	if e.depth > MaxDepth {
		return pastLimit(MaxDepth, "layers of variables")
	}
	if e.rendered == nil {
		e.rendered = map[use]outcome{}
	}
	e.rendered[key] = outcome{}
	e.depth++
	value, basis := e.apart(func() Value { return t.evaluate(&frame{Evaluator: e, scope: scope}) })
	e.depth--
	e.rendered[key] = outcome{value, basis}
	e.assume(basis)
	return value
}

// freeze resolves all that is within a value. Each entry of a dict keeps its own
// basis, so that a doubt about one does not spread to the others.
func (e *Evaluator) freeze(v Value) Value {
	e.spend(1)
	if e.exhausted() || e.depth > MaxDepth {
		return tooManySteps()
	}
	e.depth++
	defer func() { e.depth-- }()
	switch v := v.(type) {
	case List:
		list := make(List, len(v))
		for i, item := range v {
			list[i] = e.freeze(item)
		}
		return list
	case Marked:
		return Marked{e.freeze(v.Value), v.Basis}
	case *Unknown:
		if members, ok := e.freeze(v.Members).(List); ok && v.Members != nil {
			return Gather(members)
		}
		if v.Choices != nil && len(v.Choices) <= maxChoices {
			return v.withEach(e.freeze)
		}
	case *Dict:
		d := &Dict{rest: v.rest}
		for _, key := range v.keys {
			d.Set(key, Mark(e.apart(func() Value { return e.freeze(e.entry(v, key)) })))
		}
		return d
	}
	return v
}

// noteSecret marks the evaluation if it reads a text by a secret's name.
func (e *Evaluator) noteSecret(name string, value Value) {
	if _, isSwitch := value.(Bool); !isSwitch && !e.basis.Secret && e.IsSecret != nil && IsKnown(value) {
		e.basis.Secret = e.IsSecret(name)
	}
}

// printable returns a text for a message, unless a secret may have gone into it.
func (e *Evaluator) printable(text string) string {
	if e.basis.Secret {
		return "..."
	}
	return text
}

// frame is the state of one template while it is rendered.
type frame struct {
	*Evaluator
	scope Scope
	// locals holds the names that the template sets, the innermost last.
	locals []local
	// derailed is set once a statement could not be followed.
	derailed Value
}

type local struct {
	name  string
	value Value
}

func (f *frame) local(name string) *local {
	for i := len(f.locals) - 1; i >= 0; i-- {
		if f.locals[i].name == name {
			return &f.locals[i]
		}
	}
	return nil
}

func (f *frame) variable(name string) Value {
	if l := f.local(name); l != nil {
		return l.value
	}
	raw := f.scope.Lookup(name)
	if raw == nil {
		return Undefined{name}
	}
	value := f.resolve(raw, f.scope)
	f.noteSecret(name, value)
	return value
}
