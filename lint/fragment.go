package lint

import "github.com/pacesim/pacesim/model"

// withStandIns returns a cluster that has nodes, and whether it had to be given
// some. Without any, a clone would have one instance, and nothing be placed.
func withStandIns(cluster *model.Cluster) (_ *model.Cluster, isFragment bool) {
	if len(cluster.Nodes) > 0 || cluster.Status != nil && len(cluster.Status.Nodes) > 0 {
		return cluster, false
	}
	whole := *cluster
	whole.Nodes = []model.Node{{Name: "stand-in-1"}, {Name: "stand-in-2"}, {Name: "stand-in-3"}}
	whole.Status = nil
	return &whole, true
}

func fragment(c *checker) {
	if c.isFragment {
		c.report("", "the configuration names no nodes, so it is taken for a part of one: its fencing, its capacities and where its resources may run are not checked").
			fix(`add the nodes; in crm or pcs text, a first line such as "# nodes: node1 node2" will do`)
	}
}
