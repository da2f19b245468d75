package post

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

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
	if p.Kind != Command || len(args) < 2 || !pasted.IsOneOf(args[0], "resource res stonith node cluster") {
		return "", "", nil
	}
	return args[0], args[1], args[2:]
}

// OnlyActs reports whether a command changes the state of a cluster, and leaves no
// trace in its configuration.
func (p *Part) OnlyActs() bool {
	noun, verb, rest := p.verb()
	if pasted.IsOneOf(noun, "node cluster") {
		// Without a name, the node is the one where the command was typed.
		return pasted.IsOneOf(verb, "start stop kill restart fence enable disable") || len(rest) == 0 && p.Operates() && !strings.Contains(p.Text, " --all")
	}
	return pasted.IsOneOf(verb, "cleanup refresh reprobe restart failcount confirm") || p.FenceTarget() != ""
}

// Operates reports whether a command is of those that run a cluster from day to day,
// rather than defining it.
func (p *Part) Operates() bool {
	_, verb, _ := p.verb()
	return pasted.IsOneOf(verb, "move move-with-constraint migrate ban clear unmove unmigrate unban enable disable start stop "+
		"manage unmanage standby unstandby online maintenance unmaintenance ready")
}

// NeedsPlace reports whether a command moves or bans a resource without naming a node.
func (p *Part) NeedsPlace() bool {
	_, verb, rest := p.verb()
	return pasted.IsOneOf(verb, "move move-with-constraint migrate ban") && (len(rest) < 2 || strings.Contains(rest[1], "=") || rest[1] == "force")
}

// SetsMembership reports whether a command changes the settings of Corosync or SBD.
func (p *Part) SetsMembership() bool { return p.Kind == Command && setsMembership(p.Arguments()) }

func setsMembership(args []string) bool {
	line := strings.Join(args, " ") + " "
	return !slices.Contains(args, "show") && slices.ContainsFunc([]string{
		"quorum update ", "quorum device add ", "quorum device update ", "quorum device remove ", "quorum device delete ",
		"cluster config update ", "stonith sbd enable ", "stonith sbd disable ", "corosync set ", "sbd configure ",
	}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// FenceTarget returns the node that a command fences, if it is one that does.
func (p *Part) FenceTarget() string {
	_, verb, rest := p.verb()
	words := strings.Fields(p.Text)
	i := slices.IndexFunc(words, func(word string) bool { return pasted.IsOneOf(word, fenceFlags) })
	switch {
	case verb == "fence" && len(rest) > 0:
		return rest[0]
	case p.Kind == Command && words[0] == "stonith_admin" && 0 <= i && i+1 < len(words):
		return words[i+1]
	}
	return ""
}

const fenceFlags = "-B --reboot -F --fence"

// changes reports whether a command does more than display something.
func changes(tool Tool, command string) bool {
	if strings.HasPrefix(command, "stonith_admin") {
		return slices.ContainsFunc(strings.Fields(command), func(word string) bool { return pasted.IsOneOf(word, fenceFlags) })
	}
	if tool == LowLevel {
		const flags = "-M --move -B --ban -U --clear --un-move -C --cleanup -v --update -D --delete -p --set-parameter -R --replace --create --modify -g --grant --revoke"
		return !strings.HasPrefix(command, "crm_mon") && !strings.HasPrefix(command, "crm_simulate") &&
			slices.ContainsFunc(strings.Fields(command), func(word string) bool { return pasted.IsOneOf(word, flags) })
	}
	args := arguments(command)
	if setsMembership(args) {
		return true
	}
	if len(args) < 2 || pasted.IsOneOf(args[0], "status quorum host qdevice booth pcsd") || tool == Pcs && args[0] == "config" {
		return false
	}
	// What follows such a verb is a name, even if that is "config".
	if pasted.IsOneOf(args[1], "create primitive delete remove disable enable move ban clear") || len(args) > 3 && args[2] == "add" {
		return true
	}
	if slices.ContainsFunc(args[1:min(len(args), 4)], func(arg string) bool { return pasted.IsOneOf(arg, "show config list status describe ref") }) {
		return false
	}
	const idle = "cib cib-push commit verify quit exit bye up end cd edit auth enable-all sync corosync history sbd relations agents providers standards debug-start debug-stop debug-monitor"
	const lists = "location order colocation ticket defaults level attribute utilization"
	return !pasted.IsOneOf(args[1], idle) && !pasted.IsOneOf(args[len(args)-1], lists)
}
