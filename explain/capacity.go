package explain

import (
	"cmp"
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
	"github.com/pacesim/pacesim/utilization"
)

// capacityReason tells of the nodes that have too little of one thing for a resource.
func (d *diagnosis) capacityReason(f influence) *reason {
	c, nodes := f.cause(), f.nodes()
	r, name := c.Resource, c.Name
	provides := func(n *sched.Node) bool { return n.Utilization.Has(name) }
	need := r.Utilization.Get(name)
	if !slices.ContainsFunc(d.w.Nodes, provides) {
		var known []string
		for _, n := range d.w.Nodes {
			for _, attr := range n.Utilization {
				known = append(known, attr.Name)
			}
		}
		said := fact(c.Kind, r, nodes, "no node has the capacity %q that %s needs", name, nameOf(r)).setting(name).
			detail("It asks for %s=%s, and %s no such capacity.", name, need, listNodes(nodes)+prose.Agree(len(nodes), " defines", " define"))
		return suggesting(said, meant(name, known)).mendedBy(func() []remedy { return d.mender().renameDemand(r, name, meant(name, known)) })
	}

	left := perNode(nodes, func(n *sched.Node) string {
		if !provides(n) {
			return "none defined"
		}
		return f.on(n).Cause.Value + " left"
	})
	said := fact(c.Kind, r, nodes, "%s needs %s=%s, with %s", nameOf(r), name, need, left).setting(name)
	if c.Kind == model.CauseSharedCapacity {
		said.Text = nameOf(r) + " and what must run with it need more " + name + " than the " + left
		if names := d.companions(r, name); len(names) > 1 {
			said.detail("Among them are %s.", list(names))
		}
	}
	var users []*sched.Resource
	for other := range d.w.Primitives() {
		if other != r && other.Utilization.Has(name) && slices.Contains(nodes, other.Assigned) {
			users = append(users, other)
		}
	}
	if len(users) > 0 {
		slices.SortStableFunc(users, func(a, b *sched.Resource) int { return cmp.Compare(demand(b, name), demand(a, name)) })
		names := make([]string, min(len(users), 5))
		for i := range names {
			names[i] = users[i].Name + " (" + users[i].Utilization.Get(name) + ")"
		}
		said.detail("The rest goes to %s.", prose.Some(append(names, make([]string, len(users)-len(names))...), 4))
		if last := users[len(users)-1]; r.Assigned == nil && last.Top().Priority > r.Top().Priority {
			said.detail("Resources with a higher priority are placed first.")
		}
		said.besides(d.whyRoomWent(f, users)...)
		// How the others jostled for their places is no cause of this one's loss.
		said.roots = only(said.roots, func(root *reason) bool {
			return root == said || !root.isTie && root.Kind != model.CauseCapacity && root.Kind != model.CauseSharedCapacity && root.Setting != "resource-stickiness"
		})
	}
	return said.mendedBy(func() []remedy { return d.mender().addCapacity(f, r) })
}

// whyRoomWent tells of the users, the largest first, that have moved to a node which would
// otherwise have had room, and why they came.
func (d *diagnosis) whyRoomWent(f influence, users []*sched.Resource) (reasons []*reason) {
	const most = 2
	name, need := f.cause().Name, demand(f.cause().Resource, f.cause().Name)
	newcomers := only(users, d.isNewcomer)
	for _, there := range partition(newcomers, func(user *sched.Resource) *sched.Node { return user.Assigned }) {
		n := there[0].Assigned
		room := amountOf(f.on(n).Cause.Value)
		for _, user := range there {
			room += demand(user, name)
		}
		if room < need || len(reasons) >= most {
			continue
		}
		for _, user := range there[:min(len(there), most)] {
			link := fact(model.CauseCapacity, user, one(n), "%s comes to %s, and takes %s=%s there", user.Name, n.Name, name, user.Utilization.Get(name))
			reasons = also(reasons, link.setting(name).onlySince(d.whyCame(user))...)
		}
	}
	return reasons
}

// companions lists r and what must share its node, with their demands for one thing.
func (d *diagnosis) companions(r *sched.Resource, name string) (names []string) {
	const most = 100
	found, seen := []*sched.Resource{r}, map[*sched.Resource]bool{r: true}
	for i := 0; i < len(found) && i < most; i++ {
		next := found[i]
		if next.Utilization.Has(name) {
			names = append(names, nameOf(next)+" ("+next.Utilization.Get(name)+")")
		}
		var related []*sched.Resource
		for _, c := range slices.Concat(d.w.Colocations.Primaries(next), d.w.Colocations.Dependents(next)) {
			if c.Score >= model.Infinity {
				related = append(related, c.Primary, c.Dependent)
			}
		}
		if next.Kind == sched.Group {
			related = append(related, next.Children...)
		}
		for _, other := range related {
			if !seen[other] && other.Kind < sched.Clone {
				seen[other], found = true, append(found, other)
			}
		}
	}
	return names
}

func demand(r *sched.Resource, name string) int { return amountOf(r.Utilization.Get(name)) }

func amountOf(text string) int { return int(utilization.Parse(text)) }
