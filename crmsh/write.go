package crmsh

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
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
	configuration, err := cibxml.Configuration(c)
	if err != nil {
		return nil, err
	}
	configuration.Walk(func(e *element) { e.Remove(func(child *element) bool { return !child.IsMarkup() }) })
	out := writer{needed: map[string]bool{}, masters: map[string]bool{}}
	if c.Status != nil {
		out.warn("", "crm syntax cannot hold a status: node states and resource history are left out")
	}
	text := out.text(configuration)
	if len(c.Nodes) == 0 {
		out.warn("", "the cluster has no nodes, so the crm text will be read as a fragment")
	} else {
		out.proofread(text)
	}
	_, err = io.WriteString(w, text)
	return out.warnings, err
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
	for e := range tree(configuration) {
		if e.Has("id-ref") {
			w.needed[e.Get("id-ref")] = true
		}
		for i, child := range e.Children {
			if isNamedInPlans(e, i) || strings.HasSuffix(e.Name, "_defaults") {
				w.needed[child.ID()] = true
			}
		}
	}
	for _, clone := range childrenOf(ensure(configuration, "resources", 0), "clone") {
		w.restoreMaster(clone)
	}
	const sections = "nodes resources tags constraints fencing-topology crm_config rsc_defaults op_defaults"
	for _, section := range configuration.Children {
		if !pasted.IsOneOf(section.Name, sections) && len(section.Children) > 0 {
			w.warn("", "the "+section.Name+" are left out; they have no effect on scheduling")
		}
	}
	listing := true
	for name := range strings.SplitSeq(sections, " ") {
		for _, section := range childrenOf(configuration, name) {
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

// isNamedInPlans reports whether a child of e is a set after which the scheduler
// names an action, and has an id other than the one that it would be given.
func isNamedInPlans(e *element, child int) bool {
	set := e.Children[child]
	return e.Name == "rsc_order" && set.Name == "resource_set" && !model.Bool(set.Get("require-all")).Or(true) &&
		set.ID() != e.ID()+"-"+strconv.Itoa(child)
}

// restoreMaster undoes the upgrade that made a promotable clone of an "ms".
func (w *writer) restoreMaster(clone *element) {
	set := clone.Child("meta_attributes")
	if set == nil || !strings.Contains(set.ID(), "promotable-legacy-") {
		return
	}
	added := newElement(set.Name, 0, "score", "INFINITY")
	added.Add(newElement("nvpair", 0, "name", "promotable", "value", "true"))
	if essence(set, w.needed) == essence(added, nil) {
		clone.Name, w.masters[clone.ID()] = "master", true
		clone.Remove(func(e *element) bool { return e == set })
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
	objects := childrenOf(section, resourceElements+" "+constraintElements)
	return slices.IsSortedFunc(objects, func(a, b *element) int { return cmp.Compare(creationOrder(a), creationOrder(b)) })
}

func (w *writer) section(section *element) {
	switch section.Name {
	case "fencing-topology":
		if len(section.Children) > 0 {
			w.object(section)
		}
	case "rsc_defaults", "op_defaults":
		for _, set := range section.Children {
			w.object(&element{Name: section.Name, Children: []*element{set}})
		}
	default:
		// A script can use a template only after defining it.
		for _, e := range childrenOf(section, "template") {
			w.object(e)
		}
		for _, e := range section.Children {
			if e.Name != "template" {
				w.object(e)
			}
		}
	}
}

// object adds the statements for an element: those of its members, then its own.
func (w *writer) object(e *element) {
	outline := *e
	outline.Children = slices.Clone(e.Children)
	for i, child := range e.Children {
		if pasted.IsOneOf(child.Name, resourceElements) {
			outline.Children[i] = newElement(memberStub, 0, "id", child.ID())
		}
	}
	f := formatter{needed: w.needed}
	f.statement(&outline)
	text := f.text.String()
	if !w.readsBack(text, &outline) {
		w.statements = append(w.statements, statement{e, xmlText(e)})
		return
	}
	for _, member := range childrenOf(e, resourceElements) {
		w.object(member)
	}
	w.statements = append(w.statements, statement{e, text})
}

// readsBack reports whether text is a printable statement that means just e.
func (w *writer) readsBack(text string, e *element) bool {
	for part := range tree(e) {
		for _, a := range part.Attrs {
			if strings.ContainsFunc(a.Value, func(r rune) bool { return !unicode.IsPrint(r) }) {
				return false
			}
		}
	}
	f := newSession(&script.Text{Source: &pasted.Source{}, Lines: pasted.Lines(text)})
	entries := f.entries(span{To: len(f.Lines)}, false)
	if len(entries) != 1 || entries[0].quote != 0 || !isStatement(entries[0].words) {
		return false
	}
	read, err := f.parseStatement(entries[0].words, entries[0])
	if err != nil {
		return false
	}
	if read.Name == "fencing-topology" {
		numberLevels(read)
	}
	if read.Name == "node" && !read.Has("id") {
		read.Set("id", read.Get("uname"))
	}
	return essence(read, w.needed) == essence(e, w.needed)
}

// xmlText returns the xml statement for an element.
func xmlText(e *element) string {
	var markup strings.Builder
	_ = xmldoc.Write(&markup, e, nil) // a builder takes everything
	lines := strings.Split(strings.TrimSpace(markup.String()), "\n")
	for i, line := range lines {
		lines[i] = line[:indent(line)] + protect(line[indent(line):])
	}
	return "xml " + strings.Join(lines, " \\\n")
}

// protect escapes what an xml statement would lose: runs of blanks, white space of
// other kinds, and backslashes.
func protect(tag string) string {
	var out strings.Builder
	var previous rune
	for _, r := range tag {
		if !unicode.IsPrint(r) || r == '\\' || r == ' ' && previous == ' ' {
			out.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}
