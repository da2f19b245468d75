package pcs

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

type resourceKind string

const (
	primitive resourceKind = "primitive"
	group     resourceKind = "group"
	clone     resourceKind = "clone"
	bundle    resourceKind = "bundle"
)

// resource is a resource of any kind, in a tree that is easy to rearrange.
type resource struct {
	id       string
	kind     resourceKind
	parent   *resource
	children []*resource
	// rank orders the resources that have no parent.
	rank int
	// assumed says that a fragment names the resource, and does not define it.
	assumed bool

	params, meta, utilization settings
	agent                     model.Agent
	operations                []operation
	bundle                    *model.Bundle
	// stored has the description and the sets of an existing resource, of any kind.
	stored model.Primitive
}

// newResource adds a resource at the end of the top level.
func (cfg *config) newResource(c *command, kind resourceKind, id word, parts ...string) *resource {
	r := &resource{id: cfg.newID(c, id, parts...), kind: kind}
	cfg.resources[r.id] = r
	cfg.toTop(r)
	return r
}

// wraps reports whether r stands for its one child.
func (r *resource) wraps() bool { return r != nil && (r.kind == clone || r.kind == bundle) }

// walk visits r and everything inside it.
func (r *resource) walk(visit func(*resource)) {
	visit(r)
	for _, child := range r.children {
		child.walk(visit)
	}
}

// detach takes r out of its parent, if it has one, and returns that.
func (r *resource) detach() *resource {
	parent := r.parent
	if parent != nil {
		i := slices.Index(parent.children, r)
		parent.children, r.parent = slices.Delete(parent.children, i, i+1), nil
	}
	return parent
}

// toTop moves r to the end of the top level.
func (cfg *config) toTop(r *resource) {
	cfg.lastRank++
	r.rank = cfg.lastRank
	cfg.prune(r.detach())
}

// adopt moves child into parent, before the sibling given or else at the end.
func (cfg *config) adopt(parent, child, before *resource) {
	former := child.detach()
	i := len(parent.children)
	if before != nil {
		i = slices.Index(parent.children, before)
	}
	parent.children, child.parent = slices.Insert(parent.children, i, child), parent
	cfg.prune(former)
}

// prune removes r if it is a group or a clone with nothing left in it.
func (cfg *config) prune(r *resource) {
	if r != nil && r.kind != bundle && len(r.children) == 0 {
		cfg.removeResource(r)
	}
}

// removeResource removes r, all that is inside it, and every mention of them.
func (cfg *config) removeResource(r *resource) {
	r.walk(func(r *resource) {
		delete(cfg.resources, r.id)
		cfg.ids.release(r.id)
		for _, op := range r.operations {
			cfg.ids.release(op.ID)
		}
		cfg.unconstrain(r.id)
		for _, tag := range slices.Clone(cfg.tags) {
			cfg.untag(tag, r.id)
		}
		if r.agent.Class == "stonith" {
			cfg.removeFromLevels(r.id)
		}
	})
	cfg.prune(r.detach())
}

func (cfg *config) finishResource(r *resource) model.Resource {
	params := cfg.sets(r.params, r.stored.Params, r.id, "instance_attributes")
	meta := cfg.sets(r.meta, r.stored.Meta, r.id, "meta_attributes")
	switch r.kind {
	case group:
		g := &model.Group{ID: r.id, Description: r.stored.Description, Params: params, Meta: meta}
		for _, member := range r.children {
			g.Members = append(g.Members, *cfg.finishResource(member).(*model.Primitive))
		}
		return g
	case clone:
		return &model.Clone{ID: r.id, Description: r.stored.Description, Params: params, Meta: meta, Of: cfg.finishResource(r.children[0])}
	case bundle:
		r.bundle.Params, r.bundle.Meta = params, meta
		if len(r.children) > 0 {
			r.bundle.Primitive = cfg.finishResource(r.children[0]).(*model.Primitive)
		}
		return r.bundle
	}
	p := new(r.stored)
	p.ID, p.Agent, p.Params, p.Meta, p.Operations = r.id, r.agent, params, meta, nil
	p.Utilization = cfg.sets(r.utilization, r.stored.Utilization, r.id, "utilization")
	for _, op := range r.operations {
		if level := op.written[checkLevel].text; level != "" {
			pair := model.Attr{ID: cfg.ids.generate(op.ID, checkLevel, level), Name: checkLevel, Value: level}
			op.Params = model.Sets{{ID: cfg.ids.generate("params", op.ID), Attrs: []model.Attr{pair}}}
		}
		if requires := op.written["requires"]; requires.text != "" { // which the upgrade moves to the resource
			op.Meta = cfg.sets(settings{{name: "requires", value: requires}}, nil, op.ID, "meta_attributes")
		}
		p.Operations = append(p.Operations, op.Operation)
	}
	return p
}
