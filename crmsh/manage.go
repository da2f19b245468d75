package crmsh

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

// The commands of the resource and node levels.

const resourceCommands = "start stop promote demote manage unmanage maintenance meta param utilization move migrate ban clear unmove unmigrate unban"

func (s *session) resourceCommand(words []word) error {
	name, args := words[0].lower(), words[1:]
	if pasted.IsOneOf(name, "cleanup refresh reprobe restart failcount list locate constraints scores operations trace untrace") {
		return nil
	}
	if !pasted.IsOneOf(name, resourceCommands) {
		s.ignore(words[0])
		return nil
	}
	if problem := checkText(words); problem != nil {
		return problem
	}
	if len(args) == 0 {
		return problemAt(words[0].at, "%s needs a resource", name)
	}
	if pasted.IsOneOf(name, "start stop promote demote manage unmanage") {
		return s.control(name, args)
	}
	resource, err := s.find(args[0], "resource", resourceElements)
	switch {
	case err != nil:
		return err
	case pasted.IsOneOf(name, "meta param utilization"):
		return s.editSet(resource, setElement(name), words)
	case name == "maintenance":
		p := parser{words: append(slices.Clone(args[1:]), word{text: "true"})}
		on := p.boolean(p.take(""))
		if p.problem == nil {
			s.setInherited(resource, name, on, args[0].at)
			return nil
		}
		return p.problem
	case pasted.IsOneOf(name, "move migrate ban"):
		return s.move(resource, words)
	}
	s.clear(resource, args[1:])
	return nil
}

// clear removes the constraints that moves and bans have left: all of a
// resource's, or those for one node.
func (s *session) clear(resource *element, node []word) {
	if len(node) == 0 {
		s.unplaced = slices.DeleteFunc(s.unplaced, func(w word) bool { return w.text == resource.ID() })
	}
	for _, constraint := range s.liveConstraints() {
		id := constraint.ID()
		if constraint.Get("rsc") == resource.ID() && vocab.IsClearable(id) &&
			(len(node) == 0 || nodeOf(constraint) == node[0].text) {
			s.remove(constraint)
		}
	}
}

// nodeOf returns the node of a move or ban. One with a lifetime names it in a rule.
func nodeOf(location *element) string {
	return cmp.Or(location.Get("node"), location.Child("rule").Child("expression").Get("value"))
}

// maintenance runs "maintenance on|off [RESOURCE]".
func (s *session) maintenance(words []word) error {
	on := word{strconv.FormatBool(words[1].text == "on"), words[1].at}
	if len(words) > 2 {
		return s.resourceCommand([]word{words[0], words[2], on})
	}
	options := newElement("cluster_property_set", on.at, "id", "cib-bootstrap-options")
	return s.create(options.Add(newElement("nvpair", on.at, "name", "maintenance-mode", "value", on.text)))
}

// control starts, stops, manages or unmanages resources, or those of a tag.
func (s *session) control(command string, ids []word) error {
	name, value := "target-role", "Started"
	switch command {
	case "stop":
		value = "Stopped"
	case "promote":
		value = "Promoted"
	case "demote":
		value = "Unpromoted"
	case "manage":
		name, value = "is-managed", "true"
	case "unmanage":
		name, value = "is-managed", "false"
	}
	for _, id := range ids {
		named := []word{id}
		if tag := s.byID[id.text]; tag != nil && tag.Name == "tag" {
			named = nil
			for _, member := range tag.Children {
				named = append(named, word{text: member.ID(), at: id.at})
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
		s.steps += len(owner.Children)
		if set := owner.Child(kind); set != nil {
			s.unsetPair([]*element{set}, args[1].text)
		}
	case len(args) == 2 && args[0].lower() == "show":
	default:
		return problemAt(words[1].at, `expected "set NAME VALUE" or "delete NAME" after %s`, quoted(words[1].text))
	}
	return nil
}

func (s *session) move(resource *element, words []word) error {
	args := slices.DeleteFunc(slices.Clone(words[2:]), func(w word) bool { return w.text == "force" })
	if len(args) == 0 || script.IsLifetime(args[0].text) && s.nodesByName[args[0].text] == nil {
		s.unplaced = append(s.unplaced, word{resource.ID(), words[0].at})
		return nil
	}
	l := &model.Location{ID: vocab.MoveID(resource.ID()), Resource: resource.ID(), Role: model.Started, Node: args[0].text, Score: model.Infinity}
	ban := sanitize(vocab.BanID(l.Resource, l.Node))
	if words[0].lower() == "ban" {
		l.ID, l.Score = ban, -model.Infinity
	}
	if len(args) > 1 {
		if err := s.Expire(l, args[1].text, args[1].at, s.now); err != nil {
			return err
		}
	}
	for _, stale := range []string{ban, l.ID} {
		if e := s.byID[stale]; e != nil && e.Name == "rsc_location" {
			s.remove(e)
		}
	}
	location := cibxml.EncodeConstraint(l)
	location.Walk(func(e *element) { e.Offset = int(words[0].at) })
	return s.create(location)
}

func (s *session) nodeCommand(words []word) error {
	command := words[0].lower()
	if !pasted.IsOneOf(command, nodeEdits) {
		s.ignore(words[0])
		return nil
	}
	if problem := checkText(words); problem != nil {
		return problem
	}
	if line := words[0].at.Line(); len(words) == 1 && s.Host(line) != "" {
		words = []word{words[0], {s.Local(line, slices.Sorted(maps.Keys(s.nodesByName))), words[0].at}}
	}
	if len(words) < 2 {
		return problemAt(words[0].at, "%s without a node depends on where it was typed; name the node", command)
	}
	for i, w := range words[1:] {
		node := s.nodesByName[w.text]
		isLifetime := i > 0 && pasted.IsOneOf(w.text, "reboot forever")
		if node == nil && s.fragment && !isLifetime {
			var err error
			node, err = s.assumeNode(w)
			if err != nil {
				return err
			}
		}
		switch {
		case isLifetime:
		case node == nil:
			return unknown(w, "node", slices.Collect(maps.Keys(s.nodesByName)))
		case pasted.IsOneOf(command, "attribute utilization"):
			return s.editSet(node, setElement(command), words)
		default:
			name, value := "standby", "off"
			if pasted.IsOneOf(command, "maintenance ready") {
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
