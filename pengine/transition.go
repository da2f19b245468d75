package pengine

import "github.com/pacesim/pacesim/model"

// Transition is the graph of actions that takes a cluster to its next state.
type Transition struct {
	// Actions are those that will run, in the order of Pacemaker's graph.
	Actions []Action `json:"actions"`
	// Unscheduled are actions that will not run: those that are blocked, those
	// that another action waits for in vain and, with [WithAllActions], all that
	// the scheduler considered.
	Unscheduled []Action `json:"unscheduled,omitempty"`
	// Settings are the attributes of Pacemaker's transition_graph element, in
	// order. They need [WithGraphDetail].
	Settings []model.Attr `json:"settings,omitempty"`
	// RecheckBy is when a rule or timeout next changes the answer, in seconds
	// since 1970, or zero.
	RecheckBy int64 `json:"recheck_by,omitempty"`

	byID []*Action
}

// Action returns the action, scheduled or not, with the given ID, or nil.
func (t *Transition) Action(id int) *Action {
	if t == nil || id < 0 || id >= len(t.byID) {
		return nil
	}
	return t.byID[id]
}

// Action is one vertex of a [Transition].
type Action struct {
	// ID numbers the actions in the order the scheduler made them, with gaps.
	ID    int         `json:"id"`
	Kind  ActionKind  `json:"kind"`
	State ActionState `json:"state"`
	// Operation is "start", "monitor", "cancel", "running", "stonith" and so on.
	Operation model.Action `json:"operation"`
	// Key is Pacemaker's name for the action, such as "db:0_start_0".
	Key string `json:"key"`
	// Resource and Node are empty if the action has none.
	Resource string       `json:"resource,omitempty"`
	Node     string       `json:"node,omitempty"`
	Interval model.Millis `json:"interval,omitempty"`
	// Fence is set if the action fences or unfences its node. The fencing of a
	// guest node is a PseudoAction.
	Fence FenceAction `json:"fence,omitempty"`
	// Reason is why the action is needed or blocked, if Pacemaker gives one.
	Reason string `json:"reason,omitempty"`
	// After lists the IDs of the actions that this one waits for, ascending.
	After []int `json:"after,omitempty"`
	// Detail needs [WithGraphDetail].
	Detail *ActionDetail `json:"-"`
}

// ActionKind says who carries an [Action] out.
type ActionKind string

// The kinds of action.
const (
	// ResourceAction calls a resource's agent.
	ResourceAction ActionKind = "resource"
	// PseudoAction does nothing; it is a point to order other actions around.
	PseudoAction ActionKind = "pseudo"
	// ClusterAction is fencing, a shutdown, or the clearing of history.
	ClusterAction ActionKind = "cluster"
)

// ActionState says whether an [Action] will run.
type ActionState string

// The states of an action.
const (
	Scheduled ActionState = "scheduled"
	// Blocked is needed but cannot run.
	Blocked ActionState = "blocked"
	// Unmanaged belongs to a resource that the cluster must not touch.
	Unmanaged ActionState = "unmanaged"
	// Unneeded was considered and found unnecessary.
	Unneeded ActionState = "unneeded"
)

// ActionDetail is what Pacemaker's graph XML and DOT files say of an action.
// Its attributes include the resource's parameters, which may be secret.
type ActionDetail struct {
	// Label is the action's name in a DOT file.
	Label string
	// Drawn says whether a DOT file has a line for the action itself.
	Drawn bool
	// Related lists the IDs of actions that a DOT file shows as coming before
	// this one although it does not wait for them, ascending.
	Related []int
	// Header holds the attributes of the action's XML element, in order.
	Header []model.Attr

	// The rest is filled in only for scheduled actions.

	Priority model.Score
	Timeout  model.Millis
	// ShutdownLock is when the resource was locked to the node, if the graph
	// mentions that.
	ShutdownLock int64
	// Primitive holds the attributes of the primitive element, in order, if
	// there is one.
	Primitive []model.Attr
	// Attributes are sorted by name. Params are those whose names XML does not
	// allow as attributes.
	Attributes []model.Attr
	Params     []model.Attr
	// Downed lists the IDs of the nodes that the action takes down.
	Downed []string
	// Maintenance lists nodes by ID, with "1" if they enter maintenance and "0"
	// if they leave it.
	Maintenance []model.Attr
}
