package playbook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
)

// roleUse is one mention of a role.
type roleUse struct {
	at              yamldoc.Value
	name, tasksFrom string
	how             use
	// identity is equal for two listed uses when the second repeats the first.
	identity string
}

// roleCall reads the role of an import_role or an include_role.
func (r *reader) roleCall(c call, s scope, how use) error {
	return r.role(roleUse{at: c.at, name: c.arg("name", "role"), tasksFrom: c.arg("tasks_from"), how: how}, s)
}

// roleEntries reads a play's roles or a role's dependencies.
func (r *reader) roleEntries(list yamldoc.Value, outer scope) error {
	if !list.IsList() && !list.IsNull() {
		return list.Errorf(`expected a list of roles, each starting with "- ", but found %s`, list.Describe())
	}
	keywords := strings.Fields(roleKeywords + "role")
	for _, entry := range list.Items() {
		if err := r.count(entry, outer); err != nil {
			return err
		}
		fields := entry.Fields()
		parameters := slices.DeleteFunc(slices.Clone(fields), func(f yamldoc.Field) bool { return slices.Contains(keywords, f.Key.Text()) })
		s, err := r.inherit(outer.withVars(parameters), fields)
		if err != nil {
			return err
		}
		u := roleUse{
			at:       entry,
			name:     cmp.Or(entry.Text(), fields.Get("role").Text(), fields.Get("name").Text()),
			how:      listed,
			identity: fmt.Sprint(parameters.Canonical(), fields.Get("vars").Fields().Canonical(), fields.Get("when").Canonical(), tags(fields)),
		}
		if err := r.role(u, s); err != nil {
			return err
		}
	}
	return nil
}

// role appends a role's dependencies and then its tasks.
func (r *reader) role(u roleUse, s scope) error {
	if u.name == "" {
		return u.at.Errorf("the role has no name")
	}
	dirs := []string{filepath.Join(s.playbookDir, "roles"), s.playbookDir}
	if s.roleDir != "" {
		dirs = append(dirs, filepath.Dir(s.roleDir))
	}
	dir, ok := r.locate(u.at, u.name, isDir, dirs...)
	if !ok {
		return nil
	}
	// A role may bring in another of its own task files.
	tasksFrom := cmp.Or(u.tasksFrom, "main")
	s, ok, err := r.enter(u.at, filepath.Join(dir, "tasks", tasksFrom), s, u.how)
	if !ok {
		return err
	}
	s.roleName, s.roleDir, s.hiddenVars = u.name, dir, true
	s.depth++
	meta, err := r.roleDocument(dir, "meta")
	if err != nil {
		return err
	}
	if u.how == listed && !s.leftOut() {
		duplicates, _ := parseBool(meta.Fields().Get("allow_duplicates").Text())
		if r.roles[dir+u.identity] && !duplicates {
			return nil
		}
		r.roles[dir+u.identity] = true
	}
	if err := r.roleEntries(meta.Fields().Get("dependencies"), s); err != nil {
		return err
	}
	if _, ok := roleFile(dir, "meta", "argument_specs"); ok || !meta.Fields().Get("argument_specs").IsNull() {
		r.note(u.at, "the validation of the arguments of role %q is assumed to pass", u.name)
	}
	handlers, err := r.roleDocument(dir, "handlers")
	if err != nil {
		return err
	}
	r.nameHandlers(handlers, s)

	path, ok := roleFile(dir, "tasks", tasksFrom)
	if !ok && u.tasksFrom != "" {
		path, ok = r.locate(u.at, tasksFrom, isFile, filepath.Join(dir, "tasks"))
	}
	if !ok {
		return nil
	}
	return r.addFile(path, s)
}

// roleDocument returns the main file of one of a role's folders, or null.
func (r *reader) roleDocument(dir, folder string) (yamldoc.Value, error) {
	if path, ok := roleFile(dir, folder, "main"); ok {
		return r.load(path)
	}
	return yamldoc.Value{}, nil
}

func roleFile(dir, folder, name string) (string, bool) {
	for _, extension := range []string{".yml", ".yaml", ".json", ""} {
		if path := filepath.Join(dir, folder, name+extension); isFile(path) {
			return path, true
		}
	}
	return "", false
}
