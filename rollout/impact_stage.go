package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// stage takes nodes out of a cluster and brings them back.
type stage struct {
	voting whatif.Voting
	opts   []pengine.Option
	// start is the cluster at rest before the rollout.
	start *whatif.Settlement
	// devices holds the IDs of the fence devices.
	devices map[string]bool
}

// pause, among events, lets the cluster settle before those that follow.
var pause = model.TimePasses{}

func newStage(ctx context.Context, cluster *model.Cluster, voting whatif.Voting, opts []pengine.Option) (*stage, error) {
	start, err := voting.Settle(ctx, cluster, nil, opts...)
	if err != nil {
		return nil, err
	}
	s := &stage{voting: voting, opts: opts, start: start, devices: map[string]bool{}}
	serving := false
	for resource := range start.After.All() {
		switch {
		case resource.Agent.Class == "stonith":
			s.devices[resource.ConfigID] = true
		case resource.Kind == pengine.Primitive && resource.Active:
			serving = true
		}
	}
	if !serving {
		return nil, errors.New("the cluster runs no service even before the rollout, so there is nothing to lose")
	}
	return s, nil
}

// notes tells what is amiss before the rollout, and so is not blamed on it.
func (s *stage) notes() []string {
	var notes, away []string
	for _, node := range s.start.After.Nodes {
		if node.Kind != pengine.GuestNode && (!node.Online || node.Standby) {
			away = append(away, node.Name)
		}
	}
	if len(away) > 0 {
		notes = append(notes, "these nodes are offline or in standby already, and are assumed to stay so: "+hostList(away))
	}
	if votes := s.voting.Count(s.start.After); s.start.After.Quorum && !votes.Quorum() {
		notes = append(notes, fmt.Sprintf("the cluster has quorum with only %d of %d votes, so it has votes that a CIB does not show, "+
			"such as a quorum device's; they are not counted", votes.Present, votes.Total))
	}
	return notes
}

// survives reports whether the turns lose no service.
func (s *stage) survives(ctx context.Context, turns []turn) (bool, error) {
	now := s.start
	for _, t := range turns {
		outage, next, err := s.take(ctx, now, t, false)
		if err != nil || outage != nil && len(outage.losses()) > 0 {
			return false, err
		}
		now = next
	}
	return true, nil
}

// take puts a batch through its outage, which is nil if none of its nodes is up.
// Unless it is to be reported, it finds no causes and ends at the first loss.
func (s *stage) take(ctx context.Context, now *whatif.Settlement, t turn, reported bool) (*Outage, *whatif.Settlement, error) {
	outage := &Outage{Play: t.play, Batch: t.batch}
	var leaving, returning []*pengine.NodeStatus
	for _, name := range t.nodes {
		node := now.After.Node(name)
		if node == nil || !node.Online {
			continue
		}
		if leaving = append(leaving, node); slices.Contains(t.leftOut, name) {
			outage.LeftOut = append(outage.LeftOut, name)
		} else {
			returning = append(returning, node)
		}
	}
	if len(leaving) == 0 {
		return nil, now, nil
	}
	var err error
	if outage.Out, now, err = s.phase(ctx, now, leave(leaving), reported); err != nil {
		return nil, nil, err
	}
	if len(returning) > 0 && (reported || len(outage.Out.Losses) == 0) {
		outage.Back = new(Phase)
		*outage.Back, now, err = s.phase(ctx, now, rejoin(now.After, returning), reported)
	}
	return outage, now, err
}

// move is some nodes leaving or returning.
type move struct {
	nodes  []string
	events []model.Event
}

func leave(nodes []*pengine.NodeStatus) move {
	var m move
	var down []model.Event
	for _, node := range nodes {
		m.nodes, m.events = append(m.nodes, node.Name), append(m.events, model.NodeStandby{Node: node.Name})
		if node.Kind == pengine.ClusterNode {
			down = append(down, model.NodeDown{Node: node.Name})
		}
	}
	m.events = append(append(m.events, pause), down...)
	return m
}

// rejoin brings nodes back to the state that they had before they left.
func rejoin(status *pengine.Snapshot, nodes []*pengine.NodeStatus) move {
	var m move
	var resume []model.Event
	for _, node := range nodes {
		m.nodes = append(m.nodes, node.Name)
		if node.Kind == pengine.ClusterNode {
			m.events = append(m.events, model.NodeUp{Node: node.Name})
			m.events = append(m.events, restoreAttributes(node, status.Node(node.Name))...)
		}
		if !node.Standby || node.StandbyOnFail {
			resume = append(resume, model.NodeUnstandby{Node: node.Name})
		}
	}
	m.events = append(append(m.events, pause), resume...)
	return m
}

// restoreAttributes sets again what a restart has wiped and agents would renew,
// such as promotion scores and connectivity. Without them, a node that is back
// would seem unfit to take over from the next batch.
func restoreAttributes(before, now *pengine.NodeStatus) (events []model.Event) {
	kept := make(map[string]bool, len(now.Attributes))
	for _, attr := range now.Attributes {
		kept[attr.Name] = true
	}
	for _, attr := range before.Attributes {
		if !kept[attr.Name] && !vocab.IsBookkeeping(attr.Name) && attr.Name != vocab.Terminate {
			events = append(events, model.SetNodeAttribute{Node: before.Name, Name: attr.Name, Value: attr.Value})
		}
	}
	return events
}

func (s *stage) phase(ctx context.Context, now *whatif.Settlement, m move, withCauses bool) (Phase, *whatif.Settlement, error) {
	next, err := s.voting.Settle(ctx, now.Cluster, m.events, s.opts...)
	if err != nil {
		return Phase{}, nil, err
	}
	phase := Phase{
		Nodes: m.nodes, Votes: s.voting.Count(next.After), Quorum: next.After.Quorum,
		Effects: next.Effects, Fenced: next.Fenced, Settled: next.Settled,
	}
	for _, effect := range next.Effects {
		if effect.Kind.IsLoss() && !s.devices[effect.Resource] {
			phase.Losses = append(phase.Losses, whatif.Loss{Resource: effect.Resource, Kind: effect.Kind})
		}
	}
	if withCauses && len(phase.Losses) > 0 {
		phase.Losses, err = next.Losses(ctx)
		phase.Losses = slices.DeleteFunc(phase.Losses, func(l whatif.Loss) bool { return s.devices[l.Resource] })
	}
	return phase, next, err
}
