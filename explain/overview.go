package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Overview explains every resource that is stopped, blocked, unmanaged,
// unpromoted or about to change, and every node that must be fenced, in
// [Answer.Groups]. It leaves out the instances that a clone is not meant to have.
func (e *Explainer) Overview() *Answer {
	if e.ready() != nil {
		return &Answer{}
	}
	findings := e.story.findings()
	parts := partition(findings, finding.key)
	slices.SortStableFunc(parts, func(a, b []finding) int {
		return cmp.Or(cmp.Compare(gravity(a), gravity(b)), cmp.Compare(len(b), len(a)))
	})

	a := &Answer{Causes: []Cause{}, full: e.story.all}
	for _, part := range parts {
		roots := changeableFirst(part[0].roots)
		group := Group{Causes: causesOf(roots)}
		for _, f := range part {
			group.Effects = append(group.Effects, f.Effect)
		}
		a.Groups, a.reasons = append(a.Groups, group), also(a.reasons, roots...)
	}
	a.Causes = append(a.Causes, causesOf(a.reasons)...)
	a.Steps = answerOf("", verdict{reasons: e.story.rest.remarks()}, a.full).Steps
	a.goal = e.story.firstGoal(a.Groups)
	a.State, a.Summary = e.story.headline(findings)
	return a
}

// findings returns all that is notable in the story.
func (s *story) findings() (findings []finding) {
	for _, n := range s.rest.w.Nodes {
		if v := s.verdictOnTrouble(n); v.notable() && v.state != Unavailable {
			findings = append(findings, finding{Effect{Node: n.Name, State: v.state}, 0, rootsOf(v.reasons)})
		}
		s.forgetPartial()
	}
	for _, top := range s.rest.w.Resources {
		findings = append(findings, s.findingsIn(top)...)
		s.forgetPartial()
	}
	// What is no longer configured is forgotten once it has stopped.
	for _, m := range s.moments {
		isForgotten := func(c pengine.Change) bool { return s.rest.named[value.BaseName(c.Resource)] == nil }
		for _, change := range only(m.done, isForgotten) {
			d := s.diagnose(m)
			if found := d.named[change.Resource]; found != nil {
				findings = append(findings, d.findingsIn(found[0])...)
			}
		}
	}
	return findings
}

// findingsIn returns what is notable in the course of a top-level resource.
func (s *story) findingsIn(top *sched.Resource) (findings []finding) {
	switch t := s.threadOf(top); {
	case t.isQuiet():
		return s.rest.findingsIn(top)
	case t.isPlain():
		d := s.diagnose(t.acts[0])
		if found := d.named[top.Name]; found != nil {
			return d.findingsIn(found[0])
		}
	}

	// No single transition tells it all, so each primitive has its own story.
	ids := primitivesIn(top)
	for _, id := range ids {
		v := s.verdictOnResource(id).verdict
		f := finding{Effect{Resource: id, State: v.state}, 1, rootsOf(v.reasons)}
		if v.state == Starting {
			f.roots = startsFreely()
		}
		if v.notable() {
			findings = append(findings, f)
		}
	}
	return underOneName(top, findings, len(ids))
}

// remarks returns, as asides, what looks amiss with the resources although they run.
func (d *diagnosis) remarks() (remarks []*reason) {
	const most = 8
	for _, top := range d.w.Resources {
		if len(remarks) < most || d.all {
			slips := slices.Concat(d.whyApart(top, nil, false), d.whyAstray(top, d.w.Nodes), d.whyStaysCutOff(top, d.w.Nodes))
			remarks = slices.Concat(remarks, d.probeAsides(top), asides(slips...))
		}
	}
	return remarks
}

// underOneName makes one finding of those on all the primitives of a resource, if they are alike.
func underOneName(top *sched.Resource, findings []finding, primitives int) []finding {
	differs := func(f finding) bool { return f.State != findings[0].State || f.key() != findings[0].key() }
	if len(findings) != primitives || primitives == 0 || slices.ContainsFunc(findings, differs) {
		return findings
	}
	findings[0].Resource, findings[0].primitives = top.Name, primitives
	return findings[:1]
}

func startsFreely() []*reason {
	return []*reason{fact(model.CauseRoleChange, nil, nil, "nothing keeps them stopped")}
}

// firstGoal returns the goal of getting the first service that is down going. Failing that, it
// turns to a fence device, an instance of a clone that still runs, or a node that cannot be fenced.
func (s *story) firstGoal(groups []Group) (fallback goal) {
	for _, group := range groups {
		for _, f := range group.Effects {
			g, found := goalFor(f.State, f.Resource, ""), s.rest.named[f.Resource]
			switch {
			case f.Node != "" && f.State == Blocked:
				g = goal{aim: fenceable, node: f.Node}
			case found == nil || g.aim != running && f.State != Unpromoted || s.merelyShrinks(found[0], f.State):
				continue
			default:
				g.resource = found[0].ConfigName
				isInstance := f.Resource != g.resource && f.State == Stopped
				if !isInstance && !found[0].Is(sched.FenceDevice) {
					return g
				}
			}
			if fallback.aim == content {
				fallback = g
			}
		}
	}
	return fallback
}

