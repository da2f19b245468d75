// Package listing reads what "pcs config" and its parts print, in every layout
// from pcs 0.9 to 0.12.
//
// A listing is little more than a CIB's configuration laid out as text, so it is
// read into the elements of one. Package assemble makes a cluster of those.
package listing

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// element is an element of a CIB. Its Offset is the number of its line.
type element = xmldoc.Element

// Section is a set of the parts of a configuration.
type Section uint16

// The parts of a configuration.
const (
	Resources Section = 1 << iota
	Devices
	Levels
	Locations
	Orders
	Colocations
	Tickets
	ResourceDefaults
	OperationDefaults
	Properties
	Tags
	nodeAttributes
	nodeUtilization
	corosyncNodes
	pacemakerNodes
	// skipped is the alerts, which have no bearing on scheduling, and quorum, which
	// is not in the CIB.
	skipped

	Constraints = Locations | Orders | Colocations | Tickets
	Everything  = Resources | Devices | Levels | Constraints | ResourceDefaults | OperationDefaults | Properties | Tags
)

// Listing is one listing, as far as it has been read. The zero value is ready to use.
type Listing struct {
	// Shows holds the sections that are there in full, even if they are empty.
	Shows Section
	// IsCut says that lines are missing from the middle.
	IsCut bool
	// Quorum is what the listing tells of Corosync's settings, or nil.
	Quorum *model.Corosync

	// items holds the top-level elements of each section. Fence devices are among
	// the resources.
	items map[Section][]*element
	nodes map[Section][]string
	// nodeLine is where the nodes are listed.
	nodeLine int
	// defined holds the resources at every depth.
	defined map[string]*element
	// guessed holds the groups whose members are in doubt, for want of indentation.
	guessed map[*element]bool
	// sorted holds the resource sets whose members pcs may have put in order.
	sorted []*element
	// hidesAttribute says that the layout may leave out a colocation's node-attribute.
	hidesAttribute bool
	warnings       []model.Warning
	err            *model.ReadError

	cursor
}

// cursor is the place in a listing that the next line would continue.
type cursor struct {
	// line and indent belong to the item that is being read.
	line, indent int
	section      Section
	headings     map[string]bool
	// afterCut says that the line of the present resource is missing.
	afterCut bool
	// narrow says that the command asked for only some of a section.
	narrow bool

	// open holds the resources that the next line could belong to, outermost first.
	open []opened
	// rules does the same for rules, after the element that owns them.
	rules []opened
	// pairs takes a line that has nothing but pairs.
	pairs func(pairs []pair, id string)
	// operations takes the lines of operations.
	operations *element
	// subject is what the lines after "Resource:", "Target:" or the like are about.
	subject       *element
	subjectIndent int
}

// opened is an element with the indentation of its line.
type opened struct {
	*element
	indent int
	// memberIndent is that of its first member.
	memberIndent int
}

// After returns an empty listing for what a pcs command prints, given the words
// after "pcs". Some parts have no heading, so only their command tells what they are.
func After(words []string) *Listing {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return strings.HasPrefix(word, "-") || word == "show" || word == "config" || word == "list"
	})
	l := &Listing{}
	switch strings.Join(words, " ") {
	case "resource defaults":
		l.section, l.Shows = ResourceDefaults, ResourceDefaults
	case "resource op defaults":
		l.section, l.Shows = OperationDefaults, OperationDefaults
	case "tag":
		l.section, l.Shows = Tags, Tags
	case "stonith level":
		l.section, l.Shows = Levels, Levels
	case "constraint":
		l.Shows = Constraints
	case "stonith":
		l.Shows = Devices
	case "resource":
		l.Shows = Resources
	case "quorum":
		l.section = skipped
	case "", "property", "constraint location", "constraint order", "constraint colocation", "constraint ticket":
	default:
		l.narrow = true
	}
	return l
}

// IsEmpty reports whether the listing has nothing that a cluster would keep.
func (l *Listing) IsEmpty() bool {
	return len(l.items)+len(l.nodes) == 0 && l.Quorum == nil && l.err == nil
}

// IsWhole reports whether the listing has the whole of a configuration. A heading does
// not tell whether all that stood below it was pasted, but the end of the listing does.
func (l *Listing) IsWhole() bool { return l.Shows&Everything == Everything && !l.IsCut }

// Size returns the number of primitives that the listing defines.
func (l *Listing) Size() (n int) {
	for _, e := range l.defined {
		if e.Name == "primitive" {
			n++
		}
	}
	return n
}

// Read takes in the lines from index start on, as far as they belong to this
// listing, and returns the index after the last that does.
func (l *Listing) Read(lines []pasted.Line, start int) int {
	end := start
	for i := start; i < len(lines) && lines[i].Prompt == pasted.NoPrompt; i = pasted.NextFilled(lines, end) {
		l.line, l.indent = i+1, pasted.Indent(lines[i].Text)
		if pasted.IsElision(lines[i].Text) && !l.IsEmpty() {
			// What was cut out may have been of any section.
			l.Shows &^= l.section
			l.narrow, l.IsCut, end = true, true, i+1
			continue
		}
		found, next := l.longestItem(lines, i)
		if found.form == nil || found.needsNext != nil && !followedBy(lines, next-1, found.needsNext) || !found.read(l, found.match) {
			break
		}
		end = next
	}
	return end
}

func followedBy(lines []pasted.Line, i int, pattern pasted.Pattern) bool {
	next, found := pasted.Following(lines, i)
	return found && pattern.Matches(lines[next].Text)
}

// element returns a new element at the line that is being read.
func (l *Listing) element(name string, attrs ...string) *element {
	e := xmldoc.New(name, attrs...)
	e.Offset = l.line
	return e
}

// add makes an element one of the top-level ones of a section.
func (l *Listing) add(section Section, e *element) *element {
	if l.items == nil {
		l.items = map[Section][]*element{}
	}
	l.items[section] = append(l.items[section], e)
	return e
}

// enter forgets what the lines before could have been continued by.
func (l *Listing) enter(section Section) {
	l.cursor = cursor{line: l.line, indent: l.indent, section: section, headings: l.headings, narrow: l.narrow}
}

func (l *Listing) warn(message string) {
	l.warnings = append(l.warnings, model.Warning{Kind: model.Ignored, Position: model.Position{Line: l.line}, Message: message})
}
