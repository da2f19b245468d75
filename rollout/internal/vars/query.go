package vars

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Query answers the lookups that need only the inventory or the names of files.
func (s *Scope) Query(plugin string, terms jinja.List, options *jinja.Dict) jinja.Value {
	switch {
	case plugin == "inventory_hostnames" && s.store.Inventory != nil:
		return s.hostnames(terms)
	case plugin == "first_found" && s.store.Tree != nil:
		return s.firstFound(terms, options)
	}
	return nil
}

func (s *Scope) hostnames(terms jinja.List) jinja.Value {
	var texts []string
	for _, term := range terms {
		text, ok := term.(jinja.Str)
		if !ok {
			return nil
		}
		texts = append(texts, string(text))
	}
	selection, err := s.store.Inventory.Select(inventory.ParsePattern(texts...), nil)
	if err != nil {
		return nil
	}
	return s.store.names(selection)
}

// firstFound gives the first file that exists. Where a name is unknown, it is one of
// the files that the name could mean, or else a later one.
func (s *Scope) firstFound(terms jinja.List, options *jinja.Dict) jinja.Value {
	var search fileSearch
	search.add(terms)
	if options != nil {
		search.add(options)
	}
	var choices []string
	var doubt jinja.Doubt
	for _, name := range search.names {
		found := s.place.Files(s.store.Tree, name, search.paths, "vars", "tasks", "files", "templates")
		choices = append(choices, found...)
		if _, unknown := name.(*jinja.Unknown); unknown && len(found) > 0 {
			doubt = doubt.Or(jinja.DoubtOf(name))
		} else if len(found) > 0 {
			break
		}
	}
	for i, path := range choices {
		choices[i] = s.store.Tree.Abs(path)
	}
	if doubt.Weight == jinja.Certain {
		return jinja.Strings(choices)
	}
	return jinja.List{&jinja.Unknown{Doubt: doubt, Presence: jinja.Present, Draft: jinja.Hole, Choices: choices}}
}

// fileSearch is the terms of first_found, which may be names, lists, or mappings
// with files and paths.
type fileSearch struct {
	names jinja.List
	paths []string
}

func (f *fileSearch) add(term jinja.Value) {
	switch term := term.(type) {
	case jinja.List:
		for _, item := range term {
			f.add(item)
		}
	case *jinja.Dict:
		names, _ := jinja.Unmark(term.Raw("files"))
		paths, _ := jinja.Unmark(term.Raw("paths"))
		f.names = append(f.names, itemsOf(names)...)
		for _, path := range itemsOf(paths) {
			f.paths = append(f.paths, jinja.Draft(path))
		}
	default:
		f.names = append(f.names, term)
	}
}

func itemsOf(v jinja.Value) jinja.List {
	if list, ok := v.(jinja.List); ok || v == nil {
		return list
	}
	return jinja.List{v}
}

// Dirs returns the folders in which a task seeks a file, given the folders of a role
// that hold its kind.
func (p *Place) Dirs(folders ...string) []string {
	var dirs []string
	within := func(base string) {
		for _, folder := range folders {
			dirs = append(dirs, filepath.Join(base, folder))
		}
		dirs = append(dirs, base)
	}
	for role := p.Role; role != nil; role = role.Parent {
		within(role.Dir)
	}
	within(filepath.Dir(p.File))
	within(p.Play.Dir)
	return dirs
}

// Files returns the file that a name means to a task or, if the name is unknown, all
// those that it could mean. It seeks them under each of paths, if there are any.
func (p *Place) Files(tree *files.Tree, name jinja.Value, paths []string, folders ...string) []string {
	dirs := p.Dirs(folders...)
	if len(paths) == 0 {
		return Candidates(tree, name, dirs)
	}
	var below []string
	for _, path := range paths {
		for _, dir := range dirs {
			below = append(below, tree.Join(dir, path))
		}
	}
	return Candidates(tree, name, below)
}

// FirstVars reads the first of some files of variables that exists. Where a name is
// unknown, so are the variables of all the files that it could mean.
func (p *Place) FirstVars(tree *files.Tree, names jinja.List, folder string) (read files.Vars, found bool, _ error) {
	var doubt jinja.Doubt
	for _, name := range names {
		paths := p.Files(tree, name, nil, folder)
		if len(paths) > 0 {
			found, doubt = true, doubt.Or(jinja.DoubtOf(name))
		}
		for _, path := range paths {
			vars, err := tree.Vars(path)
			if doubt.Weight == jinja.Certain {
				return vars, true, err
			}
			read.Add(vars.Blurred(doubt)) // A broken file is taken not to be the one.
		}
		if len(paths) > 0 && jinja.IsKnown(name) {
			break
		}
	}
	return read, found, nil
}

// Candidates returns the file that a name means in the first of dirs that has it or,
// if the name is unknown, all those that it could mean there.
func Candidates(tree *files.Tree, name jinja.Value, dirs []string) []string {
	u, unknown := name.(*jinja.Unknown)
	names := []string{jinja.Draft(name)}
	switch {
	case unknown && u.Choices != nil:
		names = u.Choices
	case unknown && u.Draft != "":
		return glob(tree, u.Draft, dirs)
	case !jinja.IsKnown(name):
		return nil
	}
	var paths []string
	for _, name := range names {
		path, found := tree.Find(files.File, strings.TrimSpace(name), dirs...)
		if found && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

var toGlob = strings.NewReplacer(jinja.Hole, "*", "*", `[*]`, "?", `[?]`, "[", `[[]`)

func glob(tree *files.Tree, draft string, dirs []string) []string {
	for _, dir := range dirs {
		paths := tree.Glob(dir, toGlob.Replace(strings.TrimSpace(draft)))
		paths = slices.DeleteFunc(paths, func(path string) bool { return !files.IsYAML(path) })
		if len(paths) > 0 {
			return paths
		}
	}
	return nil
}
