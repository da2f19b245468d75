package config

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

type template struct {
	*model.Primitive
	// users are the IDs of the primitives made from it.
	users []string
}

func (c *Config) readTemplatesAndTags() {
	c.templates = make(map[string]*template, len(c.Cluster.Templates))
	for i := range slices.Backward(c.Cluster.Templates) {
		c.templates[c.Cluster.Templates[i].ID] = &template{Primitive: &c.Cluster.Templates[i]}
	}
	c.tags = make(map[string][]string, len(c.Cluster.Tags))
	for _, tag := range c.Cluster.Tags {
		seen := make(map[string]bool, len(tag.Members))
		c.tags[tag.ID] = slices.DeleteFunc(slices.Clone(tag.Members), func(id string) bool {
			repeated := seen[id]
			seen[id] = true
			return repeated
		})
	}
}

// Members returns the IDs that a template or a tag stands for in a constraint.
func (c *Config) Members(name string) (ids []string, known bool) {
	if t := c.templates[name]; t != nil {
		return t.users, true
	}
	ids, known = c.tags[name]
	return ids, known
}

// apply returns a primitive merged with its template. The primitive's sets come
// last, and so win.
func (t *template) apply(p *model.Primitive) *model.Primitive {
	merged := &model.Primitive{
		ID: p.ID, Agent: t.Agent, Description: t.Description,
		Params: slices.Concat(t.Params, p.Params), Meta: slices.Concat(t.Meta, p.Meta),
		Utilization: slices.Concat(t.Utilization, p.Utilization),
		Operations:  slices.Clip(p.Operations), OperationsRef: p.OperationsRef,
	}
	switch {
	case len(p.Operations) == 0 && !p.OperationsRef:
		merged.Operations, merged.OperationsRef = t.Operations, t.OperationsRef
	case !p.OperationsRef && !t.OperationsRef:
		for _, op := range t.Operations {
			// Pacemaker does not compare the intervals.
			overridden := func(own model.Operation) bool { return own.Name == op.Name && roleKey(own.Role) == roleKey(op.Role) }
			if !slices.ContainsFunc(p.Operations, overridden) {
				merged.Operations = append(merged.Operations, op)
			}
		}
	}
	return merged
}

func roleKey(role model.Role) model.Role {
	if r := role.Canonical(); r == model.Started || r == model.Unpromoted || strings.EqualFold(string(role), "unknown") {
		return ""
	}
	return role
}
