package crmsh

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/steps"
	"github.com/pacesim/pacesim/model"
)

// ParseChanges reads text as commands for a cluster that is already running. It serves
// load.Changes, which says what the result means.
func ParseChanges(name, text string) (*change.Script, error) {
	lines, err := script.New(name, text)
	if err != nil {
		return nil, err
	}
	s := newSession(lines)
	s.shell, s.plan = script.NewShell(lines, steps.Tools(script.Tools{"crm": acts})), &plan{Plan: steps.NewPlan(lines)}
	s.shell.Existing = true
	if err := s.read(); err != nil {
		return nil, s.readError(err)
	}
	if s.unknown != nil {
		return nil, s.readError(s.unknown)
	}
	s.plan.commit(0)
	return s.plan.Script(), nil
}

// acts is [changes] for a running cluster, which more commands affect.
func acts(args []string) bool {
	_, command := cutFlags(args)
	return changes(args) || !slices.Contains(command, "show") &&
		pasted.IsOneOf(command[min(1, len(command)-1)], "cleanup refresh reprobe restart failcount fence clearstate status-attr start stop remove join delete ticket commit")
}

// plan turns a session's commands into steps. Its methods do nothing if it is nil.
type plan struct {
	*steps.Plan
	// pending is what the configure level holds until a commit, and first the command that began that.
	pending []func(*session) error
	first   steps.Command
	// doomed are the ids that the pending commands delete.
	doomed []word
	// shadow is the copy of the configuration that commands now work on.
	shadow string
	// at is the level of the command being read.
	at level
}

func (p *plan) command(words []word) steps.Command {
	c := steps.Command{At: words[0].at, Words: []string{"crm"}, Draft: p.shadow}
	if p.at != topLevel {
		c.Words = append(c.Words, string(p.at))
	}
	for _, w := range words {
		c.Words = append(c.Words, w.text)
	}
	return c
}

// begin starts a run of crm with the given flags.
func (p *plan) begin(flags []string) {
	if p == nil {
		return
	}
	p.commit(0)
	p.shadow = ""
	if i := slices.IndexFunc(flags, func(flag string) bool { return pasted.IsOneOf(flag, "-c --cib") }); i >= 0 && i+1 < len(flags) {
		p.shadow = flags[i+1]
	}
}

// add takes a change. Those of the resource and node levels need no commit.
func (p *plan) add(words []word, edit func(*session) error) {
	if p.at == resourceLevel || p.at == nodeLevel || pasted.IsOneOf(words[0].text, "maintenance cluster corosync sbd") {
		p.Add(p.command(words), "", p.edit(edit))
		return
	}
	if len(p.pending) == 0 {
		p.first = p.command(words)
	}
	if words[0].lower() == "delete" {
		p.doomed = append(p.doomed, words[1:]...)
	}
	p.pending = append(p.pending, edit)
}

// commit makes one step of what is pending. It is placed at the commit, if one was typed.
func (p *plan) commit(at position) {
	if p == nil || len(p.pending) == 0 {
		return
	}
	c, part, doomed := p.first, "", p.doomed
	if len(p.pending) > 1 && at != 0 {
		c.At, c.Words = at, []string{"crm", "configure", "commit"}
	} else if len(p.pending) > 1 {
		part = "with the statements that follow it"
	}
	if len(doomed) > 0 && c.Draft == "" {
		// crm deletes no resource that runs: it refuses or, if forced, stops it.
		p.Add(c, "stops what it deletes", p.edit(func(s *session) error {
			for _, id := range doomed {
				if e := s.byID[id.text]; e != nil && e.Name == "primitive" {
					s.setInherited(e, "target-role", string(model.Stopped), id.at)
				}
			}
			return nil
		}))
		part = "deletes it"
	}
	p.Add(c, part, p.edit(p.pending...))
	p.pending, p.doomed = nil, nil
}

