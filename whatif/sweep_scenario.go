package whatif

import (
	"context"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Scenario is one failure, and where the cluster ends up after it.
type Scenario struct {
	// Name is a clause such as "node1 fails" or "db fails on node1".
	Name string `json:"name"`
	// FailedNodes is empty if it is FailedResource that fails, on FailedOn.
	FailedNodes    []string `json:"failed_nodes"`
	FailedResource string   `json:"failed_resource,omitempty"`
	FailedOn       string   `json:"failed_on,omitempty"`
	// Events are the failure as it was given to [Settle].
	Events []model.Event `json:"-"`

	// Quorum says whether the cluster has that afterwards.
	Quorum bool `json:"quorum"`
	// Settled, Fenced and Effects are those of the [Settlement].
	Settled bool     `json:"settled"`
	Fenced  []string `json:"fenced"`
	Effects []Effect `json:"effects"`

	// These list the resources with each of the worse kinds of effect.
	Lost       []string `json:"lost"`
	Unpromoted []string `json:"unpromoted"`
	Moved      []string `json:"moved"`
	Restarted  []string `json:"restarted"`
	// Unmet are the required resources that are lost or [Stopping]. By default all
	// are required, except the connection to a remote node that has failed.
	Unmet []string `json:"unmet"`
	// Losses are those of the [Settlement].
	Losses []Loss `json:"losses"`
	// Capacity is what the surviving nodes have, and use.
	Capacity []Capacity `json:"capacity,omitempty"`
}

// reasons returns the reason for each loss, by resource.
func (s *Scenario) reasons() map[string]string {
	reasons := make(map[string]string, len(s.Losses))
	for _, loss := range s.Losses {
		reasons[loss.Resource] = loss.Reason
	}
	return reasons
}

// severity compares, in order, what makes one scenario worse than another.
func (s *Scenario) severity() []int {
	endless := 0
	if !s.Settled {
		endless = 1
	}
	return []int{len(s.Unmet), len(s.Lost), len(s.Unpromoted), endless, len(s.Moved) + len(s.Restarted)}
}

// maxScenarios bounds a sweep, which combinations of nodes could make endless.
const maxScenarios = 200_000

// scenarios lists the failures of this shard, which have yet to be tried.
func (s *sweeper) scenarios() ([]Scenario, error) {
	var nodes []string
	for _, n := range s.status.Nodes {
		if n.Online && n.Kind != pengine.GuestNode {
			nodes = append(nodes, n.Name)
		}
	}
	var sets [][]string
	for level := [][]string{nil}; len(level) > 0 && len(level[0]) < max(s.Nodes, 1); sets = append(sets, level...) {
		var larger [][]string
		for _, set := range level {
			rest := nodes
			if len(set) > 0 {
				rest = nodes[slices.Index(nodes, set[len(set)-1])+1:]
			}
			for _, node := range rest {
				larger = append(larger, append(slices.Clip(set), node))
			}
			if len(sets)+len(larger) > maxScenarios {
				return nil, fmt.Errorf("%w: %d of %d nodes can fail in more than %d ways", pengine.ErrTooLarge, s.Nodes, len(nodes), maxScenarios)
			}
		}
		level = larger
	}

	var all []Scenario
	for _, set := range sets {
		all = append(all, s.nodeFailure(set))
	}
	if s.Resources {
		all = append(all, s.resourceFailures()...)
	}
	if s.Shards == 0 {
		return all, nil
	}
	var shard []Scenario
	for i := s.Shard - 1; i < len(all); i += min(s.Shards, len(all)) {
		shard = append(shard, all[i])
	}
	return shard, nil
}

func (s *sweeper) nodeFailure(nodes []string) Scenario {
	scenario := Scenario{Name: prose.And(nodes) + prose.Agree(len(nodes), " fails", " fail"), FailedNodes: nodes}
	for _, node := range nodes {
		switch failure := (model.NodeFail{Node: node}); {
		case s.status.Node(node).Kind == pengine.ClusterNode:
			scenario.Events = append(scenario.Events, failure)
		case len(s.before.Service(node).Nodes) == 0: // Its connection is being recovered.
			scenario.Events = append(scenario.Events, model.ResourceCannotStart{Resource: node})
		default:
			scenario.Events = append(scenario.Events, settle.OnConnection(failure)...)
		}
	}
	return scenario
}

func (s *sweeper) resourceFailures() (scenarios []Scenario) {
	for _, service := range s.before.Services {
		for _, node := range service.Nodes {
			scenarios = append(scenarios, Scenario{
				Name: service.ID + " fails on " + node, FailedNodes: []string{}, FailedResource: service.ID, FailedOn: node,
				Events: []model.Event{model.ResourceFail{Resource: service.ID, Node: node}},
			})
		}
	}
	return scenarios
}

// try fills in what comes of a scenario.
func (s *sweeper) try(ctx context.Context, scenario *Scenario) error {
	run, events, err := s.Voting.settleFrom(ctx, s.engine, scenario.Events, s.opts)
	if err != nil {
		return err
	}
	after := run.Last.After
	scenario.Events, scenario.Quorum, scenario.Settled, scenario.Fenced = events, after.Quorum, run.Settled, fencedIn(run.Steps)
	scenario.Effects, scenario.Capacity = effectsOf(s.before, run), capacityOf(after)

	with := func(kind EffectKind) []string {
		ids := []string{}
		for _, effect := range scenario.Effects {
			if effect.Kind == kind {
				ids = append(ids, effect.Resource)
			}
		}
		return ids
	}
	scenario.Lost, scenario.Unpromoted, scenario.Moved, scenario.Restarted = with(Lost), with(Unpromoted), with(Moved), with(Restarted)
	scenario.Unmet = slices.DeleteFunc(append(with(Lost), with(Stopping)...), func(id string) bool {
		isConnection := slices.Contains(scenario.FailedNodes, id) && s.status.Node(id).Kind == pengine.RemoteNode
		return !s.requires(id) || isConnection && len(s.required) == 0
	})
	scenario.Losses, err = lossesOf(ctx, scenario.Effects, s.status, run.Last, s.opts)
	return err
}
