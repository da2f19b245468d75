package perform

import (
	"cmp"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// verdict is what a list of conditions comes to.
type verdict struct {
	// holds is true where nothing is known.
	holds bool
	// doubt is why it may be otherwise, and at the condition that is to blame.
	doubt jinja.Doubt
	at    *playbook.Condition
	// flaw, if not nil, is the first condition that Ansible would refuse.
	flaw *flaw
}

// flaw is a condition that uses an undefined name or, failing that, comes to a string.
type flaw struct {
	at        model.Position
	undefined string
	// doubt is why Ansible may not come to it, or may find nothing wrong.
	doubt jinja.Doubt
}

// judge works out conditions that must all hold, of which some may be proven.
func (p *Performer) judge(conditions []*playbook.Condition, scope *vars.Scope, proven map[*playbook.Condition]bool) verdict {
	all := verdict{holds: true}
	for _, condition := range conditions {
		one := p.judgeOne(condition, scope)
		if one.doubt.Weight != jinja.Certain && one.flaw == nil && proven[condition] {
			continue
		}
		if one.flaw != nil {
			one.flaw.doubt = one.flaw.doubt.Or(all.doubt)
		}
		one.flaw = cmp.Or(all.flaw, one.flaw)
		all.flaw = one.flaw
		switch {
		case !one.holds && one.doubt.Weight == jinja.Certain:
			return one
		case all.holds && (!one.holds || one.doubt.Weight > all.doubt.Weight):
			all = one
		}
	}
	return all
}

const wantsBool = `the condition comes to a string, not a boolean, for want of "| bool" or allow_broken_conditionals`

// refuse applies what Ansible makes of a flaw, given why it may not come to the task.
func (p *Performer) refuse(a *Attempt, f *flaw, doubt jinja.Doubt) {
	switch {
	case f == nil:
	case f.undefined != "":
		p.needs(f.at, f.undefined, doubt.Or(f.doubt))
	case doubt.Or(f.doubt).Weight == jinja.Certain:
		a.Failure = cmp.Or(a.Failure, wantsBool)
	default:
		p.notes.Caveat(f.at, wantsBool+", which fails the task if Ansible gets that far")
	}
}

// needs reports a name without which a task fails. The run goes on as if it were given,
// since whoever has left it out wants to know what happens with it.
func (p *Performer) needs(at model.Position, name string, doubt jinja.Doubt) {
	if doubt.Weight == jinja.Certain {
		p.Lacks(playbook.Missing{Position: at, Problem: name + " is not defined, so the task would fail", Remedy: "give it with -e or in the inventory"})
		return
	}
	p.notes.Once("undefined "+name, at, "%s is not defined, which fails the task if Ansible gets that far", name).Caveat = true
}

func (p *Performer) judgeOne(condition *playbook.Condition, scope *vars.Scope) verdict {
	value, basis := p.Eval.Resolve(condition.Test, scope)
	v := verdict{holds: true, doubt: basis.Doubt, at: condition}
	switch value := value.(type) {
	case *jinja.Unknown:
		v.doubt = jinja.DoubtOf(value)
	case jinja.Undefined:
		v.doubt, v.flaw = jinja.DoubtOf(value), &flaw{condition.Position, value.Name, basis.Doubt}
	case jinja.Str:
		truth, isBoolean := jinja.ParseBool(value)
		v.holds = truth || !isBoolean && value != ""
		if !p.layout.Old && !p.layout.Config.TextConditions {
			v.flaw = &flaw{at: condition.Position, doubt: basis.Doubt}
		}
	default:
		v.holds = jinja.Truthy(value)
	}
	return v
}

// admit asks the task's conditions for one item, and notes what it assumes.
func (p *Performer) admit(a *Attempt, it item) verdict {
	v := p.judge(a.Task.When, it.scope, a.Proven)
	p.refuse(a, v.flaw, it.doubt.Or(a.Reached))
	doubt := v.doubt.Or(it.doubt).Or(a.Reached)
	switch {
	case a.Named && v.doubt.Weight == jinja.Open, a.Named && v.holds:
		return verdict{holds: true}
	case v.holds && a.Task.Kind == playbook.Fail && doubt.Weight != jinja.Certain:
		p.passGuard(a, doubt)
		return verdict{doubt: doubt}
	case v.holds && a.Task.Kind == playbook.Meta && doubt.Weight == jinja.Open:
		return p.doubtMeta(a, v, doubt)
	case v.doubt.Weight == jinja.Open:
		p.notes.Add(v.at.Position, "the condition (when) is assumed to be %t, as %s", v.holds, v.doubt)
	case v.doubt.Weight == jinja.Slight:
		p.noteSlight(v.at.Position, v.doubt)
	}
	return v
}

// passGuard assumes that a task which is there to stop the run does not.
func (p *Performer) passGuard(a *Attempt, doubt jinja.Doubt) {
	if doubt.Weight == jinja.Slight {
		p.notes.Caveat(a.Task.Position, "this check fails on the variables that were read, but is assumed to pass, as %s", doubt)
	} else {
		p.notes.Add(a.Task.Position, "this check is assumed to pass, as %s", doubt)
	}
}

func (p *Performer) assert(a *Attempt, it item) {
	v := p.judge(a.Task.That, it.scope, nil)
	p.refuse(a, v.flaw, it.doubt)
	doubt := v.doubt.Or(it.doubt)
	switch {
	case !v.holds && doubt.Weight == jinja.Certain:
		a.Failure = "the assertion is false"
	case !v.holds || v.doubt.Weight == jinja.Open:
		p.passGuard(a, doubt)
	}
}

// judgeFailure asks failed_when, as far as it does not depend on the task's result.
func (p *Performer) judgeFailure(a *Attempt) {
	scope := p.withAnyItem(a)
	if name := a.Task.Register; name != "" {
		scope = scope.With(scope.Loop.Bind(name, resultOf(name)))
	}
	v := p.judge(a.Task.FailedWhen, scope, nil)
	switch {
	case v.flaw != nil:
		p.refuse(a, v.flaw, a.Doubt)
	case !v.holds && v.doubt.Weight < jinja.Open:
		a.Unfailing = true
		if a.Failure != wantsBool {
			a.Failure = ""
		}
	case v.holds && v.doubt.Or(a.Doubt).Weight == jinja.Certain:
		a.Failure = cmp.Or(a.Failure, "failed_when is true")
	}
}
