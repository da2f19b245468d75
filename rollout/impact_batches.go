package rollout

import (
	"context"
	"slices"
	"sync"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// followBatches takes each batch's nodes out, whatever its tasks are.
func (s *stage) followBatches(result *Result, roster *roster, options AssessOptions) (*Impact, error) {
	plan, err := newPlan(result, roster, options.Plays)
	if err != nil {
		return nil, err
	}
	excerpts, err := live.ClusterOf(s.start).Excerpts(s.ctx)
	if err != nil {
		return nil, err
	}
	s.outset = excerpts.Tour()

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.ctx = ctx
	predicted := sync.OnceValues(func() (*course, error) { return s.followPrediction(plan, options) })
	running.Go(func() { _, _ = predicted() }) // it is asked again below
	largest, err := s.largestSerial(&running, plan, predicted)
	if err != nil {
		return nil, err
	}
	c, err := predicted()
	if err != nil {
		return nil, err
	}
	impact := c.conclude()
	impact.LargestSerial = largest
	return impact, nil
}

// followPrediction takes the batches that the prediction starts.
func (s *stage) followPrediction(plan *plan, options AssessOptions) (*course, error) {
	c, turns := s.newCourse(true), plan.predicted()
	c.impact.failed, c.impact.Notes = plan.failed(), append(plan.notes, c.impact.Notes...)
	switch {
	case plan.result.isMinimal():
		c.further = s.worthSweeping(c, len(turns), options.Thorough)
	case len(options.Plays) == 0 && len(turns) > 0:
		c.assume("each batch's nodes go into standby and then down, since no task stops, reboots or puts them in standby, and those that finish the play come back")
		c.assume(onlyScriptsAtHand)
		c.passOver(plan.result.volleys, plan.roster)
	}
	if c.further {
		c.tour = live.ClusterOf(s.start).Tour() // a further failure can touch any service
	}
	for _, t := range turns {
		if err := c.take(t); err != nil {
			return nil, err
		}
	}
	return c, nil
}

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
	standby, down := c.leave(leaving)
	at := Moment{Play: t.play, Batch: t.batch, Hosts: standby.nodes}
	var err error
	c.tour, err = c.tour.Visit(c.ctx, at.Hosts)
	if err != nil {
		return err
	}
	// A trial ends with its first loss, and that mostly comes with the standby.
	moves := []move{standby, down}
	if c.reported {
		moves = []move{standby.then(down)}
	}
	var phase Phase
	for _, m := range moves {
		phase, err = c.apply(at, m)
		if err != nil || !c.reported && c.isUnsafe() {
			return err
		}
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

// leave returns the moves by which nodes go out. The cluster must rest between the two, or
// shutdown-lock would keep the resources for their node.
func (c *course) leave(nodes []*pengine.NodeStatus) (standby, down move) {
	for _, node := range nodes {
		standby.nodes = append(standby.nodes, node.Name)
		standby.events = append(standby.events, model.NodeStandby{Node: node.Name})
		if node.Kind == pengine.ClusterNode {
			down.events = append(down.events, c.shutDown(node))
		}
	}
	down.nodes = standby.nodes
	return standby, down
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
