package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// question puts what was simulated into words, such as "If node1 fails".
func question(result *pengine.Result) string {
	var events []string
	for _, applied := range result.Events {
		events = append(events, eventWords(applied.Event))
	}
	// The events that wait for the transition show only in its steps.
	for _, step := range result.Steps {
		if step.Failed {
			a := result.Transition.Action(step.Action)
			events = append(events, fmt.Sprintf("the %s of %s fails on %s", a.Operation, cmp.Or(step.Name, a.Resource), a.Node))
		}
	}
	if len(events) == 0 {
		return "As the cluster stands"
	}
	return "If " + prose.Some(events, 5)
}

func eventWords(event model.Event) string {
	switch e := event.(type) {
	case model.NodeUp:
		return e.Node + " comes online"
	case model.NodeDown:
		return e.Node + " goes offline"
	case model.NodeFail:
		return e.Node + " fails"
	case model.NodeStandby:
		return e.Node + " goes into standby"
	case model.NodeUnstandby:
		return e.Node + " leaves standby"
	case model.NodeMaintenance:
		return e.Node + " goes into maintenance"
	case model.NodeEndMaintenance:
		return e.Node + " leaves maintenance"
	case model.SetNodeAttribute:
		return "the attribute " + e.Name + " of " + e.Node + either(e.Value == "", " is removed", " becomes "+e.Value)
	case model.OperationResult:
		return fmt.Sprintf("the %s of %s on %s returns %d", e.Operation, e.Resource, e.Node, e.Code)
	case model.ResourceFail:
		return e.Resource + " fails" + given(" on ", e.Node)
	case model.ResourceCannotStart:
		return e.Resource + " cannot start" + given(" on ", e.Node)
	case model.ResourceDisable:
		return e.Resource + " is disabled"
	case model.ResourceEnable:
		return e.Resource + " is enabled"
	case model.ResourceMaintenance:
		return e.Resource + " goes into maintenance"
	case model.ResourceEndMaintenance:
		return e.Resource + " leaves maintenance"
	case model.ResourceMove:
		return e.Resource + " is moved" + given(" to ", e.Node)
	case model.ResourceBan:
		return e.Resource + " is banned" + given(" from ", e.Node)
	case model.ResourceClear:
		return "the moves and bans of " + e.Resource + given(" on ", e.Node) + " are cleared"
	case model.ResourceCleanup:
		return "the failures" + given(" of ", e.Resource) + given(" on ", e.Node) + " are cleaned up"
	case model.Quorum:
		return "quorum is " + either(e.Present, "gained", "lost")
	case model.SetOption:
		return e.Name + " is set to " + e.Value
	case model.SetTime:
		return "the time is " + e.Time.Format(timeLayout)
	case model.TimePasses:
		return "the clock moves on by " + e.Duration.Round(time.Second).String()
	case model.TicketGrant:
		return "ticket " + e.Ticket + " is granted"
	case model.TicketRevoke:
		return "ticket " + e.Ticket + " is revoked"
	case model.TicketStandby:
		return "ticket " + e.Ticket + " goes into standby"
	case model.TicketActivate:
		return "ticket " + e.Ticket + " is activated"
	}
	return "the cluster changes"
}
