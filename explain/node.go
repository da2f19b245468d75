package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Node tells why a node is fenced, or takes no resources.
func (e *Explainer) Node(name string) (*Answer, error) {
	n, err := e.node(name)
	if err != nil {
		return nil, err
	}
	a := e.answer(n.Name, e.verdictOnNode(n))
	switch a.Node = n.Name; a.State {
	case Unavailable:
		a.goal = goal{aim: available, node: n.Name}
	case Idle:
		a.goal = goal{aim: used, node: n.Name}
	}
	return a, nil
}

func (e *Explainer) verdictOnNode(n *sched.Node) verdict {
	if v := e.troubleWith(n); v.notable() {
		return v
	}
	var given []string
	for r := range e.w.Primitives() {
		if r.Assigned == n {
			given = append(given, r.Name)
		}
	}
	if len(given) > 0 {
		return verdict{InUse, "is online and is given " + list(given), nil}
	}
	return verdict{Idle, "is online but is given no resources", e.shunned(n)}
}

// troubleWith returns a verdict that is notable if a node is fenced or unavailable.
func (e *Explainer) troubleWith(n *sched.Node) verdict {
	var unfencing string
	for _, f := range e.result.Fencings {
		switch {
		case f.Node != n.Name:
		case f.Action == pengine.FenceOn:
			unfencing = f.Reason
		case f.Launcher != "":
			return verdict{Fenced, "will be fenced by stopping " + f.Launcher, e.unclean(n)}
		default:
			return verdict{Fenced, "will be fenced (" + string(f.Action) + ")", e.unclean(n)}
		}
	}
	switch {
	case n.Is(sched.Unclean) && !n.Guest():
		return verdict{Blocked, "must be fenced and cannot be", also(e.unclean(n), e.unfenceable(n)...)}
	case !n.Available():
		return verdict{Unavailable, "takes no resources", e.unavailable(one(n))}
	case unfencing != "":
		return verdict{Unfenced, "will be unfenced", []*reason{unfenced(n, unfencing)}}
	}
	return verdict{state: InUse}
}

func unfenced(n *sched.Node, why string) *reason {
	return fact(model.CauseFencing, nil, one(n), "%s needs unfencing (%s)", n.Name, cmp.Or(why, "a fence device has changed"))
}

// shunned tells why no resource takes an available node, the commonest cause first.
func (e *Explainer) shunned(n *sched.Node) (reasons []*reason) {
	const most = 5
	var all []*reason
	for _, r := range e.w.Resources {
		if !r.Is(sched.Removed) && slices.Contains(e.candidates(r), n) {
			all = append(all, rootsOf(e.notOn(r, one(n)))...)
		}
	}
	type sort struct {
		kind                model.CauseKind
		constraint, setting string
	}
	parts := partition(all, func(r *reason) sort { return sort{r.Kind, r.Constraint, r.Setting} })
	slices.SortStableFunc(parts, func(a, b []*reason) int { return cmp.Compare(len(b), len(a)) })
	for i, part := range parts {
		if i == most && !e.all {
			return append(reasons, asides(fact(part[0].Kind, nil, nil, "%s apply to fewer resources", prose.Count(len(parts)-i, "other cause")))...)
		}
		said := *part[0]
		if said.roots = []*reason{&said}; len(part) > 1 {
			said.detail("The same goes for %s.", prose.Count(len(part)-1, "more resource"))
		}
		reasons = append(reasons, &said)
	}
	if len(reasons) == 0 {
		return []*reason{fact(model.CauseNoUsableNode, nil, one(n), "no resource is configured that could run there")}
	}
	return reasons
}
