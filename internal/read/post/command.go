package post

import (
	"path"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// Tool is a program that configures a cluster.
type Tool string

// The tools.
const (
	Crm Tool = "crm"
	Pcs Tool = "pcs"
	// LowLevel is any of Pacemaker's own, such as crm_resource.
	LowLevel Tool = "crm_*"
)

// cutTool returns the tool that a line runs, and the line from the tool's name on.
func cutTool(text string) (tool Tool, command string, found bool) {
	program, rest := cutWord(text)
	if program == "sudo" {
		program, rest = cutWord(rest)
	}
	program = path.Base(program)
	first, _ := cutWord(rest)
	isFlag := strings.HasPrefix(first, "-")
	if strings.HasPrefix(program, "$") && isAmong(first, "resource stonith constraint property") {
		return Pcs, program + " " + rest, true // by way of a variable
	}
	switch program {
	case "pcs":
		tool, found = Pcs, isFlag || isAmong(first, "resource stonith constraint property node cluster tag status config quorum alert acl host")
	case "crm":
		tool, found = Crm, isFlag || isAmong(first, "configure conf config resource res node status cluster cib")
	case "crm_resource", "crm_attribute", "crm_standby", "crm_master", "crm_failcount", "crm_ticket", "cibadmin", "crm_mon", "crm_simulate", "crm_verify":
		tool, found = LowLevel, isFlag || first == ""
	}
	return tool, strings.TrimSpace(program + " " + rest), found
}

func isAmong(word, list string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if word == candidate {
			return true
		}
	}
	return false
}

// Arguments returns the words of a command after the tool's name, without flags,
// quotes, or whatever a shell would do next.
func (p *Part) Arguments() []string { return arguments(p.Text) }

func arguments(command string) (args []string) {
	words := strings.Fields(command)
	for i := 1; i < len(words) && !strings.ContainsAny(words[i][:1], "|;&<>#"); i++ {
		switch word := words[i]; {
		case word == "-f":
			i++
		case word[0] != '-':
			args = append(args, strings.NewReplacer(`"`, "", "'", "").Replace(word))
		}
	}
	return args
}

// verb returns what a command does to a resource, a node or the cluster, with the
// arguments after that. Of any other command, it returns nothing.
func (p *Part) verb() (noun, verb string, rest []string) {
	args := p.Arguments()
	if p.Kind != Command || len(args) < 2 || !isAmong(args[0], "resource res stonith node cluster") {
		return "", "", nil
	}
	return args[0], args[1], args[2:]
}

// OnlyActs reports whether a command changes the state of a cluster, and leaves no
// trace in its configuration.
func (p *Part) OnlyActs() bool {
	noun, verb, rest := p.verb()
	if isAmong(noun, "node cluster") {
		// Without a name, the node is the one where the command was typed.
		return isAmong(verb, "start stop kill restart fence enable disable") || len(rest) == 0 && p.Operates()
	}
	return isAmong(verb, "cleanup refresh reprobe restart failcount fence confirm")
}

// Operates reports whether a command is of those that run a cluster from day to day,
// rather than defining it.
func (p *Part) Operates() bool {
	_, verb, _ := p.verb()
	return isAmong(verb, "move move-with-constraint migrate ban clear unmove unmigrate unban enable disable start stop "+
		"manage unmanage standby unstandby online maintenance unmaintenance ready")
}

// NeedsPlace reports whether a command moves or bans a resource without naming a node.
func (p *Part) NeedsPlace() bool {
	_, verb, rest := p.verb()
	return isAmong(verb, "move move-with-constraint migrate ban") && (len(rest) < 2 || strings.Contains(rest[1], "=") || rest[1] == "force")
}

// changes reports whether a command does more than display something.
func changes(tool Tool, command string) bool {
	if tool == LowLevel {
		const flags = "-M --move -B --ban -U --clear --un-move -C --cleanup -v --update -D --delete -p --set-parameter -R --replace --create --modify -g --grant --revoke"
		return !strings.HasPrefix(command, "crm_mon") && !strings.HasPrefix(command, "crm_simulate") &&
			slices.ContainsFunc(strings.Fields(command), func(word string) bool { return isAmong(word, flags) })
	}
	args := arguments(command)
	if len(args) < 2 || isAmong(args[0], "status quorum host") || tool == Pcs && args[0] == "config" {
		return false
	}
	if slices.ContainsFunc(args[1:min(len(args), 4)], func(arg string) bool { return isAmong(arg, "show config list status describe ref") }) && !isAmong(args[1], "create primitive") {
		return false
	}
	const idle = "cib cib-push commit verify quit exit bye up end cd edit auth enable-all sync corosync history sbd relations agents providers standards debug-start debug-stop debug-monitor"
	const lists = "location order colocation ticket defaults level attribute utilization"
	return !isAmong(args[1], idle) && !isAmong(args[len(args)-1], lists)
}

