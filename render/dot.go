package render

import (
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/pengine"
)

// DOTOptions adjusts [DOT].
type DOTOptions struct {
	// IDs adds each action's ID to its name, which keeps apart actions that
	// would share one.
	IDs bool
}

// DOT draws a transition for Graphviz. The simulation needs
// [pengine.WithGraphDetail]; with [pengine.WithAllActions] the drawing includes
// the actions that were found unnecessary.
func DOT(w io.Writer, transition *pengine.Transition, opts DOTOptions) error {
	actions, err := indexDetailed(transition)
	if err != nil {
		return err
	}
	out := buffered(w)
	out.WriteString(" digraph \"g\" {\n")
	names := make([]string, len(actions))
	for id, action := range slices.Backward(actions) {
		if action == nil {
			continue
		}
		label := action.Detail.Label
		if opts.IDs {
			label += " (" + decimal(id) + ")"
		}
		names[id] = quoteDOT(label)
		if action.Detail.Drawn {
			out.WriteString(names[id])
			out.WriteString(vertexStyle(action))
		}
	}
	for id, action := range slices.Backward(actions) {
		if action == nil {
			continue
		}
		for bold, dashed := action.After, action.Detail.Related; len(bold)+len(dashed) > 0; {
			next, style := &dashed, " [ style = dashed]\n"
			if len(dashed) == 0 || len(bold) > 0 && bold[0] <= dashed[0] {
				next, style = &bold, " [ style = bold]\n"
			}
			out.WriteString(names[(*next)[0]])
			out.WriteString(" -> ")
			out.WriteString(names[id])
			out.WriteString(style)
			*next = (*next)[1:]
		}
	}
	out.WriteString("}\n")
	return out.Flush()
}

func vertexStyle(action *pengine.Action) string {
	style, color, font := "dashed", "red", "black"
	if action.Kind == pengine.PseudoAction {
		font = "orange"
	}
	switch action.State {
	case pengine.Scheduled:
		style, color = "bold", "green"
	case pengine.Unmanaged:
		font = "purple"
	case pengine.Unneeded:
		color = "blue"
	}
	return ` [ style=` + style + ` color="` + color + `" fontcolor="` + font + "\"]\n"
}

func quoteDOT(label string) string {
	label = strings.ReplaceAll(term.Safe(label), `\`, `\\`)
	return `"` + strings.ReplaceAll(label, `"`, `\"`) + `"`
}
