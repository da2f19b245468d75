package playbook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// Target is what an import, an include or a role entry brings in.
type Target struct {
	// Path is a file of tasks, or the folder of a role.
	Path string
	// Role is the name by which a role was asked for.
	Role string
	// These choose files of the role other than "main".
	tasksFrom, varsFrom, defaultsFrom, handlersFrom string
	// shownFrom is what may be printed of tasksFrom.
	shownFrom string
}

// entrance tells one use of a role from another, since a role may bring in another of
// its own task files.
func (t Target) entrance() string { return filepath.Join(t.Path, "tasks", cmp.Or(t.tasksFrom, "main")) }

// roleUse is one mention of a role.
type roleUse struct {
	Target
	at yamldoc.Value
	// public gives its variables to the whole play.
	public bool
	// identity is empty for a role that runs however often it is named.
	identity string
}

// locateRole finds the role that an entry or an import names, or tells why not.
func (l *Layout) locateRole(at yamldoc.Value, raw jinja.Value, s scope) (Target, *Missing) {
	dir, missing := l.findImport(at, raw, s, l.findRole)
	value, basis := l.resolve(raw, s)
	name := jinja.Printable(raw, value, basis)
	if _, known := jinja.Text(value); missing != nil && known {
		missing.Problem, missing.Remedy = MissingRole(name)
	}
	return Target{Path: dir, Role: strings.TrimSpace(name)}, missing
}

func entryName(entry yamldoc.Value) jinja.Value {
	return jinja.NewText(cmp.Or(entry.Text(), entry.Fields().Get("role").Text(), entry.Fields().Get("name").Text()))
}

// exposeRoles gives a play the variables of the roles that it lists, which even the
// imports before them see.
func (l *Layout) exposeRoles(list yamldoc.Value, s scope) error {
	for _, entry := range list.Items() {
		target, missing := l.locateRole(entry, entryName(entry), s)
		if missing != nil {
			continue
		}
		if err := l.expose(target, s); err != nil {
			return err
		}
	}
	return nil
}

// expose gives a play the variables of a role and of its dependencies.
func (l *Layout) expose(target Target, s scope) error {
	key := fmt.Sprint(target.Path, "\x00", target.varsFrom, "\x00", target.defaultsFrom)
	if s.play.exposed[key] {
		return nil
	}
	s.play.exposed[key] = true
	role, err := l.readRole(target)
	if err != nil {
		return err
	}
	if err := l.exposeRoles(role.dependencies(), role.enter(s)); err != nil {
		return err
	}
	s.Play.Defaults.Add(role.defaults)
	s.Play.RoleVars.Add(role.vars)
	s.Play.RoleNames = append(s.Play.RoleNames, role.name)
	return nil
}

// roleFiles is what a role holds besides tasks and handlers.
type roleFiles struct {
	name, dir, collection string
	meta                  yamldoc.Fields
	defaults, vars        files.Vars
}

func (l *Layout) readRole(target Target) (*roleFiles, error) {
	role := &roleFiles{name: target.Role, dir: target.Path, collection: collectionOf(l.Tree.Abs(target.Path), "roles")}
	switch {
	case role.collection != "" && !strings.HasPrefix(role.name, role.collection+"."):
		role.name = role.collection + "." + filepath.Base(role.name)
	case filepath.IsAbs(role.name):
		role.name = filepath.Base(role.name)
	}
	meta, err := l.roleDocument(target.Path, "meta", "")
	if err != nil {
		return nil, err
	}
	role.meta = meta.Fields()
	role.defaults, err = l.roleVars(target.Path, "defaults", target.defaultsFrom)
	if err != nil {
		return nil, err
	}
	role.vars, err = l.roleVars(target.Path, "vars", target.varsFrom)
	return role, err
}

func (r *roleFiles) dependencies() yamldoc.Value { return r.meta.Get("dependencies") }

// enter returns the scope within the role.
func (r *roleFiles) enter(s scope) scope {
	s.Role = &vars.Role{Name: r.name, Dir: r.dir, Collection: r.collection, Parent: s.Role}
	s.Defaults, s.RoleVars = s.Defaults.With(r.defaults), s.RoleVars.With(r.vars)
	s.collections = append(texts(r.meta.Get("collections")), s.collections...)
	if r.collection != "" {
		s.collections = append([]string{r.collection}, s.collections...)
	}
	s.depth++
	return s
}

func (l *Layout) roleFile(dir, folder, name string) (string, bool) {
	return l.withEnding(cmp.Or(name, "main"), filepath.Join(dir, folder))
}

// roleDocument returns a file of one of a role's folders, or null.
func (l *Layout) roleDocument(dir, folder, name string) (yamldoc.Value, error) {
	if path, found := l.roleFile(dir, folder, name); found {
		return l.Tree.YAML(path)
	}
	return yamldoc.Value{}, nil
}

func (l *Layout) roleVars(dir, folder, name string) (files.Vars, error) {
	return files.Dir{Tree: l.Tree, Path: filepath.Join(dir, folder)}.Vars(cmp.Or(name, "main"))
}

// roleEntries reads a play's roles or a role's dependencies.
func (l *Layout) roleEntries(list yamldoc.Value, outer scope) error {
	if !list.IsList() && !list.IsNull() {
		return list.Errorf(`expected a list of roles, each starting with "- ", but found %s`, list.Describe())
	}
	for _, entry := range list.Items() {
		if err := l.roleEntry(entry, outer); err != nil {
			return err
		}
	}
	return nil
}

