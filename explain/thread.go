package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/sched"
)

// fate is what a run does to one service.
type fate struct {
	was, is *services.Service
	// loss is the effect on it, if that is one.
	loss *live.Effect
	// blocked is set if the cluster ends up wanting a change that it cannot make, and
	// waits if the scheduler sees nothing against that change.
	blocked, waits bool
}

func fatesIn(run *live.Run) map[string]*fate {
	origin := run.Start
	if run.Prelude != nil {
		origin = run.Prelude.Start
	}
	after := run.Next.Services()
	fates := make(map[string]*fate, len(after.Services))
	for _, service := range after.Services {
		fates[service.ID] = &fate{was: origin.Services().Service(service.ID), is: service}
	}
	of := func(resource string) *fate {
		if f := fates[after.Service(value.BaseName(resource)).ID]; f != nil {
			return f
		}
		return &fate{}
	}
	for i, effect := range run.Effects {
		if effect.Kind.IsLoss() {
			of(effect.Resource).loss = &run.Effects[i]
		}
	}
	for _, change := range run.Blocked {
		of(change.Resource).blocked = true
	}
	for _, change := range run.Last.Changes {
		if f := of(change.Resource); f.blocked && !change.Blocked {
			f.waits = true
		}
	}
	return fates
}

func (f *fate) isInDoubt() bool { return len(f.is.InDoubt)+len(f.is.Condemned) > 0 }

// isDown reports whether the service does not serve as it should in the end.
func (f *fate) isDown() bool {
	return f.loss != nil || f.blocked || f.isInDoubt() || len(f.is.Nodes) == 0 || f.is.Promotable && len(f.is.Promoted) == 0
}

func (f *fate) hasChanged() bool {
	return f.loss != nil || !slices.Equal(f.was.Nodes, f.is.Nodes) || !slices.Equal(f.was.Promoted, f.is.Promoted) ||
		!slices.Equal(f.was.InDoubt, f.is.InDoubt)
}

// thread is the part of a story that concerns one resource.
type thread struct {
	// acts are the moments at which something was done to it, in order.
	acts  []*moment
	fates []*fate
	// hazards are those that it has fallen to.
	hazards []live.Hazard
	// changed is set if it ends up otherwise than it began, and falls if some of it is
	// down then that the story has touched.
	changed, falls, restless bool
}

// isQuiet reports whether the state of rest tells all, and isPlain whether one transition does.
func (t *thread) isQuiet() bool { return len(t.acts) == 0 && !t.changed && len(t.hazards) == 0 }
func (t *thread) isPlain() bool { return len(t.acts) == 1 && !t.falls && !t.restless }

// nodes returns those that pick finds among all the services, sorted.
func (t *thread) nodes(pick func(*fate) []string) (nodes []string) {
	for _, f := range t.fates {
		nodes = append(nodes, pick(f)...)
	}
	return services.Sorted(nodes)
}

func (s *story) threadOf(r *sched.Resource) *thread {
	if t := s.threads[r.ConfigName]; t != nil {
		return t
	}
	t := &thread{}
	if s.threads == nil {
		s.threads = map[string]*thread{}
	}
	s.threads[r.ConfigName] = t
	if s.run == nil {
		return t
	}

	// A bundle without a primitive is a service itself.
	for _, id := range prose.Distinct(append(primitivesIn(r), r.ConfigName)) {
		t.acts = append(t.acts, s.acts[id]...)
		t.restless = t.restless || s.run.Unrest != nil && s.run.Unrest.Kind != live.IsStuck && slices.Contains(s.run.Unrest.Resources, id)
		if f := s.fates[id]; f != nil {
			t.fates, t.hazards = append(t.fates, f), append(t.hazards, s.hazardsBehind(f)...)
			t.changed = t.changed || f.hasChanged()
			t.falls = t.falls || f.isDown() && (f.hasChanged() || f.blocked || len(s.acts[id]) > 0)
		}
	}
	slices.SortFunc(t.acts, func(a, b *moment) int { return a.at - b.at })
	t.acts, t.falls = slices.Compact(t.acts), t.falls || len(t.hazards) > 0
	return t
}

// primitivesIn returns the configured names of the primitives in a resource.
func primitivesIn(r *sched.Resource) (ids []string) {
	for leaf := range r.Leaves() {
		ids = append(ids, leaf.ConfigName)
	}
	return prose.Distinct(ids)
}
