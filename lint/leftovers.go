package lint

import (
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// leftoverMoves reports the constraints by which the tools move a resource.
func leftoverMoves(c *checker) {
	for id, l := range c.locations {
		var effect string
		switch prefers := vocab.IsMove(id); {
		case !prefers && vocab.IsMoveOrBan(id), prefers && (l.Score < 0 || l.Rule != nil && l.Rule.Score < 0):
			effect = "bans " + subjectOf(l) + " from " + nodeOf(l)
		case prefers:
			effect = "pulls " + subjectOf(l) + " to " + nodeOf(l) + ", whatever its stickiness,"
		default:
			continue
		}
		if c.requested(l) {
			continue
		}
		var d *draft
		switch end, ends := expiry(l.Rule, c.result.Time); {
		case !ends:
			d = c.report(id, "%s, left by a move or ban, %s and never expires", id, effect)
		case end.After(c.result.Time):
			d = c.report(id, "%s, left by a move or ban, %s until %s", id, effect, timeText(end))
		default:
			d = c.report(id, "%s, left by a move or ban, expired on %s and does nothing now", id, timeText(end)).lower(Note)
		}
		d.fix(`remove it, as "pcs resource clear" and "crm resource clear" do; if it is meant to stay, give it another ID`)
	}
}

// requested reports whether a location may be that of a move or ban among the
// events of the simulation, which nobody has forgotten.
func (c *checker) requested(l *model.Location) bool {
	return slices.ContainsFunc(c.result.Events, func(applied pengine.AppliedEvent) bool {
		switch e := applied.Event.(type) {
		case model.ResourceMove:
			return e.Resource == l.Resource && (e.Node == "" || e.Node == l.Node)
		case model.ResourceBan:
			return e.Resource == l.Resource && (e.Node == "" || e.Node == l.Node)
		}
		return false
	})
}

func timeText(t time.Time) string { return t.UTC().Format(time.DateTime) + "Z" }

// nodeOf names the node of a location that a tool wrote.
func nodeOf(l *model.Location) string {
	if tests := conditions[*model.Expression](l.Rule); len(tests) > 0 {
		return tests[0].Value
	}
	return l.Node
}

func expiry(r *model.Rule, now time.Time) (end time.Time, ends bool) {
	for _, e := range conditions[*model.DateExpression](r) {
		if e.End != "" {
			return value.Date(e.End, now)
		}
	}
	return end, false
}

func leftoverDRBDFences(c *checker) {
	for id, l := range c.locations {
		if vocab.IsDRBDFence(id) {
			c.report(id, "%s, set by DRBD when replication broke, lets %s be promoted only on %s, so it cannot fail over", id, subjectOf(l), nodeOf(l)).
				fix("once the peer's disk is UpToDate, remove it, and check that DRBD's unfence-peer handler is configured")
		}
	}
}

func stopAll(c *checker) {
	if value.IsTrue(c.options.Get("stop-all-resources")) {
		c.report("stop-all-resources", "stop-all-resources is true, so nothing runs").fix("remove the option once the work is done")
	}
}

func standbyNodes(c *checker) {
	for _, n := range c.status.Nodes {
		switch {
		case n.StandbyOnFail:
			c.report(n.Name, "%s is in standby after a failure with on-fail=standby, so it runs nothing", n.Name).fix("clean the failure up")
		case n.Standby:
			c.report(n.Name, "%s is in standby, so it runs nothing", n.Name).fix("end the standby once the work is done")
		}
	}
}

func maintenance(c *checker) {
	const fix = "end the maintenance once the work is done"
	if c.status.Maintenance {
		c.report("maintenance-mode", "maintenance-mode is true, so nothing is monitored, started, stopped or recovered").fix(fix)
		return
	}
	for _, n := range c.status.Nodes {
		if n.Maintenance {
			c.report(n.Name, "%s is in maintenance, so nothing on it is monitored, started, stopped or recovered", n.Name).fix(fix)
		}
	}
	for _, r := range c.layout.outermost(func(r *sched.Resource) bool { return r.Is(sched.Maintenance) }) {
		c.report(r.ConfigName, "%s is in maintenance, so it is not monitored, started, stopped or recovered", r.ConfigName).fix(fix)
	}
}

func unmanagedResources(c *checker) {
	const fix = "remove is-managed once the work is done"
	found := c.layout.outermost(func(r *sched.Resource) bool { return !r.Is(sched.Managed | sched.Maintenance) })
	if text, set := c.evaluator().Evaluate(c.cluster.ResourceDefaults).Lookup("is-managed"); set && !value.IsTrue(text) && len(found) > 1 {
		c.report("rsc_defaults", "is-managed=%s in the resource defaults leaves %s unmanaged: not started, stopped or recovered", text, list(namesOf(found))).fix(fix)
		return
	}
	for _, r := range found {
		c.report(r.ConfigName, "%s is unmanaged (is-managed=false), so it is not started, stopped or recovered", r.ConfigName).fix(fix)
	}
}

func redNodes(c *checker) {
	for _, n := range c.status.Nodes {
		if n.Health != pengine.Red {
			continue
		}
		var readings []string
		for _, attr := range n.Attributes {
			if vocab.IsHealth(attr.Name) && !strings.EqualFold(attr.Value, "green") {
				readings = append(readings, attr.Name+"="+attr.Value)
			}
		}
		c.report(n.Name, "the health of %s is red (%s), so node-health-strategy=%s keeps resources away from it",
			n.Name, list(readings), c.options.Get("node-health-strategy")).
			fix("mend the node and reset the attribute; a health agent needs allow-unhealthy-nodes=true to do that itself")
	}
}

func missingTickets(c *checker) {
	var tickets, granted []string
	needs := map[string][]pengine.TicketNeed{}
	for _, need := range c.layout.tickets {
		tickets = append(tickets, need.Ticket)
		needs[need.Ticket] = append(needs[need.Ticket], need)
	}
	states := map[string]model.TicketState{}
	for _, t := range c.cluster.Status.Tickets {
		states[t.ID] = t
		if t.Granted && needs[t.ID] == nil {
			granted = append(granted, t.ID)
		}
	}
	for _, ticket := range prose.Distinct(tickets) {
		state, recorded := states[ticket]
		problem, hint := "is not granted", ""
		switch {
		case state.Granted && !state.Standby:
			continue
		case state.Granted:
			problem = "is in standby"
		case !recorded:
			hint = suggest.Hint(ticket, granted)
		}
		var resources []string
		for _, need := range needs[ticket] {
			resources = append(resources, need.Resource)
		}
		resources = slices.Compact(resources)
		c.report(needs[ticket][0].ID, "the ticket %q %s%s, so %s cannot take the role that %s ties to it",
			ticket, problem, hint, list(resources), needs[ticket][0].ID).
			fix("grant or activate the ticket, unless another site holds it").lowerIf(hint == "", Note)
	}
}
