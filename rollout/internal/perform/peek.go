package perform

import (
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// glimpse is what some tasks that are not run could do, with all that they include.
type glimpse struct {
	makers []*playbook.Task
	// wanted is set if the user has named one of them.
	commands, wanted bool
}

// peek looks into what an include is assumed not to bring in. The groups that it could
// have filled are in doubt.
func (p *Performer) peek(a *Attempt, targets []playbook.Target, doubt jinja.Doubt) glimpse {
	p.leaveUnread(a)
	seen := p.glimpse(a.Task, targets, a.Host)
	for _, task := range seen.makers {
		p.supposeGroups(task, doubt)
	}
	return seen
}

func (p *Performer) glimpse(include *playbook.Task, targets []playbook.Target, host int) glimpse {
	var all glimpse
	for _, target := range targets {
		one, known := p.glimpses[target]
		if !known {
			p.glimpses[target] = one // An include may lead back to it.
			one = p.lookInto(include, target, host)
			p.glimpses[target] = one
		}
		all.add(one)
	}
	return all
}

func (p *Performer) lookInto(include *playbook.Task, target playbook.Target, host int) (seen glimpse) {
	contents, err := p.layout.Include(include, target)
	if err != nil { // A broken file is taken not to be the one.
		return seen
	}
	for _, task := range contents.Tasks {
		seen.wanted = seen.wanted || p.Wanted(task)
		switch {
		case task.MakesGroups():
			seen.makers = append(seen.makers, task)
		case task.IsInclude():
			aim := p.layout.Aim(task, p.store.Scope(task.Place, host, nil), &p.Eval)
			seen.add(p.glimpse(task, aim.Targets, host))
		case task.Kind == playbook.Command && !task.Inert:
			a := Attempt{Turn: Turn{Task: task, Host: host}}
			seen.commands = seen.commands || task.WrittenCommands(p.layout.Scripts) != nil || p.commands(&a, item{scope: p.withAnyItem(&a)}) != nil
		}
	}
	return seen
}

func (g *glimpse) add(other glimpse) {
	g.commands, g.wanted = g.commands || other.commands, g.wanted || other.wanted
	for _, task := range other.makers {
		if !slices.Contains(g.makers, task) {
			g.makers = append(g.makers, task)
		}
	}
}

// leaveUnread allows for the variables that unread tasks could have set.
func (p *Performer) leaveUnread(a *Attempt) {
	p.store.Overlook(a.Host, files.Unread("what "+a.Task.Position.String()+" includes", "was not read").Unread)
}
