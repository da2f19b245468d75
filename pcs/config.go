package pcs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// config is the configuration while commands edit it.
type config struct {
	*document
	ids ids

	nodes []*node
	// setUp says that a "cluster setup" has named the nodes.
	setUp      bool
	properties settings
	resources  map[string]*resource
	// lastRank is the rank of the resource that last went to the top level.
	lastRank                            int
	constraints                         constraints
	resourceDefaults, operationDefaults []*defaultSet
	tags                                []*model.Tag
	levels                              []model.FencingLevel

	variablesUsed map[string]bool
}

func newConfig(doc *document) *config {
	return &config{
		document:  doc,
		ids:       ids{taken: map[string]bool{}, lastSuffix: map[string]int{}},
		resources: map[string]*resource{},
		constraints: constraints{
			byID:   map[string]*constraint{},
			naming: map[string][]*constraint{},
			placed: map[placement][]*constraint{},
		},
	}
}

// resourceNamed returns the resource that w names.
func (cfg *config) resourceNamed(w word) *resource {
	r := cfg.resources[w.text]
	if r == nil {
		failUnknown(cfg, w, "resource", cfg.resources)
	}
	return r
}

// reference returns the text of w, which must name a resource or a tag.
func (cfg *config) reference(w word) string {
	if cfg.resources[w.text] == nil && cfg.tag(w.text) == nil {
		failUnknown(cfg, w, "resource", cfg.resources)
	}
	return w.text
}

func failUnknown[T any](cfg *config, w word, kind string, known map[string]T) {
	cfg.failf(w, "there is no %s %q at this point%s", kind, w.text, suggest.Hint(w.text, slices.Sorted(maps.Keys(known))))
}

// cluster returns the finished configuration. Only now do the elements that no
// command can name get their IDs.
func (cfg *config) cluster() *model.Cluster {
	cfg.upgrade()
	cluster := &model.Cluster{
		Options:           cfg.sets(cfg.properties, "cib-bootstrap-options"),
		ResourceDefaults:  cfg.defaultSets(cfg.resourceDefaults),
		OperationDefaults: cfg.defaultSets(cfg.operationDefaults),
		FencingLevels:     cfg.levels,
		Source:            cfg.Source,
	}
	for _, n := range cfg.nodes {
		n.Attributes = cfg.sets(n.attributes, "nodes", n.ID)
		n.Utilization = cfg.sets(n.utilization, "nodes", n.ID, "utilization")
		cluster.Nodes = append(cluster.Nodes, n.Node)
	}
	for _, r := range cfg.topLevel() {
		cluster.Resources = append(cluster.Resources, cfg.finishResource(r))
	}
	for _, k := range live(cfg.constraints.all) {
		cluster.Constraints = append(cluster.Constraints, cfg.finishConstraint(k)...)
	}
	for _, tag := range cfg.tags {
		cluster.Tags = append(cluster.Tags, *tag)
	}
	return cluster
}

func (cfg *config) topLevel() []*resource {
	var top []*resource
	for _, r := range cfg.resources {
		if r.parent == nil {
			top = append(top, r)
		}
	}
	slices.SortFunc(top, func(a, b *resource) int { return cmp.Compare(a.rank, b.rank) })
	return top
}
