package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/config"
	"github.com/pacesim/pacesim/internal/value"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Resource tells why a resource is stopped, is where it is, or is about to
// change. The name may be that of a primitive, a group, a clone, a bundle, or an
// instance such as "db:1".
func (e *Explainer) Resource(name string) (*Answer, error) {
	found, err := e.resources(name)
	if err != nil {
		return nil, err
	}
	v := e.verdictOnAll(found)
	if r := found[0]; v.state == Running || v.state == Starting || v.state == Moving {
		v.reasons = also(v.reasons, e.idleLocations(firstLeaf(r), e.w.Nodes)...)
	}
	a := e.answer(name, v)
	a.Resource, a.goal = name, goalFor(v.state, found[0].ConfigName, "")
	return a, nil
}

func (e *Explainer) verdictOn(r *sched.Resource) verdict { return e.verdictOnAll([]*sched.Resource{r}) }

// verdictOnPrimitive goes by the change that the transition makes, if any.
func (e *Explainer) verdictOnPrimitive(r *sched.Resource) verdict {
	changes := e.changes[r.Name]
	switch {
	case r.Is(sched.Blocked) && len(r.Active) > 0:
		return verdict{Blocked, "is blocked on " + listNodes(r.Active), e.unmanaged(r)}
	case !r.Is(sched.Managed) && len(r.Active) > 0:
		return verdict{Unmanaged, "is left alone on " + listNodes(r.Active), e.unmanaged(r)}
	case len(changes) > 0:
		return e.verdictOnChange(r, changes[0])
	case r.Assigned == nil && len(r.Active) == 0:
		return verdict{Stopped, "is stopped", also(e.nowhere(r), e.furtherObstacles(r)...)}
	case r.Assigned == nil:
		return verdict{Stopping, "will stop on " + listNodes(r.Active), e.leaves(r)}
	case len(r.Active) == 0:
		return verdict{Stopped, "is stopped", also(e.hindered(r, ordering.Start), e.keptStopped(r)...)}
	}
	if stuck := e.hindered(r, ordering.Stop); len(stuck) > 0 && !r.Active[0].Clean() {
		return verdict{Blocked, "is blocked on " + listNodes(r.Active), stuck}
	}
	if r.Role == sched.Promoted {
		return verdict{Promoted, "is promoted on " + r.Assigned.Name, e.chosen(instanceOf(r))}
	}
	return verdict{Running, "runs on " + r.Assigned.Name, nil}
}

// furtherObstacles tells what would keep r stopped even if it had a node.
func (e *Explainer) furtherObstacles(r *sched.Resource) []*reason {
	reasons := e.awaitedInVain(r)
	if !e.w.Status.Quorum && e.w.Policy != config.QuorumIgnore && r.Is(sched.NeedsQuorum|sched.NeedsFencing) {
		reasons = append(reasons, e.noQuorum())
	}
	return reasons
}

