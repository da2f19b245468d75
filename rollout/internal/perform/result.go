package perform

import (
	"slices"

	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// resultOf returns a registered result of which nothing is known.
func resultOf(name string) *jinja.Dict {
	return jinja.OpenDict(jinja.NewUnknown(name, "is a task's result"))
}

// flagOf returns the value of a key that a result has only if it is true.
func flagOf(set bool, name string) jinja.Value {
	if set {
		return jinja.Bool(true)
	}
	return jinja.Undefined{Name: name}
}

// register keeps what is known of a result.
func (p *Performer) register(a *Attempt, result Result, hosts []int) {
	name := a.Task.Register
	value := resultOf(name)
	if a.Skipped && a.Doubt.Weight == jinja.Certain && a.Task.Loop == nil {
		value = &jinja.Dict{}
	}
	set := func(key jinja.Str, v jinja.Value, doubt jinja.Doubt) {
		value.Set(key, jinja.Mark(v, jinja.Basis{Doubt: doubt}))
	}
	// A task that may fail without harm is there to find something out.
	outcome, probes := a.Doubt, result == Succeeded && !a.Skipped && a.Task.IgnoreErrors != nil
	if probes {
		outcome = jinja.DoubtOf(jinja.NewUnknown(name, "is a task's result"))
	}
	// Older playbooks ask whether these two are defined.
	set("skipped", flagOf(a.Skipped, name+".skipped"), a.Doubt)
	set("unreachable", flagOf(result == Unreachable, name+".unreachable"), a.Doubt)
	set("failed", jinja.Bool(result == Failed), outcome)
	switch {
	case a.Skipped:
		set("changed", jinja.Bool(false), a.Doubt)
	case a.Task.Loop != nil:
		set("skipped", jinja.Bool(false), a.Doubt)
	case a.Task.Kind == playbook.Command && a.Task.FailedWhen == nil && result != Unreachable && !probes:
		set("rc", jinja.Int(result), outcome)
	}
	var registered files.Vars
	registered.Set(name, value)
	for _, host := range hosts {
		p.store.Set(host, registered)
	}
	if !a.Skipped { // changed_when may look at the rest of the result.
		changed, doubt := p.changed(a)
		set("changed", jinja.Bool(changed), doubt.Or(a.Doubt))
	}
}

// changed tells whether a task that has run reports a change. In an upgrade, that is
// the useful assumption.
func (p *Performer) changed(a *Attempt) (bool, jinja.Doubt) {
	task := a.Task
	unknown := jinja.Doubt{Weight: jinja.Open, Subject: "whether a task changes anything", Reason: "depends on the host"}
	if task.ChangedWhen != nil {
		v := p.judge(task.ChangedWhen, p.withAnyItem(a), nil)
		return v.holds, v.doubt
	}
	if task.Kind != playbook.Command {
		return true, unknown
	}
	runsAlways := slices.Contains([]string{"command", "shell", "raw", "reboot"}, task.Module) && task.Arg("creates", "removes") == nil
	if runsAlways || task.Arg("state") == jinja.Str("restarted") {
		return true, jinja.Doubt{}
	}
	return true, unknown
}

// Rescue tells the rest of the run of a failure that sends a host to a rescue.
func (p *Performer) Rescue(a *Attempt) {
	task, result := resultOf("ansible_failed_task"), resultOf("ansible_failed_result")
	if jinja.IsPlain(a.Task.Title) {
		task.Set(jinja.Str("name"), a.Task.Title)
	}
	result.Set(jinja.Str("failed"), jinja.Bool(true))
	p.store.Set(a.Host, files.Vars{Values: map[string]jinja.Value{"ansible_failed_task": task, "ansible_failed_result": result}})
}
