package perform

import (
	"iter"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// items yields the passes of a task. A loop over something unknown makes one, with an
// unknown item.
func (p *Performer) items(a *Attempt) iter.Seq[item] {
	return func(yield func(item) bool) {
		scope, loop := p.scope(a), a.Task.Loop
		if loop == nil {
			yield(item{scope: scope})
			return
		}
		if p.skipsAll(a) {
			return
		}
		members, doubt := p.members(a, scope)
		extended := loop.Extended && doubt.Weight == jinja.Certain && jinja.IsKnown(jinja.Gather(members))
		for i, member := range members {
			value, basis := jinja.Unmark(member)
			layer := a.Loop.Bind(loop.Var, jinja.Mark(value, jinja.Basis{Secret: doubt.Secret}))
			if loop.IndexVar != "" {
				layer.Set(loop.IndexVar, jinja.Int(i))
			}
			if extended {
				layer.Set("ansible_loop", jinja.Mark(jinja.LoopState(members, i), doubt))
			}
			if !yield(item{scope: scope.With(layer), value: value, doubt: doubt.Or(basis.Doubt)}) {
				return
			}
		}
	}
}

var anyItem = &jinja.Unknown{Doubt: jinja.Doubt{Weight: jinja.Open, Subject: "the loop's item", Reason: "varies"}}

// withAnyItem returns the task's scope for no item in particular.
func (p *Performer) withAnyItem(a *Attempt) *vars.Scope {
	loop := a.Task.Loop
	if loop == nil {
		return p.scope(a)
	}
	layer := a.Loop.Bind(loop.Var, anyItem)
	if loop.IndexVar != "" {
		layer.Set(loop.IndexVar, anyItem)
	}
	return p.scope(a).With(layer)
}

// skipsAll reports whether the conditions are false whatever the item is. Ansible then
// does not mind if the loop is undefined.
func (p *Performer) skipsAll(a *Attempt) bool {
	if a.Task.When == nil {
		return false
	}
	v := p.judge(a.Task.When, p.withAnyItem(a), nil)
	return !v.holds && v.flaw == nil && v.doubt.Weight == jinja.Certain
}

// members returns a loop's items, of which the marked ones may be missing.
func (p *Performer) members(a *Attempt, scope *vars.Scope) (jinja.List, jinja.Basis) {
	loop := a.Task.Loop
	var over jinja.Value
	var basis jinja.Basis
	if loop.Plugin == "" {
		over, basis = p.Eval.Resolve(loop.Terms, scope)
	} else {
		over, basis = p.Eval.Loop(loop.Plugin, p.terms(loop, scope), scope)
	}
	members, isList := jinja.Members(over)
	// A list that is empty only by assumption may have items after all.
	if isList && (len(members) > 0 || basis.Weight < jinja.Open) {
		return members, basis
	}
	basis.Doubt = jinja.DoubtOf(over).Or(basis.Doubt).Or(jinja.Doubt{Weight: jinja.Open, Subject: "the loop", Reason: "is over no list"})
	if a.Task.IsInclude() || a.Task.Kind == playbook.Command && !a.Task.Inert {
		p.notes.Add(loop.Position, "the loop is assumed to make one pass, as %s", basis.Doubt)
	}
	return jinja.List{&jinja.Unknown{Doubt: basis.Doubt, Presence: jinja.Present}}, basis
}

// terms returns those of a loop. Old releases took a variable's name for its value.
func (p *Performer) terms(loop *playbook.Loop, scope *vars.Scope) jinja.Value {
	text, _ := loop.Terms.(jinja.Str)
	if end := strings.IndexAny(string(text)+" ", ".[| "); p.layout.Old && end > 0 && scope.Lookup(string(text[:end])) != nil {
		return jinja.NewExpression(string(text))
	}
	return loop.Terms
}