func (e *Explainer) verdictOnChange(r *sched.Resource, c pengine.Change) verdict {
	var v verdict
	// The tasks are those that must all be carried out.
	tasks, wish := []ordering.Task{ordering.Stop, ordering.Start}, ""
	switch c.Verb {
	case pengine.Start:
		v, tasks, wish = verdict{Starting, "will start on " + c.To, e.placed(r)}, tasks[1:], "start on "+c.To
	case pengine.Stop:
		v, tasks, wish = verdict{Stopping, "will stop on " + listNodes(r.Active), e.stopping(r)}, tasks[:1], "stop on "+listNodes(r.Active)
	case pengine.Move, pengine.Migrate:
		wish = strings.ToLower(string(c.Verb)) + " from " + c.From + " to " + c.To
		if v = (verdict{Moving, "will " + wish, e.moved(r)}); c.Verb == pengine.Move {
			v.reasons = also(v.reasons, e.notLive(r)...)
		}
	case pengine.Recover:
		v, wish = verdict{Recovering, "will be recovered on " + c.From, e.failed(r)}, "be recovered on "+c.From
		if r.Assigned != nil && r.Assigned.Name != c.From {
			wish = "be recovered from " + c.From + " to " + r.Assigned.Name
			v.outcome, v.reasons = "will "+wish, also(v.reasons, e.moved(r)...)
		}
	case pengine.Restart:
		wish = "restart on " + c.From
		v = verdict{Restarting, "will " + wish, also(e.prompted(r, ordering.Start), e.prompted(r, ordering.Stop)...)}
	case pengine.Reload:
		wish, tasks = "reload on "+c.From, []ordering.Task{ordering.Reload}
		v = verdict{Reloading, "will " + wish, e.prompted(r, ordering.Reload)}
		if len(v.reasons) == 0 {
			v.reasons = e.say(sched.Cause{Kind: sched.DefinitionChanged}, r)
		}
	case pengine.Promote:
		wish, tasks = "be promoted on "+c.To, []ordering.Task{ordering.Start, ordering.Promote}
		v = verdict{Promoting, "will " + wish, e.chosen(instanceOf(r))}
	case pengine.Demote:
		wish, tasks = "be demoted on "+c.From, []ordering.Task{ordering.Demote}
		v = verdict{Demoting, "will " + wish, e.changesRole(r, ordering.Demote)}
	case pengine.Repromote:
		wish, tasks = "be demoted and promoted again on "+c.From, []ordering.Task{ordering.Demote, ordering.Promote}
		v = verdict{Recovering, "will " + wish, also(e.prompted(r, ordering.Demote), e.prompted(r, ordering.Promote)...)}
	}
	var hindrance []*reason
	for _, task := range tasks {
		hindrance = also(hindrance, e.hindered(r, task)...)
	}
	if len(hindrance) == 0 || !c.Blocked && !e.anyStalled(r) {
		v.reasons = also(v.reasons, e.awaitsFencing(r, v.reasons)...)
		return v
	}
	if v.state != Starting && v.state != Promoting {
		for _, motive := range rootsOf(v.reasons) {
			if !includes(rootsOf(hindrance), motive) {
				aside := asides(motive)[0]
				aside.Text = "it is meant to because " + aside.Text
				hindrance = also(hindrance, aside)
			}
		}
	}
	return verdict{Blocked, "cannot " + wish, hindrance}
}

func (e *Explainer) anyStalled(r *sched.Resource) bool {
	for a := range e.w.Graph.Of(r) {
		if !a.Recurring() && a.Task != ordering.Notify && len(e.stalled(a)) > 0 {
			return true
		}
	}
	return false
}

// stopping tells why a primitive stops and does not come back.
func (e *Explainer) stopping(r *sched.Resource) []*reason {
	if r.Assigned == nil {
		return e.leaves(r)
	}
	if reasons := e.hindered(r, ordering.Start); len(reasons) > 0 {
		return reasons
	}
	return also(e.prompted(r, ordering.Stop), e.keptStopped(r)...)
}

// seriousness orders the states of resources, the worst first.
func seriousness(s State) int {
	return slices.Index([]State{Fenced, Blocked, Stopping, Recovering, Stopped, Unpromoted, Restarting, Moving, Demoting, Promoting,
		Reloading, Unmanaged, Unavailable, Unfenced, Starting, Promoted, Running}, s)
}

// judged is a primitive with the verdict on it.
type judged struct {
	*sched.Resource
	verdict
}

// judge returns the verdicts on the primitives in resources. It leaves out the
// surplus instances that are long gone.
func (e *Explainer) judge(resources ...*sched.Resource) (all []judged) {
	for _, r := range resources {
		for leaf := range r.Leaves() {
			if !leaf.Is(sched.Removed) || len(leaf.Active) > 0 || leaf == r && len(resources) == 1 {
				all = append(all, judged{leaf, e.verdictOnPrimitive(leaf)})
			}
		}
	}
	return all
}

// verdictOnAll sums up one resource, or the instances of one.
func (e *Explainer) verdictOnAll(resources []*sched.Resource) verdict {
	r, all := resources[0], e.judge(resources...)
	whole := r.Kind >= sched.Clone || len(resources) > 1
	if len(all) == 0 {
		if collective := collectiveOf(r); collective.Kind >= sched.Clone {
			return verdict{Stopped, "is stopped", []*reason{e.totalLimit(collective)}}
		}
		return verdict{Stopped, "is stopped", e.say(sched.Cause{Kind: sched.NotConfigured, Resource: r}, r)}
	}
	v := e.sumUp(r, all, whole)
	clone := cloneOf(r)
	if !whole || clone == nil || !clone.Is(sched.Promotable) || len(e.hosts(clone)) == 0 {
		return v
	}
	switch p := e.promotion(clone, e.w.Nodes, ""); {
	case p.state == Unpromoted && (!v.notable() || v.state == Starting):
		return verdict{Unpromoted, v.outcome + " but is promoted nowhere", p.reasons}
	case p.state == Unpromoted:
		return verdict{worse(v.state, Unpromoted), v.outcome + ", and is promoted nowhere", also(v.reasons, p.reasons...)}
	case !v.notable():
		return verdict{p.state, v.outcome + " and " + p.outcome, p.reasons}
	}
	return v
}

