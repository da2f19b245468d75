package cibxml

import "github.com/pacesim/pacesim/model"

// resolve returns what e stands for, or nil after a warning.
func (r *reader) resolve(e *element, within scope) *element {
	target := r.index.follow(e, within)
	if target != nil {
		return target
	}
	id, why := e.Get("id-ref"), ""
	switch n := len(r.index.all(e.Name, id)); n {
	case 0:
		why = "there is no such element"
	case 1:
		why = "a cloned, bundled or template-based resource can refer only to its own parts"
	default:
		why = "several elements have that id"
	}
	r.warn(model.UnknownReference, r.owner(e), "the reference to <%s> %q has no effect: %s", e.Name, id, why)
	return nil
}

// owner returns the nearest element around e that has an ID, or nil.
func (r *reader) owner(e *element) *element {
	r.index.build()
	for e != nil && e.ID() == "" {
		e = r.index.parents[e]
	}
	return e
}

// sets decodes the children of parent that are sets of the given kind.
func (r *reader) sets(parent *element, kind string, within scope) (sets model.Sets) {
	for written := range parent.Named(kind) {
		e := r.resolve(written, within)
		if e == nil || !r.spend(e) {
			continue
		}
		set := model.AttrSet{ID: e.ID(), Score: scoreOrZero(e), Attrs: r.pairs(e, within), Ref: e != written}
		if rule := e.Child("rule"); rule != nil {
			set.Rule = r.rule(rule, within)
		}
		sets = append(sets, set)
	}
	return sets
}

func (r *reader) pairs(set *element, within scope) (pairs []model.Attr) {
	if len(set.Children) > 0 && set.Children[0].Name == "attributes" {
		set = set.Children[0] // the syntax of Heartbeat
	}
	for written := range set.Named("nvpair") {
		e := r.resolve(written, within)
		name, named := e.Lookup("name")
		text, valued := e.Lookup("value")
		if !named || !valued {
			continue
		}
		if pairs == nil {
			pairs = make([]model.Attr, 0, len(set.Children))
		}
		pairs = append(pairs, model.Attr{ID: e.ID(), Name: name, Value: text, Ref: e != written})
	}
	return pairs[:len(pairs):len(pairs)]
}
