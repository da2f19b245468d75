package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// say puts into words a cause that is not a score. The resource is the one it
// bears on, or nil for a node.
func (e *Explainer) say(c sched.Cause, r *sched.Resource) []*reason {
	var said *reason
	nodes := one(c.Node)
	switch c.Kind {
	case model.CauseTargetRole:
		said = e.targetRole(c.Resource)
	case model.CauseClusterOption:
		said = e.option(c.Name, c.Value)
	case model.CauseNoFenceDevice:
		said = fact(c.Kind, nil, nil, "stonith-enabled is true and no fence device is configured").setting("stonith-enabled").
			detail("Until there is one, the cluster starts and stops nothing. Add a fence device; turning fencing off puts data at risk.")
	case model.CauseNoQuorum:
		said = e.noQuorum()
	case model.CauseTicketMissing, model.CauseTicketStandby:
		said = e.ticket(c)
	case model.CauseNotConfigured:
		said = fact(c.Kind, c.Resource, nil, "%s is no longer in the configuration", c.Resource.Name)
	case model.CauseDefinitionChanged:
		said = e.changed(c, r)
	case model.CauseCloneMax:
		said = e.totalLimit(c.Resource)
	case model.CauseShutdownLock:
		said = fact(c.Kind, r, nodes, "shutdown-lock=true keeps %s for %s, which was shut down cleanly", nameOf(r), c.Node.Name).setting("shutdown-lock").
			detail("The lock lasts until the node returns or shutdown-lock-limit passes.").mendedBy(func() []remedy { return startNodes(nodes) })
	case model.CauseFailedOperation, model.CauseFailureResponse:
		said = e.failure(c, nodes)
	case model.CauseMultiplyActive:
		said = fact(c.Kind, c.Resource, c.Resource.Active, "%s is active on %s at once", c.Resource.Name, listNodes(c.Resource.Active)).setting("multiple-active").
			detail("Its multiple-active is %s. Does something outside the cluster start it, such as the boot of a node?", c.Value)
	case model.CauseBrokenMigration:
		said = fact(c.Kind, r, nodes, "a live migration of %s from %s did not finish", nameOf(r), c.Node.Name)
	case model.CauseExpiredFailure:
		said = fact(c.Kind, r, nodes, "a failure of %s on %s has outlived its failure-timeout", nameOf(r), c.Node.Name).setting("failure-timeout")
	case model.CauseRecovery:
		return e.failed(c.Resource)
	case model.CauseStuckResource, model.CauseLeftAlone:
		return e.unmanaged(c.Resource)
	case model.CauseNotAssigned:
		return e.nowhere(c.Resource)
	case model.CauseProbe:
		said = fact(c.Kind, r, nodes, "the state of %s on %s is not known yet", nameOf(r), c.Node.Name)
	default:
		return e.sayOfNode(c)
	}
	return []*reason{said}
}

func (e *Explainer) sayAll(causes []sched.Cause, r *sched.Resource) (reasons []*reason) {
	for _, c := range causes {
		reasons = also(reasons, e.say(c, r)...)
	}
	return reasons
}

// keptStopped tells why r was not meant to run in the first place, if it was not.
func (e *Explainer) keptStopped(r *sched.Resource) []*reason { return e.heldBelow(r, sched.Started) }

// heldBelow tells what limited r's role before a node or a promotion was chosen.
func (e *Explainer) heldBelow(r *sched.Resource, role sched.Role) []*reason {
	return e.sayAll(e.roleLimits(r, role), r)
}

func (e *Explainer) roleLimits(r *sched.Resource, role sched.Role) []sched.Cause {
	causes := only(notes(r.Trace, sched.AboutRole), func(c sched.Cause) bool {
		return c.Kind == model.CauseFailureResponse || c.Kind == model.CauseNodeShutdown || c.Kind == model.CauseNoQuorum
	})
	if target := e.w.Def(r).TargetRole; target != sched.Unknown && target < role {
		causes = slices.Insert(causes, 0, sched.Cause{Kind: model.CauseTargetRole, Resource: r})
	}
	return causes
}

func (e *Explainer) targetRole(r *sched.Resource) *reason {
	const name = "target-role"
	source, value := e.sourceOf(r, name), e.w.Def(r).Meta.Get(name)
	said := source.has(model.CauseTargetRole, name, value)
	if sched.RoleOf(model.Role(value)) == sched.Stopped && source.id != "" {
		said.Text = source.id + " is disabled (" + name + "=" + value + ")"
	}
	return said.mendedBy(func() []remedy { return e.enable(r, source) })
}

