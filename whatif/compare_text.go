package whatif

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// String returns text such as "node1 (75% of memory)", or "node1 (12 resources)".
func (f Fullness) String() string {
	if f.Dimension == "" {
		return f.Node + " (" + prose.Count(f.Resources, "resource") + ")"
	}
	return fmt.Sprintf("%s (%.0f%% of %s)", f.Node, 100*f.Share, f.Dimension)
}

// WriteText writes the comparison for a person to read: a column for each scheduler, and
// the first choice in which they part.
func (c *Comparison) WriteText(w io.Writer) error {
	l := listing{newPage(w), false}
	a, b := &c.Schedulers[0], &c.Schedulers[1]
	rows := [][]string{l.header(prose.Count(c.Failures, "failure"), a.Name, b.Name)}
	for i, row := range a.figures() {
		rows = append(rows, []string{row[0], term.Safe(row[1]), term.Safe(b.figures()[i][1])})
	}
	if err := term.Table(l, "", rows); err != nil {
		return err
	}
	return l.conclude(c.Assumptions, true, c.Verdict())
}

// figures returns a title and a value for each.
func (r *Record) figures() [][2]string {
	settles := "always"
	switch {
	case !r.Settles:
		settles = "not even without a failure"
	case r.Unsettled > 0:
		settles = "not after " + prose.Count(r.Unsettled, "failure")
	}
	return [][2]string{
		{"running before", strconv.Itoa(r.Running)},
		{"lost", strconv.Itoa(r.Lost)},
		{"moved", strconv.Itoa(r.Moved)},
		{"migrated", strconv.Itoa(r.Migrated)},
		{"restarted", strconv.Itoa(r.Restarted)},
		{"most hit by one failure", strconv.Itoa(r.MostHit)},
		{"all outages", outage.Words(r.OutageSeconds)},
		{"longest outage", outage.Words(r.LongestSeconds)},
		{"fullest node", r.Fullest.String()},
		{"settles", settles},
	}
}

// Verdict says in a few sentences whether, and where first, the schedulers choose otherwise.
func (c *Comparison) Verdict() []string {
	sentences := []string{"They choose differently after " + strconv.Itoa(c.Differing) + " of " + prose.Count(c.Failures, "failure") + "."}
	if d := c.FirstDifference; d != nil {
		place := func(k int) string { return cmp.Or(d.Nodes[k], "no node") + " under " + c.Schedulers[k].Name }
		sentences = append(sentences, "First, when "+cmp.Or(d.Failure, "the cluster starts")+", "+d.Resource+" is on "+place(0)+", and on "+place(1)+".")
	}
	if c.Untried > 0 {
		sentences = append(sentences, "Interrupted, with "+strconv.Itoa(c.Untried)+" untried.")
	}
	return sentences
}
