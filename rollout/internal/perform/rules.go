package perform

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// Rules are what a task's keywords come to for a host.
type Rules struct {
	AnyErrorsFatal, IgnoreErrors, IgnoreUnreachable, RunOnce bool
	// OneHost is set if only the first host to reach the task runs it.
	OneHost bool
	// Fatal is set if one host's trouble fails the others.
	Fatal bool
}

// Rules works out a task's keywords.
func (p *Performer) Rules(a *Attempt) Rules {
	task := a.Task
	if task.IsHidden() {
		return Rules{}
	}
	r := Rules{
		AnyErrorsFatal:    p.anyErrorsFatal(a),
		IgnoreErrors:      p.flag(a, task.IgnoreErrors, false),
		IgnoreUnreachable: p.flag(a, task.IgnoreUnreachable, false),
		RunOnce:           p.flag(a, task.RunOnce, false),
	}
	r.OneHost = r.RunOnce || task.Kind == playbook.Pause || task.Kind == playbook.AddHost
	r.Fatal = (r.AnyErrorsFatal || r.OneHost) && !r.IgnoreErrors && !IsRawTemplate(task.IgnoreErrors)
	return r
}

// IsRawTemplate reports whether a keyword is a template on a task or a block. Ansible
// tests for a fatal step before it renders those, and so takes them for true.
func IsRawTemplate(s *playbook.Setting) bool { return s.IsTemplate() && !s.OnPlay }

func (p *Performer) anyErrorsFatal(a *Attempt) bool {
	setting := a.Task.AnyErrorsFatal
	if !setting.IsTemplate() {
		return p.flag(a, setting, p.layout.Config.AnyErrorsFatal)
	}
	ofPlay := Attempt{Turn: Turn{Host: vars.NoHost}, scope: p.store.Scope(&vars.Place{Play: a.Task.Place.Play}, vars.NoHost, nil)}
	return !setting.OnPlay || p.flag(&ofPlay, setting, p.layout.Config.AnyErrorsFatal)
}

// flag works out a keyword that is true or false.
func (p *Performer) flag(a *Attempt, setting *playbook.Setting, unset bool) bool {
	for s := setting; s != nil; s = s.Outer {
		if literal, ok := s.Raw.(jinja.Bool); ok {
			return bool(literal)
		}
		value, _ := p.Eval.Resolve(s.Raw, p.scope(a))
		truth, ok := jinja.ParseBool(value)
		switch {
		case value == jinja.Omit{}:
		case s.Key == "run_once" && s.IsTemplate() && jinja.IsKnown(value):
			return jinja.Truthy(value) // Ansible does not convert it, so "false" is true.
		case ok:
			return truth
		case a.Host != vars.NoHost || s.OnPlay:
			doubt := jinja.DoubtOf(value).Or(jinja.Doubt{Weight: jinja.Open, Subject: "it", Reason: "is neither true nor false"})
			p.notes.Caveat(s.Position, "%s is assumed to be unset, as %s", s.Key, doubt)
		}
	}
	return unset
}

// Throttle returns how many hosts run a task at once, or 0 for all.
func (p *Performer) Throttle(a *Attempt) int {
	if a.Task.Throttle == nil {
		return 0
	}
	value, _ := p.Eval.Resolve(a.Task.Throttle.Raw, p.scope(a))
	hosts, _ := strconv.Atoi(jinja.Draft(value)) // All at once is the cautious guess.
	return max(hosts, 0)
}

// Name is what Ansible prints for a task.
type Name struct {
	// Text is as written if the name cannot be rendered, or holds a secret.
	Text string
	// Could, if not nil, reports whether Ansible could print another text.
	Could func(text string) bool
}

// Name renders a task's name for a host.
func (p *Performer) Name(a *Attempt) Name {
	task := a.Task
	value, basis := p.Eval.Resolve(task.Title, p.scope(a))
	value, within := p.Eval.Show(value)
	if text, known := value.(jinja.Str); known && !basis.With(within).Secret {
		return Name{Text: secret.Text(task.Prefix() + string(text))}
	}
	if _, unknown := value.(*jinja.Unknown); unknown {
		p.notes.Add(task.Position, "the task's name is kept as written, as %s", jinja.DoubtOf(value))
	}
	return Name{Text: secret.Text(task.Name), Could: Resembles(task.Name)}
}

// Resembles returns a test of whether a name with templates could come to a text. It is
// nil if the name has none, or so little else that it could be anything.
func Resembles(written string) func(text string) bool {
	if !jinja.IsTemplate(written) {
		return nil
	}
	matches := jinja.Matcher(jinja.Sketch(written))
	parts := strings.SplitN(written, " : ", 2)
	if jinja.Matcher(jinja.Sketch(parts[len(parts)-1]))("") {
		return nil
	}
	return matches
}
