package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Promotion tells why a resource is promoted where it is, or nowhere. Given a
// node, which may be empty, it tells why it is or is not promoted there.
func (e *Explainer) Promotion(resource, node string) (*Answer, error) {
	found, err := e.resources(resource)
	if err != nil {
		return nil, err
	}
	r := found[0]
	clone, nodes := cloneOf(r), e.w.Nodes
	if node != "" {
		n, err := e.node(node)
		if err != nil {
			return nil, err
		}
		node, nodes = n.Name, one(n)
	}
	var v verdict
	switch {
	case clone == nil || !clone.Is(sched.Promotable):
		v = verdict{Unpromoted, "is not promoted", []*reason{e.notPromotable(r, clone)}}
	case resource != r.ConfigName && node == "":
		v = e.promotionOfInstance(instanceOf(r))
	default:
		v = e.promotion(clone, nodes, node)
	}
	a := e.answer(resource, v)
	a.Resource, a.Node = resource, node
	if v.state == Unpromoted || v.state == Blocked {
		a.goal = goal{aim: promoted, resource: r.ConfigName, node: node}
	}
	if resource != r.ConfigName && node == "" && r.PlannedNode() != nil {
		a.goal.node = hostOf(r.PlannedNode()).Name
	}
	return a, nil
}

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

func (e *Explainer) promotedOn(r *sched.Resource) (nodes []*sched.Node) {
	for _, instance := range promotedInstances(r) {
		nodes = append(nodes, hostOf(instance.PlannedNode()))
	}
	return nodes
}

func (e *Explainer) notPromotable(r, clone *sched.Resource) *reason {
	if clone == nil {
		return fact(model.CauseMetaAttribute, r, nil, "%s is not in a promotable clone", r.Top().Name).setting("promotable")
	}
	said := fact(model.CauseMetaAttribute, clone.Top(), nil, "%s does not have promotable=true", clone.Top().Name).setting("promotable")
	if clone.Parent != nil {
		said.Text, said.Setting = clone.Parent.Name+" has no promoted-max", "promoted-max"
		return said
	}
	return e.noteMisplaced(said, clone, "promotable").mendedBy(func() []remedy { return []remedy{e.setMeta(clone.Name, "promotable", "true")} })
}

// promotion judges a clone's promotion on some nodes: all, or the one named.
func (e *Explainer) promotion(clone *sched.Resource, nodes []*sched.Node, named string) verdict {
	chosen := only(promotedInstances(clone), func(instance *sched.Resource) bool { return isOn(instance, nodes) })
	if len(chosen) == 0 && named != "" {
		return verdict{Unpromoted, "is not promoted on " + named, e.notPromotedOn(clone, nodes)}
	}
	if len(chosen) == 0 {
		return verdict{Unpromoted, "is promoted nowhere", e.notPromotedOn(clone, nil)}
	}
	var hosts []*sched.Node
	v := verdict{state: Promoted}
	for _, instance := range chosen {
		own := e.promotionOfInstance(instance)
		if own.state == Blocked {
			return own
		}
		if hosts, v.reasons = append(hosts, hostOf(instance.PlannedNode())), also(v.reasons, own.reasons...); own.state == Promoting {
			v.state = Promoting
		}
	}
	if v.outcome = "is promoted on " + listNodes(hosts); v.state == Promoting {
		v.outcome = "will be promoted on " + listNodes(hosts)
	}
	return v
}

func (e *Explainer) promotionOfInstance(instance *sched.Resource) verdict {
	n := hostOf(instance.PlannedNode())
	if n == nil || instance.OverallNextRole() != sched.Promoted {
		return verdict{Unpromoted, "is not promoted", e.passedOver(instance)}
	}
	for leaf := range instance.Leaves() {
		if leaf.Is(sched.Blocked) {
			return verdict{Blocked, "is stuck in the promoted role on " + n.Name, e.unmanaged(leaf)}
		}
		if hindrance := e.hindered(leaf, ordering.Promote); len(hindrance) > 0 {
			return verdict{Blocked, "cannot be promoted on " + n.Name, hindrance}
		}
	}
	if instance.OverallRole() == sched.Promoted && instance.ActiveOn(instance.PlannedNode()) {
		return verdict{Promoted, "is promoted on " + n.Name, e.chosen(instance)}
	}
	return verdict{Promoting, "will be promoted on " + n.Name, e.chosen(instance)}
}
