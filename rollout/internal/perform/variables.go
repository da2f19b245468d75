package perform

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// arg works out an argument. It is nil if the task leaves it out.
func (p *Performer) arg(a *Attempt, it item, names ...string) (jinja.Value, jinja.Basis) {
	raw := a.Task.Arg(names...)
	if whole := a.Task.Arg(command.Line); raw == nil && whole != nil && a.Task.MakesGroups() {
		raw = whole // The arguments are one template.
		if mapping, basis := p.Eval.Freeze(whole, it.scope); jinja.IsKnown(mapping) {
			given, _ := mapping.(*jinja.Dict)
			if raw = given.First(names...); raw != nil {
				raw = jinja.Mark(raw, basis)
			}
		}
	}
	if raw == nil {
		return nil, jinja.Basis{}
	}
	value, basis := p.Eval.Resolve(raw, it.scope)
	if value == (jinja.Omit{}) {
		return nil, basis
	}
	return value, basis
}

// freeze works out the arguments, but for some, as variables that outlast the task.
func (p *Performer) freeze(a *Attempt, it item, except ...string) files.Vars {
	var frozen files.Vars
	for _, key := range a.Task.Args.Names() {
		if key == command.Line {
			frozen.Add(p.freezeMapping(a, it))
			continue
		}
		if slices.Contains(except, key) {
			continue
		}
		name, _ := p.Eval.Resolve(jinja.NewText(key), it.scope)
		text, known := jinja.Text(name)
		if !known {
			frozen.Add(files.Unread("the name of a variable at "+a.Task.Position.String(), "cannot be worked out"))
			continue
		}
		value, basis := p.Eval.Freeze(a.Task.Args.Raw(key), it.scope)
		if _, undefined := value.(jinja.Undefined); undefined {
			value = &jinja.Unknown{Doubt: jinja.DoubtOf(value)}
		}
		if value != nil && value != (jinja.Omit{}) {
			frozen.Set(text, jinja.Mark(p.oldBoolean(value), basis.With(jinja.Basis{Doubt: it.doubt})))
		}
	}
	return frozen
}

// freezeMapping reads arguments that are given as one template.
func (p *Performer) freezeMapping(a *Attempt, it item) files.Vars {
	value, basis := p.Eval.Freeze(a.Task.Arg(command.Line), it.scope)
	mapping, ok := value.(*jinja.Dict)
	if !ok {
		return files.Unread("what "+a.Task.Position.String()+" sets", "cannot be worked out")
	}
	var frozen files.Vars
	for _, name := range mapping.Names() {
		if raw := mapping.Raw(name); raw != nil {
			frozen.Set(name, jinja.Mark(raw, basis.With(jinja.Basis{Doubt: it.doubt})))
		}
	}
	return frozen
}

// oldBoolean turns "yes" into true, as old releases did when they set a variable.
func (p *Performer) oldBoolean(value jinja.Value) jinja.Value {
	text, _ := value.(jinja.Str)
	if !p.layout.Old || !slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(string(text))) {
		return value
	}
	truth, _ := jinja.ParseBool(text)
	return jinja.Bool(truth)
}

func (p *Performer) setFact(a *Attempt, it item) {
	set := p.freeze(a, it, "cacheable")
	a.set.Add(set)
	if a.Task.Loop != nil {
		a.Loop.Add(set)
	}
}

func (p *Performer) includeVars(a *Attempt, it item) error {
	read, found, err := p.readVars(a, it)
	switch {
	case err != nil && it.doubt.Weight == jinja.Certain:
		return err
	case !found:
		read = files.Unread("the file of variables at "+a.Task.Position.String(), "was not found")
	}
	for _, name := range read.Names() {
		a.included.Set(name, jinja.Mark(read.Values[name], jinja.Basis{Doubt: it.doubt}))
	}
	a.included.Unread = a.included.Unread.Or(read.Unread)
	return nil
}

// readVars reads what include_vars names.
func (p *Performer) readVars(a *Attempt, it item) (read files.Vars, found bool, err error) {
	if dir, _ := p.arg(a, it, "dir"); dir != nil {
		read, found, err = p.readVarsDir(a, it, jinja.Draft(dir))
	} else {
		read, found, err = p.readVarsFile(a, it)
	}
	name, _ := p.arg(a, it, "name")
	if name == nil || !found {
		return read, found, err
	}
	var mapping jinja.Value = &jinja.Unknown{Doubt: read.Unread, Presence: jinja.Present}
	if read.Unread.Weight == jinja.Certain {
		mapping = read.Dict()
	}
	var named files.Vars
	named.Set(jinja.Draft(name), mapping)
	return named, true, err
}

func (p *Performer) readVarsFile(a *Attempt, it item) (read files.Vars, found bool, err error) {
	name, basis := p.arg(a, it, "file", command.Line)
	if name == nil {
		return read, false, nil
	}
	read, found, err = a.Task.Place.FirstVars(p.store.Tree, jinja.List{name}, "vars")
	switch doubt := basis.Or(it.doubt); {
	case !found && jinja.IsKnown(name) && doubt.Weight == jinja.Certain:
		a.Failure = fmt.Sprintf("the file %q was not found", jinja.Printable(a.Task.Arg("file", command.Line), name, basis))
	case basis.Weight == jinja.Open:
		var offered files.Vars
		offered.Offer(read, basis.Doubt)
		read = offered
	}
	return read, found, err
}

func (p *Performer) readVarsDir(a *Attempt, it item, name string) (read files.Vars, found bool, err error) {
	tree := p.store.Tree
	dir, found := tree.Find(files.Folder, name, a.Task.Place.Dirs("vars")...)
	if !found {
		return read, false, nil
	}
	wanted := regexp.MustCompile("")
	if pattern, _ := p.arg(a, it, "files_matching"); pattern != nil {
		compiled, err := regexp.Compile(jinja.Draft(pattern))
		if err != nil {
			return read, false, nil //nolint:nilerr // Python may well take it, so the variables are just unknown.
		}
		wanted = compiled
	}
	paths, err := tree.Walk(dir, func(name string, kind files.Kind) bool {
		return kind == files.Folder || files.IsYAML(name) && wanted.MatchString(name)
	})
	for _, path := range paths {
		more, err := tree.Vars(path)
		if err != nil {
			return read, true, err
		}
		read.Add(more)
	}
	return read, true, err
}

// Enter reads, for a host, those of a play's vars_files whose names depend on it.
func (p *Performer) Enter(play *playbook.Play, host int) error {
	p.store.SetPlayed(host, nil)
	var layer *vars.Layer
	for _, raw := range play.HostFiles {
		value, _ := p.Eval.Resolve(raw, p.store.Scope(play.Place, host, nil))
		names := jinja.AsList(value)
		read, found, err := play.Place.FirstVars(p.store.Tree, names, "vars")
		if err != nil {
			return err
		}
		if !found {
			read = files.Unread("one of the vars_files of the play at "+play.Position.String(), "was not found")
		}
		layer = layer.With(read)
		p.store.SetPlayed(host, layer)
	}
	return nil
}
