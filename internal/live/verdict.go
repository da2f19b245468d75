package live

import (
	"slices"

	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/pengine"
)

// effects compares the start of a run with its end.
func (c *course) effects(r *Run) []Effect {
	before, after := r.Start.services, r.Next.services
	stopping := c.stopping(r)
	effects := []Effect{}
	for _, now := range after.Services {
		was, done := before.Service(now.ID), c.deedsOf(now.ID)
		unchanged := slices.Equal(was.Instances, now.Instances) && slices.Equal(was.PromotedInstances, now.PromotedInstances)
		if unchanged && done == nil && !now.Twice && stopping[now] == nil {
			continue
		}
		e := effectOn(was, now, done)
		e.NodeConnection = slices.Contains(c.departed, now.ID)
		switch {
		case now.Twice:
			e.Kind = RunningTwice
		case e.Kind.IsLoss() && slices.ContainsFunc(r.Hazards, func(h Hazard) bool { return h.Kind == FenceRace }):
			e.Kind = LeftToChance
		case len(e.From) > 0 && len(e.To) > 0 && len(minus(e.To, stopping[now])) == 0:
			e.Kind = Stopping
		case (e.Kind == Moved || e.Kind == Restarted) && !e.FenceDevice:
			e.Outage = c.outageOf(e)
		}
		if e.Kind != "" {
			effects = append(effects, e)
		}
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return a.Kind.rank() - b.Kind.rank() })
	return effects
}

// stopping returns the nodes on which each service waits to stop, for want of quorum.
func (c *course) stopping(r *Run) map[*services.Service][]string {
	stopping := map[*services.Service][]string{}
	for _, s := range c.stages[len(c.stages)-1].sides {
		for _, change := range s.last().Changes {
			if change.Verb == pengine.Stop && r.Start.Status().Quorum && !s.partition.Quorate {
				service := r.Next.services.Service(value.BaseName(change.Resource))
				stopping[service] = append(stopping[service], r.Next.services.Host(change.From))
			}
		}
	}
	return stopping
}

// deedsOf returns all that was done to a service, on the hosts that count for it, or nil.
func (c *course) deedsOf(id string) (all *deeds) {
	hosts := func(nodes []string) []string {
		hosts := make([]string, len(nodes))
		for i, node := range nodes {
			hosts[i] = c.now.services.Host(node)
		}
		return hosts
	}
	for _, stage := range c.stages {
		for _, s := range stage.sides {
			done := s.deeds[id]
			if done == nil {
				continue
			}
			if all == nil {
				all = &deeds{}
			}
			all.started = append(all.started, hosts(done.started)...)
			all.promoted = append(all.promoted, hosts(done.promoted)...)
			all.migrated = append(all.migrated, hosts(done.migrated)...)
		}
	}
	return all
}

// effectOn compares two states of a service. Its kind is empty if nothing has happened.
func effectOn(was, now *services.Service, done *deeds) Effect {
	if done == nil {
		done = &deeds{}
	}
	e := Effect{
		Resource: now.ID, FenceDevice: now.FenceDevice,
		From: append([]string{}, was.Instances...), To: append([]string{}, now.Instances...),
		PromotedFrom: was.PromotedInstances, PromotedTo: now.PromotedInstances,
	}
	e.RestartedOn = again(done.started, e.From, e.To)
	e.RepromotedOn = without(again(done.promoted, e.PromotedFrom, e.PromotedTo), e.RestartedOn)

	left, reached := minus(e.From, e.To), minus(e.To, e.From)
	demoted, promoted := len(minus(e.PromotedFrom, e.PromotedTo)) > 0, len(minus(e.PromotedTo, e.PromotedFrom)) > 0
	moved := len(left) > 0 && len(reached) > 0
	switch {
	case len(e.From) > 0 && len(e.To) == 0:
		e.Kind = Lost
	case demoted && len(e.PromotedTo) == 0:
		e.Kind = Unpromoted
	// In the middle of a migration, it was on both nodes already.
	case len(left) > 0 && len(done.started) == 0 && len(done.migrated) > 0:
		e.Kind = Migrated
	case moved, demoted && promoted:
		e.Kind = Moved
	case len(e.RestartedOn)+len(e.RepromotedOn) > 0:
		e.Kind = Restarted
	case len(left) > 0, demoted:
		e.Kind = Reduced
	case promoted && len(e.From) > 0:
		e.Kind = Promoted
	case len(reached) > 0:
		e.Kind = Started
	}
	return e
}

// again returns the nodes that had a role before and after, and took it up in between.
// An action that brought a further instance does not count.
func again(taken, from, to []string) (nodes []string) {
	for _, node := range minus(taken, minus(to, from)) {
		if slices.Contains(from, node) && slices.Contains(to, node) {
			nodes = append(nodes, node)
		}
	}
	return services.Sorted(nodes)
}

// outageOf returns the longest interruption of a service. For one that was promoted, that
// of the promoted role is what counts.
func (c *course) outageOf(e Effect) *outage.Outage {
	if longest := c.longest(e.Resource, true); longest != nil && len(e.PromotedFrom) > 0 {
		longest.Partial = len(minus(minus(e.PromotedFrom, minus(e.PromotedFrom, e.PromotedTo)), slices.Concat(e.RestartedOn, e.RepromotedOn))) > 0
		return longest
	}
	longest := c.longest(e.Resource, false)
	if longest != nil {
		longest.Partial = len(without(minus(e.From, minus(e.From, e.To)), e.RestartedOn)) > 0
	}
	return longest
}

func (c *course) longest(id string, promotedRole bool) (longest *outage.Outage) {
	serves := func(cluster *Cluster) bool {
		service := cluster.services.Service(id)
		return len(service.Promoted) > 0 || !promotedRole && len(service.Nodes) > 0
	}
	// waited is how long the service has been down when a stage begins.
	var waited *outage.Span
	for i, stage := range c.stages {
		if serves(stage.start) {
			waited = nil
		} else if i > 0 {
			total := c.stages[i-1].took()
			if waited != nil {
				total = outage.Span{Expected: total.Expected + waited.Expected, Worst: total.Worst + waited.Worst}
			}
			waited = &outage.Span{Expected: total.Expected + stage.passed, Worst: total.Worst + stage.passed}
		}
		for _, s := range stage.sides {
			if found := s.clock.Outage(id, promotedRole, waited); found != nil && (longest == nil || found.ExpectedSeconds > longest.ExpectedSeconds) {
				longest = found
			}
		}
	}
	return longest
}
