package whatif

import (
	"slices"
	"strings"
	"time"
)

// incident is a run of states, each of which follows from the one before.
type incident []*savedInput

const (
	// settling is how soon after its own last action a cluster is still reacting to it.
	settling = 5 * time.Second
	// minLoop is how often something must happen to be a loop, and maxRound how many
	// incidents one round of it may have.
	minLoop, maxRound = 3, 3
)

// incidentsOf groups states, and returns the groups in order of their starts.
func incidentsOf(states []*savedInput) []incident {
	var incidents []incident
	places := map[*savedInput]int{}
	for _, state := range states {
		i := len(incidents)
		if state.carriesOn() {
			i = places[state.previous]
		} else {
			incidents = append(incidents, nil)
		}
		incidents[i], places[state] = append(incidents[i], state), i
	}
	return foldLoops(incidents)
}

// carriesOn reports whether a state belongs to the incident of the one before.
func (saved *savedInput) carriesOn() bool {
	previous := saved.previous
	if previous == nil || previous.next != saved || saved.parts || previous.outcome == PlanUnconfirmed {
		return false
	}
	idle := saved.at.Sub(later(previous.end, saved.state.worked))
	switch {
	case saved.isStatus:
		return true
	case previous.outcome == PlanAborted:
		return saved.undated || saved.at.Sub(previous.at) < longestPlan || idle < settling
	case saved.undated || previous.outcome != PlanEmpty && len(saved.edits(false)) > 0:
		return false
	case previous.outcome == PlanEmpty:
		return saved.at.Sub(previous.at) <= settling
	}
	return idle <= settling && !saved.hasNewLoss()
}

func (saved *savedInput) hasNewLoss() bool {
	for node, condition := range saved.facts.nodes {
		if (condition == nodeLost || condition == nodeWrittenOff) && isPresent(saved.previous.facts.nodes[node]) {
			return true
		}
	}
	return false
}

// foldLoops joins the incidents that keep coming round, such as a failure and the move
// back once it has expired. Those in between that do nothing are joined too.
func foldLoops(incidents []incident) (folded []incident) {
	var active []int
	var signs []string
	for i, in := range incidents {
		sign := in.signature()
		if sign != "" {
			active, signs = append(active, i), append(signs, sign)
		}
	}
	// runs has how many active incidents from each on follow each other closely.
	runs := make([]int, len(active))
	for k := len(active) - 1; k >= 0; k-- {
		runs[k] = 1
		if k+1 < len(active) && followClosely(incidents[active[k]:active[k+1]+1]) {
			runs[k] += runs[k+1]
		}
	}
	next := 0
	for k := 0; k < len(active); {
		length := loopLength(signs[k : k+runs[k]])
		first, last := active[k], active[k+length-1]
		folded = append(folded, incidents[next:first]...)
		folded = append(folded, slices.Concat(incidents[first:last+1]...))
		next, k = last+1, k+length
	}
	return append(folded, incidents[next:]...)
}

// loopLength returns how many signs from the first on make a loop, or 1.
func loopLength(signs []string) int {
	for round := 1; round <= maxRound; round++ {
		length := round
		for length < len(signs) && signs[length] == signs[length-round] {
			length++
		}
		if length >= minLoop*round {
			return length
		}
	}
	return 1
}

// followClosely reports whether incidents are on one side, and unaided by any edit.
func followClosely(incidents []incident) bool {
	for i, in := range incidents[1:] {
		before := incidents[i][len(incidents[i])-1]
		isEdited := slices.ContainsFunc(in, func(s *savedInput) bool { return len(s.edits(false)) > 0 })
		if in[0].previous != before || in[0].parts || in[0].undated || isEdited {
			return false
		}
	}
	first, last := incidents[0], incidents[len(incidents)-1]
	return last[0].at.Sub(first[len(first)-1].end) < longestPlan
}

// signature is the same for incidents that began by doing the same. It is empty for one
// that did nothing.
func (in incident) signature() string {
	for _, state := range in {
		if state.outcome == PlanEmpty {
			continue
		}
		var gists []string
		for _, d := range state.plan.decisions {
			gists = append(gists, gist(d))
		}
		slices.Sort(gists)
		return strings.Join(gists, "\n")
	}
	return ""
}
