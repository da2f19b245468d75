package whatif

import (
	"io"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// WriteText writes the difference for a person to read, in colour on a terminal.
func (d *Difference) WriteText(w io.Writer) error {
	p := newPage(w)
	section := func(title string) { p.WriteString("\n" + p.style.Bold(title) + "\n") }
	if len(d.Edits) == 0 {
		p.line(0, "The configurations are the same.")
	} else {
		p.line(0, p.style.Bold("Configuration"))
		p.edits(1, d.Edits)
	}
	if len(d.Assumptions) > 0 {
		section("Assuming that")
		for _, assumption := range d.Assumptions {
			p.line(1, term.Safe(assumption))
		}
	}
	if len(d.Decisions) > 0 {
		section("The cluster would")
		p.decisions(1, d.Decisions)
	}
	if len(d.Anyway) > 0 {
		section("With or without the change, it would")
		p.decisions(1, d.Anyway)
	}
	if len(d.Regressions) > 0 {
		section("No longer survived")
		for _, r := range d.Regressions {
			p.line(1, term.Safe(r.Scenario.Name))
			p.losses("loses ", r.Lost, r.Scenario.reasons())
			p.losses("leaves unpromoted ", r.Unpromoted, r.Scenario.reasons())
		}
	}
	p.line(0, "")
	p.verdict(d)
	return p.Flush()
}

func (p page) verdict(d *Difference) {
	if len(d.Disturbed) == 0 {
		p.line(0, p.style.Good("No running resource is disturbed."))
	} else {
		p.line(0, p.style.Bad("Disturbs "+prose.Count(len(d.Disturbed), "running resource")+": "+prose.Some(d.Disturbed, 8)+"."))
	}
	if !d.Settled {
		p.line(0, p.style.Bad("The cluster never settles."))
	}
	switch {
	case len(d.Regressions) > 0:
		p.line(0, p.style.Bad(prose.Count(len(d.Regressions), "failure")+" would cost more than before."))
	case d.Regressions != nil:
		p.line(0, p.style.Good("No failure would cost more than before."))
	}
}

func (p page) edits(depth int, edits []Edit) {
	for _, edit := range edits {
		name := edit.subject()
		switch edit.Kind {
		case Added:
			p.line(depth, p.style.Good("+ "+name))
		case Removed:
			p.line(depth, p.style.Bad("- "+name))
			continue
		case Reordered:
			p.line(depth, p.style.Caution("~ "+name)+" has another place in the order of resources")
		default:
			p.line(depth, p.style.Caution("~ "+name))
		}
		for _, setting := range edit.Settings {
			text := term.Safe(setting.String())
			if setting.Hidden {
				text += p.style.Dim(" (value hidden)")
			}
			p.line(depth+2, text)
		}
	}
}

// decisions writes each reason once, under all the decisions that have it.
func (p page) decisions(depth int, decisions []Decision) {
	reason := func(d Decision) string {
		var texts []string
		for _, cause := range d.Causes {
			texts = append(texts, cause.Text)
		}
		return strings.Join(texts, "\n")
	}
	for _, group := range groupedBy(decisions, reason) {
		for _, d := range group {
			p.line(depth, term.Safe(d.String()))
		}
		word := "because "
		for _, cause := range group[0].Causes {
			p.line(depth+1, p.style.Dim(word+cause.Text))
			word = "and "
		}
	}
}

func (p page) losses(verb string, ids []string, causes map[string]string) {
	for _, group := range groupedBy(ids, func(id string) string { return causes[id] }) {
		p.line(2, p.style.Bad(verb+prose.Some(group, 8)))
		if cause := causes[group[0]]; cause != "" {
			p.line(3, p.style.Dim("because "+cause))
		}
	}
}
