package crmsh

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// Write writes a cluster's configuration as "crm configure show" would, with xml
// statements for what the syntax cannot say. It returns a warning for everything
// that is left out, such as the status.
//
// The order of resources decides ties in placement, and loading a listing sorts
// them by kind. Where that would change the order, the statements are written
// between "configure" and "commit", as a script for "crm -f".
func Write(w io.Writer, c *model.Cluster) ([]model.Warning, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	configuration, err := configurationOf(c)
	if err != nil {
		return nil, err
	}
	out := writer{needed: map[string]bool{}, masters: map[string]bool{}}
	if c.Status != nil {
		out.warn("", "crm syntax cannot hold a status: node states and resource history are left out")
	}
	text := out.text(configuration)
	out.proofread(text)
	_, err = io.WriteString(w, text)
	return out.warnings, err
}

func configurationOf(c *model.Cluster) (*element, error) {
	static := *c
	static.Status = nil
	var text strings.Builder
	err := cib.Write(&text, &static)
	if errors.Is(err, cib.ErrInvalid) {
		// Unlike the schema, crm syntax can hold a constraint on a missing resource.
		if static.Source, err = lenientSource(); err == nil {
			err = cib.Write(&text, &static)
		}
	}
	if err != nil {
		return nil, err
	}
	root, err := parseXML(text.String(), position{})
	if err != nil {
		return nil, fmt.Errorf("writing crm syntax: %w", err)
	}
	return root.ensure("configuration", position{}), nil
}

// lenientSource returns the source of an empty document that was read without
// validation, and so is written without it.
func lenientSource() (model.Source, error) {
	empty, err := load(document(nil))
	if err != nil {
		return nil, err
	}
	return empty.Source, nil
}

type writer struct {
	// needed are the ids that something refers to.
	needed map[string]bool
	// masters are the clones that are written as "ms".
	masters    map[string]bool
	statements []statement
	warnings   []model.Warning
}

type statement struct {
	of   *element
	text string
}

func (w *writer) warn(id, message string) {
	w.warnings = append(w.warnings, model.Warning{Kind: model.Ignored, Element: id, Message: message})
}

func (w *writer) text(configuration *element) string {
	for e := range configuration.tree() {
		if e.has("id-ref") {
			w.needed[e.get("id-ref")] = true
		}
		if isNamedInPlans(e) {
			w.needed[e.id()] = true
		}
	}
	for _, clone := range configuration.ensure("resources", position{}).all("clone") {
		w.restoreMaster(clone)
	}
	const sections = "nodes resources tags constraints fencing-topology crm_config rsc_defaults op_defaults"
	for _, section := range configuration.children {
		if !isOneOf(section.name, sections) && len(section.children) > 0 {
			w.warn("", "the "+section.name+" are left out; they have no effect on scheduling")
		}
	}
	listing := true
	for name := range strings.SplitSeq(sections, " ") {
		for _, section := range configuration.all(name) {
			w.section(section)
			listing = listing && survivesListing(section)
		}
	}

	var text strings.Builder
	if listing {
		slices.SortStableFunc(w.statements, func(a, b statement) int { return cmp.Compare(creationOrder(a.of), creationOrder(b.of)) })
	} else {
		text.WriteString("# Run this with \"crm -f\": \"crm configure load\" would change the order, which decides ties.\nconfigure\n")
	}
	for _, s := range w.statements {
		text.WriteString(s.text + "\n")
	}
	if !listing {
		text.WriteString("commit\n")
	}
	return text.String()
}

// isNamedInPlans reports whether e is a set after which the scheduler names an
// action, and has an id other than the one that it would be given.
func isNamedInPlans(e *element) bool {
	return e.name == "resource_set" && e.parent.name == "rsc_order" && !model.Bool(e.get("require-all")).Or(true) &&
		e.id() != e.parent.id()+"-"+strconv.Itoa(slices.Index(e.parent.children, e))
}

// restoreMaster undoes the upgrade that made a promotable clone of an "ms".
func (w *writer) restoreMaster(clone *element) {
	set := clone.child("meta_attributes")
	if set == nil || !strings.Contains(set.id(), "promotable-legacy-") {
		return
	}
	added := newElement(set.name, position{}, "score", "INFINITY")
	added.add(newElement("nvpair", position{}, "name", "promotable", "value", "true"))
	if essence(set, w.needed) == essence(added, nil) {
		clone.name, w.masters[clone.id()] = "master", true
		clone.removeFunc(func(e *element) bool { return e == set })
	}
}

// proofread warns of what reading the text would refuse or change. A setting
// that means nothing today may have the name of an old one, which is converted.
func (w *writer) proofread(text string) {
	cluster, err := Parse("", text)
	if err != nil {
		w.warn("", "the crm text cannot be read back: "+err.Error())
		return
	}
	for _, warning := range cluster.Source.Warnings() {
		if (warning.Kind == model.Deprecated || warning.Kind == model.Ignored) && !w.masters[warning.Element] {
			w.warn(warning.Element, "when the crm text is read: "+warning.Message)
		}
	}
}

// survivesListing reports whether sorting by kind keeps a section's order.
func survivesListing(section *element) bool {
	objects := section.all(resourceElements + " " + constraintElements)
	return slices.IsSortedFunc(objects, func(a, b *element) int { return cmp.Compare(creationOrder(a), creationOrder(b)) })
}

func (w *writer) section(section *element) {
	switch section.name {
	case "fencing-topology":
		if len(section.children) > 0 {
			w.object(section)
		}
	case "rsc_defaults", "op_defaults":
		for _, set := range section.children {
			w.object(&element{name: section.name, children: []*element{set}})
		}
	default:
		// A script can use a template only after defining it.
		for _, e := range section.all("template") {
			w.object(e)
		}
		for _, e := range section.children {
			if e.name != "template" {
				w.object(e)
			}
		}
	}
}

// object adds the statements for an element: those of its members, then its own.
func (w *writer) object(e *element) {
	outline := *e
	outline.children = slices.Clone(e.children)
	for i, child := range e.children {
		if isOneOf(child.name, resourceElements) {
			outline.children[i] = newElement(memberStub, position{}, "id", child.id())
		}
	}
	f := formatter{needed: w.needed}
	f.statement(&outline)
	text := f.text.String()
	if !w.readsBack(text, &outline) {
		w.statements = append(w.statements, statement{e, xmlText(e)})
		return
	}
	for _, member := range e.all(resourceElements) {
		w.object(member)
	}
	w.statements = append(w.statements, statement{e, text})
}

// readsBack reports whether text is a printable statement that means just e.
func (w *writer) readsBack(text string, e *element) bool {
	for part := range e.tree() {
		for _, a := range part.attrs {
			if strings.ContainsFunc(a.value, func(r rune) bool { return !unicode.IsPrint(r) }) {
				return false
			}
		}
	}
	f := file{lines: pasted.Lines(text), source: &pasted.Source{}}
	entries := f.entries(span{0, len(f.lines)}, true)
	if len(entries) != 1 || entries[0].quote != 0 || !isStatement(entries[0].words) {
		return false
	}
	read, err := f.parseStatement(entries[0].words, nil)
	if err != nil {
		return false
	}
	if read.name == "fencing-topology" {
		numberLevels(read)
	}
	if read.name == "node" && !read.has("id") {
		read.set("id", read.get("uname"))
	}
	return essence(read, w.needed) == essence(e, w.needed)
}

func xmlText(e *element) string {
	var tags []string
	e.print(0, func(tag string, depth int, _ *element) { tags = append(tags, strings.Repeat("  ", depth)+tag) })
	return "xml " + strings.Join(tags, " \\\n")
}
