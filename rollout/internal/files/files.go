// Package files gives the files of an Ansible project, from the operating system
// or from an [fs.FS], and reads each only once.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/model"
)

// Tree is a file system with a current folder. It may be used from many goroutines.
type Tree struct {
	// fsys is nil for the operating system. Its root is the current folder.
	fsys    fs.FS
	current string

	kinds     Memo[string, Kind]
	listings  Memo[string, []string]
	globs     Memo[[2]string, []string]
	vars      Memo[string, Vars]
	documents Memo[string, yamldoc.Value]
}

// OS returns the operating system's files.
func OS() *Tree {
	current, _ := os.Getwd() // Without it, paths just stay as they are.
	return &Tree{current: current}
}

// Of returns the files of fsys, which no path leads out of.
func Of(fsys fs.FS) *Tree { return &Tree{fsys: fsys, current: string(filepath.Separator)} }

// IsOS reports whether the tree is the operating system's.
func (t *Tree) IsOS() bool { return t.fsys == nil }

// Abs returns a path from the root.
func (t *Tree) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(t.current, path)
}

// Join returns the path of name as seen from dir. A path within the current folder
// is given from there, so that a file has one name in every message.
func (t *Tree) Join(dir, name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	if relative, err := filepath.Rel(t.current, name); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Clean(name)
}

// inFS returns the name of a path in t.fsys.
func (t *Tree) inFS(path string) string { return filepath.ToSlash(t.Join(".", path)) }

// Kind is what lies at a path.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	File
	Folder
	// Special is a pipe or a device, which is read only if the user names it.
	Special
)

// Kind tells what lies at a path.
func (t *Tree) Kind(path string) Kind {
	kind, _ := t.kinds.Get(path, func() (Kind, error) {
		info, err := t.stat(path)
		switch {
		case err != nil:
			return Missing, err
		case info.IsDir():
			return Folder, nil
		case info.Mode().IsRegular():
			return File, nil
		}
		return Special, nil
	})
	return kind
}

// Size returns that of a file, or 0 if there is none.
func (t *Tree) Size(path string) int64 {
	info, err := t.stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (t *Tree) stat(path string) (fs.FileInfo, error) {
	if t.IsOS() {
		return os.Stat(t.Abs(path))
	}
	return fs.Stat(t.fsys, t.inFS(path))
}

// Find returns the path of name in the first of dirs where it is of that kind.
func (t *Tree) Find(kind Kind, name string, dirs ...string) (string, bool) {
	for _, dir := range dirs {
		if path := t.Join(dir, name); t.Kind(path) == kind {
			return path, true
		}
	}
	return "", false
}

// List returns the names in a folder, in order, without hidden files and editors'
// backups. The caller must not change them.
func (t *Tree) List(dir string) ([]string, error) {
	return t.listings.Get(dir, func() ([]string, error) {
		entries, err := t.readDir(dir)
		if err != nil {
			return nil, located(dir, err)
		}
		var names []string
		for _, entry := range entries {
			if name := entry.Name(); !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, "~") {
				names = append(names, name)
			}
		}
		return names, nil
	})
}

func (t *Tree) readDir(dir string) ([]fs.DirEntry, error) {
	if t.IsOS() {
		return os.ReadDir(t.Abs(dir))
	}
	return fs.ReadDir(t.fsys, t.inFS(dir))
}

// MaxDepth is how deep the folders of inventories and variables may nest.
const MaxDepth = 10

// Walk returns the files in and below a folder, in order of name. It leaves out
// the files and folders that wanted refuses.
func (t *Tree) Walk(dir string, wanted func(name string, kind Kind) bool) ([]string, error) {
	return t.walk(dir, wanted, MaxDepth)
}

func (t *Tree) walk(dir string, wanted func(string, Kind) bool, depth int) ([]string, error) {
	if depth == 0 {
		return nil, located(dir, fmt.Errorf("folders nest deeper than the limit of %d", MaxDepth))
	}
	names, err := t.List(dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range names {
		path := filepath.Join(dir, name)
		switch kind := t.Kind(path); {
		case !wanted(name, kind):
		case kind == File:
			paths = append(paths, path)
		case kind == Folder:
			below, err := t.walk(path, wanted, depth-1)
			if err != nil {
				return nil, err
			}
			paths = append(paths, below...)
		}
	}
	return paths, nil
}

// Glob returns the files that match a pattern, as seen from dir.
func (t *Tree) Glob(dir, pattern string) []string {
	paths, _ := t.globs.Get([2]string{dir, pattern}, func() ([]string, error) { return t.glob(dir, pattern), nil })
	return slices.Clone(paths)
}

func (t *Tree) glob(dir, pattern string) []string {
	var matches []string
	if path := t.Join(dir, pattern); t.IsOS() {
		matches, _ = filepath.Glob(t.Abs(path)) // A malformed pattern matches nothing.
	} else {
		matches, _ = fs.Glob(t.fsys, t.inFS(path))
	}
	var paths []string
	for _, path := range matches {
		if t.Kind(path) == File {
			paths = append(paths, t.Join(".", path))
		}
	}
	return paths
}

// Text reads a file. Its errors are of type [*model.ReadError].
func (t *Tree) Text(path string) (string, error) {
	file, err := t.open(path)
	if err != nil {
		return "", located(path, err)
	}
	defer file.Close() //nolint:errcheck // nothing was written
	text, err := input.Read(file)
	if problem, ok := errors.AsType[*model.ReadError](err); ok {
		problem.File = path
	}
	return text, err
}

func (t *Tree) open(path string) (fs.File, error) {
	if t.IsOS() {
		return os.Open(t.Abs(path))
	}
	return t.fsys.Open(t.inFS(path))
}

// ErrEncrypted is the cause of the error for a file that Ansible Vault has encrypted.
var ErrEncrypted = errors.New("the file is encrypted")

// CheckPlain returns an error if the text of a file is encrypted.
func CheckPlain(path, text string) error {
	if strings.HasPrefix(text, "$ANSIBLE_VAULT;") {
		return located(path, ErrEncrypted)
	}
	return nil
}

// YAML reads a YAML or JSON file.
func (t *Tree) YAML(path string) (yamldoc.Value, error) {
	return t.documents.Get(path, func() (yamldoc.Value, error) { return t.parse(path) })
}

func (t *Tree) parse(path string) (yamldoc.Value, error) {
	text, err := t.Text(path)
	if err == nil {
		err = CheckPlain(path, text)
	}
	if err != nil {
		return yamldoc.Value{}, err
	}
	return ParseYAML(path, text)
}

func located(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // or the message would name the file twice
	}
	return &model.ReadError{Position: model.Position{File: path}, Err: err}
}
