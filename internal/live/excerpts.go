package live

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/daemons"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/live/excerpt"
	"github.com/pacesim/pacesim/internal/live/fencer"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Excerpts tries many failures on one cluster, each on no more of it than the failure can
// touch: see package excerpt. It is safe for concurrent use.
type Excerpts struct {
	whole *Cluster
	// index is nil if nothing can be left out.
	index *excerpt.Index
}

// Excerpts gets the cluster ready for that, at the cost of one transition.
func (c *Cluster) Excerpts(ctx context.Context) (*Excerpts, error) {
	x := &Excerpts{whole: c}
	if c.pending || len(c.partitions) > 1 || len(c.dead) > 0 || !excerpt.Possible(c.world()) {
		return x, nil
	}
	rest, err := c.traced(ctx, c.model, c.Time())
	if err != nil {
		return nil, err
	}
	// There is no telling what another scheduler would move.
	if len(rest.Transition.Actions) == 0 && rest.Trace.Chooser() == nil {
		x.index = excerpt.NewIndex(state.Open(rest.Trace), c.agents.Aloof)
	}
	return x, nil
}

// Apply gives the verdict that [Cluster.Apply] does. But the run's clusters and
// transitions may lack services that nothing happens to, so it cannot be carried on.
func (x *Excerpts) Apply(ctx context.Context, events ...model.Event) (*Run, error) {
	e := x.cut(events)
	if e == nil {
		return x.whole.Apply(ctx, events...)
	}
	part, err := x.whole.narrowed(e)
	if err != nil {
		return nil, err
	}
	run, err := part.Apply(ctx, events...)
	if err != nil || run.spares(e.Hosts) {
		return run, err
	}
	return x.whole.Apply(ctx, events...)
}

// cut returns nil unless the events are plain failures.
func (x *Excerpts) cut(events []model.Event) *excerpt.Excerpt {
	if x.index == nil {
		return nil
	}
	var nodes, resources []string
	for _, event := range events {
		switch e := event.(type) {
		case model.NodeFail:
			nodes = append(nodes, e.Node)
		case model.ResourceFail:
			resources = append(resources, e.Resource)
		case model.ResourceDies:
			resources = append(resources, e.Resource)
		default:
			return nil
		}
	}
	return x.index.Cut(nodes, resources)
}

// narrowed returns the cluster as an excerpt has it.
func (c *Cluster) narrowed(e *excerpt.Excerpt) (*Cluster, error) {
	o := *c.origin
	o.ballast = e.Ballast
	part := &Cluster{origin: &o, partitions: c.partitions, agents: c.agents.Clone()}
	if err := part.prepare(e.Cluster, pengine.WithTime(c.Time())); err != nil {
		return nil, err
	}
	part.services = part.findServices()
	return part, nil
}

// weighed returns a context in which simulations count the cluster's ballast.
func (o *origin) weighed(ctx context.Context) context.Context {
	if o.ballast == nil {
		return ctx
	}
	return daemons.WithBallast(ctx, o.ballast)
}

// spares reports whether a run has kept to what bystanders on some hosts rely on: quorum
// and fencing have held, the hosts have served throughout, and no node has begun to.
func (r *Run) spares(hosts map[string]bool) bool {
	serves := func(n *pengine.NodeStatus) bool {
		return n.Online && !n.Unclean && !n.Standby && !n.Maintenance && !n.ShuttingDown
	}
	before := r.Start.Status().Nodes
	for _, step := range append(slices.Clip(r.Steps), r.Last) {
		if !step.After.Quorum || len(step.After.Nodes) != len(before) {
			return false
		}
		for i := range before {
			did, does := serves(&before[i]), serves(&step.After.Nodes[i])
			if does && !did || !does && hosts[before[i].Name] {
				return false
			}
		}
	}
	unclean := slices.ContainsFunc(r.Next.Status().Nodes, func(n pengine.NodeStatus) bool { return n.Unclean })
	return r.Settled() && !unclean && !slices.ContainsFunc(r.Attempts, func(a fencer.Attempt) bool { return !a.Works })
}
