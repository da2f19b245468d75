package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// source is where a resource gets a meta-attribute from.
type source struct {
	// id is that of a resource or a template, or empty for a default.
	id string
	// defaults is set for the resource defaults, and clear for a built-in one.
	defaults, template bool
}

func namesIn(sets model.Sets) (names []string) {
	for _, set := range sets {
		for _, attr := range set.Attrs {
			names = append(names, attr.Name)
		}
	}
	return names
}

// sourceOf finds the nearest place that gives a meta-attribute its effective value.
func (d *diagnosis) sourceOf(r *sched.Resource, name string) source {
	effective := d.w.Def(r).Meta.Get(name)
	gives := func(sets model.Sets) bool {
		return slices.ContainsFunc(sets, func(set model.AttrSet) bool {
			return slices.ContainsFunc(set.Attrs, func(a model.Attr) bool { return a.Name == name && a.Value == effective })
		})
	}
	if r.Is(sched.Connection) && r.Launcher != nil && r.Parent == nil {
		r = r.Launcher // a guest's connection is implied by it
	}
	for ; r != nil; r = r.Parent {
		definition := d.definition(r)
		if meta, _ := edit.SetsOf(definition); gives(meta) {
			return source{id: r.ConfigName}
		}
		if p, ok := definition.(*model.Primitive); ok && p.Template != "" {
			if slices.ContainsFunc(d.w.Cluster.Templates, func(t model.Primitive) bool { return t.ID == p.Template && gives(t.Meta) }) {
				return source{id: p.Template, template: true}
			}
		}
	}
	return source{defaults: gives(d.w.Cluster.ResourceDefaults)}
}

func (s source) sentence() string {
	switch {
	case s.template:
		return "That is set in the template " + s.id + "."
	case s.id != "":
		return "That is set on " + s.id + "."
	case s.defaults:
		return "That is set in the resource defaults."
	}
	return "That is the default."
}

// has returns the fact that the source sets a meta-attribute.
func (s source) has(kind model.CauseKind, name, value string) *reason {
	subject := "the resource defaults have"
	if s.id != "" {
		subject = s.id + " has"
	}
	said := fact(kind, nil, nil, "%s %s=%s", subject, name, value).setting(name)
	said.Resource = s.id
	return said
}

// optionValue returns a cluster option as it is written, or "".
func (d *diagnosis) optionValue(name string) string {
	return d.evaluate(d.w.Cluster.Options).Get(name)
}

// evaluate returns the settings that hold now, on no node in particular.
func (d *diagnosis) evaluate(sets model.Sets) sched.Settings {
	rules := rule.Context{Now: d.w.Now, Findings: new(rule.Findings)}
	return rules.Evaluate(sets)
}