// findRootPrompts takes the "#" before a well-known program for root's prompt. Next to
// a command that has no prompt, it is the comment sign of a script.
func (s *splitter) findRootPrompts() {
	isBareCommand := func(i int) bool {
		if i < 0 || i == len(s.Lines) || s.Lines[i].Prompt != pasted.NoPrompt {
			return false
		}
		tool, command, found := cutTool(s.Lines[i].Text)
		return found && changes(tool, command) && !pasted.IsProse(command)
	}
	for start := 0; start < len(s.Lines); start++ {
		end := start
		for end < len(s.Lines) && s.Lines[end].Prompt == pasted.NoPrompt && (s.Lines[end].Text == "" || s.readComment(end) > end) {
			end++
		}
		inScript := end > start && (isBareCommand(start-1) || isBareCommand(end))
		for i := start; i < end; i++ {
			typed, _ := s.Lines[i].BehindRootPrompt()
			program, _ := cutWord(typed.Text)
			tool, command, isTool := cutTool(typed.Text)
			isKnown := isTool || isAmong(program, "cat SAPHanaSR-showAttr corosync-quorumtool corosync-cfgtool systemctl journalctl")
			if isKnown && !pasted.IsProse(typed.Text) && (!inScript || !changes(tool, command)) {
				s.Lines[i] = typed
			}
		}
		start = end
	}
}

// readBareCommand reads a command that has no prompt.
func (s *splitter) readBareCommand(i int) int {
	text := s.Lines[i].Text
	endsSentence := strings.ContainsAny(text[len(text)-1:], ".,?!:") && !strings.ContainsAny(text, "=") && !strings.HasSuffix(text, "inf:")
	if _, _, found := cutTool(text); !found || endsSentence || pasted.IsProse(text) {
		return i
	}
	return s.readCommand(i)
}

// readCommand reads what was typed at index i.
func (s *splitter) readCommand(i int) int {
	s.open, s.display = nil, nil
	line := s.Lines[i]
	text := line.Text
	if line.Prompt == pasted.CRMPrompt && line.Level == "configure" && isStatement(text) {
		return s.readStatement(i)
	}
	if line.Prompt == pasted.CRMPrompt {
		text = "crm " + line.Level + " " + text
	}
	tool, command, found := cutTool(text)
	if !found {
		end := s.readShell(i)
		if end == i && technical.Matches(text) {
			return s.add(&Part{Kind: Garbled}, i, i+1)
		}
		return max(end, i+1)
	}
	if !changes(tool, command) {
		if tool == Pcs {
			s.display = arguments(command)
		}
		return i + 1
	}
	rejoined, end := s.rejoin(i)
	_, command, _ = cutTool(strings.TrimSuffix(text, line.Text) + rejoined)
	part := &Part{Kind: Command, Tool: tool, Text: command}
	const mostOutput = 8
	for _, printed := range s.Lines[end:min(end+mostOutput, len(s.Lines))] {
		if _, _, isCommand := cutTool(printed.Text); isCommand || printed.Prompt != pasted.NoPrompt || printed.Text == "" {
			break
		}
		part.Output = append(part.Output, printed)
	}
	return s.add(part, i, end)
}

// Failed reports whether a command printed an error.
func (p *Part) Failed() bool {
	return slices.ContainsFunc(p.Output, func(l pasted.Line) bool {
		word, _ := cutWord(l.Text)
		return isAmong(word, "Error: ERROR: Error Usage:")
	})
}

// mention has a group for a command within a sentence, which is either quoted or
// runs to the end of the line.
var mention = pasted.NewPattern("[`\"']#? ?((?:pcs|crm) [^`\"']+)[`\"']|\\b((?:pcs|crm) [\\w .-]*\\w):?$")

// readMentions reads the commands that a sentence speaks of. The last may be the
// one whose output follows.
func (s *splitter) readMentions(i int) {
	for _, m := range mention.FindAll(s.Lines[i].Text) {
		tool, command, found := cutTool(m[1] + m[2])
		switch {
		case !found || pasted.IsProse(command):
		case changes(tool, command):
			s.Parts = append(s.Parts, &Part{Kind: Command, First: i + 1, Last: i + 1, Tool: tool, Text: command, Mentioned: true})
			s.open = nil
		case tool == Pcs:
			s.display = arguments(command)
		}
	}
}

var (
	assignment = pasted.NewPattern(`^\s*(?:export )?[A-Z][A-Z0-9_]*=\S*(?:"[^"]*")?$`)
	compound   = pasted.NewPattern(`^\s*(?:for \w+ in [^,]*|(?:while|until|if) .*;\s*(?:do|then)\b.*)$`)
	opener     = pasted.NewPattern(`(?:^|[;\s])(?:do|then)(?:\s|$)`)
	closer     = pasted.NewPattern(`(?:^\s*|;\s*)(?:done|fi)\b`)
)

// readShell reads an assignment to a variable, or a loop or condition around commands.
func (s *splitter) readShell(start int) int {
	const mostLines = 100
	first := s.Lines[start].Text
	if strings.Contains(first, "=") && assignment.Matches(first) {
		return s.add(&Part{Kind: Shell, Text: first}, start, start+1)
	}
	if word, _ := cutWord(first); !isAmong(word, "for while until if") || !compound.Matches(first) {
		return start
	}
	part := &Part{Kind: Shell}
	var lines []string
	for i, depth := start, 0; i < min(start+mostLines, len(s.Lines)); i++ {
		text := s.Lines[i].Text
		lines = append(lines, text)
		for word := range strings.FieldsSeq(text) {
			if word == "pcs" || word == "crm" {
				part.Tool = Tool(word)
			}
		}
		if word, _ := cutWord(text); word != "elif" {
			depth += len(opener.FindAll(text))
		}
		if closed := len(closer.FindAll(text)); closed > 0 {
			depth -= closed
			if depth <= 0 && part.Tool != "" {
				part.Text = strings.Join(lines, "\n")
				return s.add(part, start, i+1)
			}
		}
		if depth <= 0 && i > start {
			break
		}
	}
	return start
}
