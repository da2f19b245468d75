package whatif

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Scenario is one failure, and where the cluster ends up after it.
type Scenario struct {
	// Name is a clause such as "node1 fails" or "db fails on node1".
	Name string `json:"name"`
	// FailedNodes is empty if it is FailedResource that fails, on FailedOn, or if the
	// network splits into Sides.
	FailedNodes    []string   `json:"failed_nodes"`
	FailedResource string     `json:"failed_resource,omitempty"`
	FailedOn       string     `json:"failed_on,omitempty"`
	Sides          [][]string `json:"sides,omitempty"`
	// With [SweepOptions.By], Domains such as "site west" are what fails, and PromotedIn is the
	// one, if any, to which the promoted roles were moved first.
	Domains    []string `json:"domains,omitempty"`
	PromotedIn string   `json:"promoted_in,omitempty"`
	// Events are the failure, and Command is a command line that shows it in full.
	Events  []model.Event `json:"-"`
	Command string        `json:"command"`

	// Quorum says whether the cluster has that afterwards.
	Quorum bool `json:"quorum"`
	// These are those of the [Settlement]. The effects include the losses of the given
	// events that are not made good, whose services are Inherited.
	Settled   bool     `json:"settled"`
	Unrest    *Unrest  `json:"unrest,omitempty"`
	Fenced    []string `json:"fenced"`
	Effects   []Effect `json:"effects"`
	Split     *Split   `json:"split,omitempty"`
	Hazards   []Hazard `json:"hazards,omitempty"`
	Inherited []string `json:"inherited,omitempty"`

	// These list the resources with each of the worse kinds of effect. The loss of a fence
	// device counts only if that is required by name.
	Lost         []string `json:"lost"`
	RunningTwice []string `json:"running_twice,omitempty"`
	LeftToChance []string `json:"left_to_chance,omitempty"`
	Unpromoted   []string `json:"unpromoted"`
	Moved        []string `json:"moved"`
	Migrated     []string `json:"migrated,omitempty"`
	Restarted    []string `json:"restarted"`
	// Unmet are the required services that have any kind of loss. By default all are
	// required, except the connection to a remote node that has failed.
	Unmet []string `json:"unmet"`
	// Late are those that are back, but not within [SweepOptions.Within].
	Late []string `json:"late,omitempty"`
	// Outage is the longest of any required service, or nil, and OutageOf that service.
	Outage   *Outage `json:"outage,omitempty"`
	OutageOf string  `json:"outage_of,omitempty"`
	// Losses are those of the [Settlement].
	Losses []Loss `json:"losses"`
	// Capacity is what the surviving nodes have, and use.
	Capacity []Capacity `json:"capacity,omitempty"`
}

// Fails reports whether the scenario leaves a required service unmet or late, or the
// cluster without rest.
func (s Scenario) Fails() bool { return len(s.Unmet)+len(s.Late) > 0 || !s.Settled }

// ownLosses leaves out those of the given events.
func (s *Scenario) ownLosses() []Loss {
	return slices.DeleteFunc(slices.Clone(s.Losses), func(l Loss) bool { return slices.Contains(s.Inherited, l.Resource) })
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
	return []int{len(s.RunningTwice), len(s.Unmet), endless, len(s.Late), len(s.Lost), len(s.Unpromoted), len(s.Moved) + len(s.Restarted), len(s.Migrated)}
}

// try fills in what comes of a scenario.
func (s *sweeper) try(ctx context.Context, scenario *Scenario) (*live.Run, error) {
	run, err := s.subject().Apply(ctx, slices.Concat(s.traps, scenario.Events)...)
	if err != nil {
		return nil, err
	}
	after := run.Next.Status()
	scenario.Command = s.base.reproduce(s.withVerdictOnQuorum(scenario))
	scenario.Quorum, scenario.Capacity = after.Quorum, capacityOf(after)
	scenario.Settled, scenario.Unrest, scenario.Fenced = run.Settled(), run.Unrest, run.Fenced
	scenario.Effects, scenario.Split, scenario.Hazards = run.Effects, run.Split, run.Hazards

	lost := slices.DeleteFunc(slices.Clone(run.Effects), func(e Effect) bool { return !e.Kind.IsLoss() || !s.counts(e) })
	if s.explains != nil {
		lost = slices.DeleteFunc(lost, func(e Effect) bool { return !s.explains(e.Resource) })
	}
	if scenario.Losses, err = lossesOf(ctx, run, lost); err != nil {
		return nil, err
	}
	s.inherit(scenario, run.Next)
	s.judge(scenario)
	return run, nil
}

