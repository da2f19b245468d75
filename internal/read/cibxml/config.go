package cibxml

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// cluster decodes the upgraded document. Without validation the document may
// hold anything, so each decoder leaves out what Pacemaker would.
func (r *reader) cluster() *model.Cluster {
	config := r.root.Child("configuration")
	c := &model.Cluster{
		FeatureSet: r.root.Get("crm_feature_set"),
		Revision: model.Revision{
			AdminEpoch: value.Count(r.root.Get("admin_epoch")),
			Epoch:      value.Count(r.root.Get("epoch")),
			Updates:    value.Count(r.root.Get("num_updates")),
		},
		Options:           r.sets(config.Child("crm_config"), "cluster_property_set", nil),
		Nodes:             r.nodes(config.Child("nodes")),
		ResourceDefaults:  r.sets(config.Child("rsc_defaults"), "meta_attributes", nil),
		OperationDefaults: r.sets(config.Child("op_defaults"), "meta_attributes", nil),
	}
	resources := config.Child("resources")
	for e := range resources.Elements() {
		if e.Name == "template" && e.ID() != "" {
			c.Templates = append(c.Templates, r.primitive(e, r.index.inside(e, resources, nil)))
		} else if resource := r.resource(e, resources); resource != nil {
			c.Resources = append(c.Resources, resource)
		}
	}
	for e := range config.Child("constraints").Elements() {
		if constraint := r.constraint(e); constraint != nil {
			c.Constraints = append(c.Constraints, constraint)
		}
	}
	for e := range config.Child("tags").Named("tag") {
		if e.ID() != "" {
			c.Tags = append(c.Tags, model.Tag{ID: e.ID(), Members: childIDs(e, "obj_ref")})
		}
	}
	for e := range config.Child("fencing-topology").Named("fencing-level") {
		c.FencingLevels = append(c.FencingLevels, fencingLevel(e))
	}
	c.Status = r.status()
	return c
}

func (r *reader) nodes(section *element) (nodes []model.Node) {
	for e := range section.Named("node") {
		kind := keyword(e, "type")
		if e.Has("type") && kind != "member" && kind != "remote" {
			r.warn(model.Ignored, e, "node %q and all later ones are ignored: its type %q is unknown", e.Get("uname"), kind)
			break
		}
		if e.ID() == "" {
			r.warn(model.Ignored, e, "node %q is ignored: it has no id", e.Get("uname"))
			continue
		}
		nodes = append(nodes, model.Node{
			Name:        e.Get("uname"),
			ID:          e.ID(),
			Remote:      kind == "remote",
			Score:       scoreOrZero(e),
			Description: e.Get("description"),
			Attributes:  r.sets(e, "instance_attributes", nil),
			Utilization: r.sets(e, "utilization", nil),
		})
	}
	return nodes
}

func fencingLevel(e *element) model.FencingLevel {
	level := model.FencingLevel{
		ID:              e.ID(),
		Index:           value.Count(e.Get("index")),
		Target:          e.Get("target"),
		TargetPattern:   e.Get("target-pattern"),
		TargetAttribute: e.Get("target-attribute"),
		TargetValue:     e.Get("target-value"),
	}
	if devices := e.Get("devices"); devices != "" {
		level.Devices = strings.Split(devices, ",")
	}
	return level
}

// keyword returns an attribute that Pacemaker matches in any case.
func keyword(e *element, name string) string { return strings.ToLower(e.Get(name)) }

func scoreOrZero(e *element) model.Score {
	score, _ := value.Score(e.Get("score"))
	return score
}

func childIDs(e *element, name string) (ids []string) {
	for child := range e.Named(name) {
		if id := child.ID(); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
