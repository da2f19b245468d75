package colocation

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Match says which instance of a collective can be paired with a resource.
type Match struct {
	// Current pairs by where things run, rather than by where they will.
	Current bool
	// Role, unless Unknown, is the next role that the instance must have.
	Role sched.Role
}

func (m Match) nodeOf(r *sched.Resource) *sched.Node {
	if m.Current {
		return r.SoleActiveNode()
	}
	return r.PlannedNode()
}

// Find returns the first instance of collective that is on r's node or, if r has
// none, on the best of r's nodes that has one. It returns nil if there is none.
func (m Match) Find(r, collective *sched.Resource, placer Placer) *sched.Resource {
	instances := collective.Instances()
	if n := m.nodeOf(r); n != nil {
		return m.on(n, instances)
	}
	// The best node of all nearly always has one.
	if best := placer.BestNode(r, nil); best != nil {
		if partner := m.on(best, instances); partner != nil {
			return partner
		}
	}
	return m.Finder(collective, placer)(r)
}

// Finder returns a function that does what Find does, and is faster for many
// resources. It is good until an instance of collective changes.
func (m Match) Finder(collective *sched.Resource, placer Placer) func(r *sched.Resource) *sched.Resource {
	var byNode []*sched.Resource
	for _, instance := range slices.Backward(collective.Instances()) {
		if n := m.nodeOf(instance); n != nil && m.admits(instance) {
			byNode = append(byNode, make([]*sched.Resource, max(int(n.ID)+1-len(byNode), 0))...)
			byNode[n.ID] = instance
		}
	}
	hosts := func(n *sched.Node) bool { return int(n.ID) < len(byNode) && byNode[n.ID] != nil }
	return func(r *sched.Resource) *sched.Resource {
		n := m.nodeOf(r)
		// In a cold start there are no hosts, and ranking the nodes would be wasted.
		if n == nil && byNode != nil {
			n = placer.BestNode(r, hosts)
		}
		if n == nil || !hosts(n) {
			return nil
		}
		return byNode[n.ID]
	}
}

func (m Match) admits(instance *sched.Resource) bool {
	return !instance.Any(sched.Blocked) && (m.Role == sched.Unknown || instance.OverallNextRole() == m.Role)
}

func (m Match) on(n *sched.Node, instances []*sched.Resource) *sched.Resource {
	for _, instance := range instances {
		if m.nodeOf(instance) == n && m.admits(instance) {
			return instance
		}
	}
	return nil
}

func (a application) fromClone(dependent, clone *sched.Resource) model.Score {
	if clone.Is(sched.Promotable) && a.PrimaryRole != sched.Unknown {
		if !dependent.Is(sched.Decided) {
			a.followRole(dependent, clone)
			return 0
		}
		if a.DependentRole == sched.Promoted {
			return a.rankByRole(dependent, clone)
		}
	}
	switch {
	case a.interleaves(clone):
		return a.fromPartner(dependent, clone, Match{}.Find(dependent, clone, a.placer))
	case a.Score >= model.Infinity:
		var hosts sched.NodeSet
		for _, instance := range clone.Children {
			if n := instance.PlannedNode(); n != nil && !instance.Any(sched.Blocked) {
				hosts.Add(n)
			}
		}
		a.confine(dependent, clone, &hosts)
		return 0
	}
	return a.fromEach(dependent, clone.Children)
}

func (a application) interleaves(clone *sched.Resource) bool {
	if a.Dependent.Kind < sched.Clone || !a.Dependent.Is(sched.Interleave) {
		return false
	}
	if a.Dependent.Limits.NodeMax != clone.Limits.NodeMax {
		a.placer.Warn(model.Warning{
			Kind: model.Conflict, Element: a.ID,
			Message: a.Dependent.Name + " and " + clone.Name + " cannot be interleaved: they allow different numbers of instances on a node",
		})
		return false
	}
	return true
}

// fromPartner follows the one instance that dependent is paired with, if any.
func (a application) fromPartner(dependent, collective, partner *sched.Resource) model.Score {
	if partner != nil {
		return a.toPrimitive(dependent, partner)
	}
	if a.Score >= model.Infinity {
		a.placer.AssignNowhere(dependent, sched.Cause{Kind: model.CauseNoPartner, Name: a.ID, Resource: collective})
	}
	return 0
}