// edit returns the edit that makes changes in a session on the current cluster.
func (p *plan) edit(changes ...func(*session) error) steps.Edit {
	return p.Configure(func(t *script.Text, current *model.Cluster, now time.Time) (*model.Cluster, error) {
		s := newSession(t)
		s.now, s.membership.Setup = now, corosync.Resume(corosync.Crm, current.Corosync)
		err := s.adopt(cibxml.Encode(current))
		for i := 0; i < len(changes) && err == nil; i++ {
			err = changes[i](s)
		}
		if err != nil {
			return nil, s.readError(err)
		}
		next, err := s.cluster(cibxml.Pacemaker2)
		return next, s.readError(err)
	})
}

// adopt takes in a whole configuration.
func (c *config) adopt(configuration *element) error {
	for _, section := range configuration.Children {
		objects := section.Children
		if pasted.IsOneOf(section.Name, "rsc_defaults op_defaults fencing-topology") {
			objects = []*element{section}
		}
		for _, e := range objects {
			if err := c.create(e); err != nil {
				return err
			}
		}
	}
	return nil
}

// takes reads the commands that mean something only to a running cluster, and reports
// whether this was one.
func (p *plan) takes(at level, words []word) (taken bool, err error) {
	if p == nil {
		return false, nil
	}
	p.at = at
	c := p.command(words)
	args := slices.DeleteFunc(slices.Clone(c.Words[1:]), func(arg string) bool { return arg == "force" || strings.HasPrefix(arg, "-") })
	arg := func(i int) string { return strings.Join(args[min(i, len(args)):min(i+1, len(args))], "") }
	if arg(0) == "configure" && arg(1) == "cib" {
		args = args[1:]
	}
	switch name := arg(0) + " " + arg(1); name {
	case "configure commit", "commit ":
		p.commit(c.At)
	case "cib new":
		p.commit(0)
		p.Copy(c, arg(2))
		p.shadow = arg(2)
	case "cib use":
		p.commit(0)
		p.shadow = arg(2)
		if p.shadow == "live" {
			p.shadow = ""
		}
	case "cib commit":
		p.commit(0)
		err = p.Push(c, cmp.Or(arg(2), p.shadow), false)
	case "resource move", "resource migrate", "resource ban":
		m := steps.Move{Resource: arg(2), Node: arg(3), Ban: arg(1) == "ban", Lifetime: arg(4)}
		if script.IsLifetime(m.Node) && m.Lifetime == "" {
			m.Node, m.Lifetime = "", m.Node
		}
		err = p.Move(c, "", m)
	case "resource restart":
		for _, id := range args[2:] {
			err = cmp.Or(err, p.Restart(c, id, ""))
		}
	case "resource cleanup", "resource refresh", "resource reprobe":
		p.Add(c, "", steps.Cause(model.ResourceCleanup{Resource: arg(2), Node: arg(3)}))
	case "resource failcount":
		if arg(3) == "delete" || arg(3) == "set" && arg(5) == "0" {
			p.Add(c, "", steps.Cause(model.ResourceCleanup{Resource: arg(2), Node: arg(4)}))
		} else if arg(3) == "set" {
			err = problemAt(c.At, "a fail count can only be set to 0")
		}
	case "node fence":
		p.Add(c, "", steps.Cause(model.NodeFail{Node: arg(2)}))
	case "node clearstate":
		p.Add(c, "", steps.Cause(model.NodeDown{Node: arg(2)}))
	case "node status-attr":
		if pasted.IsOneOf(arg(3), "set delete") && len(words) > 3 {
			value := ""
			if len(words) > 4 {
				value = words[4].text // which may start with "-"
			}
			p.Add(c, "", steps.Transient(arg(2), arg(4), value))
		}
	case "cluster start", "cluster stop", "cluster restart":
		err = p.Daemons(c, arg(1), args[2:], slices.Contains(c.Words, "--all"))
	case "cluster remove", "cluster join", "cluster run", "cluster crash_test", "node delete", "script run", "maintenance action", "sbd purge":
		if slices.Contains(c.Words, "--qdevice") {
			return false, nil
		}
		err = problemAt(c.At, "%s is not supported in a change", quoted(name))
	case "site ticket":
		err = p.Ticket(c, arg(2), arg(3))
	default:
		return false, nil
	}
	return true, err
}
