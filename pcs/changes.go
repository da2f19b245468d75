package pcs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/steps"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// ParseChanges reads text as commands for a cluster that is already running. It serves
// load.Changes, which says what the result means.
func ParseChanges(name, text string) (result *change.Script, err error) {
	defer catch(&err)
	lines, err := script.New(name, text)
	check(err)
	all := steps.Tools(script.Tools{"pcs": acts})
	lines.FindRootPrompts(all, func(string) bool { return false })
	shell := script.NewShell(lines, all)
	shell.Existing = true
	calls, err := shell.ReadAll()
	check(err)

	p := plan{Plan: steps.NewPlan(lines), prompted: lines.IsTranscript()}
	for _, call := range calls {
		if call.Tool == "pcs" {
			check(p.add(newCommand(&document{lines}, call)))
		} else {
			check(p.Call(call))
		}
	}
	return p.Script(), nil
}

// acts is [changes] for a running cluster, which more commands affect.
func acts(args []string) bool {
	if changes(args) {
		return true
	}
	c, _ := sketch(args)
	verbs := map[string]string{
		"cluster":  "cib-push start stop destroy kill rename",
		"resource": "cleanup refresh restart debug-start debug-stop debug-promote debug-demote",
		"stonith":  "cleanup refresh restart fence confirm",
	}
	return slices.Contains(strings.Fields(verbs[c.peek(0)]), c.peek(1)) || c.peek(1) == "failcount" && c.peek(2) == "reset"
}

// plan turns commands into steps.
type plan struct {
	*steps.Plan
	prompted bool
}

// edit returns the edit that runs something for a command, on the current cluster.
func (p plan) edit(call *script.Call, run func(*config, *command)) steps.Edit {
	return p.Configure(func(t *script.Text, current *model.Cluster, now time.Time) (next *model.Cluster, err error) {
		defer catch(&err)
		cfg := newConfig(&document{t}, now)
		cfg.prompted = p.prompted
		cfg.adoptCluster(current)
		run(cfg, newCommand(cfg.document, call))
		return cfg.cluster(cibxml.Pacemaker2), nil
	})
}

func (p plan) add(c *command) error {
	if c.has("--help") || c.has("--simulate") {
		return nil
	}
	command := steps.CommandOf(c.call)
	command.Draft = c.flags["-f"].text
	noun := c.peek(0)
	if noun == "stonith" && !slices.Contains([]string{"fence", "confirm"}, c.peek(1)) {
		noun = "resource"
	}
	names, options := arguments(c.words[min(2, len(c.words)):])
	name := func(i int) string { return strings.Join(names[min(i, len(names)):min(i+1, len(names))], "") }

	switch verb := c.peek(1); noun + " " + verb {
	case "cluster cib":
		p.Copy(command, cmp.Or(name(0), c.call.SavedAs))
	case "cluster cib-push":
		return p.Push(command, name(0), options["diff-against"] != "")
	case "cluster start", "cluster stop":
		return p.Daemons(command, verb, names, c.has("--all"))
	case "cluster setup", "cluster destroy", "cluster kill", "cluster rename",
		"resource debug-start", "resource debug-stop", "resource debug-promote", "resource debug-demote":
		return p.Errorf(command.At, `"%s %s" is not supported in a change`, noun, verb)
	case "stonith fence":
		p.Add(command, "", steps.Cause(model.NodeFail{Node: name(0)}))
	case "stonith confirm":
		p.Add(command, "", steps.Cause(model.NodeDown{Node: name(0)}))
	case "booth ticket":
		return p.Ticket(command, name(0), name(1))
	case "resource cleanup", "resource refresh":
		p.Add(command, "", steps.Cause(model.ResourceCleanup{Resource: name(0), Node: cmp.Or(options["node"], c.flags["--node"].text)}))
	case "resource failcount":
		if name(0) == "reset" {
			p.Add(command, "", steps.Cause(model.ResourceCleanup{Resource: name(1), Node: cmp.Or(options["node"], name(2))}))
		}
	case "resource restart":
		return p.Restart(command, name(0), name(1))
	case "resource move", "resource move-with-constraint", "resource ban":
		m := steps.Move{Resource: name(0), Node: name(1), Ban: verb == "ban", Promoted: c.has("--promoted") || c.has("--master"), Lifetime: options["lifetime"]}
		if verb != "move" || m.Lifetime != "" || command.Draft != "" || c.has("--master") {
			return p.Move(command, "", m)
		}
		return p.moveForNow(command, m)
	case "resource delete", "resource remove":
		p.delete(command, c, 2)
	case "cluster node":
		return p.membership(command, c, names)
	default:
		p.configure(command, c, "")
	}
	return nil
}

// configure adds the step of a command that edits the configuration, if it does.
func (p plan) configure(step steps.Command, c *command, part string) {
	if changes(step.Words[1:]) {
		p.Add(step, part, p.edit(c.call, (*config).run))
	}
}

// membership adds the steps of "cluster node VERB NODE...", given the words from the verb on.
func (p plan) membership(step steps.Command, c *command, words []string) error {
	verb := ""
	if len(words) > 1 {
		verb = words[0]
	}
	switch {
	case verb == "remove-remote" || verb == "delete-remote":
		p.delete(step, c, 3)
	case verb == "remove" || verb == "delete":
		if err := p.Daemons(step, "stop", words[1:], false); err != nil {
			return err
		}
		p.configure(step, c, "removes the stopped node")
	case verb == "add" && c.has("--start"):
		p.configure(step, c, "adds the node")
		return p.Daemons(step, "start", words[1:2], false)
	default:
		p.configure(step, c, "")
	}
	return nil
}

// arguments parts words into names and the values of pairs.
func arguments(words []word) (names []string, values map[string]string) {
	values = map[string]string{}
	for _, w := range words {
		if name, value, isPair := strings.Cut(w.text, "="); isPair {
			values[name] = value
		} else {
			names = append(names, w.text)
		}
	}
	return names, values
}

func (p plan) moveForNow(command steps.Command, m steps.Move) error {
	if err := p.Move(command, "moves "+m.Resource, m); err != nil {
		return err
	}
	p.Add(command, "removes its constraint again", steps.Undo(m))
	p.Assumef(model.AssumedConfiguration, nil, `pcs is 0.11 or later, whose "resource move" removes its constraint once the resource has moved`)
	return nil
}

// delete adds the steps of a command whose resources follow some verbs. pcs first
// stops them, and waits for that.
func (p plan) delete(step steps.Command, c *command, verbs int) {
	if step.Draft != "" || c.has("--force") || c.has("--no-stop") {
		p.Add(step, "", p.edit(c.call, (*config).run))
		return
	}
	ids := prose.Some(texts(c.words[verbs:]), 3)
	p.Add(step, "stops "+ids, p.edit(c.call, func(cfg *config, c *command) {
		c.words = c.words[verbs:]
		cfg.disable(c)
	}))
	p.Add(step, "deletes "+ids, p.edit(c.call, (*config).run))
}
