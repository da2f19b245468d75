package config

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/base/slab"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/sched"
)

// Tree is the nodes and resources of one simulation. Reading the status can add
// to both.
type Tree struct {
	*Config
	rule.Findings
	// Nodes are sorted by name.
	Nodes, NodesByID []*sched.Node
	// Resources are the top-level ones, and All is indexed by ID.
	Resources, All []*sched.Resource
	HasFenceDevice bool
	Tracing        bool

	defs    []*Definition // by ResourceID
	orphans map[string][]*sched.Resource
	// everywhere is the table that a new resource starts with, once worked out.
	everywhere *sched.Table
	nodeParams map[resourceOnNode]sched.Settings
	slab       slab.Of[sched.Resource]
	hasDC      bool
}

// NewTree returns a fresh copy of the configured nodes and resources.
func (c *Config) NewTree(tracing bool) *Tree {
	p := c.prototype
	t := &Tree{
		Config: c, Findings: rule.Findings{RecheckBy: p.RecheckBy, Warnings: slices.Clip(p.Warnings)},
		HasFenceDevice: p.HasFenceDevice, Tracing: tracing, defs: slices.Clip(p.defs), hasDC: p.hasDC,
	}
	nodes, resources := make([]sched.Node, len(p.NodesByID)), make([]sched.Resource, len(p.All))
	node := func(n *sched.Node) *sched.Node {
		if n == nil {
			return nil
		}
		return &nodes[n.ID]
	}
	resource := func(r *sched.Resource) *sched.Resource {
		if r == nil {
			return nil
		}
		return &resources[r.ID]
	}
	var lists slab.Of[*sched.Resource]
	lists.Reserve(2 * len(p.All))
	list := func(old []*sched.Resource) []*sched.Resource {
		if old == nil {
			return nil
		}
		fresh := lists.Slice(len(old))
		for i, r := range old {
			fresh[i] = &resources[r.ID]
		}
		return fresh
	}

	t.NodesByID, t.Nodes = make([]*sched.Node, len(nodes)), make([]*sched.Node, len(nodes))
	for i, old := range p.NodesByID {
		nodes[i] = *old
		nodes[i].Connection = resource(old.Connection)
		t.NodesByID[i], t.Nodes[i] = &nodes[i], node(p.Nodes[i])
		if tracing {
			nodes[i].Trace = new(sched.Trace)
		}
	}
	for i, old := range p.All {
		r := &resources[i]
		*r = *old
		r.Parent, r.Launcher, r.Inner = resource(old.Parent), resource(old.Launcher), resource(old.Inner)
		r.Children, r.Launched, r.Replicas = list(old.Children), list(old.Launched), slices.Clone(old.Replicas)
		for k, replica := range r.Replicas {
			r.Replicas[k] = sched.Replica{
				IP: resource(replica.IP), Container: resource(replica.Container), Node: node(replica.Node),
				Connection: resource(replica.Connection), Instance: resource(replica.Instance),
			}
		}
		t.startTrace(r)
	}
	t.All, t.Resources = list(p.All), list(p.Resources)
	return t
}

func (t *Tree) startTrace(r *sched.Resource) {
	if t.Tracing {
		r.Trace = new(sched.Trace)
		r.Allowed.StartTrace()
	}
}

// Def returns what is configured for a resource.
func (t *Tree) Def(r *sched.Resource) *Definition { return t.defs[r.ID] }

// Rules returns a context for rules that know only the time.
func (t *Tree) Rules() *rule.Context { return &rule.Context{Now: t.Now, Findings: &t.Findings} }

// OfferRecheck notes a time at which the cluster should be scheduled again.
func (t *Tree) OfferRecheck(at int64) { t.Recheck(at, t.Now) }

// Find returns the first resource that has a name as its ID, or as the name of
// its history, or nil.
func (t *Tree) Find(name string) *sched.Resource {
	// Only an instance of a clone has history under another name, and that name
	// differs from its own in no more than the number.
	if first := t.Cloned(value.BaseName(name)); first != nil {
		for _, instance := range first.Outermost().Children {
			if r := instance.Part(first.ConfigName); r != nil && (r.Name == name || r.HistoryName == name) {
				return r
			}
		}
	} else if id, ok := t.byName[name]; ok {
		return t.All[id]
	}
	if orphans := t.orphans[name]; orphans != nil {
		return orphans[0]
	}
	return nil
}

// Cloned returns a primitive of a clone's first instance by its configured ID,
// or nil.
func (t *Tree) Cloned(configName string) *sched.Resource {
	if id, ok := t.cloned[configName]; ok {
		return t.All[id]
	}
	return nil
}

// Plain returns the configured primitive of that name, if it is not in a clone.
// It is the quick way to what [Tree.Find] returns for most names.
func (t *Tree) Plain(name string) *sched.Resource {
	if id, ok := t.byName[name]; ok {
		if r := t.All[id]; r.Kind == sched.Primitive && len(r.Name) == len(r.ConfigName) {
			return r
		}
	}
	return nil
}

// Orphans returns the removed top-level resources of a name, oldest first.
func (t *Tree) Orphans(name string) []*sched.Resource { return t.orphans[name] }

// NodeNamed returns the node of a name, in any case, or nil.
func (t *Tree) NodeNamed(name string) *sched.Node { return t.findNode(t.nodeByName, name) }

// NodeWithUUID returns the node of a configured ID, in any case, or nil.
func (t *Tree) NodeWithUUID(uuid string) *sched.Node { return t.findNode(t.nodeByUUID, uuid) }

func (t *Tree) findNode(index map[string]sched.NodeID, key string) *sched.Node {
	if id, ok := index[strings.ToLower(key)]; ok {
		return t.NodesByID[id]
	}
	// The rest came with orphaned connections, and have their name as their ID.
	for _, n := range t.NodesByID[len(t.prototype.NodesByID):] {
		if strings.EqualFold(n.Name, key) {
			return n
		}
	}
	return nil
}

// HasRemoteNodes reports whether any node is a remote, guest or bundle node.
func (t *Tree) HasRemoteNodes() bool {
	return slices.ContainsFunc(t.Nodes, func(n *sched.Node) bool { return n.Is(sched.Remote) })
}

// ResourceNames lists the configured IDs of all resources, for suggestions.
func (t *Tree) ResourceNames() []string {
	var names []string
	for _, r := range t.All {
		if r.Number <= 0 || r.Name == r.ConfigName {
			names = append(names, r.ConfigName)
		}
	}
	return names
}

// NodeNames lists the names of all nodes, sorted.
func (t *Tree) NodeNames() []string { return Names(t.Nodes) }

// Names returns the names of nodes.
func Names(nodes []*sched.Node) []string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	return names
}
