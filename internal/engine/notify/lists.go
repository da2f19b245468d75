package notify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// listsOf returns the meta-attributes that tell an agent which of its siblings
// are in each role, and which are about to change.
func listsOf(w *state.World, clone *sched.Resource) (lists sched.Settings) {
	put := func(name string, words []string) {
		lists = append(lists, model.Pair("notify_"+name, cmp.Or(strings.Join(words, " "), " ")))
	}
	leaves := slices.SortedFunc(clone.Leaves(), func(a, b *sched.Resource) int { return strings.Compare(a.Name, b.Name) })
	list := func(where func(*sched.Resource) *sched.Node, names ...string) {
		var resources, nodes []string
		for _, r := range leaves {
			if n := where(r); n != nil {
				resources, nodes = append(resources, r.Name), append(nodes, n.Name)
			}
		}
		for _, name := range names {
			put(name+"_resource", resources)
			put(name+"_uname", nodes)
		}
	}
	inRole := func(lowest, highest sched.Role) func(*sched.Resource) *sched.Node {
		return func(r *sched.Resource) *sched.Node {
			if r.Role < lowest || r.Role > highest || len(r.Active) == 0 {
				return nil
			}
			return r.Active[0]
		}
	}

	for _, task := range [...]ordering.Task{ordering.Start, ordering.Stop, ordering.Promote, ordering.Demote} {
		list(func(r *sched.Resource) *sched.Node { return actingOn(w, r, task) }, string(w.Graph.TaskName(task)))
	}
	list(inRole(sched.Started, sched.Promoted), "active")
	list(inRole(sched.Promoted, sched.Promoted), "promoted", "master")
	list(inRole(sched.Unpromoted, sched.Unpromoted), "unpromoted", "slave")
	var inactive []string
	for _, r := range leaves {
		if r.Role == sched.Stopped {
			inactive = append(inactive, r.Name)
		}
	}
	put("inactive_resource", inactive)
	put("available_uname", config.Names(slices.DeleteFunc(slices.Clone(w.Nodes), func(n *sched.Node) bool { return !clone.Allowed.Has(n) })))
	put("all_uname", w.NodeNames())

	if w.Def(clone).Meta.Get("container-attribute-target") == "host" {
		hosts := slices.Clone(w.Nodes)
		for i, n := range hosts {
			if n.Guest() {
				hosts[i] = cmp.Or(n.Launcher().CurrentNode(), n)
			}
		}
		put("all_hosts", config.Names(hosts))
	}
	return lists
}
