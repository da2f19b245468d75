package plan

import (
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// migrate turns a move into a live migration. The stop and the start remain, so
// that orderings can turn it back.
func (p *primitive) migrate() {
	r, source, target := p.r, p.current, p.r.Assigned
	start, stop := p.Want(r, ordering.Start.Key(), target), p.Want(r, ordering.Stop.Key(), source)
	start.Flags |= ordering.Migratable | ordering.Pseudo
	stop.Flags |= ordering.Migratable

	half := func(task ordering.Task, n *sched.Node) *ordering.Action {
		a := p.Want(r, task.Key(), n)
		a.Flags |= ordering.Migratable
		meta := &p.Extra(a).Meta
		meta.Set("migrate_source", source.Name)
		meta.Set("migrate_target", target.Name)
		return a
	}
	// If the migration is half done, only its second half is left.
	var first *ordering.Action
	if r.MigrationTarget == nil {
		first = half(ordering.MigrateTo, source)
		if !r.Is(sched.Connection) {
			p.Extra(first).Meta.Set("record-pending", "true")
		}
	}
	first = either(first, half(ordering.MigrateFrom, target))
	first.Flags |= start.Flags & (ordering.NeedsQuorum | ordering.NeedsFencing)

	const together = ordering.Ordered | ordering.UnmigratableThenBlocks
	p.Order(r, ordering.Monitor, r, first.Task, ordering.Ordered)
	if first.Task == ordering.MigrateTo {
		p.Order(r, ordering.MigrateTo, r, ordering.MigrateFrom, together)
	}
	p.Order(r, ordering.MigrateFrom, r, ordering.Stop, together)
	p.Order(r, ordering.MigrateFrom, r, ordering.Start, together|ordering.FirstElseThen)
}
