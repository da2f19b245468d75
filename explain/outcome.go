package explain

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// telling is a verdict on a whole story.
type telling struct {
	verdict
	// name is the subject, and by the diagnosis that knows it and has the last word.
	name string
	by   *diagnosis
	// later is set if the verdict is on the state of rest, and that is not how things began.
	later bool
}

// resolve returns the diagnosis that alone can tell of a name, if there is one. Otherwise
// it returns nil, and a name that every transition knows.
func (s *story) resolve(name string) (*diagnosis, string) {
	r, first := s.find(name), s.moments[0]
	switch {
	case s.run == nil:
		return s.rest, name
	case s.rest.named[r.ConfigName] == nil:
		return s.diagnose(first), name
	case name == r.ConfigName:
		return nil, name
	}
	// The instances of a clone are numbered afresh in each transition, so a number means
	// what it does in the first, as long as that tells all.
	t := s.threadOf(r)
	if t.isQuiet() || t.isPlain() && t.acts[0] == first {
		if d := s.diagnose(first); d.named[name] != nil {
			return d, name
		}
	}
	return nil, r.ConfigName
}

// asked returns the diagnosis of a moment if that knows a resource and a node, whose name
// may be empty, and otherwise that of the state of rest.
func (s *story) asked(m *moment, name, node string) *diagnosis {
	if d := s.diagnose(m); d.named[name] != nil && (node == "" || d.w.NodeNamed(node) != nil) {
		return d
	}
	return s.rest
}

// verdictOnResource tells what becomes of a resource.
func (s *story) verdictOnResource(name string) telling {
	d, name := s.resolve(name)
	if d != nil {
		return telling{verdict: d.verdictOnAll(d.named[name]), name: name, by: d}
	}
	t := s.threadOf(s.find(name))
	switch {
	case len(t.hazards) > 0:
		return telling{verdict: s.verdictByHazards(t), name: name, by: s.rest}
	case t.restless && len(t.acts) > 0:
		course := s.verdictOnCourse(t, name)
		course.state, course.outcome = Restless, "never comes to rest"
		return course
	case t.falls || len(t.acts) == 0:
		return s.verdictAtRest(t, name)
	}
	course := s.verdictOnCourse(t, name)
	if course.state == Moving {
		course.reasons = also(course.reasons, s.staysAwayAside(t, name)...)
	}
	return course
}

// verdictAtRest goes by the state of rest, whose reasons are all that still hold.
func (s *story) verdictAtRest(t *thread, name string) telling {
	if len(s.run.Next.Members()) == 0 && t.changed {
		// What the scheduler would decide is moot, with no node left to run it.
		nodes := s.rest.nodesNamed(s.run.Next.Rules().Names())
		return telling{verdict: verdict{Stopped, "runs nowhere", s.rest.whyUnavailable(nodes)}, name: name, by: s.rest, later: true}
	}
	v := s.rest.verdictOnAll(s.rest.named[name])
	from := t.nodes(func(f *fate) []string { return f.was.Nodes })
	if v.state == Stopped && t.onlyStops() && len(t.nodes(func(f *fate) []string { return f.is.Nodes })) == 0 && len(from) > 0 {
		return telling{verdict: verdict{Stopping, "will stop on " + list(from), v.reasons}, name: name, by: s.rest}
	}
	if v.state == Starting && t.falls && !s.run.Settled() {
		v.state, v.outcome = Blocked, "never gets to "+strings.TrimPrefix(v.outcome, "will ")
	}
	if len(t.acts) == 0 && v.state == Stopped {
		// The cluster did nothing to it, so it went down with its node.
		v.reasons = also(v.reasons, s.rest.whyUnavailable(s.rest.nodesNamed(from))...)
	}
	if lost := t.nodes(func(f *fate) []string { return without(f.is.InDoubt, f.is.Lingering) }); v.state == Unmanaged && len(lost) > 0 {
		v.state, v.outcome = Blocked, "is not recovered from "+list(lost)
		v.reasons = also(v.reasons, s.rest.whyUnavailable(s.rest.nodesNamed(lost))...)
	}
	return telling{verdict: v, name: name, by: s.rest, later: v.notable() && !t.isQuiet()}
}

// onlyStops reports whether one transition, which went as planned, did all that was done.
func (t *thread) onlyStops() bool {
	return len(t.acts) == 1 && t.acts[0].result.Outcome == pengine.Completed
}

