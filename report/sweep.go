package report

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/whatif"
)

// sweepPage is what the scripts show of a sweep.
type sweepPage struct {
	Heading  heading   `json:"heading"`
	Services []string  `json:"services"`
	Stopped  []string  `json:"stopped,omitempty"`
	Failures []failure `json:"failures"`
	Phrases  []string  `json:"phrases"`
}

type failure struct {
	Name     string            `json:"name"`
	Quorum   bool              `json:"quorum"`
	Settled  bool              `json:"settled"`
	Fenced   []string          `json:"fenced,omitempty"`
	Capacity []whatif.Capacity `json:"capacity,omitempty"`
	// A cell is the index of a service, then the phrases for the kind of effect,
	// for its nodes, and for its cause.
	Cells [][4]int `json:"cells"`
}

// cellBudget keeps the page of a large sweep to a few megabytes.
const cellBudget = 200_000

// WriteSweep writes the page of a sweep: a matrix of failures against services,
// in which each cell opens its cause.
func WriteSweep(w io.Writer, sweep *whatif.SweepResult, opts Options) error {
	if sweep == nil {
		return errors.New("the sweep is nil")
	}
	p := sweepPage{Heading: sweepAnswer(sweep, opts), Services: append([]string{}, sweep.Services...), Stopped: sweep.Stopped, Failures: []failure{}}
	columns := map[string]int{}
	for i, id := range p.Services {
		columns[id] = i
	}
	var words phrases
	cells := 0
	for _, s := range sweep.Scenarios {
		if cells += len(s.Effects) + 10; cells > cellBudget && len(p.Failures) > 0 {
			p.Heading.Notes = append(p.Heading.Notes, "The page has room for only the worst "+count(len(p.Failures), "failure")+".")
			break
		}
		f := failure{s.Name, s.Quorum, s.Settled, s.Fenced, s.Capacity, [][4]int{}}
		reasons := reasonsOf(s)
		for _, e := range s.Effects {
			column, ok := columns[e.Resource]
			if !ok {
				column, columns[e.Resource], p.Services = len(p.Services), len(p.Services), append(p.Services, e.Resource)
			}
			nodes := strings.ReplaceAll(e.Details(), " -> ", " → ")
			f.Cells = append(f.Cells, [4]int{column, int(words.add(string(e.Kind))), int(words.add(nodes)), int(words.add(reasons[e.Resource]))})
		}
		p.Failures = append(p.Failures, f)
	}
	p.Phrases = words.list
	return writeDocument(w, p.Heading, p, bundle("page.css", "sweep.css"), bundle("page.js", "sweep.js"))
}

func sweepAnswer(sweep *whatif.SweepResult, opts Options) heading {
	h := heading{Title: opts.Title, Question: "Which failure takes a service down?", Notes: slices.Concat(opts.Notes, sweep.Assumptions)}
	var losing, unpromoting, endless, singlePoints []string
	for _, s := range sweep.Scenarios {
		if len(s.Unmet) > 0 {
			losing = append(losing, s.Name)
		} else if len(s.Unpromoted) > 0 {
			unpromoting = append(unpromoting, s.Name)
		}
		if slices.Contains(sweep.SinglePoints, s.Name) {
			singlePoints = append(singlePoints, prose.And(s.FailedNodes)+s.FailedResource+given(" on ", s.FailedOn))
		}
		if !s.Settled {
			endless = append(endless, s.Name)
		}
	}
	tried := len(sweep.Scenarios)
	share := func(names []string) string { return number(len(names)) + " of " + count(tried, "failure") }
	switch {
	case tried == 0:
		h.Tone, h.Answer = busy, "No failure was tried."
	case len(losing) > 0:
		h.Tone, h.Answer = harmful, share(losing)+verb{" loses", " lose"}.of(len(losing))+" a service."
		worst := sweep.Scenarios[slices.IndexFunc(sweep.Scenarios, func(s whatif.Scenario) bool { return len(s.Unmet) > 0 })]
		h.Details = append(h.Details, sentence{Mark: stopped, Text: "The worst is if " + worst.Name + ": " + losses(worst) + "."})
	case len(unpromoting) > 0:
		h.Tone, h.Answer = harmful, share(unpromoting)+verb{" leaves", " leave"}.of(len(unpromoting))+" a service unpromoted."
	default:
		spared := slices.ContainsFunc(sweep.Scenarios, func(s whatif.Scenario) bool { return len(s.Lost) > 0 })
		h.Tone, h.Answer = calm, "Every "+either(spared, "required ", "")+"service survives "+either(tried == 1, "the one failure", "all "+count(tried, "failure"))+" tried."
	}
	tell := func(m mark, before string, names []string, after string) {
		if len(names) > 0 {
			h.Details = append(h.Details, sentence{Mark: m, Text: before + prose.Some(names, 3) + after})
		}
	}
	tell(fenced, "", singlePoints, verb{" is a single point", " are single points"}.of(len(singlePoints))+" of failure.")
	if len(endless) > 0 {
		tell(restarted, "After ", []string{share(endless)}, " the cluster never settles.")
	}
	tell(down, "", sweep.Stopped, verb{" is", " are"}.of(len(sweep.Stopped))+" not running even before a failure.")
	if sweep.Untried > 0 {
		h.Details = append(h.Details, sentence{Mark: blocked, Text: "The sweep was interrupted with " + count(sweep.Untried, "failure") + " left to try."})
	}
	return h
}

func reasonsOf(s whatif.Scenario) map[string]string {
	reasons := make(map[string]string, len(s.Losses))
	for _, loss := range s.Losses {
		reasons[loss.Resource] = loss.Reason
	}
	return reasons
}

// losses says what a failure loses and, if that is for one reason, why.
func losses(s whatif.Scenario) string {
	reasons := reasonsOf(s)
	text, cause := prose.Some(s.Unmet, 2)+verb{" is", " are"}.of(len(s.Unmet))+" lost", reasons[s.Unmet[0]]
	if slices.ContainsFunc(s.Unmet, func(id string) bool { return reasons[id] != cause }) {
		return text
	}
	return text + given(" because ", cause)
}