func (l *Layout) roleEntry(entry yamldoc.Value, outer scope) error {
	if err := l.count(entry, outer); err != nil {
		return err
	}
	name := entryName(entry)
	if name == jinja.Str("") {
		return entry.Errorf("the role has no name")
	}
	fields := entry.Fields()
	parameters := slices.DeleteFunc(slices.Clone(fields), func(f yamldoc.Field) bool { return slices.Contains(roleKeywords, f.Key.Text()) })
	outer.Params = outer.Params.With(files.VarsOf(parameters))
	s, err := l.inheritAll(outer, fields)
	if err != nil {
		return err
	}
	target, missing := l.locateRole(entry, name, s)
	if missing != nil {
		l.miss(*missing, s)
		return nil
	}
	tags := slices.Sorted(slices.Values(l.tags(fields.Get("tags"), s)))
	identity := fmt.Sprint(target.Path, parameters.Canonical(), fields.Get("vars").Canonical(), fields.Get("when").Canonical(), tags)
	return l.role(roleUse{Target: target, at: entry, identity: identity}, s)
}

// miss records that a role or a file is absent. It could have defined any name.
func (l *Layout) miss(missing Missing, s scope) {
	s.row.missing = append(s.row.missing, missing)
	s.Play.Defaults.Add(files.Unread("what "+missing.Position.String()+" names", "was not read"))
}

func (l *Layout) importRole(c call, task *Task, s scope) error {
	name := task.Arg("name", "role")
	if name == nil {
		return c.at.Errorf("%s needs the name of a role", c.module)
	}
	target, missing := l.locateRole(c.at, name, s)
	if missing != nil {
		l.miss(*missing, s)
		return nil
	}
	target.choose(task, func(raw jinja.Value) (jinja.Value, jinja.Basis) { return l.resolve(raw, s) })
	return l.role(roleUse{Target: target, at: c.at, public: true}, s)
}

// choose reads the arguments that pick a role's files.
func (t *Target) choose(task *Task, resolve func(raw jinja.Value) (jinja.Value, jinja.Basis)) {
	from := func(name string) (file, shown string) {
		raw := task.Arg(name)
		value, basis := resolve(raw)
		if value == nil || value == (jinja.Omit{}) {
			return "", ""
		}
		return jinja.Draft(value), jinja.Printable(raw, value, basis)
	}
	t.tasksFrom, t.shownFrom = from("tasks_from")
	t.varsFrom, _ = from("vars_from")
	t.defaultsFrom, _ = from("defaults_from")
	t.handlersFrom, _ = from("handlers_from")
}

// role appends a role's dependencies and then its tasks.
func (l *Layout) role(u roleUse, outer scope) error {
	entrance := u.entrance()
	if outer.importing(entrance) {
		return u.at.Errorf("%s brings itself in, without end", entrance)
	}
	outer.open = with(outer.open, entrance)
	role, err := l.readRole(u.Target)
	if err != nil {
		return err
	}
	if u.public {
		if err := l.expose(u.Target, outer); err != nil {
			return err
		}
	}
	s := role.enter(outer)
	if repeats, _ := jinja.ParseBool(jinja.Str(role.meta.Get("allow_duplicates").Text())); u.identity != "" && !repeats {
		if s.row.settled[u.identity] {
			return nil
		}
		// Under a condition, only the run can tell whether a host has had the role.
		s.row.settled[u.identity] = len(s.when) == 0 && l.selects(s.tags)
		s.listing = &Listing{u.identity}
	}
	if err := l.roleEntries(role.dependencies(), s); err != nil {
		return err
	}
	if err := l.borrow(role, outer, &s); err != nil {
		return err
	}
	if _, ok := l.roleFile(u.Path, "meta", "argument_specs"); ok || !role.meta.Get("argument_specs").IsNull() {
		l.Notes.Add(u.at.Position(), "the validation of the arguments of role %q is assumed to pass", role.name)
	}
	if err := l.roleHandlers(u, s); err != nil {
		return err
	}
	path, found := l.roleFile(u.Path, "tasks", u.tasksFrom)
	if !found && u.tasksFrom != "" {
		l.miss(Missing{u.at.Position(), fmt.Sprintf("the role %q has no tasks_from %q", role.name, u.shownFrom), "supply it"}, s)
	}
	if !found {
		return nil
	}
	return l.addFile(&Block{IsRole: true}, path, s)
}

// borrow lays the variables of a role's dependencies, at any depth, under its own.
func (l *Layout) borrow(role *roleFiles, outer scope, s *scope) error {
	if len(role.dependencies().Items()) == 0 {
		return nil
	}
	// They are collected as they would be for a play that listed only them.
	aside := *s
	aside.play, aside.Play = &Play{exposed: map[string]bool{}}, &vars.Play{Dir: s.Play.Dir, Own: s.Play.Own}
	if err := l.exposeRoles(role.dependencies(), aside); err != nil {
		return err
	}
	s.Defaults = outer.Defaults.With(aside.Play.Defaults.Vars).With(role.defaults)
	s.RoleVars = outer.RoleVars.With(aside.Play.RoleVars.Vars).With(role.vars)
	return nil
}

func (l *Layout) roleHandlers(u roleUse, s scope) error {
	path, found := l.roleFile(u.Path, "handlers", u.handlersFrom)
	if !found || s.play.handled[path] {
		return nil
	}
	s.play.handled[path] = true
	handlers, err := l.Tree.YAML(path)
	if err != nil {
		return err
	}
	s.File = path
	return l.addHandlers(handlers, s)
}
