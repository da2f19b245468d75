package whatif

import (
	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/pengine"
)

// Decision is a line of a transition's summary, with its root causes.
type Decision struct {
	// Exactly one of Fencing and Change is set.
	Fencing *pengine.Fencing `json:"fencing,omitempty"`
	Change  *pengine.Change  `json:"change,omitempty"`
	Causes  []explain.Cause  `json:"causes"`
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
