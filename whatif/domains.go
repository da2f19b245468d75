package whatif

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// domain is nodes that fail together.
type domain struct {
	// name is like "site east". A node that lacks the attribute is alone under its own.
	name     string
	nodes    []string
	labelled bool
}

// domains groups the nodes that can fail by their value of an attribute.
func (s *sweeper) domains() (domains []domain, err error) {
	status := s.base.Status()
	valueOn := func(node string) string { return sched.Settings(status.Node(node).Attributes).Get(s.By) }
	for _, nodes := range groupedBy(s.failingNodes(), func(node string) string { return cmp.Or(valueOn(node), "\x00"+node) }) {
		if value := valueOn(nodes[0]); value != "" {
			domains = append(domains, domain{s.By + " " + secret.Value(s.By, value), nodes, true})
		} else {
			domains = append(domains, domain{nodes[0], nodes, false})
		}
	}
	if slices.ContainsFunc(domains, func(d domain) bool { return d.labelled }) {
		return domains, nil
	}
	var known []string
	for _, n := range status.Nodes {
		for _, attr := range n.Attributes {
			known = append(known, attr.Name)
		}
	}
	return nil, fmt.Errorf("%w: no online node has the attribute %q%s", model.ErrUnknownName, s.By, suggest.Hint(s.By, known))
}

// domainScenarios lists the failures of this shard, by domains.
func (s *sweeper) domainScenarios() (all []Scenario, err error) {
	domains, err := s.domains()
	if err != nil {
		return nil, err
	}
	nodesOf := map[string][]string{}
	var names []string
	for _, d := range domains {
		nodesOf[d.name], names = d.nodes, append(names, d.name)
	}
	sets, err := subsets(names, max(s.Nodes, 1))
	if err != nil {
		return nil, err
	}
	members := s.base.cluster().Members()
	for _, set := range sets {
		var nodes []string
		for _, name := range set {
			nodes = append(nodes, nodesOf[name]...)
		}
		if !s.Splits {
			scenario := nodeFailure(services.Sorted(nodes))
			scenario.Name, scenario.Domains = prose.And(set)+prose.Agree(len(set), " fails", " fail"), set
			all = append(all, scenario)
			continue
		}

		// Only cluster nodes take sides, and to cut off one of two sides is to cut off the other.
		rest := minus(members, nodes)
		scenario := splitOff(minus(members, rest), members)
		isSame := func(other Scenario) bool {
			return slices.ContainsFunc(other.Sides, func(side []string) bool { return slices.Equal(side, scenario.Sides[0]) })
		}
		if len(scenario.Sides[0]) > 0 && !slices.ContainsFunc(all, isSame) {
			scenario.Name = prose.And(set) + prose.Agree(len(set), " is", " are") + " cut off"
			all = append(all, scenario)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("all cluster nodes have the same %s, so none can be cut off by it", s.By)
	}
	if s.Resources {
		all = append(all, s.resourceFailures()...)
	}
	return s.shard(all), nil
}

// sweepDomains tries some scenarios as the cluster is, and then with each domain as the primaries'.
func (s *sweeper) sweepDomains(ctx context.Context, scenarios []Scenario) (*SweepResult, error) {
	domains, err := s.domains()
	if err != nil {
		return nil, err
	}
	ofDomains := slices.DeleteFunc(slices.Clone(scenarios), func(s Scenario) bool { return s.FailedResource != "" })
	asItIs, err := s.sweep(ctx, scenarios)
	if asItIs == nil {
		return nil, err
	}

	var unlabelled, notes []string
	all, untried := slices.Clone(asItIs.Scenarios), asItIs.Untried
	for _, d := range domains {
		if !d.labelled {
			unlabelled = append(unlabelled, d.name)
		} else if err == nil {
			var variant *SweepResult
			if variant, err = s.withPrimariesIn(ctx, d, ofDomains, asItIs); variant != nil {
				all, notes, untried = append(all, variant.Scenarios...), append(notes, variant.Assumptions...), untried+variant.Untried
			}
		}
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if n := len(unlabelled); n > 0 {
		notes = append(notes, prose.And(unlabelled)+prose.Agree(n, ", which has no ", ", which have no ")+s.By+prose.Agree(n, ", is", ", are each")+" in one of its own")
	}
	if s.Splits && slices.ContainsFunc(domains, func(d domain) bool { return len(minus(d.nodes, s.base.cluster().Members())) > 0 }) {
		notes = append(notes, "both sides of a split reach every remote node")
	}

	result := s.result(all, nil)
	result.Untried, result.Unlabelled = untried, unlabelled
	result.Assumptions = prose.Distinct(slices.Concat(asItIs.Assumptions, notes))
	return result, err
}

// withPrimariesIn hands the promoted roles over to a domain, and returns those scenarios
// whose verdict is then another. It returns nil if the domain has no role to take.
func (s *sweeper) withPrimariesIn(ctx context.Context, d domain, scenarios []Scenario, asItIs *SweepResult) (*SweepResult, error) {
	ids, events := s.handover(d)
	if len(ids) == 0 {
		return nil, nil
	}
	run, err := s.base.cluster().Apply(ctx, slices.Concat(s.traps, events)...)
	if err != nil {
		return nil, fmt.Errorf("handing %s over to %s: %w", prose.Some(ids, sweepNames), d.name, err)
	}
	isThere := func(id string) bool {
		return slices.ContainsFunc(run.Next.Services().Service(id).Promoted, func(node string) bool { return slices.Contains(d.nodes, node) })
	}
	moved := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !isThere(id) })
	if len(moved) == 0 || !run.Settled() || slices.ContainsFunc(run.Effects, Effect.IsLoss) {
		note := prose.Some(ids, sweepNames) + " is never promoted in " + d.name + ", since a move there does not hold or loses a service"
		return &SweepResult{Assumptions: []string{note}}, nil
	}

	variant := *s
	variant.base = &Live{handle: run.Next.Handle(), command: append(s.base.commandWith(events), "--then")}
	result, err := variant.sweep(ctx, slices.Clone(scenarios))
	if result == nil {
		return nil, err
	}
	result.Scenarios = slices.DeleteFunc(result.Scenarios, func(tried Scenario) bool {
		return slices.ContainsFunc(asItIs.Scenarios, func(known Scenario) bool { return known.Name == tried.Name && known.verdict() == tried.verdict() })
	})
	for i := range result.Scenarios {
		result.Scenarios[i].Name += " with " + prose.Some(moved, sweepNames) + " promoted in " + d.name
		result.Scenarios[i].PromotedIn = d.name
		result.Scenarios[i].Events = slices.Concat(events, []model.Event{model.Then{}}, result.Scenarios[i].Events)
	}
	return result, err
}

