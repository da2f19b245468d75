package playbook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/command"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

func (l *Layout) importTasks(c call, task *Task, s scope) error {
	name := task.Arg("file", command.Line)
	if name == nil {
		return c.at.Errorf("%s needs the name of a file", c.module)
	}
	path, missing := l.findImport(c.at, name, s, l.findTasks)
	if missing != nil {
		l.miss(*missing, s)
		return nil
	}
	if s.importing(path) {
		return c.at.Errorf("%s brings itself in, without end", path)
	}
	return l.addFile(&Block{}, path, s)
}

func (l *Layout) addFile(block *Block, path string, s scope) error {
	document, err := l.Tree.YAML(path)
	if err != nil {
		return err
	}
	s.File, s.open = path, with(s.open, path)
	return addBlock(block, s, l.list(document))
}

// oldInclude reads "include" as an import if it can be one. Either way, what it brings
// in takes its keywords.
func (l *Layout) oldInclude(fields yamldoc.Fields, c call, task *Task, s scope) error {
	l.meetOld(c.at)
	s.Params = s.Params.With(wordVars(task))
	name, literal := task.Arg("file", command.Line).(jinja.Str)
	static, given := jinja.ParseBool(jinja.Str(fields.Get("static").Text()))
	path, _ := l.findTasks(string(name), s)
	if literal && task.Loop == nil && (static || !given) && !s.importing(path) {
		return l.importTasks(c, task, s)
	}
	contents := s
	contents.when = nil
	task.Kind, task.Inert = IncludeTasks, false
	task.contents, task.Place.Params = &contents, s.Params
	l.add(task, s)
	return nil
}

// wordVars returns the variables that follow the path of an old include.
func wordVars(task *Task) files.Vars {
	var given files.Vars
	for _, name := range task.Args.Names() {
		if name != command.Line && name != "file" && name != "apply" {
			given.Set(name, task.Args.Raw(name))
		}
	}
	return given
}

// prepareInclude works out what the contents of an include inherit: what is around it
// and its apply, but none of its own keywords.
func (l *Layout) prepareInclude(fields yamldoc.Fields, c call, task *Task, outer scope) error {
	if task.Kind == IncludeRole && task.Arg("name", "role") == nil {
		return c.at.Errorf("%s needs the name of a role", c.module)
	}
	if task.Kind == IncludeTasks && task.Arg("file", command.Line) == nil {
		return c.at.Errorf("%s needs the name of a file", c.module)
	}
	// Old releases passed on the keywords that are now refused.
	var passed yamldoc.Fields
	for _, field := range fields {
		if key := field.Key.Text(); slices.Contains(taskKeywords, key) && !slices.Contains(includeKeywords, key) {
			l.reject(field.Key.Errorf("Ansible refuses %s on %s, and exits with status 4; put it under apply, or on a block around the include", key, task.Module))
			passed = append(passed, field)
		}
	}
	if task.Kind == IncludeTasks {
		outer.Params = outer.Params.With(wordVars(task))
	}
	outer.Params = outer.Params.With(ownVars(fields))
	task.Place.Params = outer.Params
	contents, err := l.inheritAll(outer, slices.Concat(passed, c.args.Get("apply").Fields()))
	task.contents = &contents
	return err
}

// Aim is what an include names, for one host.
type Aim struct {
	// Targets holds the one that it names or, if the name is not known, all that it
	// could mean.
	Targets []Target
	// Name is the value that names it, and Shown what may be printed of that.
	Name  jinja.Value
	Shown string
	Doubt jinja.Doubt
}

// Aim works out what an include names.
func (l *Layout) Aim(include *Task, scope *vars.Scope, eval *jinja.Evaluator) Aim {
	raw := include.Arg("file", command.Line)
	if include.Kind == IncludeRole {
		raw = include.Arg("name", "role")
	}
	if raw == nil {
		raw = jinja.Str("")
	}
	name, basis := eval.Resolve(raw, scope)
	aim := Aim{Name: name, Shown: strings.TrimSpace(jinja.Printable(raw, name, basis)), Doubt: basis.Or(jinja.DoubtOf(name))}
	if _, undefined := name.(jinja.Undefined); undefined && l.surveying {
		name = jinja.Sketch(jinja.Source(raw))
	}
	if include.Kind == IncludeTasks {
		for _, path := range vars.Candidates(l.Tree, name, include.contents.taskDirs()) {
			aim.Targets = append(aim.Targets, Target{Path: l.Tree.Join(".", path)})
		}
		return aim
	}
	role, _ := jinja.Text(name)
	dir, found := l.findRole(strings.TrimSpace(role), *include.contents)
	if !found {
		return aim
	}
	target := Target{Path: dir, Role: aim.Shown}
	target.choose(include, func(raw jinja.Value) (jinja.Value, jinja.Basis) {
		value, basis := eval.Resolve(raw, scope)
		aim.Doubt = aim.Doubt.Or(basis.Or(jinja.DoubtOf(value)))
		if !jinja.IsKnown(value) {
			aim.Name, aim.Shown = value, jinja.Source(raw)
		}
		return value, basis
	})
	if jinja.IsKnown(aim.Name) {
		aim.Targets = []Target{target}
	} else if raw := include.Arg("tasks_from"); raw != nil {
		from, _ := eval.Resolve(raw, scope)
		aim.Targets = l.entrances(target, from)
	}
	return aim
}

// entrances returns a role with each of the files that its tasks_from could mean.
func (l *Layout) entrances(role Target, from jinja.Value) []Target {
	var targets []Target
	dir := filepath.Join(role.Path, "tasks")
	for _, choice := range jinja.Alternatives(from) {
		name := jinja.Draft(choice)
		if !files.IsYAML(name) {
			name += ".y" + jinja.Hole
		}
		for _, path := range vars.Candidates(l.Tree, &jinja.Unknown{Draft: name}, []string{dir}) {
			role.tasksFrom, _ = filepath.Rel(dir, path) // Both are given from the same folder.
			targets = append(targets, role)
		}
	}
	return targets
}

// Contents is what an include brings in.
type Contents struct {
	Tasks   Row
	Missing []Missing
}

type inclusion struct {
	include *Task
	target  Target
}

// LeadsBack reports whether an include lies within its own target.
func (t *Task) LeadsBack(target Target) bool {
	path := target.Path
	if target.Role != "" {
		path = target.entrance()
	}
	return slices.Contains(t.contents.open, path)
}

// Include lays out what an include brings in, once for all hosts and batches.
func (l *Layout) Include(include *Task, target Target) (*Contents, error) {
	key := inclusion{include, target}
	return l.included.Get(key, func() (*Contents, error) { return l.layOut(include, target) })
}

func (l *Layout) layOut(include *Task, target Target) (*Contents, error) {
	s := *include.contents
	s.row, s.in, s.listing, s.sinceInclude = newRow(), Place{}, nil, len(s.open)
	if s.handlers { // No tag holds back what a handler includes.
		s.handlers, s.tags = false, with(s.tags, "always")
	}
	var err error
	if include.Kind == IncludeRole {
		public, _ := jinja.ParseBool(include.Arg("public"))
		err = l.role(roleUse{Target: target, at: include.at, public: public}, s)
	} else {
		err = l.addFile(&Block{}, target.Path, s)
	}
	err = cmp.Or(err, l.rejection())
	if err != nil {
		return nil, err
	}
	return &Contents{s.row.tasks, s.row.missing}, nil
}
