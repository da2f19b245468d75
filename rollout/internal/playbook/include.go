package playbook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
)

// use is the way in which a file or a role is brought in.
type use uint8

const (
	imported use = iota
	included
	// listed is a role under a play's roles or another role's dependencies.
	listed
)

// include appends the contents of the include that ends the row. They inherit
// from around it and from its apply, not from its own keywords.
func (r *reader) include(fields yamldoc.Fields, c call, outer scope) error {
	for _, field := range fields {
		if key := field.Key.Text(); key == "loop" || strings.HasPrefix(key, "with_") {
			r.note(field.Key, "the loop on an include is assumed to make one pass")
		}
	}
	s, err := r.inherit(outer.withVars(fields.Get("vars").Fields()), c.args.Get("apply").Fields())
	if err != nil {
		return err
	}
	start := len(r.play.Tasks)
	if builtin(c.module) == "include_role" {
		err = r.roleCall(c, s, included)
	} else {
		err = r.taskFile(c, s, included)
	}
	r.play.Tasks[start-1].Contents = len(r.play.Tasks) - start
	return err
}

// nameIncluded makes known the tasks of an include that is left out, so that to
// name one is no mistake.
func (r *reader) nameIncluded(fields yamldoc.Fields, c call, outer scope) {
	aside := newReader()
	aside.documents, aside.entries = r.documents, r.entries
	aside.play, aside.roles = &Play{Tasks: make([]Task, 1)}, map[string]bool{}
	_ = aside.include(fields, c, outer) // Ansible never opens these files, so they may be broken.
	r.entries = aside.entries
	for _, name := range aside.book.TaskNames {
		r.addName(name)
	}
}

// taskFile reads the file of an import_tasks or an include_tasks.
func (r *reader) taskFile(c call, s scope, how use) error {
	name := cmp.Or(c.arg("file"), c.free)
	if name == "" {
		return c.at.Errorf("%s needs the name of a file", c.module)
	}
	dirs := []string{filepath.Dir(c.at.Position().File), s.playbookDir}
	if s.roleDir != "" {
		dirs = append(dirs, filepath.Join(s.roleDir, "tasks"), s.roleDir)
	}
	path, ok := r.locate(c.at, name, isFile, dirs...)
	if !ok {
		return nil
	}
	s, ok, err := r.enter(c.at, path, s, how)
	if !ok {
		return err
	}
	return r.addFile(path, s)
}

func (r *reader) addFile(path string, s scope) error {
	document, err := r.load(path)
	if err != nil {
		return err
	}
	return r.addBlock(s, document)
}

// enter opens a file or a role, unless it is open already. That is an error for
// an import, but usual for an include: it is how playbooks retry.
func (r *reader) enter(at yamldoc.Value, path string, s scope, how use) (_ scope, ok bool, _ error) {
	switch {
	case how == included && slices.Contains(s.open, path):
		r.note(at, "the include leads back to itself, and is assumed to hold no tasks the second time")
		return s, false, nil
	case how == included:
		s.sinceInclude = len(s.open)
	case s.importing(path):
		return s, false, at.Errorf("%s brings itself in, without end", path)
	}
	s.open = with(s.open, path)
	return s, true, nil
}
