package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// usesCapacity reports whether the placement strategy looks at utilization.
func (c *checker) usesCapacity() bool {
	switch model.Strategy(strings.ToLower(c.options.Get("placement-strategy"))) {
	case model.UtilizationStrategy, model.BalancedStrategy, model.MinimalStrategy:
		return true
	}
	return false
}

func amount(settings []model.Attr, name string) int64 {
	n, _ := value.Int(sched.Settings(settings).Get(name))
	return n
}

// capacityNames lists what any node provides.
func (c *checker) capacityNames() (names []string) {
	for i := range c.status.Nodes {
		for _, attr := range c.status.Nodes[i].Capacity {
			if !slices.Contains(names, attr.Name) {
				names = append(names, attr.Name)
			}
		}
	}
	return names
}

func unknownUtilization(c *checker) {
	provided, enforced := c.capacityNames(), c.usesCapacity()
	if len(c.status.Nodes) == 0 || !enforced && (len(provided) == 0 || c.layout == nil) || c.hidesCapacities() {
		return
	}
	var demanded []string
	askers := map[string][]*pengine.ResourceStatus{}
	for r := range c.configured {
		for _, attr := range r.Demand {
			if !slices.Contains(demanded, attr.Name) {
				demanded = append(demanded, attr.Name)
			}
			if !slices.Contains(provided, attr.Name) && amount(r.Demand, attr.Name) > 0 {
				askers[attr.Name] = append(askers[attr.Name], r)
			}
		}
	}
	for _, name := range demanded {
		if resources := askers[name]; resources != nil {
			reportUnprovided(c, name, resources, provided)
		}
	}
	// The slip may also be on the side of one node.
	for _, n := range c.status.Nodes {
		for _, attr := range n.Capacity {
			if slices.Contains(demanded, attr.Name) {
				continue
			}
			if right, ok := suggest.Closest(attr.Name, demanded); ok && askers[right] == nil && !sched.Settings(n.Capacity).Has(right) {
				c.report(n.Name, "%s provides %q, which no resource needs (did you mean %q?), so it has no room for those that need %s", n.Name, attr.Name, right, right).
					fix("rename it to %s", right).lower(Warning)
			}
		}
	}
}

func reportUnprovided(c *checker, name string, resources []*pengine.ResourceStatus, provided []string) {
	var names []string
	for _, r := range resources {
		names = append(names, r.ConfigID)
	}
	hint, need := suggest.Hint(name, provided), "need "+name
	if len(names) == 1 {
		need = "needs " + name + "=" + sched.Settings(resources[0].Demand).Get(name)
	}
	consequence := "so " + agree(names, "it", "they") + " cannot run, nor can what depends on " + agree(names, "it", "them")
	if !c.usesCapacity() {
		consequence = "which will stop " + agree(names, "it", "them") + " once placement-strategy is set"
	}
	d := c.report(names[0], "%s %s, a utilization that no node provides%s, %s", list(names), need, hint, consequence).
		fix("correct the name, or give the nodes a capacity for %s", name).
		lowerIf(!c.usesCapacity(), Warning).lowerIf(!c.usesCapacity() && hint == "", Note)
	if slices.ContainsFunc(c.cluster.Nodes, func(n model.Node) bool { return has(n.Attributes, name) }) {
		d.fix("%s is set as a node attribute: move it to the nodes' utilization", name)
	} else if len(provided) > 0 {
		d.Fix += "; they provide " + list(provided)
	}
}

