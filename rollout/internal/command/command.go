// Package command tells what a task does to a Pacemaker cluster, from its module and
// its arguments. It only reads them: nothing is run.
package command

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// Verb is what a command does.
type Verb string

// The verbs.
const (
	Standby   Verb = "standby"
	Unstandby Verb = "unstandby"
	// Stop and Start concern both Pacemaker and Corosync.
	Stop  Verb = "stop"
	Start Verb = "start"
	// StopPacemaker leaves Corosync running, and so keeps the node's vote.
	StopPacemaker Verb = "stop-pacemaker"
	Reboot        Verb = "reboot"
	PowerOff      Verb = "power-off"
	// Disable and Enable say whether the cluster starts when the node boots.
	Disable            Verb = "disable"
	Enable             Verb = "enable"
	Maintenance        Verb = "maintenance"
	EndMaintenance     Verb = "end-maintenance"
	NodeMaintenance    Verb = "node-maintenance"
	EndNodeMaintenance Verb = "end-node-maintenance"
	// Restrain and Release have an event for a resource, which limits where it runs or
	// lifts that limit.
	Restrain Verb = "restrain"
	Release  Verb = "release"
	// Other changes the cluster in a way that is not followed.
	Other Verb = "other"
)

// Command is one change to the cluster.
type Command struct {
	Verb Verb
	// Nodes are those that it names. With none, it acts on the host that runs it, or
	// with All on every node.
	Nodes []string
	All   bool
	// Via, if not empty, is the host on which ssh runs it, or [OwnHost].
	Via string
	// Careful marks a stop that is refused if it would cost quorum.
	Careful bool
	// Tolerated marks such a stop whose refusal does not end its script.
	Tolerated bool
	// UntilReboot marks a standby that ends when the node leaves the cluster.
	UntilReboot bool
	// Name is the start of an [Other] command, without its arguments.
	Name  string
	Event model.Event
}

// OwnHost stands for the host whose task it is, wherever that is delegated.
const OwnHost = ownNode

// IsLocal reports whether the command acts on the node that runs it.
func (c Command) IsLocal() bool {
	return !c.All && len(c.Nodes) == 0 && c.Event == nil && c.Verb != Maintenance && c.Verb != EndMaintenance && c.Verb != Other
}

// Agreed returns what a task does if it is unknown which of some variants it runs.
func Agreed(variants [][]Command) []Command {
	agreed := slices.Clone(variants[0])
	for _, variant := range variants[1:] {
		if !slices.EqualFunc(agreed, variant, Command.isLike) {
			return other("a command that depends on the host")
		}
		for i := range agreed {
			agreed[i].Careful = agreed[i].Careful && variant[i].Careful
		}
	}
	return agreed
}

func (c Command) isLike(d Command) bool {
	return c.Verb == d.Verb && slices.Equal(c.Nodes, d.Nodes) && c.All == d.All && c.Via == d.Via && c.UntilReboot == d.UntilReboot && c.Event == d.Event
}

// other returns a change that is not followed.
func other(name string) []Command { return []Command{{Verb: Other, Name: name}} }

// Args gives the text of a module's argument that goes by any of names, or nothing.
type Args func(names ...string) string

// Line is the name by which [Args] is asked for a free-form command line.
const Line = "_raw_params"

// IsShell reports whether a module runs a command line.
func IsShell(module string) bool {
	return slices.Contains([]string{"command", "shell", "raw", "script"}, lastPart(module))
}

// modules holds the others that can change a cluster, by the last part of their names.
var modules = map[string]func(Args) []Command{
	"service":                 serviceModule,
	"systemd":                 serviceModule,
	"systemd_service":         serviceModule,
	"sysvinit":                serviceModule,
	"reboot":                  func(Args) []Command { return []Command{{Verb: Reboot}} },
	"shutdown":                func(Args) []Command { return []Command{{Verb: PowerOff}} },
	"ipmi_power":              powerModule,
	"redfish_command":         redfishModule,
	"hpilo_boot":              powerModule,
	"vmware_guest_powerstate": powerModule,
	"pacemaker_cluster":       clusterModule,
	"pacemaker_resource":      resourceModule,
	"pcs_property":            func(args Args) []Command { return property(args("name") + "=" + args("value")) },
}

