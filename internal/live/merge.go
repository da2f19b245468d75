package live

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// merge returns the cluster that the surviving sides of a split are together. Each living
// node is as its own side sees it, and all else as the first side does.
func merge(sides []*side) (*Cluster, error) {
	c := sides[0].outcome()
	if len(sides) == 1 {
		return c, nil
	}
	j := journal.Open(c.model, 0, false)
	c.agents = c.agents.Clone()
	for _, s := range sides[1:] {
		var own []string
		for _, n := range s.last().After.Nodes {
			if first := c.Status().Node(n.Name); n.Online && (first == nil || !first.Online) {
				own = append(own, n.Name)
			}
		}
		for _, state := range s.last().Cluster.Status.Nodes {
			if slices.Contains(own, state.Name) {
				setState(j.Cluster.Status, state)
			}
		}
		c.agents.Adopt(s.agents, own)
		c.dead = slices.DeleteFunc(c.dead, func(d services.Death) bool { return slices.Contains(own, d.Node) && !slices.Contains(s.dead, d) })
		c.partitions = append(c.partitions, s.ground.rules.Rest(s.partition))
	}
	if err := c.prepare(j.Cluster, pengine.WithTime(c.Time())); err != nil {
		return nil, err
	}
	c.services = c.findServices()
	return c, nil
}

func setState(status *model.Status, state model.NodeState) {
	i := slices.IndexFunc(status.Nodes, func(s model.NodeState) bool { return s.Name == state.Name })
	if i < 0 {
		status.Nodes = append(status.Nodes, state)
	} else {
		status.Nodes[i] = state
	}
}

// findServices tells where the services run and, in a split, which of them run twice.
func (c *Cluster) findServices() *services.Map {
	found := services.Of(c.Status(), c.dead...)
	if len(c.partitions) < 2 {
		return found
	}
	for r := range c.world().Primitives() {
		service := found.Service(outage.ServiceOf(r))
		living := slices.DeleteFunc(slices.Clone(r.Active), func(n *sched.Node) bool { return !n.Is(sched.Online) })
		overPromoted := r.Is(sched.Promotable) && len(service.PromotedInstances) > int(r.Outermost().Limits.PromotedMax)
		if !service.FenceDevice && (len(living) > 1 || overPromoted) {
			service.Twice = true
		}
	}
	return found
}
