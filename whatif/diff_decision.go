package whatif

import (
	"context"
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/pengine"
)

// Decision is a line of a transition's summary, with its root causes.
type Decision struct {
	// Exactly one of Fencing and Change is set.
	Fencing *pengine.Fencing `json:"fencing,omitempty"`
	Change  *pengine.Change  `json:"change,omitempty"`
	Causes  []explain.Cause  `json:"causes"`
	// Line and Command are those of the step that led to it, if there were several.
	Line    int    `json:"line,omitempty"`
	Command string `json:"command,omitempty"`
}

// String returns text such as "Move db (node1 -> node2)", without Pacemaker's reason.
func (d Decision) String() string {
	switch {
	case d.Fencing != nil:
		return "Fence (" + string(d.Fencing.Action) + ") " + d.Fencing.Node
	case d.Change != nil:
		change := *d.Change
		change.Reason = ""
		return change.String()
	}
	return ""
}

// decisionsOf explains those decisions of a traced transition that wanted picks.
func decisionsOf(result *pengine.Result, wanted func(Decision) bool) ([]Decision, error) {
	var all, decisions []Decision
	for _, fencing := range result.Fencings {
		all = append(all, Decision{Fencing: &fencing})
	}
	for _, change := range result.Changes {
		all = append(all, Decision{Change: &change})
	}
	why, err := explain.New(result)
	if err != nil {
		return nil, err
	}
	for _, d := range all {
		if !wanted(d) {
			continue
		}
		var answer *explain.Answer
		if d.Fencing != nil {
			answer, err = why.Node(d.Fencing.Node)
		} else {
			answer, err = why.Resource(d.Change.Resource)
		}
		if err != nil {
			return nil, err
		}
		d.Causes = append([]explain.Cause{}, answer.Causes...)
		decisions = append(decisions, d)
	}
	return decisions, nil
}

// decisionsBeyond explains the decisions of a run, and sets apart those that other runs
// make as well.
func decisionsBeyond(ctx context.Context, run *live.Run, others ...*live.Run) (own, anyway []Decision, err error) {
	expected := map[string]bool{}
	for _, other := range others {
		for _, result := range append(slices.Clip(other.Steps), other.Last) {
			for _, fencing := range result.Fencings {
				expected[gist(Decision{Fencing: &fencing})] = true
			}
			for _, change := range result.Changes {
				expected[gist(Decision{Change: &change})] = true
			}
		}
	}

	seen := map[string]bool{}
	for _, step := range append(slices.Clip(run.Steps), run.Last) {
		traced, err := run.Traced(ctx, step)
		if err != nil {
			return nil, nil, err
		}
		decisions, err := decisionsOf(traced, func(d Decision) bool {
			// What is blocked in passing is of no consequence, and a restless cluster repeats itself.
			return !seen[d.String()] && (d.Change == nil || !d.Change.Blocked || step == run.Last)
		})
		if err != nil {
			return nil, nil, err
		}
		for _, d := range decisions {
			seen[d.String()] = true
			if expected[gist(d)] {
				anyway = append(anyway, d)
			} else {
				own = append(own, d)
			}
		}
	}
	return own, anyway, nil
}

// gist describes a decision without an instance number, which an edit may shift.
func gist(d Decision) string {
	if d.Change != nil {
		d.Change = new(*d.Change)
		d.Change.Resource = value.BaseName(d.Change.Resource)
	}
	return d.String()
}
