package explain

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/model"
)

// The most lines that the parts of an answer take, unless it is made [WithAll].
const (
	maxStepLines  = 16
	maxScoreLines = 6
	maxGroups     = 20
)

// WriteText writes the answer for a person to read, in colour on a terminal.
func (a *Answer) WriteText(w io.Writer) error {
	p := printer{bufio.NewWriter(w), term.StyleFor(w), a.full}
	fmt.Fprintln(p, p.Bold(a.Summary))
	budget := maxStepLines
	score := p.score(a.Score, a.Node)
	if len(score) > 0 {
		budget -= len(score) + 1
	}
	// Steps are not drawn if they would only repeat the summary.
	switch flat := !slices.ContainsFunc(a.Steps, func(s Step) bool { return len(s.Because) > 0 || s.Aside }); {
	case flat && len(a.Steps) == 1 && a.Steps[0].Detail != "":
		p.paragraph(wrap(nil, "", a.Steps[0].Detail))
	case !flat || len(a.Steps) > maxClauses || slices.ContainsFunc(a.Steps, func(s Step) bool { return s.Detail != "" }):
		p.paragraph(p.fit(a.Steps, budget))
	}
	p.paragraph(score)
	for i, group := range a.Groups {
		if i == maxGroups && !p.full {
			p.paragraph([]string{p.Dim(fmt.Sprintf("... and %s (--all shows them)", prose.Count(len(a.Groups)-i, "more cause")))})
			break
		}
		p.paragraph(p.group(group))
	}
	return p.Flush()
}

type printer struct {
	*bufio.Writer
	term.Style
	full bool
}

func (p printer) paragraph(lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(p, "\n  %s\n", strings.Join(lines, "\n  "))
	}
}

// fit draws steps in a number of lines. Details move up beside their steps if
// need be, and only then are lines left out.
func (p printer) fit(steps []Step, budget int) []string {
	lines := p.tree(nil, steps, "", true, true)
	if p.full || len(lines) <= budget {
		return lines
	}
	lines = p.tree(nil, steps, "", true, false)
	if len(lines) <= budget {
		return lines
	}
	return append(lines[:budget-1], p.Dim(fmt.Sprintf("... and %d more lines (--all shows them)", len(lines)-budget+1)))
}

func (p printer) tree(lines []string, steps []Step, indent string, top, roomy bool) []string {
	for i, s := range steps {
		branch, below := "└ ", "  "
		if top {
			branch, below = "", ""
		} else if i < len(steps)-1 {
			branch, below = "├ ", "│ "
		}
		text := term.Safe(s.Text)
		switch {
		case s.Aside:
			text = p.Dim("note: " + s.Text)
		case s.Repeated:
			text += p.Dim(", as above")
		case len(s.Because) == 0:
			text = p.Caution(s.Text)
		}
		if s.Detail != "" && !roomy {
			text += ". " + term.Safe(s.Detail)
		}
		lines = append(lines, indent+branch+text)
		if s.Detail != "" && roomy {
			rail := "  "
			if len(s.Because) > 0 {
				rail = "│ "
			} else if !top {
				rail = ""
			}
			lines = wrap(lines, indent+below+rail, s.Detail)
		}
		lines = p.tree(lines, s.Because, indent+below, false, roomy)
	}
	return lines
}

// wrap adds sentences to lines, as many on each as fit a wide terminal.
func wrap(lines []string, indent, sentences string) []string {
	const width = 100
	line := ""
	for sentence := range strings.SplitAfterSeq(term.Safe(sentences), ". ") {
		if line != "" && len([]rune(indent))+len(line)+len(sentence) > width {
			lines, line = append(lines, indent+strings.TrimSpace(line)), ""
		}
		line += sentence
	}
	return append(lines, indent+line)
}

func (p printer) score(s *Score, node string) []string {
	if s == nil {
		return nil
	}
	row := func(amount, text string) string { return fmt.Sprintf("%11s  %s", amount, term.Safe(text)) }
	lines := []string{term.Safe(fmt.Sprintf("The score of %s on %s is %s", s.Resource, node, s.Total))}
	if len(s.Contributions)+len(s.Later) == 0 {
		lines[0] += ": nothing contributes to it."
	}
	shown, rest := s.Contributions, []Contribution(nil)
	if !p.full {
		shown, rest = abridge(s)
	}
	for _, c := range shown {
		lines = append(lines, row(signed(c.Amount), c.Text))
	}
	if len(rest) > 0 {
		var sum model.Score
		for _, c := range rest {
			sum = sum.Add(c.Amount)
		}
		lines = append(lines, row(signed(sum), prose.Count(len(rest), "other contribution")+" (--all shows them)"))
	}
	for _, c := range s.Later {
		lines = append(lines, row(signed(c.Amount), "and then, too late for crm_simulate to show: "+c.Text))
	}
	return lines
}

// abridge sets apart the contributions that can share a line: those that other
// resources pass on to a node that is banned anyway, and any beyond the first few.
func abridge(s *Score) (shown, rest []Contribution) {
	for _, c := range s.Contributions {
		moot := s.Total <= -model.Infinity && c.Amount > -model.Infinity && c.Kind == model.CauseDependent
		if moot || len(shown) >= maxScoreLines-1 && len(s.Contributions) > maxScoreLines {
			rest = append(rest, c)
		} else {
			shown = append(shown, c)
		}
	}
	return shown, rest
}

func (p printer) group(g Group) (lines []string) {
	for i, c := range g.Causes {
		if i == maxClauses+1 && !p.full {
			lines = append(lines, p.Dim("and for "+prose.Count(len(g.Causes)-i, "more cause")))
			break
		}
		lead := "Because "
		if i > 0 {
			lead = "and "
		}
		lines = append(lines, p.Caution(lead+c.Text))
		if c.Detail != "" {
			lines = wrap(lines, "│ ", c.Detail)
		}
	}
	parts := partition(g.Effects, func(f Effect) string { return f.phrase(1) })
	for i, alike := range parts {
		names := make([]string, len(alike))
		for k, f := range alike {
			names[k] = f.Resource + f.Node
		}
		branch, most := "├ ", 8
		if i == len(parts)-1 {
			branch = "└ "
		}
		if p.full {
			most = len(names)
		}
		lines = append(lines, branch+term.Safe(prose.Some(names, most)+" "+alike[0].phrase(len(names))))
	}
	return lines
}
