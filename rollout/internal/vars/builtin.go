package vars

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// builtin returns a variable that Ansible defines itself, or nil.
func (s *Scope) builtin(name string) jinja.Value {
	store := s.store
	switch name {
	case "omit":
		return jinja.Omit{}
	case "playbook_dir":
		return s.path(s.place.Play.Dir)
	case "ansible_check_mode":
		return jinja.Bool(store.Check)
	case "ansible_run_tags":
		if len(store.Tags) == 0 {
			return jinja.List{jinja.Str("all")}
		}
		return jinja.Strings(store.Tags)
	case "ansible_skip_tags":
		return jinja.Strings(store.SkipTags)
	case "ansible_limit":
		if store.Limit == "" {
			return nil
		}
		return jinja.Str(store.Limit)
	case "ansible_play_name":
		return jinja.Str(s.place.Play.Name)
	case "role_names", "ansible_role_names", "ansible_play_role_names":
		return jinja.Strings(s.place.Play.RoleNames)
	case "ansible_version", "ansible_forks", "ansible_verbosity", "ansible_diff_mode", "ansible_playbook_python",
		"ansible_config_file", "ansible_inventory_sources", "inventory_file", "role_uuid", "environment":
		return present(name, "depends on how Ansible is run")
	case "vars":
		return &jinja.Table{Get: s.Lookup, Scope: s, Keys: unlisted}
	case "role_name", "ansible_role_name", "role_path", "ansible_parent_role_names":
		return s.ofRole(name)
	case "groups", "hostvars", "inventory_dir":
		return s.ofInventory(name)
	case "inventory_hostname", "inventory_hostname_short", "group_names":
		return s.ofHost(name)
	case "ansible_play_hosts_all", "ansible_play_hosts", "ansible_play_batch", "play_hosts":
		return s.ofPlay(name)
	}
	return nil
}

func present(subject, reason string) *jinja.Unknown {
	u := jinja.NewUnknown(subject, reason)
	u.Presence = jinja.Present
	return u
}

func unlisted() jinja.Value { return present("the list of all variables", "includes facts") }

func (s *Scope) path(dir string) jinja.Value {
	if s.store.Tree == nil {
		return nil
	}
	return jinja.Str(s.store.Tree.Abs(dir))
}

func (s *Scope) ofRole(name string) jinja.Value {
	role := s.place.Role
	switch {
	case role == nil:
		return nil
	case name == "role_path":
		return s.path(role.Dir)
	case name == "role_name":
		return jinja.Str(strings.TrimPrefix(role.Name, role.Collection+"."))
	case name == "ansible_role_name":
		return jinja.Str(role.Name)
	case role.Parent == nil:
		return nil
	}
	var parents jinja.List
	for parent := role.Parent; parent != nil; parent = parent.Parent {
		parents = append(parents, jinja.Str(parent.Name))
	}
	return parents
}

func (s *Scope) ofInventory(name string) jinja.Value {
	store := s.store
	switch {
	case store.Inventory == nil:
		return present(name, "is not known when a playbook is read")
	case name == "groups":
		if store.groupsTable == nil {
			store.groupsTable = &jinja.Table{Get: store.members, Keys: func() jinja.Value { return jinja.Strings(store.Inventory.GroupNames()) }}
		}
		return store.groupsTable
	case name == "hostvars":
		return store.hostvars(s.place.Play.Dir)
	case len(store.Inventory.Dirs) == 0:
		return jinja.None{}
	}
	first := store.Inventory.Dirs[0]
	return jinja.Str(first.Tree.Abs(first.Path))
}

func (s *Scope) ofHost(name string) jinja.Value {
	switch {
	case s.host == NoHost:
		return nil
	case name == "inventory_hostname":
		return jinja.Str(s.hostName())
	case name == "inventory_hostname_short":
		return jinja.Str(s.shortName())
	}
	return jinja.Mark(s.store.refresh(s.host, s.place.Play.Dir).groupNames, jinja.Basis{Secret: s.store.SecretGroups})
}

func (s *Scope) ofPlay(name string) jinja.Value {
	progress := s.store.Progress
	switch {
	case progress == nil:
		return present(name, "is not known before the play has its hosts")
	case name == "ansible_play_hosts_all":
		return progress.All()
	case name == "ansible_play_hosts":
		return progress.Active()
	}
	return progress.Batch()
}

func (s *Scope) hostName() string { return s.store.Inventory.Hosts[s.host] }

func (s *Scope) shortName() string {
	name := s.hostName()
	if _, err := netip.ParseAddr(name); err != nil {
		name, _, _ = strings.Cut(name, ".")
	}
	return name
}

// members returns the hosts of a group, or nil if there is no such group.
func (s *Store) members(group string) jinja.Value {
	if s.groups == nil || s.groupsVersion != s.Inventory.Version {
		s.groups, s.groupsVersion = map[string]jinja.Value{}, s.Inventory.Version
	}
	list, known := s.groups[group]
	if known {
		return list
	}
	if selection, exists := s.Inventory.Members(group); exists {
		list = s.names(selection)
	}
	s.groups[group] = list
	return list
}

// names returns a selection as a list, which may be known only in part.
func (s *Store) names(selection inventory.Selection) jinja.Value {
	list := jinja.List{}
	for _, id := range selection.Hosts {
		list = append(list, jinja.Str(s.Inventory.Hosts[id]))
	}
	for _, id := range selection.Perhaps {
		list = append(list, jinja.Maybe(jinja.Str(s.Inventory.Hosts[id]), selection.Guess.Doubt))
	}
	if selection.Stranger {
		list = append(list, jinja.Maybe(&jinja.Unknown{Doubt: selection.Guess.Doubt}, selection.Guess.Doubt))
	}
	return jinja.Gather(list)
}

// groupNames returns "group_names", which is sorted and leaves out "all".
func (s *Store) groupNames(groups []inventory.Ancestry, guesses []*inventory.Guess) jinja.Value {
	names := make([]string, 0, len(groups))
	for _, group := range groups[1:] {
		names = append(names, group.Name)
	}
	slices.Sort(names)
	list := jinja.Strings(names)
	for _, guess := range guesses {
		list = append(list, jinja.Maybe(s.Inventory.NameOf(guess), guess.Doubt))
	}
	return jinja.Gather(list)
}

// hostvars returns each host's variables, without those of the play and its roles.
func (s *Store) hostvars(dir string) jinja.Value {
	place := &Place{Play: &Play{Dir: cmp.Or(dir, s.Dir)}}
	return &jinja.Table{
		Keys: func() jinja.Value { return s.members("all") },
		Get: func(name string) jinja.Value {
			id, found := s.Inventory.Lookup(name)
			if !found {
				return nil
			}
			scope := s.Scope(place, id, nil)
			return &jinja.Table{Get: scope.Lookup, Scope: scope, Keys: unlisted}
		},
	}
}
