package cibxml

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

// liftRequires takes "requires" off a resource's operations and, from a start or
// promote, makes it a meta-attribute unless the resource has its own. They are
// taken weakest first, and one without a rule replaces all before it. Those that
// are left keep the order of the document.
func (u *to3) liftRequires(resource *element, hasOwn bool) {
	type setting struct {
		op, from *element
		text     string
	}
	var lifted []setting
	lift := func(op, from *element, text string) {
		u.note(op, "requires is no longer a setting of operations, but a meta-attribute of the resource")
		if name := op.Get("name"); hasOwn || name != "start" && name != "promote" {
			return
		}
		if from.Child("rule") == nil {
			lifted = nil
		}
		lifted = append(lifted, setting{op, from, text})
	}
	isRequires := func(pair *element) bool { return pair.Get("name") == "requires" }
	operations := resource.Child("operations").Named("op")
	for _, kind := range []string{"instance_attributes", "meta_attributes"} {
		for op := range operations {
			for set := range op.Named(kind) {
				if i := slices.IndexFunc(set.Children, isRequires); i >= 0 {
					lift(op, set, set.Children[i].Get("value"))
					set.Remove(isRequires)
				}
			}
		}
	}
	for op := range operations {
		if text, found := op.Lookup("requires"); found {
			op.Unset("requires")
			lift(op, nil, text)
		}
	}
	slices.SortFunc(lifted, func(a, b setting) int { return cmp.Or(a.from, a.op).Offset - cmp.Or(b.from, b.op).Offset })
	for _, s := range lifted {
		pair := newPair(u.ids.fresh("_2TO3_"+s.op.ID()+"-meta-requires"), "requires", s.text)
		resource.Add(u.metaSetLike(s.from, resource).Add(pair))
	}
}

// metaSetLike returns an empty set for owner, with the score and rule of another.
func (u *to3) metaSetLike(other, owner *element) *element {
	set := xmldoc.New("meta_attributes", "id", u.ids.fresh("_2TO3_"+owner.ID()+"-meta"), "score", other.Get("score"))
	if rule := other.Child("rule"); rule != nil {
		set.Add(u.copyOf(rule))
	}
	return set
}

// operationParameters moves the meta-attributes that an operation has among its
// parameters. Those that the resource sets, or a later set does, are dropped.
func (u *to3) operationParameters(op *element, ofResource map[string]bool) {
	sets := slices.Collect(op.Named("instance_attributes"))
	last := map[string]int{}
	for i, set := range sets {
		if set.Child("rule") == nil {
			for pair := range set.Named("nvpair") {
				last[pair.Get("name")] = i
			}
		}
	}
	for i, set := range sets {
		var moved []*element
		set.Remove(func(pair *element) bool {
			name := pair.Get("name")
			if !opMetaNames.lists(name) {
				return false
			}
			if ofResource[name] || last[name] > i {
				return u.drop(pair)
			}
			u.note(pair, "%s is now a meta-attribute of the operation, not a parameter", name)
			moved = append(moved, pair)
			return true
		})
		if moved == nil {
			continue
		}
		target, _ := unconditional(op, "meta_attributes")
		if target == nil || set.Child("rule") != nil {
			target = u.metaSetLike(set, op)
			op.Add(target)
		}
		target.Add(moved...)
	}
}
