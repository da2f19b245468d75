package rebuild

import (
	"slices"

	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// tickets returns those that are shown or, if none are, those that what runs must have.
func (b *builder) tickets() (tickets []model.TicketState) {
	if b.report.Has(status.Tickets) {
		return b.report.Tickets
	}
	places := map[string]int{}
	for _, constraint := range b.cluster.Constraints {
		dependency, isDependency := constraint.(*model.TicketDependency)
		if !isDependency {
			continue
		}
		if _, known := places[dependency.Ticket]; !known {
			places[dependency.Ticket] = len(tickets)
			tickets = append(tickets, model.TicketState{ID: dependency.Ticket})
		}
		ticket := &tickets[places[dependency.Ticket]]
		for _, set := range append([]model.ResourceSet{{Resources: []string{dependency.Resource}, Role: dependency.Role}}, dependency.Sets...) {
			ticket.Granted = ticket.Granted || slices.ContainsFunc(set.Resources, func(id string) bool { return b.runsAs(b.named[id], sched.RoleOf(set.Role)) })
		}
	}
	return tickets
}

func (b *builder) assumeTickets() {
	if b.report.Has(status.Tickets) {
		return
	}
	for _, ticket := range b.cluster.Status.Tickets {
		state := "revoked, since nothing that needs it runs"
		if ticket.Granted {
			state = "granted, since what needs it runs"
		}
		b.assume(model.AssumedTickets, nil, "the ticket %s is %s (\"crm_mon -1c\" shows tickets)", ticket.ID, state)
	}
}
