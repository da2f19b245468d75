package assemble

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// element is an element of a CIB. Its Offset is the number of its line, if that is known.
type element = xmldoc.Element

// fragment returns the element that a part holds.
func fragment(part *post.Part, file string) (*element, error) {
	root, fault := post.ParseXML(part.Text)
	if fault != nil {
		return nil, &model.ReadError{Position: model.Position{File: file, Line: part.First + xmldoc.Line(part.Text, fault.Offset) - 1}, Err: fault}
	}
	line, counted := part.First, 0
	root.Walk(func(e *element) {
		e.Remove(func(child *element) bool { return !child.IsMarkup() })
		line += strings.Count(part.Text[counted:e.Offset], "\n")
		counted, e.Offset = e.Offset, line
	})
	return root, nil
}

// decode returns the cluster that has the given pieces, and no status. The elements
// are changed, and the cluster gets source for its own.
func decode(pieces []*element, source *pasted.Source) (*model.Cluster, error) {
	root := configuration(pieces)
	nameAll(root)
	root.Walk(func(e *element) {
		if !isReference(e) && e.Offset > 0 {
			source.Define(e.ID(), e.Offset)
			source.Define(e.Get("uname"), e.Offset)
		}
	})
	at := func(line int) model.Position { return model.Position{File: source.File, Line: line} }
	for dropped := 0; ; dropped++ {
		cluster, warnings, fault := cibxml.Typed{Configuration: root.Clone(), Vintage: cibxml.AnyRelease, Place: at}.Decode()
		if fault == nil {
			for _, warning := range warnings {
				source.Warn(warning)
			}
			cluster.Source = source
			return cluster, nil
		}
		// A cluster holds nothing invalid, so what it showed has been cut short.
		constraint := removeConstraintAt(root, fault.Offset)
		if constraint == nil || dropped == mostCut {
			return nil, &model.ReadError{Position: at(fault.Offset), Err: fault}
		}
		source.Warn(model.Warning{
			Kind: model.Ignored, Position: at(constraint.Offset), Element: constraint.ID(),
			Message: "this constraint is left out, because it is not whole: " + fault.Cause,
		})
	}
}

// mostCut is how many incomplete items a post may have. Each costs another reading.
const mostCut = 8

// removeConstraintAt takes out and returns the constraint that has a line, if any does.
func removeConstraintAt(configuration *element, line int) (removed *element) {
	configuration.Child("constraints").Remove(func(constraint *element) bool {
		constraint.Walk(func(e *element) {
			if e.Offset == line && removed == nil {
				removed = constraint
			}
		})
		return removed == constraint
	})
	return removed
}

// configuration puts each piece in its section. One that comes again is a quotation
// or a correction, so it takes the place of the first.
func configuration(pieces []*element) *element {
	type key struct{ name, id string }
	contents, known := map[string][]*element{}, map[key]*element{}
	var place func(e *element, section string)
	place = func(e *element, section string) {
		if section == "" {
			section = cibxml.SectionOf(e.Name)
		}
		switch earlier := known[key{e.Name, e.ID()}]; {
		case e.Name == "cib", e.Name == "configuration":
			for _, child := range e.Children {
				place(child, "")
			}
		case cibxml.IsSection(e.Name):
			for _, child := range e.Children {
				place(child, e.Name)
			}
		case section == "" || isHollow(e):
		case earlier != nil && e.Name == "cluster_property_set": // which may be shown a few at a time
			earlier.Add(e.Children...)
		case earlier != nil && (section != "constraints" || subjectsOf(earlier) == subjectsOf(e)):
			*earlier = *e
		default:
			contents[section] = append(contents[section], e)
			e.Walk(func(inner *element) {
				if inner.ID() != "" && (inner == e || cibxml.SectionOf(inner.Name) == "resources") {
					known[key{inner.Name, inner.ID()}] = inner
				}
			})
		}
	}
	for _, piece := range pieces {
		place(piece, "")
	}

	for _, set := range contents["crm_config"] {
		dropOutdated(set)
	}
	const required = 4
	root := xmldoc.New("configuration")
	for i, section := range cibxml.Sections() {
		if i < required || len(contents[section]) > 0 {
			root.Add(xmldoc.New(section).Add(contents[section]...))
		}
	}
	return root
}

// dropOutdated leaves a set with the last pair of each name.
func dropOutdated(set *element) {
	last := map[string]*element{}
	for pair := range set.Named("nvpair") {
		last[pair.Get("name")] = pair
	}
	set.Remove(func(e *element) bool { return e.Name == "nvpair" && e.Has("name") && last[e.Get("name")] != e })
}

// subjectsOf returns what a constraint is about. Two that differ in that are two,
// even if whoever disguised them left them one ID.
func subjectsOf(e *element) [5]string {
	return [...]string{e.Get("rsc"), e.Get("with-rsc"), e.Get("node"), e.Get("first"), e.Get("then")}
}

// isHollow reports whether an element is a group or clone whose content has been cut out.
func isHollow(e *element) bool {
	isFilled := func(child *element) bool {
		return child.Name == "primitive" || child.Name == "group" && !isHollow(child)
	}
	return (e.Name == "group" || e.Name == "clone" || e.Name == "master") && !slices.ContainsFunc(e.Children, isFilled)
}
