package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// cloneOf returns the clone that r is, is in or, for a bundle, holds; or nil.
func cloneOf(r *sched.Resource) *sched.Resource {
	if clone := r.Outermost(); clone.Kind == sched.Clone {
		return clone
	}
	return r.Top().InnerClone()
}

// instanceOf returns the child of a clone that r is or is in.
func instanceOf(r *sched.Resource) *sched.Resource {
	if r.Parent != nil && r.Parent.Kind == sched.Group {
		return r.Parent
	}
	return r
}

// hostOf sees through the node of a bundle's replica to the node that runs it.
func hostOf(n *sched.Node) *sched.Node {
	if n != nil && n.Guest() && n.Connection.Is(sched.Bundled) && n.Launcher().Assigned != nil {
		return n.Launcher().Assigned
	}
	return n
}

func isOn(r *sched.Resource, nodes []*sched.Node) bool {
	for leaf := range r.Leaves() {
		if slices.Contains(nodes, leaf.Assigned) || slices.Contains(nodes, hostOf(leaf.Assigned)) {
			return true
		}
	}
	return false
}

func promotedInstances(r *sched.Resource) []*sched.Resource {
	clone := cloneOf(r)
	if clone == nil {
		return nil
	}
	return only(clone.Children, func(instance *sched.Resource) bool {
		return instance.OverallNextRole() == sched.Promoted && instance.PlannedNode() != nil
	})
}

func (d *diagnosis) promotedOn(r *sched.Resource) (nodes []*sched.Node) {
	for _, instance := range promotedInstances(r) {
		nodes = append(nodes, hostOf(instance.PlannedNode()))
	}
	return nodes
}

// hostsIn is like hosts, for the instances of r that are to have a role.
func (d *diagnosis) hostsIn(r *sched.Resource, role sched.Role) []*sched.Node {
	if r.Kind == sched.Primitive || role < sched.Unpromoted {
		return d.hosts(r)
	}
	promoted := d.promotedOn(r)
	if role == sched.Promoted {
		return promoted
	}
	return only(d.hosts(r), func(n *sched.Node) bool { return !slices.Contains(promoted, n) })
}

func (d *diagnosis) notPromotableReason(r, clone *sched.Resource) *reason {
	if clone == nil {
		return fact(model.CauseMetaAttribute, r, nil, "%s is not in a promotable clone", r.Top().Name).setting("promotable")
	}
	said := fact(model.CauseMetaAttribute, clone.Top(), nil, "%s does not have promotable=true", clone.Top().Name).setting("promotable")
	if clone.Parent != nil {
		said.Text, said.Setting = clone.Parent.Name+" has no promoted-max", "promoted-max"
		return said
	}
	return d.noteMisplaced(said, clone, "promotable").mendedBy(func() []remedy { return d.mender().makePromotable(clone) })
}

// verdictOnPromotion judges a clone's promotion on some nodes: all, or the one named.
func (d *diagnosis) verdictOnPromotion(clone *sched.Resource, nodes []*sched.Node, named string) verdict {
	chosen := only(promotedInstances(clone), func(instance *sched.Resource) bool { return isOn(instance, nodes) })
	if len(chosen) == 0 && named != "" {
		return verdict{Unpromoted, "is not promoted on " + named, d.whyNotPromotedOn(clone, nodes)}
	}
	if len(chosen) == 0 {
		return verdict{Unpromoted, "is promoted nowhere", d.whyNotPromotedOn(clone, nil)}
	}
	var hosts []*sched.Node
	v := verdict{state: Promoted}
	for _, instance := range chosen {
		own := d.verdictOnInstancePromotion(instance)
		if own.state == Blocked {
			return own
		}
		hosts = append(hosts, hostOf(instance.PlannedNode()))
		v.reasons = also(v.reasons, own.reasons...)
		if own.state == Promoting {
			v.state = Promoting
		}
	}
	v.outcome = "is promoted on " + listNodes(hosts)
	if v.state == Promoting {
		v.outcome = "will be promoted on " + listNodes(hosts)
	}
	return v
}

func (d *diagnosis) verdictOnInstancePromotion(instance *sched.Resource) verdict {
	n := hostOf(instance.PlannedNode())
	if n == nil || instance.OverallNextRole() != sched.Promoted {
		return verdict{Unpromoted, "is not promoted", d.whyPassedOver(instance)}
	}
	for leaf := range instance.Leaves() {
		if leaf.Is(sched.Blocked) {
			return verdict{Blocked, "is stuck in the promoted role on " + n.Name, d.whyUnmanaged(leaf)}
		}
		if hindrance := d.whyHindered(leaf, ordering.Promote); len(hindrance) > 0 {
			return verdict{Blocked, "cannot be promoted on " + n.Name, hindrance}
		}
	}
	if instance.OverallRole() == sched.Promoted && instance.ActiveOn(instance.PlannedNode()) {
		return verdict{Promoted, "is promoted on " + n.Name, d.whyChosen(instance)}
	}
	return verdict{Promoting, "will be promoted on " + n.Name, d.whyChosen(instance)}
}

// verdictOnRole judges the promotion of a resource on a node or, if that is nil, anywhere.
func (d *diagnosis) verdictOnRole(name string, n *sched.Node) verdict {
	r := d.named[name][0]
	switch clone := cloneOf(r); {
	case clone == nil || !clone.Is(sched.Promotable):
		return verdict{Unpromoted, "is not promoted", []*reason{d.notPromotableReason(r, clone)}}
	case n != nil:
		return d.verdictOnPromotion(clone, one(n), n.Name)
	case name != r.ConfigName:
		return d.verdictOnInstancePromotion(instanceOf(r))
	default:
		return d.verdictOnPromotion(clone, d.w.Nodes, "")
	}
}
