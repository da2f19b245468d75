package model

import "slices"

// EventKind is all that is to be said of one type of event, but for its effect.
// Flags, scenario keys, JSON, completion and wording all follow from it.
type EventKind struct {
	// Name is that of the flag, of the scenario's key, and in JSON.
	Name string
	Form EventForm
	// Words put an event into a clause. Arguments stand in braces. Of the choices
	// within square brackets, the first whose arguments are all given is taken.
	Words string
	// Usage is the help of the flag. It is empty if the command has no such flag.
	Usage string
	// Letter is the short flag of an event that crm_simulate has too.
	Letter string
	// NoKey marks an event that scenarios do not have.
	NoKey bool
	// Off names the kind that a scenario means by giving this one "false".
	Off string
	// Lasts marks an event that does nothing until the cluster tries something, and
	// then holds for as long as the cluster keeps trying.
	Lasts bool
	// Live marks an event that a single transition cannot show.
	Live bool

	// blank is the event without its arguments.
	blank Event
}

// EventForm says which arguments an event takes.
type EventForm uint8

// The forms, by the fields of [EventArgs] that they use.
const (
	Bare              EventForm = iota
	OfNode                      // Node
	OfTicket                    // Ticket
	OfResource                  // Resource
	OfResourceAnyNode           // Resource, and perhaps Node
	OfResourceOnNode            // Resource and Node
	OfAttribute                 // Node, Name and Value
	OfParameter                 // Resource, Name and Value
	OfOption                    // Name and Value
	OfOperation                 // Resource, Operation, Interval, Node and Code
	OfSwitch                    // Present
	OfDuration                  // Duration
	OfTime                      // Time
	OfSides                     // Sides
)

