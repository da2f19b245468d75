package whatif

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif/internal/outline"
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
func (g *graft) complete(before *pengine.Snapshot, opts []pengine.Option) error {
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
	return g.scoreNewPromotables(before, opts)
}

// withoutLeavers returns a later state of the cluster, less the nodes to be removed.
func (g *graft) withoutLeavers(later *model.Cluster) *model.Cluster {
	c := new(*later)
	c.Status = new(*later.Status)
	c.Nodes = slices.DeleteFunc(slices.Clone(c.Nodes), func(n model.Node) bool { return slices.Contains(g.leaving, n.Name) })
	c.Status.Nodes = slices.DeleteFunc(slices.Clone(c.Status.Nodes), func(n model.NodeState) bool { return slices.Contains(g.leaving, n.Name) })
	return c
}

// scoreNewPromotables stands in for agents that have had no chance to set scores.
func (g *graft) scoreNewPromotables(before *pengine.Snapshot, opts []pengine.Option) error {
	engine, err := pengine.New(g.cluster, opts...)
	if err != nil {
		return err
	}
	known := promotables(before)
	var scores []settle.Score
	for _, id := range promotables(engine.Status()) {
		if slices.Contains(known, id) || isScored(engine.Status(), id) {
			continue
		}
		for _, n := range g.cluster.Nodes {
			if !n.Remote {
				scores = append(scores, settle.Score{Resource: id, Node: n.Name, Score: 1})
			}
		}
		g.assumptions = append(g.assumptions, id+" gets the same promotion score on every node")
	}
	if len(scores) > 0 {
		g.cluster, err = settle.WithScores(g.cluster, scores, opts...)
	}
	return err
}

// promotables names the first primitive of each promotable clone.
func promotables(status *pengine.Snapshot) (ids []string) {
	for r := range status.All() {
		if r.Kind == pengine.Clone && r.Promotable && len(r.Children) > 0 {
			for len(r.Children) > 0 {
				r = &r.Children[0]
			}
			ids = append(ids, r.ConfigID)
		}
	}
	return ids
}

func isScored(status *pengine.Snapshot, primitive string) bool {
	name := model.PromotionScore(primitive, 0).Name
	return slices.ContainsFunc(status.Nodes, func(n pengine.NodeStatus) bool {
		return slices.ContainsFunc(n.Attributes, func(a model.Attr) bool { return value.BaseName(a.Name) == name })
	})
}

// editsPrivateParameter reports whether an edit touches a parameter that a support
// bundle would mask. The scheduler overlooks such a change in a saved cluster, and a
// real cluster does not.
func editsPrivateParameter(before, after *outline.Outline, status *model.Status) bool {
	lists := map[string]bool{" passwd password user ": true}
	for _, node := range status.Nodes {
		for _, record := range node.History {
			for i := range record.Entries {
				lists[record.Entries[i].SecureParams] = true
			}
		}
	}
	for _, elements := range outline.Compare(before, after) {
		// A resource that comes or goes has nothing to restart.
		if elements.Old == nil || elements.New == nil {
			continue
		}
		for _, settings := range outline.Settings(elements) {
			param := cmp.Or(settings.New, settings.Old).Param
			for list := range lists {
				if param != "" && strings.Contains(list, " "+param+" ") {
					return true
				}
			}
		}
	}
	return false
}
