package vars

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// NoHost is the host of a play's keywords and of imports.
const NoHost = -1

// Scope is the variables of a place, for one host. It implements [jinja.Scope].
type Scope struct {
	store *Store
	place *Place
	host  int
	// Loop holds the items of the loops around the place.
	Loop *Layer
}

// Scope returns the variables of a place for a host, or for [NoHost].
func (s *Store) Scope(place *Place, host int, loop *Layer) *Scope {
	return &Scope{s, place, host, loop}
}

// With returns the scope with other items of loops.
func (s *Scope) With(loop *Layer) *Scope { return s.store.Scope(s.place, s.host, loop) }

// nobody stands in for the host in a scope that has none.
var nobody host

// Lookup returns the raw value of a variable, or nil if it is undefined.
func (s *Scope) Lookup(name string) jinja.Value {
	if value := s.builtin(name); value != nil {
		return value
	}
	h, play := &nobody, s.place.Play
	if s.host != NoHost {
		h = s.store.refresh(s.host, play.Dir)
	}
	// This is Ansible's precedence, from the strongest.
	commanded, unread := s.search(name, nil, jinja.Doubt{}, s.store.Extra, s.Loop, s.place.Params)
	value, unread := s.search(name, commanded, unread,
		&h.set, s.place.Local, s.place.RoleVars, &play.RoleVars, s.played(h), &play.Own,
		h.listed, s.place.Defaults, &play.Defaults, &h.overlooked)
	if commanded == nil {
		unread = unread.Or(h.unsure[name])
	}
	if value != nil {
		return jinja.Mark(value, jinja.Basis{Doubt: unread})
	}
	if fact := s.fact(name); fact != nil {
		return fact
	}
	if unread.Weight != jinja.Certain {
		return &jinja.Unknown{Doubt: unread, Presence: jinja.Absent}
	}
	return nil
}

// played returns the host's own vars_files, which "hostvars" does not show.
func (s *Scope) played(h *host) *Layer {
	if s.place.File == "" {
		return nil
	}
	return h.played
}

// search goes on looking for a name in some layers, given what stronger ones have
// yielded. It also returns the doubt that something unread may hold a stronger value.
func (s *Scope) search(name string, found jinja.Value, unread jinja.Doubt, layers ...*Layer) (jinja.Value, jinja.Doubt) {
	for _, layer := range layers {
		for ; layer != nil; layer = layer.below {
			if _, isDict := found.(*jinja.Dict); found != nil && (!isDict || !s.store.MergeDicts) {
				return found, unread
			}
			switch value, ok := layer.Values[name]; {
			case !ok:
				unread = unread.Or(layer.Unread)
			case found == nil:
				found = value
			default:
				found = jinja.Overlay(value, found)
			}
		}
	}
	return found, unread
}

// Facts that Ansible's own modules set under names of their own.
var (
	factPrefixes = []string{"ansible_", "facter_", "ohai_", "getent_", "discovered_interpreter"}
	factNames    = []string{"packages", "services", "gather_subset", "module_setup"}
)

// fact returns what is known of a name that could be a fact, and nil for any other.
func (s *Scope) fact(name string) jinja.Value {
	isFact := slices.ContainsFunc(factPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	if s.host == NoHost || !isFact && !slices.Contains(factNames, name) {
		return nil
	}
	fact := jinja.NewUnknown(name, "is a fact")
	switch name {
	case "ansible_limit", "ansible_failed_task", "ansible_failed_result":
		return nil
	case "ansible_hostname":
		fact.Draft = s.shortName()
	case "ansible_fqdn", "ansible_nodename", "ansible_host":
		fact.Draft = s.hostName()
	case "ansible_os_family", "ansible_distribution", "ansible_system":
		// Groups are often named after these, and most others start with a small letter.
		fact.Pattern = "(?:[A-Z]|open).*"
	case "ansible_facts":
		// By way of its other name, a fact that -e gives is known here too.
		fact.Presence = jinja.Present
		fact.Entries = &jinja.Table{Scope: s, Get: func(key string) jinja.Value { return s.Lookup("ansible_" + key) }}
	}
	return fact
}
