package crmsh

import (
	"maps"
	"slices"
	"strings"
)

// level is a level of the crm shell, which decides what a command means.
type level string

const (
	topLevel       level = ""
	configureLevel level = "configure"
	resourceLevel  level = "resource"
	nodeLevel      level = "node"
)

const (
	// idleCommands change nothing: there is one configuration, and all is committed.
	idleCommands  = "commit verify show status help ptest simulate cib ra cluster"
	leaveCommands = "up end cd back"
	quitCommands  = "quit exit bye"
	// opaqueCommands change the configuration in ways that the text does not show.
	opaqueCommands  = "edit load rename modgroup filter upgrade rsctest template default-timeouts set"
	commandKeywords = "configure resource delete erase edit load rename modgroup filter " +
		idleCommands + " " + leaveCommands + " " + quitCommands
	nodeCommands = "standby online maintenance ready attribute utilization status-attr show status fence delete clearstate"
)

// levelNamed understands the abbreviations that people use.
func levelNamed(name string) level {
	for _, l := range []level{configureLevel, resourceLevel, nodeLevel} {
		if len(name) >= 3 && strings.HasPrefix(string(l), name) {
			return l
		}
	}
	return topLevel
}

// command runs one command of the crm shell, at the session's level.
func (s *session) command(words []word, e *entry) error {
	at := s.level
	// "crm node ..." is never a statement, though "node ..." typed in crm may be.
	entersLevel := func() bool { return !isStatement(words) || e.shell && at == topLevel }
	for len(words) > 0 && (at == topLevel || at == configureLevel) && entersLevel() {
		inner := levelNamed(words[0].lower())
		if inner == topLevel {
			break
		}
		if at, words = inner, words[1:]; len(words) == 0 {
			s.level = inner
		}
	}
	if len(words) == 0 {
		return nil
	}
	switch name := words[0].lower(); {
	case isOneOf(name, leaveCommands+" "+quitCommands):
		s.level = topLevel
		return nil
	case name == "show" && at == configureLevel && len(words) == 1:
		return s.show(e)
	case isOneOf(name, idleCommands), isOneOf(string(at), idleCommands):
		return nil
	case (at == resourceLevel || at == nodeLevel) && isStatement(words):
		return problemAt(words[0].at, `%s is a statement, but this is the %s level; leave it with "up"`, quoted(name), at)
	case at == resourceLevel:
		return s.resourceCommand(words)
	case at == nodeLevel:
		return s.nodeCommand(words)
	case isStatement(words):
		return s.statement(words, e.markup)
	case name == "delete":
		return s.delete(words[1:])
	case name == "erase":
		s.erase()
		return nil
	case isOneOf(name, opaqueCommands):
		return problemAt(words[0].at, `the result of %s cannot be known; give the output of "crm configure show" instead`, quoted(name))
	case at == configureLevel:
		return unknownStatement(words[0])
	}
	s.ignore(words[0])
	return nil
}

func (s *session) ignore(command word) {
	s.warn(command.at, "ignored the command %s", quoted(command.text))
}

func (s *session) statement(words []word, markup []byte) error {
	e, err := s.parseStatement(words, markup)
	if err != nil {
		return err
	}
	if err := s.create(e); err != nil {
		return err
	}
	s.takeOverConstraints(e)
	return nil
}

func unknownStatement(first word) error {
	if meant := hint(first.text, statementKeywords); meant != "" {
		return problemAt(first.at, "unknown statement %s%s", quoted(first.text), meant)
	}
	return problemAt(first.at, "unknown statement %s; %s", quoted(first.text), wrapAdvice)
}

func (s *session) delete(ids []word) error {
	// All are found first, because deleting one can take another with it.
	var doomed []*element
	for _, id := range ids {
		if isOneOf(id.text, "--force -f") {
			continue
		}
		if node := s.nodesByName[id.text]; node != nil && s.byID[id.text] == nil {
			doomed = append(doomed, node)
			continue
		}
		e, err := s.find(id, "object", "")
		if err != nil {
			return err
		}
		doomed = append(doomed, e)
	}
	for _, e := range doomed {
		s.remove(e)
		if err := s.checkLimits(ids[0].at); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) resourceCommand(words []word) error {
	name, args := words[0].lower(), words[1:]
	if isOneOf(name, "cleanup refresh reprobe restart failcount list locate") {
		return nil
	}
	if !isOneOf(name, "start stop manage unmanage meta param utilization move migrate ban clear unmove unmigrate unban") {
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
	case isOneOf(name, "move migrate ban"):
		return s.move(resource, words)
	}
	for _, constraint := range s.liveConstraints() {
		if id := constraint.id(); constraint.get("rsc") == resource.id() && (strings.HasPrefix(id, "cli-ban-") || strings.HasPrefix(id, "cli-prefer-")) {
			s.remove(constraint)
		}
	}
	return nil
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
	ban := sanitize("cli-ban-" + resource.id() + "-on-" + node)
	id, score := "cli-prefer-"+resource.id(), "INFINITY"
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
