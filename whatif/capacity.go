package whatif

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// Capacity is one kind of utilization, such as memory, summed over the nodes that
// can take resources.
type Capacity struct {
	Name  string `json:"name"`
	Total int64  `json:"total"`
	// Free is what the resources on those nodes leave. It is negative if they ask
	// for more, which the default placement strategy allows.
	Free int64 `json:"free"`
}

// usable reports whether a node can take resources.
func usable(n *pengine.NodeStatus) bool {
	return n.Online && !n.Unclean && !n.Standby && !n.ShuttingDown
}

// capacityOf returns the kinds of utilization that any node has, by name.
func capacityOf(status *pengine.Snapshot) (list []Capacity) {
	find := func(name string) int { return slices.IndexFunc(list, func(c Capacity) bool { return c.Name == name }) }
	takes := make(map[string]bool, len(status.Nodes))
	for _, n := range status.Nodes {
		takes[n.Name] = usable(&n)
		for _, attr := range n.Capacity {
			i := find(attr.Name)
			if i < 0 {
				i, list = len(list), append(list, Capacity{Name: attr.Name})
			}
			if amount, _ := value.Int(attr.Value); takes[n.Name] {
				list[i].Total, list[i].Free = list[i].Total+amount, list[i].Free+amount
			}
		}
	}
	for r := range status.All() {
		for _, attr := range r.Demand {
			if i := find(attr.Name); i >= 0 && r.Kind == pengine.Primitive && takes[r.Node] {
				amount, _ := value.Int(attr.Value)
				list[i].Free -= amount
			}
		}
	}
	slices.SortFunc(list, func(a, b Capacity) int { return strings.Compare(a.Name, b.Name) })
	return list
}

func amountOf(attr model.Attr) int64 {
	amount, _ := value.Int(attr.Value)
	return amount
}

func amountNamed(attrs sched.Settings, name string) int64 {
	return amountOf(model.Pair(name, attrs.Get(name)))
}

// usage returns what the resources on each node demand, by node and by kind.
func usage(status *pengine.Snapshot) map[string]map[string]int64 {
	used := make(map[string]map[string]int64, len(status.Nodes))
	for r := range status.All() {
		if r.Kind != pengine.Primitive || len(r.Demand) == 0 {
			continue
		}
		if used[r.Node] == nil {
			used[r.Node] = map[string]int64{}
		}
		for _, attr := range r.Demand {
			used[r.Node][attr.Name] += amountOf(attr)
		}
	}
	return used
}
