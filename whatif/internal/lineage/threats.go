package lineage

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/pengine"
)

// Outcome has the places, after a failure, of the services that it changed.
type Outcome map[string]Places

// Places are the nodes on which a service has each role.
type Places struct{ Running, Promoted []string }

// places returns the nodes that a service runs on, and those it is promoted on.
func (o Outcome) places(v *vertex) (running, promoted []string) {
	if places, changed := o[v.ID]; changed {
		return places.Running, places.Promoted
	}
	return v.Nodes, v.Promoted
}

// supports returns a service, and all that decide whether it goes on running.
func (g *Graph) supports(id string, after Outcome) []*vertex {
	return reach(g.vertices[id], func(v *vertex) []*vertex {
		next := slices.Concat(v.needs, v.rivals)
		running, _ := after.places(v)
		for _, node := range running {
			if carrier := g.carrier(node); carrier != nil {
				next = append(next, carrier)
			}
		}
		return next
	})
}

// Cuts returns the sets of nodes without which a service, or something that it needs, has
// nowhere to run.
func (g *Graph) Cuts(id string) (cuts [][]string) {
	for _, v := range g.supports(id, nil) {
		needed := reach(v, func(v *vertex) []*vertex {
			return slices.DeleteFunc(slices.Clone(v.needs), func(need *vertex) bool { return !slices.Contains(v.partners, need) })
		})
		together := reach(v, func(v *vertex) []*vertex { return v.partners })
		for _, nodes := range [][]string{v.allowed, common(needed), common(together)} {
			cuts = append(cuts, g.beneath(nodes, nil))
		}
	}
	return cuts
}

// Threats returns the ways to go on from a failure that a service has survived: each also
// takes away one thing that it survived by.
func (g *Graph) Threats(id string, failed []string, after Outcome) (threats [][]string) {
	for _, v := range g.supports(id, after) {
		running, promoted := after.places(v)
		threats = append(threats, union(failed, g.beneath(running, after)), union(failed, g.beneath(promoted, after)))
		for _, node := range running {
			if cut := g.disarming[node]; cut != nil {
				threats = append(threats, union(failed, cut))
			}
		}
	}
	return slices.DeleteFunc(threats, func(threat []string) bool { return len(threat) == len(failed) })
}

// Strandings returns the sets that take away quorum together with the nodes of a service,
// or of something that it needs. They matter where the loss of quorum alone stops nothing.
func (g *Graph) Strandings(id string) (sets [][]string) {
	for _, v := range g.supports(id, nil) {
		sets = append(sets, g.Brink(g.beneath(v.Nodes, nil)), g.Brink(g.beneath(v.Promoted, nil)))
	}
	return sets
}

// beneath replaces each guest node, which cannot fail by itself, with its host.
func (g *Graph) beneath(nodes []string, after Outcome) (hosts []string) {
	for _, node := range nodes {
		if !g.isGuest(node) {
			hosts = append(hosts, node)
		} else if launcher := g.carrier(node); launcher != nil {
			running, _ := after.places(launcher)
			hosts = append(hosts, slices.DeleteFunc(slices.Clone(running), g.isGuest)...)
		}
	}
	return services.Sorted(hosts)
}

// Squeezes returns, for each kind of capacity that a service depends on, the order in which
// nodes must fail to leave the least of it. If aimed, the nodes of what needs it go first,
// and those that it may not use are spared.
func (g *Graph) Squeezes(id string, aimed bool) (orders [][]string) {
	for _, v := range g.supports(id, nil) {
		if !g.competes(v) {
			continue
		}
		for _, demand := range v.resource.Utilization {
			var order []string
			if aimed {
				order = g.beneath(v.Nodes, nil)
			}
			for _, node := range g.largestFirst(demand.Name) {
				if !slices.Contains(order, node) && (!aimed || slices.Contains(v.allowed, node)) {
					order = append(order, node)
				}
			}
			if !slices.ContainsFunc(orders, func(other []string) bool { return slices.Equal(other, order) }) {
				orders = append(orders, order)
			}
		}
	}
	return orders
}

// largestFirst returns the nodes that have some of a capacity to lose.
func (g *Graph) largestFirst(name string) []string {
	if names, known := g.largest[name]; known {
		return names
	}
	nodes := slices.DeleteFunc(slices.Clone(g.cluster.Status().Nodes), func(n pengine.NodeStatus) bool {
		return !n.Online || n.Standby || n.Kind == pengine.GuestNode || amount(n.Capacity, name) <= 0
	})
	slices.SortStableFunc(nodes, func(a, b pengine.NodeStatus) int {
		return cmp.Compare(amount(b.Capacity, name), amount(a.Capacity, name))
	})
	for _, n := range nodes {
		g.largest[name] = append(g.largest[name], n.Name)
	}
	return g.largest[name]
}

func union(a, b []string) []string { return services.Sorted(slices.Concat(a, b)) }

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
