package whatif

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/live/outage"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// WriteText writes the difference for a person to read, in colour on a terminal.
func (d *Difference) WriteText(w io.Writer) error {
	p := newPage(w)
	p.details(d)
	p.line(0, "")
	for _, s := range d.verdict() {
		if s.bad {
			p.line(0, p.style.Bad(s.text))
		} else {
			p.line(0, p.style.Good(s.text))
		}
	}
	return p.Flush()
}

// WriteMarkdown writes the difference as a comment for a pull request. Whatever comes from
// the clusters is inside a block of code, and so stays text.
func (d *Difference) WriteMarkdown(w io.Writer) error {
	var text bytes.Buffer
	p := newPage(&text)
	for _, s := range d.verdict() {
		p.line(0, term.Safe(s.text))
	}
	p.line(0, "")
	p.details(d)
	if err := p.Flush(); err != nil {
		return err
	}
	fence := "```"
	for strings.Contains(text.String(), fence) {
		fence += "`"
	}
	title := ":x: pacesim: this change is not harmless"
	if d.Harmless() && len(d.Findings)+len(d.Hazards) > 0 {
		title = ":warning: pacesim: this change passes, with warnings"
	} else if d.Harmless() {
		title = ":white_check_mark: pacesim: this change is harmless"
	}
	_, err := fmt.Fprintf(w, "### %s\n\n%stext\n%s%s\n", title, fence, &text, fence)
	return err
}

func (p page) details(d *Difference) {
	section := func(items int, title string) {
		if items > 0 {
			p.WriteString("\n" + p.style.Bold(title) + "\n")
		}
	}
	if len(d.Edits) == 0 {
		p.line(0, "The configurations are the same.")
	} else {
		p.line(0, p.style.Bold("Configuration"))
		p.edits(1, d.Edits)
	}
	section(len(d.Decisions), "The cluster would")
	p.steps(d.Decisions)
	section(len(d.Deferred), "When maintenance ends, it would")
	p.decisions(1, d.Deferred)
	section(len(d.Anyway), "With or without the change, it would")
	p.decisions(1, d.Anyway)

	section(len(d.Unstarted)+len(d.Hazards)+len(d.Findings), "New problems")
	for _, u := range d.Unstarted {
		p.line(1, term.Safe(u.Resource+" would not start, because "+u.Reason))
	}
	for _, hazard := range d.Hazards {
		p.line(1, term.Safe(hazard.Message))
	}
	for _, f := range d.Findings {
		p.line(1, term.Safe(string(f.Severity)+": "+f.Message+" ["+string(f.Rule)+"]"))
	}
	section(len(d.Regressions), "Failures that would cost more")
	for _, r := range d.Regressions {
		p.regression(r)
	}
	section(len(d.Assumptions), "Assuming that")
	for _, assumption := range d.Assumptions {
		p.line(1, term.Safe(assumption))
	}
}

// steps writes decisions under the commands that led to them, if those are known.
func (p page) steps(decisions []Decision) {
	for _, group := range groupedBy(decisions, func(d Decision) string { return strconv.Itoa(d.Line) + d.Command }) {
		if first := group[0]; first.Command == "" {
			p.decisions(1, group)
		} else {
			p.line(1, p.style.Caution("line "+strconv.Itoa(first.Line)+": "+first.Command))
			p.decisions(2, group)
		}
	}
}

func (p page) regression(r Regression) {
	p.line(1, term.Safe(r.Scenario.Name))
	p.losses("loses ", r.Lost, r.Scenario.reasons())
	p.losses("leaves unpromoted ", r.Unpromoted, r.Scenario.reasons())
	if len(r.Fenced) > 0 {
		p.line(2, p.style.Bad("fences "+prose.Some(r.Fenced, 8)))
	}
	if r.Restless && r.Scenario.Unrest != nil {
		p.line(2, p.style.Bad(r.Scenario.Unrest.String()))
	}
	times := func(s Slowdown) string {
		if s.BeforeSeconds == 0 {
			return outage.Words(s.AfterSeconds) + ", and did not before"
		}
		return outage.Words(s.AfterSeconds) + " instead of " + outage.Words(s.BeforeSeconds)
	}
	for _, group := range groupedBy(r.Slower, times) {
		var ids []string
		for _, slowdown := range group {
			ids = append(ids, slowdown.Resource)
		}
		p.line(2, p.style.Bad("keeps "+prose.Some(ids, 8)+" down for "+times(group[0])))
	}
}

// sentence is one line of a verdict.
type sentence struct {
	text string
	bad  bool
}

func (d *Difference) verdict() (sentences []sentence) {
	say := func(holds, bad bool, text string) {
		if holds {
			sentences = append(sentences, sentence{text, bad})
		}
	}
	grave := 0
	for _, f := range d.Findings {
		if isGrave(f) {
			grave++
		}
	}
	say(len(d.Disturbed)+len(d.Allowed) == 0, false, "No running resource is disturbed.")
	say(len(d.Disturbed) > 0, true, "Disturbs "+prose.Count(len(d.Disturbed), "running resource")+": "+prose.Some(d.Disturbed, 8)+".")
	say(len(d.Allowed) > 0, false, "Disturbs, as allowed: "+prose.Some(d.Allowed, 8)+".")
	say(len(d.Unstarted) > 0, true, prose.Count(len(d.Unstarted), "new resource")+" would not start.")
	say(grave > 0, true, "Brings in "+prose.Count(grave, "serious problem")+".")
	say(len(d.Findings) > grave, true, "Brings in "+prose.Count(len(d.Findings)-grave, "warning")+".")
	say(!d.Settled, true, "The cluster never settles.")
	say(len(d.Regressions) > 0, true, prose.Count(len(d.Regressions), "failure")+" would cost more than before.")
	say(len(d.Regressions) == 0 && d.Regressions != nil, false, "No failure would cost more than before.")
	return sentences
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
