package command

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// programs holds those that can change a cluster by themselves.
var programs = map[string]func(line) []Command{
	"pcs": pcs, "crm": crm, "crm_standby": crmStandby, "crm_attribute": crmAttribute,
	"crm_resource": crmResource, "cibadmin": cibadmin,
	"systemctl": systemctl, "shutdown": shutdown, "init": runlevel, "telinit": runlevel,
	"service":  func(l line) []Command { return service(l.word(1), l.word(0)) },
	"reboot":   func(line) []Command { return []Command{{Verb: Reboot}} },
	"poweroff": func(line) []Command { return []Command{{Verb: PowerOff}} },
	"halt":     func(line) []Command { return []Command{{Verb: PowerOff}} },
	"leapp":    upgrader, "dnf": upgrader, "transactional-update": upgrader, "rpm-ostree": upgrader,
	// A program whose path is not known gives itself away by its subcommands.
	unknownWord: func(l line) []Command { return subcommand("pcs or crm", l, l.words()) },
}

// wrappers run the rest of their line, after options of their own.
var wrappers = []string{"sudo", "env", "nohup", "timeout", "exec", "time", "nice", "systemd-run", "source", ".", "python", "python3", "perl"}

// subshells do too, unless they are given a script with -c.
var subshells = []string{"sh", "bash", "su"}

func (s Scripts) program(words []string) []Command {
	if len(words) == 0 {
		return nil
	}
	name, rest := path.Base(words[0]), line(words[1:])
	inline := rest.value("-c", "-lc", "-ec")
	switch {
	case programs[name] != nil:
		return programs[name](rest)
	case s[name] != nil:
		return slices.Clone(s[name])
	case name == "ssh":
		return s.ssh(rest)
	case slices.Contains(subshells, name) && inline != "":
		return s.Parse(inline)
	case slices.Contains(subshells, name), slices.Contains(wrappers, name):
		return s.wrapped(rest)
	}
	return nil
}

// wrapped returns what the program does that follows a wrapper's options, variables and
// time limit. It cannot be told which options take a value.
func (s Scripts) wrapped(l line) []Command {
	for i, word := range l {
		name := path.Base(word)
		if programs[name] != nil && name != unknownWord || s[name] != nil || name == "ssh" || slices.Contains(subshells, name) || slices.Contains(wrappers, name) {
			return s.program(l[i:])
		}
		mayBeValue := i > 0 && strings.HasPrefix(l[i-1], "-")
		if !mayBeValue && !strings.Contains(word, "=") && strings.IndexAny(word, "-0123456789"+unknownWord) != 0 {
			break
		}
	}
	return nil
}

// line is a program's arguments.
type line []string

// words returns the arguments that are no options.
func (l line) words() []string {
	var words []string
	for i, word := range l {
		isValue := i > 0 && slices.Contains([]string{"--request-timeout", "-D", "--display"}, l[i-1])
		if !strings.HasPrefix(word, "-") && !isValue {
			words = append(words, word)
		}
	}
	return words
}

func (l line) word(i int) string {
	if words := l.words(); i < len(words) {
		return words[i]
	}
	return ""
}

func (l line) has(options ...string) bool {
	return slices.ContainsFunc(l, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains(options, name)
	})
}

// value returns that of an option, given as "-n value" or "--name=value".
func (l line) value(options ...string) string {
	for i, word := range l {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(options, name):
		case joined:
			return value
		case i+1 < len(l):
			return l[i+1]
		}
	}
	return ""
}

// ssh returns the commands that follow the host, which is the first word that belongs to no option.
func (s Scripts) ssh(l line) []Command {
	const takeValues = "BbcDEeFIiJLlmOopQRSWw"
	for len(l) > 0 && strings.HasPrefix(l[0], "-") {
		if i := strings.IndexAny(l[0], takeValues); i == len(l[0])-1 && len(l) > 1 {
			l = l[1:]
		}
		l = l[1:]
	}
	if len(l) == 0 {
		return nil
	}
	host := l[0][strings.LastIndexByte(l[0], '@')+1:]
	// More options may follow the host, and are passed over as a wrapper's are.
	remote := strings.Join(l[1:], " ")
	if strings.HasPrefix(remote, "-") {
		remote = "exec " + remote
	}
	commands := s.Parse(remote)
	for i := range commands {
		commands[i].Via = cmp.Or(commands[i].Via, host)
	}
	return commands
}

// upgrader reads a program that can be told to reboot once it has done.
func upgrader(l line) []Command {
	if !l.has("reboot", "--reboot") {
		return nil
	}
	return []Command{{Verb: Reboot}}
}

func runlevel(l line) []Command {
	if l.word(0) != "6" {
		return nil
	}
	return []Command{{Verb: Reboot}}
}

func shutdown(l line) []Command {
	switch {
	case l.has("-c", "-k"):
		return nil
	case l.has("-r", "--reboot"):
		return []Command{{Verb: Reboot}}
	}
	return []Command{{Verb: PowerOff}}
}

func systemctl(l line) []Command {
	action := l.word(0)
	switch action {
	case "reboot", "kexec":
		return []Command{{Verb: Reboot}}
	case "poweroff", "halt":
		return []Command{{Verb: PowerOff}}
	}
	var commands []Command
	for _, unit := range l.words() {
		commands = append(commands, service(action, unit)...)
		if l.has("--now") {
			commands = append(commands, service(map[string]string{"enable": "start", "disable": "stop"}[action], unit)...)
		}
	}
	// Both services restart together, not one after the other.
	if action == "restart" && len(commands) > 2 {
		return Command{}.as(Stop, Start)
	}
	return commands
}
