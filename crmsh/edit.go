package crmsh

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
)

// objectCost is what looking at a whole object counts against maxSteps.
const objectCost = 8

// liveConstraints returns the constraints and tags that have not been deleted.
func (c *config) liveConstraints() []*element {
	c.constraints = slices.DeleteFunc(c.constraints, func(e *element) bool {
		_, live := c.rank[e]
		return !live
	})
	c.steps += objectCost * len(c.constraints)
	return slices.Clone(c.constraints)
}

// takeOverConstraints makes the constraints on a new container's members name
// the container instead, as the interactive shell does.
func (c *config) takeOverConstraints(container *element) {
	if !pasted.IsOneOf(container.Name, resourceElements) {
		return
	}
	members := map[string]bool{}
	for _, member := range childrenOf(container, resourceElements) {
		members[member.ID()] = true
	}
	if len(members) == 0 {
		return
	}
	for _, constraint := range c.liveConstraints() {
		renamePlain(constraint, members, container.ID())
		if constraint.Name != "tag" && c.renameInSets(constraint, members, container.ID()) {
			c.simplify(constraint)
		}
		if s := slots(constraint.Name); len(s) == 2 && constraint.Get(s[0].resource) == container.ID() && constraint.Get(s[1].resource) == container.ID() {
			c.remove(constraint)
		}
	}
}

func renamePlain(constraint *element, old map[string]bool, id string) {
	for _, slot := range slots(constraint.Name) {
		if old[constraint.Get(slot.resource)] {
			constraint.Set(slot.resource, id)
		}
	}
}

// renameInSets keeps only the last mention, and reports if it dropped any.
func (c *config) renameInSets(constraint *element, old map[string]bool, id string) bool {
	var last *element
	for e := range tree(constraint) {
		c.steps++
		if e.Name == "resource_ref" && old[e.ID()] {
			e.Set("id", id)
			last = e
		}
	}
	return last != nil && c.dropFromSets(constraint, func(e *element) bool { return e != last && e.ID() == id })
}

// dropFromSets removes references, and then the sets left empty. It reports
// whether there were any.
func (c *config) dropFromSets(constraint *element, unwanted func(*element) bool) (dropped bool) {
	constraint.Remove(func(set *element) bool {
		before := len(set.Children)
		c.steps += 1 + before
		if set.Name != "resource_set" {
			return false
		}
		set.Remove(unwanted)
		dropped = dropped || len(set.Children) < before
		return before > 0 && len(set.Children) == 0
	})

	return dropped
}

// simplify deletes a colocation or order that is left with one resource, and
// gives the plain form to one left with two.
func (c *config) simplify(constraint *element) {
	slots := slots(constraint.Name)
	var refs []*element
	setOf := map[*element]*element{}
	for set := range constraint.Named("resource_set") {
		for _, ref := range set.Children {
			refs, setOf[ref] = append(refs, ref), set
		}
	}
	if len(slots) != 2 || len(refs) > 2 {
		return
	}
	if len(refs) < 2 {
		c.remove(constraint)
		return
	}
	suffix := "action"
	if constraint.Name == "rsc_colocation" {
		suffix = "role"
		if setOf[refs[0]] == setOf[refs[1]] {
			slices.Reverse(refs) // within a set, the later resource follows the earlier
		}
	}
	for i, ref := range refs {
		constraint.Set(slots[i].resource, ref.ID())
		setIfAny(constraint, slots[i].suffix, setOf[ref].Get(suffix))
	}
	constraint.Children = nil
}

// remove deletes an object, and whatever cannot stand without it.
func (c *config) remove(e *element) {
	id := e.ID()
	if e.Name == "fencing-topology" {
		id = topologyID
	}
	delete(c.rank, e)
	if e.Name == "node" {
		delete(c.nodesByID, id)
		delete(c.nodesByName, e.Get("uname"))
		return
	}
	if c.byID[id] != e {
		return
	}
	delete(c.byID, id)
	if !pasted.IsOneOf(e.Name, resourceElements+" template tag") {
		return
	}
	heir := ""
	for i, member := range childrenOf(e, resourceElements) {
		delete(c.parents, member)
		c.place(member)
		if i == 0 {
			heir = member.ID()
		}
	}
	c.forget(id, heir)
	if container := c.parents[e]; container != nil {
		c.steps += len(container.Children)
		container.Remove(func(child *element) bool { return child == e })
		if container.Name != "bundle" && len(childrenOf(container, resourceElements)) == 0 {
			c.remove(container)
		}
	}
}

// forget takes a deleted resource out of constraints and tags. Its plain
// constraints pass to the heir, if there is one.
func (c *config) forget(id, heir string) {
	isGone := func(e *element) bool { return e.ID() == id }
	gone := map[string]bool{id: true}
	for _, constraint := range c.liveConstraints() {
		if c.steps > maxSteps {
			return // the caller reports it
		}
		if heir != "" {
			renamePlain(constraint, gone, heir)
		}
		names := slices.ContainsFunc(slots(constraint.Name), func(s slot) bool { return constraint.Get(s.resource) == id })
		emptied := c.dropFromSets(constraint, isGone) && constraint.Child("resource_set") == nil
		if constraint.Name == "tag" {
			constraint.Remove(isGone)
			emptied = len(constraint.Children) == 0
		}
		if names || emptied {
			c.remove(constraint)
		}
	}
}

// erase removes everything but the nodes.
func (c *config) erase() {
	c.steps += objectCost * len(c.rank)
	for e := range c.rank {
		if e.Name != "node" {
			delete(c.rank, e)
		}
	}
	c.byID, c.constraints = map[string]*element{}, nil
}

// setPair gives a name a value in the owner's first set of a kind.
func (c *config) setPair(owner *element, kind, name, value string, at position) {
	c.steps += len(owner.Children)
	sets := childrenOf(owner, kind)
	if i := slices.IndexFunc(sets, func(set *element) bool { return !set.Has("id-ref") }); i >= 0 {
		sets = sets[i:]
	} else {
		sets = []*element{add(owner, newElement(kind, at))}
		if owner.Name == "node" && kind == "instance_attributes" && xmlid.Valid("nodes-"+owner.ID()) {
			sets[0].Set("id", "nodes-"+owner.ID())
		}
	}
	change := newElement(kind, at)
	change.Add(newElement("nvpair", at, "name", name, "value", value))
	c.mergeSet(sets[0], change)
}

// unsetPair removes a name from the sets.
func (c *config) unsetPair(sets []*element, name string) {
	for _, set := range sets {
		c.steps += 1 + len(set.Children)
		set.Remove(func(e *element) bool { return e.Name == "nvpair" && e.Get("name") == name })
	}
}

// setInherited sets a meta-attribute where it governs the whole resource, and
// removes it from everything inside.
func (c *config) setInherited(resource *element, name, value string, at position) {
	if parent := c.parents[resource]; parent != nil && parent.Name != "group" {
		resource = parent
	}
	for e := range tree(resource) {
		c.steps++
		if e != resource && pasted.IsOneOf(e.Name, resourceElements) {
			c.unsetPair(childrenOf(e, "meta_attributes"), name)
		}
	}
	c.setPair(resource, "meta_attributes", name, value, at)
}
