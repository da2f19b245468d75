package lint

import (
	"slices"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// monitoredAs reports whether a recurring operation checks the primitive in a
// role. One that names no role serves all but the promoted one.
func (p *primitive) monitoredAs(role sched.Role) bool {
	return slices.ContainsFunc(p.def.Operations, func(op config.Operation) bool {
		return op.Recurs && (op.ForRole == role || op.ForRole == sched.Unknown && role != sched.Promoted)
	})
}

// monitored reports whether anything checks the primitive while it runs.
func (p *primitive) monitored() bool {
	if promotable(p.Resource) != nil {
		return p.monitoredAs(sched.Promoted) || p.monitoredAs(sched.Unpromoted)
	}
	return p.monitoredAs(sched.Started)
}

// unmonitoredResources only notes them, since several vendors' guides leave the
// monitors to the reader.
func unmonitoredResources(c *checker) {
	for _, p := range c.layout.primitives {
		// A fence device works whether or not its resource does.
		if p.monitored() || promotable(p.Resource) != nil || p.Is(sched.FenceDevice) || p.spec.Unmonitored || p.def.IsTrue("internal_rsc") {
			continue
		}
		c.report(p.ConfigName, "nothing monitors %s, so if it fails the cluster does not notice, and never recovers it", p.ConfigName).
			fix("add the operation %s", p.advisedMonitor(""))
	}
}

func unmonitoredRoles(c *checker) {
	for _, p := range c.layout.primitives {
		// pcs gives such a resource the monitors that its agent advises, whatever they are.
		leftToAgent := !p.spec.Known() && agentspec.GapIn(c.cluster, p.ConfigName).StandIn != ""
		if promotable(p.Resource) == nil || leftToAgent {
			continue
		}
		name, consequence := p.ConfigName, "its failure is never noticed"
		if p.spec.ScoresByMonitor {
			consequence += " and its promotion score goes stale"
		}
		switch promoted, unpromoted := p.monitoredAs(sched.Promoted), p.monitoredAs(sched.Unpromoted); {
		case !promoted && !unpromoted:
			c.report(name, "nothing monitors %s in either role, so %s", name, consequence).
				fix("add the operations %s and %s", p.advisedMonitor(model.Promoted), p.advisedMonitor(model.Unpromoted))
		case !promoted:
			c.report(name, "nothing monitors the promoted instance of %s, so %s: only a monitor with role=Promoted runs there", name, consequence).
				fix("add the operation %s", p.advisedMonitor(model.Promoted))
		case !unpromoted:
			c.report(name, "nothing monitors an unpromoted instance of %s, so %s", name, consequence).
				fix("add the operation %s", p.advisedMonitor(model.Unpromoted)).
				lowerIf(!p.spec.ScoresByMonitor, Note)
		}
	}
}

// advisedMonitor writes a monitor that could be added for a role. Its interval is
// a free one, since Pacemaker runs neither of two monitors that share theirs.
func (p *primitive) advisedMonitor(role model.Role) string {
	interval, timeout := p.spec.Monitor(role)
	for p.def.Operation(model.Monitor, interval, true) != nil {
		interval += 2000 // an odd step could land on the interval advised for the other role
	}
	text := "monitor interval=" + seconds(interval)
	if timeout > 0 {
		text += " timeout=" + seconds(timeout)
	}
	if role != "" {
		text += " role=" + string(role)
	}
	return `"` + text + `"`
}
