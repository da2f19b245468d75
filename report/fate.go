package report

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/pengine"
)

// fate is what becomes of a service: a configured primitive with all its
// instances, or a bundle that has none.
type fate struct {
	name  string
	mark  mark
	runs  bool
	parts []*resource
}

// reduced is the fate of a clone that loses an instance, and keeps another.
const reduced mark = "reduced"

// gravest lists the marks in the order that a headline mentions them.
func gravest() []mark {
	return []mark{stopped, blocked, down, promoted, demoted, moved, restarted, started, reloaded, reduced, steady}
}

func fatesOf(resources []*resource) (fates []*fate) {
	named := map[string]*fate{}
	for _, r := range resources {
		if !r.Primitive {
			continue
		}
		name, serves := r.service()
		f := named[name]
		if f == nil {
			f = &fate{name: name}
			named[name], fates = f, append(fates, f)
		}
		f.parts, f.runs = append(f.parts, r), f.runs || serves && len(r.After) > 0
	}
	order := gravest()
	for _, f := range fates {
		for _, r := range f.parts {
			m := r.Mark
			switch {
			case m == stopped && f.runs:
				m = reduced
			case m == down && f.runs:
				m = steady
			}
			f.mark = slices.MinFunc([]mark{f.mark, m}, func(a, b mark) int { return cmp.Compare(slices.Index(order, a), slices.Index(order, b)) })
		}
	}
	return fates
}

// service names what a primitive is part of, and says whether it does the work
// itself. A bundle's containers and connections only carry its primitive.
func (r *resource) service() (name string, serves bool) {
	bundle := r.parent.status
	if bundle.Kind != pengine.Bundle {
		return r.status.ConfigID, true
	}
	if inner := bundle.Children[len(bundle.Children)-1]; len(inner.Children) > 0 {
		return inner.Children[0].ConfigID, false
	}
	return bundle.ID, true
}

// spares returns the IDs of the instances that were idle and stay so, of clones
// that run. Most clones that are limited to some nodes have them.
func spares(fates []*fate) map[string]bool {
	ids := map[string]bool{}
	for _, f := range fates {
		for _, r := range f.parts {
			ids[r.ID] = f.runs && r.Mark == down
		}
	}
	return ids
}
