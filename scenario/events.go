package scenario

import (
	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/model"
)

var eventNames = []string{
	"node-fail", "node-down", "node-up", "standby", "unstandby", "node-attr",
	"resource-fail", "cannot-start", "disable", "enable", "move", "ban", "ban-promoted", "clear", "cleanup",
	"node-maintenance", "resource-maintenance", "set", "quorum", "time-passes",
	"ticket-grant", "ticket-revoke", "ticket-standby", "ticket-activate",
}

// events reads an entry that has one of eventNames.
func (r *reader) events(field yamldoc.Field) (events []model.Event) {
	add := func(event model.Event) { events = append(events, event) }
	switch name, v := field.Key.Text(), field.Value; name {
	case "node-fail", "node-down", "node-up", "standby", "unstandby":
		for _, node := range r.names(aNode, v) {
			add(eventOn(name, node))
		}
	case "disable", "enable":
		for _, resource := range r.names(aResource, v) {
			add(eventOn(name, resource))
		}
	case "ticket-grant", "ticket-revoke", "ticket-standby", "ticket-activate":
		for _, ticket := range r.names(aTicket, v) {
			add(eventOn(name, ticket))
		}
	case "node-attr":
		for _, node := range r.pairs(v, "NODE: {ATTRIBUTE: VALUE}") {
			for _, attr := range r.pairs(node.Value, "ATTRIBUTE: VALUE") {
				add(r.attribute(node.Key, attr))
			}
		}
	case "node-maintenance":
		for _, node := range r.pairs(v, "NODE: true") {
			if id := r.mention(aNode, node.Key); r.boolean(node.Value) {
				add(model.NodeMaintenance{Node: id})
			} else {
				add(model.NodeEndMaintenance{Node: id})
			}
		}
	case "resource-maintenance":
		for _, resource := range r.pairs(v, "RESOURCE: true") {
			if id := r.mention(aResource, resource.Key); r.boolean(resource.Value) {
				add(model.ResourceMaintenance{Resource: id})
			} else {
				add(model.ResourceEndMaintenance{Resource: id})
			}
		}
	case "set":
		for _, option := range r.clusterOptions(v) {
			add(model.SetOption{Name: option.Name, Value: option.Value})
		}
	case "quorum":
		add(model.Quorum{Present: r.boolean(v)})
	case "time-passes":
		add(model.TimePasses{Duration: r.duration(v)})
	default:
		return r.resourceEvents(name, v)
	}
	return events
}

func (r *reader) attribute(node yamldoc.Value, attr yamldoc.Field) model.Event {
	if !attr.Value.IsScalar() {
		r.failf(attr.Key, `expected a value, or "" to remove the attribute, found %s`, attr.Value.Describe())
	}
	return model.SetNodeAttribute{Node: r.mention(aNode, node), Name: r.text(attr.Key, "an attribute"), Value: attr.Value.Text()}
}

// resourceEvents reads resources, each of which may come with nodes.
func (r *reader) resourceEvents(name string, v yamldoc.Value) (events []model.Event) {
	for _, item := range r.list(v, "a resource") {
		if !item.IsMapping() {
			events = append(events, eventAt(name, r.mention(aResource, item), ""))
			continue
		}
		for _, field := range r.fields(item, "RESOURCE: NODE") {
			resource := r.mention(aResource, field.Key)
			for _, node := range r.names(aNode, field.Value) {
				events = append(events, eventAt(name, resource, node))
			}
		}
	}
	return events
}

// eventOn returns an event that is about one node, resource or ticket.
func eventOn(name, subject string) model.Event {
	return map[string]model.Event{
		"node-fail":       model.NodeFail{Node: subject},
		"node-down":       model.NodeDown{Node: subject},
		"node-up":         model.NodeUp{Node: subject},
		"standby":         model.NodeStandby{Node: subject},
		"unstandby":       model.NodeUnstandby{Node: subject},
		"disable":         model.ResourceDisable{Resource: subject},
		"enable":          model.ResourceEnable{Resource: subject},
		"ticket-grant":    model.TicketGrant{Ticket: subject},
		"ticket-revoke":   model.TicketRevoke{Ticket: subject},
		"ticket-standby":  model.TicketStandby{Ticket: subject},
		"ticket-activate": model.TicketActivate{Ticket: subject},
	}[name]
}

// eventAt returns an event that is about a resource and, unless it is empty, a node.
func eventAt(name, resource, node string) model.Event {
	return map[string]model.Event{
		"resource-fail": model.ResourceFail{Resource: resource, Node: node},
		"cannot-start":  model.ResourceCannotStart{Resource: resource, Node: node},
		"move":          model.ResourceMove{Resource: resource, Node: node},
		"ban":           model.ResourceBan{Resource: resource, Node: node},
		"ban-promoted":  model.ResourceBan{Resource: resource, Node: node, Promoted: true},
		"clear":         model.ResourceClear{Resource: resource, Node: node},
		"cleanup":       model.ResourceCleanup{Resource: resource, Node: node},
	}[name]
}
