package randomcluster

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// events returns a few events, in the order in which crm_simulate applies them.
func (g *generator) events() (events []model.Event) {
	add := func(p float64, event model.Event) {
		if g.chance(p) {
			events = append(events, event)
		}
	}
	if g.chance(0.1) {
		// crm_simulate ignores quorum unless there is another event.
		events = append(events, model.Quorum{Present: !g.Status.Quorum}, model.SetOption{Name: "have-watchdog", Value: pick(g, "false", "false", "true")})
	}
	failures := g.possibleFailures()
	if g.chance(0.1) {
		events = append(events, model.NodeUp{Node: pick(g, g.hosts...)})
		// Beside this event, crm_simulate makes a cluster node of any node it is told about.
		failures = slices.DeleteFunc(failures, func(f model.OperationResult) bool { return !slices.Contains(g.hosts, f.Node) })
	}
	add(0.08, model.NodeDown{Node: pick(g, g.hosts...)})
	add(0.22, model.NodeFail{Node: pick(g, g.hosts...)})
	add(0.03, model.NodeFail{Node: pick(g, g.hosts...)})
	if slices.ContainsFunc(g.Constraints, func(c model.Constraint) bool { _, ok := c.(*model.TicketDependency); return ok }) {
		add(0.2, model.TicketGrant{Ticket: pick(g, tickets...)})
		add(0.4, model.TicketRevoke{Ticket: pick(g, tickets...)})
		add(0.2, model.TicketStandby{Ticket: pick(g, tickets...)})
		add(0.1, model.TicketActivate{Ticket: pick(g, tickets...)})
	}
	for _, result := range sample(g, pick(g, 0, 0, 1, 1, 2), failures) {
		events = append(events, result)
	}
	return events
}

// lastEvents may also have an operation fail during the transition.
func (g *generator) lastEvents() []model.Event {
	events := g.events()
	if g.chance(0.1) {
		if failure, ok := g.failureInTransition(events...); ok {
			events = append(events, failure)
		}
	}
	return events
}

// possibleFailures lists a failure for each primitive that is active somewhere.
func (g *generator) possibleFailures() (results []model.OperationResult) {
	status := g.status()
	for _, s := range g.Status.Nodes {
		for _, record := range s.History {
			monitor := slices.IndexFunc(record.Entries, func(e model.HistoryEntry) bool { return e.Interval > 0 })
			if r := status.Resource(record.ID); r == nil || len(r.Children) > 0 || monitor < 0 && !slices.Contains(r.Nodes, s.Name) {
				continue
			}
			result := model.OperationResult{Resource: record.ID, Node: s.Name, Code: g.failureCode()}
			if monitor >= 0 && g.chance(0.7) {
				result.Operation, result.Interval = model.Monitor, record.Entries[monitor].Interval
			} else {
				result.Operation = pick(g, model.Start, model.Start, model.Stop, model.Stop, model.Monitor, model.Promote, model.Demote)
			}
			results = append(results, result)
		}
	}
	return results
}

func (g *generator) failureCode() model.ExitCode {
	if g.chance(0.7) {
		return pick(g, model.ExitError, model.ExitError, model.ExitNotRunning)
	}
	return pick(g, model.ExitInvalidParameter, model.ExitUnimplemented, model.ExitNoPermission, model.ExitNotInstalled,
		model.ExitNotConfigured, model.ExitPromoted, model.ExitFailedPromoted, model.ExitDegraded, model.ExitDegradedPromoted)
}
