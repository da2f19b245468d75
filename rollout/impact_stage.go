package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// stage is a cluster at rest, on which a rollout can be tried many times.
type stage struct {
	ctx   context.Context
	start *whatif.Live
	// outset is the same, as the beginning of a tour.
	outset live.Tour
	// settled is how it came to rest.
	settled *whatif.Settlement
	// instances counts those of services that run.
	instances int
}

func newStage(ctx context.Context, cluster *whatif.Live) (*stage, error) {
	settled, err := cluster.Apply(ctx)
	if err != nil {
		return nil, err
	}
	s := &stage{ctx: ctx, start: settled.Next, outset: live.ClusterOf(settled).Tour(), settled: settled}
	for resource := range settled.After.All() {
		if resource.Kind == pengine.Primitive && resource.Active && resource.Agent.Class != "stonith" {
			s.instances++
		}
	}
	if s.instances == 0 {
		return nil, errors.New("the cluster runs no service even before the rollout, so there is nothing to lose")
	}
	return s, nil
}

// notes tells what is amiss before the rollout, and so is not blamed on it.
func (s *stage) notes() []string {
	var notes, away []string
	status := s.start.Status()
	for i := range status.Nodes {
		if node := &status.Nodes[i]; node.Kind != pengine.GuestNode && !serves(node) {
			away = append(away, node.Name)
		}
	}
	if len(away) > 0 {
		notes = append(notes, "these nodes are offline or in standby already, and stay so unless a command says otherwise: "+hostList(away))
	}
	if votes := s.start.Votes(); status.Quorum && !votes.Quorum() {
		notes = append(notes, fmt.Sprintf("the cluster has quorum with only %d of %d votes, so it has votes that a CIB does not show, "+
			"such as a quorum device's; they are not counted", votes.Present, votes.Total))
	}
	return notes
}

// serves reports whether a node can run resources.
func serves(node *pengine.NodeStatus) bool { return node != nil && node.Online && !node.Standby }

// course is one try of a rollout. Whatever it says of a service is the live cluster's word.
type course struct {
	*stage
	// now is where the tour has got to, so it may lack services that nothing is happening to.
	now    *whatif.Live
	tour   live.Tour
	impact *Impact
	// reported is false for one that only has to find out whether anything is lost, and
	// further is set if it is to try further failures.
	reported, further bool
	// wiped holds the attributes of the nodes that have been down, until they serve again.
	wiped map[string][]model.Attr
	// down holds the index of each service's downtime that has not ended.
	down map[string]int
	// restless is set once the cluster has failed to settle.
	restless bool
}

func (s *stage) newCourse(reported bool) *course {
	c := &course{stage: s, now: s.start, tour: s.outset, reported: reported, wiped: map[string][]model.Attr{}, down: map[string]int{}}
	c.impact = &Impact{Votes: s.start.Votes(), Outages: []Outage{}, Lost: []string{}, LeftOut: []string{}, Notes: s.notes(), Warnings: s.settled.Warnings}
	c.assume(s.settled.Assumptions...)
	return c
}

// isUnsafe reports whether a service has been lost so far, or may have been.
func (c *course) isUnsafe() bool { return len(c.impact.Lost) > 0 || c.restless }