// notDisabled returns an aside if r has a target-role that the scheduler does not see.
func (e *Explainer) notDisabled(r *sched.Resource) []*reason {
	const name = "target-role"
	if e.w.Def(r).Meta.Has(name) {
		return nil
	}
	said := fact(model.CauseTargetRole, r, nil, "no %s applies to %s", name, nameOf(r)).setting(name)
	if e.noteMisplaced(said, r, name).Detail == "" {
		return nil
	}
	return asides(said)
}

// unmanaged tells why the cluster leaves r alone.
func (e *Explainer) unmanaged(r *sched.Resource) (reasons []*reason) {
	meta := e.w.Def(r).Meta
	if e.w.Maintenance {
		reasons = append(reasons, e.option("maintenance-mode", "true"))
	}
	for _, setting := range [...]struct {
		name string
		sign bool
	}{{"maintenance", true}, {"is-managed", false}} {
		value, ok := meta.Lookup(setting.name)
		if ok && model.Bool(value).Or(false) == setting.sign && !strings.EqualFold(value, "default") {
			source := e.sourceOf(r, setting.name)
			reasons = append(reasons, source.has(model.CauseMetaAttribute, setting.name, value).
				mendedBy(func() []remedy { return e.override(r, source, setting.name, strconv.FormatBool(!setting.sign)) }))
		}
	}
	return also(reasons, e.sayAll(notes(r.Trace, sched.AboutManagement), r)...)
}

func (e *Explainer) option(name, value string) *reason {
	return fact(model.CauseClusterOption, nil, nil, "the cluster has %s=%s", name, value).setting(name).
		mendedBy(func() []remedy { return flipOption(name, value) })
}

func (e *Explainer) noQuorum() *reason {
	members := only(e.w.Nodes, func(n *sched.Node) bool { return !n.Is(sched.Remote) })
	absent := only(members, func(n *sched.Node) bool { return !n.Is(sched.Online) })
	said := fact(model.CauseNoQuorum, nil, nil, "the cluster has no quorum and no-quorum-policy is %s", e.w.QuorumPolicy).setting("no-quorum-policy")
	if len(absent) == 0 {
		return said.detail("The status says so although every node is online: check the votes in the Corosync configuration.")
	}
	said.Nodes = config.Names(absent)
	said.detail("%d of %d nodes %s online; %s not.", len(members)-len(absent), len(members), prose.Agree(len(members)-len(absent), "is", "are"), are(absent))
	if 2*len(absent) < len(members) {
		said.detail("That is a majority, so check the votes in the Corosync configuration.")
	} else if len(members) == 2 {
		said.detail("A cluster of two nodes needs two_node in the Corosync configuration, or a quorum device.")
	}
	return said.mendedBy(func() []remedy { return regainQuorum(members, absent) })
}

func (e *Explainer) ticket(c sched.Cause) *reason {
	problem := "is not granted"
	if c.Kind == model.CauseTicketStandby {
		problem = "is in standby"
	}
	said := fact(c.Kind, c.Resource, nil, "ticket %s %s", c.Value, problem).constraint(c.Name).setting(c.Value).
		detail("%s needs it (constraint %s).", c.Resource.Name, c.Name)
	if need, ok := e.constraintNamed(c.Name).(*model.TicketDependency); ok && need.LossPolicy != "" {
		said.detail("The loss-policy is %s.", need.LossPolicy)
	}
	var known []string
	for _, t := range e.w.Status.Tickets {
		known = append(known, t.ID)
	}
	return didYouMean(said, c.Value, known).mendedBy(func() []remedy { return grantTicket(c) })
}

func (e *Explainer) changed(c sched.Cause, r *sched.Resource) *reason {
	if c.Resource != nil {
		r = c.Resource
	}
	if c.Value != "" {
		return fact(c.Kind, r, one(c.Node), "the agent of %s was changed from %s to %s", nameOf(r), c.Value, e.w.Def(r).Agent)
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

func (e *Explainer) totalLimit(collective *sched.Resource) *reason {
	name, _ := limitNames(collective)
	limit := int(collective.Limits.Max)
	said := fact(model.CauseCloneMax, collective, nil, "%s may have only %s (%s=%d)", collective.Name, prose.Count(limit, "instance"), name, limit).setting(name)
	if hosts := e.hosts(collective); len(hosts) > 0 {
		said.detail("It is placed on %s.", listNodes(hosts))
	}
	return said.mendedBy(func() []remedy { return e.raiseLimit(collective, limit+1) })
}

func (e *Explainer) nodeLimit(collective *sched.Resource, nodes []*sched.Node) *reason {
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
	if !e.w.Def(collective).Meta.Has(name) && collective.Kind == sched.Clone {
		said.detail("That is the default for %s; no constraint is involved.", collective.Name)
	}
	return said
}
