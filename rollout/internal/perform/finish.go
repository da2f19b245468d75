package perform

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// Result is how an attempt ends.
type Result uint8

// The results, from the mildest.
const (
	Succeeded Result = iota
	Failed
	Unreachable
)

// Notice is a task's call for handlers.
type Notice struct {
	Topics []string
	// Doubt is why it may not be made, and Assumed is set if the change is only assumed.
	Doubt   jinja.Doubt
	Assumed bool
}

// Finish applies an attempt. Its variables go to hosts, which under run_once are all
// those of the batch.
func (p *Performer) Finish(a *Attempt, result Result, hosts ...int) (Notice, error) {
	task := a.Task
	if task.Register != "" {
		p.register(a, result, hosts)
	}
	if result != Succeeded {
		return Notice{}, nil
	}
	for _, j := range a.joins {
		if err := p.enrol(a, j); err != nil {
			return Notice{}, &model.ReadError{Position: task.Position, Err: err}
		}
	}
	if a.Skipped {
		return Notice{}, nil
	}
	p.keepVariables(a, hosts)
	if task.Notify == nil || task.IsInclude() || task.IsHidden() {
		return Notice{}, nil
	}
	return p.notify(a), nil
}

func (p *Performer) keepVariables(a *Attempt, hosts []int) {
	task := a.Task
	if task.SetsFacts {
		for _, host := range hosts {
			p.store.Gather(host, task.Module)
		}
	}
	if a.set.IsEmpty() && a.included.IsEmpty() {
		return
	}
	if task.DelegateTo != nil && p.flag(a, task.DelegateFacts, false) {
		hosts = p.delegates(a)
	}
	for _, host := range hosts {
		p.store.Set(host, a.set)
		p.store.Include(host, a.included)
	}
}

// delegates returns the hosts to which a task hands its facts.
func (p *Performer) delegates(a *Attempt) []int {
	var hosts []int
	for it := range p.items(a) {
		id, found := p.store.Inventory.Lookup(p.delegate(a, it))
		if found {
			hosts = append(hosts, id)
		}
	}
	return hosts
}

// resultOf returns a registered result of which nothing is known.
func resultOf(name string) *jinja.Dict {
	return jinja.OpenDict(jinja.NewUnknown(name, "is a task's result"))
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
	outcome := a.Doubt
	if result == Succeeded && !a.Skipped && a.Task.IgnoreErrors != nil {
		outcome = jinja.DoubtOf(jinja.NewUnknown(name, "is a task's result"))
	}
	set("skipped", jinja.Bool(a.Skipped), a.Doubt)
	set("failed", jinja.Bool(result == Failed), outcome)
	switch {
	case a.Skipped:
		set("changed", jinja.Bool(false), a.Doubt)
	case result == Unreachable:
		set("unreachable", jinja.Bool(true), jinja.Doubt{})
	case a.Task.Kind == playbook.Command && a.Task.FailedWhen == nil && a.Task.Loop == nil:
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

func (p *Performer) notify(a *Attempt) Notice {
	changed, doubt := p.changed(a)
	if !changed {
		return Notice{}
	}
	notice := Notice{Doubt: a.Doubt.Or(doubt), Assumed: doubt.Weight == jinja.Open}
	setting := a.Task.Notify
	if notice.Assumed {
		p.notes.Add(setting.Position, "the task is assumed to change something, and so to notify its handlers")
	}
	for it := range p.items(a) {
		value, _ := p.Eval.Resolve(setting.Raw, it.scope)
		topics, isList := value.(jinja.List)
		if !isList {
			topics = jinja.List{value}
		}
		for _, topic := range topics {
			if text, known := jinja.Text(topic); known {
				notice.Topics = append(notice.Topics, text)
			} else if !jinja.IsKnown(topic) {
				p.notes.Add(setting.Position, "no handler is assumed to be notified, as %s", jinja.DoubtOf(topic))
			}
		}
		if jinja.IsPlain(setting.Raw) {
			break
		}
	}
	return notice
}

// Topics returns the texts by which a handler can be notified: its name, with and
// without its role's, and those that it listens to.
func (p *Performer) Topics(handler *playbook.Task, host int) (names, heard []string) {
	scope := p.store.Scope(handler.Place, host, nil)
	render := func(raw jinja.Value) string {
		value, _ := p.Eval.Resolve(raw, scope)
		return shown(value, jinja.Basis{}, raw)
	}
	title := render(handler.Title)
	names = []string{title, handler.Prefix() + title}
	if role := handler.Place.Role; role != nil && role.Collection != "" {
		names = append(names, strings.TrimPrefix(handler.Prefix(), role.Collection+".")+title)
	}
	for _, topic := range handler.Listen {
		heard = append(heard, render(topic))
	}
	return names, heard
}
