// Package config turns a cluster's configuration into the nodes and resources
// that a simulation starts from. That is done once, and every simulation takes
// its own copy.
package config

import (
	"cmp"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// FeatureSet is the version of Pacemaker's features that decisions follow.
const FeatureSet = "3.20.0"

// Config is a prepared configuration. It is safe for concurrent use.
type Config struct {
	Options
	Cluster *model.Cluster
	Now     time.Time
	// Unfencing is set if any resource provides or requires it.
	Unfencing bool

	prototype *Tree
	// byName finds a resource by its ID, and cloned finds a primitive of a
	// clone's first instance by its ID without the number.
	byName, cloned         map[string]sched.ResourceID
	nodeByName, nodeByUUID map[string]sched.NodeID // in lower case
	templates              map[string]*template
	tags                   map[string][]string
	defaultsReadClock      bool
	// readsClock is set if the settings of any action depend on the time.
	readsClock bool
}

// Prepare reads a cluster's configuration as it applies at a time. The cluster
// must have a status.
func Prepare(cluster *model.Cluster, now time.Time) (*Config, error) {
	if err := validate(cluster); err != nil {
		return nil, err
	}
	c := &Config{
		Cluster: cluster, Now: now, Unfencing: usesUnfencing(cluster),
		byName: make(map[string]sched.ResourceID, 2*len(cluster.Resources)), cloned: map[string]sched.ResourceID{},
		nodeByName: map[string]sched.NodeID{}, nodeByUUID: map[string]sched.NodeID{},
		defaultsReadClock: rule.ReadsClock(cluster.OperationDefaults),
	}
	t := &Tree{Config: c}
	c.prototype = t
	if value.CompareVersions(cluster.FeatureSet, FeatureSet) > 0 {
		t.Warn(model.NewerVersion, "", "feature set %s is newer than %s; the decisions are those of Pacemaker 3.0.0", cluster.FeatureSet, FeatureSet)
	}
	c.Options = readOptions(t.Rules().Evaluate(cluster.Options), &t.Findings)
	t.HasFenceDevice = c.Watchdog
	c.readTemplatesAndTags()

	t.readNodes()
	for _, resource := range slices.Concat(cluster.Resources, t.implyNodes()) {
		first := len(t.All)
		r, err := t.read(resource, nil, -1)
		if err != nil {
			return nil, err
		}
		if r != nil {
			t.Resources = append(t.Resources, r)
			c.index(t.All[first:])
		}
	}
	t.linkLaunchers()
	slices.SortStableFunc(t.Resources, func(a, b *sched.Resource) int { return cmp.Compare(b.Priority, a.Priority) })
	t.checkOperationDefaults()

	for _, r := range t.All {
		r.Allowed = r.Allowed.Share() // copies of the tree must not write to it
	}
	return c, checkSize(t)
}

func (c *Config) index(resources []*sched.Resource) {
	for _, r := range resources {
		if _, taken := c.byName[r.Name]; taken {
			c.prototype.Warn(model.Conflict, r.Name, "two resources have this ID; history and constraints go to the first")
			continue
		}
		c.byName[r.Name] = r.ID
		if r.Kind == sched.Primitive && r.Number == 0 && r.Name != r.ConfigName {
			c.cloned[r.ConfigName] = r.ID
		}
	}
}

// usesUnfencing searches the configuration as text, as Pacemaker does, without
// regard to rules, precedence or references.
func usesUnfencing(cluster *model.Cluster) bool {
	found := false
	search := func(sets model.Sets) {
		for _, set := range sets {
			found = found || !set.Ref && slices.ContainsFunc(set.Attrs, func(a model.Attr) bool {
				return a.Value == "unfencing" && (a.Name == "provides" || a.Name == "requires") && !a.Ref
			})
		}
	}
	search(cluster.ResourceDefaults)
	for resource := range configured(cluster) {
		search(headerOf(resource).meta)
		if p, ok := resource.(*model.Primitive); ok {
			for i := range p.Operations {
				search(p.Operations[i].Meta)
			}
		}
	}
	return found
}
