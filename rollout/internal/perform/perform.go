// Package perform works out what one task does on one host: whether it runs, whether
// it is bound to fail, and what it sets, includes, notifies and commands. It runs
// nothing, and leaves the order of tasks and hosts to its caller.
package perform

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/notes"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// Performer performs the tasks of one run. It is for one goroutine.
type Performer struct {
	// Eval counts the work that templates have taken.
	Eval jinja.Evaluator
	// Wanted reports whether the user has named a task, and so expects it to run.
	Wanted func(task *playbook.Task) bool
	// Lacks is told of each role, file or variable without which Ansible would stop.
	Lacks func(playbook.Missing)

	layout *playbook.Layout
	store  *vars.Store
	notes  *notes.List
	// assumed holds the groups whose members rest on a slight assumption.
	assumed map[string]jinja.Doubt
	// makers tells, for each task that makes groups, the names that it could give.
	makers map[*playbook.Task]func(group string) bool
	// glimpses holds what the files and roles that were passed over could do.
	glimpses map[playbook.Target]glimpse
}

// New returns a performer of a layout's tasks, which keeps variables in store.
func New(layout *playbook.Layout, store *vars.Store) *Performer {
	return &Performer{
		Eval: jinja.Evaluator{IsSecret: files.IsSecret}, Wanted: func(*playbook.Task) bool { return false },
		Lacks: func(playbook.Missing) {}, layout: layout, store: store, notes: layout.Notes, assumed: map[string]jinja.Doubt{},
		makers: map[*playbook.Task]func(string) bool{}, glimpses: map[playbook.Target]glimpse{},
	}
}

// Turn is a host's coming to a task.
type Turn struct {
	Task *playbook.Task
	Host int
	// Loop holds the items of the includes around the task.
	Loop *vars.Layer
	// Reached is why the host may not come here at all.
	Reached jinja.Doubt
	// Cleanup is set in a rescue or an always.
	Cleanup bool
	// Named is set if the user has the task fail here, and so knows that it runs.
	Named bool
	// Proven holds the conditions that are true because such a task lies under them.
	Proven map[*playbook.Condition]bool
}

// Attempt is what a task is about to do on a host.
type Attempt struct {
	Turn
	Skipped bool
	// Doubt is why the task may not be skipped, or may not run, after all.
	Doubt jinja.Doubt
	// Failure, if not empty, says why the task is bound to fail.
	Failure string
	// Unfailing marks a task that failed_when keeps from failing.
	Unfailing bool
	// Passes are what an include brings in.
	Passes []Pass
	// Actions are what the task does to a cluster, if it succeeds.
	Actions []Action

	scope *vars.Scope
	// set and included are the variables of set_fact and include_vars.
	set, included files.Vars
	joins         []join
}

func (p *Performer) scope(a *Attempt) *vars.Scope {
	if a.scope == nil {
		a.scope = p.store.Scope(a.Task.Place, a.Host, a.Loop)
	}
	return a.scope
}

// item is one pass of a task's loop, or the only pass of a task without one.
type item struct {
	scope *vars.Scope
	// value is nil without a loop.
	value jinja.Value
	// doubt is why the pass may not be made, and own the part of that which comes from
	// the task's loop and conditions.
	doubt, own jinja.Doubt
}

// IsUneventful reports whether all that a task does is to run, on any host that has no
// fault there.
func IsUneventful(task *playbook.Task) bool {
	return isUnconditional(task) && task.Register == "" && task.Notify == nil && !task.SetsFacts && !task.IsHidden()
}

func isUnconditional(task *playbook.Task) bool {
	return task.Inert && task.When == nil && task.Loop == nil && task.FailedWhen == nil
}

// Begin works out an attempt, which need have only its Turn. It changes no variable
// and no group, so that the hosts of a step all see the same.
func (p *Performer) Begin(a *Attempt) error {
	task := a.Task
	a.Doubt = a.Reached
	if isUnconditional(task) {
		return nil
	}
	if task.MakesGroups() {
		p.meetMaker(task)
	}
	err := p.eachItem(a)
	if !a.Skipped && task.FailedWhen != nil {
		p.judgeFailure(a)
	}
	return err
}

