package crmsh

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

func isCRM(w word) bool { return w.text == "crm" || strings.HasSuffix(w.text, "bin/crm") }

// shellLine runs the crm commands among those of a shell line.
func (s *session) shellLine(e *entry) error {
	if !slices.ContainsFunc(e.words, isCRM) {
		return s.foreignLine(e)
	}
	if err := e.fault(); err != nil && (e.first.Prompt != pasted.NoPrompt || !s.prompted) {
		return err
	}
	for words := e.words; len(words) > 0; {
		end := slices.IndexFunc(words, func(w word) bool { return w.operator && isOneOf(w.text, "; && || &") })
		if end < 0 {
			end = len(words)
		}
		if err := s.pipeline(words[:end], e); err != nil {
			return err
		}
		words = words[min(end+1, len(words)):]
	}
	return nil
}

// foreignLine deals with a line that does not run crm.
func (s *session) foreignLine(e *entry) error {
	if e.first.Prompt != pasted.NoPrompt {
		return nil
	}
	if len(e.words) == 0 {
		return e.fault()
	}
	first := e.words[0]
	if e.assignments > 0 && e.assignments >= len(e.words)-1 && s.level == topLevel {
		return nil
	}
	if s.level != topLevel {
		if err := e.fault(); err != nil {
			return err
		}
		return s.command(e.words, e)
	}
	// Shorter words are too often programs: ls is not a slip for ms.
	const shortest = 5
	if !s.prompted && len(first.text) >= shortest && hint(first.text, statementKeywords) != "" {
		return unknownStatement(first)
	}
	s.warn(first.at, "ignored %s, which is neither a statement nor a crm command", quoted(first.text))
	return nil
}

// pipeline runs one command of a shell line, if it is crm.
func (s *session) pipeline(words []word, e *entry) error {
	start := slices.IndexFunc(words, isCRM)
	if start < 0 {
		return nil
	}
	before := words[:start]
	fed := start > 0 && words[start-1].operator && words[start-1].text == "|"
	switch {
	case fed && (e.body == span{} || words[0].text != "cat"):
		return unknownInput(words[start])
	case start > 0 && isOneOf(words[0].text, "do then else if elif while until"):
		return problemAt(words[0].at, "loops and conditions of the shell are not run; write the crm commands out")
	case !fed && start > 0 && words[0].text != "sudo" && slices.ContainsFunc(before, func(w word) bool { return !strings.Contains(w.text, "=") }):
		s.warn(words[0].at, "ignored %s, which is not a crm command", quoted(words[0].text))
		return nil
	}
	args, rest := words[start+1:], []word(nil)
	if end := slices.IndexFunc(args, func(w word) bool { return w.operator }); end >= 0 {
		args, rest = args[:end], args[end:]
	}
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		if isOneOf(args[0].text, "-f --file") && (len(args) == 1 || args[1].text != "-" || e.body == span{}) {
			return unknownInput(words[start])
		}
		if isOneOf(args[0].text, "-c --cib -D --display") && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(rest) > 0 && rest[0].operator && isOneOf(rest[0].text, "< <<<") {
		return unknownInput(words[start])
	}
	if len(rest) > 1 && rest[0].text == "|" && !isOneOf(rest[1].text, "cat less more tee") {
		// Filtered output cannot be the whole configuration.
		s.checkOutput(e)
		e.output = span{}
	}
	s.warnOfVariables(args)

	// Every run of crm starts at the top level.
	defer func(outer level) { s.level = outer }(s.level)
	s.level = topLevel
	if err := s.command(args, e); err != nil {
		return err
	}
	if !fed && !slices.ContainsFunc(rest, func(w word) bool { return w.operator && strings.HasPrefix(w.text, "<<") }) {
		return nil
	}
	body := e.body
	e.body = span{}
	return s.play(s.entries(body, false))
}

func unknownInput(crm word) error {
	return problemAt(crm.at, "crm reads its commands from elsewhere, so the result cannot be known; give that text instead")
}
