package cibxml

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// currentSchema is the schema of Pacemaker 3.0.
const currentSchema = "pacemaker-4.0"

// label is what the attribute validate-with says.
type label struct {
	// major is the first part of the schema's version. It is only a lower bound:
	// newer syntax under an older label is fine.
	major int
	newer bool
}

func (r *reader) readLabel() label {
	text, found := r.root.Lookup("validate-with")
	version, _ := strings.CutPrefix(text, "pacemaker-")
	major, minor, _ := strings.Cut(version, ".")
	numbered := version != text && isDigits(major) && isDigits(minor)
	switch {
	case text == "none":
		r.warn(model.Deprecated, nil, `validate-with="none" turns off validation and the upgrade of old syntax`)
		r.Lenient = true
		return label{major: 4}
	case text == "pacemaker-0.6" || text == "transitional-0.6":
		r.refuse(ErrInvalid, r.root.Offset, `schema %s is the syntax of Heartbeat; run "cibadmin --upgrade" with Pacemaker 1.1 first`, text)
	case !found:
		r.warn(model.Deprecated, nil, "<cib> has no validate-with, so Pacemaker 3.0 refuses it; old syntax is upgraded")
		complete(r.root)
	case numbered && value.CompareVersions(version, "4.0") > 0:
		r.warn(model.NewerVersion, nil, "schema %s is newer than %s; whatever it adds is ignored", text, currentSchema)
		return label{major: 4, newer: true}
	case numbered && major != "0" && version != "1.1":
		return label{major: value.Count(major)}
	case numbered, version == "next":
		r.warn(model.Deprecated, nil, "Pacemaker 3.0 does not know the schema %q; old syntax is upgraded", text)
	default:
		r.warn(model.InvalidValue, nil, "%q is not a schema, so Pacemaker 3.0 refuses this CIB; old syntax is upgraded", text)
	}
	return label{major: 1}
}

// complete adds the bookkeeping that a document written by hand may lack.
func complete(root *element) {
	for _, name := range []string{"admin_epoch", "epoch", "num_updates"} {
		if !root.Has(name) {
			root.Set(name, "0")
		}
	}
	config := root.Child("configuration")
	for _, name := range []string{"crm_config", "nodes", "resources", "constraints"} {
		if config != nil && config.Child(name) == nil {
			config.Add(xmldoc.New(name))
		}
	}
}

// upgrade brings the document to the current schema, through the conversions
// that Pacemaker applies between major versions.
func (r *reader) upgrade() {
	from := r.schema
	if from.major >= 4 || r.fault != nil {
		return
	}
	if from.major < 2 {
		upgradeACLs(r.root.Child("configuration").Child("acls"))
	}
	if from.major < 3 {
		r.upgradeTo3()
	}
	if r.fault == nil {
		r.upgradeTo4()
	}
	r.root.Set("validate-with", currentSchema)
}

// upgradeACLs converts the access lists of schema 1.2. They do not affect
// scheduling, but a saved file must be valid.
func upgradeACLs(acls *element) {
	for e := range acls.Elements() {
		for child := range e.Elements() {
			switch child.Name {
			case "role_ref":
				child.Name = "role"
			case "read", "write", "deny":
				child.Set("kind", child.Name).Name = "acl_permission"
				renameAttr(child, "ref", "reference")
				renameAttr(child, "tag", "object-type")
				if child.Has("reference") {
					child.Unset("object-type")
					child.Unset("attribute")
				}
			}
		}
		if e.Name != "acl_user" {
			continue
		}
		e.Name = "acl_target"
		if e.Child("acl_permission") != nil {
			role := xmldoc.New("acl_role", "id", "auto-"+e.ID()).Add(e.Children...)
			e.Children = []*element{xmldoc.New("role", "id", role.ID())}
			acls.Add(role)
		}
	}
}

func renameAttr(e *element, from, to string) bool {
	for i := range e.Attrs {
		if e.Attrs[i].Name == from && !e.Has(to) {
			e.Attrs[i].Name = to
			return true
		}
	}
	return false
}

func newPair(id, name, text string) *element {
	return xmldoc.New("nvpair", "id", id, "name", name).Set("value", text)
}

func isSet(e *element) bool {
	switch e.Name {
	case "instance_attributes", "meta_attributes", "utilization", "cluster_property_set":
		return true
	}
	return false
}

// definesID reports whether the attribute "id" of e is its own XML ID, and not
// a node's or a reference to another element.
func definesID(e *element) bool {
	if shape := shapeOf(e.Name); shape != nil {
		syntax, _ := shape.syntaxOf("id")
		return syntax == anID
	}
	return false
}

// idSet hands out IDs that are not in use.
type idSet map[string]int // the last suffix tried for each

func usedIDs(root *element) idSet {
	ids := idSet{}
	root.Walk(func(e *element) { ids[e.ID()] = 1 })
	return ids
}

// fresh returns an unused, valid ID that resembles wish.
func (ids idSet) fresh(wish string) string {
	wish = xmlid.Dotted(wish)
	if !xmlid.Valid(wish) {
		wish = "_" + wish
	}
	id := wish
	for ids[id] > 0 {
		ids[wish]++
		id = wish + "-" + strconv.Itoa(ids[wish])
	}
	ids[id] = 1
	return id
}
