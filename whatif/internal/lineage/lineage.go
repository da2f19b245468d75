// Package lineage tells what the survival of each service rests on: the nodes that may run
// it, the services that it needs, quorum, and fencing. From that it proposes the failures
// that are worth trying, and says how few nodes cannot be enough.
//
// It judges no failure. Only the live cluster does.
package lineage

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Graph is the lineage of a cluster at rest. It is not safe for concurrent use.
type Graph struct {
	cluster *live.Cluster
	w       *state.World
	// members are the cluster nodes that are alive.
	members  []string
	vertices map[string]*vertex
	// disarming has, for a node, a set whose failure leaves that node unfenced, unless
	// that takes as many as there are cluster nodes.
	disarming map[string][]string
	// safe is how many nodes must fail, at the least, before quorum or fencing gives way.
	safe int
	calm bool

	// These keep answers that many services share.
	largest   map[string][]string
	demands   map[string]int64
	refugesOf map[*vertex]int
}

// vertex is one service.
type vertex struct {
	*services.Service
	// resource is its primitive or, if it is cloned, one of its instances.
	resource *sched.Resource
	// allowed are the usable nodes on which its locations let it run.
	allowed []string
	// needs must run for it to run. It has to share a node with its partners, and must
	// not with its rivals.
	needs, partners, rivals []*vertex
	// intricate is set if a constraint bears on it that [Graph.Floor] cannot reason about.
	intricate bool
}

func (v *vertex) isCloned() bool { return v.resource.Top().Kind >= sched.Clone }

// Of works out the lineage of a cluster.
func Of(ctx context.Context, cluster *live.Cluster) *Graph {
	g := &Graph{
		cluster: cluster, w: cluster.Constrained(ctx), members: cluster.Members(),
		vertices: map[string]*vertex{}, largest: map[string][]string{}, demands: map[string]int64{}, refugesOf: map[*vertex]int{},
	}
	for _, service := range cluster.Services().Services {
		r := g.w.Cloned(service.ID)
		if r == nil {
			r = g.w.Find(service.ID)
		}
		g.vertices[service.ID] = &vertex{Service: service, resource: r, allowed: g.allowedFor(r)}
	}
	for resource := range cluster.Model().AllResources() {
		if group, ok := resource.(*model.Group); ok {
			g.linkGroup(group)
		}
	}
	for _, constraint := range cluster.Model().Constraints {
		switch c := constraint.(type) {
		case *model.Colocation:
			g.linkColocation(c)
		case *model.Order:
			g.linkOrder(c)
		}
	}
	g.surveyDefences()
	g.calm = g.isCalm()
	return g
}

func (g *Graph) allowedFor(r *sched.Resource) (nodes []string) {
	for _, n := range g.w.Nodes {
		usable := n.Is(sched.Online) && !n.Is(sched.Unclean|sched.Standby|sched.ShuttingDown)
		suits := !n.Is(sched.Remote) || !r.Is(sched.FenceDevice|sched.Connection) && n.Connection != nil && !n.Connection.Is(sched.Bundled)
		if usable && suits && g.w.WelcomeOf(r, n).Allowed {
			nodes = append(nodes, n.Name)
		}
	}
	return nodes
}

// named returns the services that some names in a constraint stand for.
func (g *Graph) named(names ...string) (named []*vertex) {
	for _, name := range names {
		ids, isCollection := g.w.Members(name)
		if !isCollection {
			ids = []string{name}
		}
		for _, id := range ids {
			for _, service := range g.cluster.Services().Within(id) {
				named = append(named, g.vertices[service.ID])
			}
		}
	}
	return named
}

// sides returns what depends on what in a constraint. In sets, each is taken to depend on
// all others, which only proposes more failures and proves less.
func (g *Graph) sides(dependent, primary string, sets []model.ResourceSet) (dependents, primaries []*vertex) {
	if len(sets) == 0 {
		return g.named(dependent), g.named(primary)
	}
	for _, set := range sets {
		dependents = append(dependents, g.named(set.Resources...)...)
	}
	return dependents, dependents
}

// tie makes a service need another on its own node. Its bans then move the other too,
// unless that is cloned.
func tie(dependent, primary *vertex) {
	dependent.needs, dependent.partners = append(dependent.needs, primary), append(dependent.partners, primary)
	if !primary.isCloned() {
		primary.partners = append(primary.partners, dependent)
	}
}

