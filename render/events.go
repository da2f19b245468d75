package render

import (
	"cmp"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// modification is an event in the words of both reports.
type modification struct {
	sentence string
	// element is its XML element, with attrs. Without one, attrs belong to the
	// element that lists the modifications.
	element string
	attrs   []model.Attr
	updates []pengine.AttributeUpdate
}

// modifications lists the applied events, with the rejected arguments between them.
func modifications(events []pengine.AppliedEvent, arguments []Argument) []modification {
	var list []modification
	for len(events) > 0 || len(arguments) > 0 {
		var argument Argument
		if len(arguments) > 0 {
			argument, arguments = arguments[0], arguments[1:]
		}
		switch {
		case argument.Rejected:
			list = append(list, injection(argument.Text))
		case len(events) > 0:
			m := describe(events[0].Event, argument.Text)
			m.updates = events[0].Updates
			list, events = append(list, m), events[1:]
		}
	}
	return list
}

// describe puts an event into words. Its values are given as typed, if they were.
func describe(event model.Event, typed string) modification {
	switch e := event.(type) {
	case model.Quorum:
		return setting("quorum", cmp.Or(typed, strconv.FormatBool(e.Present)))
	case model.SetOption:
		if e.Name == "have-watchdog" {
			return setting("watchdog", e.Value)
		}
		return optionChange(e.Name, e.Value)
	case model.NodeUp:
		return change("Bringing node "+e.Node+" online", "Online", "node", e.Node)
	case model.NodeDown:
		return change("Taking node "+e.Node+" offline", "Offline", "node", e.Node)
	case model.NodeFail:
		return change("Failing node "+e.Node, "Failing", "node", e.Node)
	case model.TicketGrant:
		return change("Granting ticket "+e.Ticket, "Granting", "ticket", e.Ticket)
	case model.TicketRevoke:
		return change("Revoking ticket "+e.Ticket, "Revoking", "ticket", e.Ticket)
	case model.TicketStandby:
		return change("Making ticket "+e.Ticket+" standby", "Standby", "ticket", e.Ticket)
	case model.TicketActivate:
		return change("Activating ticket "+e.Ticket, "Activating", "ticket", e.Ticket)
	case model.OperationResult:
		key := value.OperationKey(e.Resource, e.Operation, e.Interval)
		return injection(cmp.Or(typed, key+"@"+e.Node+"="+strconv.Itoa(int(e.Code))))
	}
	return describeOwn(secret.Event(event))
}

// describeOwn puts into words an event that crm_simulate does not have.
func describeOwn(event model.Event) modification {
	kind, args := model.Describe(event)
	if args.Resource != "" {
		return change(event.String(), kind.Name, "resource", args.Resource)
	}
	if args.Node != "" {
		return change(event.String(), kind.Name, "node", args.Node)
	}
	m := optionChange(kind.Name, flagtext.Value(kind.Form, args))
	m.sentence = event.String()
	return m
}

func setting(name, to string) modification {
	return modification{sentence: "Setting " + name + ": " + to, attrs: []model.Attr{model.Pair(name, to)}}
}

// optionChange describes a setting that crm_simulate has no flag for.
func optionChange(name, to string) modification {
	m := setting(name, to)
	m.element, m.attrs = "modify_option", []model.Attr{model.Pair("name", name), model.Pair("value", to)}
	return m
}

func change(sentence, action, kind, name string) modification {
	return modification{
		sentence: sentence,
		element:  "modify_" + kind,
		attrs:    []model.Attr{model.Pair("action", action), model.Pair(kind, name)},
	}
}

func injection(spec string) modification {
	return modification{
		sentence: "Injecting " + spec + " into the configuration",
		element:  "inject_spec",
		attrs:    []model.Attr{model.Pair("spec", spec)},
	}
}
