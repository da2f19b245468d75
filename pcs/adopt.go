package pcs

import (
	"slices"

	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// adoptCluster makes a cluster's configuration the one that commands edit. Of each
// kind of set, pcs edits the first. The others, like all that it has no command for,
// are kept as they are.
func (cfg *config) adoptCluster(current *model.Cluster) {
	// Through XML comes a copy that shares nothing, and in which everything has an ID.
	configuration := cibxml.Encode(current)
	configuration.Walk(func(e *xmldoc.Element) {
		if e.Name != "node" {
			cfg.ids.taken[e.ID()] = true
		}
	})
	cluster, err := cfg.Cluster(configuration, cibxml.Pacemaker2)
	check(err)

	cfg.corosync = corosync.Resume(corosync.Pcs, current.Corosync)
	cfg.templates, cfg.levels = cluster.Templates, cluster.FencingLevels
	cfg.options = cluster.Options
	if i := cfg.bootstrapIndex(); i >= 0 {
		cfg.properties = settingsOf(cfg.options[i:])
	}
	for _, n := range cluster.Nodes {
		cfg.nodes = append(cfg.nodes, &node{Node: n, attributes: settingsOf(n.Attributes), utilization: settingsOf(n.Utilization)})
	}
	for _, r := range cluster.Resources {
		cfg.toTop(cfg.adoptResource(r))
	}
	for _, constraint := range cluster.Constraints {
		k := cfg.constraints.add(constraint)
		if l, ok := constraint.(*model.Location); ok && l.Rule != nil {
			k.rules, cfg.constraints.byID[l.Rule.ID] = []*model.Rule{l.Rule}, k
		}
	}
	cfg.resourceDefaults, cfg.operationDefaults = defaultSetsOf(cluster.ResourceDefaults), defaultSetsOf(cluster.OperationDefaults)
	for i := range cluster.Tags {
		cfg.tags = append(cfg.tags, &cluster.Tags[i])
	}
}

const bootstrapOptions = "cib-bootstrap-options"

// bootstrapIndex finds the set of cluster options that pcs edits.
func (cfg *config) bootstrapIndex() int {
	return slices.IndexFunc(cfg.options, func(set model.AttrSet) bool { return set.ID == bootstrapOptions })
}

// settingsOf returns the pairs of the first set.
func settingsOf(sets model.Sets) (s settings) {
	if len(sets) == 0 {
		return nil
	}
	for _, attr := range sets[0].Attrs {
		s = append(s, pair{name: attr.Name, value: word{text: attr.Value}, stored: attr})
	}
	return s
}

func defaultSetsOf(sets model.Sets) (all []*defaultSet) {
	for i, set := range sets {
		all = append(all, &defaultSet{id: set.ID, score: set.Score, rule: set.Rule, settings: settingsOf(sets[i:]), isCopy: set.Ref})
	}
	return all
}

func (cfg *config) adoptResource(stored model.Resource) *resource {
	r := &resource{id: stored.ResourceID()}
	cfg.resources[r.id] = r
	var members []model.Resource
	switch stored := stored.(type) {
	case *model.Primitive:
		r.kind, r.agent, r.stored = primitive, stored.Agent, *stored
		for _, op := range stored.Operations {
			r.operations = append(r.operations, operation{Operation: op})
		}
	case *model.Group:
		r.kind, r.stored = group, model.Primitive{Description: stored.Description, Params: stored.Params, Meta: stored.Meta}
		for i := range stored.Members {
			members = append(members, &stored.Members[i])
		}
	case *model.Clone:
		r.kind, r.stored = clone, model.Primitive{Description: stored.Description, Params: stored.Params, Meta: stored.Meta}
		members = append(members, stored.Of)
	case *model.Bundle:
		r.kind, r.stored, r.bundle = bundle, model.Primitive{Params: stored.Params, Meta: stored.Meta}, stored
		if stored.Primitive != nil {
			members = append(members, stored.Primitive)
		}
		stored.Primitive = nil
	}
	r.params, r.meta, r.utilization = settingsOf(r.stored.Params), settingsOf(r.stored.Meta), settingsOf(r.stored.Utilization)
	for _, member := range members {
		cfg.adopt(r, cfg.adoptResource(member), nil)
	}
	return r
}

// refreshCopies gives the sets and pairs that stand for an id-ref the content that
// their originals now have.
func (cfg *config) refreshCopies() {
	sets, pairs := map[string][]model.Attr{}, map[string]string{}
	for _, set := range cfg.finished {
		if set.Ref {
			continue
		}
		sets[set.ID] = set.Attrs
		for _, attr := range set.Attrs {
			if !attr.Ref {
				pairs[attr.ID] = attr.Value
			}
		}
	}
	for _, set := range cfg.finished {
		if original, found := sets[set.ID]; found && set.Ref {
			set.Attrs = original
		}
		for i, attr := range set.Attrs {
			if value, found := pairs[attr.ID]; found && attr.Ref {
				set.Attrs[i].Value = value
			}
		}
	}
}
