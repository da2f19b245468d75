package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// reasonsFor puts into words a cause that is not a score. The resource is the one it
// bears on, or nil for a node.
func (d *diagnosis) reasonsFor(c sched.Cause, r *sched.Resource) []*reason {
	var said *reason
	nodes := one(c.Node)
	switch c.Kind {
	case model.CauseTargetRole:
		said = d.targetRoleReason(c.Resource)
	case model.CauseClusterOption:
		said = d.optionReason(c.Name, c.Value)
	case model.CauseNoFenceDevice:
		said = fact(c.Kind, nil, nil, "stonith-enabled is true and no fence device is configured").setting("stonith-enabled").
			detail("Until there is one, the cluster starts and stops nothing. Add a fence device; turning fencing off puts data at risk.")
	case model.CauseNoQuorum:
		said = d.quorumReason()
	case model.CauseTicketMissing, model.CauseTicketStandby:
		said = d.ticketReason(c)
	case model.CauseNotConfigured:
		said = fact(c.Kind, c.Resource, nil, "%s is no longer in the configuration", c.Resource.Name)
	case model.CauseDefinitionChanged:
		said = d.changeReason(c, r)
	case model.CauseCloneMax:
		said = d.totalLimitReason(c.Resource)
	case model.CauseShutdownLock:
		said = fact(c.Kind, r, nodes, "shutdown-lock=true keeps %s for %s, which was shut down cleanly", r.Top().Name, c.Node.Name).setting("shutdown-lock").
			detail("The lock lasts until the node returns or shutdown-lock-limit passes.").mendedBy(func() []remedy { return startNodes(nodes) })
	case model.CauseFailedOperation, model.CauseFailureResponse:
		said = d.failureReason(c, nodes)
	case model.CauseMultiplyActive:
		said = fact(c.Kind, c.Resource, c.Resource.Active, "%s is active on %s at once", c.Resource.Name, listNodes(c.Resource.Active)).setting("multiple-active").
			detail("Its multiple-active is %s. Does something outside the cluster start it, such as the boot of a node?", c.Value)
	case model.CauseBrokenMigration:
		said = fact(c.Kind, r, nodes, "a live migration of %s from %s did not finish", nameOf(r), c.Node.Name)
	case model.CauseExpiredFailure:
		said = fact(c.Kind, r, nodes, "a failure of %s on %s has outlived its failure-timeout", nameOf(r), c.Node.Name).setting("failure-timeout")
	case model.CauseRecovery:
		return d.whyFailed(c.Resource)
	case model.CauseStuckResource, model.CauseLeftAlone:
		return d.whyUnmanaged(c.Resource)
	case model.CauseNotAssigned:
		return d.whyNowhere(c.Resource)
	case model.CauseProbe:
		said = fact(c.Kind, r, nodes, "the state of %s on %s is not known yet", nameOf(r), c.Node.Name)
	default:
		return d.reasonsForNode(c)
	}
	return []*reason{said}
}

func (d *diagnosis) reasonsForAll(causes []sched.Cause, r *sched.Resource) (reasons []*reason) {
	for _, c := range causes {
		reasons = also(reasons, d.reasonsFor(c, r)...)
	}
	return reasons
}

// whyKeptStopped tells why r was not meant to run in the first place, if it was not.
func (d *diagnosis) whyKeptStopped(r *sched.Resource) []*reason {
	return d.whyHeldBelow(r, sched.Started)
}

// whyHeldBelow tells what limited r's role before a node or a promotion was chosen.
func (d *diagnosis) whyHeldBelow(r *sched.Resource, role sched.Role) []*reason {
	return d.reasonsForAll(d.roleLimits(r, role), r)
}

func (d *diagnosis) roleLimits(r *sched.Resource, role sched.Role) []sched.Cause {
	causes := only(notes(r.Trace, sched.AboutRole), func(c sched.Cause) bool {
		return c.Kind == model.CauseFailureResponse || c.Kind == model.CauseNodeShutdown || c.Kind == model.CauseNoQuorum
	})
	if target := d.w.Def(r).TargetRole; target != sched.Unknown && target < role {
		causes = slices.Insert(causes, 0, sched.Cause{Kind: model.CauseTargetRole, Resource: r})
	}
	return causes
}

func (d *diagnosis) targetRoleReason(r *sched.Resource) *reason {
	const name = "target-role"
	source, value := d.sourceOf(r, name), d.w.Def(r).Meta.Get(name)
	said := source.has(model.CauseTargetRole, name, value)
	if sched.RoleOf(model.Role(value)) == sched.Stopped && source.id != "" {
		said.Text = source.id + " is disabled (" + name + "=" + value + ")"
	}
	return said.mendedBy(func() []remedy { return d.mender().enable(r, source) })
}

