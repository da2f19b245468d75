package files

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Vars is a set of variables. The zero Vars is empty.
type Vars struct {
	// Values holds the raw values by name.
	Values map[string]jinja.Value
	// Unread tells of something that could not be read, and may hold more.
	Unread jinja.Doubt
}

// VarsOf returns the variables that the entries of a mapping define.
func VarsOf(fields yamldoc.Fields) Vars {
	var vars Vars
	for _, field := range fields {
		vars.Set(field.Key.Text(), jinja.FromYAML(field.Value))
	}
	return vars
}

// Unread returns the variables of something that is not read, for a reason such as
// "is encrypted".
func Unread(subject, reason string) Vars {
	return Vars{Unread: jinja.Doubt{Weight: jinja.Slight, Subject: subject, Reason: reason}}
}

// IsEmpty reports whether there is nothing to look up or to doubt.
func (v Vars) IsEmpty() bool { return len(v.Values) == 0 && v.Unread.Weight == jinja.Certain }

// Names returns those of the variables, sorted.
func (v Vars) Names() []string { return slices.Sorted(maps.Keys(v.Values)) }

// Dict returns the variables as one mapping.
func (v Vars) Dict() *jinja.Dict {
	mapping := &jinja.Dict{}
	for _, name := range v.Names() {
		mapping.Set(jinja.Str(name), v.Values[name])
	}
	return mapping
}

// Set defines a variable.
func (v *Vars) Set(name string, value jinja.Value) {
	if v.Values == nil {
		v.Values = map[string]jinja.Value{}
	}
	v.Values[name] = value
}

// Add defines other variables, which replace those of the same name.
func (v *Vars) Add(other Vars) {
	if v.Values == nil && len(other.Values) > 0 {
		v.Values = make(map[string]jinja.Value, len(other.Values))
	}
	maps.Copy(v.Values, other.Values)
	v.Unread = v.Unread.Or(other.Unread)
}

// Offer makes unknown the variables that another set may define, and keeps its values
// among their choices.
func (v *Vars) Offer(other Vars, doubt jinja.Doubt) {
	for name, value := range other.Values {
		v.Set(name, jinja.Offer(doubt, v.Values[name], value))
	}
	v.Unread = v.Unread.Or(other.Unread)
}

// Endings are those that a file of variables or tasks may have, in the order in
// which they are tried.
var Endings = []string{".yml", ".yaml", ".json", ""}

// IsYAML reports whether a file's name has one of the endings, and not none.
func IsYAML(name string) bool {
	return filepath.Ext(name) != "" && slices.Contains(Endings, filepath.Ext(name))
}

// Vars reads a file of variables, or all those in a folder. The caller must not
// change them.
func (t *Tree) Vars(path string) (Vars, error) {
	return t.vars.Get(path, func() (Vars, error) {
		if t.Kind(path) == Folder {
			return t.folderVars(path)
		}
		return t.fileVars(path)
	})
}

func (t *Tree) fileVars(path string) (Vars, error) {
	document, err := t.parse(path)
	switch {
	case errors.Is(err, ErrEncrypted):
		return Unread(path, "is encrypted"), nil
	case err != nil:
		return Vars{}, err
	case document.IsScalar():
		return Vars{}, document.Errorf(`variables must be a mapping, with each written as "name: value"`)
	case document.IsList():
		return Vars{}, document.Errorf("variables must be a mapping, not a list")
	}
	return VarsOf(document.Fields()), nil
}

func (t *Tree) folderVars(dir string) (Vars, error) {
	paths, err := t.Walk(dir, func(name string, kind Kind) bool {
		ending := filepath.Ext(name)
		return ending == "" || kind == File && slices.Contains(Endings, ending)
	})
	var all Vars
	for _, path := range paths {
		vars, err := t.Vars(path)
		if err != nil {
			return Vars{}, err
		}
		all.Add(vars)
	}
	return all, err
}

// Dir is a folder that may hold variables by name, such as group_vars.
type Dir struct {
	Tree *Tree
	Path string
}

// Names returns the names for which the folder has variables.
func (d Dir) Names() []string {
	entries, _ := d.Tree.List(d.Path) // Most such folders do not exist.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry
		if ending := filepath.Ext(entry); slices.Contains(Endings, ending) {
			names[i] = strings.TrimSuffix(entry, ending)
		}
	}
	return names
}

// Vars reads the folder or the file that goes by a name, if there is one.
func (d Dir) Vars(name string) (Vars, error) {
	entries, _ := d.Tree.List(filepath.Join(d.Path, filepath.Dir(name)))
	for _, ending := range []string{"", ".yml", ".yaml", ".json"} {
		if _, found := slices.BinarySearch(entries, filepath.Base(name)+ending); !found {
			continue
		}
		path := filepath.Join(d.Path, name+ending)
		if kind := d.Tree.Kind(path); kind == File || kind == Folder {
			return d.Tree.Vars(path)
		}
	}
	return Vars{}, nil
}
