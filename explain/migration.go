package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// notLiveAside returns an aside for a resource that is stopped and started although
// one would expect it to migrate.
func (d *diagnosis) notLiveAside(r *sched.Resource) []*reason {
	const name = "allow-migrate"
	if !r.CurrentNode().Clean() || r.Is(sched.Connection) {
		return nil
	}
	if !r.Is(sched.Migratable) {
		said := fact(model.CauseMetaAttribute, r, nil, "it is stopped and started, since it does not have %s=true", name).setting(name)
		if d.noteMisplaced(said, r, name).Detail != "" || d.w.Def(r).Agent.Type == "VirtualDomain" {
			return riders(said)
		}
		return nil
	}
	cold := func(first *sched.Resource, id string) []*reason {
		said := fact(model.CauseOrdering, r, nil, "it cannot migrate live, since it is ordered with %s%s", nameOf(first), d.citation(id))
		// A stop on the old node comes after a migration, so a start is the likelier obstacle.
		changing := only(slices.Collect(first.Leaves()), func(leaf *sched.Resource) bool { return len(d.changes[leaf.Name]) > 0 })
		if len(changing) > 0 {
			starts := slices.IndexFunc(changing, func(leaf *sched.Resource) bool { return d.changes[leaf.Name][0].Verb != pengine.Stop })
			d.addChange(said, changing[max(starts, 0)])
		}
		return riders(said.constraint(id))
	}
	for a := range d.w.Graph.Of(r) {
		if by := a.Reason.By; by != nil && by.Resource != nil && by.Resource != r && !a.Recurring() {
			return cold(by.Resource, cmp.Or(constraintBetween(by, a), constraintBetween(a, by)))
		}
	}
	for owner := r; owner != nil; owner = owner.Parent {
		for _, o := range d.ordersOn(owner) {
			if o.Kind == model.Mandatory && len(d.whyMemberActs(o.First, ordering.Stop))+len(d.whyMemberActs(o.First, ordering.Start)) > 0 {
				return cold(o.First, o.ID)
			}
		}
	}
	// What is left is that it would have to restart anyway.
	for _, cause := range rootsOf(also(d.whyPrompted(r, ordering.Stop), d.whyPrompted(r, ordering.Start)...)) {
		if !includes(rootsOf(d.whyMoved(r)), cause) {
			return riders(fact(cause.Kind, r, nil, "it cannot migrate live, since %s", cause.Text))
		}
	}
	return nil
}

// addChange adds to a reason what a primitive does in the same transition.
func (d *diagnosis) addChange(said *reason, r *sched.Resource) {
	change := d.changes[r.Name][0]
	if change.Verb == pengine.Move && r.Top().Kind == sched.Clone {
		change.Verb = pengine.Start // on a node that had no instance
	}
	does := map[pengine.Verb]string{
		pengine.Start: "starts on " + change.To, pengine.Stop: "stops on " + change.From, pengine.Move: "is stopped and started on " + change.To,
		pengine.Promote: "is promoted on " + change.To, pengine.Demote: "is demoted on " + change.From, pengine.Migrate: "migrates too",
	}
	said.Text += ", and " + r.Name + " " + cmp.Or(does[change.Verb], "restarts on "+change.From) + " in the same transition"
	if change.Verb == pengine.Start {
		said.detail("Let that start finish before %s is moved.", said.Resource)
	}
}