func (g *Graph) linkGroup(group *model.Group) {
	members := g.named(group.ID)
	for i, member := range members {
		if parent := member.resource.Parent; parent == nil || !parent.Is(sched.Colocated) {
			member.intricate = true
		}
		if i > 0 {
			tie(member, members[i-1])
			members[i-1].partners = append(members[i-1].partners, member)
		}
	}
}

func (g *Graph) linkColocation(c *model.Colocation) {
	scores := []model.Score{c.Score}
	plain := c.NodeAttribute == "" && c.Influence.Or(true)
	for _, set := range c.Sets {
		if set.Score != nil {
			scores = append(scores, *set.Score)
		}
		plain = plain && set.RequireAll.Or(true) && set.Sequential.Or(true)
	}
	plain = plain && slices.Min(scores) >= model.Infinity

	dependents, primaries := g.sides(c.Resource, c.With, c.Sets)
	for _, dependent := range dependents {
		for _, primary := range primaries {
			if dependent == primary {
				continue
			}
			if slices.Max(scores) >= model.Infinity {
				tie(dependent, primary)
			}
			if slices.Min(scores) < 0 {
				dependent.rivals, primary.rivals = append(dependent.rivals, primary), append(primary.rivals, dependent)
			}
			// A clone that runs wherever it may is not swayed by what follows it.
			dependent.intricate = dependent.intricate || !plain
			primary.intricate = primary.intricate || !plain && !primary.isCloned()
		}
	}
}

func (g *Graph) linkOrder(o *model.Order) {
	actions, kinds := []model.Action{o.FirstAction, o.ThenAction}, []model.OrderKind{o.Kind}
	for _, set := range o.Sets {
		actions = append(actions, set.Action)
		if set.Kind != "" {
			kinds = append(kinds, set.Kind)
		}
	}
	if !slices.ContainsFunc(kinds, func(kind model.OrderKind) bool { return kind != model.Optional }) {
		return
	}
	plain := !slices.ContainsFunc(actions, func(action model.Action) bool { return action != "" && action != model.Start })

	thens, firsts := g.sides(o.Then, o.First, o.Sets)
	for _, then := range thens {
		for _, first := range firsts {
			switch {
			case then == first:
			case then.isCloned() && first.isCloned(): // they may be interleaved
				tie(then, first)
			default:
				then.needs = append(then.needs, first)
			}
			then.intricate = then.intricate || !plain
			first.intricate = first.intricate || !plain
		}
	}
}

// reach returns a service, and all that some edges lead to from there.
func reach(from *vertex, edges func(*vertex) []*vertex) []*vertex {
	found, seen := []*vertex{from}, map[*vertex]bool{from: true}
	for i := 0; i < len(found); i++ {
		for _, next := range edges(found[i]) {
			if !seen[next] {
				seen[next], found = true, append(found, next)
			}
		}
	}
	return found
}

// common returns the nodes that are allowed for all of some services.
func common(all []*vertex) []string {
	nodes := slices.Clone(all[0].allowed)
	for _, v := range all[1:] {
		if !slices.Equal(nodes, v.allowed) {
			nodes = slices.DeleteFunc(nodes, func(node string) bool { return !slices.Contains(v.allowed, node) })
		}
	}
	return nodes
}

// carrier returns the service that a remote or guest node exists by, or nil.
func (g *Graph) carrier(node string) *vertex {
	n := g.w.NodeNamed(node)
	switch {
	case n == nil || n.Connection == nil:
		return nil
	case n.Connection.Launcher != nil:
		return g.vertices[n.Connection.Launcher.ConfigName]
	}
	return g.vertices[n.Connection.ConfigName]
}

func (g *Graph) isGuest(node string) bool {
	n := g.w.NodeNamed(node)
	return n != nil && n.Connection != nil && n.Connection.Launcher != nil
}

// competes reports whether a service can be left without room by others.
func (g *Graph) competes(v *vertex) bool {
	return g.w.Strategy != model.DefaultStrategy && len(v.resource.Utilization) > 0
}

func amount(utilization sched.Settings, name string) int64 {
	amount, _ := value.Int(utilization.Get(name))
	return amount
}
