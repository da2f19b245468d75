package inventory

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/words"
)

// section is what the lines under a header list.
type section string

const (
	hostsSection    section = "hosts"
	childrenSection section = "children"
	varsSection     section = "vars"
)

type iniParser struct {
	inv     *Inventory
	place   model.Position
	group   int
	section section
	// awaited holds the groups that were named before a header defined them,
	// and mentions the order in which they were.
	awaited  map[string]*mention
	mentions []string
}

// mention is the use of a group that is not defined yet.
type mention struct {
	first   model.Position
	parents []child // each parent's id, and where it lists the group
}

func (inv *Inventory) parseINI(file, text string) error {
	p := iniParser{inv: inv, place: model.Position{File: file}, group: ungrouped, section: hostsSection, awaited: map[string]*mention{}}
	if strings.HasPrefix(text, "#!") {
		return errorAt(p.place, fmt.Errorf("this is a script, and %w", errNotRun))
	}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		p.place.Line++
		line = strings.TrimSpace(line)
		if err := p.line(line); err != nil {
			return &model.ReadError{Position: p.place, Excerpt: files.Excerpt(line), Err: err}
		}
	}
	for _, name := range p.mentions {
		if m, ok := p.awaited[name]; ok {
			return errorAt(m.first, fmt.Errorf("no section defines the group %q%s", name, suggest.Hint(name, p.definedGroups())))
		}
	}
	return nil
}

func (p *iniParser) line(line string) error {
	if line == "" || line[0] == '#' || line[0] == ';' {
		return nil
	}
	if line[0] == '[' {
		// A host's name may start with a range, and so with a bracket too.
		header, rest, closed := strings.Cut(line[1:], "]")
		if !closed {
			return errors.New(`the header lacks its "]"`)
		}
		rest = strings.TrimSpace(rest)
		if rest == "" || rest[0] == '#' || rest[0] == ';' {
			return p.header(header)
		}
		if !strings.Contains(header, ":") {
			return fmt.Errorf("unexpected %.60q after the header", files.Excerpt(rest))
		}
	}
	if p.section == varsSection {
		name, value, ok := strings.Cut(line, "=")
		if !ok {
			return fmt.Errorf("expected name=value, found %.60q", files.Excerpt(line))
		}
		p.inv.groups[p.group].vars.Set(strings.TrimSpace(name), iniValue(strings.TrimSpace(value)))
		return nil
	}
	fields, err := words.Split(line)
	if err != nil {
		return err
	}
	if len(fields) == 0 {
		return errors.New("the name is empty")
	}
	var vars files.Vars
	for i, field := range fields[1:] {
		if field[0] == ';' {
			break
		}
		name, value, ok := strings.Cut(field, "=")
		if p.section == childrenSection || !ok {
			return strayWord(field, fields[:i+1])
		}
		vars.Set(name, iniValue(value))
	}
	if p.section == childrenSection {
		p.child(fields[0])
		return nil
	}
	return p.host(fields[0], vars)
}

func strayWord(word string, before []string) error {
	const rule = "a line holds one name and, for a host, name=value pairs"
	// The word may be the rest of a password with a blank in it.
	if name, _, _ := strings.Cut(before[len(before)-1], "="); len(before) > 1 {
		return fmt.Errorf("unexpected word after the value of %.60q: %s; a value with blanks needs quotes", name, rule)
	}
	return fmt.Errorf("unexpected %.60q after %.60q: %s", word, before[0], rule)
}

// iniValue reads what Python takes for a literal as one, and anything else as text.
// So False is a boolean, but false is not.
func iniValue(text string) jinja.Value {
	onlyJinjas := text == "true" || text == "false" || text == "none" || len(text) > 1 && text[0] == '0' && text[1] != '.'
	if value, ok := jinja.ParseLiteral(text); ok && !onlyJinjas {
		return value
	}
	return jinja.NewText(text)
}

func (p *iniParser) host(entry string, vars files.Vars) error {
	switch {
	case entry == "---" || strings.HasSuffix(entry, ":") && !strings.HasSuffix(entry, "::"):
		return fmt.Errorf("%.60q is not a host; if this file is YAML, its name must end in .yml", entry)
	case strings.ContainsAny(entry, "=,<>"):
		return fmt.Errorf("%.60q is not a host; a line starts with one host's name", files.Excerpt(entry))
	}
	return p.inv.addHosts(p.group, entry, vars)
}

func (p *iniParser) header(header string) error {
	name, suffix, hasSuffix := strings.Cut(header, ":")
	if name == "" || strings.ContainsFunc(name, unicode.IsSpace) {
		return fmt.Errorf("%.60q is not a group's name, which is one word", name)
	}
	p.section = hostsSection
	if hasSuffix {
		p.section = section(suffix)
	}
	if p.section != hostsSection && p.section != childrenSection && p.section != varsSection {
		return fmt.Errorf("unknown kind of section %.60q%s", suffix, suggest.Hint(suffix, []string{"children", "vars"}))
	}
	if _, exists := p.inv.groupIDs[name]; !exists && p.section == varsSection {
		p.await(name)
	}
	group, err := p.inv.group(name)
	if err != nil {
		return err
	}
	p.group = group
	if m, ok := p.awaited[name]; ok && p.section != varsSection {
		for _, parent := range m.parents {
			p.inv.attach(parent.id, p.group, parent.listed)
		}
		delete(p.awaited, name)
	}
	return nil
}

// child attaches a group that exists at once, and any other when its header is
// reached. That decides the order of hosts.
func (p *iniParser) child(name string) {
	if id, exists := p.inv.groupIDs[name]; exists {
		p.inv.attach(p.group, id, p.place)
		return
	}
	m := p.await(name)
	m.parents = append(m.parents, child{p.group, p.place})
}

func (p *iniParser) await(name string) *mention {
	if p.awaited[name] == nil {
		p.awaited[name] = &mention{first: p.place}
		p.mentions = append(p.mentions, name)
	}
	return p.awaited[name]
}

func (p *iniParser) definedGroups() []string {
	var names []string
	for _, name := range p.inv.groupNames() {
		if p.awaited[name] == nil {
			names = append(names, name)
		}
	}
	return names
}
