package crmsh

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

// assumeResource adds a primitive that a fragment names and does not define. It
// returns nil if the name looks like a slip for an object of one of the kinds.
func (c *config) assumeResource(w word, kinds string) *element {
	const most = 1000 // since each is compared with all
	if !c.fragment || !xmlid.Valid(w.text) || len(c.byID) > most {
		return nil
	}
	var defined []string
	for id, e := range c.byID {
		if pasted.IsOneOf(e.Name, kinds) && !c.assumed[e] {
			defined = append(defined, id)
		}
	}
	if script.IsSlip(w.text, defined) {
		return nil
	}
	agent := c.AssumeResource(w.text)
	e := newElement("primitive", w.at, "id", w.text, "class", agent.Class, "provider", agent.Provider, "type", agent.Type)
	add(e, newElement("operations", w.at)).Add(newElement("op", w.at, "name", "monitor", "interval", "60s"))
	c.byID[w.text], c.assumed[e] = e, true
	c.place(e)
	return e
}

// assumeConstrained adds the resources that only a fragment's constraints name.
func (c *config) assumeConstrained() {
	assume := func(id, roleOrAction string, at position) {
		e := c.byID[id]
		if e == nil && id != "" {
			e = c.assumeResource(word{id, at}, resourceElements)
		}
		role := model.Role(roleOrAction).Canonical()
		hasRoles := role == model.Promoted || role == model.Unpromoted || pasted.IsOneOf(strings.ToLower(roleOrAction), "promote demote")
		if hasRoles && c.assumed[e] && e.Name == "primitive" && c.parents[e] == nil {
			instance := e.Clone().Set("id", id+"-instance")
			*e = *newElement("clone", at, "id", id).Add(instance)
			c.setPair(e, "meta_attributes", "promotable", "true", at)
		}
	}
	for _, constraint := range c.liveConstraints() {
		for _, slot := range slots(constraint.Name) {
			assume(constraint.Get(slot.resource), constraint.Get(slot.suffix), placeOf(constraint))
		}
		for ref := range constraint.Named("obj_ref") {
			assume(ref.ID(), "", placeOf(ref))
		}
		for set := range constraint.Named("resource_set") {
			for _, ref := range set.Children {
				assume(ref.ID(), set.Get("role")+set.Get("action"), placeOf(ref))
			}
		}
	}
}

// assumeNode adds a node that a fragment names.
func (c *config) assumeNode(w word) (*element, error) {
	node := newElement("node", w.at, "id", strconv.Itoa(len(c.nodesByID)+1), "uname", w.text)
	c.declared[node] = true
	return node, c.create(node)
}

// assumeNodes gives a fragment its nodes, and their fencing levels.
func (c *config) assumeNodes() error {
	for _, name := range c.ImpliedNodes(c.document()) {
		if c.nodesByName[name] != nil {
			continue
		}
		if _, err := c.assumeNode(word{text: name}); err != nil {
			return err
		}
	}
	c.fragment = false
	if topology := c.byID[topologyID]; topology != nil {
		return c.completeTopology(topology)
	}
	return nil
}
