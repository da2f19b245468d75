package pengine

import (
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Trace holds the causes that the engine recorded as it decided. Package explain
// turns them into sentences. Its methods build their answers on demand.
type Trace struct {
	handle
	world   *state.World
	status  *Snapshot
	chooser Chooser
}

// handle is how package explain reaches all that was recorded.
type handle = state.Handle

// Cause is why something was decided. The documentation of its kind says which
// of the other fields are set.
type Cause struct {
	Kind     model.CauseKind `json:"kind"`
	Name     string          `json:"name,omitempty"`
	Value    string          `json:"value,omitempty"`
	Resource string          `json:"resource,omitempty"`
	Node     string          `json:"node,omitempty"`
}

func causeOf(c sched.Cause) Cause {
	return Cause{c.Kind, c.Name, c.Value, nameOf(c.Resource), nodeName(c.Node)}
}

// Status returns the state that the scheduler started from: that after the events.
func (t *Trace) Status() *Snapshot {
	if t == nil {
		return nil
	}
	return t.status
}

// Contribution is one change to a score.
type Contribution struct {
	Cause Cause `json:"cause"`
	// Amount is what was added, and Total the score after that.
	Amount model.Score `json:"amount"`
	Total  model.Score `json:"total"`
}

// ScoreTrace is how a resource's score for one node came about.
type ScoreTrace struct {
	Node string `json:"node"`
	// Contributions are in the order they were made. The first Logged of them
	// make up the last score in [Result.Log]; the rest came too late for it.
	Contributions []Contribution `json:"contributions"`
	Logged        int            `json:"logged"`
}

// ResourceTrace is what was decided for one resource, with the scores behind that.
type ResourceTrace struct {
	// Node is where a primitive, or all of a group, is to run. It may be empty.
	Node     string     `json:"node,omitempty"`
	NextRole model.Role `json:"next_role"`
	// Scores has an item for each node that the resource is allowed on, even
	// with a ban, in the order of [Snapshot.Nodes].
	Scores []ScoreTrace `json:"scores"`
}

// Resource returns the trace of the resource that [Snapshot.Resource] finds by an
// ID, or nil.
func (t *Trace) Resource(id string) *ResourceTrace {
	if t == nil || t.world == nil {
		return nil
	}
	w := t.world
	r := w.Find(id)
	if r == nil {
		return nil
	}
	return &ResourceTrace{Node: nodeName(r.PlannedNode()), NextRole: r.OverallNextRole().Name(), Scores: t.scores(r)}
}

func (t *Trace) scores(r *sched.Resource) (scores []ScoreTrace) {
	steps, logged := r.Allowed.Steps(t.world.NodesByID), 0
	if r.Trace.Logged != nil {
		logged = len(r.Trace.Logged.Steps(t.world.NodesByID))
	}
	byNode := make([]ScoreTrace, len(t.world.Nodes))
	add := func(n *sched.Node, c Contribution, inLog bool) {
		score := &byNode[n.ID]
		score.Contributions = append(score.Contributions, c)
		if inLog {
			score.Logged = len(score.Contributions)
		}
	}
	// Whatever an entry held before its first change, the configuration gave it.
	start := func(n *sched.Node, score model.Score) {
		if byNode[n.ID].Node == "" && score != 0 && score != sched.Absent {
			add(n, Contribution{Cause{Kind: model.CauseNodeScore, Node: n.Name}, score, score}, true)
		}
		byNode[n.ID].Node = n.Name
	}
	for i, step := range steps {
		start(step.Node, step.Before)
		if step.Amount != 0 {
			add(step.Node, Contribution{causeOf(step.Cause), step.Amount, step.After}, i < logged)
		}
	}
	for _, n := range t.world.Nodes {
		if r.Allowed.Has(n) {
			start(n, r.Allowed.Score(n))
			scores = append(scores, byNode[n.ID])
		}
	}
	return scores
}
