package config

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// read adds a resource, and all within it, to the tree. Inside a clone, number
// is that of the instance. A resource that Pacemaker would drop gives nil.
func (t *Tree) read(resource model.Resource, parent *sched.Resource, number int32) (r *sched.Resource, err error) {
	before := len(t.All)
	switch resource := resource.(type) {
	case *model.Primitive:
		r = t.readPrimitive(resource, parent, number)
	case *model.Group:
		r = t.readGroup(resource, parent, number)
	case *model.Clone:
		r, err = t.readClone(resource, parent)
	case *model.Bundle:
		r, err = t.readBundle(resource)
	}
	if err != nil {
		return nil, err
	}
	if r == nil {
		t.All, t.defs = t.All[:before], t.defs[:before]
		return nil, nil
	}
	return r, checkSize(t)
}

// begin adds a resource without its children.
func (t *Tree) begin(kind sched.Kind, h header, agent model.Agent, parent *sched.Resource, number int32) (*sched.Resource, *Definition) {
	var parentDef *Definition
	if parent != nil {
		parentDef = t.Def(parent)
	}
	d := t.define(h, agent, parentDef)
	r := t.slab.New()
	r.Kind, r.Parent, r.ConfigName = kind, parent, h.id
	t.enrol(r, d, number)
	t.interpret(r, d)
	return r, d
}

// enrol gives a resource its ID and name.
func (t *Tree) enrol(r *sched.Resource, d *Definition, number int32) {
	r.ID, r.Number, r.Name = sched.ResourceID(len(t.All)), number, r.ConfigName
	if number >= 0 {
		r.Name += ":" + strconv.Itoa(int(number))
	}
	t.All, t.defs = append(t.All, r), append(t.defs, d)
}

// allow gives a resource its first table, of the nodes that exist by now.
func (t *Tree) allow(r *sched.Resource) {
	switch {
	case t.Symmetric:
		if t.everywhere == nil {
			t.everywhere = new(sched.Table)
			for _, n := range t.Nodes {
				if n.Discovery != sched.Never {
					t.everywhere.Set(n, n.Score, sched.Cause{})
				}
			}
		}
		r.Allowed = t.everywhere.Share()
	case r.Is(sched.Connection) && t.Def(r).Meta.Has("container"):
		for _, n := range t.Nodes {
			r.Allowed.Set(n, n.Score, sched.Cause{})
		}
	}
	t.startTrace(r)
}

func (t *Tree) readPrimitive(p *model.Primitive, parent *sched.Resource, number int32) *sched.Resource {
	template := t.templates[p.Template]
	if p.Template != "" {
		if template == nil || template.Template != "" {
			t.Warn(model.UnknownReference, p.ID, "%q is not a template with an agent, so this resource is ignored", p.Template)
			return nil
		}
		p = template.apply(p)
	}
	r, d := t.begin(sched.Primitive, headerOf(p), p.Agent, parent, number)
	ocf := strings.EqualFold(p.Agent.Class, "ocf")
	if clone := r.Outermost(); clone.Kind == sched.Clone {
		if r.Is(sched.Unique) && !ocf && !r.Is(sched.FenceDevice) {
			t.makeAnonymous(clone, r)
		}
		if clone.Is(sched.Promotable) && !ocf {
			t.Warn(model.Conflict, p.ID, "only OCF agents can be promoted, so this resource is ignored")
			return nil
		}
	}
	t.HasFenceDevice = t.HasFenceDevice || r.Is(sched.FenceDevice)
	r.Utilization = t.Rules().Evaluate(p.Utilization)
	t.readOperations(r, d, p)
	t.allow(r)
	if template != nil && t == t.prototype && number <= 0 {
		template.users = append(template.users, p.ID)
	}
	return r
}

func (t *Tree) readGroup(g *model.Group, parent *sched.Resource, number int32) *sched.Resource {
	r, d := t.begin(sched.Group, headerOf(g), model.Agent{}, parent, number)
	if model.Bool(d.Meta.Get("ordered")).Or(true) {
		r.Flags |= sched.Ordered
	}
	if model.Bool(d.Meta.Get("collocated")).Or(true) {
		r.Flags |= sched.Colocated
	}
	for i := range g.Members {
		before := len(t.All)
		if member := t.readPrimitive(&g.Members[i], r, number); member != nil {
			r.Children = append(r.Children, member)
		} else {
			t.All, t.defs = t.All[:before], t.defs[:before]
		}
	}
	if len(r.Children) == 0 {
		t.Warn(model.Ignored, g.ID, "a group without members is ignored")
		return nil
	}
	t.allow(r)
	return r
}

// AddOrphan adds a top-level primitive for history that has no configuration.
func (t *Tree) AddOrphan(record *model.ResourceHistory) *sched.Resource {
	p := &model.Primitive{ID: record.ID, Agent: record.Agent}
	if record.Container != "" {
		p.Meta = model.Set(model.Pair("container", record.Container))
	}
	r := t.readPrimitive(p, nil, -1)
	r.Flags |= sched.Removed
	if t.orphans == nil {
		t.orphans = map[string][]*sched.Resource{}
	}
	t.Resources, t.orphans[r.Name] = append(t.Resources, r), append(t.orphans[r.Name], r)
	return r
}
