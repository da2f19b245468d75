package command

import (
	"path"
	"slices"
	"strings"
)

// programs holds those that can change a cluster. It is filled in init, because a
// shell leads back to it.
var programs map[string]func(line) []Command

func init() {
	programs = map[string]func(line) []Command{
		"pcs": pcs, "crm": crm, "crm_standby": crmStandby, "crm_attribute": crmAttribute,
		"crm_resource": crmResource, "cibadmin": cibadmin,
		"systemctl": systemctl, "shutdown": shutdown, "sh": subshell, "bash": subshell, "su": subshell,
		"ssh": ssh, "init": runlevel, "telinit": runlevel,
		"service":  func(l line) []Command { return service(l.word(1), l.word(0)) },
		"reboot":   func(line) []Command { return []Command{{Verb: Reboot}} },
		"poweroff": func(line) []Command { return []Command{{Verb: PowerOff}} },
	}
}

// wrappers run the rest of their line, after options of their own.
var wrappers = []string{"sudo", "env", "nohup", "timeout", "exec", "time", "nice", "systemd-run"}

func program(words []string) []Command {
	if len(words) == 0 {
		return nil
	}
	start := 0
	if slices.Contains(wrappers, path.Base(words[0])) {
		start = max(0, slices.IndexFunc(words, func(word string) bool { return programs[path.Base(word)] != nil }))
	}
	if read := programs[path.Base(words[start])]; read != nil {
		return read(line(words[start+1:]))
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

func subshell(l line) []Command {
	if script := l.value("-c", "-lc", "-ec"); script != "" {
		return Parse(script)
	}
	return nil
}

// ssh does not tell its own options from the host, and so follows nothing.
func ssh(l line) []Command {
	if program(append([]string{"exec"}, strings.Fields(strings.Join(l, " "))...)) == nil {
		return nil
	}
	return other("a command through ssh")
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
	if action == "reboot" || action == "poweroff" {
		return programs[action](nil)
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
