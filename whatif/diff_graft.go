package whatif

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/quorum"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

// graft is a new configuration on an old status.
type graft struct {
	old, cluster *model.Cluster
	events       []model.Event
	assumptions  []string
	leaving      []string
}

// newGraft takes from the current cluster its status, and what a cluster writes
// into its own configuration.
func newGraft(current, proposed *model.Cluster) *graft {
	c := new(*proposed)
	c.Status, c.FeatureSet, c.Revision = current.Status, current.FeatureSet, current.Revision
	c.Corosync = cmp.Or(proposed.Corosync, current.Corosync)
	g := &graft{old: current}
	if !slices.ContainsFunc(c.Nodes, func(n model.Node) bool { return !n.Remote }) {
		c.Nodes = slices.Concat(c.Nodes, slices.DeleteFunc(slices.Clone(current.Nodes), func(n model.Node) bool { return nodeIn(c, n.Name) != nil }))
	}
	// The status knows nodes by their IDs, which text formats leave out or make up.
	c.Nodes = slices.Clone(c.Nodes)
	for i := range c.Nodes {
		n := &c.Nodes[i]
		if old := nodeIn(current, n.Name); old != nil && old.Remote == n.Remote {
			n.ID = cmp.Or(old.ID, old.Name)
		} else if slices.ContainsFunc(current.Nodes, func(old model.Node) bool { return old.ID == n.ID }) {
			n.ID = n.Name
		}
	}
	for _, set := range current.Options {
		for _, attr := range set.Attrs {
			option := vocab.ClusterOptions.Find(attr.Name)
			automatic := option != nil && option.Automatic
			if automatic && !edit.Has(c.Options, func(a model.Attr) bool { return a.Name == attr.Name }) {
				c = edit.Option(c, attr.Name, attr.Value)
			}
		}
	}
	g.cluster = c
	return g
}

func nodeIn(cluster *model.Cluster, name string) *model.Node {
	if i := slices.IndexFunc(cluster.Nodes, func(n model.Node) bool { return strings.EqualFold(n.Name, name) }); i >= 0 {
		return &cluster.Nodes[i]
	}
	return nil
}

// complete adds what has to happen beside the edits. Left alone, the scheduler would
// fence a node that it has never seen, and forget what runs on one that is gone.
func (g *graft) complete() {
	for _, n := range g.cluster.Nodes {
		if !n.Remote && nodeIn(g.old, n.Name) == nil {
			g.events = append(g.events, model.NodeUp{Node: n.Name})
			g.assumptions = append(g.assumptions, "the new node "+n.Name+" comes online")
		}
	}
	for _, n := range g.old.Nodes {
		if !n.Remote && nodeIn(g.cluster, n.Name) == nil {
			g.cluster.Nodes, g.leaving = append(g.cluster.Nodes, n), append(g.leaving, n.Name)
			g.events = append(g.events, model.NodeStandby{Node: n.Name})
			g.assumptions = append(g.assumptions, n.Name+" is put in standby before it is removed")
		}
	}
	if len(g.events) > 0 {
		g.cluster.Corosync = withNodes(g.cluster.Corosync, g.cluster.Nodes)
	}
}

// withNodes returns Corosync's settings, which may be nil, as the tools leave them once
// the cluster has other nodes.
func withNodes(settings *model.Corosync, nodes []model.Node) *model.Corosync {
	if settings == nil {
		return nil
	}
	changed := *settings
	changed.Nodes, changed.ExpectedVotes, changed.TwoNode = nil, 0, nil
	for _, n := range nodes {
		i := slices.IndexFunc(settings.Nodes, func(old model.CorosyncNode) bool { return strings.EqualFold(quorum.NameOf(old), n.Name) })
		if i >= 0 {
			changed.Nodes = append(changed.Nodes, settings.Nodes[i])
		} else if !n.Remote {
			changed.Nodes = append(changed.Nodes, model.CorosyncNode{Name: n.Name})
		}
	}
	return &changed
}

// keepAgentsWords repeats the changes that agents have made to permanent attributes since
// the old configuration was written, unless the new one changes the same.
func (g *graft) keepAgentsWords(written *model.Cluster) {
	valueIn := func(cluster *model.Cluster, node, name string) (text string) {
		if n := nodeIn(cluster, node); n != nil {
			edit.Has(n.Attributes, func(a model.Attr) bool {
				if a.Name == name {
					text = a.Value
				}
				return text != ""
			})
		}
		return text
	}
	for _, n := range slices.Concat(written.Nodes, g.old.Nodes) {
		for _, set := range n.Attributes {
			for _, attr := range set.Attrs {
				was, is := valueIn(written, n.Name, attr.Name), valueIn(g.old, n.Name, attr.Name)
				if was != is && valueIn(g.cluster, n.Name, attr.Name) == was && nodeIn(g.cluster, n.Name) != nil {
					g.cluster = edit.NodeAttribute(g.cluster, n.Name, attr.Name, is)
				}
			}
		}
	}
}

// withoutLeavers returns a later state of the cluster, less the nodes to be removed.
func (g *graft) withoutLeavers(later *model.Cluster) *model.Cluster {
	c := new(*later)
	c.Status = new(*later.Status)
	c.Nodes = slices.DeleteFunc(slices.Clone(c.Nodes), func(n model.Node) bool { return slices.Contains(g.leaving, n.Name) })
	c.Status.Nodes = slices.DeleteFunc(slices.Clone(c.Status.Nodes), func(n model.NodeState) bool { return slices.Contains(g.leaving, n.Name) })
	c.Corosync = withNodes(c.Corosync, c.Nodes)
	return c
}
