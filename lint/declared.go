package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/model"
)

// declaration is a primitive as it is written, with all the sets that bear on it:
// the defaults, its ancestors', its template's and its own, in that order.
type declaration struct {
	id           string
	agent        model.Agent
	params, meta model.Sets
}

func declarationsOf(cluster *model.Cluster) (all []declaration) {
	templates := make(map[string]*model.Primitive, len(cluster.Templates))
	for i := range cluster.Templates {
		templates[cluster.Templates[i].ID] = &cluster.Templates[i]
	}
	var visit func(model.Resource, declaration)
	visit = func(resource model.Resource, d declaration) {
		if p, ok := resource.(*model.Primitive); ok {
			d.id, d.agent = p.ID, p.Agent
			if t := templates[p.Template]; t != nil {
				d.agent = t.Agent
				d = d.with(t)
			}
			all = append(all, d.with(p))
			return
		}
		d = d.with(resource)
		switch r := resource.(type) {
		case *model.Group:
			for i := range r.Members {
				visit(&r.Members[i], d)
			}
		case *model.Clone:
			visit(r.Of, d)
		case *model.Bundle:
			if r.Primitive != nil {
				visit(r.Primitive, d)
			}
		}
	}
	for _, resource := range cluster.Resources {
		visit(resource, declaration{meta: cluster.ResourceDefaults})
	}
	return all
}

func (d declaration) with(resource model.Resource) declaration {
	meta, params := edit.SetsOf(resource)
	d.meta, d.params = slices.Concat(d.meta, meta), slices.Concat(d.params, params)
	return d
}

// ruled reports whether a rule decides any of some settings, so that their values
// are unknown. With no names, it asks about all.
func ruled(sets model.Sets, names ...string) bool {
	return slices.ContainsFunc(sets, func(set model.AttrSet) bool {
		return set.Rule != nil && slices.ContainsFunc(set.Attrs, func(attr model.Attr) bool {
			return len(names) == 0 || slices.Contains(names, attr.Name)
		})
	})
}
