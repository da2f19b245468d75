package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// tableOf returns the scores by which r was given its node, or none.
func tableOf(r *sched.Resource) *sched.Table {
	if r.Trace.Refused != nil && r.Assigned == nil {
		return r.Trace.Refused
	}
	return &r.Allowed
}

// stepsOn returns the changes that make up r's final score for a node.
func (d *diagnosis) stepsOn(r *sched.Resource, n *sched.Node) []sched.Step {
	key := cell{r, n}
	steps, ok := d.steps[key]
	if !ok {
		if d.steps == nil {
			d.steps = map[cell][]sched.Step{}
		}
		steps = ledger(tableOf(r), n)
		d.steps[key] = steps
	}
	return steps
}

// cell is one score of one resource.
type cell struct {
	resource *sched.Resource
	node     *sched.Node
}

// ledger turns one node's recorded steps into amounts that add up to its score.
func ledger(table *sched.Table, n *sched.Node) []sched.Step {
	steps, score := table.StepsOn(n), table.Score(n)
	if score == sched.Absent {
		return nil
	}
	opening := score
	if len(steps) > 0 {
		opening = steps[0].Before
	}
	for i, step := range slices.Backward(steps) {
		if before := step.Before; before != sched.Absent && before.Add(step.Amount) != step.After {
			// The score was replaced, which wipes out all that came before.
			steps, opening = steps[i:], 0
			steps[0].Amount = step.After
			break
		}
	}
	if opening != 0 && opening != sched.Absent {
		steps = slices.Insert(steps, 0, sched.Step{Cause: sched.Cause{Kind: model.CauseNodeScore}, Node: n, Amount: opening, After: opening})
	}
	return slices.DeleteFunc(steps, func(step sched.Step) bool { return step.Amount == 0 })
}

// notes returns the distinct causes that were recorded on a topic, oldest first.
func notes(trace *sched.Trace, topic sched.Topic) (causes []sched.Cause) {
	for _, note := range trace.Notes {
		if note.Topic == topic && !slices.Contains(causes, note.Cause) {
			causes = append(causes, note.Cause)
		}
	}
	return causes
}

// lastNote returns the cause that stands on a topic, or none.
func lastNote(r *sched.Resource, topic sched.Topic) sched.Cause {
	for _, note := range slices.Backward(r.Trace.Notes) {
		if note.Topic == topic {
			return note.Cause
		}
	}
	return sched.Cause{}
}
