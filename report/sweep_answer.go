package report

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/whatif"
)

// sweepHeading gives the sweep's own verdict, and then what stands out in it.
func sweepHeading(sweep *whatif.SweepResult) heading {
	verdict := sweep.Verdict()
	h := heading{Question: "Which failure takes a service down?", Answer: verdict[0], Tone: sweepTone(sweep)}
	if sweep.Given != nil {
		h.Question = questionOf(sweep.Given.Events) + ", which failure then takes a service down?"
	}
	for _, text := range verdict[1:] {
		h.tell(either(sweep.Survives(), note, warning), text)
	}

	if len(sweep.Pending) > 0 {
		h.tell(note, pendingWords(sweep.Pending, nil))
	}
	if i := slices.IndexFunc(sweep.Scenarios, whatif.Scenario.Fails); i >= 0 {
		worst := sweep.Scenarios[i]
		if outcomes := rowOf(worst, 0).Outcomes; len(outcomes) > 0 {
			h.tell(outcomes[0].Mark, "The worst is if "+worst.Name+": "+lowerOpening(outcomes[0].Text))
		}
	}
	if points := singlePointsOf(sweep); len(points) > 0 {
		h.tell(fenced, prose.Some(points, 3)+verb{" is a single point", " are single points"}.of(len(points))+" of failure.")
	}
	if longest := longestOf(sweep.Scenarios); longest != nil {
		h.tell(timed, "The longest outage is that of "+longest.OutageOf+", if "+longest.Name+": "+longest.Outage.String()+".")
	}
	if len(sweep.Stopped) > 0 {
		h.tell(down, prose.Some(sweep.Stopped, 3)+" "+down.verb().of(len(sweep.Stopped))+" even before a failure.")
	}
	if len(sweep.Unlabelled) > 0 {
		h.tell(note, prose.Some(sweep.Unlabelled, 3)+verb{" lacks the attribute, and was", " lack the attribute, and were"}.of(len(sweep.Unlabelled))+" tried alone.")
	}
	h.Causes = hazardsOf(sweep.Scenarios)
	return h
}

// sweepTone is calm only for a whole sweep that the cluster survives.
func sweepTone(sweep *whatif.SweepResult) tone {
	switch {
	case !sweep.Survives():
		return harmful
	case sweep.Untried > 0, sweep.Shards > 1, len(sweep.Scenarios) == 0:
		return busy
	}
	return calm
}

// lowerOpening lets a sentence of outcomes follow a colon. All but one kind begin with a name.
func lowerOpening(text string) string {
	if rest, ok := strings.CutPrefix(text, "The cluster "); ok {
		return "the cluster " + rest
	}
	return text
}

func singlePointsOf(sweep *whatif.SweepResult) (points []string) {
	for _, s := range sweep.Scenarios {
		if slices.Contains(sweep.SinglePoints, s.Name) {
			points = append(points, prose.And(s.FailedNodes)+s.FailedResource+given(" on ", s.FailedOn))
		}
	}
	return points
}

// longestOf returns the scenario with the longest outage, or nil.
func longestOf(scenarios []whatif.Scenario) (longest *whatif.Scenario) {
	for i, s := range scenarios {
		if s.Outage != nil && (longest == nil || s.Outage.ExpectedSeconds > longest.Outage.ExpectedSeconds) {
			longest = &scenarios[i]
		}
	}
	return longest
}

// hazardsOf tells the first hazard of each kind, even of a failure that passes.
func hazardsOf(scenarios []whatif.Scenario) (sentences []sentence) {
	told := map[whatif.HazardKind]bool{}
	for _, s := range scenarios {
		for _, hazard := range s.Hazards {
			if !told[hazard.Kind] {
				sentences = append(sentences, sentence{Mark: warning, Text: "If " + s.Name + ", " + hazard.Message + "."})
			}
			told[hazard.Kind] = true
		}
	}
	return sentences
}
