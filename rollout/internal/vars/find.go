package vars

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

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
			read.Offer(vars, doubt) // A broken file is taken not to be the one.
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
	var paths []string
	for _, name := range jinja.Alternatives(name) {
		if u, unknown := name.(*jinja.Unknown); unknown && u.Draft != "" {
			paths = append(paths, Matches(tree, u.Draft, dirs, files.IsYAML)...)
		} else if path, found := tree.Find(files.File, strings.TrimSpace(jinja.Draft(name)), dirs...); found {
			paths = append(paths, path)
		}
	}
	return prose.Distinct(paths)
}

var toGlob = strings.NewReplacer(jinja.Hole, "*", "*", `[*]`, "?", `[?]`, "[", `[[]`)

// Matches returns the wanted files that a draft of a name could mean, in the first of dirs
// that has any.
func Matches(tree *files.Tree, draft string, dirs []string, wanted func(path string) bool) []string {
	for _, dir := range dirs {
		paths := tree.Glob(dir, toGlob.Replace(strings.TrimSpace(draft)))
		paths = slices.DeleteFunc(paths, func(path string) bool { return !wanted(path) })
		if len(paths) > 0 {
			return paths
		}
	}
	return nil
}
