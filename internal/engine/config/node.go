package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (t *Tree) readNodes() {
	for i := range t.Cluster.Nodes {
		configured := &t.Cluster.Nodes[i]
		if configured.Name != "" && t.NodeNamed(configured.Name) != nil {
			t.Warn(model.Conflict, configured.Name, "two nodes have this name; constraints go to the later one")
		}
		n := t.addNode(configured.Name, cmp.Or(configured.ID, configured.Name), configured.Remote)
		n.Score = configured.Score.Add(0)
		if !configured.Remote && t.StartupFencing {
			n.Flags |= sched.Unclean // until its state is found
		}
		t.setBuiltIns(n)
		t.Rules().Fill(&n.Attributes, configured.Attributes)
		t.Rules().Fill(&n.Utilization, configured.Utilization)
		t.setSiteName(n)
	}
}

func (t *Tree) addNode(name, uuid string, remote bool) *sched.Node {
	n := &sched.Node{ID: sched.NodeID(len(t.NodesByID)), Name: name, UUID: uuid}
	kind := "cluster"
	if remote {
		n.Flags, kind = sched.Remote, "remote"
	}
	n.Attributes = append(make(sched.Settings, 0, 4), model.Pair("#kind", kind))
	if t.Tracing {
		n.Trace = new(sched.Trace)
	}
	at, _ := slices.BinarySearchFunc(t.Nodes, name, func(n *sched.Node, name string) int { return value.CompareNames(n.Name, name) })
	t.Nodes, t.NodesByID, t.everywhere = slices.Insert(t.Nodes, at, n), append(t.NodesByID, n), nil
	if t == t.prototype {
		t.nodeByName[strings.ToLower(name)], t.nodeByUUID[strings.ToLower(uuid)] = n.ID, n.ID
	}
	return n
}

// RemoteNode returns the node of a name, adding a remote one if there is none.
func (t *Tree) RemoteNode(name string) *sched.Node {
	if n := t.NodeNamed(name); n != nil {
		return n
	}
	return t.addNode(name, name, true)
}

func (t *Tree) setBuiltIns(n *sched.Node) {
	if !t.hasDC && strings.EqualFold(n.UUID, t.Cluster.Status.DC) {
		t.hasDC = true
		n.Flags |= sched.DC
	}
	n.Attributes.Set("#uname", n.Name)
	n.Attributes.Set("#id", n.UUID)
	n.Attributes.Set("#is_dc", strconv.FormatBool(n.Is(sched.DC)))
	if t.ClusterName != nil {
		n.Attributes.Set("#cluster-name", *t.ClusterName)
	}
}

func (t *Tree) setSiteName(n *sched.Node) {
	if site, ok := n.Attributes.Lookup("site-name"); ok {
		n.Attributes.Fill("#site-name", site)
	} else if t.ClusterName != nil {
		n.Attributes.Fill("#site-name", *t.ClusterName)
	}
}

// LoadTransient lays a node's transient attributes over its permanent ones.
// Only now does a remote node that is not configured get a #uname.
func (t *Tree) LoadTransient(n *sched.Node, state *model.NodeState) {
	if len(state.Attributes)+len(state.Utilization) == 0 && n.Attributes.Has("#id") {
		return
	}
	transient := t.Rules().Evaluate(state.Attributes)
	// The prototype owns the old slices.
	n.Attributes = append(make(sched.Settings, 0, len(n.Attributes)+len(transient)+4), n.Attributes...)
	t.setBuiltIns(n)
	for _, attr := range transient {
		n.Attributes.Set(attr.Name, attr.Value)
	}
	if len(state.Utilization) > 0 {
		n.Utilization = slices.Clone(n.Utilization)
		t.Rules().Fill(&n.Utilization, state.Utilization)
	}
	t.setSiteName(n)
}

// isConnection reports whether an agent connects Pacemaker Remote nodes.
func isConnection(a model.Agent) bool {
	return strings.EqualFold(a.Type, "remote") && strings.EqualFold(a.Provider, "pacemaker") && strings.EqualFold(a.Class, "ocf")
}

// implyNodes adds the remote and guest nodes that resources stand for, and
// returns the connections that the guests need.
func (t *Tree) implyNodes() (connections []model.Resource) {
	guest := func(p *model.Primitive) {
		if connection := guestConnection(p); connection != nil {
			t.RemoteNode(connection.ID)
			connections = append(connections, connection)
		}
	}
	for _, template := range t.Cluster.Templates {
		if isConnection(template.Agent) {
			t.RemoteNode(template.ID) // Pacemaker does not tell it from a primitive
		}
	}
	for _, resource := range t.Cluster.Resources {
		switch r := resource.(type) {
		case *model.Primitive:
			if isConnection(r.Agent) {
				t.RemoteNode(r.ID)
			} else {
				guest(r)
			}
		case *model.Group:
			for i := range r.Members {
				guest(&r.Members[i])
			}
		}
	}
	return connections
}

// guestConnection returns the connection to the guest node that a primitive
// runs, or nil. Pacemaker reads the primitive's own pairs as text for this: the
// last one wins, and rules, templates and defaults play no part.
func guestConnection(launcher *model.Primitive) *model.Primitive {
	var found sched.Settings
	for _, set := range launcher.Meta {
		for _, attr := range set.Attrs {
			if !set.Ref && !attr.Ref && (strings.HasPrefix(attr.Name, "remote-") || attr.Name == "is-managed") {
				found.Set(attr.Name, attr.Value)
			}
		}
	}
	name := found.Get("remote-node")
	if name == "" {
		return nil
	}
	var meta, params []model.Attr
	pass := func(to *[]model.Attr, name, from string) {
		if text, ok := found.Lookup(from); ok {
			*to = append(*to, model.Pair(name, text))
		}
	}
	pass(&meta, "allow-migrate", "remote-allow-migrate")
	pass(&meta, "is-managed", "is-managed")
	pass(&params, "addr", "remote-addr")
	pass(&params, "port", "remote-port")
	connection := launchedConnection(name, launcher.ID, params, meta...)
	connection.Operations = append(connection.Operations,
		model.Operation{Name: model.Start, Interval: "0", Timeout: cmp.Or(found.Get("remote-connect-timeout"), "60s")})
	return connection
}

func launchedConnection(name, launcher string, params []model.Attr, meta ...model.Attr) *model.Primitive {
	return &model.Primitive{
		ID: name, Agent: model.OCF("pacemaker", "remote"), Params: model.Set(params...),
		Meta:       model.Set(append(meta, model.Pair("internal_rsc", "true"), model.Pair("container", launcher))...),
		Operations: []model.Operation{{Name: model.Monitor, Interval: "30s", Timeout: "30s"}},
	}
}

// linkLaunchers ties resources to the launchers they name, and connections to
// their nodes.
func (t *Tree) linkLaunchers() {
	for _, top := range t.Resources {
		for r := range top.Leaves() {
			name, ok := t.Def(r).Meta.Lookup("container")
			if !ok || name == r.Name {
				continue
			}
			r.Launcher = t.Find(name)
			if r.Launcher == nil {
				t.Warn(model.UnknownReference, r.ConfigName, "its container %q is not a resource", name)
				continue
			}
			r.Launcher.Launched = append(r.Launcher.Launched, r)
		}
		if !top.Is(sched.Connection) {
			continue
		}
		if n := t.NodeNamed(top.Name); n != nil {
			n.Connection = top // even if a cluster node happens to have the name
			if top.Launcher != nil {
				n.Attributes.Set("#kind", "container")
			} else if t.StartupFencing {
				n.Flags |= sched.Unclean
			}
		}
	}
}
