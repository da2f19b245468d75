package allocate

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/mergesort"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// sortResources lets those that care most about their nodes choose first, as
// capacity may run out.
func (a *Allocator) sortResources() {
	w := a.w
	var base sched.Table
	for _, n := range w.Nodes {
		base.Set(n, n.Score, sched.Cause{})
	}
	nodes := slices.Clone(w.Nodes)
	mergesort.Sort(nodes, ranking{Allocator: a, table: &base}.compare)

	// A key is the priority, the score where the resource runs, and then the
	// score on each node, best node first.
	type keyed struct {
		r   *sched.Resource
		key []model.Score
	}
	list := make([]keyed, len(w.Resources))
	keys := make([]model.Score, 0, len(list)*(len(nodes)+2))
	for i, r := range w.Resources {
		table, here := w.Colocations.Outlook(r), -model.Infinity
		if n := r.CurrentNode(); n != nil {
			here = max(table.Score(n), here)
		}
		start := len(keys)
		keys = append(keys, r.Priority, here)
		for _, n := range nodes {
			keys = append(keys, max(table.Score(n), -model.Infinity))
		}
		list[i] = keyed{r, keys[start:]}
	}
	mergesort.Sort(list, func(a, b keyed) int { return slices.CompareFunc(b.key, a.key, cmp.Compare) })
	for i := range list {
		w.Resources[i] = list[i].r
	}
}
