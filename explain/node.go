package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

func (d *diagnosis) verdictOnNode(n *sched.Node) verdict {
	if v := d.verdictOnTrouble(n); v.notable() {
		return v
	}
	var given []string
	for r := range d.w.Primitives() {
		if r.Assigned == n {
			given = append(given, r.Name)
		}
	}
	if len(given) > 0 {
		return verdict{InUse, "is online and is given " + list(given), nil}
	}
	return verdict{Idle, "is online but is given no resources", d.whyShunned(n)}
}

// verdictOnTrouble returns a verdict that is notable if a node is fenced or unavailable.
func (d *diagnosis) verdictOnTrouble(n *sched.Node) verdict {
	var unfencing string
	for _, f := range d.result.Fencings {
		switch {
		case f.Node != n.Name:
		case f.Action == pengine.FenceOn:
			unfencing = f.Reason
		case f.Launcher != "":
			return verdict{Fenced, "will be fenced by stopping " + f.Launcher, d.whyUnclean(n)}
		default:
			return verdict{Fenced, "will be fenced (" + string(f.Action) + ")", d.whyUnclean(n)}
		}
	}
	switch {
	case n.Is(sched.Unclean) && !n.Guest():
		return verdict{Blocked, "stays unclean", also(d.whyUnclean(n), d.whyUnfenceable(n)...)}
	case !n.Available():
		return verdict{Unavailable, "takes no resources", d.whyUnavailable(one(n))}
	case unfencing != "":
		return verdict{Unfenced, "will be unfenced", []*reason{d.unfencingReason(n, unfencing)}}
	}
	return verdict{state: InUse}
}

// unfencingReason tells why a node is given access to shared storage. Why may be empty.
func (d *diagnosis) unfencingReason(n *sched.Node, why string) *reason {
	var changed []*reason
	for _, id := range d.deviceNames() {
		if device := d.named[id][0]; d.w.Def(device).Meta.Get("provides") == "unfencing" {
			roots := rootsOf(d.whyPrompted(device, ordering.Stop))
			changed = also(changed, only(roots, func(root *reason) bool { return root.Kind == model.CauseDefinitionChanged })...)
		}
	}
	return fact(model.CauseFencing, nil, one(n), "%s needs unfencing (%s)", n.Name, cmp.Or(why, "a fence device has changed")).besides(changed...)
}

// whyShunned tells why no resource takes an available node, the commonest cause first.
func (d *diagnosis) whyShunned(n *sched.Node) (reasons []*reason) {
	const most = 5
	var all []*reason
	// Where a fence device runs is of no matter to anyone, unless there is nothing else.
	resources := only(d.w.Resources, func(r *sched.Resource) bool { return !r.Is(sched.FenceDevice) })
	if len(resources) == 0 {
		resources = d.w.Resources
	}
	for _, r := range resources {
		if !r.Is(sched.Removed) && slices.Contains(d.candidates(r), n) {
			all = append(all, rootsOf(d.whyNotOn(r, one(n)))...)
		}
	}
	type sort struct {
		kind                model.CauseKind
		constraint, setting string
	}
	parts := partition(all, func(r *reason) sort { return sort{r.Kind, r.Constraint, r.Setting} })
	slices.SortStableFunc(parts, func(a, b []*reason) int { return cmp.Compare(len(b), len(a)) })
	for i, part := range parts {
		if i == most && !d.all {
			return append(reasons, asides(fact(part[0].Kind, nil, nil, "%s apply to fewer resources", prose.Count(len(parts)-i, "other cause")))...)
		}
		said := *part[0]
		said.roots = []*reason{&said}
		if len(part) > 1 {
			said.detail("The same goes for %s.", prose.Count(len(part)-1, "more resource"))
		}
		reasons = append(reasons, &said)
	}
	if len(reasons) == 0 {
		return []*reason{fact(model.CauseNoUsableNode, nil, one(n), "no resource is configured that could run there")}
	}
	return reasons
}
