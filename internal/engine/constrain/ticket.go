package constrain

import (
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (c constraint) ticket(t *model.TicketDependency) {
	if t.Ticket == "" {
		c.Warn(model.Ignored, *c.id, "a ticket constraint without a ticket is ignored")
		return
	}
	sets := c.expand(t.Sets)
	if len(sets) == 0 {
		set, r, ok := c.side(t.Resource)
		if r != nil {
			set.Resources = []string{t.Resource}
		}
		if ok {
			set.Role = t.Role
			sets = append(sets, set)
		}
	}
	for _, set := range sets {
		role, ok := c.role(set.Role)
		for _, name := range set.Resources {
			r := c.resource(name)
			if r == nil || !ok {
				return
			}
			c.needTicket(r, role, t)
		}
	}
}

func (c constraint) lossPolicy(configured model.LossPolicy, role sched.Role) model.LossPolicy {
	switch configured {
	case model.LossFence:
		if !c.Fencing {
			c.Warn(model.Conflict, *c.id, "loss-policy=fence needs fencing, which is disabled; using stop")
			return model.LossStop
		}
		return configured
	case model.LossStop, model.LossDemote, model.LossFreeze:
		return configured
	}
	if role == sched.Promoted {
		return model.LossDemote
	}
	return model.LossStop
}

func (c constraint) needTicket(top *sched.Resource, role sched.Role, t *model.TicketDependency) {
	if c.Trace {
		c.TicketNeeds = append(c.TicketNeeds, state.TicketNeed{ID: *c.id, Ticket: t.Ticket, Resource: top})
	}
	var ticket model.TicketState
	for _, s := range c.Status.Tickets {
		if s.ID == t.Ticket {
			ticket = s
		}
	}
	policy := c.lossPolicy(t.LossPolicy, role)
	if ticket.Granted && !ticket.Standby {
		return
	}
	cause := sched.Cause{Kind: model.CauseTicketMissing, Name: *c.id, Value: t.Ticket, Resource: top}
	if ticket.Granted {
		cause.Kind = model.CauseTicketStandby
	}
	if role == sched.Promoted {
		facts := c.Facts(top)
		facts.MissingTickets = append(facts.MissingTickets, cause)
	}

	for r := range top.Leaves() {
		// Only what runs can lose a ticket. Otherwise it is simply kept from starting.
		lost := !ticket.Granted && len(r.Active) > 0
		switch {
		case !lost || policy == model.LossStop || policy == model.LossDemote:
			if role != sched.Promoted || policy == model.LossStop {
				r.BanFrom(cause, c.Nodes...)
			}
		case role != sched.Unknown && role != r.Role:
		case policy == model.LossFreeze:
			r.Unmanage(sched.Blocked, cause)
		default:
			r.BanFrom(cause, c.Nodes...)
			for _, n := range r.Active {
				c.MarkForFencing(n, sched.FenceReason{Condition: sched.TicketLost}, cause)
			}
		}
	}
}
