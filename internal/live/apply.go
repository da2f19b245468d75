package live

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/engine/inject"

	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Apply lets events befall the cluster, and follows it until it rests.
//
// Whatever a real status was about to do is settled first, and is blamed on no event. The
// events then come together, except that the cluster settles at each [model.Then], and
// before time passes. Those that make something fail hold to the end.
func (c *Cluster) Apply(ctx context.Context, events ...model.Event) (*Run, error) {
	expanded, err := c.model.Expand(events)
	if err != nil {
		return nil, err
	}
	run := &Run{Start: c, Events: events}
	if c.settlesFirst(expanded) {
		prelude, err := c.Apply(ctx)
		if err != nil {
			return nil, err
		}
		run.Start = prelude.Next
		if prelude.Acted() {
			run.Prelude = prelude
		}
	}

	course := &course{ctx: ctx, origin: c.origin, now: run.Start, conditions: c.Conditions()}
	for _, events := range stagesOf(expanded) {
		if err := course.play(events); err != nil {
			return nil, err
		}
	}
	course.conclude(run)
	return run, nil
}

// settlesFirst reports whether the cluster may have something to finish before some events.
// Those that make something fail are meant for just that, and options for a cluster in which
// nothing has run yet are meant for its start.
func (c *Cluster) settlesFirst(events []model.Event) bool {
	isCold := !slices.ContainsFunc(c.model.Status.Nodes, func(s model.NodeState) bool { return len(s.History) > 0 })
	return c.pending && slices.ContainsFunc(events, func(e model.Event) bool { return !lasts(e) && (!isCold || !is[model.SetOption](e)) })
}

// Rested returns the cluster once it has done what it was about to, and the course of
// that, which is nil if it was known to be at rest.
func (c *Cluster) Rested(ctx context.Context) (*Cluster, *Run, error) {
	if !c.pending {
		return c, nil, nil
	}
	run, err := c.Apply(ctx)
	if err != nil {
		return nil, nil, err
	}
	return run.Next, run, nil
}

func lasts(event model.Event) bool {
	kind, _ := model.Describe(event)
	return kind.Lasts
}

// stagesOf cuts events into those that come together. There is always one stage.
func stagesOf(events []model.Event) [][]model.Event {
	stages := [][]model.Event{nil}
	for _, event := range events {
		current := stages[len(stages)-1]
		// A node that comes up ends a split, so the two cannot come together.
		apart := is[model.Then](event) || is[model.TimePasses](event) ||
			is[model.NodeUp](event) && slices.ContainsFunc(current, is[model.Split]) ||
			is[model.Split](event) && (slices.ContainsFunc(current, is[model.NodeUp]) || slices.ContainsFunc(current, is[model.Split]))
		if apart && len(current) > 0 {
			stages = append(stages, nil)
		}
		if !is[model.Then](event) {
			stages[len(stages)-1] = append(stages[len(stages)-1], event)
		}
	}
	if last := len(stages) - 1; last > 0 && stages[last] == nil {
		return stages[:last]
	}
	return stages
}

// course is one call of Apply under way.
type course struct {
	ctx context.Context
	*origin
	// now is the cluster after the stages so far.
	now    *Cluster
	stages []*stage

	// traps are the events that make operations fail, and conditions those for the fencer.
	traps      []model.Event
	conditions fencer.Conditions
	// departed are the remote nodes that events have taken away.
	departed []string
	// forced is quorum as an event has set it, whatever the votes say from then on.
	forced *bool
}

// stage is what came of some events that came together.
type stage struct {
	start *Cluster
	// passed is the time that the events let pass.
	passed time.Duration
	// sides are the partitions whose doings stand. The first leads.
	sides []*side
	// split is nil unless the network was.
	split *Split
	// fenced are the nodes that died by what no surviving side did.
	fenced  []string
	hazards []Hazard
}

func (s *stage) took() outage.Span { return s.sides[0].clock.Now() }

