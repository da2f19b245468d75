package rollout

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// take puts a batch through its outage, unless none of its nodes is up.
func (c *course) take(t turn) error {
	var leaving, returning []*pengine.NodeStatus
	for _, name := range t.nodes {
		node := c.now.Status().Node(name)
		if node == nil || !node.Online {
			continue
		}
		leaving = append(leaving, node)
		if !slices.Contains(t.leftOut, name) {
			returning = append(returning, node)
		}
	}
	if len(leaving) == 0 {
		return nil
	}
	out := c.leave(leaving)
	at := Moment{Play: t.play, Batch: t.batch, Hosts: out.nodes}
	phase, err := c.apply(at, out)
	if err != nil || !c.reported && len(c.impact.Lost) > 0 {
		return err
	}
	outage := Outage{Play: t.play, Batch: t.batch, Out: phase}
	if c.further && len(c.down) == 0 {
		outage.Further, err = c.worstFurther()
		if err != nil {
			return err
		}
	}
	if len(returning) > 0 {
		back := rejoin(returning)
		at.Hosts = back.nodes
		phase, err = c.apply(at, back)
		outage.Back = &phase
	}
	c.impact.Outages = append(c.impact.Outages, outage)
	return err
}

// leave lets the cluster rest after the standby. Otherwise shutdown-lock would keep the
// resources for their node.
func (c *course) leave(nodes []*pengine.NodeStatus) move {
	var m move
	var down []model.Event
	for _, node := range nodes {
		m.nodes, m.events = append(m.nodes, node.Name), append(m.events, model.NodeStandby{Node: node.Name})
		if node.Kind == pengine.ClusterNode {
			down = append(down, c.shutDown(node))
		}
	}
	m.events = append(append(m.events, model.Then{}), down...)
	return m
}

// rejoin brings nodes back to the state that they had before they left.
func rejoin(nodes []*pengine.NodeStatus) move {
	m := move{returns: true}
	var resume []model.Event
	for _, node := range nodes {
		m.nodes = append(m.nodes, node.Name)
		if node.Kind == pengine.ClusterNode {
			m.events = append(m.events, model.NodeUp{Node: node.Name})
		}
		if !node.Standby || node.StandbyOnFail {
			resume = append(resume, model.NodeUnstandby{Node: node.Name})
		}
	}
	m.events = append(append(m.events, model.Then{}), resume...)
	return m
}

// mostSweeping bounds batches times nodes times instances, unless the user will wait. It
// keeps the further failures to about a second.
const mostSweeping = 50_000

// worthSweeping decides whether a course tries further failures.
func (s *stage) worthSweeping(c *course, batches int, thorough bool) bool {
	if thorough || batches*len(s.start.Status().Nodes)*s.instances <= mostSweeping {
		return true
	}
	c.note("on a cluster this large, further failures are tried only with --full")
	return false
}

// worstFurther returns the worst failure of one more node, or nil if none is left.
func (c *course) worstFurther() (*whatif.Scenario, error) {
	sweep, err := c.now.Sweep(c.ctx, whatif.SweepOptions{})
	if err != nil || len(sweep.Scenarios) == 0 {
		return nil, err
	}
	c.assume(sweep.Assumptions...)
	return &sweep.Scenarios[0], nil
}
