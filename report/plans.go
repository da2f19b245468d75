package report

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/live/outage"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// mostPlans is how many transitions are drawn, and mostOfEndless how many of a cluster that
// never settles.
const mostPlans, mostOfEndless = 24, 5

// plans returns the transitions that have actions, and how many more there are.
func (s *story) plans(resources *resourceTree) (plans []plan, untold int) {
	var results []*pengine.Result
	if s.Pending != nil {
		results = s.Pending.Transitions
	}
	anyway := len(results)
	results = slices.Concat(results, s.Transitions)
	// What stays blocked at rest is not among those, since it did nothing.
	if len(s.Blocked) > 0 && !slices.Contains(results, s.Last) {
		results = append(results, s.Last)
	}
	room := mostPlans
	if s.Unrest != nil {
		room = anyway + mostOfEndless
	}

	plans = []plan{}
	path := pathOf(s.Longest())
	for i, result := range results {
		if len(plans) == room {
			return plans, len(results) - i
		}
		p := planOf(result, resources)
		if len(p.Actions) == 0 {
			continue
		}
		p.Title, p.Ending = "Transition "+strconv.Itoa(len(plans)+1), endingOf(result)
		if i < anyway {
			p.Title += ", before the events"
		} else if path != nil {
			p.Critical, p.Path = path.through(p.Actions), path.words
		}
		if len(result.Steps) == 0 && result == s.Last {
			p.Title = "At rest"
		}
		if len(p.Actions) > foldAbove {
			p.foldRoutine()
		}
		plans = append(plans, p)
	}
	return plans, 0
}

// endingOf tells how a transition ends, unless all of it is carried out.
func endingOf(result *pengine.Result) string {
	switch result.Outcome {
	case pengine.Aborted:
		return "It is aborted" + given(": ", prose.Some(failuresIn(result), 3)) + "."
	case pengine.Interrupted:
		return "It is interrupted: an agent changes its promotion score, so the cluster plans again."
	case pengine.Stuck:
		return "It never ends: some of its actions wait for others that cannot run."
	default:
		return ""
	}
}

// criticalPath is that of the longest outage, as the live cluster has timed it.
type criticalPath struct {
	words string
	// parts are the fencings and operations that have not been found in a transition yet.
	parts []whatif.OutagePart
}

func pathOf(e *whatif.Effect) *criticalPath {
	if e == nil {
		return nil
	}
	parts := slices.DeleteFunc(slices.Clone(e.Outage.Parts), func(p whatif.OutagePart) bool { return p.Kind != outage.Operation && p.Kind != outage.Fencing })
	return &criticalPath{e.Resource + " is back after " + e.Outage.String(), parts}
}

// through returns the next actions of the path that are in a transition, and gives each its time.
func (c *criticalPath) through(actions []action) []int {
	found := []int{}
	for i := 0; i < len(actions) && len(c.parts) > 0; i++ {
		if a := &actions[i]; a.is(c.parts[0]) {
			a.Takes = outage.Words(c.parts[0].Seconds)
			found, c.parts = append(found, i), c.parts[1:]
		}
	}
	return found
}

func (a *action) is(part whatif.OutagePart) bool {
	switch {
	case a.Node != part.Node, a.Fate != "" && a.Fate != actionFails:
		return false
	case part.Kind == outage.Fencing:
		return a.Verb == "fence" || a.Verb == "unfence"
	}
	return a.Class != pseudo && a.operation == part.Action && value.BaseName(a.Resource) == part.Resource
}
