package crmsh

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// The commands of the configure level that rework what is there.

// load runs "load METHOD FILE", for a file whose text is at hand.
func (s *session) load(words []word, e *entry) error {
	if len(words) != 3 || !pasted.IsOneOf(words[1].text, "update replace push") {
		return unknowable(words[0])
	}
	var entries []*entry
	switch name := words[2].text; {
	case e.call != nil && name == "-" && e.call.Input != nil:
		entries = s.entriesIn(e.call.Input)
	case e.call != nil && e.call.Files[name] != nil:
		entries = s.entriesIn(e.call.Files[name])
	case s.loose > 0:
		// Guides show the statements, and then the command that loads them.
		s.loose = 0
		return nil
	default:
		return unknowable(words[0])
	}
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return !isStatement(e.words) && pasted.IsProse(e.first.Text) })
	return s.do(words, func(s *session) error {
		if words[1].text != "update" {
			s.erase()
		}
		s.updating = true
		defer func() { s.updating = false }()
		return s.readListing(entries)
	})
}

func unknowable(command word) error {
	return problemAt(command.at, `the result of %s cannot be known; give the output of "crm configure show" instead`, quoted(command.text))
}

// supersede gives an object a new definition, in its old place.
func (c *config) supersede(old, replacement *element) error {
	for _, member := range childrenOf(old, resourceElements) {
		delete(c.parents, member)
		c.place(member)
	}
	delete(c.assumed, old)
	*old = *replacement
	return c.adoptMembers(old)
}

func (c *config) rename(words []word) error {
	if len(words) != 3 {
		return problemAt(words[0].at, "rename needs the old id and the new one")
	}
	e, err := c.find(words[1], "object", "")
	if err != nil {
		return err
	}
	old, p := e.ID(), parser{}
	id := p.id(words[2])
	if p.problem != nil {
		return p.problem
	}
	if c.byID[id] != nil {
		return problemAt(words[2].at, "%s is already defined", quoted(id))
	}
	delete(c.byID, old)
	c.byID[id] = e.Set("id", id)
	for _, constraint := range c.liveConstraints() {
		renamePlain(constraint, map[string]bool{old: true}, id)
		for part := range tree(constraint) {
			if pasted.IsOneOf(part.Name, "resource_ref obj_ref") && part.ID() == old {
				part.Set("id", id)
			}
		}
	}
	if topology := c.byID[topologyID]; topology != nil {
		for _, level := range topology.Children {
			devices := strings.Split(level.Get("devices"), ",")
			if i := slices.Index(devices, old); i >= 0 {
				devices[i] = id
				level.Set("devices", strings.Join(devices, ","))
			}
		}
	}
	return nil
}

// modifyGroup runs "modgroup GROUP add ID [after|before ID]" or "modgroup GROUP remove ID".
func (c *config) modifyGroup(words []word) error {
	placed := len(words) == 6 && words[2].text == "add" && pasted.IsOneOf(words[4].text, "after before")
	if !placed && (len(words) != 4 || !pasted.IsOneOf(words[2].text, "add remove")) {
		return problemAt(words[0].at, `expected "modgroup GROUP add ID [after|before ID]" or "modgroup GROUP remove ID"`)
	}
	if c.byID[words[1].text] == nil && words[2].text == "add" {
		c.assumeResource(words[1], "group")
	}
	if e := c.byID[words[1].text]; c.assumed[e] && e.Name == "primitive" && c.parents[e] == nil {
		*e = *newElement("group", placeOf(e), "id", e.ID()) // as now turns out
	}
	group, err := c.find(words[1], "group", "group")
	if err != nil {
		return err
	}
	c.steps += len(group.Children)
	index := func(w word) int {
		return slices.IndexFunc(group.Children, func(e *element) bool { return e.Name == "primitive" && e.ID() == w.text })
	}
	member, err := c.find(words[3], "primitive", "primitive")
	switch {
	case err != nil:
		return err
	case words[2].text == "remove" && index(words[3]) < 0:
		return problemAt(words[3].at, "%s is not in %s", quoted(member.ID()), quoted(group.ID()))
	case words[2].text == "remove":
		group.Remove(func(e *element) bool { return e == member })
		delete(c.parents, member)
		c.place(member)
		return nil
	case c.parents[member] != nil:
		return problemAt(words[3].at, "%s is already in %s", quoted(member.ID()), quoted(c.parents[member].ID()))
	case placed && index(words[5]) < 0:
		return problemAt(words[5].at, "%s is not in %s", quoted(words[5].text), quoted(group.ID()))
	}
	at := len(group.Children)
	if placed {
		at = index(words[5])
	}
	if placed && words[4].text == "after" {
		at++
	}
	group.Children, c.parents[member] = slices.Insert(group.Children, at, member), group
	delete(c.rank, member)
	return nil
}