// confine bans dependent from all but the given nodes. Node attributes play no
// part here.
func (a application) confine(dependent, primary *sched.Resource, hosts *sched.NodeSet) {
	for _, n := range a.nodes {
		if !hosts.Has(n) {
			dependent.Allowed.Ban(n, a.cause(primary))
		}
	}
}

// followRole scores the nodes of the instances that will have the primary role.
func (a application) followRole(dependent, clone *sched.Resource) {
	mandatory := a.Score >= model.Infinity
	if mandatory && a.DependentRole == sched.Promoted && a.PrimaryRole == sched.Promoted {
		return // the dependent may still run unpromoted
	}
	table, places := &dependent.Allowed, a.Colocation.places
	var hosts sched.NodeSet
	for i := len(clone.Children) - 1; i >= 0 && mandatory; i-- {
		instance := clone.Children[i]
		host := instance.PlannedNode()
		if host == nil || instance.OverallNextRole() != a.PrimaryRole || hosts.Has(host) {
			continue
		}
		hosts.Add(host)
		for leaf := range instance.Leaves() {
			// Pacemaker adds the instance's own score for the node, not the
			// colocation's.
			if leaf.Assigned != nil && table.Has(host) {
				table.Add(host, leaf.AssignedScore, a.cause(instance))
				break
			}
		}
	}
	if mandatory {
		a.confine(dependent, clone, &hosts)
		return
	}
	for _, instance := range clone.Children {
		host := instance.PlannedNode()
		if host == nil || instance.OverallNextRole() != a.PrimaryRole {
			continue
		}
		for _, n := range a.nodes {
			if table.Has(n) && places.of(n, dependent) == places.of(host, clone) {
				table.Add(n, a.Score, a.cause(instance))
			}
		}
	}
}

// rankByRole favours promoting dependent beside an instance in the primary role.
func (a application) rankByRole(dependent, clone *sched.Resource) model.Score {
	if partner := (Match{Role: a.PrimaryRole}).Find(dependent, clone, a.placer); partner != nil {
		dependent.AddPriority(a.Score, a.cause(partner))
		return a.Score
	}
	if a.Score < model.Infinity {
		return 0
	}
	dependent.AddPriority(-model.Infinity, a.cause(clone))
	return -model.Infinity
}

func (a application) fromBundle(dependent, bundle *sched.Resource) model.Score {
	switch {
	case a.Dependent.Kind >= sched.Clone:
		// A collective always pairs up with a bundle, whatever interleave says.
		return a.fromPartner(dependent, bundle, a.containerFor(dependent, bundle))
	case a.Score < model.Infinity:
		return a.fromEach(dependent, bundle.Instances())
	}
	var hosts sched.NodeSet
	for _, replica := range bundle.Replicas {
		promoted := replica.Instance != nil && replica.Instance.NextRole == sched.Promoted
		if c := replica.Container; c.Assigned != nil && !c.Is(sched.Blocked) && (promoted || a.PrimaryRole != sched.Promoted) {
			hosts.Add(c.Assigned)
		}
	}
	a.confine(dependent, bundle, &hosts)
	return 0
}

// containerFor is like [Match.Find], but sees a bundle node as its host.
func (a application) containerFor(dependent, bundle *sched.Resource) *sched.Resource {
	hostOf := func(n *sched.Node) *sched.Node {
		if n != nil && n.Guest() && n.Connection.Is(sched.Bundled) {
			return n.Launcher().Assigned
		}
		return n
	}
	containers := bundle.Instances()
	if host := hostOf(dependent.Assigned); host != nil {
		return Match{}.on(host, containers)
	}
	containerOn := func(n *sched.Node) *sched.Resource {
		if host := hostOf(n); host != nil {
			return Match{}.on(host, containers)
		}
		return nil
	}
	return containerOn(a.placer.BestNode(dependent, func(n *sched.Node) bool { return containerOn(n) != nil }))
}
