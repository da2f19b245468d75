package render

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/show/diagram"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// ConstraintOptions adjusts [ConstraintsDOT] and [ConstraintsMermaid].
type ConstraintOptions struct {
	// Around limits the graph to these resources, what they depend on, and what
	// depends on them.
	Around []string
}

// ConstraintsDOT draws the colocations and orderings of a simulated cluster for
// Graphviz. Each top-level resource is a box, and an arrow leads from it to each
// one that it depends on. The simulation needs [pengine.WithTrace], and may end
// with the stage [pengine.Constrain].
func ConstraintsDOT(w io.Writer, result *pengine.Result, opts ConstraintOptions) error {
	d, err := constraintDiagram(result, opts)
	if err != nil {
		return err
	}
	out := buffered(w)
	out.WriteString(`digraph constraints {
  rankdir=LR
  node [shape=box style=rounded fontname=Helvetica fontsize=12]
  edge [fontname=Helvetica fontsize=10]
`)
	for i, box := range d.Boxes {
		fmt.Fprintf(out, "  r%d [label=%s]\n", i, dotLabel(boxLines(box)))
	}
	for _, a := range d.Arrows {
		style := ""
		switch a.Force() {
		case diagram.Prefers:
			style = " style=dashed"
		case diagram.Excludes:
			style = " arrowhead=tee"
		}
		fmt.Fprintf(out, "  r%d -> r%d [label=%s%s]\n", a.From, a.To, dotLabel(a.Labels()), style)
	}
	out.WriteString("}\n")
	return out.Flush()
}

// ConstraintsMermaid draws the graph of [ConstraintsDOT] as a Mermaid flowchart.
func ConstraintsMermaid(w io.Writer, result *pengine.Result, opts ConstraintOptions) error {
	d, err := constraintDiagram(result, opts)
	if err != nil {
		return err
	}
	out := buffered(w)
	out.WriteString("flowchart LR\n")
	for i, box := range d.Boxes {
		fmt.Fprintf(out, "  r%d(%s)\n", i, mermaidLabel(boxLines(box)))
	}
	for _, a := range d.Arrows {
		link := "-->"
		switch a.Force() {
		case diagram.Prefers:
			link = "-.->"
		case diagram.Excludes:
			link = "--x"
		}
		fmt.Fprintf(out, "  r%d %s|%s| r%d\n", a.From, link, mermaidLabel(a.Labels()), a.To)
	}
	return out.Flush()
}

func constraintDiagram(result *pengine.Result, opts ConstraintOptions) (*diagram.Diagram, error) {
	if result == nil || result.Trace == nil || !result.Trace.Constrained() {
		return nil, errors.New("drawing constraints needs a result made with pengine.WithTrace, as far as the stage pengine.Constrain")
	}
	status := result.Trace.Status()
	d := diagram.New(result.Trace)
	if len(opts.Around) == 0 {
		return d, nil
	}
	var names []string
	boxOf := map[string]int{}
	for i, box := range d.Boxes {
		within := pengine.Snapshot{Resources: []pengine.ResourceStatus{*status.Resource(box.ID)}}
		for r := range within.All() {
			boxOf[r.ID], boxOf[r.ConfigID], names = i, i, append(names, r.ConfigID)
		}
	}
	var chosen []int
	for _, name := range opts.Around {
		i, ok := boxOf[name]
		if !ok {
			return nil, model.UnknownName(model.ResourceName, name, names)
		}
		chosen = append(chosen, i)
	}
	return d.Around(chosen), nil
}

func boxLines(box diagram.Box) []string {
	if len(box.Members) == 0 {
		return []string{box.ID}
	}
	return slices.Concat([]string{box.ID + " (" + box.Kind + ")"}, box.Members)
}

// dotLabel quotes lines of text. In a label, Graphviz also reads HTML entities.
func dotLabel(lines []string) string {
	for i, line := range lines {
		quoted := quoteDOT(strings.ReplaceAll(line, "&", "&amp;"))
		lines[i] = quoted[1 : len(quoted)-1]
	}
	return `"` + strings.Join(lines, `\n`) + `"`
}

// mermaidLabel quotes lines of text. Mermaid finds HTML, Markdown, formulas and
// icons even within quotes, so nearly all punctuation is written as a number.
func mermaidLabel(lines []string) string {
	var label strings.Builder
	for i, line := range lines {
		if i > 0 {
			label.WriteString("<br>")
		}
		runes := []rune(term.Safe(line))
		alphanumeric := func(k int) bool {
			return 0 <= k && k < len(runes) && (unicode.IsLetter(runes[k]) || unicode.IsDigit(runes[k]))
		}
		for k, r := range runes {
			switch {
			case alphanumeric(k), strings.ContainsRune(" ()", r), strings.ContainsRune("-.", r) && alphanumeric(k+1),
				r == '_' && alphanumeric(k-1) && alphanumeric(k+1):
				label.WriteRune(r)
			default:
				fmt.Fprintf(&label, "#%d;", r)
			}
		}
	}
	return `"` + label.String() + `"`
}