func addNew(list *[]string, items ...string) {
	for _, item := range items {
		if !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
}

func (c *course) assume(clauses ...string) { addNew(&c.impact.Assumptions, clauses...) }

func (c *course) note(format string, args ...any) {
	addNew(&c.impact.Notes, fmt.Sprintf(format, args...))
}

// move is some nodes leaving or returning.
type move struct {
	nodes   []string
	events  []model.Event
	returns bool
}

// then returns the move that goes on with another, once the cluster has rested.
func (m move) then(next move) move {
	m.events = slices.Concat(m.events, []model.Event{model.Then{}}, next.events)
	return m
}

// shutDown returns the event that takes a node down, and remembers what that wipes.
func (c *course) shutDown(node *pengine.NodeStatus) model.Event {
	if _, known := c.wiped[node.Name]; !known {
		c.wiped[node.Name] = node.Attributes
	}
	return model.NodeShutdown{Node: node.Name}
}

// apply lets the cluster settle after a move.
func (c *course) apply(at Moment, m move) (Phase, error) {
	s, err := c.settle(m)
	if err != nil {
		return Phase{}, err
	}
	c.restless = c.restless || !s.Settled
	phase := Phase{
		Nodes: append([]string{}, m.nodes...), Votes: s.Next.Votes(), Quorum: s.After.Quorum,
		Effects: s.Effects, Fenced: s.Fenced, Hazards: s.Hazards, Settled: s.Settled,
	}
	for _, effect := range s.Effects {
		c.track(at, effect)
		phase.classify(effect, m)
	}
	if !c.reported {
		return phase, nil
	}
	c.assume(s.Assumptions...)
	phase.Losses, err = s.Losses(c.ctx)
	return phase, err
}

// settle applies a move's events. A node that serves again also gets back the attributes
// that no agent with a model has renewed, or it would seem unfit to take over.
func (c *course) settle(m move) (*whatif.Settlement, error) {
	run, tour, err := c.tour.Apply(c.ctx, m.events...)
	if err != nil {
		return nil, err
	}
	renewals := c.takeWiped(m, run.Next.Status())
	if renewals != nil {
		c.assume("a node that restarts gets back the attributes that unknown agents or scripts had set")
		run, tour, err = c.tour.Apply(c.ctx, slices.Concat(m.events, renewals)...)
		if err != nil {
			return nil, err
		}
	}
	s := c.now.Follow(run.Handle())
	c.now, c.tour = s.Next, tour
	return s, nil
}

// takeWiped forgets what was wiped from the nodes that serve again, and returns the events
// that give it back.
func (c *course) takeWiped(m move, after *pengine.Snapshot) (events []model.Event) {
	for _, name := range m.nodes {
		if node := after.Node(name); m.returns && serves(node) {
			events = append(events, renew(node, c.wiped[name])...)
			delete(c.wiped, name)
		}
	}
	return events
}

func renew(node *pengine.NodeStatus, before []model.Attr) (events []model.Event) {
	for _, attr := range before {
		kept := slices.ContainsFunc(node.Attributes, func(a model.Attr) bool { return a.Name == attr.Name })
		clusters := vocab.IsBookkeeping(attr.Name) || attr.Name == vocab.Terminate || attr.Name == "standby" || strings.HasPrefix(attr.Name, vocab.PromotionScore(""))
		if !kept && !clusters {
			events = append(events, model.SetNodeAttribute{Node: node.Name, Name: attr.Name, Value: attr.Value})
		}
	}
	return events
}

// track begins or ends a service's downtime.
func (c *course) track(at Moment, effect whatif.Effect) {
	i, isDown := c.down[effect.Resource]
	switch {
	case effect.IsLoss() && !isDown:
		c.down[effect.Resource] = len(c.impact.Downtimes)
		c.impact.Downtimes = append(c.impact.Downtimes, Downtime{Resource: effect.Resource, From: at, promoted: len(effect.PromotedFrom) > 0})
		addNew(&c.impact.Lost, effect.Resource)
	case !isDown || effect.IsLoss():
	case len(effect.PromotedTo) > 0 || len(effect.To) > 0 && !c.impact.Downtimes[i].promoted:
		c.impact.Downtimes[i].Until = &at
		delete(c.down, effect.Resource)
	}
}

// classify names a service if it is a bystander, or moves back.
func (p *Phase) classify(effect whatif.Effect, m move) {
	among := func(nodes []string) bool {
		return slices.ContainsFunc(nodes, func(node string) bool { return slices.Contains(m.nodes, node) })
	}
	moves := effect.Kind == whatif.Moved || effect.Kind == whatif.Migrated
	switch {
	case effect.FenceDevice || len(m.nodes) == 0:
	case m.returns && moves && among(effect.To):
		p.MovedBack = append(p.MovedBack, effect.Resource)
	case !m.returns && !among(effect.From) && (moves || effect.Kind == whatif.Restarted || effect.IsLoss() && p.Quorum):
		p.Bystanders = append(p.Bystanders, effect.Resource)
	}
}

// conclude finds the nodes that the rollout has left out.
func (c *course) conclude() *Impact {
	before, after := c.start.Status(), c.now.Status()
	for i := range before.Nodes {
		was, is := &before.Nodes[i], after.Node(before.Nodes[i].Name)
		if is == nil || (!serves(was) || serves(is)) && (!was.Online || is.Online) {
			continue
		}
		for j := range slices.Backward(c.impact.Outages) {
			if outage := &c.impact.Outages[j]; slices.Contains(outage.Out.Nodes, was.Name) {
				outage.LeftOut = append(outage.LeftOut, was.Name)
				break
			}
		}
	}
	for _, outage := range c.impact.Outages {
		c.impact.LeftOut = append(c.impact.LeftOut, outage.LeftOut...)
	}
	return c.impact
}
