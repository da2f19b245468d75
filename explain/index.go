package explain

import (
	"slices"

	"github.com/pacesim/pacesim/colocation"
	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// index finds things by name. Each part is built when it is first needed.
type index struct {
	configured  map[string]model.Resource
	constraints map[string]model.Constraint
	locations   map[string][]*model.Location // by the resource they name
	colocations map[string]*colocation.Colocation
	orders      map[*sched.Resource][]state.Order // by the resource that waits
	needs       map[*sched.Resource][]needs.Need
	leaders     map[*sched.Resource]leadership
	probes      map[string][]pengine.Failure                 // by configured resource
	following   map[*sched.Resource][]*colocation.Colocation // by top-level resource
	steps       map[cell][]sched.Step
	cutOff      map[string]bool // by node
	stalls      *stalls
	attributes  []string
	sensing     []agent.Author
}

// definition returns a resource as it is configured, or nil if it is implied.
func (d *diagnosis) definition(r *sched.Resource) model.Resource {
	if d.configured == nil {
		d.configured = map[string]model.Resource{}
		for r := range d.w.Cluster.AllResources() {
			d.configured[r.ResourceID()] = r
		}
	}
	return d.configured[r.ConfigName]
}

func (d *diagnosis) indexConstraints() {
	if d.constraints != nil {
		return
	}
	d.constraints, d.locations = map[string]model.Constraint{}, map[string][]*model.Location{}
	for i, c := range d.w.Cluster.Constraints {
		d.constraints[d.w.Cluster.ConstraintName(i)] = c
		if l, ok := c.(*model.Location); ok {
			d.locations[l.Resource] = append(d.locations[l.Resource], l)
		}
	}
}

// constraintNamed returns a configured constraint, or nil.
func (d *diagnosis) constraintNamed(id string) model.Constraint {
	d.indexConstraints()
	return d.constraints[id]
}

// colocationBehind returns the colocation through which a cause reached r.
func (d *diagnosis) colocationBehind(r *sched.Resource, cause sched.Cause) *colocation.Colocation {
	related := func(a, b *sched.Resource) bool { return a == b || a.Contains(b) }
	if cause.Kind == model.CauseDependent {
		for _, c := range d.w.Colocations.Primaries(cause.Resource) {
			if c.ID == cause.Name && c.Primary.Top() == r.Top() {
				return c
			}
		}
	} else {
		for _, c := range d.w.Colocations.Primaries(r) {
			if c.ID == cause.Name && related(c.Primary, cause.Resource) {
				return c
			}
		}
	}
	if d.colocations == nil {
		d.colocations = map[string]*colocation.Colocation{}
		for _, c := range slices.Backward(d.w.Colocations.All()) {
			d.colocations[c.ID] = c
		}
	}
	return d.colocations[cause.Name]
}

// ordersOn returns the configured orderings in which r itself waits.
func (d *diagnosis) ordersOn(r *sched.Resource) []state.Order {
	if d.orders == nil {
		d.orders = map[*sched.Resource][]state.Order{}
		for _, o := range d.w.Orders {
			d.orders[o.Then] = append(d.orders[o.Then], o)
		}
	}
	return d.orders[r]
}

// wasCutOff reports whether the status has a node offline, and not unclean. The
// scheduler takes a remote one for online as soon as it has placed the connection.
func (d *diagnosis) wasCutOff(n *sched.Node) bool {
	if d.cutOff == nil {
		d.cutOff = map[string]bool{}
		for _, status := range d.result.Trace.Status().Nodes {
			d.cutOff[status.Name] = !status.Online && !status.Unclean
		}
	}
	return d.cutOff[n.Name]
}

func (d *diagnosis) deviceNames() (ids []string) {
	for r := range d.w.Primitives() {
		if r.Is(sched.FenceDevice) && !r.Is(sched.Removed) {
			ids = append(ids, r.ConfigName)
		}
	}
	return prose.Distinct(ids)
}