// eventKinds begins with crm_simulate's events, in the order that it applies them.
var eventKinds = []EventKind{
	{blank: Quorum{}, Name: "quorum", Letter: "q", Form: OfSwitch,
		Words: "quorum is [{present}gained|lost]", Usage: "set quorum to `BOOL`"},
	{blank: SetOption{}, Name: "set", Form: OfOption,
		Words: "{name} is set to {value}"},
	{blank: NodeUp{}, Name: "node-up", Letter: "u", Form: OfNode,
		Words: "{node} comes online", Usage: "bring `NODE` online"},
	{blank: NodeDown{}, Name: "node-down", Letter: "d", Form: OfNode,
		Words: "{node} goes offline", Usage: "take `NODE` cleanly offline"},
	{blank: NodeFail{}, Name: "node-fail", Letter: "f", Form: OfNode,
		Words: "{node} fails", Usage: "lose `NODE` without warning"},
	{blank: TicketGrant{}, Name: "ticket-grant", Letter: "g", Form: OfTicket,
		Words: "ticket {ticket} is granted", Usage: "grant `TICKET`"},
	{blank: TicketRevoke{}, Name: "ticket-revoke", Letter: "r", Form: OfTicket,
		Words: "ticket {ticket} is revoked", Usage: "revoke `TICKET`"},
	{blank: TicketStandby{}, Name: "ticket-standby", Letter: "b", Form: OfTicket,
		Words: "ticket {ticket} goes into standby", Usage: "put `TICKET` in standby"},
	{blank: TicketActivate{}, Name: "ticket-activate", Letter: "e", Form: OfTicket,
		Words: "ticket {ticket} is activated", Usage: "end the standby of `TICKET`"},
	{blank: OperationResult{}, Name: "op-inject", Letter: "i", Form: OfOperation, NoKey: true,
		Words: "the {operation} of {resource} on {node} returns {code}", Usage: "record a result; `SPEC` is like db_monitor_10000@node1=7"},
	{blank: OperationFailure{}, Name: "op-fail", Letter: "F", Form: OfOperation, NoKey: true, Lasts: true,
		Words: "the {operation} of {resource} fails on {node}", Usage: "fail the operation `SPEC` if the transition runs it"},
	{blank: SetTime{}, Name: "set-time", Form: OfTime, NoKey: true,
		Words: "the time is {time}"},

	{blank: NodeShutdown{}, Name: "shutdown", Form: OfNode,
		Words: "{node} shuts down", Usage: "shut `NODE` down, once its resources have left"},
	{blank: NodeStandby{}, Name: "standby", Form: OfNode,
		Words: "{node} goes into standby", Usage: "put `NODE` in standby"},
	{blank: NodeUnstandby{}, Name: "unstandby", Form: OfNode,
		Words: "{node} leaves standby", Usage: "end the standby of `NODE`"},
	{blank: NodeMaintenance{}, Name: "node-maintenance", Off: "end-node-maintenance", Form: OfNode,
		Words: "{node} goes into maintenance"},
	{blank: NodeEndMaintenance{}, Name: "end-node-maintenance", Form: OfNode, NoKey: true,
		Words: "{node} leaves maintenance"},
	{blank: SetNodeAttribute{}, Name: "node-attr", Form: OfAttribute,
		Words: "the attribute {name} of {node} [becomes {value}|is removed]", Usage: "set a node attribute, as in `NAME@NODE=VALUE`; no value removes it"},

	{blank: ResourceFail{}, Name: "resource-fail", Form: OfResourceAnyNode,
		Words: "{resource} fails[ on {node}]", Usage: "have the monitor of `RESOURCE[@NODE]` fail"},
	{blank: ResourceDies{}, Name: "resource-dies", Form: OfResourceAnyNode,
		Words: "{resource} dies[ on {node}]", Usage: "have `RESOURCE[@NODE]` stop by itself, for its monitor to find"},
	{blank: ResourceCannotStart{}, Name: "cannot-start", Form: OfResourceAnyNode, Lasts: true,
		Words: "{resource} cannot start[ on {node}]", Usage: "fail every start of `RESOURCE[@NODE]`"},
	{blank: ResourceCannotStop{}, Name: "cannot-stop", Form: OfResourceAnyNode, Lasts: true,
		Words: "{resource} cannot stop[ on {node}]", Usage: "fail every stop of `RESOURCE[@NODE]`"},
	{blank: ResourceCannotPromote{}, Name: "cannot-promote", Form: OfResourceAnyNode, Lasts: true,
		Words: "{resource} cannot be promoted[ on {node}]", Usage: "fail every promotion of `RESOURCE[@NODE]`"},
	{blank: ResourceDisable{}, Name: "disable", Form: OfResource,
		Words: "{resource} is disabled", Usage: "disable `RESOURCE`"},
	{blank: ResourceEnable{}, Name: "enable", Form: OfResource,
		Words: "{resource} is enabled", Usage: "enable `RESOURCE`"},
	{blank: ResourceMaintenance{}, Name: "resource-maintenance", Off: "end-resource-maintenance", Form: OfResource,
		Words: "{resource} goes into maintenance"},
	{blank: ResourceEndMaintenance{}, Name: "end-resource-maintenance", Form: OfResource, NoKey: true,
		Words: "{resource} leaves maintenance"},
	{blank: ResourceMove{}, Name: "move", Form: OfResourceAnyNode,
		Words: "{resource} is moved[ to {node}]", Usage: "move `RESOURCE[@NODE]` to the node, or away from its own"},
	{blank: ResourceBan{}, Name: "ban", Form: OfResourceAnyNode,
		Words: "{resource} is banned from [{node}|its node]", Usage: "ban `RESOURCE[@NODE]` from the node, or from its own"},
	{blank: ResourceBan{Promoted: true}, Name: "ban-promoted", Form: OfResourceAnyNode,
		Words: "the promoted role of {resource} is banned from [{node}|its node]", Usage: "keep `RESOURCE[@NODE]` from being promoted there"},
	{blank: ResourceClear{}, Name: "clear", Form: OfResourceAnyNode,
		Words: "the moves and bans of {resource}[ on {node}] are cleared", Usage: "undo the moves and bans of `RESOURCE[@NODE]`"},
	{blank: ResourceCleanup{}, Name: "cleanup", Form: OfResourceAnyNode,
		Words: "the failures[ of {resource}][ on {node}] are cleaned up", Usage: "forget the failures of `RESOURCE[@NODE]`, or of '*' for all"},
	{blank: SetParameter{}, Name: "set-param", Form: OfParameter,
		Words: "the parameter {name} of {resource} changes", Usage: "set a parameter, as in `NAME@RESOURCE=VALUE`; no value removes it"},
	{blank: TimePasses{}, Name: "time-passes", Form: OfDuration,
		Words: "the clock moves on by {duration}", Usage: "let `DURATION` pass, as in 90s, 10min, 1h30m or 2d"},

	{blank: Split{}, Name: "split", Form: OfSides, Live: true,
		Words: "the network splits {sides}", Usage: "part the network into `SIDES`, as in node1,node2:node3"},
	{blank: FenceFails{}, Name: "fence-fails", Form: OfNode, Live: true, Lasts: true,
		Words: "the fencing of {node} fails", Usage: "fail every attempt to fence `NODE`"},
	{blank: DeviceFails{}, Name: "device-fails", Form: OfResource, Live: true, Lasts: true,
		Words: "the fence device {resource} fails", Usage: "fail every fencing through the device `RESOURCE`"},
	{blank: NodeUnreachable{}, Name: "unreachable", Form: OfNode, Live: true,
		Words: "{node} loses its connectivity", Usage: "cut `NODE` off from what ping and ethmonitor watch"},
	{blank: ReplicaStale{}, Name: "stale", Form: OfResourceOnNode, Live: true,
		Words: "the replica of {resource} on {node} falls out of date", Usage: "break replication to `RESOURCE@NODE`"},
	{blank: ReplicaInSync{}, Name: "in-sync", Form: OfResourceOnNode, Live: true,
		Words: "the replica of {resource} on {node} is brought up to date", Usage: "bring the data of `RESOURCE@NODE` up to date"},
	{blank: Then{}, Name: "then", Form: Bare, Live: true, NoKey: true,
		Words: "the cluster settles", Usage: "let the cluster settle before the next event"},
}

// EventKinds lists every kind of event. Those that crm_simulate has come first, in
// the order in which it applies them.
func EventKinds() []EventKind { return slices.Clone(eventKinds) }

// EventKindNamed returns the kind that has a name.
func EventKindNamed(name string) (kind EventKind, found bool) {
	i := slices.IndexFunc(eventKinds, func(k EventKind) bool { return k.Name == name })
	if i < 0 {
		return EventKind{}, false
	}
	return eventKinds[i], true
}
