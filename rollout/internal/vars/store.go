package vars

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Store holds the variables of one run. It is for one goroutine.
type Store struct {
	Settings
	// Inventory is nil while a playbook is only being read.
	Inventory *inventory.Live
	// Progress is nil until a play has selected its hosts.
	Progress Progress
	// Err is the first mistake found in a file of variables. Those are read when they
	// are needed, in the middle of an expression.
	Err error
	// SecretGroups is set once a secret has gone into the name of a group.
	SecretGroups bool

	hosts []*host
	// groups holds the members of the groups that were asked for, as of a version of
	// the inventory.
	groups        map[string]jinja.Value
	groupsVersion int
	groupsTable   *jinja.Table
}

// Settings are what the command line and ansible.cfg say.
type Settings struct {
	Tree *files.Tree
	// Dir is the folder of the playbook on the command line.
	Dir   string
	Extra *Layer
	// MergeDicts lays a dict over a weaker one, instead of replacing it.
	MergeDicts     bool
	Check          bool
	Limit          string
	Tags, SkipTags []string
}

// Progress tells which hosts the current play has.
type Progress interface {
	// All lists its whole selection, Active those that have not dropped out, and Batch
	// those of them in the current batch.
	All() jinja.List
	Active() jinja.List
	Batch() jinja.List
}

// host holds the variables of one host.
type host struct {
	// listed is what the inventory gives, as of a version of it and for the playbooks
	// of one folder.
	listed     *Layer
	groupNames jinja.Value
	version    int
	dir        string

	// overlooked is what may have been set by something that was not read or run.
	overlooked Layer
	// played holds the play's vars_files whose names depend on the host.
	played *Layer
	// included is from include_vars, and set, which lies over it, from set_fact and
	// register.
	included, set Layer
	// unsure holds the names that a task would have set, had an assumption not
	// skipped it.
	unsure map[string]jinja.Doubt
}

func (s *Store) host(id int) *host {
	if id >= len(s.hosts) {
		s.hosts = append(s.hosts, make([]*host, id+1-len(s.hosts))...)
	}
	if s.hosts[id] == nil {
		h := &host{version: -1}
		h.set.below = &h.included
		s.hosts[id] = h
	}
	return s.hosts[id]
}

// Set records what set_fact or register gives a host.
func (s *Store) Set(id int, vars files.Vars) {
	h := s.host(id)
	h.set.Add(vars)
	for name := range vars.Values {
		delete(h.unsure, name)
	}
}

// Include records what include_vars gives a host.
func (s *Store) Include(id int, vars files.Vars) { s.host(id).included.Add(vars) }

// Doubt records that a host's variable may have been set.
func (s *Store) Doubt(id int, name string, doubt jinja.Doubt) {
	h := s.host(id)
	if h.unsure == nil {
		h.unsure = map[string]jinja.Doubt{}
	}
	h.unsure[name] = doubt
}

// Overlook records that something which was not read or run may have defined any name
// that a host otherwise lacks.
func (s *Store) Overlook(id int, doubt jinja.Doubt) {
	h := s.host(id)
	h.overlooked.Unread = h.overlooked.Unread.Or(doubt)
}

// Gather records that a module may have given a host facts. Most likely, one called
// "x_facts" has set x.
func (s *Store) Gather(id int, module string) {
	s.Overlook(id, files.Unread("the module "+module, "is not run").Unread)
	if name, ok := strings.CutSuffix(module[strings.LastIndexByte(module, '.')+1:], "_facts"); ok {
		s.host(id).overlooked.Set(name, jinja.NewUnknown(name, "may be a fact"))
	}
}

// SetPlayed gives a host the current play's vars_files whose names depend on it.
func (s *Store) SetPlayed(id int, layer *Layer) { s.host(id).played = layer }

// Has reports whether the inventory or a task has given a host a variable, for a
// playbook in dir.
func (s *Store) Has(id int, dir, name string) bool {
	h := s.refresh(id, dir)
	value, _ := s.Scope(nil, id, nil).search(name, nil, jinja.Doubt{}, &h.set, h.listed)
	return value != nil
}

// refresh works out what the inventory gives a host, unless that is up to date.
func (s *Store) refresh(id int, dir string) *host {
	h := s.host(id)
	if h.version == s.Inventory.Version && h.dir == dir {
		return h
	}
	h.version, h.dir = s.Inventory.Version, dir
	groups := s.Inventory.GroupsOf(id)
	guesses := s.Inventory.GuessesAbout(id)
	h.groupNames = s.groupNames(groups, guesses)

	var layer *Layer
	for _, group := range groups {
		layer = layer.With(group.Vars)
	}
	// "all" is weaker than any other group, wherever either lies.
	groupDirs := s.dirs("group_vars", dir)
	for _, rank := range [][]inventory.Ancestry{groups[:1], groups[1:]} {
		for _, d := range groupDirs {
			for _, group := range rank {
				layer = layer.With(s.read(d, group.Name))
			}
		}
	}
	for _, guess := range guesses {
		layer = layer.With(s.guessedVars(guess, groupDirs))
	}
	for _, vars := range s.Inventory.VarsOf(id) {
		layer = layer.With(vars)
	}
	for _, d := range s.dirs("host_vars", dir) {
		layer = layer.With(s.read(d, s.Inventory.Hosts[id]))
	}
	h.listed = layer
	return h
}

// dirs returns the folders of a name that exist, from the weakest: beside the
// inventories, beside the first playbook, and beside the play's.
func (s *Store) dirs(name, playDir string) []files.Dir {
	var dirs []files.Dir
	for _, base := range slices.Concat(s.Inventory.Dirs, []files.Dir{{Tree: s.Tree, Path: s.Dir}, {Tree: s.Tree, Path: playDir}}) {
		if base.Tree == nil {
			continue
		}
		if path, found := base.Tree.Find(files.Folder, name, base.Path); found {
			dirs = append(dirs, files.Dir{Tree: base.Tree, Path: path})
		}
	}
	return slices.Compact(dirs)
}

func (s *Store) read(dir files.Dir, name string) files.Vars {
	vars, err := dir.Vars(name)
	if s.Err == nil {
		s.Err = err
	}
	return vars
}

// guessedVars returns, as unknown, the variables of the groups that a host may be in.
func (s *Store) guessedVars(guess *inventory.Guess, dirs []files.Dir) files.Vars {
	var vars files.Vars
	for _, dir := range dirs {
		for _, group := range dir.Names() {
			if s.Inventory.Concerns(guess, group) {
				vars.Offer(s.read(dir, group), guess.Doubt)
			}
		}
	}
	return vars
}
