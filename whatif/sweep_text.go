package whatif

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live/outage"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
)

// Unless it is full, a report has at most this many rows, explained scenarios and names
// in one list.
const (
	sweepRows   = 40
	sweepCauses = 10
	sweepNames  = 3
)

// WriteText writes the result for a person to read, in colour on a terminal: a table
// of the failures, the cause of each loss, the single points of failure, and the
// capacity that remains. It cuts long lists short.
func (r *SweepResult) WriteText(w io.Writer) error {
	return sweepReport{listing{newPage(w), false}, r}.write()
}

// WriteFullText is like [SweepResult.WriteText], but leaves nothing out.
func (r *SweepResult) WriteFullText(w io.Writer) error {
	return sweepReport{listing{newPage(w), true}, r}.write()
}

// listing is a page that cuts long lists short, unless it is full.
type listing struct {
	page
	full bool
}

type sweepReport struct {
	listing
	*SweepResult
}

func (s sweepReport) write() error {
	if err := s.table(); err != nil {
		return err
	}
	s.pending()
	s.causes()
	s.longest()
	s.singlePoints()
	s.capacity()
	return s.conclude(s.Assumptions, s.Survives(), s.Verdict())
}

// limit returns how many of n items are shown.
func (s listing) limit(n, most int) int {
	if s.full || n <= most+1 {
		return n
	}
	return most
}

func (s listing) list(names []string, most int) string {
	return prose.Some(names, s.limit(len(names), most))
}

// cell names a few resources, and counts many.
func (s listing) cell(names []string) string {
	if s.limit(len(names), sweepNames-1) < len(names) {
		return strconv.Itoa(len(names)) + " resources"
	}
	return cmp.Or(strings.Join(names, ", "), "-")
}

func (s sweepReport) table() error {
	var header []string
	for _, title := range []string{"FAILURE", "LOST", "UNPROMOTED", "MOVED", "RESTARTED", "OUTAGE"} {
		header = append(header, s.style.Bold(title))
	}
	paint := func(colour func(string) string, names []string) string {
		if len(names) == 0 {
			colour = s.style.Dim
		}
		return colour(s.cell(names))
	}
	rows, shown := [][]string{header}, s.limit(len(s.Scenarios), sweepRows)
	for _, scenario := range s.Scenarios[:shown] {
		rows = append(rows, []string{
			term.Safe(scenario.Name), paint(s.style.Bad, scenario.Lost), paint(s.style.Caution, scenario.Unpromoted),
			paint(term.Safe, scenario.Moved), paint(term.Safe, scenario.Restarted), s.outage(&scenario), s.style.Caution(s.remarks(&scenario)),
		})
	}
	err := term.Table(s, "", rows)
	if rest := len(s.Scenarios) - shown; rest > 0 {
		fmt.Fprintln(s, s.style.Dim("and "+strconv.Itoa(rest)+" more, none of them worse"))
	}
	return err
}

func (s sweepReport) outage(scenario *Scenario) string {
	switch {
	case scenario.Outage == nil:
		return s.style.Dim("-")
	case len(scenario.Late) > 0:
		return s.style.Bad(outage.Words(scenario.Outage.ExpectedSeconds))
	}
	return outage.Words(scenario.Outage.ExpectedSeconds)
}

func (s sweepReport) remarks(scenario *Scenario) string {
	others := slices.DeleteFunc(slices.Clone(scenario.Fenced), func(node string) bool { return slices.Contains(scenario.FailedNodes, node) })
	var stopping []string
	for _, loss := range scenario.Losses {
		if loss.Kind == Stopping {
			stopping = append(stopping, loss.Resource)
		}
	}
	remarks := []string{
		when(len(scenario.RunningTwice) > 0, s.cell(scenario.RunningTwice)+" running twice"),
		when(len(scenario.LeftToChance) > 0, s.cell(scenario.LeftToChance)+" left to chance"),
		when(len(scenario.Migrated) > 0, s.cell(scenario.Migrated)+" migrated"),
		when(slices.ContainsFunc(scenario.Hazards, func(h Hazard) bool { return h.Kind == FenceLoop }), "fence loop"),
		when(!scenario.Quorum && len(scenario.LeftToChance) == 0, "no quorum"), when(len(stopping) > 0, s.cell(stopping)+" stopping"),
		when(!scenario.Settled, "never settles"), when(len(others) > 0, "fences "+s.list(others, 1)),
	}
	return strings.Join(slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" }), "; ")
}

func (s listing) section(title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(s, "\n%s\n", s.style.Bold(title))
	}
	for _, line := range lines {
		fmt.Fprintf(s, "  %s\n", term.Safe(line))
	}
}

func (s sweepReport) pending() {
	var lines []string
	for _, effect := range s.Pending {
		lines = append(lines, effect.String())
	}
	s.section("Before any failure, the cluster was about to do this:", prose.Shorten(lines, s.limit(len(lines), sweepCauses)))
}

