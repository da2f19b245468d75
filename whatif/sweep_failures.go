package whatif

import (
	"context"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// maxScenarios bounds a sweep, which combinations of nodes could make endless.
const maxScenarios = 200_000

// scenarios lists the failures of this shard, which have yet to be tried.
func (s *sweeper) scenarios(ctx context.Context) ([]Scenario, error) {
	if s.By != "" {
		return s.domainScenarios()
	}
	sets, err := subsets(s.failingNodes(), max(s.Nodes, 1))
	if err != nil {
		return nil, err
	}
	var all []Scenario
	for _, set := range sets {
		all = append(all, nodeFailure(set))
	}
	if s.Resources {
		all = append(all, s.resourceFailures()...)
	}
	if s.Splits {
		splits, err := s.splits(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, splits...)
	}
	return s.shard(all), nil
}

func (s *sweeper) shard(all []Scenario) (shard []Scenario) {
	if s.Shards == 0 {
		return all
	}
	for i := s.Shard - 1; i < len(all); i += min(s.Shards, len(all)) {
		shard = append(shard, all[i])
	}
	return shard
}

// failingNodes returns the nodes that can fail by themselves.
func (s *sweeper) failingNodes() (nodes []string) {
	for _, n := range s.base.Status().Nodes {
		if n.Online && n.Kind != pengine.GuestNode {
			nodes = append(nodes, n.Name)
		}
	}
	return nodes
}

// subsets returns every set of some names up to a size, the smaller first.
func subsets(names []string, size int) (sets [][]string, err error) {
	for level := [][]string{nil}; len(level) > 0 && len(level[0]) < size; sets = append(sets, level...) {
		var larger [][]string
		for _, set := range level {
			rest := names
			if len(set) > 0 {
				rest = names[slices.Index(names, set[len(set)-1])+1:]
			}
			for _, name := range rest {
				larger = append(larger, append(slices.Clip(set), name))
			}
			if len(sets)+len(larger) > maxScenarios {
				return nil, fmt.Errorf("%w: %d of %d nodes can fail in more than %d ways", pengine.ErrTooLarge, size, len(names), maxScenarios)
			}
		}
		level = larger
	}
	return sets, nil
}

func nodeFailure(nodes []string) Scenario {
	scenario := Scenario{Name: prose.And(nodes) + prose.Agree(len(nodes), " fails", " fail"), FailedNodes: nodes}
	for _, node := range nodes {
		scenario.Events = append(scenario.Events, model.NodeFail{Node: node})
	}
	return scenario
}

func (s *sweeper) resourceFailures() (scenarios []Scenario) {
	cluster := s.base.cluster()
	for _, service := range cluster.Services().Services {
		for _, node := range service.Nodes {
			scenarios = append(scenarios, Scenario{
				Name: service.ID + " fails on " + node, FailedNodes: []string{}, FailedResource: service.ID, FailedOn: node,
				Events: []model.Event{cluster.FailureOf(service.ID, node)},
			})
		}
	}
	return scenarios
}

// splits returns one of each set of ways to part the cluster nodes in two that differ only
// in nodes that are alike.
func (s *sweeper) splits(ctx context.Context) (scenarios []Scenario, err error) {
	cluster := s.base.cluster()
	groups, members := cluster.Alike(ctx), cluster.Members()
	ways := 1
	for _, group := range groups {
		ways *= len(group) + 1
		if ways > 2*maxScenarios {
			return nil, fmt.Errorf("%w: %d nodes, %d of them unlike the others, can be parted in more than %d ways",
				pengine.ErrTooLarge, len(members), len(groups), maxScenarios)
		}
	}
	// A way says how many of each group are on one side, as the digits of a number. The
	// second half of the numbers has the sides exchanged.
	for way := 1; 2*way < ways; way++ {
		var side []string
		for digits, i := way, 0; digits > 0; i++ {
			base := len(groups[i]) + 1
			side, digits = append(side, groups[i][:digits%base]...), digits/base
		}
		scenarios = append(scenarios, splitOff(side, members))
	}
	if len(members) > 0 {
		s.alikeSplits = 1<<(min(len(members), 62)-1) - 1 - len(scenarios)
	}
	return scenarios, nil
}

// splitOff returns the scenario in which some members no longer hear the rest. The smaller
// side comes first.
func splitOff(side, members []string) Scenario {
	sides := [][]string{services.Sorted(side), services.Sorted(minus(members, side))}
	if len(sides[1]) < len(sides[0]) {
		slices.Reverse(sides)
	}
	return Scenario{
		Name:        prose.And(sides[0]) + prose.Agree(len(sides[0]), " is", " are") + " cut off",
		FailedNodes: []string{}, Sides: sides, Events: []model.Event{model.Split{Sides: sides}},
	}
}

// minus returns the names that are not among others.
func minus(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