// verdict is equal for two scenarios that fail in the same way, or both do not.
func (s *Scenario) verdict() string {
	return fmt.Sprint(services.Sorted(s.Unmet), services.Sorted(s.Late), services.Sorted(s.RunningTwice), services.Sorted(s.LeftToChance), s.Settled)
}

// handover returns the services whose one promoted instance is outside a domain that has
// another instance, and the events by which an administrator would exchange the two.
func (s *sweeper) handover(d domain) (ids []string, events []model.Event) {
	var moves, mendings, clearings []model.Event
	cluster := s.base.cluster()
	for _, top := range cluster.Model().Resources {
		id, within := top.ResourceID(), cluster.Services().Within(top.ResourceID())
		if len(within) == 0 || len(within[0].Promoted) != 1 || slices.Contains(d.nodes, within[0].Promoted[0]) {
			continue
		}
		i := slices.IndexFunc(within[0].Nodes, func(node string) bool { return slices.Contains(d.nodes, node) })
		if i < 0 {
			continue
		}
		old := within[0].Promoted[0]
		ids, moves = append(ids, within[0].ID), append(moves, model.ResourceMove{Resource: id, Node: within[0].Nodes[i]})
		for _, service := range within {
			if _, hasData := cluster.Agents().Data[agent.Copy{Resource: service.ID, Node: old}]; hasData {
				mendings = append(mendings, model.ReplicaInSync{Resource: service.ID, Node: old})
			}
		}
		mendings, clearings = append(mendings, model.ResourceCleanup{Resource: id}), append(clearings, model.ResourceClear{Resource: id})
	}
	then := []model.Event{model.Then{}}
	return ids, slices.Concat(moves, then, mendings, then, clearings)
}
