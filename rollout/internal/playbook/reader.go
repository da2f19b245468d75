package playbook

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/suggest"
)

type reader struct {
	book      Playbook
	extraVars map[string]yamldoc.Value
	documents map[string]yamldoc.Value
	noted     map[Note]bool
	named     map[string]bool
	entries   int

	// The play being read, and the roles it has had.
	play  *Play
	roles map[string]bool
}

// Read reads the playbook at path. Each of extraVars is what ansible-playbook
// takes after -e.
func Read(path string, extraVars ...string) (*Playbook, error) {
	r := newReader()
	for _, text := range extraVars {
		if err := r.addExtraVars(text); err != nil {
			return nil, err
		}
	}
	if err := r.playbook(path, scope{}); err != nil {
		return nil, err
	}
	return &r.book, nil
}

func newReader() *reader {
	return &reader{
		extraVars: map[string]yamldoc.Value{},
		documents: map[string]yamldoc.Value{},
		noted:     map[Note]bool{},
		named:     map[string]bool{},
	}
}

// load parses a file once, however often it is used.
func (r *reader) load(path string) (yamldoc.Value, error) {
	if document, ok := r.documents[path]; ok {
		return document, nil
	}
	text, err := input.ReadFile(path)
	if err != nil {
		return yamldoc.Value{}, err
	}
	document, err := yamldoc.Parse(path, text)
	r.documents[path] = document
	return document, err
}

// count enforces the limits at each entry.
func (r *reader) count(entry yamldoc.Value, s scope) error {
	if r.entries++; r.entries > MaxEntries {
		return entry.Errorf("the playbook expands to more than the limit of %d entries", MaxEntries)
	}
	if s.depth > MaxDepth {
		return entry.Errorf("blocks, imports and roles nest deeper than the limit of %d", MaxDepth)
	}
	return nil
}

func (r *reader) note(at yamldoc.Value, format string, args ...any) {
	note := Note{at.Position(), fmt.Sprintf(format, args...)}
	if !r.noted[note] {
		r.noted[note] = true
		r.book.Notes = append(r.book.Notes, note)
	}
}

// noteUnknown keeps a mistyped keyword from going unnoticed. It is no error,
// because a later Ansible may know it.
func (r *reader) noteUnknown(key yamldoc.Value, known []string) {
	r.note(key, "unknown keyword %s%s is assumed to change nothing", key.Describe(), suggest.Hint(key.Text(), known))
}

func (r *reader) addName(name string) {
	if !r.named[name] {
		r.named[name] = true
		r.book.TaskNames = append(r.book.TaskNames, name)
	}
}

// locate finds the file or role that name refers to, in the first of dirs that
// has it. If there is none, it notes that the thing is taken to be empty.
func (r *reader) locate(at yamldoc.Value, name string, wanted func(string) bool, dirs ...string) (string, bool) {
	if isTemplate(name) {
		r.note(at, "%q is a template, and is assumed to hold no tasks", name)
		return "", false
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, name)
		if filepath.IsAbs(name) {
			path = filepath.Clean(name)
		}
		if wanted(path) {
			return path, true
		}
	}
	r.note(at, "%q was not found, and is assumed to hold no tasks", name)
	return "", false
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// builtin returns the short name of one of Ansible's own modules.
func builtin(module string) string {
	return strings.TrimPrefix(strings.TrimPrefix(module, "ansible.builtin."), "ansible.legacy.")
}

// with appends to a list that others may share.
func with[T any](list []T, item T) []T { return append(slices.Clip(list), item) }
