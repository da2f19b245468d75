package live

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/internal/live/excerpt"
	"github.com/pacesim/pacesim/model"
)

// Tour follows a cluster while its nodes leave and return, a few at a time. Each such
// visit is followed on an excerpt, until one reaches further than that; from then on the
// tour takes the whole. It is an immutable value.
type Tour struct {
	now *Cluster
	// index is of the whole as it was before the visit, or nil if nothing is left out any more.
	index *excerpt.Index
	// visit is nil unless now is an excerpt.
	visit *visit
	// since has the events of each Apply within the visit.
	since [][]model.Event
}

// visit is the leaving and return of some nodes.
type visit struct {
	nodes   []string
	excerpt *excerpt.Excerpt
	start   *Cluster
}

// Tour begins one.
func (x *Excerpts) Tour() Tour { return Tour{now: x.whole, index: x.index} }

// Tour begins one that leaves nothing out.
func (c *Cluster) Tour() Tour { return Tour{now: c} }

// Visit ends the visit that is under way, and begins one to some nodes.
func (t Tour) Visit(ctx context.Context, nodes []string) (Tour, error) {
	index := t.index
	if index == nil {
		return t, nil
	}
	if t.visit != nil {
		w, err := t.now.indexable(ctx)
		if err != nil {
			return Tour{}, err
		}
		if w == nil {
			return t.widened(ctx)
		}
		index = index.After(t.visit.excerpt, w, t.now.agents.Aloof)
		if index == nil {
			return t.widened(ctx)
		}
	}

	e := index.Cut(nodes, index.Remembered(nodes))
	switch {
	case e != nil:
		part, err := t.now.recast(e.Cluster, e.Ballast)
		return Tour{now: part, index: index, visit: &visit{nodes, e, part}}, err
	case t.visit != nil:
		whole, err := t.now.recast(index.Cluster(), nil)
		return whole.Tour(), err
	}
	return t.now.Tour(), nil
}

// Apply gives the verdict that [Cluster.Apply] does, and the tour from there on. But the
// run's clusters and transitions may lack services that nothing happens to.
func (t Tour) Apply(ctx context.Context, events ...model.Event) (*Run, Tour, error) {
	if t.visit != nil && !slices.ContainsFunc(events, t.visit.excludes) {
		run, err := t.now.Apply(ctx, events...)
		if err != nil {
			return nil, Tour{}, err
		}
		if run.spares(t.visit.start.Status(), t.visit.excerpt.Hosts) {
			t.now, t.since = run.Next, append(slices.Clip(t.since), events)
			return run, t, nil
		}
	}

	whole, err := t.widened(ctx)
	if err != nil {
		return nil, Tour{}, err
	}
	run, err := whole.now.Apply(ctx, events...)
	if err != nil {
		return nil, Tour{}, err
	}
	return run, run.Next.Tour(), nil
}

// widened goes through the visit so far once more, on the whole.
func (t Tour) widened(ctx context.Context) (Tour, error) {
	if t.visit == nil {
		return t.now.Tour(), nil
	}
	whole, err := t.visit.start.recast(t.index.Cluster(), nil)
	if err != nil {
		return Tour{}, err
	}
	for _, events := range t.since {
		run, err := whole.Apply(ctx, events...)
		if err != nil {
			return Tour{}, err
		}
		whole = run.Next
	}
	return whole.Tour(), nil
}

// excludes reports whether an event is anything but the leaving or return of one of the nodes.
func (v *visit) excludes(event model.Event) bool {
	switch event.(type) {
	case model.Then:
		return false
	case model.NodeStandby, model.NodeShutdown, model.NodeUp, model.NodeUnstandby:
		_, args := model.Describe(event)
		return !slices.Contains(v.nodes, args.Node)
	}
	return true
}
