package whatif

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// WriteText writes the result for a person to read, in colour on a terminal: a table of
// the sets, and what each loses and why. It cuts long lists short.
func (w *Weaknesses) WriteText(out io.Writer) error { return w.write(listing{newPage(out), false}) }

// WriteFullText is like [Weaknesses.WriteText], but leaves nothing out.
func (w *Weaknesses) WriteFullText(out io.Writer) error { return w.write(listing{newPage(out), true}) }

func (w *Weaknesses) write(l listing) error {
	// Which of the nodes make up a majority is of no interest, so those services share a row.
	groups := groupedBy(w.Weakest, func(weakness Weakness) string {
		if weakness.OnlyQuorum {
			return strconv.Itoa(weakness.AtLeast)
		}
		return strconv.Itoa(weakness.AtLeast) + " " + keyOf(weakness.FailedNodes)
	})
	rows, shown := [][]string{l.header("LOST", "FAILURES", "OF", "SMALLEST")}, l.limit(len(groups), sweepRows)
	for _, group := range groups[:shown] {
		rows = append(rows, weaknessRow(l, group))
	}
	if err := term.Table(l, "", rows); err != nil {
		return err
	}
	if rest := len(groups) - shown; rest > 0 {
		l.line(0, l.style.Dim("and "+strconv.Itoa(rest)+" more, none of them smaller"))
	}

	stories := groupedBy(w.Weakest, func(weakness Weakness) string { return keyOf(weakness.FailedNodes) })
	stories = slices.DeleteFunc(stories, func(story []Weakness) bool { return story[0].Reason == "" })
	shown = l.limit(len(stories), sweepCauses)
	for _, story := range stories[:shown] {
		tellWeakness(l, story)
	}
	if rest := len(stories) - shown; rest > 0 {
		fmt.Fprintf(l, "\n%s\n", l.style.Dim("The causes of "+strconv.Itoa(rest)+" more are not shown."))
	}
	if len(w.Unbroken) > 0 {
		l.section("Lost by no failure that was tried:", []string{l.list(w.Unbroken, sweepCauses)})
	}
	return l.conclude(w.Assumptions, w.Holds() && w.AtLeast > 1, w.Verdict())
}

func weaknessRow(l listing, group []Weakness) []string {
	var ids []string
	for _, weakness := range group {
		ids = append(ids, weakness.Resource)
	}
	first := group[0]
	nodes, proof := l.list(first.FailedNodes, sweepCauses), "proven"
	switch {
	case first.OnlyQuorum:
		nodes = "enough nodes to lose quorum"
	case len(first.FailedNodes) == 0:
		nodes = "-"
	}
	if !first.Proven {
		proof = l.style.Caution("not proven; at least " + strconv.Itoa(first.AtLeast))
	}
	return []string{term.Safe(l.cell(ids)), strconv.Itoa(len(first.FailedNodes)), term.Safe(nodes), proof}
}

// tellWeakness gives the causes of the losses that one set of nodes brings about.
func tellWeakness(l listing, story []Weakness) {
	var losses []Loss
	for _, weakness := range story {
		losses = append(losses, weakness.Loss)
	}
	nodes, title := story[0].FailedNodes, "If the given events happen:"
	if len(nodes) > 0 {
		title = "If " + l.list(nodes, sweepCauses) + prose.Agree(len(nodes), " fails:", " fail:")
	}
	lines := l.byReason(losses)
	if most := l.limit(len(lines), sweepCauses); most < len(lines) {
		lines = append(slices.Clip(lines[:most]), "and "+strconv.Itoa(len(lines)-most)+" more causes")
	}
	l.section(title, lines)
	l.line(1, l.style.Dim("$ "+story[0].Command))
}