// play applies the events of one stage.
func (c *course) play(events []model.Event) error {
	s := &stage{start: c.now}
	c.stages = append(c.stages, s)
	var (
		immediate []model.Event
		split     *model.Split
	)
	for _, event := range events {
		translated, err := c.translate(event)
		if err != nil {
			return err
		}
		for _, event := range translated {
			switch e := event.(type) {
			case model.Split:
				split = &e
				continue
			case model.TimePasses:
				s.passed += e.Duration
			case model.Quorum:
				c.forced = &e.Present
			}
			if lasts(event) {
				err = c.lay(event)
			} else {
				immediate = append(immediate, event)
			}
			if err != nil {
				return err
			}
		}
	}

	if split != nil || len(c.now.partitions) > 1 && !slices.ContainsFunc(immediate, is[model.NodeUp]) {
		return c.divide(s, split, immediate)
	}
	whole := c.sideOf(c.now)
	s.sides = []*side{whole}
	if err := whole.settle(immediate); err != nil {
		return err
	}
	c.now = whole.outcome()
	return nil
}

// lay keeps an event that waits for the cluster to try something.
func (c *course) lay(trap model.Event) error {
	switch e := trap.(type) {
	case model.FenceFails:
		c.conditions.FailingTargets = append(c.conditions.FailingTargets, e.Node)
		return c.now.Check(e)
	case model.DeviceFails:
		return c.failDevice(e.Resource)
	}
	c.traps = append(c.traps, trap)
	return nil
}

func (c *course) failDevice(id string) error {
	if id == fencer.WatchdogID && c.now.ground.watchdog.Wait > 0 {
		c.conditions.FailingDevices = append(c.conditions.FailingDevices, id)
		return nil
	}
	devices, err := c.now.Select(id)
	for _, device := range devices {
		if !device.FenceDevice {
			return fmt.Errorf("%s is not a fence device", device.ID)
		}
		c.conditions.FailingDevices = append(c.conditions.FailingDevices, device.ID)
	}
	return err
}

// translate returns what an event means to the cluster. Of a remote node it knows only
// the connection.
func (c *course) translate(event model.Event) ([]model.Event, error) {
	if !is[model.NodeUp](event) && !is[model.NodeDown](event) && !is[model.NodeFail](event) && !is[model.NodeShutdown](event) {
		return []model.Event{event}, nil
	}
	kind, args := model.Describe(event)
	nodes := c.now.Status().Nodes
	i := slices.IndexFunc(nodes, func(n pengine.NodeStatus) bool { return strings.EqualFold(n.Name, args.Node) })
	if i < 0 {
		return []model.Event{event}, nil
	}
	name := nodes[i].Name
	switch nodes[i].Kind {
	case pengine.ClusterNode:
		return []model.Event{kind.New(model.EventArgs{Node: name})}, nil
	case pengine.GuestNode:
		return nil, fmt.Errorf("%s is a guest node, which comes and goes with its resource; give an event for %s instead", name, nodes[i].Launcher)
	}

	gone := model.ResourceCannotStart{Resource: name}
	c.departed = without(c.departed, []string{name})
	if !is[model.NodeUp](event) {
		c.departed = append(c.departed, name)
	}
	switch event.(type) {
	case model.NodeUp:
		c.traps = slices.DeleteFunc(c.traps, func(trap model.Event) bool { return trap == model.Event(gone) })
		return []model.Event{model.ResourceEnable{Resource: name}, model.ResourceCleanup{Resource: name}}, nil
	case model.NodeFail:
		if len(c.now.services.Service(name).Nodes) == 0 { // its connection is being recovered
			return []model.Event{gone}, nil
		}
		return []model.Event{model.ResourceFail{Resource: name}, gone}, nil
	}
	return []model.Event{model.ResourceDisable{Resource: name}}, nil
}

// FailureOf returns the event by which a service fails on a node by itself. The cluster
// learns of that only if a monitor watches it there.
func (c *Cluster) FailureOf(service, node string) model.Event {
	if victim, err := inject.VictimOf(c.world(), service, node); err == nil && !victim.Watched() {
		return model.ResourceDies{Resource: service, Node: node}
	}
	return model.ResourceFail{Resource: service, Node: node}
}
