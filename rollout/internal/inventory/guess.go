package inventory

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// AnyHost stands for a host whose name is unknown.
const AnyHost = -1

// Guess is a task that may put hosts in a group.
type Guess struct {
	Position model.Position
	Doubt    jinja.Doubt
	// Group is the group's name, or empty if that is unknown.
	Group string

	// pattern and matches then say what the name could be.
	pattern string
	matches func(name string) bool
	hosts   hostSet
	anyHost bool
}

// Suppose records that a host, or [AnyHost], may be in a group, whose name may be
// unknown too.
func (l *Live) Suppose(host int, group jinja.Value, at model.Position, doubt jinja.Doubt) {
	wanted := Guess{Position: at, Doubt: doubt}
	if u, ok := group.(*jinja.Unknown); ok {
		wanted.pattern = u.Pattern
	} else {
		wanted.Group, _ = jinja.Text(group)
	}
	i := slices.IndexFunc(l.guesses, func(g *Guess) bool {
		return g.Position == at && g.Group == wanted.Group && g.pattern == wanted.pattern
	})
	if i < 0 {
		i = len(l.guesses)
		wanted.matches = jinja.Matcher(group)
		l.guesses = append(l.guesses, &wanted)
	}
	if host == AnyHost {
		l.guesses[i].anyHost = true
	} else {
		l.guesses[i].hosts.add(host)
	}
	l.Version++
}

// IsGiven reports whether the inventory's files give a group hosts. That
// is how a user settles what a playbook would find out.
func (l *Live) IsGiven(group string) bool {
	id, exists := l.declared.groupIDs[group]
	return exists && slices.ContainsFunc(l.declared.descendants(id), func(id int) bool { return len(l.declared.groups[id].hosts) > 0 })
}

// Concerns reports whether a guess may put hosts in a group. One that has an unknown
// name is taken to mean none that the inventory gives and, if nothing at all is known
// of that name, none that another task has made.
func (l *Live) Concerns(g *Guess, group string) bool {
	id, exists := l.groupIDs[group]
	switch {
	case g.Group != "" && g.Group != group, g.Group == "" && g.pattern == "" && exists && id >= len(l.declared.groups):
		return false
	case g.Group == "" && (!g.matches(group) || exists && id == ungrouped):
		return false
	}
	return !l.IsGiven(group)
}

// NameOf returns the name of a guess's group, which may be unknown.
func (l *Live) NameOf(g *Guess) jinja.Value {
	if g.Group != "" && !l.IsGiven(g.Group) {
		return jinja.Str(g.Group)
	}
	return &jinja.Unknown{Doubt: g.Doubt, Could: func(name string) bool { return l.Concerns(g, name) }}
}

// GuessesAbout returns the guesses that may put a host in a group.
func (l *Live) GuessesAbout(host int) []*Guess {
	var guesses []*Guess
	for _, g := range l.guesses {
		if g.hosts.has(host) || g.anyHost {
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// doubt adds to a match the hosts that may be in a group, which need not exist.
func (l *Live) doubt(m *match, group string) {
	if len(l.guesses) == 0 {
		return
	}
	family := []string{group}
	if id, exists := l.groupIDs[group]; exists && id != all {
		for _, below := range l.descendants(id)[1:] {
			family = append(family, l.groups[below].name)
		}
	}
	for _, g := range l.guesses {
		for _, name := range family {
			if l.Concerns(g, name) {
				m.suppose(l, g, name)
			} else if g.Group == name && l.addsTo(g, m) {
				m.overruled = g
			}
		}
	}
}

func (l *Live) addsTo(g *Guess, m *match) bool {
	return g.anyHost || slices.ContainsFunc(g.hosts.ids, func(host int) bool { return !m.sure.has(host) })
}

func (m *match) suppose(l *Live, g *Guess, group string) {
	if m.guess == nil {
		m.guess, m.group = g, group
	}
	m.perhaps.add(g.hosts.ids...)
	if g.anyHost {
		m.perhaps.add(l.membersOf(all)...)
		m.stranger = true
	}
}