func lastPart(module string) string { return module[strings.LastIndexByte(module, '.')+1:] }

// Concerns reports whether a module could change a cluster, given some arguments.
func Concerns(module string) bool {
	return modules[lastPart(module)] != nil || IsShell(module)
}

// Of returns what a task does to the cluster.
func (s Scripts) Of(module string, args Args) []Command {
	if IsShell(module) {
		return s.Parse(args(Line, "cmd", "argv"))
	}
	if read := modules[lastPart(module)]; read != nil {
		return read(args)
	}
	return nil
}

func serviceModule(args Args) []Command {
	unit := args("name", "unit", "service")
	if !isClusterUnit(unit) {
		return nil
	}
	if strings.Contains(args("state"), unknownWord) {
		return other("an unknown state of " + unit)
	}
	action := map[string]string{"started": "start", "stopped": "stop", "restarted": "restart"}[args("state")]
	commands := service(action, unit)
	switch enabled := args("enabled"); {
	case isOn(enabled):
		commands = append(commands, service("enable", unit)...)
	case isOff(enabled):
		commands = append(commands, service("disable", unit)...)
	}
	return commands
}

// powerModule reads one that switches a machine from outside. It names that in a way of its
// own, and most likely means the task's host.
func powerModule(args Args) []Command {
	if slices.Contains([]string{"on", "powered-on", "PowerOn"}, args("state", "command")) {
		return nil
	}
	return []Command{{Verb: Other, Name: "switching the power", Via: OwnHost}}
}

func redfishModule(args Args) []Command {
	if !strings.Contains(args("command"), "Power") {
		return nil
	}
	return powerModule(args)
}

func isClusterUnit(unit string) bool {
	name := strings.TrimSuffix(unit, ".service")
	return name == "pacemaker" || name == "corosync"
}

// service follows systemd, in which Pacemaker requires Corosync: starting the one
// starts the other, and stopping the other stops the one.
func service(action, unit string) []Command {
	if !isClusterUnit(unit) {
		return nil
	}
	pacemaker := strings.HasPrefix(unit, "pacemaker")
	switch {
	case action == "stop" && pacemaker:
		return []Command{{Verb: StopPacemaker}}
	case action == "stop":
		return []Command{{Verb: Stop}}
	case action == "restart":
		return append(service("stop", unit), Command{Verb: Start})
	case action == "start" && pacemaker:
		return []Command{{Verb: Start}}
	case action == "enable" && pacemaker:
		return []Command{{Verb: Enable}}
	case action == "disable" && pacemaker:
		return []Command{{Verb: Disable}}
	}
	return nil
}

func clusterModule(args Args) []Command {
	c := Command{Nodes: strings.Fields(args("name", "node"))}
	if slices.Equal(c.Nodes, []string{"all"}) {
		c = Command{All: true}
	}
	switch args("state") {
	case "online":
		return c.as(Start)
	case "offline":
		return c.as(Stop)
	case "restart":
		return c.as(Stop, Start)
	case "maintenance":
		return []Command{{Verb: Maintenance}}
	}
	return nil
}

func resourceModule(args Args) []Command {
	switch action := strings.TrimSuffix(args("state"), "d"); action {
	case "enable", "disable":
		return pcs(line{"resource", action, args("name", "resource")})
	case "absent", "delete", "restart", "ban", "move":
		return other("pacemaker_resource")
	}
	return nil
}

// as returns the command once with each verb.
func (c Command) as(verbs ...Verb) []Command {
	commands := make([]Command, len(verbs))
	for i, verb := range verbs {
		commands[i] = c
		commands[i].Verb = verb
	}
	return commands
}

func isOn(text string) bool {
	return slices.Contains([]string{"true", "yes", "on", "y", "1"}, strings.ToLower(text))
}

func isOff(text string) bool {
	return slices.Contains([]string{"false", "no", "off", "n", "0"}, strings.ToLower(text))
}
