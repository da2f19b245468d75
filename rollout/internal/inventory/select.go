package inventory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/suggest"
)

// Selection is what a pattern matches.
type Selection struct {
	// Hosts are those that match for certain, in Ansible's order.
	Hosts []int
	// Guess, if not nil, is why others may match too: those in Perhaps and, if Stranger
	// is set, some that the inventory lacks. Group is the group in doubt.
	Guess    *Guess
	Group    string
	Perhaps  []int
	Stranger bool
	// Overruled, if not nil, is a guess about a group that the inventory gives.
	Overruled *Guess
}

// match is a [Selection] while it is worked out.
type match struct {
	sure, perhaps    hostSet
	stranger         bool
	guess, overruled *Guess
	group            string
}

func (m *match) could(host int) bool { return m.sure.has(host) || m.perhaps.has(host) }

// Select returns the hosts that match a pattern and, unless it is empty, a limit. An
// empty pattern matches none.
func (l *Live) Select(pattern, limit Pattern) (Selection, error) {
	m, err := l.matchPattern(pattern)
	if err != nil {
		return Selection{}, err
	}
	if len(limit) > 0 {
		allowed, err := l.matchPattern(limit)
		if err != nil {
			return Selection{}, err
		}
		m.keep(allowed)
	}
	s := Selection{Hosts: m.sure.ids, Perhaps: slices.DeleteFunc(m.perhaps.ids, m.sure.has), Stranger: m.stranger, Overruled: m.overruled}
	if len(s.Perhaps) > 0 || s.Stranger {
		s.Guess, s.Group = m.guess, m.group
	}
	return s, nil
}

// Members is like [Live.Select] for one group. It reports whether that exists, or may.
func (l *Live) Members(group string) (Selection, bool) {
	m := &match{}
	id, exists := l.groupIDs[group]
	if exists {
		m.sure.add(l.membersOf(id)...)
	}
	l.doubt(m, group)
	s := Selection{Hosts: m.sure.ids, Perhaps: slices.DeleteFunc(m.perhaps.ids, m.sure.has), Stranger: m.stranger, Guess: m.guess}
	return s, exists || m.guess != nil
}

func (l *Live) matchPattern(pattern Pattern) (*match, error) {
	isFilter := func(term string) bool { return term[0] == '&' || term[0] == '!' }
	plain := slices.DeleteFunc(slices.Clone(pattern), isFilter)
	if len(plain) == 0 && len(pattern) > 0 {
		plain = Pattern{"all"}
	}
	m := &match{}
	for _, term := range plain {
		if err := l.matchTerm(m, term); err != nil {
			return nil, err
		}
	}
	for _, term := range pattern {
		if !isFilter(term) {
			continue
		}
		other := &match{}
		if err := l.matchTerm(other, term[1:]); err != nil {
			return nil, err
		}
		if term[0] == '&' {
			m.keep(other)
		} else {
			m.remove(other)
		}
	}
	return m, nil
}

func (m *match) keep(other *match) {
	m.narrow(other, other.sure.has, other.could)
	m.stranger = m.stranger && other.stranger
}

func (m *match) remove(other *match) {
	m.narrow(other, func(host int) bool { return !other.could(host) }, func(host int) bool { return !other.sure.has(host) })
}

// narrow keeps the hosts that pass for certain, and puts in doubt those that may.
func (m *match) narrow(by *match, passes, mayPass func(host int) bool) {
	var sure, perhaps hostSet
	for _, host := range slices.Concat(m.sure.ids, m.perhaps.ids) {
		if m.sure.has(host) && passes(host) {
			sure.add(host)
		} else if mayPass(host) {
			perhaps.add(host)
		}
	}
	m.sure, m.perhaps = sure, perhaps
	m.inherit(by)
}

func (m *match) inherit(other *match) {
	if m.guess == nil {
		m.guess, m.group = other.guess, other.group
	}
	m.overruled = cmp.Or(m.overruled, other.overruled)
}

// matchTerm adds the hosts of one term.
func (l *Live) matchTerm(m *match, term string) error {
	name, sub := cutSubscript(term)
	if _, isHost := l.hostIDs[term]; sub == nil || isHost {
		return l.matchName(m, term)
	}
	whole := &match{}
	if err := l.matchName(whole, name); err != nil {
		return err
	}
	m.inherit(whole)
	if whole.guess != nil {
		m.perhaps.add(slices.Concat(whole.sure.ids, whole.perhaps.ids)...)
		m.stranger = m.stranger || whole.stranger
		return nil
	}
	hosts, err := sub.apply(whole.sure.ids)
	if err != nil {
		return fmt.Errorf("%.80q: %w", term, err)
	}
	m.sure.add(hosts...)
	return nil
}

func (l *Live) matchName(m *match, name string) error {
	_, isHost := l.hostIDs[name]
	if _, isGroup := l.groupIDs[name]; isGroup && !isHost {
		l.matchGroup(m, name)
		return nil
	}
	id, found := l.Lookup(name)
	if found {
		m.sure.add(id)
		return nil
	}
	l.doubt(m, name)
	if !isWild(name) {
		return nil
	}
	wild, err := compileWild(name)
	if err != nil {
		return fmt.Errorf("%.80q: %w", name, err)
	}
	for _, g := range l.groups {
		if wild.MatchString(g.name) {
			l.matchGroup(m, g.name)
		}
	}
	for _, g := range l.guesses {
		if g.Group != "" && wild.MatchString(g.Group) {
			l.doubt(m, g.Group)
		}
	}
	for id, host := range l.Hosts {
		if id != l.implicit && wild.MatchString(host) {
			m.sure.add(id)
		}
	}
	return nil
}

func (l *Live) matchGroup(m *match, name string) {
	m.sure.add(l.membersOf(l.groupIDs[name])...)
	l.doubt(m, name)
}

// Unknown returns the first plain name in a pattern that is no host's and no group's,
// with a hint at what was meant. If there is none, it returns nothing.
func (l *Live) Unknown(pattern Pattern) (name, hint string) {
	for _, name := range pattern.Names() {
		_, isHost := l.hostIDs[name]
		_, isGroup := l.Members(name)
		if !isHost && !isGroup && !isLocal(name) && !isWild(name) {
			return name, suggest.Hint(name, append(l.groupNames(), l.Hosts...))
		}
	}
	return "", ""
}
