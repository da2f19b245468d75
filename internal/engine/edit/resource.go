package edit

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// Resource lets change alter a copy of the resource with an ID, at any depth. The
// resources within it are copies too. It must replace their settings and
// operations rather than write into them.
func Resource(c *model.Cluster, id string, change func(model.Resource)) *model.Cluster {
	edited := *c
	for i, top := range c.Resources {
		if find(top, id) != nil {
			edited.Resources = slices.Clone(c.Resources)
			edited.Resources[i] = copyOf(top)
			change(find(edited.Resources[i], id))
			break
		}
	}
	return &edited
}

// Meta sets a meta-attribute of a resource or, if the value is empty, removes it.
func Meta(c *model.Cluster, id, name, value string) *model.Cluster {
	return Resource(c, id, func(r model.Resource) {
		meta := metaOf(r)
		*meta = Setting(*meta, name, value)
	})
}

// MetaThroughout is like [Meta], and also keeps the resources within from
// overriding the value.
func MetaThroughout(c *model.Cluster, id, name, value string) *model.Cluster {
	return Resource(c, id, func(r model.Resource) {
		for part := range only(r).AllResources() {
			meta := metaOf(part)
			if part == r || Has(*meta, func(a model.Attr) bool { return a.Name == name }) {
				*meta = Setting(*meta, name, value)
			}
		}
	})
}

func only(r model.Resource) *model.Cluster { return &model.Cluster{Resources: []model.Resource{r}} }

func find(top model.Resource, id string) model.Resource {
	for r := range only(top).AllResources() {
		if r.ResourceID() == id {
			return r
		}
	}
	return nil
}

func copyOf(resource model.Resource) model.Resource {
	switch r := resource.(type) {
	case *model.Primitive:
		return new(*r)
	case *model.Group:
		group := *r
		group.Members = slices.Clone(r.Members)
		return &group
	case *model.Clone:
		clone := *r
		clone.Of = copyOf(r.Of)
		return &clone
	case *model.Bundle:
		bundle := *r
		if r.Primitive != nil {
			bundle.Primitive = new(*r.Primitive)
		}
		return &bundle
	}
	return resource
}

func metaOf(resource model.Resource) *model.Sets {
	switch r := resource.(type) {
	case *model.Group:
		return &r.Meta
	case *model.Clone:
		return &r.Meta
	case *model.Bundle:
		return &r.Meta
	}
	return &resource.(*model.Primitive).Meta
}

// SetsOf returns a resource's own meta-attributes and parameters. It may be nil.
func SetsOf(resource model.Resource) (meta, params model.Sets) {
	switch r := resource.(type) {
	case *model.Primitive:
		return r.Meta, r.Params
	case *model.Group:
		return r.Meta, r.Params
	case *model.Clone:
		return r.Meta, r.Params
	case *model.Bundle:
		return r.Meta, r.Params
	}
	return nil, nil
}