// eachItem takes the task through its loop, asking its conditions for each item.
func (p *Performer) eachItem(a *Attempt) error {
	a.Skipped = true
	if a.Task.Kind == playbook.SetFact && a.Task.Loop != nil {
		// Each item sees what the one before has set.
		a.Loop, a.scope = a.Loop.Open(), nil
	}
	var ran, skipped jinja.Doubt
	for it := range p.items(a) {
		if err := p.spend(a.Task); err != nil {
			return err
		}
		v := p.admit(a, it)
		if a.Failure != "" {
			a.Skipped = false
			return nil
		}
		it.own = it.doubt.Or(v.doubt)
		it.doubt = it.own.Or(a.Reached)
		if !v.holds {
			skipped = skipped.Or(v.doubt)
			p.forgo(a, it, v.doubt)
			continue
		}
		// One item that runs for certain is enough.
		if a.Skipped || it.doubt.Weight < ran.Weight {
			a.Skipped, ran = false, it.doubt
		}
		if a.Task.Inert {
			break
		}
		if err := p.module(a, it); err != nil {
			return err
		}
	}
	a.Doubt = ran
	if a.Skipped {
		a.Doubt = skipped
	}
	return nil
}

// MaxOperations bounds the work of all the templates and loops of a run.
const MaxOperations = 100_000_000

// spend counts one pass of a task, and enforces the limit.
func (p *Performer) spend(task *playbook.Task) error {
	// These are roughly what each costs in time and memory, beside its templates.
	const itemCost, includeCost = 10, 200
	p.Eval.Steps += itemCost
	if task.IsInclude() || task.MakesGroups() {
		p.Eval.Steps += includeCost
	}
	if p.Eval.Steps > MaxOperations {
		return &model.ReadError{Position: task.Position, Err: fmt.Errorf("the run's templates and loops exceed the limit of %d operations", MaxOperations)}
	}
	return nil
}

func (p *Performer) module(a *Attempt, it item) error {
	switch a.Task.Kind {
	case playbook.Command:
		a.Actions = append(a.Actions, p.commands(a, it)...)
	case playbook.AddHost:
		p.addHost(a, it)
	case playbook.GroupBy:
		p.groupBy(a, it)
	case playbook.SetFact:
		p.setFact(a, it)
	case playbook.IncludeVars:
		return p.includeVars(a, it)
	case playbook.Fail:
		a.Failure = "the playbook fails it on purpose"
	case playbook.Assert:
		p.assert(a, it)
	case playbook.IncludeTasks, playbook.IncludeRole:
		return p.include(a, it)
	}
	return nil
}

// forgo takes account of an item that only an assumption skips.
func (p *Performer) forgo(a *Attempt, it item, doubt jinja.Doubt) {
	if doubt.Weight == jinja.Certain {
		return
	}
	if doubt.Weight == jinja.Slight {
		p.forgoGroups(a, it, doubt)
		return
	}
	switch a.Task.Kind {
	case playbook.Command:
		// Playbooks reboot if a probe fails, and to leave that out could hide a loss.
		a.Actions = append(a.Actions, slices.DeleteFunc(p.commands(a, it), func(c Action) bool { return c.Verb != command.Reboot })...)
	case playbook.AddHost:
		p.addHost(a, it)
	case playbook.GroupBy:
		p.groupBy(a, it)
	case playbook.IncludeTasks, playbook.IncludeRole:
		p.peek(a, p.layout.Aim(a.Task, it.scope, &p.Eval).Targets, doubt)
	case playbook.IncludeVars:
		p.leaveUnread(a)
	case playbook.SetFact:
		for _, name := range a.Task.Args.Names() {
			p.store.Doubt(a.Host, name, doubt)
		}
	}
}

// noteSlight says, once for each thing that was not read, what is assumed of it.
func (p *Performer) noteSlight(at model.Position, doubt jinja.Doubt) *notes.Note {
	return p.notes.Once(doubt.Subject, at, "%s, and is assumed to set nothing that is used", doubt)
}

// Rely records that a play's hosts or batches rest on a slight assumption.
func (p *Performer) Rely(at model.Position, doubt jinja.Doubt) {
	switch {
	case doubt == byChange:
		p.notes.Caveat(at, "its hosts are grouped by a handler, and so are assumed to be all on which a task may change something")
	case doubt.Weight == jinja.Slight:
		p.noteSlight(at, doubt).Caveat = true
	}
}
