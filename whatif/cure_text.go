package whatif

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// WriteText writes the sweep for a person to read, and then each fix with its commands and
// what it disturbs. It cuts long lists short, but no commands.
func (c *Cures) WriteText(w io.Writer) error {
	return cmp.Or(c.SweepResult.WriteText(w), c.write(w, false))
}

// WriteFullText is like [Cures.WriteText], but leaves nothing out.
func (c *Cures) WriteFullText(w io.Writer) error {
	return cmp.Or(c.SweepResult.WriteFullText(w), c.write(w, true))
}

func (c *Cures) write(w io.Writer, full bool) error {
	l := listing{newPage(w), full}
	failures := func(names []string) string {
		return strings.Join(prose.Shorten(names, l.limit(len(names), sweepNames)), ", or ")
	}
	for _, cure := range c.Fixes {
		l.line(0, "")
		promise := "saves " + l.list(cure.Saves, sweepNames) + " if " + failures(slices.Concat(cure.Survived, cure.Eased))
		fix := explain.Fix{Edits: cure.Edits, Effect: promise + ", and a new sweep loses nothing else"}
		// It is written past the buffer, so that it can tell a terminal.
		if err := cmp.Or(l.Flush(), fix.WriteText(w, cmp.Or(c.Shell, explain.Pcs))); err != nil {
			return err
		}
		for _, price := range cure.prices(l) {
			l.line(1, l.style.Dim("# "+price))
		}
	}

	made := "With this fix"
	if len(c.Fixes) > 1 {
		made = "With these fixes, in order"
	}
	var sentence string
	switch {
	case c.Interrupted:
		sentence = "The search for fixes was interrupted."
	case len(c.Uncured) > 0:
		sentence = "No safe fix was found for what happens if " + failures(c.Uncured) + "."
	case len(c.Fixes) > 0:
		sentence = made + ", every failure is survived."
	default:
		return nil
	}
	fmt.Fprintf(l, "\n%s\n", term.Safe(sentence))
	return l.Flush()
}

// prices tells what a cure takes, what making it disturbs, and what it slows down.
func (c *Cure) prices(l listing) (prices []string) {
	for _, need := range c.Needs {
		prices = append(prices, need.String())
	}
	var effects, slower []string
	for _, effect := range c.Effects {
		effects = append(effects, effect.String())
	}
	prices = append(prices, cmp.Or(when(len(effects) > 0, "as it is made: "+l.list(effects, sweepNames)), "making it disturbs nothing"))
	for _, failure := range slices.Sorted(maps.Keys(c.Slower)) {
		for _, s := range c.Slower[failure] {
			slower = append(slower, fmt.Sprintf("if %s, %s is then down for %s instead of %s",
				failure, s.Resource, outage.Words(s.AfterSeconds), outage.Words(s.BeforeSeconds)))
		}
	}
	return append(prices, prose.Shorten(slower, l.limit(len(slower), sweepNames))...)
}