func worse(a, b State) State {
	if seriousness(b) < seriousness(a) {
		return b
	}
	return a
}

// sumUp makes one verdict of several. They are on the whole of a clone or
// bundle if whole is set.
func (e *Explainer) sumUp(r *sched.Resource, all []judged, whole bool) verdict {
	troubled := only(all, func(j judged) bool { return j.notable() })
	slices.SortStableFunc(troubled, func(a, b judged) int { return seriousness(a.state) - seriousness(b.state) })
	if len(troubled) == 0 {
		return e.settled(r, all[0], whole)
	}
	worst := troubled[0]
	alike := !slices.ContainsFunc(all, func(j judged) bool { return j.outcome != worst.outcome })
	v := verdict{state: worst.state, outcome: worst.outcome}
	if !alike {
		v.outcome = summaryOf(only(troubled, func(j judged) bool { return j.state == worst.state }), len(all), whole)
	}
	for _, part := range partition(troubled, func(j judged) State { return j.state }) {
		var reasons []*reason
		for _, j := range part {
			if len(reasons) == 0 || j.state != Starting {
				reasons = also(reasons, j.reasons...)
			}
		}
		if part[0].state != worst.state {
			link := fact(sched.Member, part[0].Resource, nil, "%s %s", part[0].Name, part[0].outcome)
			reasons = link.onlySince(reasons)
		}
		v.reasons = also(v.reasons, reasons...)
	}
	return v
}

// summaryOf returns the outcome of a group or, if whole is set, of a clone or
// bundle, when some of its primitives are in one state.
func summaryOf(some []judged, total int, whole bool) string {
	s := some[0].state
	var nodes []*sched.Node
	var names []string
	for _, j := range some {
		where := j.Active
		if s == Starting || s == Promoting || s == Blocked && len(where) == 0 {
			where = one(j.Assigned)
		}
		for _, n := range where {
			if n.Guest() && j.Is(sched.Bundled) {
				n = cmp.Or(n.Launcher().CurrentNode(), hostOf(n))
			}
			if !j.Is(sched.Connection) || !j.Is(sched.Bundled) || len(some) == 1 {
				nodes = append(nodes, n)
			}
		}
		names = append(names, j.Name)
	}
	slices.SortFunc(nodes, func(a, b *sched.Node) int { return value.CompareNames(a.Name, b.Name) })
	where := ""
	if nodes = slices.Compact(nodes); len(nodes) > 0 && s == Moving {
		where = " from " + listNodes(nodes)
	} else if len(nodes) > 0 {
		where = " on " + listNodes(nodes)
	}
	switch {
	case len(some) == total || whole && where != "":
		return phrase(s, 1) + where
	case s == Stopped:
		return "runs without " + list(names)
	}
	return "has " + list(names) + " " + string(s) + where
}

// phrase returns what follows a number of subjects that are in a state.
func phrase(s State, subjects int) string {
	switch s {
	case Starting:
		return "will start"
	case Stopping:
		return "will stop"
	case Moving:
		return "will move"
	case Restarting:
		return "will restart"
	case Reloading:
		return "will reload"
	case Recovering:
		return "will be recovered"
	case Promoting:
		return "will be promoted"
	case Demoting:
		return "will be demoted"
	case Fenced, Unfenced:
		return "will be " + string(s)
	case Unpromoted:
		return agree(subjects, "is", "are") + " promoted nowhere"
	}
	return agree(subjects, "is ", "are ") + string(s)
}

// settled explains a resource all of which runs, and stays as it is.
func (e *Explainer) settled(r *sched.Resource, first judged, whole bool) verdict {
	switch {
	case !whole && first.state == Promoted:
		return first.verdict
	case !whole:
		return verdict{Running, first.outcome, e.placed(first.Resource)}
	}
	collective := collectiveOf(r)
	hosts := e.hosts(collective)
	reasons := e.notOn(collective, only(e.candidates(collective), func(n *sched.Node) bool { return !slices.Contains(hosts, n) }))
	if len(reasons) == 0 {
		reasons = []*reason{fact(sched.CloneMax, collective, hosts, "it has an instance for every node, and nothing keeps it off any")}
	}
	return verdict{Running, "runs on " + listNodes(hosts), reasons}
}
