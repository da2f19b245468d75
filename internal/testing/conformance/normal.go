package conformance

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The functions here reduce an output to the lines that must agree. White space
// and blank lines never count.

// volatile matches a reading of the real clock, or an action's number.
var volatile = regexp.MustCompile(`(Injecting attribute last-failure-\S+=|Pretending action )\d+`)

// Lines keeps every line, in order.
func Lines(text string) (lines []string) {
	for line := range strings.Lines(volatile.ReplaceAllString(text, "${1}N")) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

// Sorted keeps every line, in any order.
func Sorted(text string) []string { return slices.Sorted(slices.Values(Lines(text))) }

// Set keeps every line, in any order and however often it is repeated.
func Set(text string) []string { return slices.Compact(Sorted(text)) }

var transitionSummary = regexp.MustCompile(`(?m)^Transition Summary:\n( .*\n?|\n)*`)

// Plan keeps a report's transition summary.
func Plan(report string) []string { return Lines(transitionSummary.FindString(report)) }

// Graph keeps the settings of a transition graph, and its actions with what each
// waits for, in any order and without their numbers.
func Graph(text string) []string {
	var root element
	if err := xml.Unmarshal([]byte(text), &root); err != nil {
		return []string{fmt.Sprint("no graph: ", err)}
	}
	lines := []string{root.tag()}
	for _, synapse := range root.Children {
		for _, action := range synapse.below("action_set") {
			name := action.attr("operation_key") + "@" + action.attr("on_node")
			lines = append(lines, name+" "+synapse.tag()+" "+action.tree())
			for _, first := range synapse.below("inputs", "trigger") {
				lines = append(lines, name+" after "+first.tree())
			}
		}
	}
	slices.Sort(lines)
	return lines
}

type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []element  `xml:",any"`
}

// below returns the children of the elements that a path of names leads to.
func (e element) below(path ...string) (found []element) {
	if len(path) == 0 {
		return e.Children
	}
	for _, child := range e.Children {
		if child.XMLName.Local == path[0] {
			found = append(found, child.below(path[1:]...)...)
		}
	}
	return found
}

func (e element) attr(name string) string {
	for _, a := range e.Attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// counts reports whether one of an element's attributes must agree.
func (e element) counts(a xml.Attr) bool {
	switch a.Name.Local {
	case "crm_feature_set", "batch-limit":
		return false
	case "id":
		return e.XMLName.Local == "primitive" || e.XMLName.Local == "node"
	}
	return true
}

// tag describes an element without its children.
func (e element) tag() string {
	var attrs []string
	for _, a := range e.Attrs {
		if e.counts(a) {
			attrs = append(attrs, fmt.Sprintf(" %s=%q", a.Name.Local, a.Value))
		}
	}
	slices.Sort(attrs)
	return e.XMLName.Local + strings.Join(attrs, "")
}

func (e element) tree() string {
	children := make([]string, len(e.Children))
	for i, child := range e.Children {
		children[i] = " <" + child.tree() + ">"
	}
	slices.Sort(children)
	return e.tag() + strings.Join(children, "")
}
