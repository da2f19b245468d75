package lint

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// layout is the configuration as the scheduler understood it: the resources with
// their effective settings, and the constraints between them.
type layout struct {
	*config.Tree
	// resources lists parents first. One instance stands for all of a clone's,
	// and a bundle for all that is in it.
	resources []*sched.Resource
	// colocations include those that hold a group together.
	colocations []colocation
	orders      []order
	locations   map[*sched.Resource][]pengine.Location
	tickets     []pengine.TicketNeed
	// configuredLocations are the locations as written, by ID.
	configuredLocations map[string]*model.Location
	// stopped has the resources of which nothing runs once the cluster has acted.
	stopped map[*sched.Resource]bool

	// primitives are those whose definitions are known, also inside bundles.
	primitives []*primitive
	// byType and within, which has those at or below each resource, have all.
	byType map[agentspec.Type][]*primitive
	within map[*sched.Resource][]*primitive

	// The rest is worked out on demand.
	allowed            map[*sched.Resource]allowance
	readers            map[string][]reader
	moments            *network[moment, wait]
	attractions, bonds *ties
}

type colocation struct {
	pengine.Colocation
	dependent, primary *sched.Resource
}

// binds reports whether the dependent must be on the very node of the primary.
func (l colocation) binds() bool { return l.Score >= model.Infinity && l.byNode() }

// attracts reports whether the dependent at least prefers the primary's node.
func (l colocation) attracts() bool { return l.Score > 0 }

// separates reports whether the two must be on different nodes.
func (l colocation) separates() bool { return l.Score <= -model.Infinity && l.byNode() }

func (l colocation) byNode() bool { return l.NodeAttribute == "" || l.NodeAttribute == "#uname" }

// implicit reports whether the colocation comes from a group.
func (l colocation) implicit() bool { return strings.HasPrefix(l.ID, "#") }

// label names the colocation in a message.
func (l colocation) label() string {
	if l.implicit() {
		return groupLabel(l.dependent.Parent)
	}
	return l.ID
}

func groupLabel(group *sched.Resource) string { return "group " + group.ConfigName }

type order struct {
	pengine.Order
	first, then *sched.Resource
}

func treeOf(cluster *model.Cluster, now time.Time) (*config.Tree, error) {
	prepared, err := config.Prepare(cluster, now)
	if err != nil {
		return nil, err
	}
	return prepared.NewTree(false), nil
}

func layoutOf(c *checker) (*layout, error) {
	result := c.result
	tree, err := treeOf(result.Input, result.Time)
	if err != nil {
		return nil, err
	}
	constraints := result.Trace.Constraints()
	l := &layout{
		Tree: tree, tickets: constraints.Tickets, stopped: map[*sched.Resource]bool{},
		locations: map[*sched.Resource][]pengine.Location{}, allowed: map[*sched.Resource]allowance{},
		configuredLocations: maps.Collect(c.locations),
	}
	for _, top := range tree.Resources {
		l.add(top)
	}
	l.addPrimitives(result.Input)
	standIns := l.standIns()
	for _, resolved := range constraints.Colocations {
		k := colocation{resolved, standIns[resolved.Dependent], standIns[resolved.Primary]}
		switch {
		case k.dependent == nil || k.primary == nil || k.dependent == k.primary:
		case !k.implicit() || k.dependent.Name == k.Dependent && k.dependent.Parent != nil && k.dependent.Parent == k.primary.Parent:
			l.colocations = append(l.colocations, k)
		}
	}
	for _, o := range constraints.Orders {
		if o := (order{o, standIns[o.First], standIns[o.Then]}); o.first != nil && o.then != nil {
			l.orders = append(l.orders, o)
		}
	}
	for _, location := range constraints.Locations {
		if r := standIns[location.Resource]; r != nil && r.Name == location.Resource {
			l.locations[r] = append(l.locations[r], location)
		}
	}
	for _, r := range l.resources {
		l.stopped[r] = true
	}
	for r := range result.After.All() {
		if r.Active {
			delete(l.stopped, standIns[r.ID])
		}
	}
	return l, nil
}

func (l *layout) add(r *sched.Resource) {
	l.resources = append(l.resources, r)
	for _, part := range parts(r) {
		l.add(part)
	}
}

// standIns maps the name of every resource to the one of l.resources that
// stands for it. Of the parts of a bundle it has only the bundle.
func (l *layout) standIns() map[string]*sched.Resource {
	configured := make(map[string]*sched.Resource, len(l.resources))
	for _, r := range slices.Backward(l.resources) {
		configured[r.ConfigName] = r
	}
	standIns := make(map[string]*sched.Resource, len(l.All))
	for _, r := range l.All {
		standIns[r.Name] = configured[r.ConfigName]
	}
	return standIns
}

// parts returns a group's members, or the instance that stands for a clone's.
func parts(r *sched.Resource) []*sched.Resource {
	switch r.Kind {
	case sched.Group:
		return r.Children
	case sched.Clone:
		return r.Children[:1]
	}
	return nil
}

// leaves returns the primitives, or the bundle, at or below r, in order.
func leaves(r *sched.Resource) (found []*sched.Resource) {
	for _, part := range parts(r) {
		found = append(found, leaves(part)...)
	}
	if found == nil {
		return []*sched.Resource{r}
	}
	return found
}

// promotable returns the clone whose instances a role of r refers to, or nil if
// they cannot be promoted.
func promotable(r *sched.Resource) *sched.Resource {
	r = r.Top()
	if r.Kind == sched.Bundle {
		r = r.InnerClone()
	}
	if r == nil || !r.Is(sched.Promotable) {
		return nil
	}
	return r
}

// spread returns on how many nodes at most a resource has a role.
func spread(r *sched.Resource, role model.Role) int {
	if clone := promotable(r); clone != nil && role == model.Promoted {
		return int(clone.Limits.PromotedMax)
	}
	if top := r.Top(); top.Kind >= sched.Clone {
		return int(top.Limits.Max)
	}
	return 1
}

// disabled reports whether target-role stops all of a resource.
func (l *layout) disabled(r *sched.Resource) bool {
	return !slices.ContainsFunc(leaves(r), func(leaf *sched.Resource) bool { return l.Def(leaf).TargetRole != sched.Stopped })
}

// inRole names a resource with the role that a constraint limits it to.
func inRole(r *sched.Resource, role model.Role) string {
	if role == "" {
		return r.ConfigName
	}
	return "the " + strings.ToLower(string(role)) + " " + r.ConfigName
}

func namesOf(resources []*sched.Resource) []string {
	names := make([]string, len(resources))
	for i, r := range resources {
		names[i] = r.ConfigName
	}
	return names
}

// outermost returns the resources that pass a test while their parent does not.
func (l *layout) outermost(test func(*sched.Resource) bool) (found []*sched.Resource) {
	for _, r := range l.resources {
		if test(r) && (r.Parent == nil || !test(r.Parent)) && !l.Def(r).IsTrue("internal_rsc") {
			found = append(found, r)
		}
	}
	return found
}
