package playbook

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// finder seeks a file or a role.
type finder func(name string, s scope) (path string, found bool)

// findImport works out and seeks what an import or a role entry names, or tells why
// that cannot be done.
func (l *Layout) findImport(at yamldoc.Value, raw jinja.Value, s scope, find finder) (string, *Missing) {
	value, basis := l.resolve(raw, s)
	shown := jinja.Printable(raw, value, basis)
	name, known := jinja.Text(value)
	if !known {
		return "", &Missing{at.Position(), fmt.Sprintf("%q cannot be worked out: %s", shown, jinja.DoubtOf(value)), "give the value with -e"}
	}
	path, found := find(strings.TrimSpace(name), s)
	if found {
		return path, nil
	}
	return "", &Missing{at.Position(), notFound("the file", shown), "supply it"}
}

func notFound(what, name string) string {
	return fmt.Sprintf("%s %q was not found, so Ansible would stop", what, name)
}

// MissingRole returns what to say of a role that was not found.
func MissingRole(name string) (problem, remedy string) {
	return notFound("the role", name), "install it, or run from the folder whose ansible.cfg gives roles_path or collections_path"
}

func (l *Layout) findPlaybook(name string, s scope) (string, bool) {
	if path, found := l.Tree.Find(files.File, name, s.Play.Dir); found {
		return path, true
	}
	parts := strings.Split(name, ".")
	if len(parts) < 3 {
		return "", false
	}
	base := filepath.Join("ansible_collections", parts[0], parts[1], "playbooks", filepath.Join(parts[2:]...))
	return l.withEnding(base, l.collectionRoots(s)...)
}

func (l *Layout) withEnding(name string, dirs ...string) (string, bool) {
	for _, ending := range files.Endings {
		if path, found := l.Tree.Find(files.File, name+ending, dirs...); found {
			return path, true
		}
	}
	return "", false
}

// taskDirs returns the folders in which a file of tasks is sought: beside the file
// that names it and those that led there, in its role, and beside the playbook.
func (s scope) taskDirs() []string {
	dirs := []string{filepath.Dir(s.File)}
	if s.Role != nil {
		if s.handlers {
			dirs = append(dirs, filepath.Join(s.Role.Dir, "handlers"))
		}
		dirs = append(dirs, filepath.Join(s.Role.Dir, "tasks"), s.Role.Dir)
	}
	dirs = append(dirs, s.Play.Dir)
	for i := len(s.open) - 1; i >= 0; i-- {
		dirs = append(dirs, filepath.Dir(s.open[i]))
	}
	return append(dirs, filepath.Join(s.Play.Dir, "tasks"))
}

func (l *Layout) findTasks(name string, s scope) (string, bool) {
	if path, found := l.Tree.Find(files.File, name, filepath.Dir(s.File)); found { // as nearly all are
		return path, true
	}
	return l.Tree.Find(files.File, name, s.taskDirs()...)
}

// findRole returns the folder of a role.
func (l *Layout) findRole(name string, s scope) (string, bool) {
	if name == "" {
		return "", false
	}
	qualified := []string{name}
	for _, collection := range s.collections {
		qualified = append(qualified, collection+"."+name)
	}
	for _, full := range qualified {
		if dir, found := l.findInCollection(full, s); found {
			return dir, true
		}
	}
	dirs := with([]string{filepath.Join(s.Play.Dir, "roles")}, l.Config.RolesPath...)
	if s.Role != nil {
		dirs = append(dirs, filepath.Dir(s.Role.Dir))
	}
	dirs = append(dirs, s.Play.Dir, filepath.Join(l.store.Dir, "roles"), ".")
	return l.Tree.Find(files.Folder, name, dirs...)
}

func (l *Layout) findInCollection(name string, s scope) (string, bool) {
	parts := strings.Split(name, ".")
	if len(parts) < 3 || strings.Contains(name, "/") {
		return "", false
	}
	role := filepath.Join("roles", filepath.Join(parts[2:]...))
	dir, found := l.Tree.Find(files.Folder, filepath.Join("ansible_collections", parts[0], parts[1], role), l.collectionRoots(s)...)
	if found {
		return dir, true
	}
	// A collection's own repository can be tried without installing it.
	if root, name := l.checkout(s.Play.Dir); name == parts[0]+"."+parts[1] {
		return l.Tree.Find(files.Folder, role, root)
	}
	return "", false
}

// collectionRoots returns the folders that may hold "ansible_collections".
func (l *Layout) collectionRoots(s scope) []string {
	roots := []string{filepath.Join(s.Play.Dir, "collections"), filepath.Join(l.store.Dir, "collections")}
	for _, path := range l.Config.CollectionsPath {
		if filepath.Base(path) == "ansible_collections" {
			path = filepath.Dir(path)
		}
		roots = append(roots, path)
	}
	if root, _, within := strings.Cut(filepath.ToSlash(l.Tree.Abs(s.Play.Dir)), "/ansible_collections/"); within {
		roots = append(roots, filepath.FromSlash(root+"/"))
	}
	return roots
}

// checkout returns the folder and the name of the collection whose galaxy.yml lies in
// or just above a playbook's folder, if any.
func (l *Layout) checkout(dir string) (root, name string) {
	path, found := l.Tree.Find(files.File, "galaxy.yml", dir, filepath.Join(dir, ".."))
	if !found {
		return "", ""
	}
	document, _ := l.Tree.YAML(path) // Ansible itself never reads it.
	return filepath.Dir(path), document.Fields().Get("namespace").Text() + "." + document.Fields().Get("name").Text()
}

// collectionOf returns the collection that has a path in one of its folders, if any.
func collectionOf(path, folder string) string {
	const marker = "/ansible_collections/"
	path = filepath.ToSlash(path)
	i := strings.LastIndex(path, marker)
	if i < 0 {
		return ""
	}
	parts := strings.Split(path[i+len(marker):], "/")
	if len(parts) < 3 || parts[2] != folder {
		return ""
	}
	return parts[0] + "." + parts[1]
}
