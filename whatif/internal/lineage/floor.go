package lineage

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Floor returns a number of nodes such that the failure of fewer cannot lose a service. It
// is 1 where nothing can be said.
//
// The argument is this. While there is quorum and every node can be fenced, the scheduler
// starts a service if a node is left that it and all its partners may use, and the same
// holds for all that it needs. That is so only if nothing else can turn a node down: no
// rival, no promotion, no score that is negative and finite. Those make placement a matter
// of order and of ties, where failing more nodes can even help. So does capacity, but all
// others together can fill only so many nodes.
func (g *Graph) Floor(id string) int {
	if !g.calm {
		return 1
	}
	floor := g.safe
	needed := reach(g.vertices[id], func(v *vertex) []*vertex {
		// It may come to run on any of these, and would then rest on the connection.
		needs := slices.Clip(v.needs)
		for _, node := range v.allowed {
			if carrier := g.carrier(node); carrier != nil {
				needs = append(needs, carrier)
			}
		}
		return needs
	})
	for _, v := range needed {
		floor = min(floor, g.refuges(v))
	}
	return max(floor, 1)
}

// refuges counts the nodes of which any one is enough for a service, if its needs are met.
func (g *Graph) refuges(v *vertex) int {
	if count, known := g.refugesOf[v]; known {
		return count
	}
	together := reach(v, func(v *vertex) []*vertex { return v.partners })
	isPartial := func(v *vertex) bool { return v.isCloned() && len(without(v.allowed, v.Nodes)) > 0 }
	var count int
	switch {
	case slices.ContainsFunc(together, func(v *vertex) bool { return !g.isPlain(v) }):
	case slices.ContainsFunc(together, g.competes):
		isBystander := func(other *vertex) bool { return other.isCloned() && !isPartial(other) && !g.competes(other) }
		if !v.isCloned() && !slices.ContainsFunc(together[1:], func(other *vertex) bool { return !isBystander(other) }) {
			count = g.neverFull(v, common(together))
		}
	case len(v.needs) == 0 && !v.isCloned() || len(together) == 1 && !isPartial(v):
		// What follows a service is given up before the service is.
		count = len(v.allowed)
	case !slices.ContainsFunc(together, isPartial):
		count = len(common(together))
	}
	g.refugesOf[v] = count
	return count
}

// neverFull counts how many of some nodes must have room for a service, wherever the
// others are put.
func (g *Graph) neverFull(v *vertex, nodes []string) int {
	count := len(nodes)
	for _, demand := range v.resource.Utilization {
		own := amount(v.resource.Utilization, demand.Name)
		// The others turn it away from the most nodes if they begin with the smallest.
		var costs []int64
		for _, node := range nodes {
			costs = append(costs, max(amount(g.w.NodeNamed(node).Utilization, demand.Name)-own+1, 0))
		}
		slices.Sort(costs)
		others := g.totalDemand(demand.Name) - max(own, 0)
		for _, cost := range costs {
			others -= cost
			if others >= 0 {
				count--
			}
		}
	}
	return count
}

func (g *Graph) totalDemand(name string) int64 {
	total, known := g.demands[name]
	if !known {
		for r := range g.w.Primitives() {
			total += max(amount(r.Utilization, name), 0)
		}
		g.demands[name] = total
	}
	return total
}

// isPlain reports whether nothing but bans and capacity decides where a service can run.
func (g *Graph) isPlain(v *vertex) bool {
	runs := len(v.Nodes) > 0 && len(without(v.Nodes, v.allowed)) == 0
	if !runs || v.intricate || len(v.resource.Launched) > 0 || slices.ContainsFunc(v.allowed, g.isGuest) {
		return false
	}
	for r := v.resource; r != nil; r = r.Parent {
		if r.Is(sched.Promotable|sched.Bundled|sched.ExclusiveDiscovery|sched.Reconnects) || !r.Is(sched.Critical) || r.Stickiness < 0 {
			return false
		}
		if r.Kind == sched.Clone && (r.Is(sched.Unique) || g.w.Def(r).Meta.Has("clone-min")) {
			return false
		}
		if slices.ContainsFunc(r.Locations, isReluctant) {
			return false
		}
	}
	return true
}

// isReluctant reports whether a location speaks against a node without banning it.
func isReluctant(l *sched.Location) bool {
	return slices.ContainsFunc(l.Scores, func(pair sched.NodeScorePair) bool { return -model.Infinity < pair.Score && pair.Score < 0 })
}

// isCalm reports whether the cluster is free to act, and has no reason of its own to shun
// a node: no failure on record, no health, and no attribute that an agent may change.
func (g *Graph) isCalm() bool {
	status := g.cluster.Status()
	if status.Maintenance || len(status.Failures) > 0 || g.w.HealthMatters || g.cluster.Quorum != nil || !status.Quorum {
		return false
	}
	rules := g.cluster.Rules()
	isSplit := g.cluster.Votes().Present != rules.Count(rules.Found(g.members, true)).Present
	if isSplit || len(g.cluster.OperationTimes) > 0 || slices.ContainsFunc(g.w.Nodes, g.w.HasFailures) {
		return false
	}
	for _, n := range g.w.Nodes {
		if n.Score < 0 || n.Is(sched.NodeMaintenance|sched.Unclean|sched.Pending|sched.ShuttingDown) {
			return false
		}
	}
	for r := range status.All() {
		if r.Kind == pengine.Primitive && (!r.Managed || r.Blocked || r.Failed || r.LockedTo != "") {
			return false
		}
	}
	return len(g.cluster.Agents().Models()) == 0 || !slices.ContainsFunc(g.cluster.Model().Constraints, func(c model.Constraint) bool {
		l, isLocation := c.(*model.Location)
		return isLocation && readsAttribute(l.Rule)
	})
}

// readsAttribute reports whether a rule, which may be nil, reads one that is not built in.
func readsAttribute(rule *model.Rule) bool {
	return rule != nil && (rule.ScoreAttribute != "" || slices.ContainsFunc(rule.Conditions, func(condition model.Condition) bool {
		switch c := condition.(type) {
		case *model.Rule:
			return readsAttribute(c)
		case *model.Expression:
			return !vocab.BuiltInAttributes.Has(c.Attribute)
		}
		return false
	}))
}
