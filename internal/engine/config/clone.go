package config

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (t *Tree) readClone(c *model.Clone, bundle *sched.Resource) (*sched.Resource, error) {
	r, d := t.begin(sched.Clone, headerOf(c), model.Agent{}, bundle, -1)
	count := func(fallback int, names ...string) int32 {
		for _, name := range names {
			if text, ok := d.Meta.Lookup(name); ok {
				return int32(value.Count(text))
			}
		}
		return int32(fallback)
	}
	r.Limits = sched.Limits{Max: count(max(len(t.Nodes), 1), "clone-max"), NodeMax: count(1, "clone-node-max")}
	if r.Limits.NodeMax > 1 && !r.Is(sched.Unique) {
		t.Warn(model.Conflict, c.ID, "an anonymous clone runs one instance on a node, whatever clone-node-max says")
		r.Limits.NodeMax = 1
	}
	if r.Is(sched.Promotable) {
		r.Limits.PromotedMax = count(1, "promoted-max", "master-max")
		r.Limits.PromotedNodeMax = count(1, "promoted-node-max", "master-node-max")
	}
	if value.IsTrue(d.Meta.Get("ordered")) {
		r.Flags |= sched.Ordered
	}
	// The instances inherit these two.
	d.Meta.Fill("resource-stickiness", "1")
	d.Meta.Set("globally-unique", fmt.Sprint(r.Is(sched.Unique)))
	d.cloneOf = c.Of

	wasUnique := r.Is(sched.Unique)
	first, err := t.read(c.Of, r, 0)
	if first == nil {
		return nil, err
	}
	if r.Limits.Max > MaxInstances {
		return nil, tooLarge(fmt.Sprintf("clone %s has %d instances", c.ID, r.Limits.Max), MaxInstances)
	}
	// Instances differ only in their number, unless the first has just made the
	// clone anonymous.
	if wasUnique == r.Is(sched.Unique) {
		d.firstInstance = snapshot(first)
	}
	adopt(r, first)
	for len(r.Children) < int(r.Limits.Max) {
		t.AddInstance(r)
		if err := checkSize(t); err != nil {
			return nil, err
		}
	}
	t.allow(r)
	return r, nil
}

// snapshot copies an instance as it is now, to make others from.
func snapshot(r *sched.Resource) *sched.Resource {
	c := *r
	c.Allowed, c.Children = sched.Table{}, slices.Clone(r.Children)
	for i, member := range c.Children {
		c.Children[i] = snapshot(member)
	}
	return &c
}

// AddInstance gives a clone one more instance. Beyond clone-max it is an orphan.
func (t *Tree) AddInstance(clone *sched.Resource) *sched.Resource {
	d, number := t.Def(clone), int32(len(clone.Children))
	var instance *sched.Resource
	if d.firstInstance != nil {
		instance = t.copyInstance(d.firstInstance, clone, number)
	} else if group, ok := d.cloneOf.(*model.Group); ok {
		instance = t.readGroup(group, clone, number)
	} else {
		instance = t.readPrimitive(d.cloneOf.(*model.Primitive), clone, number)
	}
	adopt(clone, instance)
	return instance
}

func (t *Tree) copyInstance(original, parent *sched.Resource, number int32) *sched.Resource {
	r := t.slab.New()
	*r = *original
	r.Parent, r.Children = parent, slices.Clone(original.Children)
	t.enrol(r, t.defs[original.ID], number)
	for i, member := range original.Children {
		r.Children[i] = t.copyInstance(member, r, number)
	}
	t.allow(r)
	return r
}

func adopt(clone, instance *sched.Resource) {
	clone.Children = append(clone.Children, instance)
	if instance.Number >= clone.Limits.Max {
		for r := range instance.Tree() {
			r.Flags |= sched.Removed
		}
	}
}

// makeAnonymous handles a unique clone of an agent that takes no parameters,
// whose instances could not be told apart. It does not reach the group instance
// that is being read, which can therefore stay unique.
func (t *Tree) makeAnonymous(clone, leaf *sched.Resource) {
	leaf.Flags &^= sched.Unique
	for r := range clone.Tree() {
		r.Flags &^= sched.Unique
	}
	clone.Limits.NodeMax, clone.Limits.Max = 1, min(clone.Limits.Max, int32(len(t.Nodes)))
	if t == t.prototype {
		t.Def(clone).Meta.Set("globally-unique", "false")
		t.Warn(model.Conflict, clone.Name, "%s cannot be globally unique, so the clone is anonymous", leaf.ConfigName)
	}
}
