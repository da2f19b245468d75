package perform

import (
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// Notice is a task's call for handlers.
type Notice struct {
	// Topics are texts, or unknowns.
	Topics jinja.List
	// Doubt is why the task may not have run, and Change why it may have changed nothing.
	Doubt, Change jinja.Doubt
	// Assumed is set if the call rests on an assumed change, its own or an earlier one.
	Assumed bool
}

// byChange is the doubt about a group that a handler fills after an assumed change.
var byChange = jinja.Doubt{Weight: jinja.Slight, Subject: "a handler", Reason: "runs only where a task changes something"}

// Reaches returns why a handler may not be run. The hosts that are to be restarted are
// often grouped by one, and in an upgrade those are all that may have changed.
func (n Notice) Reaches(handler *playbook.Task) jinja.Doubt {
	if n.Change.Weight == jinja.Open && handler.MakesGroups() {
		return n.Doubt.Or(byChange)
	}
	return n.Doubt.Or(n.Change)
}

func (p *Performer) notify(a *Attempt) Notice {
	changed, doubt := p.changed(a)
	if !changed {
		return Notice{}
	}
	notice := Notice{Doubt: a.Doubt, Change: doubt, Assumed: doubt.Weight == jinja.Open}
	setting := a.Task.Notify
	if notice.Assumed {
		p.notes.Add(setting.Position, "the task is assumed to change something, and so to notify its handlers")
	}
	for it := range p.items(a) {
		value, _ := p.Eval.Resolve(setting.Raw, it.scope)
		for _, topic := range jinja.AsList(value) {
			if !jinja.IsKnown(topic) {
				p.notes.Add(setting.Position, "every handler whose name fits is assumed to be notified, as %s", jinja.DoubtOf(topic))
				notice.Change, notice.Assumed = notice.Change.Or(jinja.DoubtOf(topic)), true
			}
			if topic != (jinja.None{}) && topic != (jinja.Omit{}) {
				notice.Topics = append(notice.Topics, topic)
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
		return jinja.Printable(raw, value, jinja.Basis{})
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
