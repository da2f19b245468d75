package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/term"
	"github.com/pacesim/pacesim/whatif"
)

// SweepOptions selects what [Sweep] shows.
type SweepOptions struct {
	// All shortens no list, and leaves out no scenario.
	All bool
}

// Without All, a report has at most this many rows, explained scenarios and names
// in one list.
const (
	sweepRows   = 40
	sweepCauses = 10
	sweepNames  = 3
)

// Sweep writes a table of the failures, worst first; the cause of each loss; the
// single points of failure; and the capacity that remains. On a terminal it has
// colour.
func Sweep(w io.Writer, result *whatif.SweepResult, opts SweepOptions) error {
	s := sweepReport{bufio.NewWriter(w), term.StyleFor(w), opts, result}
	if err := s.table(); err != nil {
		return err
	}
	s.causes()
	s.singlePoints()
	s.capacity()
	s.section("Assumed:", result.Assumptions)
	s.verdict()
	return s.out.Flush()
}

// SweepJSON writes a sweep's result as one object: its fields, after a
// "format_version". docs/what-if.md describes them.
func SweepJSON(w io.Writer, result *whatif.SweepResult) error {
	document := struct {
		Version int `json:"format_version"`
		*whatif.SweepResult
	}{jsonVersion, result}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

type sweepReport struct {
	out   *bufio.Writer
	style term.Style
	SweepOptions
	*whatif.SweepResult
}

// limit returns how many of n items are shown.
func (s sweepReport) limit(n, most int) int {
	if s.All || n <= most+1 {
		return n
	}
	return most
}

func (s sweepReport) list(names []string, most int) string {
	shown := s.limit(len(names), most)
	return strings.Join(names[:shown], ", ") + when(shown < len(names), " and "+decimal(len(names)-shown)+" more")
}

// cell names a few resources, and counts many.
func (s sweepReport) cell(names []string) string {
	if s.limit(len(names), sweepNames-1) < len(names) {
		return decimal(len(names)) + " resources"
	}
	return cmp.Or(strings.Join(names, ", "), "-")
}

func (s sweepReport) table() error {
	var header []string
	for _, title := range []string{"FAILURE", "LOST", "UNPROMOTED", "MOVED", "RESTARTED"} {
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
			paint(term.Safe, scenario.Moved), paint(term.Safe, scenario.Restarted), s.style.Caution(s.remarks(&scenario)),
		})
	}
	err := term.Table(s.out, "", rows)
	if rest := len(s.Scenarios) - shown; rest > 0 {
		fmt.Fprintln(s.out, s.style.Dim("and "+decimal(rest)+" more, none of them worse"))
	}
	return err
}

func (s sweepReport) remarks(scenario *whatif.Scenario) string {
	others := slices.DeleteFunc(slices.Clone(scenario.Fenced), func(node string) bool { return slices.Contains(scenario.FailedNodes, node) })
	remarks := []string{when(!scenario.Quorum, "no quorum"), when(!scenario.Settled, "never settles"), when(len(others) > 0, "fences "+s.list(others, 1))}
	return strings.Join(slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" }), "; ")
}

func (s sweepReport) section(title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(s.out, "\n%s\n", s.style.Bold(title))
	}
	for _, line := range lines {
		fmt.Fprintf(s.out, "  %s\n", term.Safe(line))
	}
}

func (s sweepReport) causes() {
	harmful := slices.DeleteFunc(slices.Clone(s.Scenarios), func(scenario whatif.Scenario) bool { return len(scenario.Causes) == 0 })
	shown := s.limit(len(harmful), sweepCauses)
	for _, scenario := range harmful[:shown] {
		lines := slices.Concat(s.byCause("lost", scenario.Lost, scenario.Causes), s.byCause("unpromoted", scenario.Unpromoted, scenario.Causes))
		if most := s.limit(len(lines), sweepCauses); most < len(lines) {
			lines = append(lines[:most], "and "+decimal(len(lines)-most)+" more causes")
		}
		s.section("If "+scenario.Name+":", lines)
	}
	if rest := len(harmful) - shown; rest > 0 {
		fmt.Fprintf(s.out, "\n%s\n", s.style.Dim("The causes of "+decimal(rest)+" more are not shown."))
	}
}

// byCause returns a line for each cause, which names the resources that share it.
func (s sweepReport) byCause(outcome string, ids []string, causes map[string]string) (lines []string) {
	var order []string
	sharing := map[string][]string{}
	for _, id := range ids {
		if sharing[causes[id]] == nil {
			order = append(order, causes[id])
		}
		sharing[causes[id]] = append(sharing[causes[id]], id)
	}
	for _, cause := range order {
		verb := " is "
		if len(sharing[cause]) > 1 {
			verb = " are "
		}
		lines = append(lines, s.list(sharing[cause], sweepNames)+verb+outcome+" because "+cause+".")
	}
	return lines
}

func (s sweepReport) singlePoints() {
	var points []string
	for _, scenario := range s.Scenarios {
		switch {
		case !slices.Contains(s.SinglePoints, scenario.Name):
		case scenario.FailedResource != "":
			points = append(points, scenario.FailedResource+" on "+scenario.FailedOn)
		default:
			points = append(points, scenario.FailedNodes[0])
		}
	}
	fmt.Fprintf(s.out, "\n%s %s\n", s.style.Bold("Single points of failure:"), term.Safe(cmp.Or(s.list(points, sweepCauses), "none")))
	if len(s.Stopped) > 0 {
		fmt.Fprintf(s.out, "%s %s\n", s.style.Bold("Stopped before any failure:"), term.Safe(s.list(s.Stopped, sweepCauses)))
	}
}

func (s sweepReport) capacity() {
	lines := []string{fmt.Sprintf("votes: %d of %d present, %d to spare", s.Votes.Present, s.Votes.Total, max(s.Votes.Present-s.Votes.Needed(), 0))}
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

func (s sweepReport) verdict() {
	unmet, lost, endless := 0, 0, 0
	for _, scenario := range s.Scenarios {
		unmet, lost = unmet+min(len(scenario.Unmet), 1), lost+min(len(scenario.Lost), 1)
		if !scenario.Settled {
			endless++
		}
	}
	what := " a " + when(unmet < lost, "required ") + "resource."
	tried := decimal(len(s.Scenarios)) + " failure" + when(len(s.Scenarios) != 1, "s")
	verdict := s.style.Good("None of " + tried + " loses" + what)
	if unmet > 0 {
		verdict = s.style.Bad(decimal(unmet) + " of " + tried + " lose" + when(unmet == 1, "s") + what)
	}
	if endless > 0 {
		verdict += " " + s.style.Caution("After "+decimal(endless)+", the cluster never settles.")
	}
	if s.Untried > 0 {
		verdict += " " + s.style.Caution("Interrupted, with "+decimal(s.Untried)+" untried.")
	}
	fmt.Fprintf(s.out, "\n%s\n", verdict)
}
