package conformance

import (
	"fmt"
	"strconv"

	"github.com/pacesim/pacesim/model"
)

// Flags returns the flags with which crm_simulate injects events. It panics on
// an event that has none.
func Flags(events []model.Event) (flags []string) {
	for _, event := range events {
		name, value := flagFor(event)
		flags = append(flags, "--"+name, value)
	}
	return flags
}

func flagFor(event model.Event) (name, value string) {
	spec := func(r model.OperationResult) string {
		return fmt.Sprintf("%s_%s_%d@%s=%d", r.Resource, r.Operation, r.Interval, r.Node, r.Code)
	}
	switch e := event.(type) {
	case model.Quorum:
		return "quorum", strconv.FormatBool(e.Present)
	case model.SetOption:
		if e.Name == "have-watchdog" {
			return "watchdog", e.Value
		}
	case model.NodeUp:
		return "node-up", e.Node
	case model.NodeDown:
		return "node-down", e.Node
	case model.NodeFail:
		return "node-fail", e.Node
	case model.TicketGrant:
		return "ticket-grant", e.Ticket
	case model.TicketRevoke:
		return "ticket-revoke", e.Ticket
	case model.TicketStandby:
		return "ticket-standby", e.Ticket
	case model.TicketActivate:
		return "ticket-activate", e.Ticket
	case model.OperationResult:
		return "op-inject", spec(e)
	case model.OperationFailure:
		return "op-fail", spec(model.OperationResult(e))
	}
	panic(fmt.Sprintf("crm_simulate has no flag for %#v", event))
}
