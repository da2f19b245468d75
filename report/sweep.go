package report

import (
	"errors"
	"io"
	"slices"

	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/whatif"
)

// sweepData is what the scripts show of a sweep.
type sweepData struct {
	Services []string  `json:"services"`
	Stopped  []string  `json:"stopped,omitempty"`
	Failures []failure `json:"failures"`
	Phrases  []string  `json:"phrases"`

	columns map[string]int
	words   phrases
}

// failure is a row of the matrix. The rest of it is in the failureRow with the same index.
type failure struct {
	Name     string            `json:"name"`
	Quorum   bool              `json:"quorum"`
	Fenced   []string          `json:"fenced,omitempty"`
	Capacity []whatif.Capacity `json:"capacity,omitempty"`
	// Outage is the longest that is expected.
	Outage string `json:"outage,omitempty"`
	// A cell is the index of a service, then the phrases for its mark, its nodes, its
	// cause and its outage.
	Cells [][5]int `json:"cells"`
}

// failureRow is a failure as it is written out.
type failureRow struct {
	Name  string
	Fails bool
	// Troubles are a few words each.
	Troubles []string
	Outcomes []sentence
	Split    *split
	// Outage is the longest, or nil.
	Outage  *bar
	Command string
}

// cellBudget keeps the page of a large sweep to a few megabytes. A written row takes as
// much room as rowCells cells.
const cellBudget, rowCells = 200_000, 60

// WriteSweep writes the page of a sweep: its verdict, a matrix of failures against services
// in which each cell opens its cause, and a table with each failure's outage and command.
func WriteSweep(w io.Writer, sweep *whatif.SweepResult, opts Options) error {
	if sweep == nil {
		return errors.New("the sweep is nil")
	}
	d := documentOf(opts, sweep.Time, sweep.Assumptions, sweep.Warnings)
	d.Heading = sweepHeading(sweep)
	data := &sweepData{Services: []string{}, Stopped: sweep.Stopped, Failures: []failure{}, columns: map[string]int{}}
	for _, id := range sweep.Services {
		data.column(id)
	}

	scenarios := sweep.Scenarios
	if sweep.Given != nil {
		scenarios = slices.Concat([]whatif.Scenario{*sweep.Given}, scenarios)
	}
	span, cells := 0.0, 0
	if longest := longestOf(scenarios); longest != nil {
		span = longest.Outage.ExpectedSeconds
	}
	for _, s := range scenarios {
		cells += len(s.Effects) + rowCells
		if cells > cellBudget && len(data.Failures) > 0 {
			d.Notes = append(d.Notes, "The page has room for only the worst "+count(len(data.Failures), "failure")+".")
			break
		}
		data.add(s)
		d.Failures = append(d.Failures, rowOf(s, span))
	}
	data.Phrases = data.words.list
	return writeDocument(w, d, data, sweepPage)
}

func (d *sweepData) column(service string) int {
	column, ok := d.columns[service]
	if !ok {
		column = len(d.Services)
		d.columns[service], d.Services = column, append(d.Services, service)
	}
	return column
}

func (d *sweepData) add(s whatif.Scenario) {
	f := failure{Name: s.Name, Quorum: s.Quorum, Fenced: s.Fenced, Cells: [][5]int{}}
	// Without quorum, what is free is of no use, and is no measure of what would have fitted.
	if s.Quorum {
		f.Capacity = s.Capacity
	}
	if s.Outage != nil {
		f.Outage = outage.Words(s.Outage.ExpectedSeconds)
	}
	reasons := reasonsOf(s)
	for _, e := range s.Effects {
		cell := [5]int{d.column(e.Resource)}
		texts := []string{string(markIn(reasons, e)), withArrows(e.Details()), reasons[e.Resource]}
		if e.Outage != nil {
			texts = append(texts, outageWords(e.Outage))
		}
		for i, text := range texts {
			cell[i+1] = int(d.words.add(text))
		}
		f.Cells = append(f.Cells, cell)
	}
	d.Failures = append(d.Failures, f)
}

func reasonsOf(s whatif.Scenario) map[string]string {
	reasons := make(map[string]string, len(s.Losses))
	for _, loss := range s.Losses {
		reasons[loss.Resource] = loss.Reason
	}
	return reasons
}

// markIn is markOfEffect in a sweep, where a fence device that is required can be a loss.
func markIn(losses map[string]string, e whatif.Effect) mark {
	if _, isLoss := losses[e.Resource]; isLoss {
		return mark(e.Kind)
	}
	return markOfEffect(e)
}

// rowOf draws the outage so that span seconds take all the width.
func rowOf(s whatif.Scenario, span float64) failureRow {
	row := failureRow{Name: s.Name, Fails: s.Fails(), Outcomes: outcomesIn(s), Split: splitOf(s.Split), Command: s.Command}
	if !s.Quorum {
		row.Troubles = append(row.Troubles, "no quorum")
	}
	if len(s.Late) > 0 {
		row.Troubles = append(row.Troubles, "too slow")
	}
	if s.Unrest != nil {
		row.Troubles = append(row.Troubles, "never settles")
		row.Outcomes = slices.Insert(row.Outcomes, 0, sentence{Mark: restless, Text: upperFirst(s.Unrest.String()) + "."})
	}
	row.Outcomes = append(row.Outcomes, hazardSentences(s.Hazards, row.Outcomes)...)
	if s.Outage != nil && span > 0 {
		row.Outage = new(barOf(s.OutageOf, s.Outage, span))
	}
	return row
}

// outcomesIn has a sentence for the services that fare alike, for the same reason.
func outcomesIn(s whatif.Scenario) (sentences []sentence) {
	type fate struct {
		mark   mark
		reason string
	}
	var fates []fate
	reasons, names := reasonsOf(s), map[fate][]string{}
	for _, e := range s.Effects {
		f := fate{markIn(reasons, e), reasons[e.Resource]}
		if names[f] == nil {
			fates = append(fates, f)
		}
		names[f] = append(names[f], e.Resource)
	}

	const most = 10
	slices.SortStableFunc(fates, func(a, b fate) int { return a.mark.gravity() - b.mark.gravity() })
	for _, f := range fates[:min(len(fates), most)] {
		text := prose.Some(names[f], 6) + " " + f.mark.verb().of(len(names[f])) + given(" because ", f.reason) + "."
		sentences = append(sentences, sentence{Mark: f.mark, Text: text})
	}
	if len(fates) > most {
		sentences = append(sentences, sentence{Mark: note, Text: "Other services are affected too."})
	}
	return sentences
}
