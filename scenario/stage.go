package scenario

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/show/planfile"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// stage is a cluster between two steps.
type stage struct {
	cluster *model.Cluster
	status  *pengine.Snapshot
	time    time.Time
	// rejoining gives each node back the promotion scores that the script gave it,
	// which it loses when it goes down.
	rejoining map[string][]model.Event
}

// begin gets a cluster ready for the first step: the given one, or the script's own.
func (s *script) begin(ctx context.Context, cluster *model.Cluster) (at *stage, err error) {
	if cluster == nil {
		if cluster, _, err = load.File(s.cluster); errors.Is(err, fs.ErrNotExist) {
			return nil, s.clusterAt.Errorf("%w", err)
		} else if err != nil {
			return nil, err
		}
	}
	cluster = edit.Options(cluster, s.options)
	at = &stage{cluster: cluster, time: s.time}
	if at.time.IsZero() {
		at.time = planfile.Clock(cluster)
	}
	engine, err := pengine.New(cluster, pengine.WithTime(at.time))
	if err != nil {
		return nil, s.clusterAt.Errorf("%w", err)
	}
	at.status = engine.Status()
	if err := s.checkNames(cluster, at.status); err != nil {
		return nil, err
	}
	if err := at.bringUp(ctx, s.scores, s.start || !whatif.HasState(cluster)); err != nil {
		return nil, s.clusterAt.Errorf("%w", err)
	}
	return at, nil
}

// bringUp gives the cluster its promotion scores and, if asked, starts it afresh.
func (s *stage) bringUp(ctx context.Context, given []whatif.PromotionScore, afresh bool) (err error) {
	clock, scores := pengine.WithTime(s.time), make([]settle.Score, len(given))
	for i, score := range given {
		scores[i] = settle.Score(score)
	}
	if s.rejoining, err = scoreEvents(s.cluster, scores, clock); err != nil {
		return err
	}
	if !afresh {
		s.cluster, err = settle.WithScores(s.cluster, scores, clock)
		return err
	}
	started, err := whatif.Start(ctx, s.cluster, given, clock)
	if err == nil {
		s.cluster, s.status = started.Cluster, started.After
	}
	return err
}

// scoreEvents returns, by node, the events that set promotion scores. It learns the
// attributes' names by setting the scores in an empty status.
func scoreEvents(cluster *model.Cluster, scores []settle.Score, clock pengine.Option) (map[string][]model.Event, error) {
	blank := new(*cluster)
	blank.Status = &model.Status{}
	scored, err := settle.WithScores(blank, scores, clock)
	if err != nil {
		return nil, err
	}
	events := map[string][]model.Event{}
	for _, node := range scored.Status.Nodes {
		for _, set := range node.Attributes {
			for _, attr := range set.Attrs {
				events[node.Name] = append(events[node.Name], model.SetNodeAttribute{Node: node.Name, Name: attr.Name, Value: attr.Value})
			}
		}
	}
	return events, nil
}

// advance applies a step's events, and lets the cluster settle.
func (s *stage) advance(ctx context.Context, events []model.Event) (*whatif.Settlement, error) {
	events, err := s.realize(events)
	if err != nil {
		return nil, err
	}
	settlement, err := whatif.Voting{}.Settle(ctx, s.cluster, events, pengine.WithTime(s.time), pengine.WithTrace())
	if err == nil {
		s.cluster, s.status, s.time = settlement.Cluster, settlement.After, settlement.Last.Time
	}
	return settlement, err
}

// realize returns events as a real cluster meets with them.
func (s *stage) realize(events []model.Event) (all []model.Event, err error) {
	for _, event := range events {
		name, joins := settle.Membership(event)
		switch node := s.status.Node(name); {
		case node == nil, node.Kind == pengine.ClusterNode:
			all = append(all, event)
		case node.Kind == pengine.GuestNode:
			return nil, fmt.Errorf("%s is a guest node, which comes and goes with its resource; give an event for that instead", name)
		default:
			all = append(all, settle.OnConnection(event)...)
		}
		if joins {
			all = append(all, s.rejoining[name]...)
		}
	}
	return all, nil
}
