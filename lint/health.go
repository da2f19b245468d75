package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
)

func ineffectiveHealthAgents(c *checker) {
	for _, p := range c.layout.primitives {
		published, _ := p.spec.Publishes(p.instance())
		if !vocab.IsHealth(published.Attribute) || ruled(c.cluster.Options, "node-health-strategy") {
			continue
		}
		written := p.spec.Writes(p.instance())
		isRead := slices.ContainsFunc(c.attributeUses(), func(use attributeUse) bool { return covers(written, use.name) })
		switch name := p.ConfigName; {
		case !c.layout.HealthMatters && !isRead:
			// SysInfo is often run only for the facts that it shows.
			c.report(name, "%s writes %s, but node-health-strategy is none and no rule reads it, so nothing leaves an unhealthy node", name, published.Attribute).
				fix("set node-health-strategy, to migrate-on-red for one, and allow-unhealthy-nodes=true on %s", name).
				lowerIf(p.spec.Type == agentspec.SysInfo && p.paramIs("min_disk_free", ""), Note)
		case c.layout.HealthMatters && !p.def.IsTrue("allow-unhealthy-nodes") && !ruled(p.written.meta, "allow-unhealthy-nodes"):
			c.report(name, "%s is itself stopped on a node that it finds unhealthy, so it cannot tell when the node is well again", name).
				fix("set allow-unhealthy-nodes=true on %s", name).
				lower(Note)
		}
	}
}
