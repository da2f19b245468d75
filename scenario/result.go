package scenario

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/whatif"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/model"
)

// Result is the outcome of one scenario.
type Result struct {
	File   string `json:"file"`
	Name   string `json:"name,omitempty"`
	Status Status `json:"status"`
	// Steps are those that were run. An unmet expectation does not end the run.
	Steps []Step `json:"steps"`
	// Plan is nil if the scenario has none.
	Plan *Plan `json:"plan,omitempty"`
	// Assumptions are what the verdict rests on, each a clause that can follow "assuming that".
	Assumptions []string `json:"assumptions,omitempty"`
	// Warnings are the problems of the cluster, other than old forms.
	Warnings []model.Warning `json:"warnings,omitempty"`
	// Err is why the scenario is Broken, and Error is its text. A mistake in a file
	// is a [*model.ReadError].
	Err   error  `json:"-"`
	Error string `json:"error,omitempty"`
}

// Status is the verdict on a scenario.
type Status string

// The verdicts.
const (
	Passed Status = "passed"
	// Failed means that an expectation is not met, or that the plan has changed.
	Failed Status = "failed"
	// Broken means that the scenario could not be run to its end.
	Broken Status = "broken"
)

// Step is the outcome of one step.
type Step struct {
	Name string `json:"name,omitempty"`
	Line int    `json:"line"`
	// Checks has an item for each expectation. If the cluster never settles, or the
	// outcome is left to chance, it starts with one that says so.
	Checks []Check `json:"checks"`
	// Hazards are those of the step's [whatif.Settlement].
	Hazards []whatif.Hazard `json:"hazards,omitempty"`
}

// Check is the outcome of one expectation.
type Check struct {
	Line int `json:"line"`
	// Expected is a clause such as "web runs on node2".
	Expected string `json:"expected"`
	Met      bool   `json:"met"`
	// Found says what is so instead, and Why explains that.
	Found string            `json:"found,omitempty"`
	Why   []*explain.Answer `json:"why,omitempty"`
}

// Plan is the outcome of comparing with the plan beside a scenario.
type Plan struct {
	File string `json:"file"`
	// Diff marks the recorded lines with "-" and the new ones with "+". It is empty
	// if the two agree, or if there was no file.
	Diff    string `json:"diff,omitempty"`
	Updated bool   `json:"updated,omitempty"`
}

// Problems describes, in lines of text, all that keeps the scenario from passing.
// It is empty if it passed. The text is safe to show on a terminal.
func (r *Result) Problems() string {
	var text strings.Builder
	line := func(format string, args ...any) { text.WriteString(term.Safe(fmt.Sprintf(format, args...)) + "\n") }
	if r.Status == Passed {
		return ""
	}
	for i, step := range r.Steps {
		for _, check := range step.Checks {
			if check.Met {
				continue
			}
			line("%s:%d: %s", r.File, check.Line, step.title(i))
			line("  expected: %s", check.Expected)
			line("  found:    %s", check.Found)
			for _, answer := range check.Why {
				line("  why:      %s", answer.Summary)
			}
			for _, hazard := range step.Hazards {
				if !strings.Contains(check.Found, hazard.Message) {
					line("  note:     %s", hazard)
				}
			}
		}
	}
	if r.Plan != nil && r.Plan.Diff != "" && !r.Plan.Updated {
		line("%s: the plan has changed (-recorded +now)", r.Plan.File)
		for changed := range strings.Lines(r.Plan.Diff) {
			line("  %s", strings.TrimRight(changed, " \n"))
		}
	}
	if r.Error != "" {
		line("%s", r.Error)
	}
	for _, warning := range r.Warnings {
		line("warning: %s", warning)
	}
	return text.String()
}

func (s *Step) title(index int) string {
	title := "step " + strconv.Itoa(index+1)
	if s.Name != "" {
		title += " (" + s.Name + ")"
	}
	return title
}
