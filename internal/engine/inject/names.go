package inject

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func nodeNamed(w *state.World, name string) (*sched.Node, error) {
	if n := w.NodeNamed(name); n != nil {
		return n, nil
	}
	return nil, model.UnknownName(model.NodeName, name, w.NodeNames())
}

// named returns the resource with an ID or, in a clone, all that were made from it.
func named(w *state.World, id string) ([]*sched.Resource, error) {
	var found []*sched.Resource
	for _, r := range w.All {
		if r.Name == id || r.ConfigName == id {
			found = append(found, r)
		}
	}
	if found == nil {
		return nil, model.UnknownName(model.ResourceName, id, w.ResourceNames())
	}
	return found, nil
}

// configured returns a resource that can be edited under its ConfigName.
func configured(w *state.World, id string) (*sched.Resource, error) {
	found, err := named(w, id)
	if err != nil {
		return nil, err
	}
	for r := range w.Cluster.AllResources() {
		if r.ResourceID() == id {
			return found[0], nil
		}
	}
	if whole := found[0].Top(); whole != found[0] && !whole.Is(sched.Removed) {
		return nil, fmt.Errorf("%s has no configuration of its own: name %s", id, whole.ConfigName)
	}
	return nil, fmt.Errorf("%s is not in the configuration", id)
}

// placed returns the resource that a location must name to place the one with an
// ID: the clone or bundle that it is in, if any.
func placed(w *state.World, id string) (*sched.Resource, error) {
	r, err := configured(w, id)
	if err == nil && r.Top().Kind != sched.Group {
		r = r.Top()
	}
	return r, err
}

// service returns the clone inside a bundle, or any other resource itself.
func service(r *sched.Resource) *sched.Resource {
	if r.Kind == sched.Bundle && r.InnerClone() != nil {
		return r.InnerClone()
	}
	return r
}

func promotable(r *sched.Resource) bool { return service(r).Is(sched.Promotable) }

// host returns the node that runs the container of a bundle's node, or else the
// node itself.
func host(n *sched.Node) *sched.Node {
	if launcher := n.Launcher(); launcher != nil && launcher.Top().Kind == sched.Bundle && len(launcher.Active) > 0 {
		return launcher.Active[0]
	}
	return n
}

// soleNode returns the one node where a resource runs, or is promoted.
func soleNode(r *sched.Resource, promoted bool) (*sched.Node, error) {
	var nodes []*sched.Node
	for leaf := range service(r).Leaves() {
		for _, n := range leaf.Active {
			if (!promoted || leaf.Role == sched.Promoted) && !slices.Contains(nodes, host(n)) {
				nodes = append(nodes, host(n))
			}
		}
	}
	if len(nodes) == 1 {
		return nodes[0], nil
	}
	doing := "running"
	if promoted {
		doing = "promoted"
	}
	return nil, fmt.Errorf("%s is %s on %d nodes, so a node must be named", r.ConfigName, doing, len(nodes))
}