// verdictOnCourse tells of the net change, with the reasons for each plan on the way.
func (s *story) verdictOnCourse(t *thread, name string) telling {
	const shown = 2 // at each end of a long course
	acts := t.acts
	if len(acts) > 2*shown {
		acts = slices.Concat(acts[:shown], acts[len(acts)-shown:])
	}
	told := telling{name: name}
	var plans []verdict
	for _, m := range acts {
		told.by = s.asked(m, name, "")
		plan := told.by.verdictOnAll(told.by.named[name])
		if m.anyway {
			plan.reasons = also(plan.reasons, asides(fact(model.CauseRoleChange, nil, nil, "the cluster was about to do that before any event"))...)
		}
		plans = append(plans, plan)
	}
	if len(plans) == 1 {
		told.verdict = plans[0]
		return told
	}

	told.verdict = t.netChange(plans[0])
	for i, plan := range plans {
		lead := "next, the plan is that"
		if i == 0 {
			lead = "at first, the plan is that"
		}
		link := fact(model.CauseRoleChange, s.find(name), nil, "%s %s %s", lead, name, plan.outcome)
		// Why it was to start somewhere is no cause of where it ends up.
		if plan.state != Starting || i == len(plans)-1 && (told.state == Starting || told.state == Moving || len(told.reasons) == 0) {
			told.reasons = also(told.reasons, link.onlySince(plan.reasons)...)
		}
	}
	if len(told.reasons) == 1 {
		told.reasons = told.reasons[0].because
	}
	return told
}

// netChange words the difference between the two ends of a thread. It has no reasons yet.
func (t *thread) netChange(first verdict) verdict {
	from := t.nodes(func(f *fate) []string { return slices.Concat(f.was.Nodes, f.was.InDoubt) })
	to := t.nodes(func(f *fate) []string { return f.is.Nodes })
	led := t.nodes(func(f *fate) []string { return f.was.Promoted })
	promoted := without(t.nodes(func(f *fate) []string { return f.is.Promoted }), led)
	switch left, reached := without(from, to), without(to, from); {
	case len(to) == 0:
		return verdict{state: first.state, outcome: first.outcome}
	case len(from) == 0 && len(promoted) > 0:
		return verdict{state: Starting, outcome: "will start on " + list(to) + " and be promoted on " + list(promoted)}
	case len(promoted) > 0 && len(left) > 0:
		return verdict{state: Promoting, outcome: "will stop on " + list(left) + " and be promoted on " + list(promoted)}
	case len(promoted) > 0:
		return verdict{state: Promoting, outcome: "will be promoted on " + list(promoted)}
	case len(left) > 0 && len(reached) > 0:
		return verdict{state: Moving, outcome: "will move from " + list(left) + " to " + list(reached)}
	case len(left) > 0:
		return verdict{state: Stopping, outcome: "will stop on " + list(left)}
	case len(reached) > 0:
		return verdict{state: Starting, outcome: "will start on " + list(reached)}
	case first.state == Recovering:
		return verdict{state: Recovering, outcome: "will be recovered on " + list(to)}
	}
	return verdict{state: Restarting, outcome: "will be interrupted and come back on " + list(to)}
}

// placing returns the diagnosis that decides whether a resource is on a node, and the
// name by which that knows it. Once at rest, the only reason left may be its stickiness.
func (s *story) placing(name, node string) (*diagnosis, string) {
	d, name := s.resolve(name)
	if d != nil && d.w.NodeNamed(node) != nil {
		return d, name
	}
	r := s.find(name)
	t := s.threadOf(r)
	// A node that it only passed through is as closed to it at rest.
	isThere := func(f *fate) bool { return slices.Contains(f.was.Nodes, node) || slices.Contains(f.is.Nodes, node) }
	if t.falls || len(t.acts) > 1 && !slices.ContainsFunc(t.fates, isThere) {
		return s.rest, name
	}
	if len(t.acts) > 0 && s.staysAway(t, r, node) {
		return s.rest, name
	}
	ids := primitivesIn(r)
	touches := func(c pengine.Change) bool {
		return (c.From == node || c.To == node) && slices.Contains(ids, value.BaseName(c.Resource))
	}
	for _, m := range slices.Backward(t.acts) {
		if r.Top().Kind != sched.Clone || slices.ContainsFunc(m.done, touches) {
			return s.asked(m, name, node), name
		}
	}
	return s.rest, name
}