// withVerdictOnQuorum returns a scenario's events, with one for what [Voting.Quorum] says.
func (s *sweeper) withVerdictOnQuorum(scenario *Scenario) []model.Event {
	present, status := s.rested.Quorum, s.rested.Status()
	votes := func(node string) bool { return status.Node(node).Kind == pengine.ClusterNode }
	if present == nil || scenario.Sides == nil && !slices.ContainsFunc(scenario.FailedNodes, votes) {
		return scenario.Events
	}
	return append([]model.Event{model.Quorum{Present: *present}}, scenario.Events...)
}

// inherit adds the losses of the given events that a scenario has not made good.
func (s *sweeper) inherit(scenario *Scenario, after *live.Cluster) {
	if s.given == nil {
		return
	}
	var effects []Effect
	for _, loss := range s.given.Losses {
		service := after.Services().Service(loss.Resource)
		isBack := len(service.Promoted) > 0 || loss.Kind != Unpromoted && len(service.Nodes) > 0
		isKnown := slices.ContainsFunc(scenario.Losses, func(l Loss) bool { return l.Resource == loss.Resource })
		if isBack && loss.Kind != Stopping || isKnown {
			continue
		}
		i := slices.IndexFunc(s.given.Effects, func(e Effect) bool { return e.Resource == loss.Resource })
		effects, scenario.Losses = append(effects, s.given.Effects[i]), append(scenario.Losses, loss)
		scenario.Inherited = append(scenario.Inherited, loss.Resource)
	}
	own := slices.DeleteFunc(slices.Clone(scenario.Effects), func(e Effect) bool { return slices.Contains(scenario.Inherited, e.Resource) })
	scenario.Effects = append(append([]Effect{}, effects...), own...)
}

// counts reports whether an effect is on a service, or on a device that is required as one.
func (s *sweeper) counts(e Effect) bool { return !e.FenceDevice || s.required[e.Resource] }

// requires reports whether an effect bears on the verdict.
func (s *sweeper) requires(e Effect) bool {
	if len(s.required) > 0 {
		return s.required[e.Resource]
	}
	return !e.FenceDevice && !e.NodeConnection
}

// judge sorts a scenario's effects into its lists.
func (s *sweeper) judge(scenario *Scenario) {
	scenario.Lost, scenario.Unpromoted, scenario.Moved, scenario.Restarted, scenario.Unmet = []string{}, []string{}, []string{}, []string{}, []string{}
	lists := map[EffectKind]*[]string{
		RunningTwice: &scenario.RunningTwice, Lost: &scenario.Lost, LeftToChance: &scenario.LeftToChance, Unpromoted: &scenario.Unpromoted,
		Moved: &scenario.Moved, Migrated: &scenario.Migrated, Restarted: &scenario.Restarted,
	}
	var required []Effect
	for _, e := range scenario.Effects {
		if list := lists[e.Kind]; list != nil && (s.counts(e) || !e.Kind.IsLoss()) {
			*list = append(*list, e.Resource)
		}
		if !s.requires(e) {
			continue
		}
		required = append(required, e)
		switch down := e.Downtime(); {
		case e.Kind.IsLoss():
			scenario.Unmet = append(scenario.Unmet, e.Resource)
		case down != nil && s.Within > 0 && down.Expected() > s.Within:
			scenario.Late = append(scenario.Late, e.Resource)
		}
	}

	if longest := live.Longest(required); longest != nil {
		scenario.Outage, scenario.OutageOf = longest.Outage, longest.Resource
	}
}
