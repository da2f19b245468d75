package lint

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/model"
)

// settings are the name/value sets that one element has in one place.
type settings struct {
	sets  model.Sets
	place place
	// owner is the element, or "" for the cluster options.
	owner string
	// resource is the owner if that is a resource, and parent the outermost one
	// that it is in.
	resource, parent model.Resource
}

// element returns what a finding about one of the pairs is attributed to.
func (s settings) element(attr model.Attr) string {
	if s.place == clusterOptions {
		return attr.Name
	}
	return s.owner
}

// describe names a pair: "the meta-attribute priority of db".
func (s settings) describe(attr model.Attr) string {
	if s.place == clusterOptions {
		return "the cluster option " + attr.Name
	}
	return "the " + s.place.String() + " " + attr.Name + " of " + s.owner
}

// secret reports whether the values may be passwords, which no finding repeats.
func (s settings) secret() bool { return s.place == resourceParams || s.place == operationParams }

// valueWords speaks of a pair's value: `its value "100"`.
func (s settings) valueWords(attr model.Attr) string {
	if s.secret() {
		return "its value"
	}
	return "its value " + strconv.Quote(attr.Value)
}

// assignment gives a pair's value another name: "priority=100".
func (s settings) assignment(name string, attr model.Attr) string {
	if s.secret() {
		return name
	}
	return name + "=" + attr.Value
}

// pairs yields the pairs that are written here, rather than referred to.
func (s settings) pairs(yield func(model.Attr) bool) {
	for i := range s.sets {
		for _, attr := range s.sets[i].Attrs {
			if !s.sets[i].Ref && !attr.Ref && !yield(attr) {
				return
			}
		}
	}
}

// has reports whether any of the sets has a name, whatever its rule.
func has(sets model.Sets, name string) bool {
	return slices.ContainsFunc(sets, func(set model.AttrSet) bool {
		return slices.ContainsFunc(set.Attrs, func(attr model.Attr) bool { return attr.Name == name })
	})
}

// eachSettings visits all the name/value sets of the configuration.
func (c *checker) eachSettings(visit func(settings)) {
	var resource, parent model.Resource
	offer := func(sets model.Sets, p place, owner string) {
		if len(sets) > 0 {
			visit(settings{sets, p, owner, resource, parent})
		}
	}
	offerPrimitive := func(p *model.Primitive) {
		offer(p.Utilization, amounts, p.ID)
		for i := range p.Operations {
			offer(p.Operations[i].Meta, operationMeta, p.ID)
			offer(p.Operations[i].Params, operationParams, p.ID)
		}
	}
	offer(c.cluster.Options, clusterOptions, "")
	offer(c.cluster.ResourceDefaults, resourceMeta, "rsc_defaults")
	offer(c.cluster.OperationDefaults, operationMeta, "op_defaults")
	for i := range c.cluster.Nodes {
		n := &c.cluster.Nodes[i]
		offer(n.Attributes, nodeAttributes, n.Name)
		offer(n.Utilization, amounts, n.Name)
	}
	for i := range c.cluster.Templates {
		t := &c.cluster.Templates[i]
		offer(t.Meta, resourceMeta, t.ID)
		offer(t.Params, resourceParams, t.ID)
		offerPrimitive(t)
	}
	next := 0 // the top-level resource to come
	for resource = range c.cluster.AllResources() {
		if next < len(c.cluster.Resources) && resource == c.cluster.Resources[next] {
			parent = nil
			next++
		} else {
			parent = c.cluster.Resources[next-1]
		}
		meta, params := edit.SetsOf(resource)
		offer(meta, resourceMeta, resource.ResourceID())
		offer(params, resourceParams, resource.ResourceID())
		if p, ok := resource.(*model.Primitive); ok {
			offerPrimitive(p)
		}
	}
}