func excessiveDemands(c *checker) {
	if !c.usesCapacity() || len(c.status.Nodes) == 0 || c.hidesCapacities() {
		return
	}
	provided := c.capacityNames()
	reported := map[string]bool{}
	for r := range c.configured {
		demand := r.Demand
		if r.Kind == pengine.Group {
			demand = c.groupDemand(r)
		}
		if r.Disabled && r.TargetRole.Canonical() == model.Stopped || c.fitsSomeNode(demand) {
			continue
		}
		for _, member := range r.Children {
			reported[member.ID] = true
		}
		reported[r.ID] = true
		// A name that no node provides has a rule of its own.
		if slices.ContainsFunc(demand, func(a model.Attr) bool { return !slices.Contains(provided, a.Name) }) {
			continue
		}
		var needs, most []string
		for _, attr := range demand {
			largest := slices.MaxFunc(c.status.Nodes, func(a, b pengine.NodeStatus) int {
				return int(amount(a.Capacity, attr.Name) - amount(b.Capacity, attr.Name))
			})
			needs = append(needs, attr.Name+"="+attr.Value)
			most = append(most, attr.Name+"="+strconv.FormatInt(amount(largest.Capacity, attr.Name), 10)+" on "+largest.Name)
		}
		outcome := "so it never runs"
		if r.Kind == pengine.Group {
			outcome = "so its members never all run"
		}
		c.report(r.ConfigID, "%s needs %s, more than any one node has even when empty (at most %s), %s", r.ConfigID, list(needs), list(most), outcome).
			fix("lower the utilization of %s, or raise that of a node", r.ConfigID)
	}
	if c.layout != nil {
		crowdedOut(c, reported)
	}
}

// groupDemand sums the demands of the enabled members, unless one of them fits
// nowhere by itself or they need not share a node.
func (c *checker) groupDemand(group *pengine.ResourceStatus) []model.Attr {
	var total sched.Settings
	for i := range group.Children {
		member := &group.Children[i]
		if member.Disabled || !c.fitsSomeNode(member.Demand) {
			return nil
		}
		for _, attr := range member.Demand {
			total.Set(attr.Name, strconv.FormatInt(amount(total, attr.Name)+amount(member.Demand, attr.Name), 10))
		}
	}
	if c.fitsSomeNode(total) || c.layout == nil {
		return nil
	}
	if r := c.layout.Find(group.ID); r == nil || !r.Is(sched.Colocated) {
		return nil
	}
	return total
}

func (c *checker) fitsSomeNode(demand []model.Attr) bool {
	for i := range c.status.Nodes {
		capacity := c.status.Nodes[i].Capacity
		if !slices.ContainsFunc(demand, func(a model.Attr) bool { return amount(demand, a.Name) > amount(capacity, a.Name) }) {
			return true
		}
	}
	return false
}

// crowdedOut reports the resources that would fit an empty node, but for which
// the engine found no room.
func crowdedOut(c *checker, reported map[string]bool) {
	for _, r := range c.layout.resources {
		if len(r.Utilization) == 0 || reported[r.Name] || !c.layout.stopped[r] || c.layout.disabled(r) {
			continue
		}
		trace := c.result.Trace.Resource(r.Name)
		if trace == nil || trace.Node != "" {
			continue
		}
		var shortages []string
		for _, score := range trace.Scores {
			i := slices.IndexFunc(score.Contributions, func(k pengine.Contribution) bool { return k.Total <= -model.Infinity })
			if i >= 0 && score.Contributions[i].Cause.Kind == model.CauseCapacity {
				cause := score.Contributions[i].Cause
				shortages = append(shortages, score.Node+" has "+cause.Value+" left of the "+cause.Name+"="+r.Utilization.Get(cause.Name)+" it needs")
			}
		}
		if len(shortages) > 0 {
			c.report(r.ConfigName, "%s stays stopped because no node that it may use has room: %s", r.ConfigName, list(shortages)).
				fix("add capacity, lower some utilization, or give %s a higher priority", r.ConfigName).lower(Warning)
		}
	}
}

// ignoredUtilization only notes demands without capacities, since some agents
// record their own unasked.
func ignoredUtilization(c *checker) {
	if c.usesCapacity() {
		return
	}
	var askers []string
	for r := range c.configured {
		if len(r.Demand) > 0 {
			askers = append(askers, r.ConfigID)
		}
	}
	if len(askers) == 0 {
		return
	}
	provided := c.capacityNames()
	d := c.report("placement-strategy", "placement-strategy is default, which ignores the utilization of %s, so a node can be given more than it holds", list(askers)).
		fix("set placement-strategy to balanced, utilization or minimal").lowerIf(len(provided) == 0, Note)
	if len(provided) == 0 {
		d.Fix = "give the nodes capacities, and then " + d.Fix
	}
	if !c.options.Has("placement-strategy") {
		d.at(askers[0])
	}
}
