package crmsh

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// session plays a text against a configuration: a listing all at once, or a
// transcript command by command.
type session struct {
	*config
	level level
	// prompted says that the text has prompts, so that other lines may be prose.
	prompted bool
}

func (s *session) read() error {
	if err := s.declareNodes(); err != nil {
		return err
	}
	s.findRootPrompts()
	first := s.nextPrompt(0)
	entries := s.entries(span{0, first}, true)
	for i := first; i < len(s.lines); {
		end := s.nextPrompt(i + 1)
		if s.lines[i].Text != "" && !isComment(s.lines[i].Text) {
			e, next := s.entry(span{i, end}, s.lines[i].Prompt == pasted.ShellPrompt)
			e.output = span{next, end}
			entries, s.prompted = append(entries, e), true
		}
		i = end
	}
	if !s.prompted && first < len(s.lines) {
		// Prompts at which nothing was typed were only copied along with the text.
		entries = append(entries, s.entries(span{first, len(s.lines)}, true)...)
	}
	if !s.prompted && len(entries) > 1 && entries[0].isShow() && !slices.ContainsFunc(entries[1:], (*entry).isCommand) {
		entries = entries[1:] // copied along with its output, but without its prompt
	}
	if s.prompted || slices.ContainsFunc(entries, (*entry).isCommand) {
		return s.play(entries)
	}
	return s.readListing(entries)
}

func (f *file) nextPrompt(from int) int {
	for from < len(f.lines) && f.lines[from].Prompt == pasted.NoPrompt {
		from++
	}
	return from
}

// findRootPrompts decides whether "# crm ..." is a command behind root's prompt.
// It is a comment if other commands, or statements that no command printed or
// read, stand without a prompt.
func (f *file) findRootPrompts() {
	var prompts []int
	printed, continued := false, false
	for i, line := range f.lines {
		first, rest := cutField(line.Text)
		program, _ := cutField(strings.TrimPrefix(rest, "sudo "))
		bare := line.Prompt == pasted.NoPrompt && !continued
		switch {
		case bare && first == "#" && (program == "crm" || len(prompts) > 0 && isOneOf(program, "crm_mon crm_simulate crm_verify cibadmin pcs")):
			prompts = append(prompts, i)
		case bare && (first == "crm" || first == "sudo" && program == "crm" || !printed && isForCRM(line.Text) && first == strings.ToLower(first)):
			return
		case bare:
			continued = strings.HasSuffix(line.Text, `\`)
			continue
		}
		printed = printed || line.Prompt != pasted.NoPrompt || strings.Contains(rest, " show") || strings.Contains(rest, "<<")
		continued = strings.HasSuffix(line.Text, `\`)
	}
	for _, i := range prompts {
		f.lines[i], _ = f.lines[i].BehindRootPrompt()
	}
}

// isCommand reports whether the entry makes its text a transcript.
func (e *entry) isCommand() bool {
	if e.shell {
		return slices.ContainsFunc(e.words, isCRM)
	}
	return len(e.words) > 0 && !isStatement(e.words)
}

func (e *entry) isShow() bool {
	n := len(e.words)
	return e.shell && n > 2 && isCRM(e.words[n-3]) && levelNamed(e.words[n-2].text) == configureLevel && isOneOf(e.words[n-1].text, showCommands)
}

func (s *session) readListing(entries []*entry) error {
	objects := make([]*element, len(entries))
	for i, e := range entries {
		if len(e.words) > 0 && (e.shell || !isStatement(e.words)) {
			return unknownStatement(e.words[0])
		}
		err := e.fault()
		if err == nil {
			objects[i], err = s.parseStatement(e.words, e.markup)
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
	for output.from < output.to && isDiagnostic(s.lines[output.from].Text) {
		output.from++
	}
	entries := s.entries(output, false)
	if len(entries) == 0 {
		return nil
	}
	earlier := s.config
	s.config = newConfig(s.file)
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
	first, _ := cutField(text)
	return isOneOf(first, "INFO: WARNING: ERROR: DEBUG:")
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
			if e.first.Prompt == pasted.CRMPrompt {
				s.level = level(e.first.Level)
			}
			err = s.command(e.words, e)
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

// checkOutput warns of ignored output that may have been meant as input.
func (s *session) checkOutput(e *entry) {
	expected := slices.ContainsFunc(e.words, func(w word) bool { return isOneOf(w.text, showCommands+" status help") })
	for i := e.output.from; i < e.output.to; i++ {
		text, at := s.lines[i].Text, position{line: i + 1}
		first, _ := cutField(text)
		switch {
		case isOneOf(first, statementKeywords):
			if s.unread = cmp.Or(s.unread, at); !expected {
				s.warn(at, "%s has no prompt, so it is taken for output and ignored", quoted(text))
			}
			return
		case expected:
		case first == "ERROR:" && e.keyword() != "":
			s.warn(at, "the crm shell reported an error here, but the statement above is kept")
			return
		case i == e.output.from && e.keyword() != "" && text != "" && !isDiagnostic(text):
			s.warn(at, "%s is taken for output and ignored; %s", quoted(text), wrapAdvice)
			return
		}
	}
}
