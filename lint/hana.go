package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// database is the primitive of an SAP HANA system.
type database struct {
	*primitive
	sid string
}

// hanaDatabases returns those whose system is known.
func (l *layout) hanaDatabases() (databases []database) {
	for _, p := range l.ofType(agentspec.SAPHana, agentspec.SAPHanaController) {
		if sid, _ := p.param("SID"); sid != "" {
			databases = append(databases, database{p, sid})
		}
	}
	return databases
}

// followsPrimary reports whether a colocation draws something to a database's
// promoted instance.
func (l colocation) followsPrimary(db database) bool {
	return l.attracts() && l.primary.Top() == db.Top() && l.PrimaryRole == model.Promoted
}

func missingTopology(c *checker) {
	for _, db := range c.layout.hanaDatabases() {
		topologies := filter(c.layout.ofType(agentspec.SAPHanaTopology), func(p *primitive) bool {
			return mayAgree(p, db.primitive, "SID") && mayAgree(p, db.primitive, "InstanceNumber")
		})
		const consequence = "so it does not learn the nodes' roles, and gets no promotion score that it could use"
		switch name := db.ConfigName; {
		case len(topologies) == 0:
			c.report(name, "%s has no SAPHanaTopology resource with the same SID and InstanceNumber, %s", name, consequence).
				fix("add a clone of SAPHanaTopology with those two parameters as %s has them, and order it before %s", name, db.Top().ConfigName)
		case !slices.ContainsFunc(topologies, func(p *primitive) bool { return p.clone() != nil }):
			c.report(name, "the SAPHanaTopology of %s, %s, is not cloned, %s", name, topologies[0].ConfigName, consequence).
				fix("clone %s, with interleave=true", topologies[0].ConfigName)
		}
	}
}

// mayAgree reports whether two primitives have the same value of a parameter, or
// one's is unknown or missing.
func mayAgree(a, b *primitive, parameter string) bool {
	x, _ := a.param(parameter)
	y, _ := b.param(parameter)
	return x == "" || y == "" || strings.EqualFold(strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0"))
}

// heldTakeovers reports what adds its stickiness, in full, to a failed primary.
func heldTakeovers(c *checker) {
	// That is the score of a secondary which is in sync. A failed primary has 5.
	const secondary = 100
	for _, db := range c.layout.hanaDatabases() {
		if preference, _ := db.param("PREFER_SITE_TAKEOVER"); !value.IsTrue(preference) {
			continue
		}
		for _, k := range c.layout.colocations {
			if !k.followsPrimary(db) || !k.binds() {
				continue
			}
			if stickiness, known := c.layout.stickiness(k.dependent.Top()); known && stickiness >= secondary {
				c.report(k.ID, "%s ties %s to the promoted %s with INFINITY, so its stickiness of %s holds a failed primary in place, and HANA is restarted there despite PREFER_SITE_TAKEOVER",
					k.ID, k.dependent.ConfigName, k.primary.ConfigName, stickiness).
					fix("give %s a finite score above that stickiness; the vendors' guides use 2000 to 8000", k.ID)
			}
		}
	}
}

// yieldsToHANA returns the database whose address a colocation keeps a resource
// away from, as it does the test system of a cost-optimized design.
func (l *layout) yieldsToHANA(k colocation) (database, bool) {
	if !k.separates() {
		return database{}, false
	}
	for _, db := range l.hanaDatabases() {
		placesAddress := func(other colocation) bool {
			return other.followsPrimary(db) && other.dependent.Top() == k.primary.Top()
		}
		if slices.ContainsFunc(l.colocations, placesAddress) {
			return db, true
		}
	}
	return database{}, false
}

func repelledAddresses(c *checker) {
	for _, k := range c.layout.colocations {
		db, yields := c.layout.yieldsToHANA(k)
		if !yields || len(c.allowance(k.dependent).nodes) != 1 {
			continue
		}
		state := agentspec.HANAAttribute(db.sid, "clone_state")
		banned := slices.ContainsFunc(c.readersOf(state), func(r reader) bool {
			return r.isBan() && slices.ContainsFunc(r.subjects, func(s *sched.Resource) bool { return s.Top() == k.dependent.Top() })
		})
		if !banned {
			lesser, address := k.dependent.ConfigName, k.primary.ConfigName
			c.report(k.ID, "%s can run only on %s, and %s keeps it away from %s, so in Pacemaker 3.0 that address avoids the node even after a takeover to it, and clients lose %s",
				lesser, nodeList(c.allowance(k.dependent).nodes), k.ID, address, db.ConfigName).
				fix(`give %s a location rule with the score -INFINITY and the test "%s eq PROMOTED"`, lesser, state)
		}
	}
}

// failedReplication reads what HANA's hook and the agents have recorded.
func failedReplication(c *checker) {
	const (
		failed      = "SFAIL"
		consequence = "so the agent does not promote that secondary, and nothing takes over if the primary is lost"
		fix         = "mend HANA's system replication; the state returns to SOK by itself, and must not be set by hand"
	)
	for _, db := range c.layout.hanaDatabases() {
		for _, option := range c.options {
			isHook := strings.HasPrefix(option.Name, agentspec.HANAAttribute(db.sid, "site_srHook_")) || option.Name == agentspec.HANAAttribute(db.sid, "glob_srHook")
			if isHook && option.Value == failed {
				c.report(option.Name, "%s is %s: the replication of %s is broken, %s", option.Name, failed, db.ConfigName, consequence).fix(fix)
			}
		}
		state := agentspec.HANAAttribute(db.sid, "sync_state")
		for _, n := range c.status.Nodes {
			// After a start, it may mean no more than that the secondary is not to run.
			recorded := c.startup == nil || slices.ContainsFunc(c.written.Nodes, func(own model.Node) bool { return own.Name == n.Name && has(own.Attributes, state) })
			if recorded && db.spec.Type == agentspec.SAPHana && sched.Settings(n.Attributes).Get(state) == failed {
				c.report(n.Name, "%s is %s on %s: the replication of %s is broken, %s", state, failed, n.Name, db.ConfigName, consequence).fix(fix)
			}
		}
	}
}
