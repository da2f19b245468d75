package assemble

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/cibxml"
)

func isReference(e *element) bool {
	return e.Name == "resource_ref" || e.Name == "obj_ref" || e.Has("id-ref")
}

// needsID reports whether the schema wants an element to have an ID of its own.
func needsID(e *element) bool {
	without := []string{"configuration", "operations", "docker", "podman", "rkt", "network", "storage", "node"}
	return !isReference(e) && !cibxml.IsSection(e.Name) && !slices.Contains(without, e.Name)
}

// nameAll gives each element an ID that no other has. Listings leave some out, and
// those who disguise a configuration before they post it repeat others.
func nameAll(root *element) {
	owners := map[string]*element{}
	claim := func(e *element) {
		if id := e.ID(); needsID(e) && id != "" && owners[id] == nil {
			owners[id] = e
		}
	}
	// Constraints name resources, so those keep their IDs whatever else has them.
	root.Walk(func(e *element) {
		if cibxml.SectionOf(e.Name) == "resources" {
			claim(e)
		}
	})
	root.Walk(claim)

	repeats := map[string]int{}
	var visit func(e *element, parent string)
	visit = func(e *element, parent string) {
		if needsID(e) && owners[e.ID()] != e && cibxml.SectionOf(e.Name) != "resources" {
			stem := e.ID()
			if stem == "" {
				stem = parent + "-" + suffixFor(e)
			}
			id := stem
			for owners[id] != nil {
				repeats[stem]++
				id = stem + "-" + strconv.Itoa(repeats[stem])
			}
			owners[id] = e.Set("id", id)
		}
		if e.ID() != "" && e.Name != "node" {
			parent = e.ID()
		} else if cibxml.IsSection(e.Name) {
			parent = e.Name
		}
		for _, child := range e.Children {
			visit(child, parent)
		}
	}
	visit(root, "")
}

// suffixFor returns what pcs adds to the ID of an element's parent to name it.
func suffixFor(e *element) string {
	suffix := e.Name
	switch e.Name {
	case "nvpair":
		suffix = e.Get("name")
	case "op":
		suffix = fmt.Sprintf("%s-interval-%s", e.Get("name"), e.Get("interval"))
	case "expression", "date_expression":
		suffix = "expr"
	case "resource_set":
		suffix = "set"
	}
	return strings.TrimPrefix(xmlid.Stripped("_"+suffix), "_")
}
