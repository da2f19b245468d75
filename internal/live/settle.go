package live

import (
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/daemons"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// MaxTransitions is where a cluster that is still making progress is given up.
const MaxTransitions = 2000

// side is one partition during one stage. It stands for the daemons of its nodes: see
// daemons.go.
type side struct {
	*course
	engine    *pengine.Engine
	ground    *ground
	partition quorum.Partition
	agents    *agent.Agents
	dead      []services.Death
	clock     *outage.Clock
	// cutOff is the partition that a [model.Split] is about to leave it.
	cutOff quorum.Partition
	news   news

	// turns has one item for each transition, and turn is that of the one under way.
	turns []*turn
	turn  *turn
	// unrest is nil once the side has settled.
	unrest *Unrest

	fenced []string
	// attempts has the latest for each target.
	attempts []fencer.Attempt
	hazards  []Hazard
	deeds    map[string]*deeds
	voted    bool
}

// turn is one transition.
type turn struct {
	result *pengine.Result
	began  outage.Span
	// print is equal for two transitions that did the same.
	print uint64
	// acts is set if it did anything that lasts, disturbs if that was more than keeping
	// books, and wrote if the daemons recorded something beside it.
	acts, disturbs, wrote bool
	// retries are its failures that count towards a threshold.
	retries []retry
	// fencings is by action, and fencer is nil until one is needed.
	fencings fencings
	fencer   *fencer.Fencer
}

// sideOf returns the daemons of a cluster whose network is whole, or whole again.
func (c *course) sideOf(cluster *Cluster) *side {
	s := &side{
		course: c, engine: cluster.engine, ground: cluster.ground, partition: cluster.partitions[0],
		agents: cluster.agents.Clone(), dead: slices.Clone(cluster.dead), deeds: map[string]*deeds{},
		clock: outage.NewClock(c.times, cluster.ground.noticing),
	}
	if len(cluster.partitions) > 1 {
		s.partition = s.ground.rules.Reunite(cluster.partitions)
	}
	return s
}

// settle applies events, and runs transitions until nothing is left to do. Within each,
// the engine calls on the side: membership and agents come before it schedules, and the
// fencer and the agents rule on its actions.
func (s *side) settle(events []model.Event) error {
	ctx := daemons.With(s.weighed(s.ctx), s)
	for fresh := 0; len(s.turns) < MaxTransitions; events = nil {
		s.turn = &turn{}
		result, next, err := s.engine.Advance(ctx, slices.Concat(s.traps, events)...)
		if err != nil {
			return err
		}
		s.turn.result, s.engine, s.turns = result, next, append(s.turns, s.turn)

		if !s.turn.acts && !s.turn.wrote {
			if !s.restsAfter(s.turn) {
				s.unrest = stuckIn(result)
			}
			return nil
		}
		circle := circleIn(s.turns[fresh:])
		switch {
		case circle == nil:
		case !slices.ContainsFunc(circle, func(t *turn) bool { return t.disturbs }):
			// Only the books are kept again, as when maintenance cancels a failed monitor.
			s.turns = s.turns[:len(s.turns)-2*len(circle)]
			return nil
		case s.hasten(circle):
			fresh = len(s.turns)
		default:
			s.unrest = unrestIn(Loops, circle)
			return nil
		}
	}
	s.unrest = unrestIn(GoesOn, s.turns[len(s.turns)/2:])
	return nil
}

// restsAfter reports whether a transition that did nothing leaves the cluster at rest.
// It may be unable to go on for want of members, of quorum, or of a fencing that works.
func (s *side) restsAfter(t *turn) bool {
	status := t.result.After
	awaitsQuorum := !status.Quorum && slices.ContainsFunc(status.Nodes, func(n pengine.NodeStatus) bool { return n.Unclean })
	return t.result.Outcome == pengine.Completed || len(s.partition.Members) == 0 || awaitsQuorum || len(t.fencings) > 0
}

// circleIn returns the transitions that have just come round for the third time, if any have.
func circleIn(turns []*turn) []*turn {
	for size := 1; 3*size <= len(turns); size++ {
		last := turns[len(turns)-3*size:]
		if slices.EqualFunc(last[size:], last[:2*size], func(a, b *turn) bool { return a.print == b.print }) {
			return last[2*size:]
		}
	}
	return nil
}

// hasten skips the rounds of a circle that a migration-threshold is going to end, and
// reports whether there is one.
func (s *side) hasten(circle []*turn) bool {
	var retries []retry
	for _, t := range circle {
		retries = append(retries, t.retries...)
	}
	if len(retries) == 0 {
		return false
	}
	rounds := slices.MinFunc(retries, func(a, b retry) int { return int(a.left - b.left) }).left
	for i := range retries {
		retries[i].left = rounds
	}
	s.news.retries = retries
	now, began := s.clock.Now(), circle[0].began
	s.clock.Wait(outage.Retrying, outage.Span{
		Expected: time.Duration(rounds) * (now.Expected - began.Expected), Worst: time.Duration(rounds) * (now.Worst - began.Worst),
	})
	return true
}

// last returns the final simulation.
func (s *side) last() *pengine.Result { return s.turn.result }

// outcome returns the cluster as the side has left it.
func (s *side) outcome() *Cluster {
	c := &Cluster{
		origin: s.origin, model: s.last().Cluster, engine: s.engine, ground: s.ground,
		partitions: []quorum.Partition{s.ground.rules.Rest(s.partition)}, agents: s.agents, dead: s.dead,
	}
	c.services = c.findServices()
	return c
}