// causes tells why each scenario fails, and of its other hazards.
func (s sweepReport) causes() {
	type story struct {
		*Scenario
		lines []string
	}
	var stories []story
	if s.Given != nil {
		stories = append(stories, story{s.Given, s.troubles(s.Given)})
	}
	for i := range s.Scenarios {
		stories = append(stories, story{&s.Scenarios[i], s.troubles(&s.Scenarios[i])})
	}
	stories = slices.DeleteFunc(stories, func(t story) bool { return len(t.lines) == 0 })
	shown := s.limit(len(stories), sweepCauses)
	for _, t := range stories[:shown] {
		s.section("If "+t.Name+":", t.lines)
		if t.Fails() {
			s.line(1, s.style.Dim("$ "+t.Command))
		}
	}
	if rest := len(stories) - shown; rest > 0 {
		fmt.Fprintf(s, "\n%s\n", s.style.Dim("The causes of "+strconv.Itoa(rest)+" more are not shown."))
	}
}

func (s sweepReport) troubles(scenario *Scenario) []string {
	lines := s.byReason(scenario.ownLosses())
	if most := s.limit(len(lines), sweepCauses); most < len(lines) {
		lines = append(lines[:most], "and "+strconv.Itoa(len(lines)-most)+" more causes")
	}
	if len(scenario.Late) > 0 {
		lines = append(lines, s.list(scenario.Late, sweepNames)+prose.Agree(len(scenario.Late), " is", " are")+" back too late.")
	}
	if scenario.Unrest != nil {
		lines = append(lines, "And "+scenario.Unrest.String()+".")
	}
	for _, hazard := range scenario.Hazards {
		isCause := func(l Loss) bool {
			return slices.ContainsFunc(l.Causes, func(c explain.Cause) bool { return c.Text == hazard.Message })
		}
		if !slices.ContainsFunc(scenario.Losses, isCause) {
			lines = append(lines, "Note that "+hazard.Message+".")
		}
	}
	return lines
}

// longest tells what the longest outage of all is made of.
func (s sweepReport) longest() {
	var worst *Scenario
	for i := range s.Scenarios {
		if scenario := &s.Scenarios[i]; scenario.Outage != nil && (worst == nil || scenario.Outage.ExpectedSeconds > worst.Outage.ExpectedSeconds) {
			worst = scenario
		}
	}
	if worst != nil {
		s.section("Longest outage:", []string{worst.OutageOf + ", if " + worst.Name + ": " + worst.Outage.String(), worst.Outage.Path()})
	}
}

// byReason returns a line for each reason, which names the resources that share it.
func (s listing) byReason(losses []Loss) (lines []string) {
	fate := func(l Loss) string { return l.Kind.Words() + " because " + l.Reason + "." }
	for _, group := range groupedBy(losses, fate) {
		var ids []string
		for _, loss := range group {
			ids = append(ids, loss.Resource)
		}
		verb := " is "
		if len(ids) > 1 {
			verb = " are "
		}
		lines = append(lines, s.list(ids, sweepNames)+verb+fate(group[0]))
	}
	return lines
}

func (s sweepReport) singlePoints() {
	var points []string
	for _, scenario := range s.Scenarios {
		switch {
		case !slices.Contains(s.SinglePoints, scenario.Name):
		case scenario.Domains != nil:
			points = prose.Distinct(append(points, scenario.Domains...))
		case scenario.FailedResource != "":
			points = append(points, scenario.FailedResource+" on "+scenario.FailedOn)
		default:
			points = append(points, scenario.FailedNodes[0])
		}
	}
	fmt.Fprintf(s, "\n%s %s\n", s.style.Bold("Single points of failure:"), term.Safe(cmp.Or(s.list(points, sweepCauses), "none")))
	if len(s.Stopped) > 0 {
		fmt.Fprintf(s, "%s %s\n", s.style.Bold("Stopped before any failure:"), term.Safe(s.list(s.Stopped, sweepCauses)))
	}
}

func (s sweepReport) capacity() {
	lines := []string{fmt.Sprintf("votes: %d of %d present, %d to spare", s.Votes.Present, s.Votes.Total, max(s.Votes.Present-s.Votes.Needed, 0))}
	for _, now := range s.Capacity {
		least, where := now, ""
		for _, scenario := range s.Scenarios {
			for _, left := range scenario.Capacity {
				if left.Name == now.Name && left.Free < least.Free {
					least, where = left, scenario.Name
				}
			}
		}
		line := fmt.Sprintf("%s: %d of %d free", now.Name, now.Free, now.Total)
		lines = append(lines, line+when(where != "", fmt.Sprintf("; at worst %d of %d, if %s", least.Free, least.Total, where)))
	}
	s.section("Remaining capacity:", lines)
}
