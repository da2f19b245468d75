package crmsh

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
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
	idleCommands = "commit verify show status help ptest simulate cib ra cluster"
	// idleInConfigure only show or store the configuration.
	idleInConfigure = "save graph refresh get_property get-property"
	showCommands    = "show sho sh"
	leaveCommands   = "up end cd back"
	quitCommands    = "quit exit bye"
	// opaqueCommands change the configuration in ways that the text does not show.
	opaqueCommands  = "edit filter upgrade rsctest template default-timeouts set"
	commandKeywords = "configure resource delete erase edit load rename modgroup filter " +
		idleCommands + " " + leaveCommands + " " + quitCommands
	nodeEdits    = "standby online maintenance ready attribute utilization"
	nodeCommands = nodeEdits + " status-attr show status fence delete clearstate"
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
		at, words = inner, words[1:]
		if len(words) == 0 {
			s.level = inner
		}
	}
	if len(words) == 0 {
		return nil
	}
	if at == "cluster" || at == "corosync" || at == "sbd" || at == "maintenance" || at == "cib" {
		words, at = append([]word{{string(at), words[0].at}}, words...), topLevel
	}
	if taken, err := s.plan.takes(at, words); taken || err != nil {
		return err
	}
	switch name := words[0].lower(); {
	case at == topLevel && isMembershipCommand(words):
		return s.do(words, func(s *session) error { return s.membershipCommand(words) })
	case at == topLevel && name == "maintenance" && len(words) > 1 && pasted.IsOneOf(words[1].text, "on off"):
		return s.do(words, func(s *session) error { return s.maintenance(words) })
	case pasted.IsOneOf(name, leaveCommands+" "+quitCommands):
		s.level = topLevel
		return nil
	case pasted.IsOneOf(name, showCommands) && at == configureLevel && len(words) == 1 && s.plan == nil:
		return s.show(e)
	case pasted.IsOneOf(name, idleCommands+" corosync sbd"), pasted.IsOneOf(string(at), idleCommands), at == configureLevel && pasted.IsOneOf(name, idleInConfigure+" "+showCommands):
		return nil
	case (at == resourceLevel || at == nodeLevel) && isStatement(words):
		return problemAt(words[0].at, `%s is a statement, but this is the %s level; leave it with "up"`, quoted(name), at)
	case at == resourceLevel:
		return s.do(words, func(s *session) error { return s.resourceCommand(words) })
	case at == nodeLevel:
		return s.do(words, func(s *session) error { return s.nodeCommand(words) })
	case isStatement(words):
		return s.do(words, func(s *session) error { return s.statement(words, e) })
	case name == "delete":
		return s.do(words, func(s *session) error { return s.delete(words[1:]) })
	case name == "erase":
		return s.do(words, func(s *session) error {
			s.erase()
			return nil
		})
	case name == "rename":
		return s.do(words, func(s *session) error { return s.rename(words) })
	case name == "modgroup":
		return s.do(words, func(s *session) error { return s.modifyGroup(words) })
	case name == "load":
		return s.load(words, e)
	case pasted.IsOneOf(name, opaqueCommands):
		s.unknown = cmp.Or(s.unknown, unknowable(words[0]))
		return nil
	case at == configureLevel:
		return unknownStatement(words[0])
	}
	s.ignore(words[0])
	return nil
}

// do makes a change or, if there is a plan, adds it to that.
func (s *session) do(words []word, change func(*session) error) error {
	if s.plan == nil {
		return change(s)
	}
	s.plan.add(words, change)
	return nil
}

func (s *session) ignore(command word) {
	s.warn(command.at, "ignored the command %s", quoted(command.text))
}

func (s *session) statement(words []word, in *entry) error {
	e, err := s.parseStatement(words, in)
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
	return problemAt(first.at, `unknown statement %s; if this is prose, start it with "#"; %s`, quoted(first.text), script.WrapAdvice)
}

func (s *session) delete(ids []word) error {
	// All are found first, because deleting one can take another with it.
	var doomed []*element
	for _, id := range ids {
		if pasted.IsOneOf(id.text, "--force -f") {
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
