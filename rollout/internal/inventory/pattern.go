package inventory

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/text/suggest"
)

// Pattern selects hosts. Plain terms add them; then terms that start with & keep
// only their own, and those that start with ! remove their own.
type Pattern []string

// ParsePattern splits each text into terms: at commas if it has any, otherwise
// at colons and blanks. It reports false if a term is a regular expression or
// has a subscript, neither of which is supported.
func ParsePattern(texts ...string) (Pattern, bool) {
	var pattern Pattern
	for _, text := range texts {
		for _, term := range splitTerms(strings.TrimSpace(text)) {
			if term = strings.TrimSpace(term); term == "" {
				continue
			}
			if name := strings.TrimLeft(term, "&!"); strings.HasPrefix(name, "~") || hasSubscript(name) {
				return nil, false
			}
			pattern = append(pattern, term)
		}
	}
	return pattern, true
}

func splitTerms(text string) []string {
	if _, err := netip.ParseAddr(text); err == nil || strings.Contains(text, ",") {
		return strings.Split(text, ",")
	}
	var terms []string
	start, inBrackets := 0, false
	for i, r := range text {
		inBrackets = r == '[' || inBrackets && r != ']'
		if !inBrackets && (r == ':' || unicode.IsSpace(r)) {
			terms, start = append(terms, text[start:i]), i+len(string(r))
		}
	}
	return append(terms, text[start:])
}

// hasSubscript recognises "web[0]", "web[-1]" and "web[1:3]".
func hasSubscript(term string) bool {
	open := strings.LastIndexByte(term, '[')
	return open > 0 && strings.Trim(term[open+1:], "0123456789:-") == "]"
}

// Selector matches patterns against an inventory, and adds the implicit local
// host when one of them first asks for it.
type Selector struct {
	// Hosts is the inventory's hosts and then, if there is one, the implicit host.
	Hosts []string

	inv *Inventory
}

// NewSelector returns a selector, which never changes the inventory.
func NewSelector(inv *Inventory) *Selector {
	return &Selector{Hosts: slices.Clip(inv.Hosts), inv: inv}
}

// Select returns the ids of the matching hosts, in Ansible's order. An empty
// pattern matches none.
func (s *Selector) Select(pattern Pattern) []int {
	isFilter := func(term string) bool { return term[0] == '&' || term[0] == '!' }
	plain := slices.DeleteFunc(slices.Clone(pattern), isFilter)
	if len(plain) == 0 && len(pattern) > 0 {
		plain = Pattern{"all"}
	}
	selected := s.match(plain...).ids
	for _, term := range pattern {
		if isFilter(term) {
			matched := s.match(term[1:])
			selected = slices.DeleteFunc(selected, func(id int) bool { return matched.has[id] == (term[0] == '!') })
		}
	}
	return selected
}

// Unknown returns the first term, globs aside, that names no host and no group,
// with a hint at what was meant. If there is none, it returns nothing.
func (s *Selector) Unknown(pattern Pattern) (name, hint string) {
	for _, term := range pattern {
		name = strings.TrimLeft(term, "&!")
		_, isHost := s.inv.hostIDs[name]
		_, isGroup := s.inv.groupIDs[name]
		if !isHost && !isGroup && !isLocal(name) && !isGlob(name) {
			return name, suggest.Hint(name, append(s.inv.groupNames(), s.Hosts...))
		}
	}
	return "", ""
}

// Lookup finds a host by name. The names of the local host stand for each other,
// and for the implicit host if the inventory has neither.
func (s *Selector) Lookup(name string) (id int, ok bool) {
	if id, ok := s.inv.hostIDs[name]; ok || !isLocal(name) {
		return id, ok
	}
	if id := slices.IndexFunc(s.Hosts, isLocal); id >= 0 {
		return id, true
	}
	s.Hosts = append(s.Hosts, name)
	return len(s.Hosts) - 1, true
}

func isLocal(name string) bool { return name == "localhost" || name == "127.0.0.1" }

// hostSet keeps hosts in the order in which they were first added.
type hostSet struct {
	ids []int
	has []bool
}

func (set *hostSet) add(ids ...int) {
	for _, id := range ids {
		if !set.has[id] {
			set.has[id] = true
			set.ids = append(set.ids, id)
		}
	}
}

func (s *Selector) match(terms ...string) *hostSet {
	set := &hostSet{has: make([]bool, len(s.inv.Hosts)+1)}
	visited := make([]bool, len(s.inv.groups))
	for _, term := range terms {
		_, isHost := s.inv.hostIDs[term]
		if group, ok := s.inv.groupIDs[term]; ok && !isHost {
			s.inv.addMembers(set, group, visited)
		} else if id, ok := s.Lookup(term); ok {
			set.add(id)
		} else if glob, ok := compileGlob(term); ok {
			for id, g := range s.inv.groups {
				if glob.MatchString(g.name) {
					s.inv.addMembers(set, id, visited)
				}
			}
			for id, name := range s.inv.Hosts {
				if glob.MatchString(name) {
					set.add(id)
				}
			}
		}
	}
	return set
}

// addMembers adds a group's hosts breadth first: its own, then its children's
// own, and so on. It passes over the groups already visited.
func (inv *Inventory) addMembers(set *hostSet, group int, visited []bool) {
	for queue := []int{group}; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !visited[id] {
			visited[id] = true
			set.add(inv.groups[id].hosts...)
			for _, c := range inv.groups[id].children {
				queue = append(queue, c.id)
			}
		}
	}
}

func isGlob(term string) bool { return strings.ContainsAny(term, "*?[") }

// compileGlob translates *, ? and [classes]. It reports false for a plain name.
func compileGlob(term string) (*regexp.Regexp, bool) {
	if !isGlob(term) {
		return nil, false
	}
	translate := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]")
	glob, err := regexp.Compile("^" + translate.Replace(regexp.QuoteMeta(term)) + "$")
	return glob, err == nil
}
