package crmsh

import "slices"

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
	if !isOneOf(container.name, resourceElements) {
		return
	}
	members := map[string]bool{}
	for _, member := range container.all(resourceElements) {
		members[member.id()] = true
	}
	if len(members) == 0 {
		return
	}
	for _, constraint := range c.liveConstraints() {
		renamePlain(constraint, members, container.id())
		if constraint.name != "tag" && c.renameInSets(constraint, members, container.id()) {
			c.simplify(constraint)
		}
		if s := slots(constraint.name); len(s) == 2 && constraint.get(s[0].resource) == container.id() && constraint.get(s[1].resource) == container.id() {
			c.remove(constraint)
		}
	}
}

func renamePlain(constraint *element, old map[string]bool, id string) {
	for _, slot := range slots(constraint.name) {
		if old[constraint.get(slot.resource)] {
			constraint.set(slot.resource, id)
		}
	}
}

// renameInSets keeps only the last mention, and reports if it dropped any.
func (c *config) renameInSets(constraint *element, old map[string]bool, id string) bool {
	var last *element
	for e := range constraint.tree() {
		if c.steps++; e.name == "resource_ref" && old[e.id()] {
			e.set("id", id)
			last = e
		}
	}
	return last != nil && c.dropFromSets(constraint, func(e *element) bool { return e != last && e.id() == id })
}

// dropFromSets removes references, and then the sets left empty. It reports
// whether there were any.
func (c *config) dropFromSets(constraint *element, unwanted func(*element) bool) (dropped bool) {
	constraint.removeFunc(func(set *element) bool {
		before := len(set.children)
		if c.steps += 1 + before; set.name != "resource_set" {
			return false
		}
		set.removeFunc(unwanted)
		dropped = dropped || len(set.children) < before
		return before > 0 && len(set.children) == 0
	})
	return dropped
}

// simplify deletes a colocation or order that is left with one resource, and
// gives the plain form to one left with two.
func (c *config) simplify(constraint *element) {
	slots := slots(constraint.name)
	var refs []*element
	for _, set := range constraint.all("resource_set") {
		refs = append(refs, set.children...)
	}
	if len(slots) != 2 || len(refs) > 2 {
		return
	}
	if len(refs) < 2 {
		c.remove(constraint)
		return
	}
	suffix := "action"
	if constraint.name == "rsc_colocation" {
		suffix = "role"
		if refs[0].parent == refs[1].parent {
			slices.Reverse(refs) // within a set, the later resource follows the earlier
		}
	}
	for i, ref := range refs {
		constraint.set(slots[i].resource, ref.id())
		constraint.setIfAny(slots[i].suffix, ref.parent.get(suffix))
	}
	constraint.children = nil
}

// remove deletes an object, and whatever cannot stand without it.
func (c *config) remove(e *element) {
	id := e.id()
	if e.name == "fencing-topology" {
		id = topologyID
	}
	delete(c.rank, e)
	if e.name == "node" {
		delete(c.nodesByID, id)
		delete(c.nodesByName, e.get("uname"))
		return
	}
	if c.byID[id] != e {
		return
	}
	delete(c.byID, id)
	if !isOneOf(e.name, resourceElements+" template tag") {
		return
	}
	heir := ""
	for i, member := range e.all(resourceElements) {
		member.parent = nil
		c.place(member)
		if i == 0 {
			heir = member.id()
		}
	}
	c.forget(id, heir)
	if container := e.parent; container != nil {
		c.steps += len(container.children)
		container.removeFunc(func(child *element) bool { return child == e })
		if container.name != "bundle" && len(container.all(resourceElements)) == 0 {
			c.remove(container)
		}
	}
}

// forget takes a deleted resource out of constraints and tags. Its plain
// constraints pass to the heir, if there is one.
func (c *config) forget(id, heir string) {
	isGone := func(e *element) bool { return e.id() == id }
	gone := map[string]bool{id: true}
	for _, constraint := range c.liveConstraints() {
		if c.steps > maxSteps {
			return // the caller reports it
		}
		if heir != "" {
			renamePlain(constraint, gone, heir)
		}
		names := slices.ContainsFunc(slots(constraint.name), func(s slot) bool { return constraint.get(s.resource) == id })
		emptied := c.dropFromSets(constraint, isGone) && constraint.child("resource_set") == nil
		if constraint.name == "tag" {
			constraint.removeFunc(isGone)
			emptied = len(constraint.children) == 0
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
		if e.name != "node" {
			delete(c.rank, e)
		}
	}
	c.byID, c.constraints = map[string]*element{}, nil
}

// setPair gives a name a value in the owner's first set of a kind.
func (c *config) setPair(owner *element, kind, name, value string, at position) {
	c.steps += len(owner.children)
	sets := owner.all(kind)
	if i := slices.IndexFunc(sets, func(set *element) bool { return !set.has("id-ref") }); i >= 0 {
		sets = sets[i:]
	} else {
		sets = []*element{owner.add(newElement(kind, at))}
		if owner.name == "node" && kind == "instance_attributes" && isID("nodes-"+owner.id()) {
			sets[0].set("id", "nodes-"+owner.id())
		}
	}
	change := newElement(kind, at)
	change.add(newElement("nvpair", at, "name", name, "value", value))
	c.mergeSet(sets[0], change)
}

// unsetPair removes a name from the sets.
func (c *config) unsetPair(sets []*element, name string) {
	for _, set := range sets {
		c.steps += 1 + len(set.children)
		set.removeFunc(func(e *element) bool { return e.name == "nvpair" && e.get("name") == name })
	}
}

// setInherited sets a meta-attribute where it governs the whole resource, and
// removes it from everything inside.
func (c *config) setInherited(resource *element, name, value string, at position) {
	if resource.parent != nil && resource.parent.name != "group" {
		resource = resource.parent
	}
	for e := range resource.tree() {
		if c.steps++; e != resource && isOneOf(e.name, resourceElements) {
			c.unsetPair(e.all("meta_attributes"), name)
		}
	}
	c.setPair(resource, "meta_attributes", name, value, at)
}
