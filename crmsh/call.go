package crmsh

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
)

// What the shell's lines mean to crm.

func tools() script.Tools {
	always := func([]string) bool { return true }
	return script.Tools{"crm": changes, "ha-cluster-init": always, "sleha-init": always}
}

// cutFlags parts crm's own flags from the words of its command.
func cutFlags(args []string) (flags, command []string) {
	n := 0
	for n < len(args) && strings.HasPrefix(args[n], "-") {
		if pasted.IsOneOf(args[n], "-c --cib -D --display -f --file") {
			n++
		}
		n++
	}
	n = min(n, len(args))
	return args[:n], args[n:]
}

// changes reports whether crm, given the arguments, could change the configuration.
func changes(args []string) bool {
	_, command := cutFlags(args)
	if len(command) < 2 {
		return len(command) == 0 || levelNamed(command[0]) == configureLevel
	}
	name := command[1]
	switch levelNamed(command[0]) {
	case configureLevel:
		return !pasted.IsOneOf(name, showCommands+" "+idleInConfigure+" "+idleCommands)
	case resourceLevel:
		return pasted.IsOneOf(name, resourceCommands) && !slices.Contains(command, "show")
	case nodeLevel:
		return pasted.IsOneOf(name, nodeEdits) && !slices.Contains(command, "show")
	}
	return pasted.IsOneOf(command[0]+"/"+name, "cluster/init corosync/set sbd/configure maintenance/on maintenance/off")
}

// shellLine runs the calls of crm that a shell's line made.
func (s *session) shellLine(e *entry) error {
	bare := e.first.Prompt == pasted.NoPrompt
	if len(e.calls) == 0 && bare && s.level != topLevel && s.level != configureLevel {
		if err := e.fault(); err != nil {
			return err
		}
		return s.command(e.words, e)
	}
	if e.err != nil && (!bare || !s.prompted || tools().CalledIn(e.first.Text)) {
		return e.err
	}
	for _, call := range e.calls {
		if err := s.call(call, e); err != nil {
			return err
		}
	}
	if len(e.calls) > 0 || !bare || len(e.words) == 0 || s.shell.IsOwn(e.first.Text) {
		return nil
	}
	// Shorter words are too often programs: ls is not a slip for ms.
	const shortest = 5
	first := e.words[0]
	if s.level == configureLevel || !s.prompted && len(first.text) >= shortest && hint(first.text, statementKeywords) != "" {
		return unknownStatement(first)
	}
	if tool, _ := script.Invoked(e.first.Text); tool != "crm_mon" && tools().MentionedIn(e.first.Text) == "" {
		s.warn(first.at, "ignored %s, which is neither a statement nor a crm command", quoted(first.text))
	}
	return nil
}

func (s *session) call(call *script.Call, line *entry) error {
	if call.Tool != "crm" && s.plan != nil {
		s.plan.commit(0)
		return s.plan.Call(call)
	}
	flags, command := cutFlags(script.Texts(call.Args))
	e := &entry{first: line.first, shell: true, call: call}
	if call.Tool != "crm" {
		e.words = []word{{"cluster", call.At}, {"init", call.At}}
		flags, command = nil, script.Texts(call.Args)
	}
	for _, arg := range call.Args[len(call.Args)-len(command):] {
		if arg.Unknown != "" && !strings.ContainsAny(arg.Text, "=:") {
			s.guessed[arg.At] = true
		}
		e.words = append(e.words, word{unfold(arg.Text), arg.At})
	}
	// Output that was filtered, or is not this call's alone, is not the whole configuration.
	if !call.Diverted && call == line.calls[len(line.calls)-1] && isShow(command) {
		e.output, line.output = line.output, span{}
	}

	input, reads := call.Input, call.Fed && len(command) <= 1
	if i := slices.IndexFunc(flags, func(flag string) bool { return pasted.IsOneOf(flag, "-f --file") }); i >= 0 {
		reads = true
		if i+1 < len(flags) && flags[i+1] != "-" {
			input = call.Files[flags[i+1]]
		}
	}
	if reads && input == nil {
		return problemAt(call.At, "crm reads its commands from elsewhere, so the result cannot be known; give that text instead")
	}

	// Every run of crm starts at the top level.
	defer func(outer level) { s.level = outer }(s.level)
	s.level = topLevel
	s.plan.begin(flags)
	err := s.command(e.words, e)
	if err == nil && reads {
		err = s.play(s.entriesIn(input))
	}
	if err == nil && (reads || len(command) > 1) {
		s.plan.commit(0)
	}
	return err
}

// unfold makes one blank of each line break within a quoted word.
func unfold(text string) string {
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i-1], lines[i] = strings.TrimRight(lines[i-1], `\`+blanks), strings.TrimLeft(lines[i], blanks)
	}
	return strings.Join(lines, " ")
}

// entriesIn reads what crm is given in a here-document or a file.
func (f *file) entriesIn(p *script.Passage) []*entry {
	lines := f.Lines[p.From : p.From+len(p.Lines)]
	written := slices.Clone(lines)
	defer copy(lines, written)
	for i, text := range p.Lines {
		lines[i] = pasted.Line{Text: text}
	}
	return f.entries(span{From: p.From, To: p.From + len(p.Lines)}, false)
}
