package conformance

import (
	"encoding/xml"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The functions here put a program's outputs into the short forms that scenarios
// show. What Pacemaker prints in no particular order is sorted.

// tidyLines returns a text's lines without trailing blanks, which editors remove.
func tidyLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(volatile.ReplaceAllString(text, "${1}N"), " \t\n")) {
		lines = append(lines, strings.TrimRight(line, " \t\n"))
	}
	return lines
}

var decisions = regexp.MustCompile(`(?m)^(Assignment Scores|Utilization Information|Transition Summary)`)

// decisionsIn returns a report without the status that it starts from.
func decisionsIn(report string) []string {
	if at := decisions.FindStringIndex(report); at != nil {
		report = report[at[0]:]
	}
	return tidyLines(report)
}

// actionsIn returns a line for each action of a DOT file, with those before it.
// One that it is ordered after, but does not wait for, is in parentheses.
func actionsIn(dot string) (lines []string) {
	marks, inputs := map[string]string{}, map[string][]string{}
	for line := range strings.Lines(dot) {
		switch parts := strings.Split(line, `"`); {
		case strings.Contains(line, `" -> "`):
			first, then := parts[1], parts[3]
			if strings.Contains(line, "dashed") {
				first = "(" + first + ")"
			}
			inputs[then] = append(inputs[then], first)
		case strings.Contains(line, "fontcolor"):
			name, color, fontColor := parts[1], parts[3], parts[5]
			marks[name] = map[string]string{"red": " [blocked]", "blue": " [optional]", "purple": " [unmanaged]"}[color]
			if fontColor == "orange" {
				marks[name] += " [pseudo]"
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(marks)) {
		line := name + marks[name]
		if firsts := inputs[name]; firsts != nil {
			slices.Sort(firsts)
			line += " <- " + strings.Join(slices.Compact(firsts), ", ")
		}
		lines = append(lines, line)
	}
	return lines
}

// detailsIn returns a line for each attribute in a transition graph, but for
// those of the inputs.
func detailsIn(t testing.TB, graph string) (lines []string) {
	var root element
	if err := xml.Unmarshal([]byte(graph), &root); err != nil {
		t.Fatal(err)
	}
	var add func(subject string, e element)
	add = func(subject string, e element) {
		for _, a := range e.Attrs {
			if e.counts(a) {
				lines = append(lines, subject+e.XMLName.Local+" "+a.Name.Local+"="+strings.TrimSpace(a.Value))
			}
		}
		for _, child := range e.Children {
			add(subject, child)
		}
	}
	add("", element{XMLName: root.XMLName, Attrs: root.Attrs})
	for _, synapse := range root.Children {
		for _, action := range synapse.below("action_set") {
			subject := strings.TrimSpace(action.attr("operation_key")+" "+action.attr("on_node")) + ": "
			add(subject, element{XMLName: synapse.XMLName, Attrs: synapse.Attrs})
			add(subject, action)
		}
	}
	slices.Sort(lines)
	return lines
}
