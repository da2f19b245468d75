package crmsh

import (
	"maps"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
)

// The commands of the resource and node levels.

func (s *session) resourceCommand(words []word) error {
	name, args := words[0].lower(), words[1:]
	if isOneOf(name, "cleanup refresh reprobe restart failcount list locate") {
		return nil
	}
	if !isOneOf(name, "start stop manage unmanage maintenance meta param utilization move migrate ban clear unmove unmigrate unban") {
		s.ignore(words[0])
		return nil
	}
	if problem := checkText(words); problem != nil {
		return problem
	}
	if len(args) == 0 {
		return problemAt(words[0].at, "%s needs a resource", name)
	}
	if isOneOf(name, "start stop manage unmanage") {
		return s.control(name, args)
	}
	resource, err := s.find(args[0], "resource", resourceElements)
	switch {
	case err != nil:
		return err
	case isOneOf(name, "meta param utilization"):
		return s.editSet(resource, setElement(name), words)
	case name == "maintenance":
		p := parser{words: append(slices.Clone(args[1:]), word{text: "true"})}
		if on := p.boolean(p.take("")); p.problem == nil {
			s.setInherited(resource, name, on, args[0].at)
			return nil
		}
		return p.problem
	case isOneOf(name, "move migrate ban"):
		return s.move(resource, words)
	}
	s.clear(resource, args[1:])
	return nil
}

// clear removes the constraints that moves and bans have left: all of a
// resource's, or those for one node.
func (s *session) clear(resource *element, node []word) {
	for _, constraint := range s.liveConstraints() {
		id := constraint.id()
		if constraint.get("rsc") == resource.id() && vocab.IsClearable(id) &&
			(len(node) == 0 || constraint.get("node") == node[0].text) {
			s.remove(constraint)
		}
	}
}

// control starts, stops, manages or unmanages resources, or those of a tag.
func (s *session) control(command string, ids []word) error {
	name, value := "target-role", "Started"
	switch command {
	case "stop":
		value = "Stopped"
	case "manage":
		name, value = "is-managed", "true"
	case "unmanage":
		name, value = "is-managed", "false"
	}
	for _, id := range ids {
		named := []word{id}
		if tag := s.byID[id.text]; tag != nil && tag.name == "tag" {
			named = nil
			for _, member := range tag.children {
				named = append(named, word{text: member.id(), at: id.at})
			}
		}
		for _, id := range named {
			resource, err := s.find(id, "resource", resourceElements)
			if err != nil {
				return err
			}
			s.setInherited(resource, name, value, id.at)
			if err := s.checkLimits(id.at); err != nil {
				return err
			}
		}
	}
	return nil
}

// editSet runs "COMMAND OWNER set NAME VALUE" and its relatives.
func (s *session) editSet(owner *element, kind string, words []word) error {
	switch args := words[2:]; {
	case len(args) == 3 && args[0].lower() == "set":
		s.setPair(owner, kind, args[1].text, args[2].text, args[1].at)
	case len(args) == 2 && args[0].lower() == "delete":
		s.steps += len(owner.children)
		if set := owner.child(kind); set != nil {
			s.unsetPair([]*element{set}, args[1].text)
		}
	case len(args) == 2 && args[0].lower() == "show":
	default:
		return problemAt(words[1].at, `expected "set NAME VALUE" or "delete NAME" after %s`, quoted(words[1].text))
	}
	return nil
}

func (s *session) move(resource *element, words []word) error {
	if len(words) < 3 || words[2].text == "force" {
		return problemAt(words[0].at, "%s without a node depends on where %s was running; name the node", words[0].lower(), quoted(resource.id()))
	}
	if len(words) > 3 && words[3].text != "force" {
		s.warn(words[3].at, "the lifetime %s is ignored", quoted(words[3].text))
	}
	node := words[2].text
	ban := sanitize(vocab.BanID(resource.id(), node))
	id, score := vocab.MoveID(resource.id()), "INFINITY"
	if words[0].lower() == "ban" {
		id, score = ban, "-INFINITY"
	}
	for _, stale := range []string{ban, id} {
		if e := s.byID[stale]; e != nil && e.name == "rsc_location" {
			s.remove(e)
		}
	}
	return s.create(newElement("rsc_location", words[0].at, "id", id, "rsc", resource.id(), "role", "Started", "node", node, "score", score))
}

func (s *session) nodeCommand(words []word) error {
	command := words[0].lower()
	if !isOneOf(command, "standby online maintenance ready attribute utilization") {
		s.ignore(words[0])
		return nil
	}
	if problem := checkText(words); problem != nil {
		return problem
	}
	if len(words) < 2 {
		return problemAt(words[0].at, "%s without a node depends on where it was typed; name the node", command)
	}
	for i, w := range words[1:] {
		node := s.nodesByName[w.text]
		switch {
		case i > 0 && isOneOf(w.text, "reboot forever"):
		case node == nil:
			return unknown(w, "node", slices.Collect(maps.Keys(s.nodesByName)))
		case isOneOf(command, "attribute utilization"):
			return s.editSet(node, setElement(command), words)
		default:
			name, value := "standby", "off"
			if isOneOf(command, "maintenance ready") {
				name = "maintenance"
			}
			if command == name {
				value = "on"
			}
			s.setPair(node, "instance_attributes", name, value, w.at)
		}
	}
	return nil
}
