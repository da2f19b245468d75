package pengine

import (
	"github.com/pacesim/pacesim/internal/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// Trace holds the causes that the engine recorded as it decided. Package explain
// turns them into sentences. Its methods build their answers on demand.
type Trace struct {
	handle
	world  *state.World
	status *Snapshot
}

type handle = state.Handle

// Cause is why something was decided. The documentation of its kind says which
// of the other fields are set.
type Cause struct {
	Kind     sched.CauseKind `json:"kind"`
	Name     string          `json:"name,omitempty"`
	Value    string          `json:"value,omitempty"`
	Resource string          `json:"resource,omitempty"`
	Node     string          `json:"node,omitempty"`
}

func causeOf(c sched.Cause) Cause {
	return Cause{c.Kind, c.Name, c.Value, nameOf(c.Resource), nodeName(c.Node)}
}

func causesAbout(topic sched.Topic, trace *sched.Trace) (causes []Cause) {
	for _, note := range trace.Notes {
		if note.Topic == topic {
			causes = append(causes, causeOf(note.Cause))
		}
	}
	return causes
}

// Status returns the state that the scheduler started from: that after the events.
func (t *Trace) Status() *Snapshot { return t.status }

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

// ResourceTrace is what was decided for one resource, and why.
type ResourceTrace struct {
	// Node is where a primitive, or all of a group, is to run. It may be empty.
	Node     string     `json:"node,omitempty"`
	NextRole model.Role `json:"next_role"`
	Managed  bool       `json:"managed"`
	// Scores has an item for each node that the resource is allowed on, even
	// with a ban, in the order of [Snapshot.Nodes].
	Scores []ScoreTrace `json:"scores"`
	// PromotionScore is what an instance's promotion score is made of.
	PromotionScore []Contribution `json:"promotion_score,omitempty"`

	// Each list is oldest first. Of Placement and Role, the last stands.
	Placement  []Cause `json:"placement,omitempty"`
	Role       []Cause `json:"role,omitempty"`
	Promotion  []Cause `json:"promotion,omitempty"`
	Failure    []Cause `json:"failure,omitempty"`
	Management []Cause `json:"management,omitempty"`

	// Actions are the resource's own, newest first, whether or not they will run.
	Actions []ActionTrace `json:"actions,omitempty"`
}

// Resource returns the trace of the resource that [Snapshot.Resource] finds by an
// ID, or nil.
func (t *Trace) Resource(id string) *ResourceTrace {
	w := t.world
	r := w.Find(id)
	if r == nil {
		return nil
	}
	trace := &ResourceTrace{
		Node: nodeName(r.PlannedNode()), NextRole: r.OverallNextRole().Name(), Managed: r.Is(sched.Managed), Scores: t.scores(r),
		Placement: causesAbout(sched.AboutPlacement, r.Trace), Role: causesAbout(sched.AboutRole, r.Trace),
		Promotion: causesAbout(sched.AboutPromotion, r.Trace), Failure: causesAbout(sched.AboutFailure, r.Trace),
		Management: causesAbout(sched.AboutManagement, r.Trace),
	}
	if w.Def(r).TargetRole != sched.Unknown {
		trace.Role = append([]Cause{{Kind: sched.TargetRole, Resource: r.Name}}, trace.Role...)
	}
	for _, step := range r.Trace.Promotion {
		trace.PromotionScore = append(trace.PromotionScore, Contribution{causeOf(step.Cause), step.Amount, step.After})
	}
	for a := range w.Graph.Of(r) {
		trace.Actions = append(trace.Actions, t.action(a))
	}
	return trace
}

func (t *Trace) scores(r *sched.Resource) (scores []ScoreTrace) {
	steps, logged := r.Allowed.Steps(t.world.NodesByID), 0
	if r.Trace.Logged != nil {
		logged = len(r.Trace.Logged.Steps(t.world.NodesByID))
	}
	byNode := make([]ScoreTrace, len(t.world.Nodes))
	add := func(n *sched.Node, c Contribution, inLog bool) {
		score := &byNode[n.ID]
		if score.Contributions = append(score.Contributions, c); inLog {
			score.Logged = len(score.Contributions)
		}
	}
	// Whatever an entry held before its first change, the configuration gave it.
	start := func(n *sched.Node, score model.Score) {
		if byNode[n.ID].Node == "" && score != 0 && score != sched.Absent {
			add(n, Contribution{Cause{Kind: sched.NodeScore, Node: n.Name}, score, score}, true)
		}
		byNode[n.ID].Node = n.Name
	}
	for i, step := range steps {
		if start(step.Node, step.Before); step.Amount != 0 {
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

// NodeTrace is why a node is fenced, or takes no resources.
type NodeTrace struct {
	// Available says whether the node could take resources, once the connections
	// of remote nodes had been placed.
	Available bool    `json:"available"`
	Causes    []Cause `json:"causes,omitempty"`
}

// Node returns the trace of the node with a name, or nil.
func (t *Trace) Node(name string) *NodeTrace {
	n := t.world.NodeNamed(name)
	if n == nil {
		return nil
	}
	return &NodeTrace{Available: n.Available(), Causes: causesAbout(sched.AboutNode, n.Trace)}
}

// ActionTrace is why an action is needed, and why it cannot run.
type ActionTrace struct {
	ID        int          `json:"id"`
	Operation model.Action `json:"operation"`
	Resource  string       `json:"resource,omitempty"`
	Node      string       `json:"node,omitempty"`
	State     ActionState  `json:"state"`
	// Required is nil if the action is optional, and Blocked if it could run.
	Required *ActionCause `json:"required,omitempty"`
	Blocked  *ActionCause `json:"blocked,omitempty"`
}

// ActionCause is a cause, with the ID of the action it came from, or zero.
type ActionCause struct {
	Cause
	Action int `json:"action,omitempty"`
}

// Action returns the trace of the action with an ID, or nil. It knows even those
// that [Transition.Action] does not.
func (t *Trace) Action(id int) *ActionTrace {
	actions := t.world.Graph.Actions()
	if id < 1 || id > len(actions) {
		return nil
	}
	return new(t.action(actions[id-1]))
}

func (t *Trace) action(a *ordering.Action) ActionTrace {
	trace := ActionTrace{ID: publicID(a), Operation: t.world.Graph.Name(a), Resource: nameOf(a.Resource), Node: nodeName(a.Node), State: stateOf(a)}
	convert := func(why ordering.Why) *ActionCause {
		cause := &ActionCause{Cause: causeOf(why.Cause)}
		if why.By != nil {
			cause.Action = publicID(why.By)
		}
		return cause
	}
	if a.Required() {
		trace.Required = convert(a.Trace.Required)
	}
	if !a.Is(ordering.Runnable) {
		trace.Blocked = convert(a.Trace.Blocked)
	}
	return trace
}
