package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/sched"
)

// needsPromotableClone reports whether the agent works only in a promotable clone,
// and is in none. Stateful has no data, and is content without.
func (p *primitive) needsPromotableClone() bool {
	return p.replicates() && p.spec.Type != agentspec.Stateful && promotable(p.Resource) == nil && !ruled(p.written.meta, "promotable")
}

func unpromotableAgents(c *checker) {
	for _, p := range filter(c.layout.primitives, (*primitive).needsPromotableClone) {
		d := c.report(p.ConfigName, "%s is not in a promotable clone, which its %s agent needs to replicate, so it never starts, or never has a primary", p.ConfigName, p.spec.Type)
		switch top := p.Top(); top.Kind {
		case sched.Clone:
			d.fix("set promotable=true on %s", top.ConfigName)
		case sched.Bundle:
			d.fix("set promoted-max on the container of %s", top.ConfigName)
		default:
			d.fix("put %s in a clone of its own, with promotable=true", p.ConfigName)
		}
	}
}

func missingNotify(c *checker) {
	for _, p := range c.layout.primitives {
		clone := promotable(p.Resource)
		if clone == nil || !p.spec.Notify || p.Is(sched.Notify) || clone.Is(sched.Notify) || ruled(p.written.meta, "notify") || p.mayBeTrue("ignore_missing_notifications") {
			continue
		}
		if p.spec.Type == agentspec.PgSQL && !p.replicates() {
			continue
		}
		name := p.Top().ConfigName
		refuses := p.spec.Cloning == agentspec.AlwaysPromotable
		consequence := "its instances do not learn which is the primary, and replication does not follow a promotion"
		if refuses {
			consequence = "it never starts"
		}
		c.report(name, "%s lacks notify=true, which the %s agent of %s needs, so %s", name, p.spec.Type, p.ConfigName, consequence).
			fix("set notify=true on %s", name).
			lowerIf(!refuses, Warning)
	}
}

func cloneLimits(c *checker) {
	for _, p := range c.layout.primitives {
		clone := promotable(p.Resource)
		if clone == nil || ruled(p.written.meta, "promoted-max", "master-max", "promoted-node-max", "master-node-max", "clone-node-max") {
			continue
		}
		name, promoted, most := p.Top().ConfigName, int(clone.Limits.PromotedMax), p.spec.MostPromoted
		// The agent reads the option as it is written, not as the scheduler caps it.
		perNode := max(value.Count(c.layout.Def(clone).Meta.Get("clone-node-max")), int(clone.Limits.PromotedNodeMax))
		switch {
		case most > 0 && promoted > most, most == 1 && promoted == 0:
			c.report(name, "%s has promoted-max=%d, which the %s agent refuses, so %s never starts", name, promoted, p.spec.Type, p.ConfigName).
				fix("set promoted-max=1 on %s", name)
		case p.spec.Type == agentspec.DRBD && perNode > 1:
			c.report(name, "%s allows %d instances on one node, which the drbd agent refuses, so %s never starts", name, perNode, p.ConfigName).
				fix("set clone-node-max=1 and promoted-node-max=1 on %s", name)
		case p.spec.Type == agentspec.Galera && promoted < galeraMembers(p):
			c.report(name, "%s has promoted-max=%d, but its wsrep_cluster_address lists %d nodes, so the others never run the database", name, promoted, galeraMembers(p)).
				fix("set promoted-max=%d on %s", galeraMembers(p), name).
				lower(Warning)
		}
	}
}

// galeraMembers counts the nodes in an address such as "gcomm://a,b,c?option=1".
func galeraMembers(p *primitive) int {
	address, _ := p.param("wsrep_cluster_address")
	members, _, _ := strings.Cut(strings.TrimPrefix(address, "gcomm://"), "?")
	return len(strings.FieldsFunc(members, func(r rune) bool { return r == ',' }))
}

func unsafeClones(c *checker) {
	for _, p := range c.layout.primitives {
		clone := p.Top()
		if clone.Kind != sched.Clone {
			continue
		}
		fix := "take " + p.ConfigName + " out of " + clone.ConfigName
		if p.spec.Type == agentspec.Filesystem && p.paramIs("fstype", "ext3", "ext4", "xfs", "jfs", "reiserfs") && !p.mayBeTrue("force_clones") {
			c.report(p.ConfigName, "%s is cloned, but its fstype is one that two nodes cannot mount at once, even read-only, so the agent refuses and it never starts", p.ConfigName).
				fix("%s, or put the data on a cluster file system such as GFS2", fix)
		}
		// Parameters that differ by node can keep the copies out of each other's way.
		if collision := p.collision(); collision != "" && clone.Limits.Max > 1 && !ruled(p.written.params) {
			c.report(p.ConfigName, "%s is cloned, so %s", p.ConfigName, collision).fix("%s", fix).lower(Warning)
		}
	}
}

// collision says what comes of running a primitive on several nodes, if it is bad.
func (p *primitive) collision() string {
	switch cloning := p.spec.Cloning; {
	case cloning == agentspec.NeverCloned, cloning == agentspec.ClonedIfPromotable && promotable(p.Resource) == nil:
		return "several nodes run what " + string(p.spec.Type) + " can run on only one, and the copies collide"
	case cloning == agentspec.ClonedIfUnique && !p.Is(sched.Unique):
		// The servers behind a load balancer all hold its address, on their loopback.
		if !p.paramIs("nic", "lo") && !p.mayBeTrue("lvs_support") {
			return "several nodes claim the same address"
		}
	case p.spec.Type == agentspec.LVMActivate && !p.paramIs("activation_mode", "shared"):
		return "several nodes try to activate the volumes exclusively, without activation_mode=shared, and all but one fail"
	case p.spec.Type == agentspec.NFSServer && !p.paramIs("nfs_shared_infodir", ""):
		return "several servers keep their clients' state in one nfs_shared_infodir"
	}
	return ""
}

// unclonedAgents leaves alone an agent that has several resources, one for each
// node perhaps, and one whose attribute no rule reads.
func unclonedAgents(c *checker) {
	l := c.layout
	for _, p := range l.primitives {
		if p.spec.Cloning != agentspec.OnEachNode || p.clone() != nil || p.spec.Type == agentspec.SAPHanaTopology {
			continue
		}
		published, _ := p.spec.Publishes(p.instance())
		hasTwin := slices.ContainsFunc(l.ofType(p.spec.Type), func(other *primitive) bool {
			theirs, _ := other.spec.Publishes(other.instance())
			return other != p && theirs.Attribute == published.Attribute
		})
		readers := c.readersOf(published.Attribute)
		switch name := p.ConfigName; {
		case hasTwin || len(l.Nodes) == 1:
		case !published.Connectivity:
			c.report(name, "%s is not cloned, so only one node runs its agent, %s, which is meant for every node", name, p.spec.Type).
				fix("clone %s", name)
		case len(readers) > 0:
			c.report(name, "%s is not cloned, so only the node that runs it has a value of %s for %s to read", name, published.Attribute, list(idsOf(readers))).
				fix("clone %s", name)
		}
	}
}
