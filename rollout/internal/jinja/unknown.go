package jinja

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Weight says how far something that rests on an assumption can be trusted.
type Weight uint8

// The weights, from the lightest.
const (
	// Certain rests on no assumption.
	Certain Weight = iota
	// Slight assumes that something which was not read, such as an encrypted file,
	// does not set a name.
	Slight
	// Open depends on what only the hosts can tell.
	Open
)

// Doubt is why something is not certain. The zero Doubt is none.
type Doubt struct {
	Weight Weight
	// Subject and Reason make a clause: "ansible_os_family", "is a fact".
	Subject, Reason string
}

// String returns the clause.
func (d Doubt) String() string { return d.Subject + " " + d.Reason }

// Or returns the heavier of two doubts, and of equals the first.
func (d Doubt) Or(other Doubt) Doubt {
	if other.Weight > d.Weight {
		return other
	}
	return d
}

// Basis is what a value was made from.
type Basis struct {
	Doubt
	// Secret is set if a password or the like went into it.
	Secret bool
}

// With returns the basis of something made from both.
func (b Basis) With(other Basis) Basis {
	return Basis{b.Or(other.Doubt), b.Secret || other.Secret}
}

// Marked is a raw value that passes its basis on to whatever uses it.
type Marked struct {
	Value Value
	Basis Basis
}

func (m Marked) typeName() string { return m.Value.typeName() }

// Mark attaches a basis to a value, unless there is nothing to say.
func Mark(v Value, basis Basis) Value {
	if basis == (Basis{}) {
		return v
	}
	return Marked{v, basis}
}

// Unmark undoes [Mark].
func Unmark(v Value) (Value, Basis) {
	if m, ok := v.(Marked); ok {
		return m.Value, m.Basis
	}
	return v, Basis{}
}

// Hole stands in a draft for a stretch of text that is unknown.
const Hole = "\uFFFC"

// Presence says whether an unknown value is defined at all.
type Presence uint8

// The degrees of presence.
const (
	// Perhaps may or may not be defined.
	Perhaps Presence = iota
	// Present is defined.
	Present
	// Absent is undefined, unless something that was not read defines it.
	Absent
	// Blank is defined, and empty unless something that was not read fills it.
	Blank
)

// Unknown is a value that the files do not decide, with what can still be said
// of it.
type Unknown struct {
	Doubt    Doubt
	Presence Presence
	// Draft, if not empty, is the text as far as it can be told, with a [Hole] for
	// each gap. A host's name stands in for the facts that hold its name.
	Draft string
	// Pattern, if not empty, is a regular expression that the whole text matches.
	Pattern string
	// Choices, if not nil, lists the values that the files offer for it.
	Choices List
	// Entries, if not nil, says that the value is a mapping, and gives what it may hold.
	Entries *Table
	// Could, if not nil, reports whether the value could be that text.
	Could func(text string) bool
	// Members, if not nil, says that the value is a list of these items, of which
	// the [Marked] ones may be missing.
	Members List
}

func (*Unknown) typeName() string { return "unknown" }

// NewUnknown returns a value of which nothing is known but why.
func NewUnknown(subject, reason string) *Unknown {
	return &Unknown{Doubt: Doubt{Open, subject, reason}}
}

// DoubtOf returns why a value is unknown or undefined, and nothing for any other.
func DoubtOf(v Value) Doubt {
	switch v := v.(type) {
	case *Unknown:
		return Doubt{Open, v.Doubt.Subject, v.Doubt.Reason}
	case Undefined:
		return Doubt{Open, v.Name, NotDefined}
	}
	return Doubt{}
}

// NotDefined is the reason in the [Doubt] of an undefined value.
const NotDefined = "is not defined"

// derive returns the outcome of working on a value that is not known. What was
// known of it does not hold for the result.
func derive(v Value) Value {
	u, ok := v.(*Unknown)
	switch {
	case !ok:
		return v
	case u.Presence == Absent || u.Presence == Blank:
		return &Unknown{Doubt: u.Doubt, Presence: u.Presence}
	}
	return &Unknown{Doubt: u.Doubt}
}

// spoiled returns the outcome of working on values of which one is not known, and
// nil if they all are.
func spoiled(values ...Value) Value {
	for _, v := range values {
		if !IsKnown(v) {
			return derive(v)
		}
	}
	return nil
}

// Draft returns a value's text as far as it is known.
func Draft(v Value) string {
	if u, ok := v.(*Unknown); ok {
		return cmp.Or(u.Draft, Hole)
	}
	if text, ok := Text(v); ok {
		return text
	}
	return Hole
}

// pattern returns a regular expression for a value's text.
func pattern(v Value) string {
	if u, ok := v.(*Unknown); ok {
		return cmp.Or(u.Pattern, ".*")
	}
	if text, ok := Text(v); ok {
		return regexp.QuoteMeta(text)
	}
	return ".*"
}

var tags = regexp.MustCompile(`(?s)\{%.*%\}|\{\{.*?\}\}`)

// Sketch returns what a template could come to, whatever its variables are.
func Sketch(source string) *Unknown {
	pieces := tags.Split(source, -1)
	sketch := &Unknown{Presence: Present, Draft: strings.Join(pieces, Hole)}
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	if sketch.Draft != Hole {
		sketch.Pattern = strings.Join(pieces, ".*")
	}
	return sketch
}

// Matcher returns a function that tells whether v could be some text.
func Matcher(v Value) func(text string) bool {
	expression, err := regexp.Compile("(?s)^(?:" + pattern(v) + ")$")
	if err != nil {
		return func(string) bool { return true }
	}
	return expression.MatchString
}

// Members returns the items of a list, even of one that is known only in part.
// Those that may be missing are [Marked].
func Members(v Value) (List, bool) {
	switch v := v.(type) {
	case List:
		return v, true
	case *Unknown:
		return v.Members, v.Members != nil
	}
	return nil, false
}

// Gather undoes [Members].
func Gather(items List) Value {
	i := slices.IndexFunc(items, func(item Value) bool {
		_, marked := item.(Marked)
		return marked
	})
	if i < 0 {
		return items
	}
	return &Unknown{Doubt: items[i].(Marked).Basis.Doubt, Presence: Present, Members: items}
}

// Maybe marks an item that may be missing from its list.
func Maybe(item Value, doubt Doubt) Value {
	item, basis := Unmark(item)
	return Mark(item, basis.With(Basis{Doubt: doubt}))
}

// membersOrAny is like [Members], but takes any other unknown for a list of which
// nothing is known.
func membersOrAny(v Value) (List, bool) {
	if items, ok := Members(v); ok {
		return items, true
	}
	if _, ok := v.(*Unknown); ok {
		return List{Maybe(derive(v), DoubtOf(v))}, true
	}
	return nil, false
}