// staysAway reports whether a resource was driven off a node that is open to it again in the
// end, and has not gone back.
func (s *story) staysAway(t *thread, r *sched.Resource, node string) bool {
	if r.Top().Kind >= sched.Clone || slices.Contains(t.nodes(func(f *fate) []string { return f.is.Nodes }), node) {
		return false
	}
	isBarredIn := func(d *diagnosis) bool {
		n, found := d.w.NodeNamed(node), d.named[r.Name]
		return n == nil || found == nil || !tableOf(firstLeaf(found[0])).Usable(n)
	}
	return isBarredIn(s.diagnose(t.acts[len(t.acts)-1])) && !isBarredIn(s.rest)
}

// staysAwayAside tells why a resource that has moved does not go back once it could.
func (s *story) staysAwayAside(t *thread, name string) (notes []*reason) {
	for _, node := range t.nodes(func(f *fate) []string { return f.was.Nodes }) {
		if r := s.find(name); s.staysAway(t, r, node) {
			if roots := rootsOf(s.rest.whyNotOn(r, one(s.rest.w.NodeNamed(node)))); len(roots) > 0 {
				notes = riders(fact(roots[0].Kind, r, nil, "it does not go back to %s, because %s", node, clauses(foldStickiness(causesOf(roots)), maxClauses)))
			}
		}
	}
	return notes
}

// verdictOnPlacement tells why a resource is not on a node, or what happens to it there. It
// also returns the resource, or the instance, that the verdict is on.
func (s *story) verdictOnPlacement(name, node string) (telling, *sched.Resource) {
	d, name := s.placing(name, node)
	v, r := d.verdictOnPlacement(d.named[name], d.w.NodeNamed(node))
	t := s.threadOf(r)
	// At rest the scheduler still plans what a hazard keeps from happening.
	if len(t.hazards) > 0 && v.state != Elsewhere && v.state != Running && v.state != Promoted {
		return telling{verdict: s.verdictByHazards(t), name: name, by: d}, r
	}
	return telling{verdict: v, name: name, by: d, later: d == s.rest && t.changed && (t.falls || v.state == Elsewhere)}, r
}

// verdictOnRole tells why a resource is promoted on a node or, if that is empty, anywhere.
func (s *story) verdictOnRole(name, node string) telling {
	d, name := s.resolve(name)
	if d != nil && (node == "" || d.w.NodeNamed(node) != nil) {
		return telling{verdict: d.verdictOnRole(name, d.w.NodeNamed(node)), name: name, by: d}
	}
	r := s.find(name)
	t := s.threadOf(r)
	leads := len(t.nodes(func(f *fate) []string { return f.is.Promoted })) > 0
	isUnsafe := slices.ContainsFunc(t.fates, func(f *fate) bool { return f.loss != nil })
	if len(t.hazards) > 0 && (!leads || isUnsafe) {
		v := s.verdictByHazards(t)
		if !leads && v.state != LeftToChance {
			v.state, v.outcome = Unpromoted, "is promoted nowhere"
		}
		return telling{verdict: v, name: name, by: s.rest}
	}

	ids := primitivesIn(r)
	turns := only(t.acts, func(m *moment) bool {
		return slices.ContainsFunc(m.done, func(c pengine.Change) bool {
			return (c.Role == model.Promoted || c.NextRole == model.Promoted) && slices.Contains(ids, value.BaseName(c.Resource))
		})
	})
	if !leads || len(turns) == 0 {
		return telling{verdict: s.rest.verdictOnRole(name, s.rest.w.NodeNamed(node)), name: name, by: s.rest, later: !leads && !t.isQuiet()}
	}
	d = s.asked(turns[len(turns)-1], name, node)
	v := d.verdictOnRole(name, d.w.NodeNamed(node))
	if first := s.asked(turns[0], name, ""); first != d && v.state == Promoting {
		// The old instance fell before an agent found the new one fit.
		v.reasons = also(first.whyRoleIsFree(cloneOf(first.named[name][0])), v.reasons...)
	}
	return telling{verdict: v, name: name, by: d}
}

// verdictOnTrouble returns a verdict that is notable if a node is fenced or unavailable.
func (s *story) verdictOnTrouble(n *sched.Node) verdict {
	if s.run == nil {
		return s.rest.verdictOnTrouble(n)
	}
	if v := s.verdictOnEndangered(n); v.notable() {
		return v
	}
	m := s.fencings[n.Name]
	if m == nil {
		return s.rest.verdictOnTrouble(n)
	}
	d := s.diagnose(m)
	return d.verdictOnTrouble(d.w.NodeNamed(n.Name))
}
