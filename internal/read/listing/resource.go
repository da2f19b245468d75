package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

func inResource(l *Listing) bool   { return len(l.open) > 0 }
func inOperations(l *Listing) bool { return l.operations != nil }

var resourceForms = []form{
	{pattern: whole(`Resource: (\S+)\s+\(((?:class|provider|type|template)=.*)\)`), read: (*Listing).readPrimitive},
	{
		pattern: whole(`(Group|Clone|Master|Bundle): ([\w.:-]+)`), read: (*Listing).readCollective,
		needsNext: pasted.NewPattern(`^\s*(?:Resource|Group|Meta Attr\w+|Attributes|Description|Docker|Podman):`),
	},
	{pattern: whole(`(Attributes|Meta Attrs|Meta Attributes|Utilization):\s*(?:(` + pairsText + `)|([^\s=]*))`), read: (*Listing).readSet, fits: inResource},
	{pattern: whole(`Description: (.*)`), read: (*Listing).readDescription, fits: inResource},
	{pattern: whole(`Operations:(?:\s+([\w-]+)\s+(` + pairsText + `)` + bareID + `)?`), read: (*Listing).readOperations, fits: inResource},
	{pattern: whole(`([a-z][\w-]*)\s+([\w-]+=.*?)` + bareID), read: (*Listing).readOperation, fits: inOperations},
	{pattern: whole(`([a-z][\w-]*):()(?: (\S+))?`), read: (*Listing).readOperation, fits: inOperations, needsNext: pasted.NewPattern(`^\s*[\w-]+=`)},
	{pattern: whole(`(Docker|Podman|Network):\s*(` + pairsText + `)?`), read: (*Listing).readBundlePart, fits: inResource},
	{pattern: whole(`(Port|Storage) Mapping:`), read: (*Listing).readMappings, fits: inResource},
}

func (l *Listing) readPrimitive(m []string) bool {
	e := l.element("primitive", "id", m[1])
	for _, p := range splitPairs(m[2]) {
		l.setAttribute(e, p)
	}
	if e.Has("template") || e.Get("class") == "" || e.Get("type") == "" {
		l.fail("%s has no agent: a listing does not show the template that it takes one from, so give the output of \"pcs cluster cib\"", m[1])
	}
	return l.define(e)
}

func (l *Listing) readCollective(m []string) bool {
	return l.define(l.element(strings.ToLower(m[1]), "id", m[2]))
}

func (l *Listing) fail(format string, args ...any) {
	l.err = cmp.Or(l.err, &model.ReadError{Position: model.Position{Line: l.line}, Err: fmt.Errorf(format, args...)})
}

// define puts a resource into whatever holds it, and opens it. It refuses one that
// is listed anew.
func (l *Listing) define(e *element) bool {
	open := l.open
	for len(open) > 0 && !l.holds(open[len(open)-1], e) {
		open = open[:len(open)-1]
	}
	earlier := l.defined[e.ID()]
	isDevice := e.Get("class") == "stonith"
	switch {
	case earlier == nil && len(open) == 0:
		l.add(Resources, e)
	case earlier == nil:
		l.addMember(&open[len(open)-1], e)
	case len(open) > 0 || earlier.Name != e.Name || earlier.Get("type") != e.Get("type"):
		l.fail("the listing has two resources named %s, here and on line %d: one of them needs its real name back", e.ID(), earlier.Offset)
	case !isDevice:
		return false
	}
	// A fence device in a group or clone comes again on its own. That copy is read and dropped.
	if earlier == nil {
		if l.defined == nil {
			l.defined = map[string]*element{}
		}
		l.defined[e.ID()] = e
	}
	l.enter(cmp.Or(l.section&(Resources|Devices), Resources))
	open = append(open, opened{element: e, indent: l.indent, memberIndent: -1})
	l.open = open
	return true
}