// merelyShrinks reports whether a resource that stops somewhere goes on serving after the
// events. The only fix for that would be to take them back.
func (s *story) merelyShrinks(r *sched.Resource, state State) bool {
	return state == Stopping && s.run != nil && len(s.run.Events) > 0 && !s.threadOf(r).falls
}

// headline sums the findings up. It does not take silence for health.
func (s *story) headline(findings []finding) (State, string) {
	if s.run != nil && s.run.Unrest != nil && (s.run.Unrest.Kind != live.IsStuck || len(findings) == 0) {
		return Degraded, "In the end, " + s.run.Unrest.String() + "."
	}
	if len(findings) == 0 {
		switch {
		case s.isUnsafe():
			return Degraded, "The cluster has nothing to change, but " + s.run.Hazards[0].Message + "."
		case len(s.rest.w.Resources) == 0:
			return Healthy, "The cluster has nothing to do, because it has no resources."
		}
		return Healthy, "The cluster has nothing to change, because every resource runs where it should."
	}

	slices.SortStableFunc(findings, func(a, b finding) int { return seriousness(a.State) - seriousness(b.State) })
	type sort struct {
		node  bool
		state State
	}
	var parts []string
	state, foretells := Changing, false
	for _, alike := range partition(findings, func(f finding) sort { return sort{f.Node != "", f.State} }) {
		total, first := 0, alike[0]
		for _, f := range alike {
			total += max(f.primitives, 1)
		}
		noun := "resource"
		if first.Node != "" {
			noun = "node"
		}
		parts = append(parts, prose.Count(total, noun)+" "+first.phrase(total))
		switch first.State {
		case Stopped, Blocked, Unmanaged, Unpromoted:
			state = Degraded
		case Stopping, RunningTwice, LeftToChance:
			state, foretells = Degraded, true
		default:
			foretells = true
		}
	}
	if s.isUnsafe() {
		state = Degraded
	}
	switch {
	case foretells:
		return state, prose.And(parts) + "."
	case len(s.acts) > 0 || s.isUnsafe():
		return state, inTheEnd + prose.And(parts) + "."
	}
	return state, "The cluster will change nothing, although " + prose.And(parts) + "."
}

// finding is an effect, on some number of primitives, with its root causes.
type finding struct {
	Effect
	primitives int
	roots      []*reason
}

func (f finding) key() string {
	texts := make([]string, len(f.roots))
	for i, root := range f.roots {
		texts[i] = root.Text
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}

func gravity(findings []finding) int {
	worst := findings[0].State
	for _, f := range findings {
		worst = worse(worst, f.State)
	}
	return seriousness(worst)
}

// findingsIn returns what is notable in a top-level resource, under its own name
// if all of it fares alike.
func (d *diagnosis) findingsIn(top *sched.Resource) (findings []finding) {
	if top.Is(sched.Removed) && len(top.Active) == 0 {
		return nil
	}
	all := d.verdictsWithin(top)
	for _, j := range all {
		f := finding{Effect{Resource: j.Name, State: j.state}, 1, rootsOf(j.reasons)}
		if j.state == Starting {
			f.roots = startsFreely()
		}
		if j.state == Promoting {
			// A failover belongs with what has brought the old instance down.
			if fall := rootsOf(d.whyRoleIsFree(cloneOf(j.Resource))); len(fall) > 0 {
				f.roots = fall
			}
		}
		if j.notable() {
			findings = append(findings, f)
		}
	}
	if len(all) == 0 {
		findings = []finding{{Effect{Resource: top.Name, State: Stopped}, 1, rootsOf(d.verdictOn(top).reasons)}}
	}
	findings = underOneName(top, findings, len(all))
	if clone := cloneOf(top); clone != nil && clone.Is(sched.Promotable) && len(d.hosts(clone)) > 0 && len(promotedInstances(clone)) == 0 {
		findings = append(findings, finding{Effect{Resource: top.Name, State: Unpromoted}, 1, rootsOf(d.whyNotPromotedOn(clone, nil))})
	}
	return findings
}

// phrase returns what follows a number of subjects that have the effect.
func (f Effect) phrase(subjects int) string {
	if f.State == Blocked && f.Node != "" {
		return prose.Agree(subjects, "stays", "stay") + " unclean"
	}
	return phrase(f.State, subjects)
}
