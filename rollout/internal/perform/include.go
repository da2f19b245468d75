package perform

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// Pass is one time through the contents of an include.
type Pass struct {
	Contents *playbook.Contents
	// Item is equal for the hosts that make the pass together.
	Item string
	Loop *vars.Layer
	// Doubt is why the pass may not be made.
	Doubt jinja.Doubt
}

func (p *Performer) include(a *Attempt, it item) error {
	aim := p.layout.Aim(a.Task, it.scope, &p.Eval)
	pass := Pass{Loop: it.scope.Loop, Doubt: it.doubt.Or(aim.Doubt)}
	if it.value != nil {
		text, _ := p.Eval.Show(it.value)
		pass.Item = jinja.Draft(text)
	}
	switch undefined, isUndefined := aim.Name.(jinja.Undefined); {
	case isUndefined:
		p.needs(a.Task.Position, undefined.Name, it.doubt)
		p.leaveUnread(a)
		return nil
	case !jinja.IsKnown(aim.Name):
		p.guess(a, aim, pass)
		return nil
	case len(aim.Targets) == 0:
		p.lack(a, aim, pass.Doubt)
		return nil
	}
	target := aim.Targets[0]
	if a.Task.LeadsBack(target) && it.own.Weight == jinja.Open {
		p.notes.Add(a.Task.Position, "the include leads back to itself, and is assumed to hold no tasks the second time")
		return nil
	}
	contents, err := p.layout.Include(a.Task, target)
	switch {
	case err == nil:
		p.enter(a, contents, pass)
	case a.Cleanup && a.Task.LeadsBack(target):
		a.Failure = "it tries again without end"
	case pass.Doubt.Weight == jinja.Open:
		p.notes.Caveat(a.Task.Position, "what this includes is faulty, and is assumed to be skipped: %v", err)
	default:
		return err
	}
	return nil
}

func (p *Performer) enter(a *Attempt, contents *playbook.Contents, pass Pass) {
	pass.Contents = contents
	a.Passes = append(a.Passes, pass)
	for _, missing := range contents.Missing {
		p.miss(missing, pass.Doubt)
	}
}

// miss reports something that an include needs, given why it may not be taken.
func (p *Performer) miss(missing playbook.Missing, doubt jinja.Doubt) {
	if doubt.Weight == jinja.Open {
		p.notes.Caveat(missing.Position, "%s, but the include is assumed to be skipped, as %s", missing.Problem, doubt)
	} else {
		p.Lacks(missing)
	}
}

// guess takes, of the files that an unknown name could mean, the only one or else one
// with a task that the user has named.
func (p *Performer) guess(a *Attempt, aim playbook.Aim, pass Pass) {
	targets := slices.DeleteFunc(aim.Targets, a.Task.LeadsBack)
	for _, target := range targets {
		contents, err := p.layout.Include(a.Task, target)
		if err != nil {
			continue
		}
		if len(targets) == 1 && hasOwnName(aim.Name) || p.glimpse(a.Task, []playbook.Target{target}, a.Host).wanted {
			p.notes.Add(a.Task.Position, "%q is assumed to be %s, as %s", aim.Shown, target.Path, aim.Doubt)
			p.enter(a, contents, pass)
			return
		}
	}
	p.notes.Caveat(a.Task.Position, "%q is assumed to hold no tasks, as %s", aim.Shown, aim.Doubt)
	if p.peek(a, targets, aim.Doubt).commands {
		unread := command.Command{Verb: command.Other, Name: "what it includes, which is unknown as " + aim.Doubt.String() + ","}
		a.Actions = append(a.Actions, Action{Command: unread, On: p.store.Inventory.Hosts[a.Host]})
	}
}

// hasOwnName reports whether enough is known of a file's name to tell it from any other
// in its folder.
func hasOwnName(name jinja.Value) bool {
	u, _ := name.(*jinja.Unknown)
	return u != nil && (u.Choices != nil || !jinja.Matcher(u)("any.yml") && !jinja.Matcher(u)("any.yaml"))
}

// lack takes account of an include whose file or role does not exist.
func (p *Performer) lack(a *Attempt, aim playbook.Aim, doubt jinja.Doubt) {
	switch {
	case a.Task.Kind == playbook.IncludeRole:
		problem, remedy := playbook.MissingRole(aim.Shown)
		p.miss(playbook.Missing{Position: a.Task.Position, Problem: problem, Remedy: remedy}, doubt)
	case doubt.Weight == jinja.Certain:
		a.Failure = fmt.Sprintf("the file %q was not found", aim.Shown)
		return
	default:
		p.notes.Caveat(a.Task.Position, "%q was not found, and is assumed to be skipped, as %s", aim.Shown, doubt)
	}
	p.leaveUnread(a)
}
