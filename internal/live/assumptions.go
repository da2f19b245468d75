package live

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// assumptions collects what an answer rests on. No message depends on the events, so
// that those of several runs can be put together by leaving out repeats.
type assumptions []model.Assumption

func (list *assumptions) add(kind model.AssumptionKind, subjects []string, format string, args ...any) {
	*list = append(*list, model.Assumption{Kind: kind, Subjects: subjects, Message: fmt.Sprintf(format, args...)})
}

// Merge returns the assumptions of several answers, each once, with those of a kind together.
func Merge(lists ...[]model.Assumption) []model.Assumption {
	merged, seen := []model.Assumption{}, map[string]bool{}
	for _, a := range slices.Concat(lists...) {
		if seen[a.Message] {
			continue
		}
		seen[a.Message] = true
		at := len(merged)
		for i, other := range merged {
			if other.Kind == a.Kind {
				at = i + 1
			}
		}
		merged = slices.Insert(merged, at, a)
	}
	return merged
}

// Assumptions returns what the state of the cluster rests on, and the input does not show.
func (c *Cluster) Assumptions() []model.Assumption {
	list := assumptions(slices.Clone(c.read))
	if c.startup != nil {
		list.add(model.AssumedStart, nil, "the cluster was started with all nodes online, and has settled")
	}
	if readers := clockReaders(c.model); len(readers) > 0 {
		list.add(model.AssumedTime, readers, "the time is %s, which date rules read", c.opened.Format(time.RFC3339))
	}
	if ids := agent.Assumed(c.model.Status); len(ids) > 0 {
		list.add(model.AssumedPromotionScores, ids, "every instance of %s that has no promotion score of its own has one of %s",
			prose.Some(ids, 4), agent.AssumedScore)
	}
	for _, m := range cmp.Or(c.allAgents, c.agents).Models() {
		hopes := ""
		if m.Hopes != "" {
			hopes = "; " + m.Hopes
		}
		list.add(model.AssumedAgents, m.Resources, "%s %s as the agent %s is documented to%s",
			prose.Some(m.Resources, 3), prose.Agree(len(m.Resources), "behaves", "behave"), m.Agent, hopes)
	}
	if ids := c.agents.ScaledOut(); len(ids) > 0 {
		list.add(model.AssumedAgents, ids, "any instance of %s can take over: HANA on more than two nodes has no model", prose.Some(ids, 3))
	}
	if ids := c.agents.Unknowable(); len(ids) > 0 {
		list.add(model.AssumedAttributes, ids, "the utilization or attributes that %s would measure and set change nothing", prose.Some(ids, 3))
	}
	return list
}

// Assumptions returns what the verdict rests on.
func (r *Run) Assumptions() []model.Assumption {
	return Merge(r.Start.Assumptions(), r.Next.Assumptions(), r.OwnAssumptions())
}

// OwnAssumptions are those that the events have added to the cluster's.
func (r *Run) OwnAssumptions() []model.Assumption {
	var list assumptions
	if r.voted {
		r.Next.assumeMembership(&list)
	}
	for _, attempt := range r.Attempts {
		for _, call := range attempt.Calls {
			switch device := []string{call.Device}; {
			case call.Fails:
			case call.Flaw != fencer.Flawless:
				list.add(model.AssumedFencing, device, "the device %s, which %s, does kill its target", call.Device, call.Flaw.Words())
			case call.Unlisted:
				list.add(model.AssumedFencing, device, "the device %s, which has no list of targets, can fence any node", call.Device)
			}
		}
	}
	if len(r.Fenced) > 0 {
		list.add(model.AssumedFencing, nil, "a device that is set up for a node works, and a node that is fenced stays down")
	}
	timesOut := slices.ContainsFunc(r.Attempts, func(a fencer.Attempt) bool { return a.Main().Kind == fencer.TooSlow })
	if !slices.ContainsFunc(r.Effects, func(e Effect) bool { return e.Outage != nil }) && r.Split == nil && !timesOut {
		return list
	}
	if r.guessedFencing || r.Split != nil && r.Next.FenceTime == 0 && r.Next.world().Fencing {
		list.add(model.AssumedDurations, nil, "a power switch takes %s to fence, and SBD twice its watchdog's %s",
			outage.Words(fencer.DefaultTime.Seconds()), outage.Words(r.Next.ground.watchdog.Timeout.Seconds()))
	}
	if r.guessedOperation {
		list.add(model.AssumedDurations, nil, "an operation whose time is not known takes %s", outage.Words(outage.DefaultOperation.Seconds()))
	}
	return list
}

func (c *Cluster) assumeMembership(list *assumptions) {
	rules, settings := c.ground.rules, c.model.Corosync
	needs := fmt.Sprintf("quorum needs %d of %d", rules.Expected/2+1, rules.Expected)
	const kind = model.AssumedQuorum
	switch {
	case c.Quorum != nil && *c.Quorum:
		list.add(kind, nil, "the cluster keeps quorum, whatever fails")
	case c.Quorum != nil:
		list.add(kind, nil, "the cluster loses quorum with any cluster node")
	case rules.Device != nil:
		list.add(kind, nil, "every node reaches the quorum device, which has %s, and %s", prose.Count(rules.Device.Votes, "vote"), needs)
	case settings != nil && settings.TwoNode != nil:
	case rules.TwoNode:
		list.add(kind, nil, "Corosync has two_node, as the tools set up a pair: either node keeps quorum alone, but both are needed to gain it")
	case rules.TieBreaker != nil:
		list.add(kind, nil, "each cluster node has one vote, and %s, or half of them with the tie-breaker %s",
			needs, rules.Decider(*rules.TieBreaker, rules.Names()))
	default:
		list.add(kind, nil, "each cluster node has one vote, and %s", needs)
	}
	if rules.Diskless && (settings == nil || settings.SBD == nil) {
		list.add(kind, nil, "SBD runs without disks, since stonith-watchdog-timeout is set and no device uses any")
	}
}

// clockReaders names the elements that have date rules.
func clockReaders(cluster *model.Cluster) (names []string) {
	note := func(name string, sets ...model.Sets) {
		if slices.ContainsFunc(sets, rule.ReadsClock) {
			names = append(names, name)
		}
	}
	for i, constraint := range cluster.Constraints {
		if l, ok := constraint.(*model.Location); ok && l.Rule != nil && rule.ReadsClock(model.Sets{{Rule: l.Rule}}) {
			names = append(names, cluster.ConstraintName(i))
		}
	}
	note("the options", cluster.Options)
	note("the defaults", cluster.ResourceDefaults, cluster.OperationDefaults)
	for _, n := range cluster.Nodes {
		note(n.Name, n.Attributes, n.Utilization)
	}
	for resource := range cluster.AllResources() {
		meta, params := edit.SetsOf(resource)
		note(resource.ResourceID(), meta, params)
	}
	return names
}
