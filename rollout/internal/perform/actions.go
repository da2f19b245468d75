package perform

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Action is a command to a cluster.
type Action struct {
	command.Command
	// On is the host that runs it: the task's own, its delegate_to, or one that ssh reaches.
	On        string
	Delegated bool
	// Doubt is why it may not be run.
	Doubt jinja.Doubt
}

// commands works out what a task does to a cluster. Where the files offer several values
// for an argument, such as a command for each system, they must all do the same.
func (p *Performer) commands(a *Attempt, it item) []Action {
	var variants [][]command.Command
	offered := map[string]jinja.List{} // by argument
	for i, count := 0, 1; i < count; i++ {
		variants = append(variants, p.layout.Scripts.Of(a.Task.Module, func(names ...string) string {
			choices, known := offered[names[0]]
			if !known {
				value, _ := p.arg(a, it, names...)
				choices = jinja.Alternatives(value)
				offered[names[0]] = choices
			}
			count = max(count, len(choices))
			return commandLine(choices[i%len(choices)])
		}))
	}
	commands := command.Agreed(variants)
	if len(commands) == 0 || p.flag(a, a.Task.CheckMode, p.store.Check) {
		return nil
	}
	on, own := p.delegate(a, it), p.store.Inventory.Hosts[a.Host]
	actions := make([]Action, len(commands))
	for i, c := range commands {
		host := cmp.Or(c.Via, on)
		if host == command.OwnHost {
			host = own
		}
		actions[i] = Action{c, host, host != own, it.doubt}
	}
	return actions
}

// commandLine returns a text, or a list of words, as far as it is known.
func commandLine(value jinja.Value) string {
	list, isList := value.(jinja.List)
	switch {
	case value == nil:
		return ""
	case !isList:
		return jinja.Draft(value)
	}
	words := make([]string, len(list))
	for i, word := range list {
		words[i] = "'" + strings.ReplaceAll(jinja.Draft(word), "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

// delegate returns the name of the host on which a task acts, as far as it is known.
func (p *Performer) delegate(a *Attempt, it item) string {
	for s := a.Task.DelegateTo; s != nil; s = s.Outer {
		value, _ := p.Eval.Resolve(s.Raw, it.scope)
		if value != (jinja.Omit{}) && value != jinja.Str("") {
			return jinja.Draft(value)
		}
	}
	return p.store.Inventory.Hosts[a.Host]
}
