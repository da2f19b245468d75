package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
)

// isFragment reports whether a configuration does not say which nodes there are,
// so that they are missing, or are its reader's guess.
func isFragment(cluster *model.Cluster) bool {
	if live.HasState(cluster) || cluster.Corosync != nil && len(cluster.Corosync.Nodes) > 0 {
		return false
	}
	return len(cluster.Nodes) == 0 || slices.ContainsFunc(cluster.Assumptions(), func(a model.Assumption) bool { return a.Kind == model.AssumedNodes })
}

// withNodes gives stand-ins to a fragment that has no nodes. Without any, a clone
// would have one instance, and nothing be placed.
func withNodes(fragment *model.Cluster) *model.Cluster {
	if len(fragment.Nodes) > 0 {
		return fragment
	}
	whole := *fragment
	whole.Nodes = []model.Node{{Name: "node1"}, {Name: "node2"}}
	whole.Status = nil
	return &whole
}

// sketches returns the primitives that a text names without showing their
// definitions. That they seem to lack something means nothing.
func sketches(cluster *model.Cluster) map[string]bool {
	assumed := map[string]bool{}
	for _, a := range cluster.Assumptions() {
		for _, id := range a.Subjects {
			assumed[id] = assumed[id] || a.Kind == model.AssumedConfiguration
		}
	}
	bare := map[string]bool{}
	for r := range cluster.AllResources() {
		if p, ok := r.(*model.Primitive); ok && assumed[p.ID] && len(p.Params) == 0 {
			bare[p.ID] = true
		}
	}
	return bare
}

// hidesAttribute reports whether nodes may have an attribute that the input does
// not show, as a listing does not.
func (c *checker) hidesAttribute(name string) bool {
	return c.isFragment || slices.ContainsFunc(c.cluster.Assumptions(), func(a model.Assumption) bool {
		return a.Kind == model.AssumedAttributes && slices.Contains(a.Subjects, name)
	})
}

// hidesCapacities reports whether the nodes' capacities are the reader's guess.
func (c *checker) hidesCapacities() bool {
	return len(c.capacityNames()) == 0 && slices.ContainsFunc(c.cluster.Assumptions(), func(a model.Assumption) bool {
		return a.Kind == model.AssumedAttributes && len(a.Subjects) == 0
	})
}

func fragment(c *checker) {
	if c.isFragment {
		c.report("", "the text does not list its nodes, so it is taken for a part of a configuration: fencing, capacity and placement are not checked, and what seems to be missing may be in the rest").
			fix(`add the nodes; in crm or pcs text, a first line such as "# nodes: node1 node2" will do`)
	}
}
