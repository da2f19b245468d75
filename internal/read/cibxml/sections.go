package cibxml

import "slices"

// Sections lists the parts of a configuration that bear on scheduling, in the order
// of the schema.
func Sections() []string {
	return []string{"crm_config", "nodes", "resources", "constraints", "fencing-topology", "rsc_defaults", "op_defaults", "tags"}
}

// IsSection reports whether an element of this name is one of the [Sections].
func IsSection(name string) bool { return slices.Contains(Sections(), name) }

// SectionOf returns the section that an element belongs directly to, if any.
func SectionOf(name string) string {
	switch name {
	case "cluster_property_set":
		return "crm_config"
	case "node", "tag":
		return name + "s"
	case "primitive", "group", "clone", "master", "bundle", "template":
		return "resources"
	case "rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket":
		return "constraints"
	case "fencing-level":
		return "fencing-topology"
	}
	return ""
}

// CanHold reports whether an element of one name can be a child of another. Of an old
// form or an unchecked element, such as the status, it cannot be denied.
func CanHold(parent, child string) bool {
	if parent == "master" {
		parent = "clone"
	}
	if child == "status" {
		return parent == "cib"
	}
	outer := shapeOf(parent)
	return outer == nil || shapeOf(child) == nil || outer.one.lists(child) || outer.many.lists(child)
}
