package scenario

import (
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/model"
)

// EventKeys lists the keys of a step's events.
func EventKeys() (names []string) {
	for _, kind := range model.EventKinds() {
		if !kind.NoKey {
			names = append(names, kind.Name)
		}
	}
	return names
}

// events reads an entry that has one of [EventKeys].
func (r *reader) events(field yamldoc.Field) (events []model.Event) {
	kind, _ := model.EventKindNamed(field.Key.Text())
	if kind.Off != "" {
		return r.switchedEvents(kind, field.Value)
	}
	if _, failsDevice := kind.New(model.EventArgs{}).(model.DeviceFails); failsDevice {
		for _, device := range r.names(aDevice, field.Value) {
			events = append(events, model.DeviceFails{Resource: device})
		}
		return events
	}
	for _, args := range r.arguments(kind.Form, field.Value) {
		events = append(events, kind.New(args))
	}
	return events
}

// arguments reads those of as many events as a value gives.
func (r *reader) arguments(form model.EventForm, v yamldoc.Value) (all []model.EventArgs) {
	add := func(args model.EventArgs) { all = append(all, args) }
	switch form {
	case model.OfNode:
		for _, node := range r.names(aNode, v) {
			add(model.EventArgs{Node: node})
		}
	case model.OfResource:
		for _, resource := range r.names(aResource, v) {
			add(model.EventArgs{Resource: resource})
		}
	case model.OfTicket:
		for _, ticket := range r.names(aTicket, v) {
			add(model.EventArgs{Ticket: ticket})
		}
	case model.OfResourceAnyNode, model.OfResourceOnNode:
		return r.placedResources(v, form == model.OfResourceAnyNode)
	case model.OfAttribute:
		for _, node := range r.pairs(v, "NODE: {ATTRIBUTE: VALUE}") {
			for _, attr := range r.settings(node.Value, "attribute") {
				add(model.EventArgs{Node: r.mention(aNode, node.Key), Name: attr.Name, Value: attr.Value})
			}
		}
	case model.OfParameter:
		for _, resource := range r.pairs(v, "RESOURCE: {PARAMETER: VALUE}") {
			for _, param := range r.settings(resource.Value, "parameter") {
				add(model.EventArgs{Resource: r.mention(aResource, resource.Key), Name: param.Name, Value: param.Value})
			}
		}
	case model.OfOption:
		for _, option := range r.clusterOptions(v) {
			add(model.EventArgs{Name: option.Name, Value: option.Value})
		}
	case model.OfSwitch:
		add(model.EventArgs{Present: r.boolean(v)})
	case model.OfDuration:
		add(model.EventArgs{Duration: r.duration(v)})
	case model.OfSides:
		add(model.EventArgs{Sides: r.sides(v)})
	}
	return all
}

// switchedEvents reads names, each with whether something begins or ends for it.
func (r *reader) switchedEvents(on model.EventKind, v yamldoc.Value) (events []model.Event) {
	off, _ := model.EventKindNamed(on.Off)
	subject, form := aResource, "RESOURCE: true"
	if on.Form == model.OfNode {
		subject, form = aNode, "NODE: true"
	}
	for _, pair := range r.pairs(v, form) {
		name, kind := r.mention(subject, pair.Key), off
		if r.boolean(pair.Value) {
			kind = on
		}
		events = append(events, kind.New(model.EventArgs{Node: name, Resource: name}))
	}
	return events
}

// settings reads names with their values, where an empty one removes a setting.
func (r *reader) settings(v yamldoc.Value, noun string) (settings []model.Attr) {
	for _, pair := range r.pairs(v, strings.ToUpper(noun)+": VALUE") {
		if !pair.Value.IsScalar() {
			r.failf(pair.Key, `expected a value, or "" to remove the %s, found %s`, noun, pair.Value.Describe())
		}
		settings = append(settings, model.Pair(r.text(pair.Key, "a name"), pair.Value.Text()))
	}
	return settings
}

// placedResources reads resources, each with its nodes.
func (r *reader) placedResources(v yamldoc.Value, nodeIsOptional bool) (all []model.EventArgs) {
	for _, item := range r.list(v, "a resource") {
		if nodeIsOptional && !item.IsMapping() {
			all = append(all, model.EventArgs{Resource: r.mention(aResource, item)})
			continue
		}
		for _, field := range r.fields(item, "RESOURCE: NODE") {
			resource := r.mention(aResource, field.Key)
			for _, node := range r.names(aNode, field.Value) {
				all = append(all, model.EventArgs{Resource: resource, Node: node})
			}
		}
	}
	return all
}

// sides reads a list whose items are each a node, or a list of nodes.
func (r *reader) sides(v yamldoc.Value) (sides [][]string) {
	for _, side := range r.list(v, "sides, as in [[a, b], [c]]") {
		sides = append(sides, r.names(aNode, side))
	}
	return sides
}
