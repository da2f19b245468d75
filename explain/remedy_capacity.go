package explain

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// renameDemand corrects the name of a demand, if to is not empty.
func (m mender) renameDemand(r *sched.Resource, from, to string) []remedy {
	p, _ := m.definition(r).(*model.Primitive)
	if to == "" || p == nil {
		return nil
	}
	id, amount := r.ConfigName, r.Utilization.Get(from)
	wrong, right := storageOf(p.Utilization, from), storageOf(p.Utilization, to)
	set, unset := right.ofResource(id, "--utilization", to, amount), wrong.ofResource(id, "--utilization", from, "")
	if len(wrong.pairs) == 0 || set.pcs == nil || unset.pcs == nil {
		return nil // it comes from a template, which others use too
	}
	typed := set.then(unset)
	// pcs refuses a fence device, and the crm shell turns from a primitive to its clone.
	if wrong.plain && right.plain && !r.Is(sched.FenceDevice) {
		typed.pcs = native(words("resource", "utilization", id, to+"="+amount, from+"="), nil).pcs
	}
	if wrong.plain && right.plain && r.Top().Kind < sched.Clone {
		typed.crm = native(nil, words("resource", "utilization", id, "set", to, amount)).then(native(nil, words("resource", "utilization", id, "delete", from))).crm
	}
	return propose(mending, "rename the utilization %s of %s to %s", from, id, to).typed(typed).
		byPrimitive(id, func(p *model.Primitive) {
			p.Utilization = edit.Setting(edit.Setting(p.Utilization, from, ""), to, amount)
		}).offered()
}

// addCapacity gives a node what r lacks there, the node that lacks least first.
func (m mender) addCapacity(f influence, r *sched.Resource) []remedy {
	name, nodes := f.cause().Name, f.nodes()
	shortfall := func(n *sched.Node) int { return demand(r, name) - amountOf(f.on(n).Cause.Value) }
	// What an agent has measured, and put in the status, is not for us to raise.
	nodes = only(nodes, func(n *sched.Node) bool {
		return shortfall(n) > 0 && len(storageOf(m.stateOf(n).Utilization, name).pairs) == 0
	})
	slices.SortStableFunc(nodes, func(a, b *sched.Node) int { return cmp.Compare(shortfall(a), shortfall(b)) })
	return each(nodes, func(n *sched.Node) remedy {
		amount := strconv.Itoa(amountOf(cmp.Or(n.Utilization.Get(name), "0")) + shortfall(n))
		typed := native(words("node", "utilization", n.Name, name+"="+amount), words("node", "utilization", n.Name, "set", name, amount))
		if stored := storageOf(m.entryOf(n).Utilization, name); !stored.plain {
			typed = stored.each("--id", "crm_attribute", "--node", n.Name, "--utilization", "--name", name, "--update", amount)
		}
		return propose(drastic, "raise the capacity %s of %s to %s, if it has that much", name, n.Name, amount).typed(typed).
			by(func(c *model.Cluster) *model.Cluster {
				return edit.Node(c, n.Name, func(n *model.Node) { n.Utilization = edit.Setting(n.Utilization, name, amount) })
			})
	})
}