// holds reports whether the resource on the present line is a member of an open one.
func (l *Listing) holds(parent opened, e *element) bool {
	isFirst := parent.memberIndent < 0
	switch {
	case parent.Name == "primitive":
		return false
	case parent.Name == "clone" || parent.Name == "master":
		return isFirst && (e.Name == "primitive" || e.Name == "group")
	case e.Name != "primitive":
		return false
	case parent.Name == "bundle":
		return isFirst && l.indent > parent.indent || isFirst && l.guessed[parent.element] && parent.Child("network") != nil
	case isFirst:
		return true
	case parent.memberIndent > parent.indent:
		return l.indent >= parent.memberIndent
	}
	return e.Get("class") != "stonith"
}

func (l *Listing) addMember(parent *opened, e *element) {
	if parent.memberIndent < 0 {
		parent.memberIndent = l.indent
	} else if parent.memberIndent <= parent.indent {
		l.guess(parent.element)
	}
	parent.Add(e)
}

func (l *Listing) guess(e *element) {
	if l.guessed == nil {
		l.guessed = map[*element]bool{}
	}
	l.guessed[e] = true
}

// owner returns the resource that the present line describes.
func (l *Listing) owner() *element {
	l.pairs, l.operations = nil, nil
	last := l.open[len(l.open)-1]
	for _, candidate := range slices.Backward(l.open) {
		if candidate.indent < l.indent {
			return candidate.element
		}
	}
	return last.element
}

// attach gives a set, or a list of operations, to the resource that the present line
// describes. If that cannot have it, the line with its real owner has been cut out.
func (l *Listing) attach(e *element) {
	owner := l.owner()
	if owner.Child(e.Name) == nil && (e.Name != "operations" || owner.Name == "primitive") && !l.afterCut {
		owner.Add(e)
		return
	}
	if !l.afterCut {
		l.warn("the line that names the resource with these settings is missing, so they are left out")
	}
	l.afterCut, l.IsCut = true, true
}

func (l *Listing) readSet(m []string) bool {
	if m[1] == "Meta Attrs" && m[3] != "" {
		return l.readDefaultSet([]string{m[0], m[3], ""}) // a resource's own has no ID under this name
	}
	name := "meta_attributes"
	switch m[1] {
	case "Attributes":
		name = "instance_attributes"
	case "Utilization":
		name = "utilization"
	}
	set := l.element(name, "id", m[3])
	l.attach(set)
	l.fill(set, m[2])
	return true
}

func (l *Listing) readDescription(m []string) bool {
	l.owner().Set("description", m[1])
	return true
}

func (l *Listing) readOperations(m []string) bool {
	operations := l.element("operations")
	l.attach(operations)
	l.operations = operations
	return m[1] == "" || l.readOperation(m)
}

func (l *Listing) readOperation(m []string) bool {
	if pasted.IsProse(m[0]) || m[1] == "pcs" || m[1] == "property" {
		return false
	}
	op := l.element("op", "name", m[1], "interval", "0s")
	l.operations.Add(op)
	l.describe(op, m[2], m[3])
	return true
}

func (l *Listing) readBundlePart(m []string) bool {
	bundle, part := l.open[0], l.element(strings.ToLower(m[1]))
	if bundle.Name != "bundle" {
		return false
	}
	if l.indent <= bundle.indent {
		l.guess(bundle.element)
	}
	l.owner().Add(part)
	l.describe(part, m[2], "")
	return true
}

func (l *Listing) readMappings(m []string) bool {
	bundle := l.open[0]
	if bundle.Name != "bundle" {
		return false
	}
	within, name := "storage", "storage-mapping"
	if m[1] == "Port" {
		within, name = "network", "port-mapping"
	}
	if bundle.Child(within) == nil {
		bundle.Add(l.element(within))
	}
	// A mapping ends with its ID, which a line that was wrapped has yet to reach.
	var mapping *element
	l.operations = nil
	l.pairs = func(pairs []pair, id string) {
		if mapping == nil || mapping.Has("id") {
			mapping = l.element(name)
			bundle.Child(within).Add(mapping)
		}
		for _, p := range pairs {
			l.setAttribute(mapping, p)
		}
		if id != "" {
			mapping.Set("id", id)
		}
	}
	return true
}
