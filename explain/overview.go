package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Overview explains every resource that is stopped, blocked, unmanaged,
// unpromoted or about to change, and every node that must be fenced, in
// [Answer.Groups].
func (e *Explainer) Overview() *Answer {
	if e.w == nil {
		return &Answer{}
	}
	var findings []finding
	for _, n := range e.w.Nodes {
		if v := e.troubleWith(n); v.notable() && v.state != Unavailable {
			findings = append(findings, finding{Effect{Node: n.Name, State: v.state}, 0, rootsOf(v.reasons)})
		}
		e.forgetPartial()
	}
	for _, r := range e.w.Resources {
		findings = append(findings, e.findingsIn(r)...)
		e.forgetPartial()
	}
	parts := partition(findings, finding.key)
	slices.SortStableFunc(parts, func(a, b []finding) int {
		return cmp.Or(cmp.Compare(gravity(a), gravity(b)), cmp.Compare(len(b), len(a)))
	})

	a := &Answer{Causes: []Cause{}, full: e.all}
	for _, part := range parts {
		group := Group{Causes: causesOf(part[0].roots)}
		for _, f := range part {
			group.Effects = append(group.Effects, f.Effect)
		}
		a.Groups, a.reasons = append(a.Groups, group), also(a.reasons, part[0].roots...)
	}
	a.Causes = append(a.Causes, causesOf(a.reasons)...)
	a.goal = e.firstGoal(a.Groups)
	a.State, a.Summary = e.headline(findings)
	return a
}

// firstGoal returns the goal of getting the first resource that is down going.
func (e *Explainer) firstGoal(groups []Group) goal {
	for _, group := range groups {
		for _, f := range group.Effects {
			if g := goalFor(f.State, f.Resource, ""); f.Resource != "" && (g.aim == running || f.State == Unpromoted) {
				g.resource = e.named[f.Resource][0].ConfigName
				return g
			}
		}
	}
	return goal{}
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
func (e *Explainer) findingsIn(top *sched.Resource) (findings []finding) {
	if top.Is(sched.Removed) && len(top.Active) == 0 {
		return nil
	}
	all := e.judge(top)
	for _, j := range all {
		f := finding{Effect{Resource: j.Name, State: j.state}, 1, rootsOf(j.reasons)}
		if j.state == Starting {
			f.roots = []*reason{fact(model.CauseRoleChange, nil, nil, "nothing keeps them stopped")}
		}
		if j.state == Promoting {
			// A failover belongs with what has brought the old instance down.
			if fall := rootsOf(e.succession(instanceOf(j.Resource))); len(fall) > 0 {
				f.roots = fall
			}
		}
		if j.notable() {
			findings = append(findings, f)
		}
	}
	if len(all) == 0 {
		findings = []finding{{Effect{Resource: top.Name, State: Stopped}, 1, rootsOf(e.verdictOn(top).reasons)}}
	}
	if len(findings) == len(all) && !slices.ContainsFunc(findings, func(f finding) bool { return f.State != findings[0].State || f.key() != findings[0].key() }) {
		findings = findings[:1]
		findings[0].Resource, findings[0].primitives = top.Name, len(all)
	}
	if clone := cloneOf(top); clone != nil && clone.Is(sched.Promotable) && len(e.hosts(clone)) > 0 && len(promotedInstances(clone)) == 0 {
		findings = append(findings, finding{Effect{Resource: top.Name, State: Unpromoted}, 1, rootsOf(e.notPromotedOn(clone, nil))})
	}
	return findings
}

// headline sums the findings up. It does not take silence for health.
func (e *Explainer) headline(findings []finding) (State, string) {
	if len(findings) == 0 {
		if len(e.w.Resources) == 0 {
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
	state, acts := Changing, false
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
		case Stopping:
			state, acts = Degraded, true
		default:
			acts = true
		}
	}
	if !acts {
		return state, "The cluster will change nothing, although " + prose.And(parts) + "."
	}
	return state, prose.And(parts) + "."
}

// phrase returns what follows a number of subjects that have the effect.
func (f Effect) phrase(subjects int) string {
	if f.State == Blocked && f.Node != "" {
		return "cannot be fenced"
	}
	return phrase(f.State, subjects)
}
