package assemble

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/model"
)

// operation is what a command does to a cluster that has been configured. The zero
// value stands for a command that is not known.
type operation struct {
	// events and change, unless nil, bring it about. With neither, it leaves no trace
	// but in the status.
	events []model.Event
	change func(*model.Cluster) *model.Cluster
	// runs marks a command that runs the cluster, rather than configuring it.
	runs bool
	// needsState marks one whose effect depends on where things ran, or where it was typed.
	needsState bool
}

func (o operation) isKnown() bool { return o.runs || o.change != nil }

// operationOf understands the commands that people type between two looks at the status.
func operationOf(part *post.Part) operation {
	args := part.Arguments()
	if part.Tool == post.LowLevel {
		args = resourceToolArguments(strings.Fields(part.Text))
	}
	if len(args) < 2 {
		return operation{}
	}
	noun, verb, rest := args[0], args[1], args[2:]
	switch {
	case strings.HasPrefix(noun, "res"), noun == "stonith":
		return onResource(part, verb, rest)
	case noun == "node", noun == "cluster":
		return onNode(verb, rest)
	case noun == "constraint" && (verb == "remove" || verb == "delete"), strings.HasPrefix(noun, "conf") && verb == "delete":
		return removal(rest)
	case noun == "constraint" && len(rest) > 1 && verb == "location" && (rest[0] == "remove" || rest[0] == "delete"):
		return removal(rest[1:])
	}
	return operation{}
}

// resourceToolArguments translates the flags of crm_resource into the arguments of pcs.
func resourceToolArguments(words []string) []string {
	var verb, resource, node string
	for i, word := range words {
		flag, text, hasText := strings.Cut(word, "=")
		if !hasText && i+1 < len(words) {
			text = words[i+1]
		}
		switch flag {
		case "-M", "--move":
			verb = "move-with-constraint"
		case "-B", "--ban":
			verb = "ban"
		case "-U", "--clear", "--un-move":
			verb = "clear"
		case "-C", "--cleanup":
			verb = "cleanup"
		case "-r", "--resource":
			resource = text
		case "-N", "-H", "--node", "--host":
			node = text
		}
	}
	if words[0] != "crm_resource" {
		return nil
	}
	return []string{"resource", verb, resource, node}
}

func onResource(part *post.Part, verb string, args []string) operation {
	names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.Contains(arg, "=") || arg == "force" })
	padded := append(slices.Clone(names), "", "")
	resource, node := padded[0], padded[1]
	each := func(event func(id string) model.Event) operation {
		op := operation{runs: true}
		for _, id := range names {
			op.events = append(op.events, event(id))
		}
		return op
	}
	switch verb {
	case "move", "move-with-constraint", "migrate":
		// Newer releases of pcs take the constraint away again, and say so.
		if slices.ContainsFunc(part.Output, func(l pasted.Line) bool { return strings.Contains(l.Text, "has been removed") }) {
			return operation{runs: true, needsState: true}
		}
		return operation{runs: true, needsState: node == "", events: []model.Event{model.ResourceMove{Resource: resource, Node: node}}}
	case "ban":
		promoted := strings.Contains(part.Text, " --promoted") || strings.Contains(part.Text, " --master")
		return operation{runs: true, needsState: node == "", events: []model.Event{model.ResourceBan{Resource: resource, Node: node, Promoted: promoted}}}
	case "clear", "unmove", "unmigrate", "unban":
		return operation{runs: true, events: []model.Event{model.ResourceClear{Resource: resource, Node: node}}}
	case "disable", "stop":
		return each(func(id string) model.Event { return model.ResourceDisable{Resource: id} })
	case "enable", "start":
		return each(func(id string) model.Event { return model.ResourceEnable{Resource: id} })
	case "manage", "unmanage":
		managed := map[string]model.Bool{"manage": model.True, "unmanage": model.False}[verb]
		return operation{runs: true, change: func(c *model.Cluster) *model.Cluster {
			for _, id := range names {
				c = edit.MetaThroughout(c, id, "is-managed", string(managed))
			}
			return c
		}}
	case "meta":
		return metaEdit(args)
	case "cleanup", "refresh", "reprobe", "restart", "failcount", "fence", "confirm":
		return operation{runs: true, needsState: true}
	}
	return operation{}
}

// metaEdit understands "RESOURCE NAME=VALUE..." and "RESOURCE set NAME VALUE".
func metaEdit(args []string) operation {
	if len(args) == 4 && args[1] == "set" {
		args = []string{args[0], args[2] + "=" + args[3]}
	}
	if len(args) < 2 || slices.ContainsFunc(args[1:], func(arg string) bool { return strings.IndexByte(arg, '=') < 1 }) {
		return operation{}
	}
	return operation{change: func(c *model.Cluster) *model.Cluster {
		for _, pair := range args[1:] {
			name, text, _ := strings.Cut(pair, "=")
			c = edit.Meta(c, args[0], name, text)
		}
		return c
	}}
}

func onNode(verb string, nodes []string) operation {
	op := operation{runs: true, needsState: len(nodes) == 0}
	var event func(node string) model.Event
	switch verb {
	case "standby":
		event = func(node string) model.Event { return model.NodeStandby{Node: node} }
	case "unstandby", "online":
		event = func(node string) model.Event { return model.NodeUnstandby{Node: node} }
	case "maintenance":
		event = func(node string) model.Event { return model.NodeMaintenance{Node: node} }
	case "unmaintenance", "ready":
		event = func(node string) model.Event { return model.NodeEndMaintenance{Node: node} }
	case "start", "stop", "kill", "restart", "fence", "enable", "disable":
		return operation{runs: true, needsState: true}
	default:
		return operation{}
	}
	for _, node := range nodes {
		if node != "reboot" && node != "forever" {
			op.events = append(op.events, event(node))
		}
	}
	return op
}

func removal(ids []string) operation {
	return operation{change: func(c *model.Cluster) *model.Cluster {
		return edit.RemoveConstraints(c, func(k model.Constraint) bool { return slices.Contains(ids, k.ConstraintID()) })
	}}
}
