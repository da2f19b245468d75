package command

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// subcommands gives the verbs of those of pcs and crm that take nodes.
var subcommands = map[string][]Verb{
	"node standby":       {Standby},
	"cluster standby":    {Standby},
	"node unstandby":     {Unstandby},
	"cluster unstandby":  {Unstandby},
	"node online":        {Unstandby},
	"cluster stop":       {Stop},
	"cluster start":      {Start},
	"cluster restart":    {Stop, Start},
	"cluster disable":    {Disable},
	"cluster enable":     {Enable},
	"node maintenance":   {NodeMaintenance},
	"node unmaintenance": {EndNodeMaintenance},
	"node ready":         {EndNodeMaintenance},
}

// changing lists the other subcommands that can stop or move a service.
var changing = []string{
	"resource disable", "resource stop", "resource restart", "resource move", "resource migrate", "resource ban", "resource move-with-constraint",
	"resource unmanage", "resource maintenance", "resource demote", "resource delete", "resource remove", "resource update",
	"stonith fence", "stonith disable", "node fence", "node delete", "cluster kill", "cluster destroy", "cluster cib-push",
	"cluster node", "cluster remove", "cluster run", "configure load", "configure location", "configure delete",
}

// isPlacement reports whether an argument makes any subcommand one that stops or moves a service.
func isPlacement(word string) bool {
	return word == "avoids" || word == "prefers" || strings.HasPrefix(word, "target-role") || strings.HasPrefix(word, "is-managed")
}

// on returns a command for the nodes that a line names.
func on(nodes []string, all bool) Command {
	// A word such as chdir=/tmp is for the module.
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(node string) bool { return node == ownNode || node == "" || strings.Contains(node, "=") })
	if len(nodes) == 0 {
		nodes = nil
	}
	return Command{Nodes: nodes, All: all}
}

// subcommand reads what pcs and crm have in common.
func subcommand(tool string, l line, words []string) []Command {
	if len(words) < 2 {
		return nil
	}
	name := words[0] + " " + words[1]
	if words[0] == "resource" && !l.has("--promoted", "--master", "--safe", "--simulate") {
		if c, ok := onResource(tool, words[1], words[2:]); ok {
			return []Command{c}
		}
	}
	switch {
	case subcommands[name] != nil:
		return on(words[2:], l.has("--all")).as(subcommands[name]...)
	case slices.Contains(changing, name), slices.ContainsFunc(words[2:], isPlacement):
		return other(tool + " " + name)
	}
	return nil
}

// onResource reads a command for one resource and perhaps a node. The move of pcs is not
// among them: whether it leaves its constraint depends on the release.
func onResource(tool, action string, words []string) (Command, bool) {
	if len(words) == 0 || len(words) > 2 || slices.Contains(words, ownNode) {
		return Command{}, false
	}
	resource, node := words[0], line(words).word(1)
	restrain := func(event model.Event) (Command, bool) { return Command{Verb: Restrain, Event: event}, true }
	release := func(event model.Event) (Command, bool) { return Command{Verb: Release, Event: event}, true }
	switch {
	case node == "" && (action == "disable" || action == "stop"):
		return restrain(model.ResourceDisable{Resource: resource})
	case node == "" && (action == "enable" || action == "start"):
		return release(model.ResourceEnable{Resource: resource})
	case action == "ban":
		return restrain(model.ResourceBan{Resource: resource, Node: node})
	case action == "move-with-constraint", tool == "crm" && (action == "move" || action == "migrate"):
		return restrain(model.ResourceMove{Resource: resource, Node: node})
	case action == "clear" || action == "unmove" || action == "unmigrate":
		return release(model.ResourceClear{Resource: resource, Node: node})
	}
	return Command{}, false
}

func pcs(l line) []Command {
	if l.has("-f", "-h", "--help") { // With -f, it only edits a file.
		return nil
	}
	words := l.words()
	switch l.word(0) + " " + l.word(1) {
	case "property set":
		return property(words[2:]...)
	case "property unset":
		return property(l.word(2) + "=")
	}
	commands := subcommand("pcs", l, words)
	for i := range commands {
		commands[i].Careful = commands[i].Verb == Stop && !l.has("--force", "--all")
	}
	return commands
}

func crm(l line) []Command {
	words := l.words()
	switch l.word(0) + " " + l.word(1) {
	case "configure property":
		return property(words[2:]...)
	case "maintenance on", "maintenance off":
		if len(words) > 2 {
			return other("crm maintenance")
		}
		return property("maintenance-mode=" + words[1])
	}
	untilReboot := slices.Contains(words, "reboot")
	words = slices.DeleteFunc(words, func(word string) bool { return word == "reboot" || word == "forever" })
	commands := subcommand("crm", l, words)
	for i := range commands {
		commands[i].UntilReboot = untilReboot && commands[i].Verb == Standby
	}
	return commands
}

// property reads settings of the form name=value.
func property(settings ...string) []Command {
	for _, setting := range settings {
		switch name, value, _ := strings.Cut(setting, "="); {
		case name == "stop-all-resources" && value != "" && !isOff(value):
			return other("setting " + name)
		case name != "maintenance-mode":
		case isOn(value):
			return []Command{{Verb: Maintenance}}
		case isOff(value) || value == "":
			return []Command{{Verb: EndMaintenance}}
		default:
			return other("setting maintenance-mode to an unknown value")
		}
	}
	return nil
}

func crmStandby(l line) []Command { return crmAttribute(append(line{"-n", "standby"}, l...)) }

func crmAttribute(l line) []Command {
	name, value := l.value("-n", "--name"), l.value("-v", "--update")
	c := on([]string{l.value("-N", "--node", "-U")}, false)
	switch {
	case value == "" && !l.has("-D", "--delete"):
		return nil
	case name == "standby" && isOn(value):
		c.UntilReboot = l.value("-l", "--lifetime") == "reboot"
		return c.as(Standby)
	case name == "standby":
		return c.as(Unstandby)
	case name == "maintenance" && isOn(value):
		return c.as(NodeMaintenance)
	case name == "maintenance":
		return c.as(EndNodeMaintenance)
	}
	return property(name + "=" + value)
}

func crmResource(l line) []Command {
	if l.has("-M", "--move", "-B", "--ban", "--restart", "-p", "--set-parameter") {
		return other("crm_resource")
	}
	return nil
}

func cibadmin(l line) []Command {
	if l.has("-R", "--replace", "-M", "--modify", "-D", "--delete", "-E", "--erase", "-P", "--patch") {
		return other("cibadmin")
	}
	return nil
}
