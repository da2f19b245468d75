package cibxml

import (
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// Vintage says how old the forms in a tree may be.
type Vintage int

// The vintages, by the first part of the schema's version.
const (
	// AnyRelease has every old form converted.
	AnyRelease Vintage = 1
	// Pacemaker2 leaves alone the names that Pacemaker 2 had retired, which in a
	// running cluster mean nothing.
	Pacemaker2 Vintage = 3
)

// Typed is a configuration that commands have built, and that has no text.
type Typed struct {
	// Configuration is the element of that name. Decoding takes it over.
	Configuration *xmldoc.Element
	Vintage       Vintage
	// Place tells where the element with an offset was typed.
	Place func(offset int) model.Position
}

// Decode returns the cluster as Pacemaker 3.0 would see it, with no status or
// source, and a warning for each thing converted. A constraint may name a resource
// that does not exist.
func (t Typed) Decode() (*model.Cluster, []model.Warning, *Fault) {
	root := xmldoc.New("cib", "admin_epoch", "0", "epoch", "1", "num_updates", "0").Add(t.Configuration)
	r := &reader{
		source:  &source{Options: Options{Lenient: true}, root: root, schema: label{major: int(t.Vintage)}},
		typed:   true,
		placeOf: t.Place,
	}
	// There is no text whose length would tell these elements from copies.
	root.Walk(func(e *element) { r.decoded -= 2 * (1 + len(e.Children)) })
	cluster := r.decode()
	if r.fault != nil {
		return nil, nil, r.fault
	}
	cluster.Status = nil
	return cluster, r.warnings, nil
}

// Encode returns the configuration element for a cluster, in whatever old forms
// the cluster has.
func Encode(c *model.Cluster) *xmldoc.Element {
	return encode(withoutStatus(c), nil, nil).Child("configuration")
}

// EncodeConstraint returns the element for one constraint.
func EncodeConstraint(c model.Constraint) *xmldoc.Element {
	return Encode(&model.Cluster{Constraints: []model.Constraint{c}}).Child("constraints").Children[0]
}

// Configuration returns the configuration element that [Write] would write, if
// need be an invalid one. It includes what the model has no place for.
func Configuration(c *model.Cluster) (*xmldoc.Element, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	root, _, err := document(withoutStatus(c))
	return root.Child("configuration"), err
}

func withoutStatus(c *model.Cluster) *model.Cluster {
	static := *c
	static.Status = nil
	return &static
}

// BeyondModel names the things in a cluster's document for which the model has no
// place: "ACLs", "alerts" and "comments".
func BeyondModel(c *model.Cluster) []string {
	origin, wasRead := documentOf(c.Source)
	if !wasRead {
		return nil
	}
	var names []string
	configuration := origin.root.Child("configuration")
	if hasElements(configuration.Child("acls")) {
		names = append(names, "ACLs")
	}
	if hasElements(configuration.Child("alerts")) {
		names = append(names, "alerts")
	}
	commented := false
	origin.root.Walk(func(e *element) { commented = commented || e.Name == xmldoc.CommentName })
	if commented {
		names = append(names, "comments")
	}
	return names
}
