package excerpt

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// This file says when a part is a bystander. Every test errs towards "no", which costs
// only time.

// Possible reports whether a cluster can have bystanders. It has none if resources reach
// each other by anything but constraints and load.
func Possible(w *state.World) bool {
	// Under on-fail=standby, a node's state rests on the history of a resource elsewhere.
	affected := func(n *sched.Node) bool { return n.Score != 0 || n.Is(sched.StandbyOnFail) }
	switch {
	case w.Strategy != model.DefaultStrategy, w.PriorityFencingDelay != 0, w.HealthMatters, w.Unfencing, w.ShutdownLock:
		return false
	case !w.Status.Quorum, w.HasRemoteNodes(), slices.ContainsFunc(w.Nodes, affected):
		return false
	}
	for i := range w.Cluster.Templates {
		if readsRules(&w.Cluster.Templates[i]) {
			return false
		}
	}
	return !hasRules(w.Cluster.ResourceDefaults, w.Cluster.OperationDefaults)
}

func hasRules(all ...model.Sets) bool {
	return slices.ContainsFunc(slices.Concat(all...), func(set model.AttrSet) bool { return set.Rule != nil })
}

// readsRules reports whether a resource's own settings may follow a node attribute.
func readsRules(resource model.Resource) bool {
	if p, ok := resource.(*model.Primitive); ok {
		if slices.ContainsFunc(p.Operations, func(op model.Operation) bool { return hasRules(op.Meta, op.Params) }) {
			return true
		}
	}
	return hasRules(edit.SetsOf(resource))
}

// bystanders says, for the root of each part, whether it is one.
func bystanders(w *state.World, t *ties, aloof Aloof) map[*sched.Resource]bool {
	ruled := map[string]bool{}
	for resource := range w.Cluster.AllResources() {
		ruled[resource.ResourceID()] = readsRules(resource)
	}
	standsBy := map[*sched.Resource]bool{}
	for _, top := range w.Resources {
		standsBy[t.root(top)] = true
	}
	for _, r := range w.All {
		if ruled[r.ConfigName] || !aloof(r.ConfigName) || !staysPut(r) {
			standsBy[t.root(r)] = false
		}
	}
	for _, r := range swayed(w) {
		standsBy[t.root(r)] = false
	}
	return standsBy
}

// swayed lists the resources with a constraint through which another node, or an
// attribute, could decide their place.
//
// The preferences of a dependent count only if they leave a usable node. With nothing
// but mandatory colocations and no dislikes, the node in use is always left, so they
// count whatever other nodes there are.
func swayed(w *state.World) (resources []*sched.Resource) {
	ruled := map[string]bool{}
	for i, constraint := range w.Cluster.Constraints {
		if l, ok := constraint.(*model.Location); ok && l.Rule != nil {
			ruled[w.Cluster.ConstraintName(i)] = true
		}
	}
	dislikes := func(pair sched.NodeScorePair) bool { return pair.Score < 0 && pair.Score > -model.Infinity }
	for _, l := range w.Locations {
		if ruled[l.Cause.Name] || slices.ContainsFunc(l.Scores, dislikes) {
			resources = append(resources, l.Resource)
		}
	}
	for _, c := range w.Colocations.All() {
		// An interleaved instance finds its partner by the ranking of the nodes, and so by load.
		interleaves := c.Dependent.Kind == sched.Clone && c.Dependent.Is(sched.Interleave)
		if c.Score < model.Infinity || c.Attribute != "" && c.Attribute != "#uname" || interleaves {
			resources = append(resources, c.Dependent)
		}
	}
	return resources
}

// staysPut reports whether a resource keeps its place, however the loads change and
// whichever other nodes go.
func staysPut(r *sched.Resource) bool {
	switch {
	case r.Is(sched.Removed) && r.Parent != nil:
		return len(r.Active) == 0 // a spare instance, which only holds the results of probes
	case !r.Is(sched.Managed), r.Is(sched.Removed | sched.Failed | sched.Blocked | sched.FenceDevice | sched.Bundled), r.Stickiness < 0:
		return false
	case r.Kind == sched.Clone:
		return !r.Is(sched.Unique) && r.Limits.NodeMax == 1 && r.Limits.PromotedMax <= 1
	case r.Kind == sched.Group:
		return r.Is(sched.Colocated)
	case r.Launcher != nil, len(r.Launched) > 0, len(r.Utilization) > 0: // a sweep reports the free capacity
		return false
	case len(r.Active) != 1, r.Assigned != r.Active[0], !r.Assigned.Available():
		return false
	case r.Top().Kind == sched.Clone:
		return wantsNoOtherHost(r)
	}
	// With a positive score, staying beats a lighter load.
	return r.AssignedScore > 0 || choices(r) == 1
}

// choices counts the nodes from which a primitive is not barred.
func choices(r *sched.Resource) (count int) {
	for _, score := range r.Allowed.Scores() {
		if score >= 0 {
			count++
		}
	}
	return count
}

// wantsNoOtherHost reports whether an instance was only ever tried on the nodes that its
// clone runs on. It then wins any tie for its own, and is left there in whatever order
// the instances take their turns.
func wantsNoOtherHost(r *sched.Resource) bool {
	return !slices.ContainsFunc(r.Trace.Notes, func(note sched.Note) bool {
		return note.Topic == sched.AboutPlacement && !r.Top().ActiveOn(note.Cause.Node)
	})
}
