package edit

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Setting returns sets in which a name has the given value whatever their rules
// say or, if the value is empty, has none of its own.
//
// A set that is borrowed from elsewhere belongs to its owner. It is outranked,
// not changed.
func Setting(sets model.Sets, name, value string) model.Sets {
	named := func(a model.Attr) bool { return a.Name == name }
	plain := func(set model.AttrSet) bool { return !set.Ref && set.Rule == nil }
	pair := model.Pair(name, value)
	if slices.ContainsFunc(sets, func(set model.AttrSet) bool { return set.Ref && slices.ContainsFunc(set.Attrs, named) }) && value != "" {
		return append(slices.Clip(Without(sets, named)), model.AttrSet{Score: model.Infinity, Attrs: []model.Attr{pair}})
	}

	// The pair keeps its place and its ID, so that a saved file differs little.
	home, place := slices.IndexFunc(sets, plain), -1
	for i, set := range sets {
		if k := slices.IndexFunc(set.Attrs, named); k >= 0 && plain(set) {
			if home, place = i, k; !set.Attrs[k].Ref {
				pair.ID = set.Attrs[k].ID
			}
			break
		}
	}
	edited := Without(sets, named)
	switch {
	case value == "":
		return edited
	case home < 0:
		return append(edited, model.AttrSet{Attrs: []model.Attr{pair}})
	case place < 0:
		place = len(edited[home].Attrs)
	}
	edited[home].Attrs = slices.Insert(slices.Clip(edited[home].Attrs), place, pair)
	return edited
}

// Without returns a copy of sets that lacks the pairs that unwanted picks, except
// in borrowed sets.
func Without(sets model.Sets, unwanted func(model.Attr) bool) model.Sets {
	edited := slices.Clone(sets)
	for i, set := range edited {
		if !set.Ref && slices.ContainsFunc(set.Attrs, unwanted) {
			edited[i].Attrs = slices.DeleteFunc(slices.Clone(set.Attrs), unwanted)
		}
	}
	return edited
}

// Has reports whether any of the sets has a pair that wanted picks.
func Has(sets model.Sets, wanted func(model.Attr) bool) bool {
	return slices.ContainsFunc(sets, func(set model.AttrSet) bool { return slices.ContainsFunc(set.Attrs, wanted) })
}
