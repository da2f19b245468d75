package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// hazardsBehind returns the hazards that keep a service down. It may have been down
// from the start, and so be no loss.
func (s *story) hazardsBehind(f *fate) []live.Hazard {
	switch {
	case len(s.run.Hazards) == 0:
		return nil
	case f.loss != nil:
		return s.run.Behind(*f.loss)
	case f.isInDoubt() || f.waits:
		return s.run.Behind(live.Effect{Resource: f.is.ID, Kind: live.Lost})
	}
	return nil
}

// isUnsafe reports whether the run ends with something that needs an administrator.
func (s *story) isUnsafe() bool {
	return s.run != nil && slices.ContainsFunc(s.run.Hazards, func(h live.Hazard) bool { return h.Kind != live.FenceLoop })
}

// verdictByHazards tells of a resource that has fallen to what the scheduler does not see.
func (s *story) verdictByHazards(t *thread) verdict {
	var v verdict
	for _, h := range t.hazards {
		v.reasons = also(v.reasons, s.hazardReason(h))
	}
	inDoubt := t.nodes(func(f *fate) []string { return slices.Concat(f.is.InDoubt, f.is.Condemned) })
	switch first := t.hazards[0]; {
	case first.Kind == live.SplitBrain:
		v.state, v.outcome = RunningTwice, "runs twice, on "+list(t.nodes(func(f *fate) []string { return f.is.Nodes }))+","
	case first.Kind == live.FenceRace:
		v.state, v.outcome = LeftToChance, "is left to chance"
	case first.Kind == live.UnnoticedDeath:
		v.state, v.outcome = Stopped, "stays dead on "+list(first.Nodes)
	case first.Kind == live.SelfReset:
		v.state, v.outcome = Stopped, "ends up running nowhere"
	case len(inDoubt) > 0:
		v.state, v.outcome = Blocked, "is blocked on "+list(inDoubt)
	default:
		v.state, v.outcome = Blocked, "is blocked"
	}
	return v
}

// verdictOnEndangered returns a verdict that is notable if a hazard decides a node's fate.
func (s *story) verdictOnEndangered(n *sched.Node) verdict {
	for _, h := range s.run.Hazards {
		switch {
		case !slices.Contains(h.Nodes, n.Name):
		case h.Kind == live.Unfenced:
			return verdict{Blocked, "stays unclean", []*reason{s.hazardReason(h)}}
		case h.Kind == live.SelfReset:
			return verdict{Fenced, "will go down", []*reason{s.hazardReason(h)}}
		case h.Kind == live.FenceRace:
			return verdict{LeftToChance, "may be fenced", []*reason{s.hazardReason(h)}}
		}
	}
	return verdict{state: InUse}
}

// hazardReason returns a hazard as a root cause, whose text is the hazard's message.
func (s *story) hazardReason(h live.Hazard) *reason {
	said, mend := fact(model.CauseFencing, nil, nil, "%s", h.Message), s.rest.mender()
	said.Resource, said.Nodes = h.Resource, h.Nodes
	switch h.Kind {
	case live.Unfenced:
		said.Kind = model.CauseUnfenceable
		s.addObstacles(said, h.Nodes[0])
	case live.SelfReset:
		said.Kind = model.CauseNoQuorum
	case live.UnnoticedDeath:
		said.Kind = model.CauseRecurring
		s.rest.addBlindness(said, h)
	case live.FenceRace:
		s.addSides(said).mendedBy(func() []remedy { return mend.decideRace(h.Nodes[0]) })
	case live.SplitBrain:
		s.addSides(said).mendedBy(mend.enableFencing)
	case live.FenceLoop, live.StalePromotion, live.StrandedPrimary:
	}
	return said
}

// addBlindness adds why no monitor runs for an instance that has died.
func (d *diagnosis) addBlindness(said *reason, h live.Hazard) {
	found := only(d.named[h.Resource], func(r *sched.Resource) bool { return r.ActiveOn(d.w.NodeNamed(h.Nodes[0])) })
	if len(found) == 0 {
		return
	}
	r := found[0]
	switch monitors := d.monitorsOf(r); {
	case r.Is(sched.Maintenance):
		said.detail("Maintenance stops the monitors.").besides(d.whyUnmanaged(r)...)
	case len(monitors) > 0 && !monitors[0].Active:
		said.setting("enabled").detail("Its monitor has enabled=false.")
	case len(monitors) > 0:
		said.setting("interval").detail("Its monitor needs an interval that no other monitor of it has.")
	case r.Role == sched.Promoted:
		said.detail("A promoted instance needs a monitor of its own, with role=Promoted.")
	}
	said.mendedBy(func() []remedy { return d.mender().addMonitor(r) })
}

// monitorsOf returns the monitors that are configured for a primitive's role, whether or not they run.
func (d *diagnosis) monitorsOf(r *sched.Resource) []config.Operation {
	return only(d.w.Def(r).Operations, func(op config.Operation) bool { return op.Monitors(r.Role) })
}

func (s *story) addSides(said *reason) *reason {
	if s.run.Split != nil {
		for _, side := range s.run.Split.Sides {
			said.detail("In the split, %s.", side)
		}
	}
	return said
}

// addObstacles adds why a node must be fenced, and what is in the way.
func (s *story) addObstacles(said *reason, node string) {
	if m := s.fencings[node]; m != nil {
		d := s.diagnose(m)
		if causes := rootsOf(d.whyUnclean(d.w.NodeNamed(node))); len(causes) > 0 {
			said.detail("It must be fenced because %s.", causes[0].Text)
		}
	}
	said.detail("Until it is, nothing that may still run there is started elsewhere.")

	i := slices.IndexFunc(s.run.Attempts, func(a fencer.Attempt) bool { return a.Target == node })
	if i < 0 {
		return
	}
	attempt := s.run.Attempts[i]
	obstacle := attempt.Main()
	said.constraint(obstacle.Constraint)
	switch obstacle.Kind {
	case fencer.NotListed:
		said.setting("pcmk_host_list").detail("It needs a fence device that names it exactly as the cluster does.")
	case fencer.Disabled:
		said.setting("target-role")
	case fencer.TargetHasFailed, fencer.TargetFails, fencer.DeviceFails, fencer.Broken:
		said.detail("See \"stonith_admin --history %s --verbose\" and the fencer's log.", node).
			detail("Check the address and credentials of %s from the other nodes, and whether its hardware lost power with %s.", obstacle.Device, node).
			detail("Confirm a fencing by hand only once %s is really powered off: if it still runs, that destroys data.", node)
	default:
	}
	said.mendedBy(func() []remedy { return s.rest.mender().letFence(attempt, s.run.Next.FenceTime) })
}
