package render

import (
	"io"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/text/jsondoc"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/scenario"
	"github.com/pacesim/pacesim/whatif"
)

// SweepJSON writes what "pacesim sweep --json" does. docs/what-if.md describes it.
func SweepJSON(w io.Writer, sweep *whatif.SweepResult, evidence Evidence) error {
	if sweep == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		witnessed
		*whatif.SweepResult
	}{jsondoc.Current(), witness(evidence), sweep})
}

// WeaknessesJSON writes what "pacesim sweep --weakest --json" does.
func WeaknessesJSON(w io.Writer, weaknesses *whatif.Weaknesses, evidence Evidence) error {
	if weaknesses == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		witnessed
		*whatif.Weaknesses
	}{jsondoc.Current(), witness(evidence), weaknesses})
}

// HeadroomJSON writes what "pacesim capacity --json" does.
func HeadroomJSON(w io.Writer, headroom *whatif.Headroom, evidence Evidence) error {
	if headroom == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		witnessed
		*whatif.Headroom
	}{jsondoc.Current(), witness(evidence), headroom})
}

// CuresJSON writes what "pacesim sweep --fix --json" does.
func CuresJSON(w io.Writer, cures *whatif.Cures, evidence Evidence) error {
	if cures == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		witnessed
		*whatif.Cures
	}{jsondoc.Current(), witness(evidence), cures})
}

// DiffJSON writes what "pacesim diff --json" does.
func DiffJSON(w io.Writer, difference *whatif.Difference, evidence Evidence) error {
	if difference == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		witnessed
		*whatif.Difference
	}{jsondoc.Current(), witness(evidence), difference})
}

// Advice is a fix or, if one is needed and there is none, word of that.
type Advice struct {
	Fix       *explain.Fix `json:"fix,omitempty"`
	NoSafeFix bool         `json:"no_safe_fix,omitempty"`
}

// AnswerJSON writes what "pacesim why --json" does: an answer about a settlement, with the
// hazards and assumptions of that. The settlement may be nil.
func AnswerJSON(w io.Writer, answer *explain.Answer, s *whatif.Settlement, advice Advice) error {
	if answer == nil {
		return errNoResult
	}
	if s == nil {
		s = &whatif.Settlement{}
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		*explain.Answer
		Hazards     []whatif.Hazard `json:"hazards"`
		Assumptions []string        `json:"assumptions"`
		Advice
	}{jsondoc.Current(), answer, neverNull(s.Hazards), neverNull(s.Assumptions), advice})
}

// FindingsJSON writes what "pacesim lint --json" does. docs/lint.md describes it.
func FindingsJSON(w io.Writer, findings []lint.Finding) error {
	return jsondoc.Write(w, struct {
		jsondoc.Header
		Findings []lint.Finding `json:"findings"`
	}{jsondoc.Current(), neverNull(findings)})
}

// ScenariosJSON writes what "pacesim test --json" does.
func ScenariosJSON(w io.Writer, results []*scenario.Result) error {
	return jsondoc.Write(w, struct {
		jsondoc.Header
		scenario.Tally
		Scenarios []*scenario.Result `json:"scenarios"`
	}{jsondoc.Current(), scenario.Count(results), neverNull(results)})
}

// HistoryJSON writes what "pacesim history --json" does.
func HistoryJSON(w io.Writer, timeline *whatif.Timeline) error {
	if timeline == nil {
		return errNoResult
	}
	return jsondoc.Write(w, struct {
		jsondoc.Header
		*whatif.Timeline
	}{jsondoc.Current(), timeline})
}
