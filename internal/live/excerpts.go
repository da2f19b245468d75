package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/allocate"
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
	w, err := c.indexable(ctx)
	if w != nil {
		x.index = excerpt.NewIndex(w, c.agents.Aloof)
	}
	return x, err
}

// indexable returns the world that an [excerpt.Index] needs, or nil if the cluster can
// have no bystanders.
func (c *Cluster) indexable(ctx context.Context) (*state.World, error) {
	if c.pending || len(c.partitions) > 1 || len(c.dead) > 0 || !excerpt.Possible(c.world()) {
		return nil, nil
	}
	rest, err := c.traced(ctx, c.model, c.Time())
	// There is no telling what another scheduler would move.
	if err != nil || len(rest.Transition.Actions) > 0 || rest.Trace.Chooser() != nil {
		return nil, err
	}
	return state.Open(rest.Trace), nil
}

// Apply gives the verdict that [Cluster.Apply] does. But the run's clusters and
// transitions may lack services that nothing happens to, so it cannot be carried on.
func (x *Excerpts) Apply(ctx context.Context, events ...model.Event) (*Run, error) {
	e := x.cut(events)
	if e == nil {
		return x.whole.Apply(ctx, events...)
	}
	part, err := x.whole.recast(e.Cluster, e.Ballast)
	if err != nil {
		return nil, err
	}
	run, err := part.Apply(ctx, events...)
	if err != nil || run.spares(part.Status(), e.Hosts) {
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

// recast returns the cluster with other bystanders left out, or none if the ballast is nil.
func (c *Cluster) recast(cluster *model.Cluster, ballast allocate.Ballast) (*Cluster, error) {
	o := *c.origin
	o.ballast, o.allAgents = ballast, cmp.Or(o.allAgents, c.agents)
	next := &Cluster{origin: &o, partitions: c.partitions, agents: c.agents.Clone()}
	if err := next.prepare(cluster, pengine.WithTime(c.Time())); err != nil {
		return nil, err
	}
	next.services = next.findServices()
	return next, nil
}

// weighed returns a context in which simulations count the cluster's ballast.
func (o *origin) weighed(ctx context.Context) context.Context {
	if o.ballast == nil {
		return ctx
	}
	return daemons.WithBallast(ctx, o.ballast)
}

// spares reports whether a run has kept to what bystanders on some hosts rely on: quorum
// and fencing have held, the hosts have served throughout, and no node serves that did not
// when the excerpt was cut.
func (r *Run) spares(cut *pengine.Snapshot, hosts map[string]bool) bool {
	serves := func(n *pengine.NodeStatus) bool {
		return n.Online && !n.Unclean && !n.Standby && !n.Maintenance && !n.ShuttingDown
	}
	before := cut.Nodes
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
