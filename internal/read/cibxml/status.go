package cibxml

import (
	"math"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

func (r *reader) status() *model.Status {
	section := r.root.Child("status")
	status := &model.Status{
		Quorum: value.IsTrue(r.root.Get("have-quorum")),
		DC:     r.root.Get("dc-uuid"),
		Time:   number(r.root.Get("execution-date"), math.MinInt64, math.MaxInt64, 0),
	}
	// Pacemaker reads this boolean as a number, and takes even "false" for true.
	if text, found := r.root.Lookup("no-quorum-panic"); found {
		status.QuorumPanic = number(text, math.MinInt64, math.MaxInt64, 1) != 0
	}
	for e := range section.Named("node_state") {
		status.Nodes = append(status.Nodes, r.nodeState(e))
	}
	for _, e := range foldTickets(section) {
		status.Tickets = append(status.Tickets, model.TicketState{
			ID:      e.ID(),
			Granted: value.IsTrue(e.Get("granted")),
			Standby: value.IsTrue(e.Get("standby")),
		})
	}
	return status
}

func (r *reader) nodeState(e *element) model.NodeState {
	transient := e.Child("transient_attributes")
	return model.NodeState{
		ID:          e.ID(),
		Name:        e.Get("uname"),
		Member:      e.Get("in_ccm"),
		Controller:  e.Get("crmd"),
		Join:        model.JoinState(keyword(e, "join")),
		Expected:    model.JoinState(keyword(e, "expected")),
		Remote:      value.IsTrue(e.Get("remote_node")),
		Fenced:      value.Count(e.Get("node_fenced")) > 0,
		Maintenance: value.Count(e.Get("node_in_maintenance")) > 0,
		Attributes:  r.sets(transient, "instance_attributes", nil),
		Utilization: r.sets(transient, "utilization", nil),
		History:     r.histories[e.Child("lrm")],
	}
}

// foldTickets leaves each ticket with one ticket_state, in the first tickets
// element, and returns them. Later attributes overwrite earlier ones.
func foldTickets(status *element) (states []*element) {
	first := status.Child("tickets")
	if first == nil {
		return nil
	}
	status.Remove(func(e *element) bool {
		later := e.Name == "tickets" && e != first
		if later {
			first.Add(e.Children...)
		}
		return later
	})
	byID := map[string]*element{}
	first.Remove(func(e *element) bool {
		if e.Name != "ticket_state" || e.ID() == "" {
			return false
		}
		earlier := byID[e.ID()]
		if earlier == nil {
			byID[e.ID()], states = e, append(states, e)
			return false
		}
		for _, attr := range e.Attrs {
			earlier.Set(attr.Name, attr.Value)
		}
		return true
	})
	return states
}