// notDisabledAside returns an aside if r has a target-role that the scheduler does not see.
func (d *diagnosis) notDisabledAside(r *sched.Resource) []*reason {
	const name = "target-role"
	if d.w.Def(r).Meta.Has(name) {
		return nil
	}
	said := fact(model.CauseTargetRole, r, nil, "no %s applies to %s", name, nameOf(r)).setting(name)
	if d.noteMisplaced(said, r, name).Detail == "" {
		return nil
	}
	return asides(said)
}

// whyUnmanaged tells why the cluster leaves r alone.
func (d *diagnosis) whyUnmanaged(r *sched.Resource) (reasons []*reason) {
	meta := d.w.Def(r).Meta
	if d.w.Maintenance {
		reasons = append(reasons, d.optionReason("maintenance-mode", "true"))
	}
	for _, setting := range [...]struct {
		name string
		sign bool
	}{{"maintenance", true}, {"is-managed", false}} {
		value, ok := meta.Lookup(setting.name)
		if ok && model.Bool(value).Or(false) == setting.sign && !strings.EqualFold(value, "default") {
			source := d.sourceOf(r, setting.name)
			reasons = append(reasons, source.has(model.CauseMetaAttribute, setting.name, value).
				mendedBy(func() []remedy {
					return d.mender().override(r.Top(), source, setting.name, strconv.FormatBool(!setting.sign))
				}))
		}
	}
	return also(reasons, d.reasonsForAll(notes(r.Trace, sched.AboutManagement), r)...)
}

func (d *diagnosis) optionReason(name, value string) *reason {
	return fact(model.CauseClusterOption, nil, nil, "the cluster has %s=%s", name, value).setting(name).
		mendedBy(func() []remedy { return d.mender().flipOption(name, value) })
}

func (d *diagnosis) ticketReason(c sched.Cause) *reason {
	problem := "is not granted"
	if c.Kind == model.CauseTicketStandby {
		problem = "is in standby"
	}
	said := fact(c.Kind, c.Resource, nil, "ticket %s %s", c.Value, problem).constraint(c.Name).setting(c.Value).
		detail("%s needs it (constraint %s).", c.Resource.Name, c.Name)
	if need, ok := d.constraintNamed(c.Name).(*model.TicketDependency); ok && need.LossPolicy != "" {
		said.detail("The loss-policy is %s.", need.LossPolicy)
	}
	var known []string
	for _, t := range d.w.Status.Tickets {
		known = append(known, t.ID)
	}
	return suggesting(said, meant(c.Value, known)).mendedBy(func() []remedy { return d.mender().grantTicket(c) })
}

func (d *diagnosis) changeReason(c sched.Cause, r *sched.Resource) *reason {
	if c.Resource != nil {
		r = c.Resource
	}
	if c.Value != "" {
		return fact(c.Kind, r, one(c.Node), "the agent of %s was changed from %s to %s", nameOf(r), c.Value, d.w.Def(r).Agent)
	}
	return fact(c.Kind, r, nil, "the parameters of %s have changed since it was started", nameOf(r)).
		detail("The history keeps only a digest of them, so it cannot tell which.")
}

// limitNames returns what a clone or bundle calls its two limits.
func limitNames(collective *sched.Resource) (total, perNode string) {
	if collective.Top().Kind == sched.Bundle {
		return "replicas", "replicas-per-host"
	}
	return "clone-max", "clone-node-max"
}

func (d *diagnosis) totalLimitReason(collective *sched.Resource) *reason {
	name, _ := limitNames(collective)
	limit := int(collective.Limits.Max)
	said := fact(model.CauseCloneMax, collective, nil, "%s may have only %s (%s=%d)", collective.Name, prose.Count(limit, "instance"), name, limit).setting(name)
	if hosts := d.hosts(collective); len(hosts) > 0 {
		said.detail("It is placed on %s.", listNodes(hosts))
	}
	return said.mendedBy(func() []remedy { return d.mender().raiseLimit(collective, limit+1) })
}

func (d *diagnosis) nodeLimitReason(collective *sched.Resource, nodes []*sched.Node) *reason {
	_, name := limitNames(collective)
	var there []string
	for _, instance := range collective.Instances() {
		if slices.Contains(nodes, intendedNode(instance)) {
			there = append(there, instance.Name)
		}
	}
	if len(there) == 0 {
		there = []string{"a place reserved for another instance"}
	}
	limit := strconv.Itoa(int(collective.Limits.NodeMax))
	said := fact(model.CauseCloneNodeMax, collective, nodes, "%s already %s %s, and %s=%s allows no more",
		listNodes(nodes), prose.Agree(len(nodes), "has", "have"), list(there), name, limit).setting(name)
	if !d.w.Def(collective).Meta.Has(name) && collective.Kind == sched.Clone {
		said.detail("That is the default for %s; no constraint is involved.", collective.Name)
	}
	return said
}
