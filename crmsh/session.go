package crmsh

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
)

// session plays a text against a configuration: a listing all at once, or a
// transcript command by command.
type session struct {
	*config
	level level
	// prompted says that the text has prompts, so that other lines may be prose.
	prompted   bool
	membership *membership
	// now is when the commands are given.
	now time.Time
	// guessed has the places of the arguments that could be any number of words.
	guessed map[position]bool
	// loose counts the statements, without a prompt, that no command has loaded.
	loose int
	// unknown is a change whose result only a later listing could show.
	unknown error
	// plan, if the text changes a cluster that exists, takes the commands instead.
	plan *plan
}

func newSession(text *script.Text) *session {
	return &session{
		config:     newConfig(&file{Text: text}),
		membership: &membership{Setup: corosync.Resume(corosync.Crm, nil)},
		guessed:    map[position]bool{},
	}
}

func (s *session) read() error {
	s.FindRootPrompts(tools(), func(line string) bool {
		first, _ := pasted.CutWord(line)
		return isForCRM(line) && first == strings.ToLower(first)
	})
	first := s.NextPrompt(0)
	entries := s.entries(span{From: 0, To: first}, true)
	for i := first; i < len(s.Lines); {
		end := s.NextPrompt(i + 1)
		if s.Lines[i].Text != "" && !isComment(s.Lines[i].Text) {
			e, next := s.entry(span{From: i, To: end}, s.Lines[i].Prompt == pasted.ShellPrompt)
			e.output = span{From: next, To: end}
			entries, s.prompted = append(entries, e), true
		}
		i = end
	}
	if !s.prompted && first < len(s.Lines) {
		// Prompts at which nothing was typed were only copied along with the text.
		entries = append(entries, s.entries(span{From: first, To: len(s.Lines)}, true)...)
	}
	if err := s.shell.Err(); err != nil {
		return err
	}
	if !s.prompted && len(entries) > 1 && len(entries[0].calls) == 1 && isShow(script.Texts(entries[0].calls[0].Args)) && !slices.ContainsFunc(entries[1:], (*entry).isCommand) {
		entries = entries[1:] // copied along with its output, but without its prompt
	}
	if s.prompted || s.plan != nil || slices.ContainsFunc(entries, (*entry).isCommand) {
		return s.play(entries)
	}
	return s.readListing(entries)
}

// isCommand reports whether the entry makes its text a transcript.
func (e *entry) isCommand() bool {
	if e.shell {
		return len(e.calls) > 0 || tools().MentionedIn(e.first.Text) != "" || e.err != nil && script.IsCompound(e.first.Text)
	}
	return len(e.words) > 0 && !isStatement(e.words)
}

// isShow reports whether crm's arguments ask for the whole configuration.
func isShow(args []string) bool {
	_, command := cutFlags(args)
	return len(command) == 2 && levelNamed(command[0]) == configureLevel && pasted.IsOneOf(command[1], showCommands)
}

func (s *session) readListing(entries []*entry) error {
	objects := make([]*element, len(entries))
	for i, e := range entries {
		if len(e.words) > 0 && (e.shell || !isStatement(e.words)) {
			return unknownStatement(e.words[0])
		}
		err := e.fault()
		if err == nil {
			objects[i], err = s.parseStatement(e.words, e)
		}
		if err != nil {
			return err
		}
	}
	return s.createAll(objects)
}

// show takes what "configure show" printed for the whole configuration.
func (s *session) show(e *entry) error {
	output := e.output
	e.output = span{}
	for output.From < output.To && isDiagnostic(s.Lines[output.From].Text) {
		output.From++
	}
	entries := s.entries(output, false)
	if len(entries) == 0 {
		return nil
	}
	earlier := s.config
	s.config, s.unknown = newConfig(s.file), nil
	s.fragment = earlier.fragment
	s.elements, s.steps = earlier.elements, earlier.steps+len(earlier.rank)
	if !slices.ContainsFunc(entries, func(e *entry) bool { return e.keyword() == "node" }) {
		for _, node := range earlier.nodes() {
			if err := s.create(node); err != nil {
				return err
			}
		}
	}
	return s.readListing(entries)
}

func isDiagnostic(text string) bool {
	first, _ := pasted.CutWord(text)
	return pasted.IsOneOf(first, "INFO: WARNING: ERROR: DEBUG: Do")
}

func (s *session) play(entries []*entry) error {
	for _, e := range entries {
		var err error
		switch {
		case e.shell:
			err = s.shellLine(e)
		case e.fault() != nil:
			err = e.fault()
		default:
			err = s.typed(e)
		}
		if err == nil && len(e.words) > 0 {
			err = s.checkLimits(e.words[0].at)
		}
		if err != nil {
			return err
		}
		s.checkOutput(e)
	}
	return nil
}

// typed runs what was typed into crm itself, unless crm refused it.
func (s *session) typed(e *entry) error {
	if e.first.Prompt == pasted.CRMPrompt {
		s.level = level(e.first.Level)
	} else if isStatement(e.words) {
		s.loose++
	}
	if len(e.words) == 0 {
		return nil
	}
	index, failed := script.Failure(s.Lines, e.output)
	if !failed || pasted.IsOneOf(e.words[0].lower(), showCommands+" "+idleCommands) {
		return s.command(e.words, e)
	}
	s.WarnOfFailure(e.words[0].at.Line(), index)
	return nil
}

// checkOutput warns of ignored output that may have been meant as input.
func (s *session) checkOutput(e *entry) {
	expected := slices.ContainsFunc(e.words, func(w word) bool { return pasted.IsOneOf(w.text, showCommands+" status help vi vim nano") })
	for i := e.output.From; i < e.output.To; i++ {
		if text := s.Lines[i].Text; !isComment(text) && !pasted.IsProse(text) && tools().MentionedIn(text) != "" {
			s.warn(script.At(i+1, 0), "taken for output, since it has no prompt and other commands do")
		}
	}
	for i := e.output.From; i < e.output.To; i++ {
		text, at := s.Lines[i].Text, script.At(i+1, 0)
		first, _ := pasted.CutWord(text)
		switch {
		case pasted.IsOneOf(first, statementKeywords):
			s.unread = cmp.Or(s.unread, at)
			if !expected {
				s.warn(at, "%s has no prompt, so it is taken for output and ignored", quoted(text))
			}
			return
		case expected:
		case i == e.output.From && e.keyword() != "" && text != "" && !isDiagnostic(text):
			s.warn(at, "%s is taken for output and ignored; %s", quoted(text), script.WrapAdvice)
			return
		}
	}
}
