package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// seriousness orders the states of resources, the worst first.
func seriousness(s State) int {
	return slices.Index([]State{RunningTwice, LeftToChance, Fenced, Restless, Blocked, Stopping, Recovering, Stopped, Unpromoted, Restarting, Moving, Demoting, Promoting,
		Reloading, Unmanaged, Unavailable, Unfenced, Starting, Promoted, Running}, s)
}

// judged is a primitive with the verdict on it.
type judged struct {
	*sched.Resource
	verdict
}

// verdictsWithin returns the verdicts on the primitives in resources. It leaves out the
// surplus instances that are long gone, and the spare ones unless one is all that is asked about.
func (d *diagnosis) verdictsWithin(resources ...*sched.Resource) (all []judged) {
	for _, r := range resources {
		for leaf := range r.Leaves() {
			isAsked := r.Kind < sched.Clone && len(resources) == 1
			if leaf.Is(sched.Removed) && len(leaf.Active) == 0 && (leaf != r || !isAsked) {
				continue
			}
			if j := (judged{leaf, d.verdictOnPrimitive(leaf)}); isAsked || !d.isSpare(j) {
				all = append(all, j)
			}
			d.forgetPartial()
		}
	}
	return all
}

// isSpare reports whether a primitive is in an instance that an anonymous clone, which runs,
// is not meant to have: by default there is one for each node, however few it may use.
func (d *diagnosis) isSpare(j judged) bool {
	clone := j.Top()
	if j.state != Stopped || clone.Kind != sched.Clone || j.Is(sched.Unique) || instanceOf(j.Resource).PlannedNode() != nil {
		return false
	}
	runs := slices.ContainsFunc(clone.Children, func(instance *sched.Resource) bool { return instance.PlannedNode() != nil })
	return runs && !slices.ContainsFunc(rootsOf(j.reasons), func(root *reason) bool { return !d.isByDesign(root) })
}

// isByDesign reports whether a root cause merely says which nodes a clone is for.
func (d *diagnosis) isByDesign(root *reason) bool {
	switch root.Kind {
	case model.CauseCloneMax, model.CauseCloneNodeMax, model.CauseExclusiveLocation, model.CauseRemoteNode, model.CauseReplicaNode, model.CauseNoUsableNode:
		return true
	case model.CauseClusterOption:
		return root.Setting == "symmetric-cluster"
	case model.CauseLocationConstraint:
		// What a rule's attribute stands for is a root of its own, if an agent writes it.
		return !vocab.IsMoveOrBan(root.Constraint) && !vocab.IsDRBDFence(root.Constraint)
	}
	return false
}

// verdictOnAll sums up one resource, or the instances of one.
func (d *diagnosis) verdictOnAll(resources []*sched.Resource) verdict {
	r, all := resources[0], d.verdictsWithin(resources...)
	whole := r.Kind >= sched.Clone || len(resources) > 1
	if len(all) == 0 {
		if collective := collectiveOf(r); collective.Kind >= sched.Clone {
			return verdict{Stopped, "is stopped", []*reason{d.totalLimitReason(collective)}}
		}
		return verdict{Stopped, "is stopped", d.reasonsFor(sched.Cause{Kind: model.CauseNotConfigured, Resource: r}, r)}
	}
	v := d.verdictOfParts(r, all, whole)
	clone := cloneOf(r)
	if !whole || clone == nil || !clone.Is(sched.Promotable) || len(d.hosts(clone)) == 0 {
		return v
	}
	switch p := d.verdictOnPromotion(clone, d.w.Nodes, ""); {
	case p.state == Unpromoted && (!v.notable() || v.state == Starting):
		return verdict{Unpromoted, v.outcome + " but is promoted nowhere", p.reasons}
	case p.state == Unpromoted && v.state == Stopped: // which only some instances are
		return verdict{Unpromoted, v.outcome + ", and is promoted nowhere", also(p.reasons, v.reasons...)}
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

// verdictOfParts makes one verdict of several. They are on the whole of a clone or
// bundle if whole is set.
func (d *diagnosis) verdictOfParts(r *sched.Resource, all []judged, whole bool) verdict {
	troubled := only(all, func(j judged) bool { return j.notable() })
	slices.SortStableFunc(troubled, func(a, b judged) int { return seriousness(a.state) - seriousness(b.state) })
	if len(troubled) == 0 {
		return d.verdictOnSteady(r, all[0], whole)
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
			if part[0].state == Promoting && whole {
				v.outcome += " and " + summaryOf(part, len(all), whole)
			}
			link := fact(model.CauseMember, part[0].Resource, nil, "%s %s", part[0].Name, part[0].outcome)
			reasons = link.onlySince(reasons)
		}
		v.reasons = also(v.reasons, reasons...)
	}
	// Who asks about a whole clone knows that its instances keep apart.
	v.reasons = only(v.reasons, func(r *reason) bool { return !whole || !r.aside || r.Kind != model.CauseCloneNodeMax })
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
	nodes = slices.Compact(nodes)
	if len(nodes) > 0 && s == Moving {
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
	case RunningTwice:
		return prose.Agree(subjects, "runs", "run") + " twice"
	case LeftToChance:
		return prose.Agree(subjects, "is", "are") + " left to chance"
	case Restless:
		return prose.Agree(subjects, "never comes", "never come") + " to rest"
	case Fenced, Unfenced:
		return "will be " + string(s)
	case Unpromoted:
		return prose.Agree(subjects, "is", "are") + " promoted nowhere"
	}
	return prose.Agree(subjects, "is ", "are ") + string(s)
}

// verdictOnSteady explains a resource all of which runs, and stays as it is.
func (d *diagnosis) verdictOnSteady(r *sched.Resource, first judged, whole bool) verdict {
	switch {
	case !whole && first.state == Promoted:
		return first.verdict
	case !whole:
		return verdict{Running, first.outcome, d.whyPlaced(first.Resource)}
	}
	collective := collectiveOf(r)
	hosts := d.hosts(collective)
	reasons := d.whyNotOn(collective, only(d.candidates(collective), func(n *sched.Node) bool { return !slices.Contains(hosts, n) }))
	if len(reasons) == 0 {
		reasons = []*reason{fact(model.CauseCloneMax, collective, hosts, "it has an instance for every node, and nothing keeps it off any")}
	}
	return verdict{Running, "runs on " + listNodes(hosts), reasons}
}
