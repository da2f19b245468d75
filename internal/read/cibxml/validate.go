package cibxml

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// maxHints bounds the search for similar IDs, each of which looks at them all.
const maxHints = 50

// validator checks an upgraded document against the schema.
type validator struct {
	*reader
	defined    map[string]*element
	references []reference
}

// reference is an attribute that must hold the ID of some element.
type reference struct {
	xmldoc.Attr
	from  *element
	owner *element // the nearest one that has an ID of its own
}

func (r *reader) validate() {
	// An element with an ID seldom takes less than a hundred bytes.
	size := len(r.text)
	if status := r.root.Child("status"); status != nil {
		size = status.Offset
	}
	v := &validator{reader: r, defined: make(map[string]*element, size/100)}
	v.check(r.root, r.root)
	v.checkReferences()
}

func (v *validator) invalid(e *element, format string, args ...any) {
	v.reject(model.InvalidValue, e, format, args...)
}

// unknown reports a fault that may be none under a later schema.
func (v *validator) unknown(e *element, format string, args ...any) {
	if v.schema.newer {
		v.warn(model.NewerVersion, e, format, args...)
	} else {
		v.invalid(e, format, args...)
	}
}

func (v *validator) check(e, owner *element) {
	shape := shapeOf(e.Name)
	if shape == nil || v.fault != nil {
		return
	}
	if e.Name != "resource_ref" && e.Has("id") {
		owner = e
	}
	v.checkAttributes(e, shape, owner)
	v.checkChildren(e, shape, owner)
	if shape.byRef && e.Has("id-ref") {
		if e.Name != "operations" && (e.Has("id") || e.Has("name") || e.Has("value") || hasElements(e)) {
			v.invalid(e, "<%s> with an id-ref can have nothing else", e.Name)
		}
		return
	}
	for _, a := range shape.required {
		if !e.Has(a.name) {
			v.invalid(e, "<%s> needs %s", e.Name, a.name)
		}
	}
	v.checkChoices(e)
}

func hasElements(e *element) bool {
	for range e.Elements() {
		return true
	}
	return false
}

func (v *validator) checkAttributes(e *element, shape *shape, owner *element) {
	for _, a := range e.Attrs {
		syntax, known := shape.syntaxOf(a.Name)
		if !known {
			v.warn(model.Ignored, owner, "<%s> has no attribute %s%s; Pacemaker 3.0 refuses it, and here it is ignored",
				e.Name, a.Name, suggest.Hint(a.Name, shape.attributeNames()))
			continue
		}
		if !syntax.allows(a.Value) {
			v.badValue(e, a, syntax)
		}
		switch syntax {
		case aReference:
			v.references = append(v.references, reference{a, e, owner})
		case anID:
			v.define(e, strings.TrimSpace(a.Value))
		}
	}
}

func (v *validator) badValue(e *element, a xmldoc.Attr, wanted syntax) {
	switch wanted {
	case anID, aScore, anInteger, aCount:
		v.invalid(e, "%s=%q is not %s", a.Name, a.Value, wanted)
	default:
		v.unknown(e, "%s=%q is not one of %s%s", a.Name, a.Value, wanted, suggest.Hint(a.Value, wanted.words()))
	}
}

func (v *validator) define(e *element, id string) {
	switch first := v.defined[id]; {
	case first == nil:
		v.defined[id] = e
	case v.Lenient || first.Offset == 0:
		v.reject(model.Conflict, e, "<%s> has the same id as an earlier <%s>", e.Name, first.Name)
	default:
		v.invalid(e, "<%s> has the same id as the <%s> of line %d", e.Name, first.Name, v.position(first.Offset).Line)
	}
}

func (v *validator) checkChildren(e *element, shape *shape, owner *element) {
	var singles [16]*element
	seen := element{Children: singles[:0]}
	for _, child := range e.Children {
		switch {
		case child.Name == xmldoc.CommentName:
		case child.Name == xmldoc.TextName:
			if text := strings.TrimSpace(child.Content); text != "" {
				v.invalid(child, "stray text in <%s>: %.40q", e.Name, text)
			}
		case shape.many.lists(child.Name):
			v.check(child, owner)
			v.checkPairs(child, e)
		case !shape.one.lists(child.Name):
			v.unknown(child, "<%s> cannot hold <%s>%s", e.Name, child.Name, childHint(child, shape))
		case seen.Child(child.Name) != nil:
			v.invalid(child, "<%s> can hold only one <%s>", e.Name, child.Name)
		default:
			seen.Children = append(seen.Children, child)
			v.check(child, owner)
		}
	}
}

func (v *validator) checkPairs(set, owner *element) {
	for pair := range set.Named("nvpair") {
		if isRetired(pair, set, owner) {
			v.unknown(pair, "%s=%q is obsolete%s", pair.Get("name"), pair.Get("value"), unlessOlder)
		}
	}
}

const unlessOlder = `, unless validate-with is "pacemaker-3.10" or older`

func childHint(child *element, parent *shape) string {
	if child.Name == "master" || child.Name == "lifetime" || child.Name == "rkt" {
		return unlessOlder
	}
	return suggest.Hint(child.Name, append(parent.one.words(), parent.many.words()...))
}

func (v *validator) checkReferences() {
	hints := 0
	for _, ref := range v.references {
		if v.defined[strings.TrimSpace(ref.Value)] != nil || v.fault != nil {
			continue
		}
		if ref.Name == "id-ref" && v.Lenient {
			continue // reported when it is followed
		}
		hint := ""
		hints++
		if hints <= maxHints {
			hint = suggest.Hint(ref.Value, v.candidates(ref))
		}
		at := xmldoc.New(ref.from.Name, "id", ref.owner.ID())
		at.Offset = ref.from.Offset
		v.reject(model.UnknownReference, at, "<%s> has %s=%q, but nothing has that id%s", at.Name, ref.Name, ref.Value, hint)
	}
}

// candidates returns the IDs that a reference could sensibly hold.
func (v *validator) candidates(ref reference) (ids []string) {
	kinds := syntax("primitive, group, clone, bundle, template, tag")
	switch ref.Name {
	case "id-ref":
		kinds = syntax(ref.from.Name)
	case "template":
		kinds = "template"
	}
	v.root.Child("configuration").Walk(func(e *element) {
		if kinds.lists(e.Name) && e.ID() != "" {
			ids = append(ids, e.ID())
		}
	})
	return ids
}
