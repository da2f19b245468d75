package whatif

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// SweepResult tells what each failure does to a cluster.
type SweepResult struct {
	// Scenarios are worst first.
	Scenarios []Scenario `json:"scenarios"`
	// Untried counts the failures that were left when the sweep was cancelled.
	Untried int `json:"untried,omitempty"`
	// SinglePoints names the scenarios in which one node or resource fails, and that
	// leaves some resource unmet or unpromoted.
	SinglePoints []string `json:"single_points_of_failure"`

	// Services are the resources that an [Effect] can be about, in configured order.
	// Stopped are those of them that run nowhere even before a failure.
	Services []string `json:"services"`
	Stopped  []string `json:"stopped,omitempty"`
	// Votes and Capacity are those before any failure.
	Votes    Votes      `json:"votes"`
	Capacity []Capacity `json:"capacity,omitempty"`
	// Assumptions are sentences about what the cluster's file could not tell.
	Assumptions []string `json:"assumptions"`
	// Warnings are the problems of the input.
	Warnings []model.Warning `json:"warnings"`
}

// Survives reports whether no scenario leaves a resource unmet.
func (r *SweepResult) Survives() bool {
	return !slices.ContainsFunc(r.Scenarios, func(s Scenario) bool { return len(s.Unmet) > 0 })
}

func (s *sweeper) result(scenarios []Scenario, idle *pengine.Result) *SweepResult {
	slices.SortStableFunc(scenarios, func(a, b Scenario) int { return slices.Compare(b.severity(), a.severity()) })
	r := &SweepResult{
		Scenarios: scenarios, SinglePoints: []string{}, Services: []string{},
		Votes: s.Voting.Count(s.status), Capacity: capacityOf(s.status), Assumptions: s.assumptions(idle, scenarios),
		Warnings: append([]model.Warning{}, idle.Warnings...),
	}
	for _, scenario := range scenarios {
		unpromoted := slices.ContainsFunc(scenario.Unpromoted, s.requires)
		if len(scenario.FailedNodes) <= 1 && (len(scenario.Unmet) > 0 || unpromoted) {
			r.SinglePoints = append(r.SinglePoints, scenario.Name)
		}
	}
	for _, service := range s.before.Services {
		if r.Services = append(r.Services, service.ID); len(service.Nodes) == 0 {
			r.Stopped = append(r.Stopped, service.ID)
		}
	}
	return r
}

func (s *sweeper) requires(id string) bool { return len(s.required) == 0 || s.required[id] }

func (s *sweeper) assumptions(idle *pengine.Result, scenarios []Scenario) []string {
	v := s.Voting.Count(s.status)
	quorum := fmt.Sprintf("Each cluster node has one vote, and quorum needs %d of %d.", v.Needed, v.Total)
	switch {
	case s.Voting.Quorum != nil && *s.Voting.Quorum:
		quorum = "The cluster keeps quorum, whatever fails."
	case s.Voting.Quorum != nil:
		quorum = "The cluster loses quorum with any cluster node."
	case !s.status.Quorum:
		quorum = "The cluster has no quorum to begin with."
	case v.TwoNode:
		quorum = "Either node alone keeps quorum, as with Corosync's two_node."
	case s.Voting.ExtraVotes > 0:
		quorum = fmt.Sprintf("Each cluster node has one vote, the quorum device has %d, and quorum needs %d of %d.", s.Voting.ExtraVotes, v.Needed, v.Total)
	}
	list := []string{quorum, "Fencing and starts succeed, and a failed node stays down."}
	if slices.ContainsFunc(idle.Changes, func(c pengine.Change) bool { return !c.Blocked }) || len(idle.Fencings) > 0 {
		list = append(list, "The cluster is not at rest, so each scenario includes what it was about to do anyway.")
	}
	if s.onlyDevicesUnmet(scenarios) {
		list = append(list, "A fence device counts as a resource. Nothing else is lost, so requiring just the services would pass.")
	}
	return list
}

// onlyDevicesUnmet picks out the common cluster in which each node's fence device is
// kept off that node, and so is lost with the other.
func (s *sweeper) onlyDevicesUnmet(scenarios []Scenario) (some bool) {
	for _, scenario := range scenarios {
		for _, id := range scenario.Unmet {
			if r := s.status.Resource(id); r == nil || r.Agent.Class != "stonith" {
				return false
			}
			some = true
		}
	}
	return some
}
