package pcs

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// config is the configuration while commands edit it.
type config struct {
	*document
	ids ids

	nodes []*node
	// fragment says that the text does not tell which nodes there are.
	fragment bool
	corosync corosync.Setup
	// properties are the pairs of the set of cluster options that pcs edits.
	properties settings
	// options and templates are those of an existing cluster.
	options   model.Sets
	templates []model.Primitive
	// finished are the sets that have gone into the result.
	finished  []*model.AttrSet
	resources map[string]*resource
	// lastRank is the rank of the resource that last went to the top level.
	lastRank                            int
	constraints                         constraints
	resourceDefaults, operationDefaults []*defaultSet
	tags                                []*model.Tag
	levels                              []model.FencingLevel

	// unplaced has the resources of the moves and bans that name no node, until they are cleared.
	unplaced []word
	// laterRules has the IDs of the locations that only carry a rule of the one before.
	laterRules map[string]bool
	// now is when the commands are given.
	now time.Time
	// prompted says that the text is a transcript, not a script.
	prompted bool
}

func newConfig(doc *document, now time.Time) *config {
	return &config{
		now:        now,
		document:   doc,
		ids:        ids{taken: map[string]bool{}, lastSuffix: map[string]int{}},
		laterRules: map[string]bool{},
		resources:  map[string]*resource{},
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
		r = cfg.assumeResource(w)
	}
	return r
}

// assumeResource adds a resource that a fragment names, unless the name looks like a slip.
func (cfg *config) assumeResource(w word) *resource {
	inner, isClone := strings.CutSuffix(w.text, "-clone")
	inner, isMaster := strings.CutSuffix(inner, "-master")
	_, isRole := roleNamed(w.text)
	if !cfg.fragment || isRole || cfg.ids.taken[w.text] || !xmlid.ValidASCII(w.text) || len(cfg.resources) > maxList || cfg.isSlip(w.text) {
		failUnknown(cfg, w, "resource", cfg.resources)
	}
	c := &command{document: cfg.document, start: w, line: w.at.Line()}
	if !isClone && !isMaster {
		r := cfg.newResource(c, primitive, w)
		r.agent, r.assumed = cfg.AssumeResource(r.id), true
		cfg.addOperation(c, r, c.operation(w.with(string(model.Monitor))))
		return r
	}
	r := cfg.resourceNamed(w.with(inner))
	if !r.assumed || r.parent != nil {
		failUnknown(cfg, w, "resource", cfg.resources)
	}
	wrapper := cfg.newClone(c, "clone", w, r)
	wrapper.assumed = true
	if isMaster {
		c.set(&wrapper.meta, "promotable", "true")
	}
	return wrapper
}

func (cfg *config) isSlip(name string) bool {
	var defined []string
	for id, r := range cfg.resources {
		if !r.assumed {
			defined = append(defined, id)
		}
	}
	return script.IsSlip(name, defined)
}

// assumePromotable gives roles to an assumed resource that a constraint needs them of.
func (cfg *config) assumePromotable(c *command, id string) {
	r := cfg.resources[id]
	if r == nil || !r.assumed || r.kind != clone {
		return
	}
	c.set(&r.meta, "promotable", "true")
}

// reference returns the text of w, which must name a resource or a tag.
func (cfg *config) reference(w word) string {
	if cfg.tag(w.text) == nil {
		cfg.resourceNamed(w)
	}
	return w.text
}

func failUnknown[T any](cfg *config, w word, kind string, known map[string]T) {
	cfg.failf(w, "there is no %s %q at this point%s", kind, w.text, suggest.Hint(w.text, slices.Sorted(maps.Keys(known))))
}

// cluster returns the finished configuration, as Pacemaker 3.0 would see it.
func (cfg *config) cluster(vintage cibxml.Vintage) *model.Cluster {
	for _, w := range cfg.unplaced {
		cfg.failf(w, "the command needs a node, since there is no telling where %s runs", w.text)
	}
	configuration := cibxml.Encode(cfg.written())
	cfg.gatherRules(configuration.Child("constraints"))
	if cfg.fragment {
		nodes := configuration.Child("nodes")
		for _, name := range cfg.ImpliedNodes(configuration) {
			if cfg.node(name) == nil {
				nodes.Add(xmldoc.New("node", "id", strconv.Itoa(len(nodes.Children)+1), "uname", name))
			}
		}
	}
	configuration.Walk(func(e *xmldoc.Element) { e.Offset = int(script.At(cfg.Locate(e.ID()).Line, 0)) })
	cluster, err := cfg.Cluster(configuration, vintage)
	check(err)
	cluster.Corosync = cfg.corosync.Result(cluster.Nodes)
	return cluster
}

// written returns the configuration as pcs would have stored it. Only now do the
// elements that no command can name get their IDs.
func (cfg *config) written() *model.Cluster {
	cluster := &model.Cluster{
		Options:           cfg.options,
		Templates:         cfg.templates,
		ResourceDefaults:  cfg.defaultSets(cfg.resourceDefaults),
		OperationDefaults: cfg.defaultSets(cfg.operationDefaults),
		FencingLevels:     cfg.levels,
	}
	if i := cfg.bootstrapIndex(); i >= 0 {
		cluster.Options[i] = cfg.sets(cfg.properties, cfg.options[i:i+1])[0]
	} else {
		cluster.Options = append(cluster.Options, cfg.sets(cfg.properties, nil, bootstrapOptions)...)
	}
	for _, n := range cfg.nodes {
		n.Attributes = cfg.sets(n.attributes, n.Attributes, "nodes", n.ID)
		n.Utilization = cfg.sets(n.utilization, n.Utilization, "nodes", n.ID, "utilization")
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
	cfg.refreshCopies()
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
