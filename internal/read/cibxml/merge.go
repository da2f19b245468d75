package cibxml

import "slices"

// merge applies to doc the differences between before and after, which are
// encodings of the cluster that doc describes and of an edited one. Whatever the
// two agree on stays as doc has it, and so does whatever neither knows.
func merge(doc, before, after *element) {
	if !mergeChildren(doc, before, after) {
		*doc = *after
		return
	}
	// Pacemaker writes all of a history entry anew, and notes who did.
	overwrite := doc.Name == "lrm_rsc_op"
	changed := false
	for _, a := range after.Attrs {
		if old, had := before.Lookup(a.Name); overwrite || !had || old != a.Value {
			doc.Set(a.Name, a.Value)
			changed = true
		}
	}
	for _, a := range before.Attrs {
		if !after.Has(a.Name) {
			changed = doc.Unset(a.Name) || changed
		}
	}
	switch {
	case doc.Name == "node_state" && changed:
		doc.Set("crm-debug-origin", debugOrigin)
	case doc.Name == "rsc_order" && before.Get("kind") != after.Get("kind"):
		doc.Unset("score") // the old way to write the kind
	}
}

// slot identifies a child among its siblings.
type slot struct {
	name, id, ref string
	occurrence    int
}

// isWrapper reports whether an element is the only one of its name in its
// parent, and exists to hold others.
func isWrapper(e *element) bool {
	const names syntax = "lrm, lrm_resources, transient_attributes, operations"
	return names.lists(e.Name) || !e.Has("id") && !e.Has("id-ref")
}

// slots returns the slots of the children of e, in order and as a map.
func slots(e *element) (order []slot, children map[slot]*element) {
	children = make(map[slot]*element, len(e.Children))
	count := make(map[slot]int, len(e.Children))
	for child := range e.Elements() {
		s := slot{name: child.Name}
		if !isWrapper(child) {
			s.id, s.ref = child.ID(), child.Get("id-ref")
		}
		n := count[s]
		count[s], s.occurrence = n+1, n
		order, children[s] = append(order, s), child
	}
	return order, children
}

// mergeChildren is merge for the children. It does nothing, and returns false,
// if one that must change cannot be told in doc.
func mergeChildren(doc, before, after *element) bool {
	_, inDoc := slots(doc)
	oldOrder, inBefore := slots(before)
	newOrder, inAfter := slots(after)
	same := func(s slot) bool { return inBefore[s] != nil && inAfter[s] != nil && inBefore[s].Equal(inAfter[s]) }

	removed := map[*element]bool{}
	for _, s := range oldOrder {
		if inDoc[s] == nil && !same(s) && !isWrapper(inBefore[s]) {
			return false
		}
		removed[inDoc[s]] = inAfter[s] == nil
	}
	// Sets after an id-ref are never read, so an edit could bring them to light.
	if slices.ContainsFunc(doc.Children, func(e *element) bool { return e.Name == "resource_set" && e.Has("id-ref") }) {
		return slices.EqualFunc(before.Children, after.Children, (*element).Equal)
	}
	doc.Remove(func(e *element) bool { return removed[e] })

	var kept []*element
	additions := map[*element][]*element{} // by the child that they precede
	var waiting []*element
	for _, s := range newOrder {
		child, old := inDoc[s], inBefore[s]
		switch {
		case child == nil && same(s):
			continue
		case child == nil:
			waiting = append(waiting, inAfter[s])
			continue
		case same(s):
		case old != nil:
			merge(child, old, inAfter[s])
		case isWrapper(child):
			merge(child, &element{}, inAfter[s])
		default:
			*child = *inAfter[s]
		}
		kept = append(kept, child)
		if len(waiting) > 0 && orderMatters(doc, waiting[0], child) {
			additions[child], waiting = waiting, nil
		}
	}
	if !slices.Equal(common(oldOrder, inAfter), common(newOrder, inDoc)) {
		reorder(doc, kept)
	}
	children := doc.Children
	doc.Children = nil
	for _, child := range children {
		doc.Add(additions[child]...).Add(child)
	}
	doc.Add(waiting...)
	return true
}

// orderMatters reports whether a new child must precede an old one that follows
// it in the model. Other new children go last, as Pacemaker would put them.
func orderMatters(parent, added, old *element) bool {
	return added.Name == old.Name || parent.Name != "status" && parent.Name != "node_state"
}

// common returns the slots of order that the map has too.
func common(order []slot, other map[slot]*element) []slot {
	return slices.DeleteFunc(slices.Clone(order), func(s slot) bool { return other[s] == nil })
}

// reorder puts some children of doc in the given order, within the places that
// they take together.
func reorder(doc *element, ordered []*element) {
	moves := make(map[*element]bool, len(ordered))
	for _, e := range ordered {
		moves[e] = true
	}
	for i, child := range doc.Children {
		if moves[child] {
			doc.Children[i], ordered = ordered[0], ordered[1:]
		}
	}
}
