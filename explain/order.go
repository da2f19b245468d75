package explain

import (
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// throughOrdering puts the ordering by which one action prompts or blocks another in
// front of that action's own reasons. The orderings within one resource go
// without saying.
func (d *diagnosis) throughOrdering(a *ordering.Action, why ordering.Why, prompts bool, because []*reason) []*reason {
	link := d.orderingReason(a, why.By, why.Name, prompts)
	if link == nil {
		return because
	}
	if prompts && !implied(why.Name) && why.By.Resource != nil {
		because = d.withoutInterleave(d.namedBy(why.Name, a.Resource), d.namedBy(why.Name, why.By.Resource), because)
	}
	return link.onlySince(because)
}

// orderingReason returns the tie between two actions, or nil if it needs no words.
func (d *diagnosis) orderingReason(a, by *ordering.Action, id string, prompts bool) *reason {
	r, other := a.Resource, by.Resource
	switch {
	case r == nil:
		return nil
	case other == nil && by.Task == ordering.Fence:
		verb := "fenced"
		if by.Is(ordering.Unfencing) {
			verb = "unfenced"
		}
		return fact(model.CauseFencing, r, one(by.Node), "%s must %s after %s is %s", nameOf(r), d.verb(a), by.Node.Name, verb)
	case other == nil && implied(id):
		return nil
	case other == nil:
		return fact(model.CauseOrdering, r, nil, "%s can %s only after enough others have%s", nameOf(r), d.verb(a), d.citation(id)).constraint(id)
	case by.Task == ordering.Monitor && !by.Recurring() && by.Node != nil:
		return fact(model.CauseProbe, other, one(by.Node), "%s must first be probed on %s", nameOf(other), by.Node.Name)
	case implied(id):
		return d.impliedOrderingReason(a, by)
	}

	// An instance or a member speaks for the resource that the constraint names.
	then, first := d.namedBy(id, r), d.namedBy(id, other)
	var link *reason
	switch task := baseTask(a); {
	case !prompts:
		link = fact(model.CauseOrdering, then, nil, "%s can %s only after %s %s", nameOf(then), d.verb(a), nameOf(first), d.verbs(by))
	case (task == ordering.Stop || task == ordering.Demote) && (baseTask(by) == ordering.Stop || baseTask(by) == ordering.Demote):
		link = fact(model.CauseOrdering, then, nil, "%s must %s when %s %s", nameOf(then), d.verb(a), nameOf(first), d.verbs(by))
	default:
		link = fact(model.CauseOrdering, then, nil, "%s must %s again after %s %s", nameOf(then), d.verb(a), nameOf(first), d.verbs(by))
	}
	link.Text += d.citation(id)
	return link.constraint(id)
}

// withoutInterleave adds, to the reasons why an instance of one clone acts, what makes that
// disturb every instance of the next.
func (d *diagnosis) withoutInterleave(then, first *sched.Resource, because []*reason) []*reason {
	const name = "interleave"
	if then.Kind < sched.Clone || first.Kind < sched.Clone || then.Is(sched.Interleave) || len(rootsOf(because)) == 0 {
		return because
	}
	said := fact(model.CauseMetaAttribute, then, nil, "%s does not have interleave=true", then.Name).setting(name).
		detail("So each of its instances depends on every instance of %s.", first.Name)
	d.noteMisplaced(said, then, name).steadiedBy(func() []remedy { return d.mender().setMeta(then.Name, name, "true") })
	return also([]*reason{said}, because...)
}

// namedBy returns r or the ancestor of it that an ordering names.
func (d *diagnosis) namedBy(id string, r *sched.Resource) *sched.Resource {
	o, ok := d.constraintNamed(id).(*model.Order)
	for owner := r; ok && owner != nil; owner = owner.Parent {
		if owner.Name == o.First || owner.Name == o.Then {
			return owner
		}
	}
	if !r.Is(sched.Unique) {
		return r.Top()
	}
	return r
}

func (d *diagnosis) impliedOrderingReason(a, by *ordering.Action) *reason {
	r, other := a.Resource, by.Resource
	switch {
	case r == other || r.Contains(other) || other.Contains(r):
		return nil
	case r.Parent == other.Parent && r.Parent != nil && r.Parent.Kind == sched.Group:
		later, earlier := r, other
		if later.ID < earlier.ID {
			later, earlier = earlier, later
		}
		return fact(model.CauseOrdering, r, nil, "%s follows %s in group %s", nameOf(later), nameOf(earlier), r.Parent.ConfigName)
	case a.Node != nil && (a.Node.Connection == other || a.Node.Launcher() == other):
		return fact(model.CauseOrdering, r, one(a.Node), "%s runs on node %s, which depends on the resource %s", nameOf(r), a.Node.Name, other.Name)
	case r.Launcher == other:
		return fact(model.CauseOrdering, r, nil, "%s is provided by %s", nameOf(r), nameOf(other))
	}
	return fact(model.CauseOrdering, r, nil, "the %s of %s is tied to the %s of %s", d.noun(a), nameOf(r), d.noun(by), nameOf(other))
}

// noun, verb and verbs give an action's forms: "promotion", "be promoted" and
// "is promoted".
func (d *diagnosis) noun(a *ordering.Action) string  { return d.forms(a)[0] }
func (d *diagnosis) verb(a *ordering.Action) string  { return d.forms(a)[1] }
func (d *diagnosis) verbs(a *ordering.Action) string { return d.forms(a)[2] }

func (d *diagnosis) forms(a *ordering.Action) [3]string {
	switch task := baseTask(a); task {
	case ordering.Start, ordering.Stop:
		name := string(d.w.Graph.TaskName(task))
		return [...]string{name, name, name + "s"}
	case ordering.Promote:
		return [...]string{"promotion", "be promoted", "is promoted"}
	case ordering.Demote:
		return [...]string{"demotion", "be demoted", "is demoted"}
	case ordering.MigrateTo, ordering.MigrateFrom:
		return [...]string{"migration", "migrate", "migrates"}
	case ordering.Monitor:
		return [...]string{"monitor", "be monitored", "is monitored"}
	default:
		name := string(d.w.Graph.TaskName(task))
		return [...]string{name, "run " + name, "runs " + name}
	}
}

// awaitsFencingAside returns an aside if r can go on only once nodes have been fenced
// that it does not run on.
func (d *diagnosis) awaitsFencingAside(r *sched.Resource, given []*reason) []*reason {
	if len(d.result.Fencings) == 0 {
		return nil
	}
	var nodes []*sched.Node
	for _, a := range slices.Concat(d.actions(r, ordering.Start), d.actions(r, ordering.Promote)) {
		for first := range a.Predecessors() {
			if a.Scheduled() && first.Scheduled() && first.Task == ordering.Fence && !first.Is(ordering.Unfencing|ordering.Pseudo) && !r.ActiveOn(first.Node) {
				nodes = append(nodes, first.Node)
			}
		}
	}
	nodes = prose.Distinct(nodes)
	if len(nodes) == 0 {
		return nil
	}
	said := fact(model.CauseFencing, r, nodes, "that happens only once %s fenced", are(nodes))
	if causes := rootsOf(d.whyUnclean(nodes[0])); len(causes) > 0 && !includes(rootsOf(given), causes[0]) {
		said.detail("%s is fenced because %s.", nodes[0].Name, causes[0].Text)
		if causes[0].Detail != "" {
			said.detail("%s", causes[0].Detail)
		}
	}
	return asides(said)
}
