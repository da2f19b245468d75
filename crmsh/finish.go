package crmsh

import (
	"slices"

	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// cluster finishes the configuration, and returns it as Pacemaker 3.0 would see it.
func (s *session) cluster(vintage cibxml.Vintage) (*model.Cluster, error) {
	switch {
	case s.unknown != nil:
		return nil, s.unknown
	case len(s.unplaced) > 0:
		return nil, problemAt(s.unplaced[0].at, "this depends on where %s was running; name the node", quoted(s.unplaced[0].text))
	case len(s.byID) == 0 && s.unread != 0:
		return nil, problemAt(s.unread, `this is taken for output, since it follows a prompt and not a plain "crm configure show"; `+
			"if it is the whole configuration, remove the lines with prompts")
	case len(s.rank) == 0 && s.membership.initialized == 0:
		return nil, problemAt(0, "the text has no statements of the crm shell")
	}
	if s.fragment {
		s.assumeConstrained()
	}
	if s.fragment || len(s.nodesByID) == 0 {
		if err := s.assumeNodes(); err != nil {
			return nil, err
		}
	}
	if err := s.addSBDFencing(s.membership); err != nil {
		return nil, err
	}
	owners, err := assignIDs(s.objectsByAge())
	if err != nil {
		return nil, err
	}
	if err := s.resolveReferences(s.objects(), owners); err != nil {
		return nil, err
	}
	for name, node := range s.nodesByName {
		s.Define(name, placeOf(node).Line())
	}
	for id, e := range owners {
		s.Define(id, placeOf(e).Line())
	}
	cluster, err := s.Cluster(s.document(), vintage)
	if err != nil {
		return nil, err
	}
	cluster.Corosync = s.membership.Result(cluster.Nodes)
	return cluster, nil
}

// objectsByAge returns the objects in the order in which the first part of each
// was created, which is the order in which they got their ids.
func (c *config) objectsByAge() []*element {
	isPlaced := func(e *element) bool {
		_, placed := c.rank[e]
		return placed
	}
	seen := map[*element]bool{}
	var objects []*element
	for _, e := range c.created {
		for !isPlaced(e) && c.parents[e] != nil {
			e = c.parents[e]
		}
		if isPlaced(e) && !seen[e] {
			objects, seen[e] = append(objects, e), true
		}
	}
	return append(objects, slices.DeleteFunc(c.objects(), func(e *element) bool { return seen[e] })...)
}

// sectionOf returns the part of the configuration to which an object belongs.
func (c *config) sectionOf(e *element) string {
	switch {
	case e.Name == "cluster_property_set":
		return "crm_config"
	case e.Name == "node", e.Name == "tag":
		return e.Name + "s"
	case pasted.IsOneOf(e.Name, constraintElements):
		return "constraints"
	case pasted.IsOneOf(e.Name, resourceElements+" template"):
		return "resources"
	case c.parents[e] != nil:
		return c.parents[e].Name
	}
	return "configuration"
}

// document returns the element "configuration".
func (c *config) document() *element {
	configuration := newElement("configuration", 0)
	for _, required := range []string{"crm_config", "nodes", "resources", "constraints"} {
		ensure(configuration, required, 0)
	}
	for _, e := range c.objects() {
		if section := c.sectionOf(e); section == configuration.Name {
			configuration.Add(e)
		} else {
			ensure(configuration, section, 0).Add(e)
		}
	}
	return configuration
}
